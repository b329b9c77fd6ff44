//! A line of a usage file.

use std::fmt;

use serde::Serialize;
use serde_json::{Value, json};

#[derive(Clone)]
pub struct Event(Value);

pub fn calls(id: &str, quantity: impl Serialize) -> Event {
    Event(json!({
        "event_id": id, "account_id": "acme", "metric": "calls", "quantity": quantity,
        "occurred_at": "2026-08-10T12:00:00Z", "source": "gateway",
    }))
}

/// Sent in September, to show that its own time does not matter.
pub fn adjustment(id: &str, original: &str, by: impl Serialize) -> Event {
    calls(id, by).with("corrects", original).at("2026-09-02T06:00:00Z")
}

impl Event {
    pub fn with(mut self, field: &str, value: impl Serialize) -> Self {
        self.0[field] = json!(value);
        self
    }

    pub fn without(mut self, field: &str) -> Self {
        self.0.as_object_mut().unwrap().remove(field);
        self
    }

    pub fn of(self, account: &str) -> Self {
        self.with("account_id", account)
    }

    pub fn at(self, instant: &str) -> Self {
        self.with("occurred_at", instant)
    }

    /// At noon in UTC, on a day of 2026 such as `08-20`.
    pub fn on(self, day: &str) -> Self {
        self.at(&format!("2026-{day}T12:00:00Z"))
    }

    pub fn sent_by(self, source: &str) -> Self {
        self.with("source", source)
    }

    pub fn property(mut self, name: &str, value: impl Serialize) -> Self {
        self.0["properties"][name] = json!(value);
        self
    }
}

impl fmt::Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
