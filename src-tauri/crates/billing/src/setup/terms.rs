//! Which plan holds for a customer on which days.

use super::{Contract, Plan, Setup};
use crate::calendar::{Day, Days, Period};

/// The days of a period on which one version of a contract holds.
#[derive(Clone, Copy, Debug)]
pub struct Term<'a> {
    pub contract: &'a Contract,
    pub plan: &'a Plan,
    pub days: Days,
    /// Otherwise another system bills these days.
    pub billed_here: bool,
}

impl Setup {
    /// Whether the customer can owe something for the period even without usage.
    pub fn has_business(&self, customer: &str, period: Period) -> bool {
        self.terms(customer, period).iter().any(|term| term.billed_here)
    }

    /// By contract, and within a contract by day.
    pub fn terms(&self, customer: &str, period: Period) -> Vec<Term<'_>> {
        let mut terms = Vec::new();
        for contract in self.contracts_of(customer) {
            let ours = self.bills(period) && !contract.billed_elsewhere;
            let takeover = if ours { contract.bill_from.unwrap_or(Day::MIN) } else { Day::MAX };
            for (index, version) in contract.versions.iter().enumerate() {
                let Some(plan) = self.plans.get(&version.plan) else { continue };
                let next = contract.versions.get(index + 1);
                let ends = next.map_or(contract.last_day, |next| next.first_day.pred_opt());
                let first = version.first_day.max(period.first_day());
                let last = ends.unwrap_or(Day::MAX).min(period.last_day());
                let before = takeover.pred_opt().unwrap_or(Day::MIN);
                for (first_day, last_day, billed_here) in
                    [(first, last.min(before), false), (first.max(takeover), last, true)]
                {
                    if first_day <= last_day {
                        let days = Days { first_day, last_day };
                        terms.push(Term { contract, plan, days, billed_here });
                    }
                }
            }
        }
        terms
    }
}
