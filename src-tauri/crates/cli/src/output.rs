//! All that is printed goes through here, so that no user's text can steer a terminal.

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

use comfy_table::{CellAlignment, Table, presets};
use einmal_books::billing::calendar::Instant;
use einmal_books::ingest::Question;
use einmal_books::{Code, Error, Result};
use serde::Serialize;

#[derive(Clone, Copy)]
pub enum Exit {
    Done = 0,
    Failed = 1,
    /// Done, but a person must look.
    Look = 3,
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(exit as u8)
    }
}

#[derive(Clone, Copy)]
pub struct Output {
    pub json: bool,
}

impl Output {
    /// Prints the value as JSON, or as `write` lays it out.
    pub fn answer(self, value: &impl Serialize, write: impl FnOnce(&mut Page)) -> Result<Exit> {
        self.answer_and_flag(value, false, write)
    }

    pub fn answer_and_flag(
        self,
        value: &impl Serialize,
        must_look: bool,
        write: impl FnOnce(&mut Page),
    ) -> Result<Exit> {
        let mut page = Page::default();
        if self.json {
            page.text = json(value)?;
        } else {
            write(&mut page);
        }
        print(&page.text)?;
        if let Some(step) = page.next {
            tell(format_args!("Next: {step}"));
        }
        Ok(if must_look { Exit::Look } else { Exit::Done })
    }

    pub fn failure(self, error: &Error) -> Exit {
        let error = match advice(error) {
            Some(advice) => error.clone().next(&advice),
            None => error.clone(),
        };
        let as_json = || json(&serde_json::json!({ "error": error })).and_then(|text| print(&text));
        if !self.json || as_json().is_err() {
            format!("error: {error}").lines().for_each(tell);
        }
        Exit::Failed
    }
}

/// Prints help, or a mistake in the arguments. That quotes them, and one may be a stranger's file name.
pub fn exit_with_usage(error: &clap::Error) -> ! {
    if !error.use_stderr() {
        error.exit();
    }
    error.to_string().lines().for_each(tell);
    std::process::exit(error.exit_code())
}

/// The books say what to do. This adds how it is said on the command line.
fn advice(error: &Error) -> Option<String> {
    Some(match (error.question.as_deref(), error.code) {
        (Some(Question::Numbers { .. }), _) => "Add --decimal point or --decimal comma.".into(),
        (Some(Question::Dates { .. }), _) => "Add --dates day-first or --dates month-first.".into(),
        (Some(Question::Sheet { .. }), _) => "Add --sheet NAME.".into(),
        (Some(Question::Columns { missing, .. }), _) => {
            let options = missing.iter().map(|field| format!("--column {field}=HEADER"));
            format!("Add {}.", options.collect::<Vec<_>>().join(" "))
        }
        (None, Code::NoBooks) => "Use --books PATH, or einmal init.".into(),
        (None, Code::RetroactiveChange) => "Use --retroactive --reason TEXT.".into(),
        (None, Code::TlsRequired) => "Use --tls-cert and --tls-key, or --behind-proxy.".into(),
        (None, _) => return None,
    })
}

/// A reader that has seen enough, as `head` does, is no failure.
fn print(text: &str) -> Result<()> {
    match io::stdout().write_all(text.as_bytes()).and_then(|()| io::stdout().flush()) {
        Err(problem) if problem.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::new(Code::File, format!("The answer cannot be written: {problem}.")))
        }
        _ => Ok(()),
    }
}

/// One line on standard error.
pub fn tell(message: impl Display) {
    // There is nowhere left to report that this failed.
    let _ = io::stderr().write_all((inert(&message.to_string()) + "\n").as_bytes());
}

fn json(value: &impl Serialize) -> Result<String> {
    let text = serde_json::to_string(value);
    let text = text.map_err(|problem| Error::new(Code::File, format!("No JSON: {problem}.")))?;
    Ok(inert(&text) + "\n")
}

/// Spells out control characters and those that turn the text's direction, as JSON would.
fn inert(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for it in text.chars() {
        if it.is_control() || matches!(it, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}') {
            shown += &format!("\\u{:04x}", u32::from(it));
        } else {
            shown.push(it);
        }
    }
    shown
}

/// A column's heading, and the side that its cells keep to.
#[derive(Clone, Copy)]
pub enum Column {
    Left(&'static str),
    Right(&'static str),
}

/// The cells of a table's row, from anything that can be displayed.
macro_rules! row {
    ($($cell:expr),+ $(,)?) => { [$($cell.to_string()),+] };
}
pub(crate) use row;

/// An answer as people read it.
#[derive(Default)]
pub struct Page {
    text: String,
    next: Option<String>,
}

impl Page {
    pub fn line(&mut self, text: impl Display) {
        self.text += &inert(&text.to_string());
        self.text.push('\n');
    }

    /// Begins a paragraph.
    pub fn heading(&mut self, text: impl Display) {
        if !self.text.is_empty() {
            self.text.push('\n');
        }
        self.line(text);
    }

    pub fn table<const N: usize>(
        &mut self,
        columns: [Column; N],
        rows: impl IntoIterator<Item = [String; N]>,
    ) {
        let mut table = Table::new();
        table.load_style(presets::NOTHING);
        table.set_header(columns.map(|(Column::Left(name) | Column::Right(name))| name));
        table.add_rows(rows.into_iter().map(|cells| cells.map(|cell| inert(&cell))));
        for (column, kind) in table.column_iter_mut().zip(columns) {
            column.set_padding((0, 2));
            if let Column::Right(_) = kind {
                column.set_cell_alignment(CellAlignment::Right);
            }
        }
        self.text += &if table.is_empty() { "None.".into() } else { table.trim_fmt() };
        self.text.push('\n');
    }

    /// The step to suggest.
    pub fn next(&mut self, step: impl Display) {
        self.next = Some(step.to_string());
    }
}

/// A variant's name in JSON, as words.
pub fn words(variant: impl Serialize) -> String {
    let name = serde_json::to_value(variant).unwrap_or_default();
    name.as_str().unwrap_or_default().replace('_', " ")
}

pub fn or_blank(value: Option<impl Display>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

pub fn time(instant: Instant) -> String {
    instant.to_rfc3339_opts(chrono::SecondsFormat::Secs, true)
}
