//! An event's claim to its key, and what the books' state says about it.

use std::sync::{Arc, Mutex};

use einmal_billing::Text;
use einmal_billing::calendar::{Instant, Period};
use einmal_billing::event::Event;
use einmal_billing::setup::Setup;
use einmal_billing::usage::Position;
use foldhash::{HashMap, HashSet};
use serde::{Deserialize, Serialize};

use crate::store::{Db, unpoisoned};
use crate::{Books, Result};

/// An event's bid for its key, with what its outcome is counted under.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Claim {
    pub id: Text,
    #[serde(with = "postcard::fixint::le")]
    pub origin: i64,
    pub row: u32,
    #[serde(with = "postcard::fixint::le")]
    pub checksum: u64,
    pub account_origin: Option<i64>,
    pub source: Text,
    /// Seconds from use to arrival.
    pub delay: u32,
    pub late: bool,
    pub too_old: bool,
}

impl Claim {
    /// As SQLite orders keys; among equal keys, the first row that may claim comes first.
    pub fn order(&self) -> (&[u8], i64, bool, u32) {
        (self.id.as_bytes(), self.origin, self.too_old, self.row)
    }

    pub fn has_key_of(&self, other: &Self) -> bool {
        self.origin == other.origin && self.id == other.id
    }

    pub fn position(&self, delivery: u32) -> Position {
        Position { delivery, row: self.row }
    }
}

/// The state of the books that decides whether an event is late or too old.
pub struct Admission {
    pub setup: Arc<Setup>,
    invoiced: Arc<Invoiced>,
}

/// The customers that have an invoice, by period.
#[derive(Clone, Default)]
struct Invoiced {
    customers: HashMap<Period, HashSet<Text>>,
    last_document: u64,
}

/// Spares each request the reading of all invoices.
#[derive(Default)]
pub struct InvoicedCache(Mutex<Arc<Invoiced>>);

impl Books {
    pub(crate) fn admission(&self, db: &mut Db) -> Result<Admission> {
        let mut cached = unpoisoned(&self.invoiced.0);
        let sql = "SELECT place, period, customer, kind = 'invoice' FROM documents
                   WHERE place > $1 ORDER BY place";
        for (place, period, customer, is_invoice) in db.all(sql, cached.last_document)? {
            let invoiced = Arc::make_mut(&mut cached);
            invoiced.last_document = place;
            if is_invoice {
                invoiced.customers.entry(period).or_default().insert(customer);
            }
        }
        Ok(Admission { setup: self.setup(db)?, invoiced: cached.clone() })
    }
}

impl Admission {
    pub fn has_invoices(&self) -> bool {
        !self.invoiced.customers.is_empty()
    }

    pub fn lateness(&self) -> impl FnMut(&Event) -> bool {
        let mut period_of = self.setup.calendar().periods();
        move |event| {
            let customers = self.invoiced.customers.get(&period_of(event.occurred_at));
            customers.is_some_and(|invoiced| invoiced.contains(self.setup.owner(&event.account)))
        }
    }

    pub fn claims(&self, received_at: Instant) -> impl FnMut(u32, Event) -> Claim {
        let mut is_late = self.lateness();
        let has_limits = self.setup.metrics.values().any(|metric| metric.reject_after.is_some());
        move |row, event| Claim {
            origin: event.origin().cast_signed(),
            row,
            checksum: event.checksum(),
            account_origin: event.account_origin().map(u64::cast_signed),
            delay: (received_at.timestamp() - event.occurred_at.timestamp())
                .clamp(0, u32::MAX.into()) as u32,
            // An adjustment is as late as its original, which is looked up once it is accepted.
            late: event.corrects.is_none() && is_late(&event),
            too_old: has_limits && self.setup.is_too_old(&event, received_at),
            source: event.source,
            id: event.id,
        }
    }
}

/// An event that names another.
pub struct Adjustment {
    pub row: u32,
    pub id: Text,
    pub source: Text,
    pub corrects: Text,
}

impl Adjustment {
    pub fn of(row: u32, event: &Event) -> Option<Self> {
        let corrects = event.corrects.clone()?;
        Some(Self { row, id: event.id.clone(), source: event.source.clone(), corrects })
    }
}
