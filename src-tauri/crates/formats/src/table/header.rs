//! Finding the header among title rows, and knowing it when it comes again.

use std::ops::ControlFlow;

use super::time::Written;
use super::{Record, number};
use crate::input::ReadError;

/// How far down the header may stand, in rows that are not empty.
const SEARCHED_ROWS: usize = 50;

/// How well a row would serve an importer as its header.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    /// It names this many known columns, but not all that are needed.
    Partly(usize),
    Fully,
}

/// A header without case, spacing, punctuation or a note of its type: `Event-ID (text)` is `eventid`.
pub fn plain_name(header: &str) -> String {
    const TYPES: [&str; 16] = [
        "text",
        "string",
        "str",
        "varchar",
        "int",
        "integer",
        "bigint",
        "number",
        "numeric",
        "decimal",
        "float",
        "double",
        "date",
        "datetime",
        "timestamp",
        "timestamptz",
    ];
    let plain = |text: &str| text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    match header.rsplit_once(['(', '[', ':']) {
        Some((name, note)) if !name.is_empty() && TYPES.contains(&plain(note).as_str()) => {
            plain(name)
        }
        _ => plain(header),
    }
}

pub(super) struct Header {
    /// Up to the last column that has a name.
    pub names: Vec<String>,
    /// With the unnamed cells at the end.
    pub cells: usize,
    pub line: u64,
    pub csv: String,
    pub fit: Fit,
    data_above: Option<u64>,
}

impl Header {
    /// Where no names are known, the widest row is the likeliest header.
    pub fn rank(&self) -> (Fit, usize) {
        (self.fit, if self.fit == Fit::Partly(0) { self.names.len() } else { 0 })
    }

    pub fn check_nothing_is_above(&self) -> Result<(), ReadError> {
        match self.data_above {
            Some(line) if self.fit == Fit::Fully => Err(ReadError::Unrecognised(format!(
                "line {line} looks like data, but stands above the header in line {}; move the \
                 header to the top, or delete that line",
                self.line
            ))),
            _ => Ok(()),
        }
    }

    /// Whether the record is data under this header. Joined files repeat their header.
    #[inline]
    pub fn is_above(&self, record: &Record) -> Result<bool, ReadError> {
        let is_name = |text: &str| self.names.iter().any(|name| name.eq_ignore_ascii_case(text));
        let Some(first) = record.filled().next() else { return Ok(record.fault.is_some()) };
        if record.line <= self.line {
            return Ok(false);
        }
        if !is_name(first) || record.filled().filter(|text| is_name(text)).count() < 3 {
            return Ok(true);
        }
        let mut columns = self.names.iter().enumerate();
        match columns.all(|(at, name)| name.eq_ignore_ascii_case(&record.cell(at).text)) {
            true => Ok(false),
            false => Err(ReadError::Unrecognised(format!(
                "a second table with other columns begins in line {}; save each as its own file",
                record.line
            ))),
        }
    }
}

/// Is shown the first rows of a table, and keeps the best header.
pub(super) struct Search<'a> {
    fit: &'a dyn Fn(&[String]) -> Fit,
    rows: usize,
    first_data: Option<u64>,
    pub best: Option<Header>,
}

impl<'a> Search<'a> {
    pub fn new(fit: &'a dyn Fn(&[String]) -> Fit) -> Self {
        Self { fit, rows: 0, first_data: None, best: None }
    }

    pub fn consider(&mut self, record: &Record) -> ControlFlow<()> {
        let Some(last) = record.cells.iter().rposition(|cell| !cell.text.is_empty()) else {
            return ControlFlow::Continue(());
        };
        let names: Vec<_> =
            record.cells[..=last].iter().map(|cell| cell.text.to_string()).collect();
        let fit = (self.fit)(&names);
        let csv = record.as_csv(names.len()).into_owned();
        let (cells, line, data_above) = (record.cells.len(), record.line, self.first_data);
        let header = Header { names, cells, line, csv, fit, data_above };
        if self.best.as_ref().is_none_or(|best| header.rank() > best.rank()) {
            self.best = Some(header);
        }
        self.first_data = self.first_data.or(looks_like_data(record).then_some(line));
        self.rows += 1;
        match fit == Fit::Fully || self.rows == SEARCHED_ROWS {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        }
    }
}

/// As when a sheet was sorted together with its header.
fn looks_like_data(record: &Record) -> bool {
    record.filled().count() >= 4
        && record.filled().any(|text| Written::read(text).any())
        && record.filled().any(|text| number::read(text).any())
}
