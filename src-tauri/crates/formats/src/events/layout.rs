//! How a file was read, for the preview and the notes of an import.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::mapping::{Mapping, Role};
use super::{DateOrder, Field, NumberStyle, Shape};
use crate::input::{excerpt, quoted};
use crate::table::MAX_COLUMNS;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "FileFormat")]
pub enum Format {
    #[default]
    JsonLines,
    /// An array, or objects over several lines.
    Json,
    /// With any separator.
    Csv,
    Xlsx,
}

/// It covers the rows that were read, so after a `Break` it may tell less than the whole file would.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Layout {
    pub format: Format,
    pub gzipped: bool,
    /// That of the first event.
    pub shape: Shape,
    pub encoding: Option<String>,
    pub separator: Option<char>,
    pub sheet: Option<String>,
    pub other_sheets: Vec<String>,
    #[ts(type = "number | null")]
    pub header_line: Option<u64>,
    /// A table's headers, or the keys of JSON events.
    pub headers: Vec<String>,
    pub columns: BTreeMap<Field, String>,
    pub ignored: Vec<String>,
    /// None if no value needed a style.
    pub numbers: Option<NumberStyle>,
    pub dates: Option<DateOrder>,
    /// The books' time zone.
    pub zone: String,
    /// Some time had no zone.
    pub local_times: bool,
    /// Some time was only a day.
    pub bare_dates: bool,
    /// Some time lay in the hour that comes twice when the clocks go back.
    pub repeated_hour: bool,
    pub missing_ids: bool,
    pub missing_quantities: bool,
    /// The first lines that were skipped as totals.
    #[ts(type = "number[]")]
    pub totals: Vec<u64>,
}

impl Layout {
    pub(super) fn add(&mut self, mapping: &Mapping) {
        if self.headers.is_empty() {
            self.shape = mapping.shape;
        }
        for (name, role) in mapping.names.iter().zip(&mapping.roles) {
            if !name.is_empty() && self.headers.len() < MAX_COLUMNS && !self.headers.contains(name)
            {
                self.headers.push(name.clone());
                self.ignored.extend((*role == Role::Ignored).then(|| name.clone()));
            }
        }
        for field in Field::ALL {
            if !self.columns.contains_key(&field) {
                self.columns.extend(mapping.name_of(field).map(|name| (field, name)));
            }
        }
    }

    pub(super) fn skip_total(&mut self, line: u64) {
        if self.totals.len() < 20 {
            self.totals.push(line);
        }
    }

    /// What was assumed or left out, in sentences. A clean file has none.
    pub fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        let mut note = |applies: bool, note: &str| notes.extend(applies.then(|| note.to_owned()));

        note(
            self.shape != Shape::Einmal,
            &format!("The events are in the {} format.", self.shape.label()),
        );
        if let Some(encoding) = &self.encoding {
            note(!encoding.starts_with("UTF"), &format!("The text was read as {encoding}."));
        }
        if let Some(sheet) = &self.sheet {
            let others = quoted(&self.other_sheets);
            note(
                !others.is_empty(),
                &format!("Only the sheet \"{sheet}\" was read, not {others}."),
            );
        }
        if let Some(line) = self.header_line {
            note(line > 1, &format!("The header is in line {line}; what is above it was skipped."));
        }
        for (field, column) in self.columns.iter().filter(|_| self.shape == Shape::Einmal) {
            let is_renamed = crate::table::plain_name(column) != field.name().replace('_', "");
            note(is_renamed, &format!("{} was read as {}.", excerpt(column), field.name()));
        }
        note(
            !self.ignored.is_empty(),
            &format!("Not used for billing: {}.", quoted(&self.ignored)),
        );
        for line in &self.totals {
            note(true, &format!("Line {line} was skipped as a total."));
        }
        note(
            self.numbers == Some(NumberStyle::Comma),
            "Numbers were read with a decimal comma: 1.234,5.",
        );
        note(
            self.dates == Some(DateOrder::DayFirst),
            "Dates were read with the day first: 03/04 is 3 April.",
        );
        note(
            self.dates == Some(DateOrder::MonthFirst),
            "Dates were read with the month first: 03/04 is 4 March.",
        );
        note(self.local_times, &format!("Times without a zone were read as {} time.", self.zone));
        note(self.bare_dates, "Dates without a time were read as the start of their day.");
        note(
            self.repeated_hour,
            "Some times came twice when the clocks went back; the earlier was taken.",
        );
        note(
            self.missing_ids,
            "Some rows have no event id, so one is made from their content. If such a row is changed and \
             imported again, it counts as a new event.",
        );
        note(self.missing_quantities, "Some rows have no quantity.");
        notes
    }
}
