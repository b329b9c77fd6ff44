//! Billable units: the things that are billed exactly once.

use std::fmt;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::calendar::Period;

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
