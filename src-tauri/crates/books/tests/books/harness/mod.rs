//! An accountant's office: books in a temporary folder, a clock, and the things she does.
//!
//! Unless a test says otherwise it is 3 September 2026, a call costs 1.00, and an event is
//! Acme's, of 10 August. Lists come back as short lines of text, to be compared at a glance.

mod company;
mod event;
mod sql;

use std::cell::Cell;
use std::fmt::Debug;
use std::path::PathBuf;

use einmal_books::alerts::{Alert, AlertStatus};
use einmal_books::billing::alert::Cause;
use einmal_books::billing::calendar::{Instant, Period};
use einmal_books::billing::decision::{Correction, Extent, Verdict};
use einmal_books::correct::Correct;
use einmal_books::documents::DocumentView;
use einmal_books::drafts::DraftAction;
use einmal_books::export::{Format, Selection};
use einmal_books::finalize::{Finalize, Finalized};
use einmal_books::ingest::{Counts, FileReport, UsageFile};
use einmal_books::review::Review;
use einmal_books::run::RunReport;
pub use einmal_books::{Books, Caller, Code, Result};
use itertools::Itertools;
use serde::Serialize;
use tempfile::TempDir;

pub use self::company::*;
pub use self::event::*;
pub use self::sql::Sql;

pub const NOTHING: [&str; 0] = [];
pub const INVOICE: &str = "RE-2026-00001";

pub struct Office {
    pub books: Books,
    pub folder: TempDir,
    now: Cell<Instant>,
    files: Cell<u32>,
}

impl Office {
    pub fn open() -> Self {
        Self::with(&company())
    }

    pub fn with(setup: &str) -> Self {
        let (folder, now) = (TempDir::new().unwrap(), "2026-09-03T08:00:00Z".parse().unwrap());
        let books = Books::init(&folder.path().join("books"), &Caller::new("anna", now)).unwrap();
        let office = Self { books, folder, now: Cell::new(now), files: Cell::new(0) };
        office.set_up(setup).unwrap();
        office
    }

    /// The usual company, with these entries added or replaced.
    pub fn having(entries: &str) -> Self {
        let office = Self::open();
        office.set_up(entries).unwrap();
        office
    }

    /// Acme has had [`INVOICE`], for the event `e1`.
    pub fn having_invoiced(quantity: impl Serialize) -> Self {
        let office = Self::open();
        office.import([calls("e1", quantity)]);
        assert_eq!(office.bill(), [INVOICE]);
        office
    }

    /// Moves the clock to the morning of a day.
    pub fn on(&self, day: &str) -> &Self {
        self.at(&format!("{day}T08:00:00Z"))
    }

    pub fn at(&self, instant: &str) -> &Self {
        self.now.set(instant.parse().unwrap());
        self
    }

    pub fn caller(&self) -> Caller {
        Caller::new("anna", self.now.get())
    }

    pub fn file(&self, extension: &str, text: &str) -> PathBuf {
        self.files.set(self.files.get() + 1);
        let path = self.folder.path().join(format!("file-{}.{extension}", self.files.get()));
        std::fs::write(&path, text).unwrap();
        path
    }

    pub fn set_up(&self, toml: &str) -> Result<()> {
        self.books.apply_setup(&self.caller(), &self.file("toml", toml), None).map(drop)
    }

    pub fn set_up_retroactively(&self, toml: &str) {
        self.books.apply_setup(&self.caller(), &self.file("toml", toml), Some("agreed")).unwrap();
    }

    pub fn import(&self, events: impl IntoIterator<Item = Event>) -> FileReport {
        self.import_text("jsonl", &events.into_iter().join("\n"))
    }

    pub fn import_text(&self, extension: &str, text: &str) -> FileReport {
        self.import_file(UsageFile::at(self.file(extension, text))).unwrap()
    }

    pub fn import_file(&self, file: UsageFile) -> Result<FileReport> {
        Ok(self.books.import_events(&self.caller(), &[file])?.files.remove(0))
    }

    pub fn withdraw(&self, file: &FileReport) {
        self.books.withdraw(&self.caller(), file.delivery, "the wrong file").unwrap();
    }

    pub fn run(&self) -> RunReport {
        self.books.run(&self.caller(), None).unwrap()
    }

    pub fn issue(&self) -> Finalized {
        self.books.finalize(&self.caller(), &Finalize::default()).unwrap()
    }

    /// Runs, issues, and gives the new numbers.
    pub fn bill(&self) -> Vec<String> {
        self.run();
        self.issue().issued
    }

    /// Runs, issues, and gives the new documents as `2026-08 invoice 100.00`.
    pub fn billed(&self) -> Vec<String> {
        let documents = self.bill().into_iter().map(|number| self.document(&number));
        documents.map(|it| format!("{} {} {}", it.period, name(it.kind), it.net)).collect()
    }

    /// Runs, and issues the only document that is due.
    #[track_caller]
    pub fn bill_one(&self) -> DocumentView {
        self.document(&self.bill().into_iter().exactly_one().unwrap())
    }

    /// An issued document's file.
    pub fn exported(&self, number: &str, format: Format) -> Vec<u8> {
        let (selection, folder) = (Selection::Number(number.into()), TempDir::new().unwrap());
        let exported =
            self.books.export_documents(&self.caller(), &selection, format, folder.path());
        std::fs::read(&exported.unwrap().files[0]).unwrap()
    }

    /// Closes the month, and gives the rows of its batch without the two headings.
    pub fn datev_rows(&self, period: &str) -> Vec<String> {
        self.close(period, None).unwrap();
        let exported = self.books.export_datev(&self.caller(), month(period), self.folder.path());
        let files = exported.unwrap().files.into_iter().map(|path| std::fs::read(path).unwrap());
        let mut texts = files.map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        let batch = texts.find(|text| text.contains("Buchungsstapel")).unwrap();
        batch.lines().skip(2).map(str::to_owned).collect()
    }

    pub fn review(&self, alert: &Alert, verdict: Verdict, events: &[&str]) -> Result<Vec<Alert>> {
        let events = events.iter().map(ToString::to_string).collect();
        let review = Review { alerts: vec![alert.id.clone()], verdict, events, seen: Vec::new() };
        self.books.review(&self.caller(), &review)
    }

    /// Confirms the only open alert.
    pub fn confirm(&self) {
        self.review(&self.alert(), confirmed(), &[]).unwrap();
    }

    /// Dismisses the only open alert.
    pub fn dismiss(&self) {
        self.review(&self.alert(), dismissed(), &[]).unwrap();
    }

    pub fn correct(
        &self,
        number: &str,
        correction: Correction,
        reason: &str,
        key: &str,
    ) -> Result<DocumentView> {
        let key = Some(key.into()).filter(|_| !key.is_empty());
        let correct =
            Correct { number: number.into(), correction, reason: reason.into(), cause: None, key };
        self.books.correct(&self.caller(), &correct)
    }

    pub fn credit(&self, number: &str, line: usize, net: &str, key: &str) -> Result<DocumentView> {
        let extent = Extent::Amount(net.parse().unwrap());
        self.correct(number, Correction::Credit { line: Some(line), extent }, "Kulanz", key)
    }

    pub fn cancel(&self, number: &str) -> Result<DocumentView> {
        self.correct(number, Correction::Cancel { reissue: false }, "Kulanz", "")
    }

    pub fn reissue(&self, number: &str) -> Result<DocumentView> {
        self.correct(number, Correction::Cancel { reissue: true }, "Anschrift", "")
    }

    pub fn decide(&self, draft: &DocumentView, action: DraftAction) -> Result<()> {
        self.books.decide_draft(&self.caller(), &draft.id, action, "agreed by phone").map(drop)
    }

    pub fn close(&self, period: &str, reason: Option<&str>) -> Result<()> {
        self.books.close(&self.caller(), month(period), reason).map(drop)
    }

    pub fn documents(&self) -> Vec<DocumentView> {
        self.books.documents(None).unwrap()
    }

    pub fn document(&self, number: &str) -> DocumentView {
        self.books.document(&self.caller(), number).unwrap().document
    }

    /// The only draft.
    #[track_caller]
    pub fn draft(&self) -> DocumentView {
        self.documents().into_iter().filter(|it| it.number.is_none()).exactly_one().unwrap()
    }

    /// Such as `acme 2026-08 invoice 100.00`, with `held` after it if it is.
    pub fn drafts(&self) -> Vec<String> {
        let drafts = self.documents().into_iter().filter(|it| it.number.is_none());
        let lines = drafts.map(|it| {
            let held = if it.holds.is_empty() { "" } else { " held" };
            format!("{} {} {} {}{held}", it.customer, it.period, name(it.kind), it.net)
        });
        lines.sorted().collect()
    }

    pub fn drafts_after_a_run(&self) -> Vec<String> {
        self.run();
        self.drafts()
    }

    pub fn booked_on(&self, number: &str) -> String {
        self.document(number).booked_on.unwrap().to_string()
    }

    pub fn open_alerts(&self) -> Vec<Alert> {
        let mut alerts = self.books.alerts(None).unwrap();
        alerts.retain(|it| it.status == AlertStatus::Open);
        alerts
    }

    /// The only open alert.
    #[track_caller]
    pub fn alert(&self) -> Alert {
        self.open_alerts().into_iter().exactly_one().unwrap()
    }

    /// Such as `acme 2026-08 conflict 5.00`, with the amount at stake.
    pub fn alerts_after_a_run(&self) -> Vec<String> {
        self.run();
        let line =
            |it: &Alert| format!("{} {} {} {}", it.customer, it.period, name(it.kind), it.at_stake);
        self.open_alerts().iter().map(line).sorted().collect()
    }

    /// Such as `acme calls no_contract 2`, with the number of events.
    pub fn unassigned_after_a_run(&self) -> Vec<String> {
        self.run();
        let all = self.books.unassigned(None).unwrap().into_iter().map(|it| it.usage);
        let lines =
            all.map(|it| format!("{} {} {} {}", it.account, it.metric, name(it.reason), it.events));
        lines.sorted().collect()
    }

    /// Such as `8400 -100.00`: debit less credit.
    pub fn balances(&self, period: Option<&str>) -> Vec<String> {
        let balances = self.books.balances(period.map(month)).unwrap();
        balances.iter().map(|it| format!("{} {}", it.account, it.balance)).collect()
    }

    #[track_caller]
    pub fn assert_checks_pass(&self) {
        let checks = self.books.check(&self.caller(), None).unwrap();
        let failed = checks.iter().filter(|check| !check.ok).collect_vec();
        assert!(failed.is_empty(), "{failed:#?}");
    }

    /// Nothing is left to draft or to decide, and the books reconcile.
    #[track_caller]
    pub fn assert_settled(&self) {
        assert_eq!(self.alerts_after_a_run(), NOTHING);
        assert_eq!(self.drafts(), NOTHING);
        self.assert_checks_pass();
    }
}

pub fn month(text: &str) -> Period {
    text.parse().unwrap()
}

pub fn confirmed() -> Verdict {
    Verdict::Confirm { cause: Cause::Retry }
}

pub fn dismissed() -> Verdict {
    Verdict::Dismiss { reason: "the sender says so".into() }
}

/// A kind or status as users read it.
pub fn name(value: impl Serialize) -> String {
    serde_json::to_value(value).unwrap().as_str().unwrap().to_owned()
}

/// Such as `1 accepted, 2 repeated`, leaving out what is zero.
pub fn outcomes(counts: Counts) -> String {
    let Counts { accepted, repeats, conflicts, rejected, late } = counts;
    let names = ["accepted", "repeated", "in conflict", "rejected", "late"];
    let all = [accepted, repeats, conflicts, rejected, late].into_iter().zip(names);
    all.filter(|(n, _)| *n > 0).map(|(n, name)| format!("{n} {name}")).join(", ")
}

/// Such as `100.00 + 19.00 = 119.00`.
pub fn totals(document: &DocumentView) -> String {
    format!("{} + {} = {}", document.net, document.tax, document.gross)
}

/// Such as `calls 100.00`, for each line.
pub fn items(document: &DocumentView) -> Vec<String> {
    document.lines.iter().map(|line| format!("{} {}", line.item, line.net)).collect()
}

#[track_caller]
pub fn assert_refused(answer: Result<impl Debug>, code: Code, words: &[&str]) {
    let refusal = answer.unwrap_err();
    assert_eq!(refusal.code, code, "{refusal}");
    for word in words {
        assert!(refusal.message.contains(word), "{word:?} is not in: {refusal}");
    }
}
