//! The rows of a table as events.

use std::net::Ipv4Addr;
use std::ops::ControlFlow;
use std::path::Path;

use compact_str::ToCompactString;
use rust_decimal::Decimal;

use super::draft::{Delivery, Draft};
use super::mapping::{Doubt, Mapping, Role};
use super::{Context, DateOrder, Field, Format, Layout, NumberStyle, ReadError, Row, Shape, json};
use crate::table::time::Written;
use crate::table::{Cell, Column, Kind, Readings, Record, Table, number};

pub(super) fn open(path: &Path, context: &Context) -> Result<Table, ReadError> {
    let options = &context.options;
    Table::open(path, options.sheet.as_deref(), |names| Mapping::new(names, options).fit())
}

pub(super) fn read(
    table: &Table,
    context: &Context,
    mut each: impl FnMut(Row, &Record) -> ControlFlow<()>,
) -> Result<Layout, ReadError> {
    let options = &context.options;
    let mut mapping = Mapping::new(table.headers(), options);
    if !options.columns.contains_key(&Field::Quantity) {
        suspect_numbers(table, &mut mapping)?;
    }
    if let Some(question) = mapping.question() {
        return Err(question);
    }
    let time_column = mapping.column(&Role::Field(Field::OccurredAt));
    let mut rows = Rows {
        table,
        mapping: &mapping,
        draft: Draft::new(context, Delivery::File),
        numbers: (0..mapping.roles.len()).map(|at| Column::new(at, options.numbers)).collect(),
        dates: Column::new(time_column.unwrap_or_default(), options.dates),
    };
    let encoding = table.read(|record| {
        rows.take(record)?;
        let event = rows.draft.finish(&mapping);
        if event.is_err() && is_total(record) {
            rows.draft.layout.skip_total(record.line);
            return Ok(ControlFlow::Continue(()));
        }
        Ok(each(Row { line: record.line, event }, record))
    })?;
    let quantities = mapping.column(&Role::Field(Field::Quantity)).map(|at| &rows.numbers[at]);
    let mut layout = Layout {
        format: if table.sheet().is_some() { Format::Xlsx } else { Format::Csv },
        encoding: encoding.map(String::from),
        separator: table.separator(),
        sheet: table.sheet().map(String::from),
        other_sheets: table.other_sheets(),
        header_line: Some(table.header_line()),
        numbers: quantities.into_iter().chain(&rows.numbers).find_map(Column::style),
        dates: rows.dates.style(),
        ..rows.draft.layout
    };
    layout.add(&mapping);
    Ok(layout)
}

/// In a table with no quantity, any unknown column of numbers might be it, whatever its name.
fn suspect_numbers(table: &Table, mapping: &mut Mapping) -> Result<(), ReadError> {
    let is_doubted = mapping.doubts.iter().any(|doubt| doubt.field == Some(Field::Quantity));
    let is_peer = mapping.shape != Shape::Einmal && mapping.has_properties();
    if mapping.has(Field::Quantity) || is_doubted || is_peer {
        return Ok(());
    }
    table.read(|first| {
        let is_number = |at: usize| number::of_cell(first.cell(at)).any();
        let candidates = mapping.names_of(|at, role| *role == Role::Ignored && is_number(at));
        if !candidates.is_empty() {
            mapping.doubts.push(Doubt { field: Some(Field::Quantity), candidates });
        }
        Ok(ControlFlow::Break(()))
    })?;
    Ok(())
}

/// With no time anywhere in it, the row cannot be a mangled event of a customer called Total.
fn is_total(record: &Record) -> bool {
    record.is_labelled_total()
        && !record.cells.iter().any(|cell| Written::read(&cell.text).any())
        && record.cells.iter().filter(|cell| cell.text.contains(char::is_alphabetic)).count() <= 2
}

struct Rows<'a> {
    table: &'a Table,
    mapping: &'a Mapping,
    draft: Draft<'a>,
    numbers: Vec<Column<NumberStyle>>,
    dates: Column<DateOrder>,
}

impl Rows<'_> {
    #[inline]
    fn take(&mut self, record: &Record) -> Result<(), ReadError> {
        let Self { table, mapping, .. } = *self;
        if let Some(fault) = &record.fault {
            self.draft.refuse(None, fault.clone());
        }
        for (at, (role, cell)) in mapping.roles.iter().zip(record.cells).enumerate() {
            let text = &*cell.text;
            match role {
                _ if text.is_empty() => {}
                // Cells that may have slipped are no evidence of a column's style.
                _ if record.fault.is_some() && *role != Role::Field(Field::EventId) => {}
                Role::Ignored => {}
                Role::Field(Field::Quantity) => match number::is_rounded(text) {
                    true => {
                        self.draft.refuse_value("quantity", text, "was rounded by a spreadsheet")
                    }
                    false => self
                        .draft
                        .quantity(self.numbers[at].read(table, record, number::of_cell)?, text),
                },
                Role::Field(Field::OccurredAt) => {
                    self.draft.time(
                        self.dates.read(table, record, |cell| Written::read(&cell.text))?,
                        text,
                    );
                }
                Role::Field(field) => self.id(role, field.name(), cell),
                Role::Property(name) => self.property(role, name, at, record)?,
                _ => self.draft.take(mapping, role, text),
            }
        }
        Ok(())
    }

    #[inline]
    fn id(&mut self, role: &Role, name: &str, cell: &Cell) {
        match cell.id() {
            Ok(id) => self.draft.take(self.mapping, role, id),
            Err(why) => self.draft.refuse_value(name, &cell.text, why),
        }
    }

    /// Numbers are respelled as JSON has them, so that `1,5` here is the same event as `1.5` there.
    fn property(
        &mut self,
        role: &Role,
        name: &str,
        at: usize,
        record: &Record,
    ) -> Result<(), ReadError> {
        let (cell, header) = (record.cell(at), &self.mapping.names[at]);
        let is_id =
            name == "id" || ["_id", ".id", "Id", "ID"].iter().any(|end| name.ends_with(end));
        let is_spoilt = match cell.kind {
            Kind::Text => number::is_rounded(&cell.text),
            Kind::Number => number::is_digits(&cell.text) && cell.text.len() > 15,
            Kind::Date => false,
            Kind::Error => true,
        };
        if is_id || is_spoilt {
            self.id(role, header, cell);
        } else if cell.text.starts_with(['{', '[']) && json::children(&cell.text).is_some() {
            self.draft.nested(self.mapping, name, &cell.text, 1);
        } else {
            match self.numbers[at].read(self.table, record, styled_number)? {
                Some(number) => self.draft.take(self.mapping, role, &number.to_compact_string()),
                None => self.draft.take(self.mapping, role, &cell.text),
            }
        }
        Ok(())
    }
}

/// A property that is a number with marks in it. Codes such as `007`, `01.5` and `12e4` stay text.
fn styled_number(cell: &Cell) -> Readings<NumberStyle, Decimal> {
    let text = &*cell.text;
    let is_code = !matches!(
        text.trim_start_matches('-').as_bytes(),
        [b'1'..=b'9', ..] | [b'0', b'.' | b',', ..]
    );
    let has_marks = || text.contains(['.', ',']) || text.contains("e-") || text.contains("E-");
    let is_address = || text.parse::<Ipv4Addr>().is_ok();
    match cell.kind == Kind::Text
        && !is_code
        && has_marks()
        && !text.ends_with(['.', ','])
        && !is_address()
    {
        true => number::read(text),
        false => Readings::None,
    }
}
