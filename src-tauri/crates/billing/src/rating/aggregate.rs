//! From a metric's events to one quantity.

use std::ops::Range;

use chrono::TimeDelta;
use itertools::Itertools;
use rust_decimal::{Decimal, RoundingStrategy};

use crate::calendar::Instant;
use crate::setup::{Aggregation, Metric};
use crate::usage::Position;
use crate::usage::tally::Counted;

/// A mean can have endless decimals, and a line must state its quantity.
const MEAN_DECIMALS: u32 = 6;

/// Of two readings at one instant the larger counts as the later, whichever came first.
pub fn in_time(event: &Counted) -> (Instant, Decimal, Position) {
    (event.reading.occurred_at, event.quantity, event.reading.position)
}

impl Metric {
    /// Over the events that lie in the windows. `carried` is the level before all of `events`.
    pub(super) fn aggregate(
        &self,
        events: &[Counted],
        windows: &[Range<Instant>],
        carried: Decimal,
    ) -> Decimal {
        let within =
            events.iter().filter(|it| windows.iter().any(|w| w.contains(&it.reading.occurred_at)));
        match self.aggregation {
            Aggregation::Sum => within.map(|event| event.quantity).sum(),
            Aggregation::Count => within.count().into(),
            Aggregation::Max => within.map(|event| event.quantity).max().unwrap_or_default(),
            Aggregation::Latest => {
                within.max_by_key(|it| in_time(it)).map_or(Decimal::ZERO, |it| it.quantity)
            }
            Aggregation::Unique => {
                let values =
                    within.filter_map(|it| it.reading.properties.get(self.unique_by.as_ref()?));
                values.unique().count().into()
            }
            Aggregation::TimeWeighted => mean_level(events, windows, carried),
        }
    }
}

fn mean_level(events: &[Counted], windows: &[Range<Instant>], carried: Decimal) -> Decimal {
    let seconds = |span: TimeDelta| Decimal::new(span.num_milliseconds().max(0), 3);
    let readings = events.iter().map(in_time).sorted_unstable().map(|(at, level, _)| (at, level));
    let steps = itertools::chain!(
        [(Instant::MIN_UTC, carried)],
        readings,
        [(Instant::MAX_UTC, Decimal::ZERO)]
    );
    let areas = steps.tuple_windows().flat_map(|((from, level), (until, _))| {
        windows
            .iter()
            .map(move |window| level * seconds(until.min(window.end) - from.max(window.start)))
    });
    let length: Decimal = windows.iter().map(|window| seconds(window.end - window.start)).sum();
    let mean = areas.sum::<Decimal>().checked_div(length).unwrap_or_default();
    mean.round_dp_with_strategy(MEAN_DECIMALS, RoundingStrategy::MidpointAwayFromZero)
}
