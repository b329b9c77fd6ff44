//! The one reader of tables as people save them: CSV, TSV and XLSX, also gzipped.
//!
//! An importer opens a [`Table`], telling it how to know a header, and goes through its records.
//! It reads numbers and dates through a [`Column`], which decides their style.

mod column;
mod delimited;
mod header;
pub mod number;
pub mod time;
mod workbook;

use std::borrow::Cow;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

pub use column::{Column, Readings, Style};
pub use header::{Fit, plain_name};
pub use number::NumberStyle;
pub use time::DateOrder;

use crate::input::{Input, ReadError, Text};
use header::Header;
use workbook::Workbook;

pub const MAX_COLUMNS: usize = 1000;

pub struct Table {
    body: Body,
    header: Header,
}

enum Body {
    Delimited { path: PathBuf, separator: u8 },
    Sheet { workbook: Box<Workbook>, name: String },
}

/// A row under the header that is not empty.
pub struct Record<'a> {
    /// Where it begins, as an editor or a spreadsheet counts.
    pub line: u64,
    pub cells: &'a [Cell<'a>],
    /// Why the cells cannot be trusted to stand under their headers.
    pub fault: Option<String>,
    /// The bytes of the file that have been read.
    pub progress: u64,
    raw: Option<&'a str>,
}

#[derive(Clone, Debug, Default)]
pub struct Cell<'a> {
    /// Without surrounding space. Empty also for a database's `NULL`.
    pub text: Cow<'a, str>,
    pub kind: Kind,
}

/// What a spreadsheet knows of a cell. In CSV all is text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    #[default]
    Text,
    /// Written with a decimal point.
    Number,
    /// Written as in ISO 8601.
    Date,
    /// Such as `#REF!`.
    Error,
}

type Flow = Result<ControlFlow<()>, ReadError>;

impl Table {
    /// Finds the sheet, the separator and the header: the first row that `fit` likes best.
    pub fn open(
        path: &Path,
        sheet: Option<&str>,
        fit: impl Fn(&[String]) -> Fit,
    ) -> Result<Self, ReadError> {
        let input = Input::open(path)?;
        let (body, header) = if input.is_zip() {
            let workbook = Box::new(Workbook::new(input)?);
            let (name, header) = workbook.find_header(sheet, &fit)?;
            (Body::Sheet { workbook, name }, header)
        } else {
            let (separator, header) = delimited::find_header(input, &fit)?;
            (Body::Delimited { path: path.to_owned(), separator }, header)
        };
        header.check_nothing_is_above()?;
        Ok(Self { body, header })
    }

    pub fn headers(&self) -> &[String] {
        &self.header.names
    }

    pub fn header_line(&self) -> u64 {
        self.header.line
    }

    pub fn separator(&self) -> Option<char> {
        match self.body {
            Body::Delimited { separator, .. } => Some(separator.into()),
            Body::Sheet { .. } => None,
        }
    }

    pub fn sheet(&self) -> Option<&str> {
        match &self.body {
            Body::Delimited { .. } => None,
            Body::Sheet { name, .. } => Some(name),
        }
    }

    /// The sheets that are not read.
    pub fn other_sheets(&self) -> Vec<String> {
        match &self.body {
            Body::Delimited { .. } => Vec::new(),
            Body::Sheet { workbook, name } => {
                workbook.sheets().filter(|other| other != name).collect()
            }
        }
    }

    /// Streams the records from the start, and gives the name of the text's encoding.
    /// It may be called again from within `each`, to look ahead.
    pub fn read(
        &self,
        mut each: impl FnMut(&Record) -> Flow,
    ) -> Result<Option<&'static str>, ReadError> {
        let below_header = |record: &Record| match self.header.is_above(record)? {
            true => each(record),
            false => Ok(ControlFlow::Continue(())),
        };
        match &self.body {
            Body::Delimited { path, separator } => {
                let mut text = Text::detect(Input::open(path)?);
                delimited::read(&mut text, *separator, Some(&self.header), below_header)?;
                Ok(Some(text.encoding()))
            }
            Body::Sheet { workbook, name } => workbook.read(name, below_header).map(|()| None),
        }
    }

    /// The header as a line of CSV, to stand above [`Record::as_csv`].
    pub fn header_as_csv(&self) -> &str {
        &self.header.csv
    }
}

impl Record<'_> {
    #[inline]
    pub fn cell(&self, column: usize) -> &Cell<'_> {
        const EMPTY: &Cell = &Cell { text: Cow::Borrowed(""), kind: Kind::Text };
        self.cells.get(column).unwrap_or(EMPTY)
    }

    /// The row as it was written, or a sheet's row as CSV of this many cells.
    pub fn as_csv(&self, width: usize) -> Cow<'_, str> {
        self.raw
            .map_or_else(|| delimited::join((0..width).map(|at| self.cell(at))).into(), Cow::from)
    }

    /// Whether its first words are those of a sum under a table.
    pub fn is_labelled_total(&self) -> bool {
        const LABELS: [&str; 9] = [
            "total",
            "totals",
            "subtotal",
            "grand",
            "sum",
            "summe",
            "gesamt",
            "gesamtsumme",
            "zwischensumme",
        ];
        let is_label =
            |word: &str| LABELS.contains(&word.trim_end_matches(':')) || word.ends_with("ergebnis");
        let first = self.filled().next().unwrap_or_default().to_lowercase();
        first.split(' ').any(is_label)
    }

    fn filled(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(|cell| &*cell.text).filter(|text| !text.is_empty())
    }
}

impl<'a> Cell<'a> {
    #[inline]
    fn of_text(text: &'a str) -> Self {
        let text = match trim(text) {
            "NULL" | "\\N" => "",
            // Exports write ="007" so that a spreadsheet keeps the zeros.
            text => {
                text.strip_prefix("=\"").and_then(|text| text.strip_suffix('"')).unwrap_or(text)
            }
        };
        Self { text: text.into(), kind: Kind::Text }
    }

    fn into_owned(self) -> Cell<'static> {
        Cell { text: self.text.into_owned().into(), kind: self.kind }
    }

    /// The cell as an id, or why a spreadsheet has spoilt it.
    #[inline]
    pub fn id(&self) -> Result<&str, &'static str> {
        match self.kind {
            Kind::Text if !number::is_shortened(&self.text) => Ok(&self.text),
            Kind::Number if self.text.len() <= 15 && !self.text.contains('.') => Ok(&self.text),
            Kind::Text | Kind::Number => {
                Err("was turned into a number by a spreadsheet, which loses digits; export the \
                     column as text")
            }
            Kind::Date => Err("was turned into a date by a spreadsheet; export the column as text"),
            Kind::Error => Err("is a spreadsheet's error"),
        }
    }
}

/// `str::trim`, at no cost for the usual value that needs none.
#[inline]
pub(crate) fn trim(text: &str) -> &str {
    match text.as_bytes() {
        [first, .., last] if first.is_ascii_graphic() && last.is_ascii_graphic() => text,
        _ => text.trim(),
    }
}
