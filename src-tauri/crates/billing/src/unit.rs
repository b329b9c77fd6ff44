//! Billable units: the things that are billed exactly once.

use std::fmt;

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::calendar::Period;
use crate::setup::{Billed, Every, Fee, Setup};
use crate::usage::Scope;

/// Such as `usage/acc_4821/api_requests/2026-08`. It holds nothing that can change later.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS)]
pub struct UnitKey(String);

impl UnitKey {
    pub fn usage(customer: &str, metric: &str, period: Period) -> Self {
        Self::new("usage", customer, metric, period)
    }

    /// `period` is that in which the fee's window starts. A fee that changes its rhythm is another.
    pub fn fee(contract: &str, fee: &Fee, period: Period) -> Self {
        let key = Self::new("fee", contract, &fee.code, period);
        match (fee.every, fee.billed) {
            (Every::Month, Billed::Arrears) => key,
            (every, billed) => Self(key.0 + &format!("/{every:?}-{billed:?}").to_lowercase()),
        }
    }

    pub fn minimum(contract: &str, period: Period) -> Self {
        Self(format!("minimum/{}/{period}", escape(contract)))
    }

    pub fn one_off(id: &str) -> Self {
        Self(format!("one_off/{}", escape(id)))
    }

    fn new(kind: &str, owner: &str, item: &str, period: Period) -> Self {
        Self(format!("{kind}/{}/{}/{period}", escape(owner), escape(item)))
    }

    fn parts(&self) -> Vec<String> {
        self.0.split('/').map(|part| part.replace("%2F", "/").replace("%25", "%")).collect()
    }

    /// The metric of a usage unit.
    pub fn metric(&self) -> Option<String> {
        self.parts().into_iter().nth(2).filter(|_| self.is_usage())
    }

    /// Where it can be billed, the earliest first. None, if the setup does not know it.
    pub fn scopes(&self, setup: &Setup) -> Option<Vec<Scope>> {
        let customer_of =
            |contract: &str| setup.contracts.get(contract).map(|it| it.customer.as_str());
        let parts = self.parts();
        let (customer, period, months) = match parts.iter().map(String::as_str).collect_vec()[..] {
            ["usage", customer, metric, period] if setup.metrics.contains_key(metric) => {
                (setup.customers.get(customer)?.id.as_str(), period.parse().ok()?, 1)
            }
            ["fee", contract, _, period] | ["minimum", contract, period] => {
                (customer_of(contract)?, period.parse().ok()?, 1)
            }
            ["fee", contract, _, period, _] => (customer_of(contract)?, period.parse().ok()?, 13),
            ["one_off", id] => {
                let one_off = setup.one_offs.get(id)?;
                (one_off.customer.as_str(), Period::of(one_off.first_day), 1)
            }
            _ => return None,
        };
        let periods = std::iter::successors(Some(period), |it: &Period| Some(it.next()));
        Some(
            periods
                .take(months)
                .map(|period| Scope { period, customer: customer.into() })
                .collect(),
        )
    }

    pub fn is_one_off(&self) -> bool {
        self.0.starts_with("one_off/")
    }

    pub fn is_minimum(&self) -> bool {
        self.0.starts_with("minimum/")
    }

    pub fn is_usage(&self) -> bool {
        self.0.starts_with("usage/")
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

fn escape(id: &str) -> String {
    id.replace('%', "%25").replace('/', "%2F")
}

impl From<String> for UnitKey {
    fn from(key: String) -> Self {
        Self(key)
    }
}

impl fmt::Display for UnitKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
