//! Which prices hold for a customer on which days.

use itertools::Itertools;
use rust_decimal::Decimal;

use super::{Contract, Fee, Plan, Price, Setup, Version};
use crate::calendar::{Day, Days, Period};

/// Days on which one version of a contract holds.
#[derive(Clone, Copy, Debug)]
pub struct Term<'a> {
    pub contract: &'a Contract,
    version: &'a Version,
    pub plan: &'a Plan,
    pub days: Days,
    /// Otherwise another system bills these days.
    pub billed_here: bool,
}

impl<'a> Term<'a> {
    /// The version's goes before the contract's, and that before the plan's.
    pub fn price(&self, metric: &str) -> Option<&'a Price> {
        self.all_prices().rfind(|price| price.metric == metric)
    }

    pub fn metrics(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.all_prices().map(|price| price.metric.as_str()).unique()
    }

    fn all_prices(&self) -> impl DoubleEndedIterator<Item = &'a Price> + use<'a> {
        itertools::chain!(&self.plan.prices, &self.contract.prices, &self.version.prices)
    }

    pub fn fees(&self) -> impl Iterator<Item = &'a Fee> + use<'a> {
        let all = itertools::chain!(&self.plan.fees, &self.contract.fees, &self.version.fees);
        let codes = all.clone().map(|fee| &fee.code).unique();
        codes.filter_map(move |code| all.clone().rfind(|fee| fee.code == *code))
    }

    pub fn minimum(&self) -> Option<Decimal> {
        self.version.minimum.or(self.contract.minimum).or(self.plan.minimum)
    }
}

impl Setup {
    /// Whether the customer can owe something for the period even without usage.
    pub fn has_business(&self, customer: &str, period: Period) -> bool {
        let mut one_offs = self.one_offs_of(customer);
        self.bills(period) && one_offs.any(|it| Period::of(it.first_day) == period)
            || self.terms(customer, period).iter().any(|term| term.billed_here)
    }

    /// Over the contract's whole life, by day. A version is cut where Einmal takes over.
    pub fn terms_of<'a>(&'a self, contract: &'a Contract) -> Vec<Term<'a>> {
        let takeover = contract.bill_from.unwrap_or(Day::MIN);
        let ours = (!contract.billed_elsewhere).then_some(Days::open_ended(takeover, None));
        let mut terms = Vec::new();
        for (index, version) in contract.versions.iter().enumerate() {
            let Some(plan) = self.plans.get(&version.plan) else { continue };
            let next = contract.versions.get(index + 1);
            let last_day = next.map_or(contract.last_day, |next| next.first_day.pred_opt());
            let days = Days::open_ended(version.first_day, last_day);
            let term = |days, billed_here| Term { contract, version, plan, days, billed_here };
            terms.extend(days.without(ours).into_iter().map(|days| term(days, false)));
            terms.extend(ours.and_then(|ours| days.shared_with(ours)).map(|days| term(days, true)));
        }
        terms
    }

    /// Within the period: by contract, and within a contract by day.
    pub fn terms(&self, customer: &str, period: Period) -> Vec<Term<'_>> {
        let terms = self.contracts_of(customer).flat_map(|contract| self.terms_of(contract));
        let within = terms.filter_map(|term| {
            let days = term.days.shared_with(period.days())?;
            Some(Term { days, billed_here: term.billed_here && self.bills(period), ..term })
        });
        within.collect()
    }
}
