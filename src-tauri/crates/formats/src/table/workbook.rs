//! XLSX, streamed cell by cell.

use std::io::Cursor;
use std::rc::Rc;

use calamine::{DataRef, ExcelDateTime, Reader, Sheet, SheetType, SheetVisible, Xlsx};

use super::header::{Fit, Header, Search};
use super::{Cell, Flow, Kind, MAX_COLUMNS, Record, number};
use crate::input::{Input, ReadError};

const MAX_PACKED: usize = 200 << 20;
const MAX_UNPACKED: u128 = 2 << 30;

type Opened = Xlsx<Cursor<Rc<[u8]>>>;

pub(super) struct Workbook {
    bytes: Rc<[u8]>,
    sheets: Vec<Sheet>,
    /// Opening reads all the workbook's strings, so it is done again only to look ahead.
    idle: std::cell::Cell<Option<Opened>>,
}

impl Workbook {
    pub fn new(input: Input) -> Result<Self, ReadError> {
        let too_large = || {
            ReadError::PastLimit(
                "a workbook may have 200 MB, and 2 GB unpacked; save it as CSV".into(),
            )
        };
        let bytes: Rc<[u8]> = input.into_bytes(MAX_PACKED)?.ok_or_else(too_large)?.into();
        let mut archive = zip::ZipArchive::new(Cursor::new(&bytes)).map_err(damaged)?;
        if archive.index_for_name("[Content_Types].xml").is_none() {
            return Err(ReadError::Unrecognised(
                "it is a ZIP archive but no XLSX workbook; unpack it, or save it as XLSX or CSV"
                    .into(),
            ));
        }
        let mut unpacked = 0;
        for part in 0..archive.len() {
            unpacked += u128::from(archive.by_index_raw(part).map_err(damaged)?.size());
        }
        if unpacked > MAX_UNPACKED {
            return Err(too_large());
        }
        let opened = Xlsx::new(Cursor::new(Rc::clone(&bytes))).map_err(damaged)?;
        let mut sheets = opened.sheets_metadata().to_vec();
        sheets.retain(|sheet| sheet.typ == SheetType::WorkSheet);
        Ok(Self { bytes, sheets, idle: Some(opened).into() })
    }

    pub fn sheets(&self) -> impl Iterator<Item = String> {
        self.sheets.iter().map(|sheet| sheet.name.clone())
    }

    /// The sheet that was asked for, or else the visible one whose header fits best.
    pub fn find_header(
        &self,
        asked: Option<&str>,
        fit: &dyn Fn(&[String]) -> Fit,
    ) -> Result<(String, Header), ReadError> {
        if let Some(sheet) = asked.filter(|&asked| self.sheets().all(|name| name != asked)) {
            return Err(ReadError::NoSuchSheet {
                sheet: sheet.into(),
                sheets: self.sheets().collect(),
            });
        }
        let mut found = Vec::new();
        for sheet in &self.sheets {
            if asked.map_or(sheet.visible == SheetVisible::Visible, |asked| asked == sheet.name) {
                let mut search = Search::new(fit);
                self.read(&sheet.name, |record| Ok(search.consider(record)))?;
                found.extend(search.best.map(|header| (sheet.name.clone(), header)));
            }
        }
        let best = found.iter().map(|(_, header)| header.rank()).max();
        found.retain(|(_, header)| Some(header.rank()) == best);
        if found.len() > 1 {
            let sheets = found.into_iter().map(|(name, _)| name).collect();
            return Err(ReadError::SeveralSheets { sheets });
        }
        found.pop().ok_or_else(|| ReadError::Unrecognised("it is empty".into()))
    }

    pub fn read(&self, sheet: &str, each: impl FnMut(&Record) -> Flow) -> Result<(), ReadError> {
        let reopen = || Xlsx::new(Cursor::new(Rc::clone(&self.bytes))).map_err(damaged);
        let mut opened = self.idle.take().map_or_else(reopen, Ok)?;
        read_rows(&mut opened, sheet, self.bytes.len() as u64, each)?;
        self.idle.set(Some(opened));
        Ok(())
    }
}

fn read_rows(
    opened: &mut Opened,
    sheet: &str,
    size: u64,
    mut each: impl FnMut(&Record) -> Flow,
) -> Result<(), ReadError> {
    let mut reader = opened.worksheet_cells_reader(sheet).map_err(damaged)?;
    let last_line = u64::from(reader.dimensions().end.0) + 1;
    let paddings: Vec<_> = reader.styles().iter().map(padding).collect();
    let (mut line, mut cells) = (0, Vec::new());
    loop {
        let next = reader.next_cell_with_style_id().map_err(damaged)?;
        let next_line = next.as_ref().map(|(cell, _)| u64::from(cell.get_position().0) + 1);
        if next_line != Some(line) && !cells.is_empty() {
            let progress = size * line.min(last_line) / last_line;
            if each(&Record { line, cells: &cells, fault: None, progress, raw: None })?.is_break() {
                return Ok(());
            }
            cells.clear();
        }
        let Some(((next, style), next_line)) = next.zip(next_line) else { return Ok(()) };
        line = next_line;
        let column = next.get_position().1 as usize;
        let cell = cell(next.get_value(), paddings.get(style).copied().unwrap_or(0));
        if cell.text.is_empty() {
            continue;
        }
        if column >= MAX_COLUMNS {
            return Err(ReadError::PastLimit(format!(
                "line {line} has over {MAX_COLUMNS} columns"
            )));
        }
        cells.resize(cells.len().max(column + 1), Cell::default());
        cells[column] = cell;
    }
}

/// The digits to which a format such as `00000` fills a number: its user sees 00042, not 42.
fn padding(style: &calamine::Style) -> usize {
    let code = style.number_format.as_ref().map_or("", |format| &format.format_code);
    if code.len() <= 15 && code.bytes().all(|byte| byte == b'0') { code.len() } else { 0 }
}

fn cell<'a>(value: &DataRef<'a>, padding: usize) -> Cell<'a> {
    let (kind, text) = match value {
        DataRef::Empty => return Cell::default(),
        DataRef::SharedString(text) => return Cell::of_text(text),
        DataRef::String(text) => return Cell::of_text(text).into_owned(),
        DataRef::Bool(value) => (Kind::Text, value.to_string()),
        DataRef::Int(value) => (Kind::Number, value.to_string()),
        DataRef::Float(value) => (Kind::Number, shown(*value, padding)),
        DataRef::DateTime(value) => {
            date(value).map_or((Kind::Error, "#DATE".into()), |text| (Kind::Date, text))
        }
        DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => (Kind::Date, text.clone()),
        DataRef::Error(error) => (Kind::Error, error.to_string()),
    };
    Cell { text: text.into(), kind }
}

/// The 15 digits that a spreadsheet shows: 0.1 + 0.2 is 0.3.
fn shown(value: f64, padding: usize) -> String {
    let rounded = (value.fract() != 0.0).then(|| number::exact(&format!("{value:.14e}"))).flatten();
    rounded.map_or_else(|| format!("{value:0padding$}"), |rounded| rounded.normalize().to_string())
}

fn date(value: &ExcelDateTime) -> Option<String> {
    const DAYS_UNTIL_THE_YEAR_9999: std::ops::Range<f64> = 0.0..2_958_466.0;
    let days = Some(value.as_f64()).filter(|days| DAYS_UNTIL_THE_YEAR_9999.contains(days))?;
    let pattern = match days {
        ..1.0 => "%H:%M:%S%.f",
        _ if days.fract() == 0.0 => "%Y-%m-%d",
        _ => "%Y-%m-%d %H:%M:%S%.f",
    };
    Some(value.as_datetime()?.format(pattern).to_string())
}

fn damaged(error: impl std::fmt::Display) -> ReadError {
    ReadError::Damaged(format!("the workbook cannot be opened ({error})"))
}
