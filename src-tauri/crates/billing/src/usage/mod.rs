//! Usage: which events count, and for how much.

mod admit;
pub mod amend;
pub mod health;
pub mod tally;
pub mod twins;

use foldhash::HashMap;
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::calendar::{Instant, Period};
use crate::event::{Event, Properties, packed};
use crate::setup::Setup;
use crate::{Text, digest};

/// Where an event stands: its delivery, and its row among that delivery's rows.
///
/// The position of an event's first version is its identity, also once another version counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS)]
pub struct Position {
    pub delivery: u32,
    pub row: u32,
}

/// A customer in a period: what a run assesses as one.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Scope {
    pub period: Period,
    /// An account that no customer has stands for itself, so that its usage is still seen.
    pub customer: String,
}

impl Scope {
    pub fn of(event: &Event, setup: &Setup) -> Self {
        let period = setup.calendar().period(event.occurred_at);
        Self { period, customer: setup.owner(&event.account).to_owned() }
    }
}

/// The usage of one account and metric in one period. It does not depend on the setup.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Series {
    pub period: Period,
    pub account: Text,
    pub metric: Text,
}

impl Series {
    pub fn of(event: &Event, period_of: impl FnOnce(Instant) -> Period) -> Self {
        Self {
            period: period_of(event.occurred_at),
            account: event.account.clone(),
            metric: event.metric.clone(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Sender {
    pub account: Text,
    pub source: Text,
    pub sub_account: Text,
}

/// As much of an event as billing needs.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Reading {
    pub position: Position,
    /// Enough to see one id come from two sources.
    #[serde(with = "postcard::fixint::le")]
    pub id_digest: u64,
    sender: u32,
    #[serde(with = "packed::instant")]
    pub occurred_at: Instant,
    #[serde(with = "packed::quantity")]
    pub quantity: Option<Decimal>,
    pub properties: Properties,
}

/// Readings of one metric, with their senders written once.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Readings {
    senders: Vec<Sender>,
    readings: Vec<Reading>,
    #[serde(skip)]
    sender_index: HashMap<Sender, u32>,
}

impl Readings {
    pub fn push(&mut self, position: Position, event: Event) {
        let Event { id, account, source, sub_account, occurred_at, quantity, properties, .. } =
            event;
        let sender = self.index_of(Sender { account, source, sub_account });
        let id_digest = digest::quick(id.as_bytes());
        let reading = Reading { position, id_digest, sender, occurred_at, quantity, properties };
        self.readings.push(reading);
    }

    fn index_of(&mut self, sender: Sender) -> u32 {
        // Most series have a single sender, and then need no index.
        match self.senders.first() {
            None => self.senders.push(sender),
            Some(first) if *first == sender => {}
            Some(_) => {
                return *self.sender_index.entry(sender).or_insert_with_key(|sender| {
                    self.senders.push(sender.clone());
                    self.senders.len() as u32 - 1
                });
            }
        }
        0
    }

    pub fn retain(&mut self, keep: impl Fn(Position) -> bool) {
        self.readings.retain(|reading| keep(reading.position));
    }

    pub fn len(&self) -> usize {
        self.readings.len()
    }

    pub fn is_empty(&self) -> bool {
        self.readings.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = (&Sender, &Reading)> {
        self.readings.iter().map(|reading| (&self.senders[reading.sender as usize], reading))
    }
}
