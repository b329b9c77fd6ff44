//! Finding the events in JSON text: one on each line, pretty-printed, or in arrays of any size.
//!
//! A JSON parser stops at the first fault. Here the rows are marked off first, so a bad one
//! spoils only itself.

use std::ops::ControlFlow;

use einmal_billing::event::Event;

use super::json::{self, Objects};
use super::{Format, ReadError, Rejection, Row, names};
use crate::input::{MAX_ROW, Text, first_line};
use crate::table::plain_name;

/// The keys under which APIs list events.
const LISTS: [&str; 2] = ["events", "data"];

/// Gives each row with its text and the bytes of the file read so far.
pub(super) fn read(
    text: &mut Text,
    objects: &mut Objects,
    each: impl FnMut(Row, &str, u64) -> ControlFlow<()>,
) -> Result<Format, ReadError> {
    let mut rows = Rows { text, objects, each, format: Format::JsonLines };
    while rows.text.skip_blank(is_gap)? && rows.next()?.is_continue() {}
    Ok(rows.format)
}

struct Rows<'a, 'c, F> {
    text: &'a mut Text,
    objects: &'a mut Objects<'c>,
    each: F,
    format: Format,
}

type Flow = Result<ControlFlow<()>, ReadError>;

impl<F: FnMut(Row, &str, u64) -> ControlFlow<()>> Rows<'_, '_, F> {
    #[inline]
    fn next(&mut self) -> Flow {
        let rest = self.text.rest();
        let line = first_line(rest);
        if line.ends_with('}')
            && self.text.fault_in(line).is_none()
            && let Ok(event) = self.objects.event(line)
        {
            let row = Row { line: self.text.line(), event: Ok(event) };
            let flow = (self.each)(row, line, self.text.progress());
            self.text.advance(line.len());
            return Ok(flow);
        }
        let length = loose_row(rest);
        if let Some(start) = list_start(&rest[..length]) {
            let is_wrapped = rest.starts_with('{');
            self.format = Format::Json;
            self.text.advance(start);
            return self.list(is_wrapped);
        }
        if length > line.len() {
            self.format = Format::Json;
        }
        let flow = self.give(length);
        self.text.advance(length);
        if length > MAX_ROW {
            self.text.skip_line()?;
        }
        Ok(flow)
    }

    fn list(&mut self, is_wrapped: bool) -> Flow {
        let opened = self.text.line();
        let unclosed =
            || ReadError::Damaged(format!("the list that opens in line {opened} is not closed"));
        loop {
            self.text.skip_blank(is_gap)?;
            let rest = self.text.rest();
            match rest.bytes().next() {
                None | Some(b'}') => return Err(unclosed()),
                Some(b']') => break,
                Some(_) => {}
            }
            let end = Brackets::default().end(rest, true);
            if end.is_none() && rest.len() <= MAX_ROW {
                return Err(unclosed());
            }
            if self.give(end.unwrap_or(rest.len())).is_break() {
                return Ok(ControlFlow::Break(()));
            }
            let mut brackets = Brackets::default();
            match end {
                Some(end) => self.text.advance(end),
                None => _ = self.text.skip_to(|rest| brackets.end(rest, true))?,
            }
        }
        self.text.advance(1);
        if is_wrapped {
            self.text.fill()?;
            let rest = self.text.rest();
            let end = Brackets::default().end(rest, false).ok_or_else(unclosed)?;
            let others = format!("{{\"\":0{}", &rest[..=end]);
            let others = json::children(&others).ok_or_else(unclosed)?;
            if let Some((key, _)) = others.iter().find(|(key, _)| key == LISTS[0] || is_field(key))
            {
                return Err(ReadError::Unrecognised(format!(
                    "\"{key}\" stands beside the list of events, where it would be overlooked"
                )));
            }
            self.text.advance(end + 1);
        }
        Ok(ControlFlow::Continue(()))
    }

    /// Hands on the row of this length that lies ahead.
    fn give(&mut self, length: usize) -> ControlFlow<()> {
        let (raw, line) = (&self.text.rest()[..length], self.text.line());
        let event: Result<Event, Rejection> = match self.text.fault_in(raw) {
            Some(fault) => Err(json::whole_row(fault)),
            None => self.objects.event(raw),
        };
        if let Err(rejection) = &event {
            self.objects.count_rejected(rejection, line);
        }
        (self.each)(Row { line, event }, raw, self.text.progress())
    }
}

fn is_gap(next: char) -> bool {
    // Record separators open the rows of JSON text sequences.
    matches!(next, ' ' | '\t' | ',' | '\x1e' | '\x1a')
}

fn is_field(key: &str) -> bool {
    names::is_field(&plain_name(key))
}

/// Where the items begin, if the text opens an array of events or an object around one.
fn list_start(text: &str) -> Option<usize> {
    let inside = |items: &str| text.len() - items.len();
    if let Some(items) = text.strip_prefix('[') {
        // A log's `[INFO] started` is a bad row, and no list.
        let is_json = |item: &str| serde_json::from_str::<serde::de::IgnoredAny>(item).is_ok();
        let is_list =
            matches!(items.trim_start().chars().next(), None | Some('{' | ']')) || is_json(text);
        return is_list.then(|| inside(items));
    }
    let mut rest = text.strip_prefix('{')?;
    loop {
        let (key, value) = rest.trim_start().strip_prefix('"')?.split_once('"')?;
        let value = value.trim_start().strip_prefix(':')?.trim_start();
        if let Some(items) = value.strip_prefix('[').filter(|_| LISTS.contains(&key)) {
            return Some(inside(items));
        }
        if is_field(key) {
            return None;
        }
        rest = value[Brackets::default().end(value, true)?..].strip_prefix(',')?;
    }
}

/// The length of a row outside any array. It goes on over the lines that cannot begin a row.
fn loose_row(text: &str) -> usize {
    let mut length = first_line(text).len();
    if !text.starts_with('{') {
        return length;
    }
    let mut brackets = Brackets::default();
    let mut scanned = 1;
    loop {
        if let Some(end) = brackets.end(&text[scanned..length], false) {
            let end = scanned + end + 1;
            let after = text[end..length].trim_start_matches(is_gap);
            // With anything but a next event behind it, the brace closed too early.
            return if after.is_empty() || after.starts_with(['{', '[']) { end } else { length };
        }
        let next = text[length..].trim_start();
        let is_item = text[..length].trim_end().ends_with(['[', ','])
            && !text[..text.len() - next.len()].ends_with(['\n', '\r']);
        if next.is_empty() || (next.starts_with('{') && !is_item) {
            return length;
        }
        scanned = length;
        length = text.len() - next.len() + first_line(next).len();
    }
}

/// Follows the nesting of JSON text, also of malformed text, across as many pieces as it takes.
#[derive(Default)]
struct Brackets {
    depth: usize,
    in_string: bool,
    escaped: bool,
}

impl Brackets {
    /// The position of the first closing bracket, or comma, that is not nested.
    fn end(&mut self, text: &str, at_comma: bool) -> Option<usize> {
        text.bytes().position(|byte| {
            match byte {
                _ if self.escaped => self.escaped = false,
                b'"' => self.in_string = !self.in_string,
                // No string spans lines, so a lost quote does no harm beyond its own.
                b'\n' => self.in_string = false,
                _ if self.in_string => self.escaped = byte == b'\\',
                b'{' | b'[' => self.depth += 1,
                b'}' | b']' if self.depth == 0 => return true,
                b'}' | b']' => self.depth -= 1,
                b',' => return at_comma && self.depth == 0,
                _ => {}
            }
            false
        })
    }
}
