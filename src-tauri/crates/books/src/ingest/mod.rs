//! Taking in usage, exactly once.
//!
//! A file is first stored whole (`stage`). Then its keys are sorted (`keys`) and claimed in short
//! transactions, and a last one makes it count (`settle`). Since all of that works from what was
//! stored, an import that is killed is finished by the next command that writes.

mod claim;
mod folder;
mod keys;
mod preview;
mod receive;
mod settle;
mod sources;
mod stage;
mod submit;
mod withdraw;

use std::path::PathBuf;
use std::sync::mpsc;
use std::time::Duration;

use einmal_billing::usage::Position;
pub use einmal_billing::usage::health::Counts;
pub use einmal_formats::events::Options as ReadOptions;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub(crate) use self::claim::InvoicedCache;
pub use self::folder::Found;
use self::keys::SortedKeys;
pub use self::preview::{Preview, Question};
pub(crate) use self::receive::receive;
pub use self::receive::{Outcome, Receipt, Request, RowOutcome};
use self::settle::{Keys, Settlement};
pub(crate) use self::stage::context;
pub use self::submit::{Answer, Submission, Taken};
pub use self::withdraw::Withdrawn;
use crate::error::{Error, Result};
use crate::store::{Db, Lock};
use crate::{Books, Caller, Stage, events, usage};

/// Other writers get a turn this often during a long import.
const SLICE: Duration = Duration::from_millis(250);

/// How many rejected rows a report lists. The books keep them all.
const REJECTIONS_SHOWN: usize = 100;

#[derive(Clone, Debug, Deserialize, TS)]
pub struct UsageFile {
    pub path: PathBuf,
    /// For a file that has none of its own, such as standard input.
    #[serde(default)]
    #[ts(optional)]
    pub name: Option<String>,
    #[serde(default)]
    pub options: ReadOptions,
}

impl UsageFile {
    pub fn at(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), name: None, options: ReadOptions::default() }
    }

    fn name(&self) -> String {
        let own = || self.path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        self.name.clone().unwrap_or_else(own)
    }
}

#[derive(Clone, Debug, Default, Serialize, TS)]
pub struct ImportReport {
    #[serde(flatten)]
    pub counts: Counts,
    pub files: Vec<FileReport>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct FileReport {
    pub delivery: u32,
    pub name: String,
    #[serde(flatten)]
    pub counts: Counts,
    /// What was assumed in reading it.
    pub notes: Vec<String>,
    pub rejections: Vec<RejectedRow>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct RejectedRow {
    pub line: u64,
    pub event_id: Option<String>,
    pub field: Option<String>,
    pub reason: String,
}

impl Books {
    /// If one of the files cannot be read, none is imported.
    pub fn import_events(&self, caller: &Caller, files: &[UsageFile]) -> Result<ImportReport> {
        let _imports = self.await_imports(caller)?;
        let setup = self.store.read(|db| self.setup(db))?;
        let mapped = files.iter().map(|file| self.with_mapping(caller, file));
        let files = mapped.collect::<Result<Vec<_>>>()?;
        let staged = stage::files(&self.store, caller, &setup, &files);
        let staged = staged.inspect_err(|_| drop(self.store.write(stage::clear_incomplete)))?;

        let mut report = ImportReport::default();
        for (file, (delivery, layout)) in files.iter().zip(staged) {
            let counts = self.finish_import(caller, delivery)?;
            let rejections = self.store.read(|db| rejections(db, delivery, REJECTIONS_SHOWN))?;
            report.counts += counts;
            let (name, notes) = (file.name(), layout.notes());
            report.files.push(FileReport { delivery, name, counts, notes, rejections });
        }
        usage::fold_aside(&self.store, caller, setup.calendar())?;
        Ok(report)
    }

    /// Waits for an import that is under way, finishes those that were killed, and keeps new ones
    /// out for as long as the lock lives.
    pub(crate) fn await_imports(&self, caller: &Caller) -> Result<Lock> {
        let lock = self.store.import_lock()?;
        self.finish_imports(caller, &lock)?;
        Ok(lock)
    }

    /// Finishes imports that were killed, unless one is under way, which has then done so.
    pub fn finish_abandoned_imports(&self, caller: &Caller) -> Result<()> {
        self.store.try_import_lock()?.map_or(Ok(()), |lock| self.finish_imports(caller, &lock))
    }

    fn finish_imports(&self, caller: &Caller, _: &Lock) -> Result<()> {
        let unfinished = |db: &mut Db| db.all("SELECT delivery FROM unfinished_imports", ());
        if self.store.read(unfinished)?.is_empty() {
            return Ok(());
        }
        for delivery in
            self.store.write(|db| stage::clear_incomplete(db).and_then(|()| unfinished(db)))?
        {
            self.finish_import(caller, delivery)?;
        }
        Ok(())
    }

    fn finish_import(&self, caller: &Caller, delivery: u32) -> Result<Counts> {
        let (admission, mut sorted) = self.store.read(|db| {
            let admission = self.admission(db)?;
            let sorted = SortedKeys::of(db, &admission, delivery, |_| true, self.store.folder())?;
            Ok((admission, sorted))
        })?;
        let mut settlement = Settlement::new(delivery, sorted.adjustments());
        std::thread::scope(|threads| {
            // One thread merges and binds the keys while this one writes them.
            let (sender, receiver) = mpsc::sync_channel::<Result<Keys>>(16);
            let sorted = &sorted;
            threads.spawn(move || sorted.chunks().try_for_each(|keys| sender.send(keys).ok()));
            let mut chunks = receiver.into_iter().peekable();
            while chunks.peek().is_some() {
                self.store.write(|db| {
                    let began = std::time::Instant::now();
                    while let Some(keys) = chunks.next_if(|_| began.elapsed() < SLICE) {
                        settlement.claim(db, keys?)?;
                    }
                    Ok(())
                })?;
                caller.inform(Stage::Matching, settlement.seen(), sorted.len());
            }
            Ok::<_, Error>(())
        })?;
        self.store.write(|db| {
            db.execute("DELETE FROM unfinished_imports WHERE delivery = $1", delivery)?;
            settlement.publish(db, &admission)?.record(db, caller)
        })
    }
}

pub(crate) fn rejections(db: &mut Db, delivery: u32, limit: usize) -> Result<Vec<RejectedRow>> {
    let span = events::span(delivery);
    let sql = "SELECT line, event_id, field, reason FROM rejections
               WHERE position >= $1 AND position < $2 ORDER BY position LIMIT $3";
    let rows = db.all(sql, (span.start, span.end, limit))?.into_iter();
    Ok(rows
        .map(|(line, event_id, field, reason)| RejectedRow { line, event_id, field, reason })
        .collect())
}

fn save_rejections(
    db: &mut Db,
    rows: impl IntoIterator<Item = (Position, RejectedRow)>,
) -> Result<()> {
    let rows =
        rows.into_iter().map(|(at, row)| (at, row.line, row.event_id, row.field, row.reason));
    db.execute_for("INSERT INTO rejections {rows}", rows).map(drop)
}
