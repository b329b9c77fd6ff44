//! One item on the same days from two contracts, or from a fee and a one-off.

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Owed, Rater};
use crate::calendar::Days;
use crate::document::Line;
use crate::setup::Contract;
use crate::unit::UnitKey;

/// What an overlap is decided for. The decision holds for later periods too.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS)]
pub struct Pair {
    /// The earlier contract, or the one-off.
    pub gives_way: Source,
    /// The id of the contract that keeps the shared days.
    pub stays: String,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Source {
    Contract(String),
    OneOff(String),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Overlap {
    pub pair: Pair,
    pub shared: Vec<Shared>,
}

/// An item that both sides charge for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Shared {
    pub item: String,
    pub name: String,
    pub unit: UnitKey,
    pub days: Days,
}

impl Rater<'_> {
    fn fee_days(&self, contract: &Contract, code: &str) -> Vec<Days> {
        let terms = self.setup.terms_of(contract).into_iter();
        terms.filter(|term| term.fees().any(|fee| fee.code == code)).map(|term| term.days).collect()
    }

    /// The days on which this source has given way with this item.
    pub(super) fn ceded_days(&self, source: &Source, code: &str, settled: &[&Pair]) -> Vec<Days> {
        let pairs = settled.iter().filter(|pair| pair.gives_way == *source);
        let staying = pairs.filter_map(|pair| self.setup.contracts.get(&pair.stays));
        staying.flat_map(|contract| self.fee_days(contract, code)).collect()
    }

    /// Leaves out the pairs that have been `decided`.
    pub fn overlaps(&self, units: &[Owed], decided: &[&Pair]) -> Vec<Overlap> {
        let fees = units.iter().filter(|owed| !owed.unit.is_usage() && !owed.unit.is_minimum());
        let lines = fees.flat_map(|owed| owed.lines.iter().filter(|line| line.net.is_positive()));
        // With three contracts, a line's euros are at stake in the first alert only.
        let fees = lines
            .filter_map(|line| self.fee_overlaps(line).find(|(pair, _)| !decided.contains(&pair)));
        let metrics = self.metric_overlaps().filter(|(pair, _)| !decided.contains(&pair));
        let by_pair =
            fees.chain(metrics).into_group_map().into_iter().sorted_by(|a, b| a.0.cmp(&b.0));
        by_pair.map(|(pair, shared)| Overlap { pair, shared }).collect()
    }

    fn fee_overlaps(&self, line: &Line) -> impl Iterator<Item = (Pair, Shared)> {
        let own = line.contract.as_ref().and_then(|id| self.setup.contracts.get(id));
        let mut one_offs = self.setup.one_offs_of(&self.scope.customer);
        let one_off = one_offs.find(|one_off| UnitKey::one_off(&one_off.id) == line.unit);
        let source = (own.map(|contract| Source::Contract(contract.id.clone())))
            .or(one_off.map(|one_off| Source::OneOff(one_off.id.clone())));
        let contracts = self.setup.contracts_of(&self.scope.customer);
        contracts.filter(move |other| own.is_none_or(|own| other.rank() > own.rank())).filter_map(
            move |other| {
                let days = self
                    .fee_days(other, &line.item)
                    .into_iter()
                    .filter_map(|it| it.shared_with(line.days));
                let (item, name, unit) = (line.item.clone(), line.name.clone(), line.unit.clone());
                let shared = Shared { item, name, unit, days: days.reduce(Days::span)? };
                Some((Pair { gives_way: source.clone()?, stays: other.id.clone() }, shared))
            },
        )
    }

    /// The later contract has these days already. The alert only asks whether that is meant.
    fn metric_overlaps(&self) -> impl Iterator<Item = (Pair, Shared)> {
        let pairs = self.terms.iter().cartesian_product(&self.terms);
        let pairs = pairs.filter(|(a, b)| {
            a.contract.rank() < b.contract.rank() && (a.billed_here || b.billed_here)
        });
        pairs.flat_map(|(earlier, later)| {
            earlier.metrics().filter(|metric| later.price(metric).is_some()).filter_map(|metric| {
                let shared = Shared {
                    item: metric.to_owned(),
                    name: self.setup.metric_name(metric).to_owned(),
                    unit: UnitKey::usage(&self.scope.customer, metric, self.scope.period),
                    days: earlier.days.shared_with(later.days)?,
                };
                let gives_way = Source::Contract(earlier.contract.id.clone());
                Some((Pair { gives_way, stays: later.contract.id.clone() }, shared))
            })
        })
    }
}
