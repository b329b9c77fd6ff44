//! What the clock and the setup say about an event as it arrives.

use chrono::TimeDelta;

use crate::calendar::Instant;
use crate::event::Event;
use crate::setup::Setup;

impl Event {
    /// A sender's clock may be off, but not by more than a day.
    pub fn lies_ahead_of(&self, now: Instant) -> bool {
        self.occurred_at > now + TimeDelta::days(1)
    }
}

impl Setup {
    /// An event that is too old claims no key. It can still be the repeat of one that did.
    pub fn is_too_old(&self, event: &Event, now: Instant) -> bool {
        let limit = self.metrics.get(event.metric.as_str()).and_then(|metric| metric.reject_after);
        limit.is_some_and(|limit| event.occurred_at < now - limit)
    }

    /// Whether two versions differ only in that one has its quantity in the property which the
    /// metric reads it from.
    pub fn is_same_usage(&self, one: &Event, other: &Event) -> bool {
        let Some(metric) = self.metrics.get(one.metric.as_str()) else { return false };
        let Some(property) = &metric.quantity_from else { return false };
        let plain = |event: &Event| Event {
            quantity: metric.quantity(event.quantity, &event.properties),
            properties: event.properties.only(|name| name != property),
            ..event.clone()
        };
        let (one, other) = (plain(one), plain(other));
        one.quantity.is_some() && one.checksum() == other.checksum()
    }
}
