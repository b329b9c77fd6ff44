//! What must hold for any input, beyond that nothing panics or hangs.

use std::ops::ControlFlow;

use einmal_billing::calendar::{Calendar, Instant, YEARS};
use einmal_formats::events::{self, Context, MAX_NAME, Options, Row};

pub const BERLIN: Calendar = Calendar(chrono_tz::Europe::Berlin);

pub fn context() -> Context {
    let now: Instant = "2026-09-05T08:00:00Z".parse().unwrap();
    Context { calendar: BERLIN, now, tenant: Some("acme".into()), options: Options::default() }
}

/// An accepted event is one that the books can store and bill.
pub fn check_row(row: &Row) {
    let Ok(event) = &row.event else { return };
    assert!(!event.account.is_empty() && !event.metric.is_empty() && !event.source.is_empty());
    for name in [&event.id, &event.source, &event.sub_account, &event.account, &event.metric] {
        assert!(name.len() <= MAX_NAME && !name.contains(char::is_control));
    }
    let year = BERLIN.period(event.occurred_at).to_string();
    assert!(YEARS.contains(&year[..4].parse().unwrap()));
    assert!(event.corrects.is_some() || event.quantity.is_none_or(|it| it >= 0.into()));
}

/// Rows come in order, and each of them can be extracted.
pub fn check_file(content: &[u8]) {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, content).unwrap();
    let mut lines = Vec::new();
    let layout = events::read_file(file.path(), &context(), |row, _| {
        check_row(&row);
        lines.push(row.line);
        ControlFlow::Continue(())
    });
    let Ok(layout) = layout else { return };
    layout.notes();
    assert!(layout.sheet.is_some() || lines.is_sorted());
    let all: Vec<u32> = (0..lines.len() as u32).collect();
    let extract = events::extract(file.path(), &context(), &all).unwrap();
    assert!(extract.text.matches('\n').count() >= lines.len());
}
