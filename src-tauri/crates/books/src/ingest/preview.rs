//! How a file would be read, and what of it would be new.

use std::ops::ControlFlow;

use einmal_billing::usage::Position;
use einmal_formats::events::{self as reader, Layout, ReadError};
use serde::Serialize;
use ts_rs::TS;

use super::receive::{Request, receive};
use super::{Counts, Outcome, ReadOptions, RejectedRow, UsageFile, rejections, stage};
use crate::events::EventView;
use crate::{Books, Caller, Error, Result};

/// A preview goes no further into a file, so that it is there at once.
const ROWS: usize = 20_000;
const SHOWN: usize = 20;

#[derive(Clone, Debug, Serialize, TS)]
pub struct Preview {
    pub layout: Layout,
    /// As they were used, with the mapping that is remembered for the source.
    pub options: ReadOptions,
    pub notes: Vec<String>,
    /// Otherwise the counts are of the first rows only.
    pub whole_file: bool,
    pub rows: usize,
    pub counts: Counts,
    /// The first rows that can be read.
    pub sample: Vec<(EventView, Outcome)>,
    pub rejections: Vec<RejectedRow>,
}

/// What a file leaves open. The answer goes into its options.
#[derive(Clone, Debug, Serialize, TS)]
#[serde(tag = "about", rename_all = "snake_case")]
pub enum Question {
    Numbers { column: String, line: u64, value: String },
    Dates { column: String, line: u64, value: String },
    Columns { missing: Vec<String>, headers: Vec<String>, candidates: Vec<String> },
    Sheet { sheets: Vec<String> },
}

impl Question {
    pub(crate) fn of(problem: &ReadError) -> Option<Self> {
        Some(match problem {
            ReadError::AmbiguousNumbers { column, line, value } => {
                Self::Numbers { column: column.clone(), line: *line, value: value.clone() }
            }
            ReadError::AmbiguousDates { column, line, value } => {
                Self::Dates { column: column.clone(), line: *line, value: value.clone() }
            }
            ReadError::MissingColumns { missing, headers, candidates } => Self::Columns {
                missing: missing.clone(),
                headers: headers.clone(),
                candidates: candidates.clone(),
            },
            ReadError::SeveralSheets { sheets } | ReadError::NoSuchSheet { sheets, .. } => {
                Self::Sheet { sheets: sheets.clone() }
            }
            _ => return None,
        })
    }
}

impl Books {
    /// Imports the start of the file in a transaction that is rolled back.
    pub fn preview(&self, caller: &Caller, file: &UsageFile) -> Result<Preview> {
        let (setup, file) =
            (self.store.read(|db| self.setup(db))?, self.with_mapping(caller, file)?);
        let context = stage::context(&setup, caller.now, file.options.clone());
        let mut rows = Vec::new();
        let layout = reader::read_file(&file.path, &context, |row, _| {
            rows.push(row);
            if rows.len() > ROWS { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        let layout = layout.map_err(|problem| Error::unreadable(&file.name(), &problem))?;
        let whole_file = rows.len() <= ROWS;
        rows.truncate(ROWS);
        let readable = (0..)
            .zip(&rows)
            .filter(|(_, row)| row.event.as_ref().is_ok_and(|it| !it.lies_ahead_of(caller.now)));
        let shown: Vec<u32> = readable.map(|(row, _)| row).take(SHOWN).collect();

        self.store.rehearse(|db| {
            let (name, actor, options) = (file.name(), caller.actor.clone(), file.options);
            let request = Request {
                name,
                actor,
                body: Vec::new(),
                options: options.clone(),
                rows,
                key: None,
            };
            let admission = self.admission(db)?;
            let receipt = receive(db, caller, &admission, request)?;
            let positions: Vec<_> =
                shown.iter().map(|&row| Position { delivery: receipt.delivery, row }).collect();
            let outcomes = shown.iter().map(|row| receipt.results[*row as usize].outcome);
            Ok(Preview {
                notes: layout.notes(),
                layout,
                options,
                whole_file,
                rows: receipt.results.len(),
                counts: receipt.counts,
                sample: EventView::load(db, &positions)?.into_iter().zip(outcomes).collect(),
                rejections: rejections(db, receipt.delivery, SHOWN)?,
            })
        })
    }
}
