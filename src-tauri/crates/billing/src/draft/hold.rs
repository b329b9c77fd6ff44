//! Why a draft must not be issued yet.

use std::fmt;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::due::Due;
use crate::alert::Finding;
use crate::assess::Facts;
use crate::decision::Decision;
use crate::digest;
use crate::document::{Document, DocumentKind};
use crate::history::History;
use crate::issue;
use crate::money::Money;
use crate::unit::UnitKey;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Hold {
    OpenAlert {
        alert: String,
    },
    /// Usage of this customer and period was refused for an id that another event has.
    IdInUse {
        event: String,
    },
    /// One duplicate must not be refunded twice.
    ManualCredit {
        unit: UnitKey,
        amount: Money,
    },
    MissingData {
        what: String,
    },
    TooLarge,
}

impl Hold {
    /// The others would make an invalid document.
    pub fn can_be_released(&self) -> bool {
        matches!(self, Self::OpenAlert { .. } | Self::IdInUse { .. } | Self::ManualCredit { .. })
    }
}

impl fmt::Display for Hold {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::OpenAlert { alert } => write!(f, "The alert {alert} is open."),
            Self::IdInUse { event } => write!(
                f,
                "Usage with the id {event} is not on this draft, because an event of another \
                 customer or period has that id. Decide the alert on that event."
            ),
            Self::ManualCredit { unit, amount } => write!(
                f,
                "{amount} was already credited by hand on {unit}. Release, waive or offset this \
                 draft."
            ),
            Self::MissingData { what } => write!(f, "{what}."),
            Self::TooLarge => write!(f, "The amount is above {}.", Money::LIMIT),
        }
    }
}

/// `history` holds the scope's drafts as pending.
pub fn holds(
    document: &Document,
    findings: &[Finding],
    Facts { setup, amendments, .. }: &Facts,
    history: &History,
) -> Vec<Hold> {
    let matters = |finding: &&Finding| {
        setup.seller.hold_above.is_none_or(|limit| finding.at_stake.abs().decimal() > limit)
    };
    let alerts = findings.iter().filter(matters).map(|f| Hold::OpenAlert { alert: f.id.clone() });
    let mut holds: Vec<Hold> = alerts.collect();
    holds.extend(
        amendments.strays.first().map(|(.., it)| Hold::IdInUse { event: it.id.to_string() }),
    );
    if document.kind == DocumentKind::CreditNote && !document.concession {
        holds.extend(document.charges().into_iter().filter_map(|(unit, _)| {
            let amount = history.manual_credit(&unit);
            amount.is_positive().then_some(Hold::ManualCredit { unit, amount })
        }));
    }
    // Each hold is released by itself, so that deciding one alert does not bring back the others.
    holds.retain(|hold| !history.decisions.contains(&release(document, hold)));

    let missing = issue::parties(document, setup, history).err().into_iter().flatten();
    holds.extend(missing.map(|what| Hold::MissingData { what }));
    if document.gross().max(document.net_in_euros() + document.tax_in_euros()) > Money::LIMIT {
        holds.push(Hold::TooLarge);
    }
    holds
}

pub fn release(document: &Document, hold: &Hold) -> Decision {
    let as_seen = digest::short(&(&document.lines, hold));
    Decision::Release { draft: document.id.clone(), as_seen }
}

/// How much of each manual credit counts towards the drafted credit that it holds.
pub fn offsets(holds: &[Hold], facts: &Facts) -> Vec<(UnitKey, Money)> {
    let (owed, mut history) = (facts.owed(), History::new(facts.issued, facts.decisions));
    facts.drafter().add_open_requests(&mut history);
    let dues = Due::all(&owed, &history);
    let offsets = holds.iter().filter_map(|hold| {
        let Hold::ManualCredit { unit, amount: manual } = hold else { return None };
        let due = dues.iter().find(|due| due.owed.unit == *unit)?;
        // The draft may have shrunk to what stands, so its amount is no measure. All of the
        // manual credit counts, less what would then be billed again.
        let too_much = history.difference(unit, due.priced + *manual).max(Money::ZERO);
        Some((unit.clone(), *manual - too_much))
    });
    offsets.collect()
}
