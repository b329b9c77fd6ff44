//! Billable units: the things that are billed exactly once.

use std::fmt;

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::calendar::Period;
use crate::setup::Setup;
use crate::usage::Scope;

/// Such as `usage/acc_4821/api_requests/2026-08`. It holds nothing that can change later.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS)]
pub struct UnitKey(String);

impl UnitKey {
    pub fn usage(customer: &str, metric: &str, period: Period) -> Self {
        Self::new("usage", customer, metric, period)
    }

    pub fn fee(contract: &str, code: &str, period: Period) -> Self {
        Self::new("fee", contract, code, period)
    }

    fn new(kind: &str, owner: &str, item: &str, period: Period) -> Self {
        let escape = |id: &str| id.replace('%', "%25").replace('/', "%2F");
        Self(format!("{kind}/{}/{}/{period}", escape(owner), escape(item)))
    }

    fn parts(&self) -> Option<(String, String, Period)> {
        let unescape = |id: &str| id.replace("%2F", "/").replace("%25", "%");
        let (_, owner, item, period) = self.0.split('/').collect_tuple()?;
        Some((unescape(owner), unescape(item), period.parse().ok()?))
    }

    /// The code of its metric or fee.
    pub fn item(&self) -> String {
        self.parts().map(|(_, item, _)| item).unwrap_or_default()
    }

    /// Where it is billed, if the setup knows its item.
    pub fn scope(&self, setup: &Setup) -> Option<Scope> {
        let (owner, item, period) = self.parts()?;
        let customer = if self.is_usage() {
            setup.metrics.contains_key(&item).then_some(owner)?
        } else {
            setup.contracts.get(&owner)?.customer.clone()
        };
        Some(Scope { period, customer })
    }

    pub fn is_usage(&self) -> bool {
        self.0.starts_with("usage/")
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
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
