//! Deciding once for a column how its numbers or dates are written.
//!
//! Most values read one way only, and cost nothing. The first that reads two ways, such as
//! `1.234`, makes the column look ahead for one that does not, such as `2,5`.

use std::ops::ControlFlow;

use super::{Cell, Record, Table};
use crate::input::ReadError;

/// One of two ways to write the same kind of value.
pub trait Style: Copy + PartialEq {
    const BOTH: [Self; 2];

    fn question(column: String, line: u64, value: String) -> ReadError;
}

/// What a text can mean.
#[derive(Debug, PartialEq, Eq)]
pub enum Readings<S, T> {
    None,
    /// The same in any style.
    Plain(T),
    Only(S, T),
    /// In the order of [`Style::BOTH`].
    Either(T, T),
}

impl<S: Style, T: PartialEq> Readings<S, T> {
    pub(super) fn by(read: impl Fn(S) -> Option<T>) -> Self {
        match S::BOTH.map(read) {
            [None, None] => Self::None,
            [Some(first), None] => Self::Only(S::BOTH[0], first),
            [None, Some(second)] => Self::Only(S::BOTH[1], second),
            [Some(first), Some(second)] if first == second => Self::Plain(first),
            [Some(first), Some(second)] => Self::Either(first, second),
        }
    }

    pub fn any(&self) -> bool {
        !matches!(self, Self::None)
    }

    /// The value in this style or, with none given, the only value that it can be.
    #[inline]
    pub fn in_style(self, style: Option<S>) -> Option<T> {
        match self {
            Self::None => None,
            Self::Plain(value) => Some(value),
            Self::Only(own, value) => style.is_none_or(|style| style == own).then_some(value),
            Self::Either(first, second) => Some(if style? == S::BOTH[0] { first } else { second }),
        }
    }
}

pub struct Column<S> {
    index: usize,
    given: Option<S>,
    found: Option<S>,
    mixed: bool,
    /// The first value whose reading rests on `found`, with its line.
    doubtful: Option<(u64, String)>,
}

impl<S: Style> Column<S> {
    /// `given` is the user's answer, which nothing in the file overrules.
    pub fn new(index: usize, given: Option<S>) -> Self {
        Self { index, given, found: None, mixed: false, doubtful: None }
    }

    /// None while no value has needed a style.
    pub fn style(&self) -> Option<S> {
        self.given.or(self.found.filter(|_| !self.mixed))
    }

    /// The record's value in this column; None if it cannot be read.
    #[inline]
    pub fn read<T: PartialEq>(
        &mut self,
        table: &Table,
        record: &Record,
        read: impl Fn(&Cell) -> Readings<S, T>,
    ) -> Result<Option<T>, ReadError> {
        let cell = record.cell(self.index);
        let readings = read(cell);
        match readings {
            Readings::Only(style, _) if self.given.is_none() => {
                self.mixed |= *self.found.get_or_insert(style) != style;
                self.check(table)?;
                Ok(readings.in_style(None))
            }
            Readings::Either(..) if self.given.is_none() => {
                self.doubtful.get_or_insert_with(|| (record.line, cell.text.to_string()));
                if self.found.is_none() {
                    self.look_ahead(table, read)?;
                }
                self.check(table)?;
                Ok(readings.in_style(self.found))
            }
            _ => Ok(readings.in_style(self.given)),
        }
    }

    fn look_ahead<T>(
        &mut self,
        table: &Table,
        read: impl Fn(&Cell) -> Readings<S, T>,
    ) -> Result<(), ReadError> {
        table.read(|record| match read(record.cell(self.index)) {
            Readings::Only(style, _) if record.fault.is_none() => {
                self.found = Some(style);
                Ok(ControlFlow::Break(()))
            }
            _ => Ok(ControlFlow::Continue(())),
        })?;
        Ok(())
    }

    /// A column that shows neither style, or both, cannot settle a doubtful value.
    fn check(&self, table: &Table) -> Result<(), ReadError> {
        match &self.doubtful {
            Some((line, value)) if self.style().is_none() => {
                let column = table.headers().get(self.index).cloned().unwrap_or_default();
                Err(S::question(column, *line, value.clone()))
            }
            _ => Ok(()),
        }
    }
}
