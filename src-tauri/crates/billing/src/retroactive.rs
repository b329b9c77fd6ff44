//! What a change of the setup does to periods that have been billed.

use std::collections::BTreeMap;

use serde::Serialize;
use ts_rs::TS;

use crate::assess::Facts;
use crate::calendar::Period;
use crate::history::History;
use crate::money::{Currency, Money};
use crate::unit::UnitKey;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct Difference {
    pub unit: UnitKey,
    pub name: String,
    pub customer_name: String,
    pub period: Period,
    pub currency: Currency,
    pub before: Money,
    pub after: Money,
}

/// The units of a scope under one setup, each as a difference from nothing.
pub struct Priced {
    /// Those on an issued document, and those that the period's issued invoice would have held.
    guarded: BTreeMap<UnitKey, Difference>,
    /// Usage that is on no document and waits for the setup to cover it.
    awaited: Vec<UnitKey>,
}

impl Priced {
    pub fn of(facts: &Facts) -> Self {
        let (assessment, history) = (facts.assess(), History::new(facts.issued, facts.decisions));
        let (customer, period) = (&facts.scope.customer, facts.scope.period);
        let is_billed = |unit: &UnitKey| history.lines_of(unit).next().is_some();
        // A new one-off says its own day, so it is no accident.
        let guarded = assessment.owed.iter().filter(|owed| {
            is_billed(&owed.unit) || history.is_invoiced() && !owed.unit.is_one_off()
        });
        let guarded = guarded.map(|owed| Difference {
            unit: owed.unit.clone(),
            name: owed.name.clone(),
            customer_name: facts.setup.customer_name(customer).to_owned(),
            period,
            currency: facts.drafter().currency(&history),
            before: Money::ZERO,
            after: owed.net(),
        });
        let awaited =
            assessment.unassigned.iter().map(|it| UnitKey::usage(customer, &it.metric, period));
        Self {
            guarded: guarded.map(|it| (it.unit.clone(), it)).collect(),
            awaited: awaited.filter(|unit| !is_billed(unit)).collect(),
        }
    }

    /// From this setup to the one of `next`.
    pub fn differences(&self, next: &Self) -> Vec<Difference> {
        let net = |priced: &Self, unit| priced.guarded.get(unit).map_or(Money::ZERO, |it| it.after);
        let units: BTreeMap<_, _> = self.guarded.iter().chain(&next.guarded).collect();
        let units = units.into_iter().filter(|(unit, _)| !self.awaited.contains(unit));
        let differences = units.map(|(unit, it)| Difference {
            before: net(self, unit),
            after: net(next, unit),
            ..it.clone()
        });
        differences.filter(|it| it.before != it.after).collect()
    }
}
