//! What all DATEV files share: a header line, the column labels, and rows with every column.
//!
//! A CSV library does not fit, because DATEV quotes by the column's type, not by its content.

use std::fmt::Display;

use chrono::{Datelike, NaiveDateTime};
use einmal_billing::calendar::{Day, Period};
use einmal_billing::posting::Chart;
use encoding_rs::WINDOWS_1252;

use super::{Client, text};

/// One kind of file.
pub struct Layout {
    pub category: u32,
    pub name: &'static str,
    pub version: u32,
    pub columns: Vec<Column>,
}

pub struct Column {
    pub label: String,
    /// Text stands in quotes, even when empty. Numbers, accounts and dates never do.
    pub is_text: bool,
}

/// The filled cells of a row, by DATEV's column numbers, which count from 1. A cell that
/// is filled twice keeps the later value.
#[derive(Default)]
pub struct Row(Vec<(usize, String)>);

impl Row {
    /// A number, date or code that is made here, and so is safe as it is.
    pub fn with(mut self, column: usize, value: impl Display) -> Self {
        self.0.push((column, value.to_string()));
        self
    }

    pub fn with_some(self, column: usize, value: Option<impl Display>) -> Self {
        value.into_iter().fold(self, |row, value| row.with(column, value))
    }

    /// What a user wrote, in a column that takes `length` characters.
    pub fn with_text(self, (column, length): (usize, usize), text: &str) -> Self {
        self.with(column, text::cell(text, length))
    }

    fn write(&self, columns: &[Column], out: &mut String) {
        let mut cells = vec![""; columns.len()];
        for (column, value) in &self.0 {
            cells[column - 1] = value;
        }
        for (index, (cell, column)) in cells.into_iter().zip(columns).enumerate() {
            if index > 0 {
                out.push(';');
            }
            if !column.is_text {
                out.push_str(cell);
            } else if cell.is_empty() {
                out.push_str("\"\"");
            } else {
                out.extend(["\"", &cell.replace('"', "\"\""), "\""]);
            }
        }
        out.push_str("\r\n");
    }
}

pub struct Header<'a> {
    pub client: &'a Client,
    pub month: Period,
    pub created: NaiveDateTime,
    /// The title of a batch of bookings. Master data has none.
    pub batch: Option<String>,
}

impl Header<'_> {
    fn line(&self, Layout { category, name, version, .. }: &Layout) -> String {
        let Client { consultant, client, accounts, locked, .. } = *self.client;
        let date = |day: Day| day.format("%Y%m%d");
        let created = self.created.format("%Y%m%d%H%M%S%3f");
        let (year_start, length) = (date(self.fiscal_year_start()), accounts.length);
        let chart = match accounts.chart {
            Chart::Skr03 => "03",
            Chart::Skr04 => "04",
        };
        let batch = match &self.batch {
            Some(title) => {
                let (from, to) = (date(self.month.first_day()), date(self.month.last_day()));
                // 1;0 says: financial accounting, for any purpose.
                format!(r#"{from};{to};"{title}";"";1;0;{};"EUR""#, u8::from(locked))
            }
            None => r#";;"";"";;;;"""#.to_owned(),
        };
        [
            format!(r#""EXTF";700;{category};"{name}";{version};{created};;"RE";"Einmal";"""#),
            format!("{consultant};{client};{year_start};{length}"),
            batch,
            format!(r#";"";;;"{chart}";;;"";"""#),
        ]
        .join(";")
    }

    /// A row's date has no year. DATEV takes it from this day.
    fn fiscal_year_start(&self) -> Day {
        let last_twelve = std::iter::successors(Some(self.month), |month| Some(month.previous()));
        let mut starts = last_twelve.take(12).map(Period::first_day);
        let start = starts.find(|day| day.month() == self.client.fiscal_year_start_month);
        start.unwrap_or(self.month.first_day())
    }
}

impl Layout {
    /// In Windows-1252. The umlauts in the labels keep the bytes from ever passing as UTF-8.
    pub fn write(&self, header: &Header, rows: &[Row]) -> Vec<u8> {
        let labels: Vec<&str> = self.columns.iter().map(|column| column.label.as_str()).collect();
        let mut out = format!("{}\r\n{}\r\n", header.line(self), labels.join(";"));
        for row in rows {
            row.write(&self.columns, &mut out);
        }
        WINDOWS_1252.encode(&out).0.into_owned()
    }
}
