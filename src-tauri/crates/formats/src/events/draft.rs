//! The rules that an event must meet, whichever form it came in.

use std::fmt::Display;

use chrono::Datelike;
use compact_str::{ToCompactString, format_compact};
use einmal_billing::Text;
use einmal_billing::calendar::{Instant, YEARS};
use einmal_billing::event::{DEFAULT_SOURCE, Event, Properties};
use rust_decimal::{Decimal, dec};
use unicode_normalization::UnicodeNormalization;

use super::mapping::{Mapping, Role};
use super::members::{self, Value};
use super::{Context, Field, Layout, Rejection, Shape};
use crate::input::excerpt;
use crate::table::time::{Placed, Written, Zone};
use crate::table::{Readings, number, trim};

/// The longest id or name, in bytes.
pub const MAX_NAME: usize = 255;
pub const MAX_PROPERTIES: usize = 200;
/// How deep objects and arrays may lie within the properties.
pub const MAX_NESTING: usize = 8;
const TOO_MUCH: Decimal = dec!(1_000_000_000_000_000);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Delivery {
    File,
    Request,
}

/// Collects the values of one row after another, and what they show of the file.
pub(super) struct Draft<'a> {
    context: &'a Context,
    delivery: Delivery,
    event: Event,
    time: Option<Written>,
    time_of_day: Text,
    zone: Text,
    properties: Vec<(Text, Text)>,
    /// The row's first fault. Reading goes on, to learn the event's id.
    fault: Option<(Option<Text>, String)>,
    pub layout: Layout,
}

impl<'a> Draft<'a> {
    pub fn new(context: &'a Context, delivery: Delivery) -> Self {
        Self {
            context,
            delivery,
            event: Event::default(),
            time: None,
            time_of_day: Text::default(),
            zone: Text::default(),
            properties: Vec::new(),
            fault: None,
            layout: Layout { zone: context.calendar.0.name().into(), ..Layout::default() },
        }
    }

    /// Takes a value as a program writes it.
    #[inline]
    pub fn take(&mut self, mapping: &Mapping, role: &Role, text: &str) {
        let text = trim(text);
        match role {
            _ if text.is_empty() => {}
            Role::Field(field) => self.field(*field, text),
            Role::SpareAccount if self.event.account.is_empty() => {
                self.field(Field::AccountId, text)
            }
            Role::TimeOfDay => self.time_of_day = text.into(),
            Role::Zone => self.zone = text.into(),
            Role::Property(name) => self.property(mapping, name, text),
            Role::Properties => self.nested(mapping, "", text, 0),
            Role::SpareAccount | Role::Ignored => {}
        }
    }

    #[inline]
    fn field(&mut self, field: Field, text: &str) {
        let slot = match field {
            Field::Quantity => return self.quantity(number::exact(text), text),
            Field::OccurredAt => return self.lone_time(text),
            Field::TenantId => return self.tenant(text),
            _ if is_unfit_name(text) => return self.refuse_name(field.name(), text),
            Field::EventId => &mut self.event.id,
            Field::AccountId => &mut self.event.account,
            Field::Metric => &mut self.event.metric,
            Field::Source => &mut self.event.source,
            Field::SubAccount => &mut self.event.sub_account,
            Field::Corrects => self.event.corrects.insert(Text::default()),
        };
        *slot = composed(text);
    }

    fn tenant(&mut self, text: &str) {
        if let Some(own) = self.context.tenant.as_deref().filter(|own| *own != text) {
            self.refuse_value(
                Field::TenantId.name(),
                text,
                format!("is not these books' tenant, \"{own}\""),
            );
        }
    }

    /// `number` is what could be made of the text.
    #[inline]
    pub fn quantity(&mut self, number: Option<Decimal>, text: &str) {
        let why = match number {
            // Fewer than 16 digits in all need no comparison.
            Some(number)
                if number.mantissa().abs() < TOO_MUCH.mantissa() || number.abs() < TOO_MUCH =>
            {
                self.event.quantity = Some(number);
                return;
            }
            Some(_) => "is too large: the limit is 15 digits before the decimal mark",
            None if number::read(text).any() => "is not written with the expected decimal mark",
            None => "is not a number of up to 28 digits",
        };
        self.refuse_value(Field::Quantity.name(), text, why);
    }

    /// A time with no column around it to settle its style.
    #[inline]
    fn lone_time(&mut self, text: &str) {
        self.time(Written::read(text).in_style(self.context.options.dates), text);
    }

    /// `time` is what could be made of the text.
    #[inline]
    pub fn time(&mut self, time: Option<Written>, text: &str) {
        self.time = time;
        if time.is_none() {
            let why = match Written::read(text) {
                Readings::Either(..) => {
                    "can have the day or the month first; write it like 2026-08-24"
                }
                Readings::Only(..) => "does not have day and month in the expected order",
                _ => "is not a date or time such as 2026-08-24T10:14:03Z or 24.08.2026 12:14",
            };
            self.refuse_value(Field::OccurredAt.name(), text, why);
        }
    }

    fn property(&mut self, mapping: &Mapping, name: &str, text: &str) {
        if let Some(field) = mapping.lifted(name) {
            let is_set = match field {
                Field::Quantity => self.event.quantity.is_some(),
                Field::AccountId => !self.event.account.is_empty(),
                _ => false,
            };
            return match is_set {
                true => {
                    self.refuse(Some(field.name()), format!("{} is given twice", excerpt(name)))
                }
                false => self.field(field, text),
            };
        }
        if is_unfit_name(name) {
            return self.refuse_name("properties", name);
        }
        if self.properties.len() == MAX_PROPERTIES {
            return self
                .refuse(Some("properties"), format!("there are over {MAX_PROPERTIES} properties"));
        }
        // A spreadsheet respells these on opening a file.
        let text = match text {
            "TRUE" | "True" | "WAHR" => "true",
            "FALSE" | "False" | "FALSCH" => "false",
            text => text,
        };
        self.properties.push((composed(name), composed(text)));
    }

    /// Takes the members of a JSON object or array as properties: `{"a": {"b": 1}}` is `a.b`.
    pub fn nested(&mut self, mapping: &Mapping, path: &str, raw: &str, depth: usize) {
        if depth > MAX_NESTING {
            return self
                .refuse(Some("properties"), format!("properties nest over {MAX_NESTING} deep"));
        }
        let Some(children) =
            members::children(raw).filter(|_| depth > 0 || raw.starts_with('{') || raw == "[]")
        else {
            return self.refuse_value("properties", raw, "is not a JSON object");
        };
        for (key, raw) in children {
            let name = if depth == 0 { Text::from(key) } else { format_compact!("{path}.{key}") };
            match Value::of(raw) {
                _ if self.fault.is_some() => return,
                Value::Nested => self.nested(mapping, &name, raw, depth + 1),
                Value::Text(text) if trim(&text).is_empty() => {}
                Value::Text(text) => self.property(mapping, &name, trim(&text)),
                Value::Number if raw.contains(['e', 'E']) => {
                    let plain =
                        number::exact(raw).map_or(raw.into(), |number| number.to_compact_string());
                    self.property(mapping, &name, &plain);
                }
                Value::Number | Value::Flag => self.property(mapping, &name, raw),
                Value::Broken => self.refuse_value("properties", raw, members::BROKEN),
            }
        }
    }

    #[cold]
    fn refuse_name(&mut self, field: &str, text: &str) {
        let why = match text.len() {
            ..=MAX_NAME => "holds a control character".to_owned(),
            _ => format!("is longer than {MAX_NAME} bytes"),
        };
        self.refuse_value(field, text, why);
    }

    #[cold]
    pub fn refuse_value(&mut self, field: &str, value: &str, why: impl Display) {
        self.refuse(Some(field), format!("{field} {} {why}", excerpt(value)));
    }

    #[cold]
    pub fn refuse(&mut self, field: Option<&str>, reason: String) {
        self.fault.get_or_insert((field.map(Text::from), reason));
    }

    /// Gives the row's event, and starts the next row.
    #[inline]
    pub fn finish(&mut self, mapping: &Mapping) -> Result<Event, Rejection> {
        if let Some(doubt) = mapping.doubts.first() {
            self.fault = Some((Some(doubt.field_name().into()), doubt.reason()));
        }
        self.complete(mapping);
        self.properties.clear();
        self.time_of_day.clear();
        self.zone.clear();
        let event = std::mem::take(&mut self.event);
        let Some((field, reason)) = self.fault.take() else {
            self.layout.missing_ids |= event.id.is_empty();
            self.layout.missing_quantities |=
                event.quantity.is_none() && mapping.shape == Shape::Einmal;
            return Ok(event);
        };
        let event_id = (!event.id.is_empty()).then(|| event.id.into());
        Err(Rejection { event_id, field: field.map(String::from), reason })
    }

    #[inline]
    fn complete(&mut self, mapping: &Mapping) {
        if self.event.account.is_empty() {
            self.refuse_absent(Field::AccountId, mapping);
        }
        if self.event.metric.is_empty() {
            self.refuse_absent(Field::Metric, mapping);
        }
        match self.time.take().map(|written| self.instant(written, mapping)) {
            Some(Ok(instant)) => self.event.occurred_at = instant,
            Some(Err(reason)) => self.refuse(Some(Field::OccurredAt.name()), reason),
            None if self.delivery == Delivery::Request && mapping.shape.times_on_arrival() => {
                self.event.occurred_at = self.context.now;
                self.event.timed_on_arrival = true;
            }
            None => self.refuse_absent(Field::OccurredAt, mapping),
        }
        if let Some((field, reason)) = adjustment_fault(&self.event) {
            self.refuse(Some(field.name()), reason.to_owned());
        }
        if self.event.source.is_empty() {
            let given = self
                .context
                .options
                .source
                .as_deref()
                .map(trim)
                .filter(|source| !source.is_empty());
            self.field(Field::Source, given.unwrap_or(DEFAULT_SOURCE));
        }
        self.event.id_per_account = mapping.shape == Shape::Lago;
        if !self.properties.is_empty() {
            match Properties::new(&self.properties) {
                Ok(properties) => self.event.properties = properties,
                Err(error) => self.refuse(Some("properties"), error.to_string()),
            }
        }
    }

    #[cold]
    fn refuse_absent(&mut self, field: Field, mapping: &Mapping) {
        let name = mapping.name_of(field).unwrap_or_else(|| field.name().to_owned());
        self.refuse(Some(field.name()), format!("{name} is missing"));
    }

    #[inline]
    fn instant(&mut self, mut written: Written, mapping: &Mapping) -> Result<Instant, String> {
        if written.time.is_none() && !self.time_of_day.is_empty() {
            let unread = || format!("{} is not a time of day", excerpt(&self.time_of_day));
            written = written.at(&self.time_of_day).ok_or_else(unread)?;
        }
        if written.zone.is_none() && !self.zone.is_empty() {
            let unread =
                || format!("{} is not a time zone such as Europe/Berlin", excerpt(&self.zone));
            written.zone = Some(Zone::read(&self.zone).ok_or_else(unread)?);
        }
        written.zone = written.zone.or(mapping.in_utc.then_some(Zone::UTC));
        let instant = match written.place(self.context.calendar) {
            Placed::Once(instant) => instant,
            Placed::Twice(first) => {
                self.layout.repeated_hour = true;
                first
            }
            Placed::Nowhere => {
                let (day, time) = (written.day, written.time.unwrap_or_default());
                return Err(format!(
                    "occurred_at {day} {time} falls into a change of the clocks; add its offset, such as +01:00 or Z"
                ));
            }
        };
        // A day's distance from the edge is enough for any zone.
        let is_inside = (YEARS.start + 1..YEARS.end - 1).contains(&written.day.year());
        if !is_inside && !YEARS.contains(&self.context.calendar.day(instant).year()) {
            let (first, last) = (YEARS.start, YEARS.end - 1);
            return Err(format!(
                "occurred_at {} is outside the years {first} to {last}",
                written.day
            ));
        }
        self.layout.local_times |= written.zone.is_none();
        self.layout.bare_dates |= written.time.is_none();
        Ok(instant)
    }
}

#[inline]
fn adjustment_fault(event: &Event) -> Option<(Field, &'static str)> {
    match (&event.corrects, event.quantity) {
        (None, Some(quantity)) if quantity.is_sign_negative() && !quantity.is_zero() => {
            Some((Field::Quantity, "quantity is negative, but corrects names no event to correct"))
        }
        (Some(_), None) => {
            Some((Field::Quantity, "quantity is missing, and a correction needs one"))
        }
        (Some(original), _) if *original == event.id => Some((
            Field::Corrects,
            "corrects names the event itself; a correction needs its own id",
        )),
        _ => None,
    }
}

/// Some programs write `ü` as `u` and two dots.
#[inline]
fn composed(text: &str) -> Text {
    if text.is_ascii() { text.into() } else { text.nfc().collect() }
}

#[inline]
fn is_unfit_name(text: &str) -> bool {
    let is_printable_ascii = text.bytes().fold(true, |all, byte| all & matches!(byte, b' '..=b'~'));
    text.len() > MAX_NAME || (!is_printable_ascii && text.contains(char::is_control))
}
