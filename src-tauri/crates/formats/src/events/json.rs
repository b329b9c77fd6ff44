//! One JSON object as an event. Values are borrowed as written, so no number meets a float.

use std::borrow::Cow;
use std::collections::HashMap;
use std::rc::Rc;

use einmal_billing::event::Event;
use serde::Deserialize;
use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;
use smallvec::SmallVec;

use super::draft::{Delivery, Draft};
use super::mapping::{Mapping, Role};
use super::{Context, Field, Layout, ReadError, Rejection, Shape};
use crate::table::{MAX_COLUMNS, number};

pub(super) const BROKEN: &str = "holds an escape that is no character";
const REMEMBERED_MAPPINGS: usize = 1000;

/// An object's keys and raw values in their order, repeated keys too.
pub(super) type Members<'a> = SmallVec<[(Cow<'a, str>, &'a str); 12]>;

pub(super) enum Value<'a> {
    /// Empty for `null`.
    Text(Cow<'a, str>),
    Number,
    Flag,
    Nested,
    Broken,
}

impl<'a> Value<'a> {
    #[inline]
    pub fn of(raw: &'a str) -> Self {
        match raw.as_bytes() {
            [b'"', inner @ .., b'"'] if memchr::memchr(b'\\', inner).is_none() => {
                Self::Text(raw[1..raw.len() - 1].into())
            }
            [b'"', ..] => serde_json::from_str(raw)
                .map_or(Self::Broken, |text: String| Self::Text(text.into())),
            [b'n', ..] => Self::Text("".into()),
            [b't' | b'f', ..] => Self::Flag,
            [b'{' | b'[', ..] => Self::Nested,
            _ => Self::Number,
        }
    }
}

/// Reads the objects of one delivery.
pub(super) struct Objects<'a> {
    context: &'a Context,
    draft: Draft<'a>,
    /// Senders write the same keys row after row, so each set is worked out once.
    latest: Rc<Mapping>,
    remembered: HashMap<Vec<String>, Rc<Mapping>, foldhash::fast::RandomState>,
    noted: bool,
    outcome: Outcome,
}

/// The best that any row of a file came to.
enum Outcome {
    Nothing,
    NoJson(String),
    Unknown(ReadError),
    Recognised,
}

impl<'a> Objects<'a> {
    pub fn in_file(context: &'a Context) -> Self {
        Self::new(context, Delivery::File)
    }

    pub fn in_request(context: &'a Context) -> Self {
        Self::new(context, Delivery::Request)
    }

    fn new(context: &'a Context, delivery: Delivery) -> Self {
        Self {
            context,
            draft: Draft::new(context, delivery),
            latest: Rc::new(Mapping::new(&[], &context.options)),
            remembered: HashMap::default(),
            noted: false,
            outcome: Outcome::Nothing,
        }
    }

    #[inline]
    pub fn event(&mut self, raw: &str) -> Result<Event, Rejection> {
        let mut members = Members::new();
        read_members(raw, &mut members).map_err(|error| not_json(raw, &error))?;
        if let [(key, inner)] = &members[..]
            && key == "event"
            && let Some(inner) = children(inner)
        {
            members = inner;
        }
        if members.len() > MAX_COLUMNS {
            return Err(whole_row(format!("the event has over {MAX_COLUMNS} keys")));
        }
        if !self.latest.names.iter().map(String::as_str).eq(members.iter().map(|(key, _)| &**key)) {
            self.map(&members);
        }
        let mapping = &*self.latest;
        for (role, (key, raw)) in mapping.roles.iter().zip(&members) {
            if *role != Role::Ignored {
                take(&mut self.draft, mapping, role, key, raw);
            }
        }
        let event = self.draft.finish(mapping);
        if event.is_ok() && !std::mem::replace(&mut self.noted, true) {
            self.draft.layout.add(mapping);
            self.outcome = Outcome::Recognised;
        }
        event
    }

    fn map(&mut self, members: &Members) {
        let names: Vec<_> = members.iter().map(|(key, _)| key.to_string()).collect();
        if self.remembered.len() == REMEMBERED_MAPPINGS {
            self.remembered.clear();
        }
        let new = |names: &Vec<String>| Rc::new(Mapping::new(names, &self.context.options));
        self.latest = Rc::clone(self.remembered.entry(names).or_insert_with_key(new));
        self.noted = false;
    }

    /// Is told of each row that `event` rejected, as only the caller knows that it was a row.
    pub fn count_rejected(&mut self, rejection: &Rejection, line: u64) {
        match (&self.outcome, &rejection.field) {
            (Outcome::Nothing, None) => {
                self.outcome = Outcome::NoJson(format!("line {line}: {}", rejection.reason));
            }
            (Outcome::Recognised, _) | (_, None) => {}
            (outcome, Some(_)) => match self.latest.question() {
                Some(question) if self.has_unknown_names() => {
                    if !matches!(outcome, Outcome::Unknown(_)) {
                        self.outcome = Outcome::Unknown(question);
                    }
                }
                _ => {
                    self.draft.layout.add(&self.latest);
                    self.outcome = Outcome::Recognised;
                }
            },
        }
    }

    /// A key that is absent or given twice is the row's fault, and no question of names.
    fn has_unknown_names(&self) -> bool {
        let Mapping { shape, roles, doubts, .. } = &*self.latest;
        let mut pairs = doubts.iter().flat_map(|doubt| doubt.candidates.windows(2));
        *shape == Shape::Einmal
            && roles.contains(&Role::Ignored)
            && pairs.all(|pair| pair[0] != pair[1])
    }

    /// A file in which no row has the keys of an event is a question, not a heap of rejections.
    pub fn into_layout(self) -> Result<Layout, ReadError> {
        match self.outcome {
            Outcome::Nothing | Outcome::Recognised => Ok(self.draft.layout),
            Outcome::NoJson(why) => {
                Err(ReadError::Unrecognised(format!("it holds no event; {why}")))
            }
            Outcome::Unknown(question) => Err(question),
        }
    }
}

#[inline]
fn take(draft: &mut Draft, mapping: &Mapping, role: &Role, key: &str, raw: &str) {
    let name = if let Role::Field(field) = role { field.name() } else { key };
    match (role, Value::of(raw)) {
        (_, Value::Broken) => draft.refuse_value(name, raw, BROKEN),
        (Role::Field(_), Value::Text(text))
            if number::is_shortened(&text) && name != "quantity" =>
        {
            draft.refuse_value(name, &text, "has lost digits by being turned into a number");
        }
        (_, Value::Text(text)) => draft.take(mapping, role, &text),
        (Role::Property(name), Value::Nested) => draft.nested(mapping, name, raw, 1),
        (Role::Properties | Role::Property(_) | Role::Field(Field::Quantity), _) => {
            draft.take(mapping, role, raw)
        }
        (Role::Field(Field::OccurredAt), Value::Number) => {
            let plain = raw.contains(['e', 'E']).then(|| number::exact(raw)).flatten();
            draft.take(
                mapping,
                role,
                &plain.map_or(Cow::from(raw), |plain| plain.to_string().into()),
            );
        }
        (_, Value::Number) if !raw.contains(['.', 'e', 'E']) => draft.take(mapping, role, raw),
        _ => draft.refuse_value(name, raw, "is neither text nor a whole number"),
    }
}

/// The members of an object, or the items of an array under their positions.
pub(super) fn children(raw: &str) -> Option<Members<'_>> {
    if raw.starts_with('[') {
        let items: Vec<&RawValue> = serde_json::from_str(raw).ok()?;
        return Some(
            items
                .iter()
                .enumerate()
                .map(|(at, item)| (at.to_string().into(), item.get()))
                .collect(),
        );
    }
    let mut members = Members::new();
    read_members(raw, &mut members).ok().map(|()| members)
}

#[inline]
fn read_members<'a>(raw: &'a str, members: &mut Members<'a>) -> serde_json::Result<()> {
    #[derive(Deserialize)]
    struct Key<'a>(#[serde(borrow)] Cow<'a, str>);

    struct Collect<'a, 'm>(&'m mut Members<'a>);

    impl<'a> Visitor<'a> for Collect<'a, '_> {
        type Value = ();

        fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
            f.write_str("an object")
        }

        #[inline]
        fn visit_map<M: MapAccess<'a>>(self, mut map: M) -> Result<(), M::Error> {
            while let Some((Key(key), value)) = map.next_entry::<Key, &RawValue>()? {
                self.0.push((key, value.get()));
            }
            Ok(())
        }
    }

    let mut json = serde_json::Deserializer::from_str(raw);
    json.deserialize_map(Collect(members))?;
    json.end()
}

#[cold]
fn not_json(raw: &str, error: &serde_json::Error) -> Rejection {
    if !raw.starts_with('{') {
        return whole_row(format!("{} is not a JSON object", crate::input::excerpt(raw)));
    }
    // The error counts lines from the row's start, which would mislead.
    let message = error.to_string();
    let what = message.rsplit_once(" at line ").map_or(&*message, |(what, _)| what);
    whole_row(match (error.is_eof(), error.line()) {
        (true, _) => "the JSON breaks off before the event ends".to_owned(),
        (false, 1) => format!("the JSON is malformed at character {}: {what}", error.column()),
        (false, line) => format!("the JSON is malformed in line {line} of the event: {what}"),
    })
}

pub(super) fn whole_row(reason: String) -> Rejection {
    Rejection { event_id: None, field: None, reason }
}
