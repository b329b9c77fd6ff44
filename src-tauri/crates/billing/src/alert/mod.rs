//! Alerts: evidence of a duplicate, for a person to decide.

pub mod diagnosis;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use self::diagnosis::Diagnosis;
use crate::digest;
use crate::money::{Currency, Money};
use crate::rating::overlap::Overlap;
use crate::usage::Position;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum AlertKind {
    Conflict,
    TwinEvents,
    Overlap,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    Retry,
    Identity,
    TimeBoundary,
    ContractOverlap,
    RuleOverlap,
    Resubmission,
    ProducerFault,
    Other,
}

/// One group of twins, or one event with its conflicting versions.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Case {
    /// The twin that would go on counting, or the event in conflict.
    pub kept: Position,
    /// The surplus twins, or the refused versions with the newest last.
    pub others: Vec<Position>,
    /// The adjustments that apply once a conflict is confirmed. With no `others`, they came after
    /// an earlier confirmation and are themselves what is to be decided.
    pub adjustments: Vec<Position>,
}

impl Case {
    pub fn members(&self) -> impl Iterator<Item = Position> {
        std::iter::once(self.kept).chain(self.others.iter().copied())
    }

    /// The events that a person is asked about.
    pub fn in_question(&self) -> &[Position] {
        if self.others.is_empty() { &self.adjustments } else { &self.others }
    }
}

/// What a run found for one customer, metric and period.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    pub id: String,
    pub kind: AlertKind,
    /// The code of the metric or, in an overlap, of the first shared item.
    pub metric: String,
    /// The net that confirming would take off the bill.
    pub at_stake: Money,
    pub currency: Currency,
    pub diagnosis: Diagnosis,
    pub cases: Vec<Case>,
    pub overlap: Option<Overlap>,
}

impl Finding {
    /// Changes when the evidence does, so that nobody decides on more than they saw.
    pub fn evidence(&self) -> String {
        digest::id("evidence", &(&self.cases, &self.overlap))
    }
}
