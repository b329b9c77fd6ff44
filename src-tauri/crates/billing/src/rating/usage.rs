//! Usage units: a metric's period, cut into slices where its price changes.

use std::ops::Range;

use itertools::Itertools;
use rust_decimal::Decimal;

use super::aggregate::in_time;
use super::price::{Part, Used};
use super::{Item, Owed, Rater};
use crate::calendar::{Days, Instant};
use crate::document::{Basis, Statement};
use crate::money::{Money, Rate};
use crate::setup::{Aggregation, Metric, Model, Price, Term};
use crate::unit::UnitKey;
use crate::usage::tally::Counted;

/// Days on which one price holds for a metric.
pub(super) struct Slice<'a> {
    pub term: Term<'a>,
    price: &'a Price,
    days: Days,
    pub window: Range<Instant>,
}

impl<'a> Rater<'a> {
    /// Where two contracts price a metric, the one that began later has the shared days.
    pub(super) fn slices(&self, metric: &str) -> Vec<Slice<'a>> {
        let priced =
            self.terms.iter().filter_map(|term| Some((term, term.price(metric)?))).collect_vec();
        let slices = priced.iter().flat_map(|&(&term, price)| {
            let later =
                priced.iter().filter(|(other, _)| other.contract.rank() > term.contract.rank());
            let own_days = term.days.without(later.map(|(other, _)| other.days)).into_iter();
            own_days.map(move |days| Slice {
                term,
                price,
                days,
                window: self.setup.calendar().window(days),
            })
        });
        slices.sorted_by_key(|slice| slice.days).collect()
    }

    pub(super) fn usage(&self, metric: &Metric, events: &[Counted]) -> Owed {
        let slices = self.slices(&metric.code);
        let unit = UnitKey::usage(&self.scope.customer, &metric.code, self.scope.period);
        let mut owed = Owed::new(unit, metric.name_in(self.language));
        let by_event = slices.iter().any(|slice| slice.price.model == Model::Percentage);
        let is_priced = |event: &&Counted| {
            slices.iter().any(|it| it.window.contains(&event.reading.occurred_at))
        };
        let ordered = events.iter().take(if by_event { usize::MAX } else { 0 }).filter(is_priced);
        let (times, quantities): (Vec<_>, Vec<_>) =
            ordered.map(in_time).sorted_unstable().map(|(at, quantity, _)| (at, quantity)).unzip();
        let used_through = |slices: &[Slice]| {
            let windows = slices.iter().map(|slice| slice.window.clone()).collect_vec();
            let count =
                times.partition_point(|at| windows.last().is_some_and(|last| *at < last.end));
            Used {
                total: metric.aggregate(events, &windows, self.carried(metric)),
                events: &quantities[..count],
            }
        };

        // One price that cannot run on makes all go by days, or usage would be billed twice.
        let runs_on = metric.aggregation.adds_up() && slices.iter().all(|it| it.price.runs_on());
        let whole = used_through(&slices);
        let mut before = None;
        for (slice, through) in slices.iter().zip(1..) {
            let parts = if runs_on {
                let used =
                    if through == slices.len() { whole } else { used_through(&slices[..through]) };
                slice.price.parts(&owed.name, self.language, before.replace(used), used)
            } else {
                self.weighted_parts(metric, &owed.name, slice, &slices, whole)
            };
            let item =
                Item { code: &metric.code, vat: metric.vat, contract: Some(slice.term.contract) };
            for part in parts.into_iter().filter(|_| slice.term.billed_here) {
                owed.lines.push(self.line(&owed.unit, item, slice.days, part));
            }
        }
        Owed { quantity: Some(whole.total.normalize()), ..owed }
    }

    /// The slice's price of the whole period, weighted by its days.
    fn weighted_parts(
        &self,
        metric: &Metric,
        name: &str,
        slice: &Slice,
        all: &[Slice],
        whole: Used,
    ) -> Vec<Part> {
        let (days, month) = (slice.days.count(), self.scope.period.days().count());
        // A total was all used within the contract's days. A level is held only for those days.
        let of = if metric.aggregation.adds_up() {
            all.iter().map(|it| it.days.count()).sum()
        } else {
            month
        };
        let mut parts = slice.price.parts(name, self.language, None, whole);
        if days != of {
            let weigh = |part: Part| {
                let Rate { price, per } = part.rate;
                let rate =
                    Rate { price: price * Decimal::from(days), per: per * Decimal::from(of) };
                Part { rate, ..part }.noting(self.language.prorated(price, days, of))
            };
            parts = parts.into_iter().map(weigh).collect();
        }
        let net: Money = parts.iter().map(Part::net).sum();
        let prorated =
            |bound: Option<Decimal>| bound.map(|it| Money::rounded(it).share(days, month));
        if let Some(floor) = prorated(slice.price.minimum).filter(|floor| net < *floor) {
            parts.push(Part::lump_sum("floor", self.language.floor(name, floor), floor - net));
        }
        if let Some(cap) = prorated(slice.price.maximum).filter(|cap| net > *cap) {
            parts.push(Part::lump_sum("cap", self.language.cap(name, cap), cap - net));
        }
        parts
    }

    fn carried(&self, metric: &Metric) -> Decimal {
        self.carried.get(metric.code.as_str()).copied().unwrap_or_default()
    }

    /// The unit's usage day by day, over the days on which it has a price.
    pub fn statement(
        &self,
        metric: &Metric,
        owed: &Owed,
        events: &[Counted],
        basis: Basis,
    ) -> Option<Statement> {
        let slices = self.slices(&metric.code);
        let days = slices.iter().map(|slice| slice.days).reduce(Days::span)?;
        let starts = self.setup.calendar().day_starts(days);
        let mut by_day = vec![Vec::new(); starts.len() + 1];
        for event in events {
            by_day[starts.partition_point(|start| *start <= event.reading.occurred_at)]
                .push(*event);
        }
        let last_level =
            |events: &[Counted], level| events.iter().map(in_time).max().map_or(level, |it| it.1);
        let mut level = last_level(&by_day[0], self.carried(metric));
        let daily =
            starts.iter().tuple_windows().zip(&by_day[1..]).map(|((start, end), events)| {
                let window =
                    slices.iter().any(|slice| slice.window.contains(start)).then_some(*start..*end);
                let quantity = metric.aggregate(events, window.as_slice(), level);
                if metric.aggregation == Aggregation::TimeWeighted {
                    level = last_level(events, level);
                }
                quantity.normalize()
            });
        Some(Statement {
            unit: owed.unit.clone(),
            name: owed.name.clone(),
            aggregation: metric.aggregation,
            total: owed.quantity?,
            first_day: days.first_day,
            daily: daily.collect(),
            basis,
        })
    }
}
