//! How each kind of client asks, and wants to be answered. The events are read alike for all.

mod cloudevents;
mod ingest;
mod lago;
pub mod stripe;

use std::collections::HashMap;

use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use chrono::SecondsFormat;
use einmal_books::billing::calendar::Instant;
use einmal_books::billing::event::Event;
use einmal_books::formats::events::{self, Context, ReadError, Row};
use einmal_books::ingest::{Outcome, Receipt, Taken};
use serde::Serialize;
use serde::de::IgnoredAny;
use serde_json::json;
use serde_json::value::RawValue;

use crate::limits::MAX_BATCH;
use crate::refusal::Refusal;

/// An error message lists this many events.
const FAULTS_SHOWN: usize = 10;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    Einmal,
    /// As OpenMeter takes them, on Lago's path.
    CloudEvents,
    Lago,
    LagoBatch,
    Stripe(stripe::Api),
    Orb,
    /// On Orb's path.
    Metronome,
}

pub struct Reading {
    /// What is stored as the delivery.
    pub body: Vec<u8>,
    pub rows: Vec<Row>,
    /// The events, for a client that expects them back.
    pub echo: Vec<Event>,
}

impl Dialect {
    pub fn by_headers(self, headers: &HeaderMap) -> Self {
        if self == Self::Lago && cloudevents::is_announced(headers) {
            Self::CloudEvents
        } else {
            self
        }
    }

    pub fn by_body(self, body: &[u8]) -> Self {
        match self {
            Self::Lago if !lago::is_event(body) => Self::CloudEvents,
            Self::Orb if body.trim_ascii_start().starts_with(b"[") => Self::Metronome,
            _ => self,
        }
    }

    pub fn read(
        self,
        headers: &HeaderMap,
        body: Vec<u8>,
        context: &Context,
    ) -> Result<Reading, Refusal> {
        let body = cloudevents::structured(headers, body)?;
        let rows = match self {
            Self::Stripe(stripe::Api::V1) => {
                vec![events::read_form(&body, context).map_err(unreadable)?]
            }
            _ => read_json(&body, context)?,
        };
        let takes_one =
            matches!(self, Self::Lago | Self::Stripe(stripe::Api::V1 | stripe::Api::V2));
        if takes_one && rows.len() != 1 {
            return Err(Refusal::Unreadable("This endpoint takes exactly one event.".into()));
        }
        let echo = match takes_one || self == Self::LagoBatch {
            true => rows.iter().filter_map(|row| row.event.clone().ok()).collect(),
            false => Vec::new(),
        };
        Ok(Reading { body, rows, echo })
    }

    pub fn answer(self, taken: &Taken, echo: &[Event]) -> Response {
        let receipt = &taken.receipt;
        let faults = Faults::of(receipt);
        let events = echo.iter().zip(&receipt.results).map(|(event, result)| Event {
            id: result.event_id.as_deref().unwrap_or_default().into(),
            // A replay has the time of the first arrival.
            occurred_at: if event.timed_on_arrival { taken.received_at } else { event.occurred_at },
            ..event.clone()
        });
        match (self, faults) {
            (Self::Einmal, None) => json(StatusCode::OK, receipt),
            (Self::Einmal, Some(faults)) => {
                json(faults.conflict_or(StatusCode::UNPROCESSABLE_ENTITY), receipt)
            }
            (Self::CloudEvents, None) => StatusCode::NO_CONTENT.into_response(),
            (Self::CloudEvents, Some(faults)) => cloudevents::faulty(&faults),
            (Self::Lago, None) => lago::one(events, taken.received_at),
            (Self::Lago, Some(faults)) => lago::faulty(&faults, false),
            (Self::LagoBatch, None) => lago::batch(events, taken.received_at),
            (Self::LagoBatch, Some(faults)) => lago::faulty(&faults, true),
            (Self::Stripe(api), None) => stripe::taken(api, events, taken.received_at),
            (Self::Stripe(_), Some(faults)) => stripe::faulty(&faults),
            (Self::Orb, faults) => ingest::orb(faults),
            (Self::Metronome, faults) => ingest::metronome(faults),
        }
    }

    pub fn refuse(self, refusal: &Refusal) -> Response {
        let (status, code, message) = (refusal.status(), refusal.code(), refusal.message());
        let mut response = match self {
            Self::Einmal => json(status, &json!({"error": {"code": code, "message": message}})),
            Self::CloudEvents => cloudevents::problem(status, message),
            Self::Lago | Self::LagoBatch => lago::error(status, code, json!({"base": [message]})),
            Self::Stripe(_) => stripe::refuse(refusal),
            Self::Orb | Self::Metronome => ingest::error(status, message, Vec::new()),
        };
        response.headers_mut().extend(refusal.header());
        response
    }
}

fn unreadable(problem: ReadError) -> Refusal {
    let message = format!("Nothing was stored, as {problem}.");
    match problem {
        ReadError::PastLimit(_) => Refusal::TooLarge(message),
        _ => Refusal::Unreadable(message),
    }
}

fn read_json(body: &[u8], context: &Context) -> Result<Vec<Row>, Refusal> {
    let within_limit = |events: usize| match events {
        ..=MAX_BATCH => Ok(()),
        _ => Err(Refusal::TooLarge(format!(
            "A request may have {MAX_BATCH} events, and this has {events}. Send smaller batches."
        ))),
    };
    // Millions of tiny rows fit into a large body, and each would take memory to reject.
    if body.len() > 10 * MAX_BATCH {
        within_limit(longest_list(body))?;
    }
    let rows = events::read_json(body, context).map_err(unreadable)?;
    within_limit(rows.len()).map(|()| rows)
}

/// The body is a list, or holds one.
fn longest_list(body: &[u8]) -> usize {
    let length = |list: &[u8]| serde_json::from_slice::<Vec<IgnoredAny>>(list).map(|it| it.len());
    let inner = |list: &RawValue| length(list.get().as_bytes()).ok();
    length(body).ok().or_else(|| members(body).into_values().filter_map(inner).max()).unwrap_or(0)
}

/// None, if the body is no JSON object.
fn members(body: &[u8]) -> HashMap<String, &RawValue> {
    serde_json::from_slice(body).unwrap_or_default()
}

/// An event that does not count.
struct Fault<'a> {
    /// Its place in the request, from 0.
    index: usize,
    event_id: Option<&'a str>,
    is_conflict: bool,
    reason: &'a str,
}

/// Never empty.
struct Faults<'a>(Vec<Fault<'a>>);

impl<'a> Faults<'a> {
    fn of(receipt: &'a Receipt) -> Option<Self> {
        let faults = receipt.results.iter().enumerate().filter_map(|(index, row)| {
            let reason = match row.outcome {
                Outcome::Accepted | Outcome::Repeat => return None,
                Outcome::Conflict => "its id came before with other content, which still counts",
                Outcome::Rejected => row.reason.as_deref().unwrap_or("it was rejected"),
            };
            let is_conflict = row.outcome == Outcome::Conflict;
            Some(Fault { index, event_id: row.event_id.as_deref(), is_conflict, reason })
        });
        Some(Self(faults.collect())).filter(|faults| !faults.0.is_empty())
    }

    fn has_conflict(&self) -> bool {
        self.0.iter().any(|fault| fault.is_conflict)
    }

    fn conflict_or(&self, otherwise: StatusCode) -> StatusCode {
        if self.has_conflict() { StatusCode::CONFLICT } else { otherwise }
    }

    fn message(&self) -> String {
        let shown = self.0.iter().take(FAULTS_SHOWN).map(|fault| match fault.event_id {
            Some(id) => format!("Event \"{id}\": {}. ", fault.reason),
            None => format!("Event number {}: {}. ", fault.index + 1, fault.reason),
        });
        let shown: String = shown.collect();
        format!("{shown}Not counted: {}. Any other events of the request count.", self.0.len())
    }
}

fn rfc3339(instant: Instant) -> String {
    instant.to_rfc3339_opts(SecondsFormat::Millis, true)
}

/// With the quantity among them, under the name that it has in the dialect.
fn properties(event: &Event, quantity_name: &str) -> serde_json::Value {
    let own = event.properties.iter().map(|(name, value)| (name, value.to_owned()));
    own.chain(event.quantity.map(|quantity| (quantity_name, quantity.to_string()))).collect()
}

pub fn json(status: StatusCode, body: &impl Serialize) -> Response {
    match serde_json::to_vec(body) {
        Ok(body) => (status, [(header::CONTENT_TYPE, "application/json")], body).into_response(),
        Err(_) => StatusCode::INTERNAL_SERVER_ERROR.into_response(),
    }
}
