//! Source health: each source's outcomes and delay, by the day of arrival.

use einmal_billing::calendar::Day;
use einmal_billing::usage::health::{self, Counts, Rates, Signal};
use itertools::Itertools;
use serde::Serialize;
use ts_rs::TS;

use crate::{Books, Caller, Result};

#[derive(Clone, Debug, Serialize, TS)]
pub struct SourceHealth {
    pub source: String,
    pub last_day: Day,
    pub signals: Vec<Signal>,
    /// Over `days`.
    pub total: Counts,
    pub rates: Rates,
    /// Those with deliveries, within the days that were asked for.
    pub days: Vec<SourceDay>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct SourceDay {
    pub day: Day,
    #[serde(flatten)]
    pub counts: Counts,
    pub rates: Rates,
    /// From use to arrival, over the accepted events.
    pub mean_delay_seconds: Option<u64>,
    pub longest_delay_seconds: Option<u64>,
}

impl Books {
    /// Sources with a signal come first.
    pub fn source_health(&self, caller: &Caller, days: u16) -> Result<Vec<SourceHealth>> {
        let sql =
            "SELECT source, day, accepted, repeats, conflicts, rejected, late, delay_sum, delay_max
                   FROM source_days ORDER BY source, day";
        let (setup, rows) = self.store.read(|db| Ok((self.setup(db)?, db.all(sql, ())?)))?;
        let today = setup.calendar().day(caller.now);
        let rows = rows.into_iter().map(
            |(source, day, accepted, repeats, conflicts, rejected, late, sum, max)| {
                let counts = Counts { accepted, repeats, conflicts, rejected, late };
                let mean_delay_seconds = u64::checked_div(sum, accepted);
                let longest_delay_seconds = mean_delay_seconds.and(Some(max));
                (
                    source,
                    SourceDay {
                        day,
                        counts,
                        rates: counts.rates(),
                        mean_delay_seconds,
                        longest_delay_seconds,
                    },
                )
            },
        );
        let sources =
            rows.into_group_map().into_iter().filter_map(|(source, mut all): (String, _)| {
                let last_day = all.last()?.day;
                let signals =
                    health::signals(&all.iter().map(|it| (it.day, it.counts)).collect_vec(), today);
                all.retain(|it| (today - it.day).num_days() < days.into());
                let mut total = Counts::default();
                all.iter().for_each(|it| total += it.counts);
                Some(SourceHealth {
                    source,
                    last_day,
                    signals,
                    total,
                    rates: total.rates(),
                    days: all,
                })
            });
        Ok(sources.sorted_by_key(|it| (it.signals.is_empty(), it.source.clone())).collect())
    }
}
