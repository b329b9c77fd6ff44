//! Lago's events. Unlike Lago, we answer a repeat with success and keep the good of a bad batch.

use axum::http::StatusCode;
use axum::response::Response;
use einmal_books::billing::calendar::Instant;
use einmal_books::billing::event::Event;
use serde_json::{Value, json};

use super::{Fault, Faults, members, properties, rfc3339};

pub fn is_event(body: &[u8]) -> bool {
    members(body).contains_key("event")
}

fn echo(event: &Event, received_at: Instant) -> Value {
    json!({
        "transaction_id": event.id,
        "external_subscription_id": event.account,
        "code": event.metric,
        "timestamp": rfc3339(event.occurred_at),
        "properties": properties(event, "quantity"),
        "created_at": rfc3339(received_at),
    })
}

pub fn one(mut events: impl Iterator<Item = Event>, received_at: Instant) -> Response {
    let event = events.next().map(|event| echo(&event, received_at));
    super::json(StatusCode::OK, &json!({"event": event}))
}

pub fn batch(events: impl Iterator<Item = Event>, received_at: Instant) -> Response {
    let events: Value = events.map(|event| echo(&event, received_at)).collect();
    super::json(StatusCode::OK, &json!({"events": events}))
}

pub(super) fn faulty(faults: &Faults, is_batch: bool) -> Response {
    // Never `value_already_exist`: Lago's users have learned to take that for success.
    let details = |fault: &Fault| match fault.is_conflict {
        true => json!({"transaction_id": ["conflicts_with_earlier_event"]}),
        false => json!({"base": [fault.reason]}),
    };
    let details = match &faults.0[..] {
        [only] if !is_batch => details(only),
        all => all.iter().map(|fault| (fault.index.to_string(), details(fault))).collect(),
    };
    error(StatusCode::UNPROCESSABLE_ENTITY, "validation_errors", details)
}

pub fn error(status: StatusCode, code: &str, details: Value) -> Response {
    let body = json!({
        "status": status.as_u16(),
        "error": status.canonical_reason(),
        "code": code,
        "error_details": details,
    });
    super::json(status, &body)
}
