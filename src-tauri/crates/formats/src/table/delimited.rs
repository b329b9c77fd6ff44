//! CSV and TSV.
//!
//! CSV libraries let a stray quote run on, and so fold many rows into one cell without a word.
//! Here a quote that does not close properly spoils its own line only.

use smallvec::SmallVec;

use super::header::{Fit, Header, Search};
use super::{Cell, Flow, Kind, MAX_COLUMNS, Record};
use crate::input::{Input, MAX_ROW, ReadError, Text, first_line};

const SEPARATORS: [u8; 4] = *b",;\t|";
const MAX_LINES_IN_ROW: usize = 100;
const OPEN_QUOTE: &str = "a quotation mark is not closed where its cell ends";

type Cells<'a> = SmallVec<[Cell<'a>; 16]>;

pub(super) fn find_header(
    input: Input,
    fit: &dyn Fn(&[String]) -> Fit,
) -> Result<(u8, Header), ReadError> {
    let unrecognised = |why: &str| ReadError::Unrecognised(why.to_owned());
    if input.starts_with(&[0xd0, 0xcf, 0x11, 0xe0]) {
        return Err(unrecognised(
            "it is an old or password-protected workbook; save it as XLSX or CSV",
        ));
    }
    let mut text = Text::detect(input);
    text.fill()?;
    let head = text.rest();
    if head.starts_with("%PDF") || head.starts_with('<') {
        return Err(unrecognised("it is a PDF, XML or HTML file; export the data as CSV or XLSX"));
    }
    if first_line(head).contains('\0') {
        return Err(unrecognised(
            "it is not text, or is UTF-16 without a byte order mark; save it as UTF-8",
        ));
    }
    let separators = match first_line(head).trim_matches('"').as_bytes() {
        [b's' | b'S', b'e' | b'E', b'p' | b'P', b'=', stated, ..] if stated.is_ascii() => {
            &[*stated][..]
        }
        _ => &SEPARATORS,
    };
    let mut best: Option<(u8, Header)> = None;
    for &separator in separators {
        let mut search = Search::new(fit);
        read(&mut Text::of(head), separator, None, |record| Ok(search.consider(record)))?;
        let better = |new: &Header| best.as_ref().is_none_or(|(_, old)| new.rank() > old.rank());
        if let Some(header) = search.best.filter(better) {
            best = Some((separator, header));
        }
    }
    match best {
        Some((_, header)) if header.names.len() < 2 => {
            Err(unrecognised("it has no columns separated by commas, semicolons, tabs or bars"))
        }
        best => best.ok_or_else(|| unrecognised("it is empty")),
    }
}

pub(super) fn read(
    text: &mut Text,
    separator: u8,
    header: Option<&Header>,
    mut each: impl FnMut(&Record) -> Flow,
) -> Result<(), ReadError> {
    // Ctrl-Z ends files from old Windows programs.
    while text.skip_blank(|next| next == '\x1a')? {
        let (rest, line) = (text.rest(), text.line());
        let mut cells = Cells::new();
        let width = header.filter(|header| line > header.line).map(|header| header.names.len());
        let (raw, fault) = match split(rest, separator, width, &mut cells) {
            Ok(raw) => (raw, header.and_then(|header| misfit(&cells, header, separator))),
            Err(fault) => (first_line(rest), Some(fault.to_owned())),
        };
        let fault = text.fault_in(raw).or(fault);
        let record =
            Record { line, cells: &cells, fault, progress: text.progress(), raw: Some(raw) };
        if each(&record)?.is_break() {
            break;
        }
        drop(cells);
        match raw.len() {
            length @ ..=MAX_ROW => text.advance(length),
            _ => _ = text.skip_line()?,
        }
    }
    Ok(())
}

/// Splits the first row of the text, and gives that row as it is written.
#[inline]
fn split<'a>(
    text: &'a str,
    separator: u8,
    width: Option<usize>,
    cells: &mut Cells<'a>,
) -> Result<&'a str, &'static str> {
    let bytes = text.as_bytes();
    let (mut at, mut line_end, mut lines) = (0, first_line(text).len(), 1);
    let after_spaces = |at: usize| {
        at + bytes[at..].iter().take_while(|&&byte| byte == b' ' && byte != separator).count()
    };
    loop {
        let start = after_spaces(at);
        if bytes.get(start) == Some(&b'"') {
            let (cell, length) = quoted(&text[start + 1..]).ok_or(OPEN_QUOTE)?;
            at = after_spaces(start + 1 + length);
            if at > line_end {
                lines += text[line_end..at].matches('\n').count();
                line_end = at + first_line(&text[at..]).len();
            }
            if lines > MAX_LINES_IN_ROW || (at < line_end && bytes[at] != separator) {
                return Err(OPEN_QUOTE);
            }
            cells.push(cell);
        } else {
            at = memchr::memchr(separator, &bytes[start..line_end])
                .map_or(line_end, |at| start + at);
            cells.push(Cell::of_text(&text[start..at]));
        }
        if at == line_end {
            break;
        }
        if cells.len() == MAX_COLUMNS {
            return Err("the row has more than 1,000 cells");
        }
        at += 1;
    }
    // Two stray quotes make one well-formed cell of all the rows between them.
    let row = &text[..line_end];
    let is_whole_row = |line: &&str| Some(line.split(char::from(separator)).count()) >= width;
    if lines > 1 && width.is_some() && row.lines().filter(is_whole_row).count() > 1 {
        return Err(OPEN_QUOTE);
    }
    Ok(row)
}

/// The cell that begins after an opening quote, and its length with the closing one.
fn quoted(text: &str) -> Option<(Cell<'_>, usize)> {
    let mut end = memchr::memchr(b'"', text.as_bytes())?;
    let mut doubled = false;
    while text[end + 1..].starts_with('"') {
        end += 2 + memchr::memchr(b'"', &text.as_bytes()[end + 2..])?;
        doubled = true;
    }
    let cell = match doubled {
        true => Cell::of_text(&text[..end].replace("\"\"", "\"")).into_owned(),
        false => Cell::of_text(&text[..end]),
    };
    Some((cell, end + 1))
}

/// A cell too many or too few moves the others under the wrong headers.
#[inline]
fn misfit(cells: &[Cell], header: &Header, separator: u8) -> Option<String> {
    let (count, width) = (cells.len(), header.names.len());
    let is_filled = |cell: &Cell| !cell.text.is_empty();
    if count == width || !cells.iter().any(is_filled) {
        return None;
    }
    let digit = |c: char| c.is_ascii_digit();
    let is_part = |cell: &Cell| {
        cell.text.contains(digit) && cell.text.chars().all(|c| digit(c) || matches!(c, '.' | '-'))
    };
    let cut_number = separator == b',' && cells.windows(2).any(|pair| pair.iter().all(is_part));
    let advice = match cells.get(width..).map(|surplus| surplus.iter().any(is_filled)) {
        None => "",
        Some(filled) if cut_number && (filled || count > header.cells) => {
            "; a number with a comma needs quotation marks"
        }
        Some(true) => "; a cell that holds the separator needs quotation marks",
        Some(false) => return None,
    };
    Some(format!("the header has {width} cells, but the row has {count}{advice}"))
}

/// A line of CSV in which a sheet's text stays text when a spreadsheet opens it.
pub(super) fn join<'a>(cells: impl Iterator<Item = &'a Cell<'a>>) -> String {
    let written = cells.map(|cell| {
        let text = match cell.kind {
            Kind::Text
                if cell.text.starts_with(['=', '+', '-', '@', '0']) && !cell.text.contains('"') =>
            {
                format!("=\"{}\"", cell.text)
            }
            Kind::Text if cell.text.starts_with(['=', '+', '-', '@']) => format!(" {}", cell.text),
            // An id that has lost digits must not pass for whole when the line comes back.
            Kind::Number if cell.text.len() > 15 && !cell.text.contains('.') => {
                let (first, others) = cell.text.split_at(cell.text.starts_with('-') as usize + 1);
                format!("{first}.{others}E+{}", others.len())
            }
            _ => cell.text.to_string(),
        };
        match text.contains([',', '"', '\n', '\r']) {
            true => format!("\"{}\"", text.replace('"', "\"\"")),
            false => text,
        }
    });
    written.collect::<Vec<_>>().join(",")
}
