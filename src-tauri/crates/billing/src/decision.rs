//! What people decided. Like events, decisions are only ever added.

use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::alert::{AlertKind, Case, Cause};
use crate::money::Money;
use crate::rating::overlap::Pair;
use crate::unit::UnitKey;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Decision {
    Ruling(Ruling),
    Request(Request),
    /// Takes a request back before it is issued.
    Discard {
        draft: String,
    },
    /// Lifts a draft's holds, as long as it and they stay as they were.
    Release {
        draft: String,
        as_seen: u64,
    },
    /// Leaves these signed differences unbilled.
    Waive {
        draft: String,
        amounts: Vec<(UnitKey, Money)>,
    },
    /// Counts manual credits towards a drafted credit, by these amounts.
    Offset {
        draft: String,
        amounts: Vec<(UnitKey, Money)>,
    },
    /// Marks an invoice as disputed or, with no note, as no longer so.
    Dispute {
        invoice: String,
        note: Option<String>,
    },
}

/// The decision on an alert.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ruling {
    pub alert: String,
    pub kind: AlertKind,
    pub metric: String,
    pub verdict: Verdict,
    pub cases: Vec<Case>,
    /// For an overlap.
    pub pair: Option<Pair>,
}

impl Ruling {
    pub fn is_confirmed(&self) -> bool {
        matches!(self.verdict, Verdict::Confirm { .. })
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Confirm { cause: Cause },
    Dismiss { reason: String },
}

/// A correction that a person asked for. Its draft is made from it until it is issued.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Request {
    pub draft: String,
    /// The same key gives the same document again.
    pub key: String,
    pub invoice: String,
    pub reason: String,
    pub cause: Option<Cause>,
    pub correction: Correction,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Correction {
    /// On one line, counted from 1, or on the whole invoice.
    Credit { line: Option<usize>, extent: Extent },
    /// With reissue it frees the units, and the next run drafts a new invoice.
    Cancel { reissue: bool },
}

/// How much is credited.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Extent {
    /// All that still stands.
    Rest,
    /// At the line's price.
    Quantity(#[ts(type = "string")] Decimal),
    /// Net.
    Amount(Money),
    /// Of what was billed.
    Percent(#[ts(type = "string")] Decimal),
}
