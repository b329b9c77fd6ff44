//! What a source's recent deliveries say about its health.

use itertools::Itertools;
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::calendar::Day;

/// A source is compared with this many of its earlier days with deliveries.
const BASELINE_DAYS: usize = 28;
/// Fewer cases than this in a day are chance.
const FEWEST_CASES: u64 = 10;

/// The first four add up to the rows. `late` is part of `accepted`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Counts {
    pub accepted: u64,
    pub repeats: u64,
    pub conflicts: u64,
    pub rejected: u64,
    pub late: u64,
}

impl std::ops::AddAssign for Counts {
    fn add_assign(&mut self, other: Self) {
        self.accepted += other.accepted;
        self.repeats += other.repeats;
        self.conflicts += other.conflicts;
        self.rejected += other.rejected;
        self.late += other.late;
    }
}

/// Percentages of all rows, to two places.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
pub struct Rates {
    #[ts(type = "string")]
    pub repeats: Decimal,
    #[ts(type = "string")]
    pub conflicts: Decimal,
    #[ts(type = "string")]
    pub late: Decimal,
    #[ts(type = "string")]
    pub rejected: Decimal,
}

impl Counts {
    pub fn rows(self) -> u64 {
        self.accepted + self.repeats + self.conflicts + self.rejected
    }

    fn percent(self, cases: u64) -> Decimal {
        let mut percent =
            Decimal::from(cases) * Decimal::ONE_HUNDRED / Decimal::from(self.rows().max(1));
        percent.rescale(2);
        percent
    }

    pub fn rates(self) -> Rates {
        Rates {
            repeats: self.percent(self.repeats),
            conflicts: self.percent(self.conflicts),
            late: self.percent(self.late),
            rejected: self.percent(self.rejected),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct Signal {
    pub kind: SignalKind,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum SignalKind {
    Repeats,
    Conflicts,
    Late,
    Rejected,
    Silent,
}

/// `days` are those on which the source delivered, in order.
pub fn signals(days: &[(Day, Counts)], today: Day) -> Vec<Signal> {
    let days = &days[days.len().saturating_sub(BASELINE_DAYS + 1)..];
    let Some((&(last_day, last), before @ [_, ..])) = days.split_last() else { return Vec::new() };
    let mut usual = Counts::default();
    before.iter().for_each(|(_, counts)| usual += *counts);

    let watched = [
        (
            SignalKind::Repeats,
            "Repeats",
            last.repeats,
            usual.repeats,
            "That usually means retries or queue trouble. No repeat is billed.",
        ),
        (
            SignalKind::Conflicts,
            "Conflicts",
            last.conflicts,
            usual.conflicts,
            "That usually means a faulty producer, which reuses ids or changes events.",
        ),
        (
            SignalKind::Late,
            "Late events",
            last.late,
            usual.late,
            "That usually means a backlog, or a late window that is too short.",
        ),
        (
            SignalKind::Rejected,
            "Rejected rows",
            last.rejected,
            usual.rejected,
            "That usually means a changed format. Rejected usage is not billed.",
        ),
    ];
    let rising = watched.into_iter().filter_map(|(kind, name, cases, usual_cases, meaning)| {
        let (now, before) = (last.percent(cases), usual.percent(usual_cases));
        let rises =
            cases >= FEWEST_CASES && now >= before * Decimal::TWO && now >= before + Decimal::ONE;
        let text = format!("{name} rose from {before} % to {now} % on {last_day}. {meaning}");
        rises.then_some(Signal { kind, text })
    });

    // Its own rhythm decides: a monthly file is not silent after a week.
    let pauses = days.iter().tuple_windows().map(|(one, next)| (next.0 - one.0).num_days());
    let longest = pauses.max().filter(|_| days.len() >= 3);
    let quiet = (today - last_day).num_days();
    let silent = longest.filter(|longest| quiet > longest + longest / 2).map(|longest| Signal {
        kind: SignalKind::Silent,
        text: format!(
            "Nothing has come for {quiet} days, and the longest pause before was {longest}. If \
             the source still runs, its usage is going unbilled."
        ),
    });
    rising.chain(silent).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn kinds(days: &[(u64, u64)], today: u64) -> Vec<SignalKind> {
        let day = |n| "2026-08-01".parse::<Day>().unwrap() + chrono::Days::new(n);
        let counts = |repeats| Counts { accepted: 1000 - repeats, repeats, ..Counts::default() };
        let days = days.iter().map(|&(n, repeats)| (day(n), counts(repeats))).collect_vec();
        signals(&days, day(today)).into_iter().map(|signal| signal.kind).collect()
    }

    #[test]
    fn a_rate_that_doubles_is_pointed_out_and_a_steady_one_is_not() {
        assert_eq!(kinds(&[(0, 20), (1, 20), (2, 45)], 2), [SignalKind::Repeats]);
        assert_eq!(kinds(&[(0, 200), (1, 210), (2, 230)], 2), []);
        assert_eq!(kinds(&[(0, 0), (1, 0), (2, 9)], 2), []);
    }

    #[test]
    fn silence_is_judged_by_the_sources_own_rhythm() {
        assert_eq!(kinds(&[(0, 0), (1, 0), (2, 0)], 3), []);
        assert_eq!(kinds(&[(0, 0), (1, 0), (2, 0)], 4), [SignalKind::Silent]);
        assert_eq!(kinds(&[(0, 0), (30, 0), (61, 0)], 95), []);
    }
}
