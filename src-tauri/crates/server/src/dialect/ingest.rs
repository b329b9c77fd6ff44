//! Orb and Metronome, which share a path. A conflict is 400, as their clients retry a 409.

use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use serde_json::{Value, json};

use super::Faults;

pub(super) fn orb(faults: Option<Faults>) -> Response {
    let success = || super::json(StatusCode::OK, &json!({"validation_failed": []}));
    faults.map_or_else(success, faulty)
}

pub(super) fn metronome(faults: Option<Faults>) -> Response {
    faults.map_or_else(|| StatusCode::OK.into_response(), faulty)
}

fn faulty(faults: Faults) -> Response {
    let failed = faults
        .0
        .iter()
        .map(|it| json!({"idempotency_key": it.event_id, "validation_errors": [it.reason]}));
    error(StatusCode::BAD_REQUEST, &faults.message(), failed.collect())
}

/// Serves both, since a request can be refused before its body tells whose it is. Metronome's
/// clients read `message`, and Orb's the rest.
pub fn error(status: StatusCode, message: &str, failed: Vec<Value>) -> Response {
    let body = json!({
        "type": "about:blank",
        "title": status.canonical_reason(),
        "status": status.as_u16(),
        "detail": message,
        "validation_failed": failed,
        "message": message,
    });
    super::json(status, &body)
}
