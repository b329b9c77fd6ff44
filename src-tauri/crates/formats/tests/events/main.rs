//! Usage in every form gives the same events, or a message that names the cause.

mod json;
mod sheets;
mod tables;

use std::io::Write;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use einmal_billing::calendar::Calendar;
use einmal_billing::event::Event;
use einmal_formats::events::{self, Context, Layout, Options, ReadError, Row, Shape};
use tempfile::NamedTempFile;

fn context(options: Options) -> Context {
    let now = "2026-09-05T08:00:00Z".parse().expect("a time");
    Context {
        calendar: Calendar(chrono_tz::Europe::Berlin),
        now,
        tenant: Some("acme".into()),
        options,
    }
}

fn samples() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../fixtures/usage")
}

fn sample(name: &str) -> Vec<u8> {
    std::fs::read(samples().join(name)).expect("a sample")
}

fn saved(content: impl AsRef<[u8]>) -> NamedTempFile {
    let mut file = NamedTempFile::new().expect("a file");
    file.write_all(content.as_ref()).expect("a write");
    file
}

#[derive(Debug)]
struct Read {
    rows: Vec<Row>,
    layout: Layout,
}

fn read_with(content: impl AsRef<[u8]>, options: Options) -> Result<Read, ReadError> {
    let mut rows = Vec::new();
    let layout = events::read_file(saved(content).path(), &context(options), |row, _| {
        rows.push(row);
        ControlFlow::Continue(())
    })?;
    Ok(Read { rows, layout })
}

#[track_caller]
fn read(content: impl AsRef<[u8]>) -> Read {
    read_with(content, Options::default()).expect("a readable file")
}

#[track_caller]
fn refused(content: impl AsRef<[u8]>) -> ReadError {
    read_with(content, Options::default()).expect_err("a refusal")
}

fn extract(content: impl AsRef<[u8]>, ordinals: &[u32]) -> events::Extract {
    events::extract(saved(content).path(), &context(Options::default()), ordinals).expect("rows")
}

impl Read {
    #[track_caller]
    fn events(&self) -> Vec<Event> {
        self.rows.iter().map(|row| row.event.clone().expect("a good row")).collect()
    }

    #[track_caller]
    fn quantities(&self) -> Vec<String> {
        let quantity =
            |event: Event| event.quantity.map_or("none".into(), |it| it.normalize().to_string());
        self.events().into_iter().map(quantity).collect()
    }

    /// Each row as its line and `ok`, or a part of the reason for which it was rejected.
    #[track_caller]
    fn assert_rows(&self, expected: &[(u64, &str)]) {
        let outcome =
            |row: &Row| row.event.as_ref().map_or_else(|no| no.reason.clone(), |_| "ok".into());
        let found: Vec<_> = self.rows.iter().map(|row| (row.line, outcome(row))).collect();
        let agree = |((line, outcome), (at, part)): (&(u64, String), &(u64, &str))| {
            line == at && if *part == "ok" { outcome == part } else { outcome.contains(part) }
        };
        assert!(
            found.len() == expected.len() && found.iter().zip(expected).all(agree),
            "{found:#?}"
        );
    }
}

#[test]
fn the_clean_sample_is_read_as_written() {
    let clean = read(sample("clean.jsonl"));
    assert_eq!(clean.quantities(), ["250", "1234.5", "12000", "1.234"]);
    let first = &clean.events()[0];
    assert_eq!(
        [&first.id, &first.source, &first.account, &first.metric],
        ["007", "default", "acc_4821", "api_requests"]
    );
    assert_eq!(first.occurred_at.to_rfc3339(), "2026-08-03T10:14:03+00:00");
    assert_eq!(
        first.properties.iter().collect::<Vec<_>>(),
        [("city", "München"), ("load.peak", "1.5")]
    );
    assert_eq!(clean.layout.notes(), [""; 0]);
}

#[test]
fn every_sample_repeats_the_clean_one_and_so_does_its_extract() {
    let meanings = |read: &Read| -> Vec<_> {
        read.events().into_iter().map(|event| (event.checksum(), event.id, event.source)).collect()
    };
    let clean = meanings(&read(sample("clean.jsonl")));
    let names = std::fs::read_dir(samples())
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let names: Vec<_> = names.filter(|name| !name.starts_with('.')).collect();
    assert!(names.len() > 10);
    for name in names {
        println!("{name}");
        let found = read(sample(&name));
        assert_eq!(meanings(&found), clean);
        let shape = Some(found.layout.shape).filter(|shape| *shape != Shape::Einmal);
        assert!(shape.is_none_or(|shape| name.starts_with(&shape.label().to_lowercase())));
        assert_eq!(found.events()[0].id_per_account, name == "lago.json");
        assert_eq!(
            meanings(&read(extract(sample(&name), &[1, 3]).text)),
            [clean[1].clone(), clean[3].clone()]
        );
    }
}

#[test]
fn the_notes_say_what_was_assumed() {
    let notes = read(sample("german-excel.csv")).layout.notes().join("\n");
    for part in [
        "windows-1252",
        "header is in line 5",
        "\"Menge\" was read as quantity",
        "Line 11 was skipped",
        "decimal comma",
        "Europe/Berlin",
    ] {
        assert!(notes.contains(part), "{part} is not in {notes}");
    }
}

#[test]
fn a_cut_or_corrupt_gzip_file_is_refused() {
    let whole = sample("clean.jsonl.gz");
    for length in [12, whole.len() / 2, whole.len() - 1] {
        assert_eq!(refused(&whole[..length]).code(), "damaged_file");
    }
    let mut corrupt = whole.clone();
    corrupt[whole.len() - 6] ^= 1;
    assert_eq!(refused(corrupt).code(), "damaged_file");
    assert_eq!(read(whole.repeat(2)).events().len(), 8);
}

#[test]
fn other_files_are_named_as_such() {
    for content in [
        &b""[..],
        b"%PDF-1.7\n1,2",
        b"<?xml version='1.0'?>",
        b"\x89PNG\0\0",
        b"Dear all\nthanks\n",
        b"{oops\n",
    ] {
        assert_eq!(refused(content).code(), "unrecognised_file", "{content:?}");
    }
    assert_eq!(refused("{".repeat(17 << 20)).code(), "past_limit");
}

#[test]
fn large_files_keep_their_lines_tell_progress_and_can_be_cancelled() {
    let json = String::from_utf8(sample("clean.jsonl")).unwrap().replace('\n', "\r\n").repeat(1000);
    let csv = String::from_utf8(sample("clean.csv")).unwrap();
    let (header, rows) = csv.split_once('\n').unwrap();
    let array = format!("[{}]", json.trim_end().replace('\r', ",\r"));
    for (content, first) in [(json, 1), (array, 1), (format!("{header}\n{}", rows.repeat(1000)), 2)]
    {
        let all = read(&content);
        assert!(all.rows.iter().map(|row| row.line).eq(first..first + 4000));
        assert_eq!(all.events()[3996..], all.events()[..4]);
        let mut progress = Vec::new();
        events::read_file(
            saved(content.repeat(3)).path(),
            &context(Options::default()),
            |_, read| {
                progress.push(read);
                if progress.len() < 4000 {
                    ControlFlow::Continue(())
                } else {
                    ControlFlow::Break(())
                }
            },
        )
        .unwrap();
        assert!(progress.len() == 4000 && progress.is_sorted());
        assert!((content.len()..content.len() * 3).contains(&(progress[3999] as usize)));
    }
}
