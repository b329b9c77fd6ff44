//! What a customer owes for a period, unit by unit.

use std::collections::BTreeMap;
use std::ops::Range;

use itertools::Itertools;
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::calendar::{Days, Instant};
use crate::document::{Line, Measure};
use crate::money::{Money, Rate};
use crate::price::Part;
use crate::setup::{Aggregation, Metric, Price, Setup, Term};
use crate::tax::Tax;
use crate::unit::UnitKey;
use crate::usage::tally::{Counted, Tally};
use crate::usage::{Position, Scope};

/// A unit, priced.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Owed {
    pub unit: UnitKey,
    pub lines: Vec<Line>,
}

impl Owed {
    pub fn net(&self) -> Money {
        self.lines.iter().map(|line| line.net).sum()
    }
}

/// Accepted events of one account and metric that cannot be billed as the setup stands.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Unassigned {
    pub account: String,
    pub metric: String,
    pub reason: Gap,
    pub events: u64,
    pub first: Position,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Gap {
    UnknownAccount,
    UnknownMetric,
    NoContract,
    NoPrice,
    NoQuantity,
    NoOriginal,
}

impl Gap {
    pub fn text(self) -> &'static str {
        match self {
            Self::UnknownAccount => "No customer has this account as its id or alias.",
            Self::UnknownMetric => "The setup has no metric with this code.",
            Self::NoContract => "The customer has no contract on that day.",
            Self::NoPrice => "The customer's plan has no price for this metric.",
            Self::NoQuantity => "The event has no quantity that can be read.",
            Self::NoOriginal => "It adjusts an event that is not on file, or another adjustment.",
        }
    }
}

/// Prices the usage and fees of one scope.
pub struct Rater<'a> {
    setup: &'a Setup,
    scope: &'a Scope,
    terms: Vec<Term<'a>>,
    tax: Tax,
}

/// Days on which one price holds for a metric.
struct Slice<'a> {
    price: &'a Price,
    days: Days,
    window: Range<Instant>,
    billed_here: bool,
}

impl<'a> Rater<'a> {
    pub fn new(setup: &'a Setup, scope: &'a Scope) -> Self {
        let customer = setup.customers.get(&scope.customer);
        let tax = customer.and_then(|customer| Tax::of(&setup.seller, customer).ok());
        let terms = setup.terms(&scope.customer, scope.period);
        Self { setup, scope, terms, tax: tax.unwrap_or(Tax::UNKNOWN) }
    }

    /// The metrics that the customer's plans price in this period, in the plans' order.
    pub fn metrics(&self) -> impl Iterator<Item = &'a Metric> {
        let prices = self.terms.iter().flat_map(|term| &term.plan.prices);
        prices.map(|price| &price.metric).unique().filter_map(|code| self.setup.metrics.get(code))
    }

    /// Fees first, then usage, as an invoice lists them.
    pub fn owed(&self, tallies: &BTreeMap<&str, Tally>) -> Vec<Owed> {
        let usage = self.metrics().map(|metric| {
            let counted = tallies.get(metric.code.as_str()).map(|tally| tally.counted.as_slice());
            self.usage(metric, counted.unwrap_or_default())
        });
        self.fees().into_iter().chain(usage).filter(|owed| !owed.lines.is_empty()).collect()
    }

    fn fees(&self) -> Vec<Owed> {
        let period = self.scope.period;
        let mut fees = Vec::<Owed>::new();
        for term in self.terms.iter().filter(|term| term.billed_here) {
            for fee in &term.plan.fees {
                let (quantity, measure, per) = if term.days == period.days() {
                    (1, Measure::Months, 1)
                } else {
                    (term.days.count(), Measure::Days, period.days().count())
                };
                let part = Part {
                    key: "fee".into(),
                    name: fee.name.clone().unwrap_or_else(|| fee.code.clone()),
                    quantity: quantity.into(),
                    measure,
                    rate: Rate { price: fee.amount, per: per.into() },
                };
                let unit = UnitKey::fee(&term.contract.id, &fee.code, period);
                let line = self.line(&unit, &fee.code, term.days, part);
                match fees.iter_mut().find(|owed| owed.unit == unit) {
                    Some(owed) => owed.lines.push(line),
                    None => fees.push(Owed { unit, lines: vec![line] }),
                }
            }
        }
        fees
    }

    /// The tiers run on through the period, also over days that are billed elsewhere.
    fn usage(&self, metric: &Metric, counted: &[Counted]) -> Owed {
        let unit = UnitKey::usage(&self.scope.customer, &metric.code, self.scope.period);
        let mut lines = Vec::new();
        let mut used = None;
        for slice in self.slices(&metric.code) {
            let events = counted.iter().filter(|e| slice.window.contains(&e.reading.occurred_at));
            let quantity = match metric.aggregation {
                Aggregation::Sum => events.map(|event| event.quantity).sum(),
                Aggregation::Count => Decimal::from(events.count()),
            };
            let total = used.unwrap_or(Decimal::ZERO) + quantity;
            if slice.billed_here {
                let parts = slice.price.parts(metric.name(), used, total).into_iter();
                lines.extend(parts.map(|part| self.line(&unit, &metric.code, slice.days, part)));
            }
            used = Some(total);
        }
        Owed { unit, lines }
    }

    /// Where two contracts price a metric, the one that began later has the shared days.
    fn slices(&self, metric: &str) -> Vec<Slice<'a>> {
        let priced = (self.terms.iter().enumerate())
            .filter_map(|(index, term)| {
                let price = term.plan.prices.iter().find(|price| price.metric == metric)?;
                Some((index, term, price))
            })
            .collect_vec();
        let by_day = self.scope.period.days().iter().filter_map(|day| {
            let holding = priced.iter().filter(|(_, term, _)| term.days.contains(day));
            let latest = holding.max_by_key(|(_, term, _)| term.contract.first_day())?;
            Some((latest, Days { first_day: day, last_day: day }))
        });
        by_day
            .coalesce(|a, b| if a.0.0 == b.0.0 { Ok((a.0, a.1.span(b.1))) } else { Err((a, b)) })
            .map(|(&(_, term, price), days)| Slice {
                price,
                days,
                window: self.setup.calendar().window(days),
                billed_here: term.billed_here,
            })
            .collect()
    }

    fn line(&self, unit: &UnitKey, item: &str, days: Days, part: Part) -> Line {
        Line {
            unit: unit.clone(),
            part: format!("{} {}", days.first_day, part.key),
            item: item.to_owned(),
            name: part.name,
            note: None,
            days,
            quantity: part.quantity,
            measure: part.measure,
            rate: part.rate,
            net: part.rate.times(part.quantity),
            tax: self.tax,
            corrects_line: None,
        }
    }

    /// Tells why an event of the metric cannot be billed. Usage that is billed elsewhere has no gap.
    pub fn gaps(&self, metric: &str) -> impl Fn(Instant, bool) -> Option<Gap> {
        let slices = self.slices(metric);
        let known_metric = self.setup.metrics.contains_key(metric);
        move |at, has_quantity| {
            if let Some(slice) = slices.iter().find(|slice| slice.window.contains(&at)) {
                return (slice.billed_here && !has_quantity).then_some(Gap::NoQuantity);
            }
            let day = self.setup.calendar().day(at);
            let mut terms = self.terms.iter().filter(|term| term.days.contains(day)).peekable();
            if !self.setup.bills(self.scope.period) {
                None
            } else if !self.setup.customers.contains_key(&self.scope.customer) {
                Some(Gap::UnknownAccount)
            } else if terms.peek().is_none() {
                Some(Gap::NoContract)
            } else if terms.all(|term| !term.billed_here) {
                None
            } else {
                Some(if known_metric { Gap::NoPrice } else { Gap::UnknownMetric })
            }
        }
    }

    /// An invoice waits until its period and the late windows of its metrics are over.
    pub fn invoice_due_at(&self) -> Instant {
        let end = self.setup.calendar().window(self.scope.period.days()).end;
        end + self.metrics().map(|metric| metric.late_window).max().unwrap_or_default()
    }
}
