//! Usage from files, folders and standard input.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use einmal_books::formats::events::{DateOrder, Field, NumberStyle};
use einmal_books::ingest::{Counts, Preview, ReadOptions, RejectedRow, UsageFile};
use einmal_books::{Error, Result};
use serde::Serialize;
use tempfile::NamedTempFile;

use super::{Desk, lineage};
use crate::args::named;
use crate::output::Column::{Left, Right};
use crate::output::{Exit, Page, or_blank, row, tell, words};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Import usage events from JSON Lines, JSON, CSV, TSV or XLSX, also gzipped
    Events(Events),
}

#[derive(clap::Args)]
pub struct Events {
    /// Files, folders, or - for standard input
    #[arg(required = true, value_name = "FILE")]
    paths: Vec<PathBuf>,
    /// The source of rows that name none
    #[arg(long)]
    source: Option<String>,
    /// Show how each file is read and what would be new, and import nothing
    #[arg(long)]
    preview: bool,
    /// The header or JSON key that holds a field, such as quantity=Menge
    #[arg(long = "column", value_name = "FIELD=HEADER", value_parser = column)]
    columns: Vec<(Field, String)>,
    /// The decimal mark, where the file does not settle it
    #[arg(long, value_name = "MARK")]
    #[arg(value_parser = PossibleValuesParser::new(["point", "comma"]).try_map(|it| named::<NumberStyle>(&it)))]
    decimal: Option<NumberStyle>,
    /// How to read 03/04/2026, where the file does not settle it
    #[arg(long, value_name = "ORDER")]
    #[arg(value_parser = PossibleValuesParser::new(["day-first", "month-first"]).try_map(|it| named::<DateOrder>(&it.replace('-', "_"))))]
    dates: Option<DateOrder>,
    /// The sheet of a workbook
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
}

fn column(text: &str) -> std::result::Result<(Field, String), String> {
    let (field, header) = text.split_once('=').ok_or("write it as quantity=Menge")?;
    Ok((named(field).map_err(|problem| problem.to_string())?, header.into()))
}

pub fn execute(desk: &Desk, Command::Events(events): Command) -> Result<Exit> {
    let options = ReadOptions {
        source: events.source,
        columns: events.columns.into_iter().collect(),
        numbers: events.decimal,
        dates: events.dates,
        sheet: events.sheet,
    };
    let (mut files, mut copies) = (Vec::new(), Vec::new());
    for path in &events.paths {
        if let Some((name, stream)) = stream_at(path)? {
            let copy = spool(desk, stream).map_err(|problem| Error::file(path, problem))?;
            files.push(UsageFile { name: Some(name), ..UsageFile::at(copy.path()) });
            copies.push(copy);
        } else {
            let found = UsageFile::all_in(path)?;
            for skipped in found.skipped {
                tell(format_args!("{}: skipped. To import it, name it.", skipped.display()));
            }
            files.extend(found.files);
        }
    }
    files.iter_mut().for_each(|file| file.options = options.clone());
    if events.preview { preview(desk, &files) } else { import(desk, &files) }
}

/// Standard input or a pipe, with its name.
fn stream_at(path: &Path) -> Result<Option<(String, Box<dyn Read>)>> {
    if path == Path::new("-") {
        return Ok(Some(("standard input".into(), Box::new(io::stdin()))));
    }
    if path.is_file() || path.is_dir() {
        return Ok(None);
    }
    let pipe = File::open(path).map_err(|problem| Error::file(path, problem))?;
    Ok(Some((path.display().to_string(), Box::new(pipe))))
}

/// An import reads its file more than once. The copy lies beside the books, since the system's
/// folder may lie in memory.
fn spool(desk: &Desk, mut stream: impl Read) -> io::Result<NamedTempFile> {
    desk.watcher.catch_interrupt();
    let mut copy = NamedTempFile::new_in(desk.books.path().with_file_name(""))?;
    io::copy(&mut stream, &mut copy)?;
    Ok(copy)
}

fn import(desk: &Desk, files: &[UsageFile]) -> Result<Exit> {
    let report = desk.call(|books, caller| books.import_events(caller, files))?;
    for file in &report.files {
        remark(&file.name, &file.notes, &file.rejections);
        if file.counts.rejected > file.rejections.len() as u64 {
            let all = format!("einmal deliveries rejected {} --out DIR", file.delivery);
            tell(format_args!("{}: more rows were rejected. To save them all: {all}", file.name));
        }
    }
    let Counts { conflicts, rejected, .. } = report.counts;
    desk.out.answer_and_flag(&report, conflicts + rejected > 0, |page| {
        let files = report.files.iter().map(|file| (file.name.as_str(), file.counts));
        let total = (report.files.len() > 1).then_some(("Total", report.counts));
        counts(page, files.chain(total));
        page.next(match (conflicts, rejected) {
            (0, 0) => "einmal run",
            (_, 0) => "einmal run, which raises an alert for the conflicts",
            _ => "mend the rejected rows and import the file again, then einmal run",
        });
    })
}

fn preview(desk: &Desk, files: &[UsageFile]) -> Result<Exit> {
    #[derive(Serialize)]
    struct Named {
        name: String,
        #[serde(flatten)]
        preview: Preview,
    }

    let mut previews = Vec::new();
    for file in files {
        let preview = desk.call(|books, caller| books.preview(caller, file))?;
        let name = file.name.clone().unwrap_or_else(|| file.path.display().to_string());
        remark(&name, &preview.notes, &preview.rejections);
        previews.push(Named { name, preview });
    }
    desk.out.answer(&previews, |page| {
        for Named { name, preview } in &previews {
            let layout = &preview.layout;
            page.heading(format_args!("{name}, read as {}", words(layout.format)));
            let columns = layout.columns.iter().map(|(field, header)| row![field.name(), header]);
            page.table([Left("Field"), Left("Read from")], columns);
            page.heading("The first rows");
            lineage::events(page, preview.sample.iter().map(|(it, outcome)| (words(outcome), it)));
            let reach = if preview.whole_file { "all" } else { "the first" };
            page.heading(format_args!(
                "What an import would make of {reach} {} rows",
                preview.rows
            ));
            counts(page, [(name.as_str(), preview.counts)]);
        }
        page.next("nothing was imported. To import, leave out --preview");
    })
}

fn remark(file: &str, notes: &[String], rejections: &[RejectedRow]) {
    for note in notes {
        tell(format_args!("{file}: {note}"));
    }
    for RejectedRow { line, field, reason, .. } in rejections {
        let field = or_blank(field.as_ref().map(|field| format!(", field {field}")));
        tell(format_args!("{file}, line {line}{field}: rejected: {reason}"));
    }
}

fn counts<'a>(page: &mut Page, files: impl IntoIterator<Item = (&'a str, Counts)>) {
    page.table(
        [
            Left("File"),
            Right("Accepted"),
            Right("Repeats"),
            Right("Conflicts"),
            Right("Rejected"),
            Right("Late"),
        ],
        (files.into_iter()).map(|(name, it)| {
            row![name, it.accepted, it.repeats, it.conflicts, it.rejected, it.late]
        }),
    );
}
