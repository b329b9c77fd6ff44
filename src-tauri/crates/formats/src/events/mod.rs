//! Usage events from files and HTTP bodies, in our shape and in those of other billing systems.
//!
//! `mapping` says what each column or JSON key means. The readers hand the values to a `Draft`,
//! which holds the rules, so an event means the same in every form.

mod draft;
mod json;
mod json_rows;
mod layout;
mod mapping;
mod names;
mod table_rows;

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::path::Path;

use einmal_billing::calendar::{Calendar, Instant};
use einmal_billing::event::Event;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub use draft::{MAX_NAME, MAX_NESTING, MAX_PROPERTIES};
pub use layout::{Format, Layout};
pub use names::{Field, Shape};

use crate::input::{Input, Text};
pub use crate::input::{MAX_ROW, ReadError};
pub use crate::table::{DateOrder, NumberStyle};
use json::Objects;

#[derive(Clone, Debug)]
pub struct Context {
    pub calendar: Calendar,
    pub now: Instant,
    /// Rows that name another tenant are rejected.
    pub tenant: Option<String>,
    pub options: Options,
}

/// The user's answers to what a file leaves open.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(default)]
#[ts(rename = "ReadOptions")]
pub struct Options {
    /// For rows that name none.
    pub source: Option<String>,
    /// The header or JSON key of a field. An empty one says that the file lacks the field.
    pub columns: BTreeMap<Field, String>,
    pub numbers: Option<NumberStyle>,
    pub dates: Option<DateOrder>,
    pub sheet: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Row {
    pub line: u64,
    pub event: Result<Event, Rejection>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Rejection {
    pub event_id: Option<String>,
    pub field: Option<String>,
    /// Reads well alone: it names the field too.
    pub reason: String,
}

/// Rows of a file, as a file of their own.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Extract {
    pub extension: &'static str,
    pub text: String,
}

/// Streams the rows in file order, each with the bytes of the file read so far. `Break` cancels.
///
/// An error can come after rows have been given; they are then void.
pub fn read_file(
    path: &Path,
    context: &Context,
    mut each: impl FnMut(Row, u64) -> ControlFlow<()>,
) -> Result<Layout, ReadError> {
    let input = Input::open(path)?;
    let gzipped = input.gzipped;
    let layout = if is_json(&input) {
        let (mut text, mut objects) = (Text::unicode(input), Objects::in_file(context));
        let format = json_rows::read(&mut text, &mut objects, |row, _, read| each(row, read))?;
        Layout { format, encoding: Some(text.encoding().into()), ..objects.into_layout()? }
    } else {
        let table = table_rows::open(path, context)?;
        table_rows::read(&table, context, |row, record| each(row, record.progress))?
    };
    Ok(Layout { gzipped, ..layout })
}

/// An HTTP body: one event, an array of them, `{"events": [..]}` or `{"event": {..}}`.
pub fn read_json(body: &[u8], context: &Context) -> Result<Vec<Row>, ReadError> {
    let not_json =
        |error: &dyn std::fmt::Display| ReadError::Damaged(format!("it is not JSON ({error})"));
    let body =
        str::from_utf8(body).map_err(|error| not_json(&error))?.trim_start_matches('\u{feff}');
    serde_json::from_str::<serde::de::IgnoredAny>(body).map_err(|error| not_json(&error))?;
    let mut rows = Vec::new();
    json_rows::read(&mut Text::of(body), &mut Objects::in_request(context), |row, _, _| {
        rows.push(row);
        ControlFlow::Continue(())
    })?;
    Ok(rows)
}

/// One event in the form encoding of Stripe's first API: `event_name=..&payload[value]=..`.
pub fn read_form(body: &[u8], context: &Context) -> Result<Row, ReadError> {
    if body.len() > MAX_ROW {
        return Err(ReadError::PastLimit(format!("a form may have {} KB", MAX_ROW >> 10)));
    }
    let pairs: Vec<_> = form_urlencoded::parse(body.trim_ascii()).collect();
    if pairs.iter().any(|(_, value)| value.contains(char::REPLACEMENT_CHARACTER)) {
        return Err(ReadError::Damaged("the form is not UTF-8".into()));
    }
    let names: Vec<_> =
        pairs.iter().map(|(name, _)| name.replace('[', ".").replace(']', "")).collect();
    let mapping = mapping::Mapping::new(&names, &context.options);
    let mut draft = draft::Draft::new(context, draft::Delivery::Request);
    for (role, (_, value)) in mapping.roles.iter().zip(&pairs) {
        draft.take(&mapping, role, value);
    }
    Ok(Row { line: 1, event: draft.finish(&mapping) })
}

/// The rows with these ordinals as their sender wrote them, in a file that can be mended and
/// imported again. Ordinals count the rows of [`read_file`] from 0, and ascend.
pub fn extract(path: &Path, context: &Context, ordinals: &[u32]) -> Result<Extract, ReadError> {
    let (mut wanted, mut ordinal) = (ordinals.iter().peekable(), 0_u64);
    let mut lines = Vec::new();
    let mut offer = |written: &dyn Fn() -> String| {
        while wanted.next_if(|&&wanted| u64::from(wanted) == ordinal).is_some() {
            lines.push(written() + "\n");
        }
        ordinal += 1;
        if wanted.peek().is_some() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    let input = Input::open(path)?;
    let (extension, header) = if is_json(&input) {
        let mut objects = Objects::in_file(context);
        json_rows::read(&mut Text::unicode(input), &mut objects, |_, raw, _| {
            offer(&|| raw.split(['\n', '\r']).map(str::trim).collect())
        })?;
        ("jsonl", String::new())
    } else {
        let table = table_rows::open(path, context)?;
        let width = table.headers().len();
        table_rows::read(&table, context, |_, record| offer(&|| record.as_csv(width).into()))?;
        ("csv", format!("{}\n", table.header_as_csv()))
    };
    Ok(Extract { extension, text: header + &lines.concat() })
}

fn is_json(input: &Input) -> bool {
    !input.is_zip() && (input.opens_as_json() || input.has_json_lines())
}
