//! What a customer owes for a period, unit by unit.

pub(crate) mod aggregate;
mod commitments;
mod fees;
pub mod overlap;
mod price;
mod unassigned;
mod usage;

use std::collections::BTreeMap;

use itertools::Itertools;
use rust_decimal::Decimal;

use self::overlap::Pair;
use self::price::Part;
pub use self::unassigned::{Gap, Unassigned};
use crate::Text;
use crate::calendar::{Day, Days, Instant};
use crate::document::{Line, Statement};
use crate::money::Money;
use crate::setup::{Contract, Customer, Metric, Setup, Term};
use crate::tax::{Tax, VatClass};
use crate::unit::UnitKey;
use crate::usage::Scope;
use crate::usage::tally::Tally;
use crate::wording::Language;

/// A unit, priced.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Owed {
    pub unit: UnitKey,
    pub name: String,
    pub lines: Vec<Line>,
    /// The day from which a fee in advance can be billed.
    pub in_advance: Option<Day>,
    /// The aggregate of a usage unit.
    pub quantity: Option<Decimal>,
    pub statement: Option<Statement>,
}

impl Owed {
    pub(crate) fn new(unit: UnitKey, name: &str) -> Self {
        Self {
            unit,
            name: name.to_owned(),
            lines: Vec::new(),
            in_advance: None,
            quantity: None,
            statement: None,
        }
    }

    pub fn net(&self) -> Money {
        self.lines.iter().map(|line| line.net).sum()
    }
}

/// The level of each time-weighted metric as the period begins.
pub type Levels = BTreeMap<Text, Decimal>;

/// Prices the units of one scope.
pub struct Rater<'a> {
    setup: &'a Setup,
    scope: &'a Scope,
    customer: Option<&'a Customer>,
    terms: Vec<Term<'a>>,
    language: Language,
    carried: &'a Levels,
}

/// What a line charges for.
#[derive(Clone, Copy)]
struct Item<'a> {
    code: &'a str,
    vat: VatClass,
    contract: Option<&'a Contract>,
}

impl<'a> Rater<'a> {
    pub fn new(setup: &'a Setup, scope: &'a Scope, carried: &'a Levels) -> Self {
        let customer = setup.customers.get(&scope.customer);
        let language = customer.map(|customer| customer.language).unwrap_or_default();
        Self {
            setup,
            scope,
            customer,
            terms: setup.terms(&scope.customer, scope.period),
            language,
            carried,
        }
    }

    /// The metrics that the customer's contracts price in this period, in the plans' order.
    pub fn metrics(&self) -> impl Iterator<Item = &'a Metric> {
        self.terms
            .iter()
            .flat_map(Term::metrics)
            .unique()
            .filter_map(|code| self.setup.metrics.get(code))
    }

    /// In the order of an invoice. In the `settled` pairs, one side has given way to the other.
    pub fn owed(&self, tallies: &BTreeMap<&str, Tally>, settled: &[&Pair]) -> Vec<Owed> {
        if !self.setup.bills(self.scope.period) {
            return Vec::new();
        }
        let contracts =
            || self.terms.iter().map(|term| term.contract).dedup_by(|a, b| a.id == b.id);
        let mut units = contracts().flat_map(|contract| self.fees(contract, settled)).collect_vec();
        units.extend(self.metrics().map(|metric| {
            let counted = tallies.get(metric.code.as_str()).map(|tally| tally.counted.as_slice());
            self.usage(metric, counted.unwrap_or_default())
        }));
        contracts().for_each(|contract| self.settle(contract, &mut units));
        let one_offs = self.setup.one_offs_of(&self.scope.customer);
        units.extend(one_offs.filter_map(|one_off| self.one_off(one_off, settled)));
        units
    }

    /// A supply is complete on its last day, so that day's tax status and rate hold.
    fn line(&self, unit: &UnitKey, item: Item, days: Days, part: Part) -> Line {
        let tax =
            self.customer.and_then(|it| Tax::of(self.setup, it, item.vat, days.last_day).ok());
        Line {
            unit: unit.clone(),
            part: format!("{} {}", days.first_day, part.key),
            item: item.code.to_owned(),
            contract: item.contract.map(|contract| contract.id.clone()),
            net: part.net(),
            name: part.name,
            note: part.note,
            days,
            quantity: part.quantity,
            measure: part.measure,
            rate: part.rate,
            tax: tax.unwrap_or(Tax::UNKNOWN),
            corrects_line: None,
        }
    }

    /// An invoice waits until its period and the late windows of its metrics are over.
    pub fn invoice_due_at(&self) -> Instant {
        let end = self.setup.calendar().window(self.scope.period.days()).end;
        end + self.metrics().map(|metric| metric.late_window).max().unwrap_or_default()
    }
}
