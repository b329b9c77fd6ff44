//! Accepted usage that cannot be billed as the setup stands.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::Rater;
use crate::calendar::Instant;
use crate::usage::Position;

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
    IdInUse,
}

impl Gap {
    pub fn text(self) -> &'static str {
        match self {
            Self::UnknownAccount => "No customer has this account as its id or alias.",
            Self::UnknownMetric => "The setup has no metric with this code.",
            Self::NoContract => "The customer has no contract on that day.",
            Self::NoPrice => "The customer's plan has no price for this metric.",
            Self::NoQuantity => "The event lacks the quantity or property that its metric reads.",
            Self::IdInUse => {
                "Its id belongs to an event of another customer or period, which has an open alert."
            }
            Self::NoOriginal => "It adjusts an event that is not on file, or another adjustment.",
        }
    }
}

impl Rater<'_> {
    /// Tells why an event of the metric cannot be billed. Usage that is billed elsewhere has no gap.
    pub fn gaps(&self, metric: &str) -> impl Fn(Instant, bool) -> Option<Gap> {
        let slices = self.slices(metric);
        let known_metric = self.setup.metrics.contains_key(metric);
        move |at, has_quantity| {
            if let Some(slice) = slices.iter().find(|slice| slice.window.contains(&at)) {
                return (slice.term.billed_here && !has_quantity).then_some(Gap::NoQuantity);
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
}
