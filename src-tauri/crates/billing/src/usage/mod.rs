//! Usage: which events count, and for how much.

mod admit;
pub mod amend;
pub mod health;
pub mod tally;
pub mod twins;

use indexmap::{IndexMap, IndexSet};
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
}

/// Sorts events into their series.
///
/// Events come in no order, and appending each to its series would miss the processor's cache
/// every time. So they are gathered in one list, and dealt out at the end.
#[derive(Default)]
pub struct Sorter {
    streams: IndexSet<(Period, Text, Sender), foldhash::fast::RandomState>,
    /// Until they are dealt out, `sender` is the index of their stream.
    readings: Vec<Reading>,
}

impl Sorter {
    pub fn push(&mut self, period: Period, position: Position, event: Event) {
        let (metric, (sender, reading)) = (event.metric.clone(), split(position, event));
        let (stream, _) = self.streams.insert_full((period, metric, sender));
        self.readings.push(Reading { sender: stream as u32, ..reading });
    }

    pub fn into_series(self) -> impl Iterator<Item = (Series, Readings)> + Send {
        let mut series =
            IndexMap::<Series, (Readings, usize), foldhash::fast::RandomState>::default();
        let places: Vec<(usize, u32)> = (self.streams.into_iter())
            .map(|(period, metric, sender)| {
                let entry =
                    series.entry(Series { period, account: sender.account.clone(), metric });
                let (index, (Readings { senders, .. }, _)) = (entry.index(), entry.or_default());
                senders.push(sender);
                (index, senders.len() as u32 - 1)
            })
            .collect();
        self.readings.iter().for_each(|it| series[places[it.sender as usize].0].1 += 1);
        series.values_mut().for_each(|(it, count)| it.readings.reserve_exact(*count));
        for reading in self.readings {
            let (index, sender) = places[reading.sender as usize];
            series[index].0.readings.push(Reading { sender, ..reading });
        }
        series.into_iter().map(|(series, (readings, _))| (series, readings))
    }
}

fn split(position: Position, event: Event) -> (Sender, Reading) {
    let Event { id, account, source, sub_account, occurred_at, quantity, properties, .. } = event;
    let id_digest = digest::quick(id.as_bytes());
    (
        Sender { account, source, sub_account },
        Reading { position, id_digest, sender: 0, occurred_at, quantity, properties },
    )
}

impl Readings {
    /// For a few events: each brings its own sender.
    pub fn push(&mut self, position: Position, event: Event) {
        let (sender, reading) = split(position, event);
        self.readings.push(Reading { sender: self.senders.len() as u32, ..reading });
        self.senders.push(sender);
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
