//! Stripe's meter events.

use axum::http::StatusCode;
use axum::response::Response;
use chrono::TimeDelta;
use einmal_books::billing::calendar::Instant;
use einmal_books::billing::event::Event;
use serde_json::json;

use super::{Faults, properties, rfc3339};
use crate::refusal::Refusal;

const INVALID: &str = "invalid_request_error";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Api {
    /// One event as a form, with Unix times.
    V1,
    V2,
    Stream,
}

pub fn taken(api: Api, mut events: impl Iterator<Item = Event>, received_at: Instant) -> Response {
    let Some(event) = events.next() else { return super::json(StatusCode::OK, &json!({})) };
    let time =
        |at: Instant| if api == Api::V1 { json!(at.timestamp()) } else { json!(rfc3339(at)) };
    let mut payload = properties(&event, "value");
    payload["stripe_customer_id"] = json!(event.account);
    let body = json!({
        "object": if api == Api::V1 { "billing.meter_event" } else { "v2.billing.meter_event" },
        "identifier": event.id,
        "event_name": event.metric,
        "payload": payload,
        "timestamp": time(event.occurred_at),
        "created": time(received_at),
        "livemode": true,
    });
    super::json(StatusCode::OK, &body)
}

/// Stripe's clients ask for a session before they stream. The token that they showed serves as one.
pub fn session(token: &str, now: Instant) -> Response {
    let body = json!({
        "object": "v2.billing.meter_event_session",
        "id": format!("session_{}", now.timestamp_millis()),
        "authentication_token": token,
        "created": rfc3339(now),
        "expires_at": rfc3339(now + TimeDelta::minutes(15)),
        "livemode": true,
    });
    super::json(StatusCode::OK, &body)
}

/// Not 409, on which Stripe's clients would try again.
pub(super) fn faulty(faults: &Faults) -> Response {
    let code = if faults.has_conflict() { "event_conflict" } else { "event_rejected" };
    error(StatusCode::BAD_REQUEST, INVALID, code, &faults.message())
}

pub fn refuse(refusal: &Refusal) -> Response {
    let (status, kind) = match refusal {
        Refusal::KeyReused => (StatusCode::BAD_REQUEST, "idempotency_error"),
        _ if refusal.status().is_server_error() => (refusal.status(), "api_error"),
        _ => (refusal.status(), INVALID),
    };
    error(status, kind, refusal.code(), refusal.message())
}

fn error(status: StatusCode, kind: &str, code: &str, message: &str) -> Response {
    super::json(status, &json!({"error": {"type": kind, "code": code, "message": message}}))
}
