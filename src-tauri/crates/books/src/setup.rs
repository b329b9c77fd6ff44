//! Applying a setup file, and loading the setup.

use std::path::Path;
use std::sync::{Arc, Mutex};

use einmal_billing::calendar::Period;
use einmal_billing::retroactive::{Difference, Priced};
use einmal_billing::setup::{Entry, Mistake, Setup, Step};
use einmal_formats::pdf;
use einmal_formats::setup::SetupFile;
use itertools::Itertools;
use serde::Serialize;
use ts_rs::TS;

use crate::audit::{self, Action};
use crate::error::{self, Code, Error, Result};
use crate::store::{Db, Json, unpoisoned};
use crate::survey::{Reach, Survey};
use crate::{Books, Caller};

#[derive(Clone, Debug, Serialize, TS)]
pub struct SetupApplied {
    pub revision: u64,
    /// How many entries were added or updated.
    pub changed: usize,
    /// What a retroactive change does to documents that are issued.
    pub differences: Vec<Difference>,
}

#[derive(Clone, Default)]
pub(crate) struct Revision {
    pub number: u64,
    pub setup: Arc<Setup>,
}

/// Spares each use case the parsing of thousands of customers.
#[derive(Default)]
pub(crate) struct Cache(Mutex<Revision>);

impl Cache {
    pub fn load(&self, db: &mut Db) -> Result<Revision> {
        let number = db.one("SELECT COALESCE(MAX(revision), 0) FROM setup_entries", ())?;
        let mut cached = unpoisoned(&self.0);
        if cached.number != number {
            let entries = db.all("SELECT body FROM setup_entries ORDER BY revision", ())?;
            let setup = Setup::default().with(entries.into_iter().map(|Json::<Entry>(it)| it));
            *cached = Revision { number, setup: Arc::new(setup) };
        }
        Ok(cached.clone())
    }
}

impl Books {
    pub(crate) fn setup(&self, db: &mut Db) -> Result<Arc<Setup>> {
        Ok(self.setup.load(db)?.setup)
    }

    /// Adds and updates by id, all or nothing. A change to what is owed on an issued document
    /// needs a `retroactive` reason.
    pub fn apply_setup(
        &self,
        caller: &Caller,
        path: &Path,
        retroactive: Option<&str>,
    ) -> Result<SetupApplied> {
        let reason = retroactive.map(error::reason).transpose()?;
        let _imports = self.await_imports(caller)?;
        self.store.write(|db| {
            let applied = self.change_setup(db, caller, path, reason)?;
            if reason.is_none() && !applied.differences.is_empty() {
                return Err(reaches_into_the_past(&applied.differences));
            }
            Ok(applied)
        })
    }

    /// What applying the file would change, with its differences to issued documents.
    pub fn preview_setup(&self, caller: &Caller, path: &Path) -> Result<SetupApplied> {
        self.catch_up(caller)?;
        self.store.rehearse(|db| self.change_setup(db, caller, path, None))
    }

    fn change_setup(
        &self,
        db: &mut Db,
        caller: &Caller,
        path: &Path,
        reason: Option<&str>,
    ) -> Result<SetupApplied> {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let invalid = |problems: Vec<String>| {
            let lines = problems.iter().map(|problem| format!("{name}, {problem}")).collect_vec();
            Error::new(Code::InvalidSetup, listed(&lines)).next("Nothing was changed.")
        };
        let bytes = std::fs::read(path).map_err(|problem| Error::file(path, problem))?;
        let file = SetupFile::new(&bytes);
        let mut change = file.change().map_err(|problem| invalid(vec![problem]))?;
        if let Some(logo) = change.seller.as_mut().and_then(|seller| seller.logo.as_mut()) {
            let image = read_logo(&path.with_file_name(&logo)).map_err(|message| {
                let path = ["seller", "logo"].map(|key| Step::Key(key.into())).into();
                invalid(file.explain(&[Mistake { path, message }]))
            })?;
            *logo = blake3::hash(&image).to_string();
            db.execute(
                "INSERT INTO images VALUES ($1, $2) ON CONFLICT DO NOTHING",
                (&*logo, image),
            )?;
        }

        let current = self.setup.load(db)?;
        let (setup, entries) = (current.setup.changed_by(change))
            .map_err(|mistakes| invalid(file.explain(&mistakes)))?;
        let changed = entries.len();
        if changed == 0 {
            return Ok(SetupApplied { revision: current.number, changed, differences: vec![] });
        }
        keep_what_is_fixed(db, &current.setup, &setup)?;
        let next = Revision { number: current.number + 1, setup: Arc::new(setup) };
        let differences = differences(db, caller, &current, &next)?;
        let rows = entries.iter().map(|entry| (next.number, entry.kind(), entry.id(), Json(entry)));
        db.execute_for("INSERT INTO setup_entries {rows}", rows)?;
        let action = Action::new("setup", next.number).sealing(revision_digest(db, next.number)?);
        audit::record(db, caller, [action.because(reason.unwrap_or(&name))])?;
        Ok(SetupApplied { revision: next.number, changed, differences })
    }
}

fn read_logo(path: &Path) -> std::result::Result<Vec<u8>, String> {
    let image = std::fs::read(path).map_err(|problem| format!("{}: {problem}", path.display()))?;
    pdf::check_logo(&image).map_err(|problem| problem.to_string())?;
    Ok(image)
}

pub(crate) fn revision_digest(db: &mut Db, revision: u64) -> Result<String> {
    let sql = "SELECT body FROM setup_entries WHERE revision = $1 ORDER BY kind, id";
    Ok(audit::digest(db.all::<String>(sql, revision)?.iter().map(String::as_bytes)))
}

fn keep_what_is_fixed(db: &mut Db, old: &Setup, new: &Setup) -> Result<()> {
    let refuse =
        |cause: String| Err(Error::new(Code::InvalidSetup, cause).next("Nothing was changed."));
    let has_events = db.optional::<i64>("SELECT 1 FROM batches WHERE events > 0 LIMIT 1", ())?;
    if has_events.is_some() && old.calendar() != new.calendar() {
        let zone = old.seller.time_zone;
        return refuse(format!("seller.time_zone must stay {zone}: the first event fixed it."));
    }
    let has_postings = db.optional::<i64>("SELECT 1 FROM postings LIMIT 1", ())?;
    if has_postings.is_some() && old.accounts() != new.accounts() {
        return refuse(
            "datev.chart and datev.account_length are fixed by the first posting.".into(),
        );
    }
    Ok(())
}

/// Prices every scope that has a document under both setups.
fn differences(
    db: &mut Db,
    caller: &Caller,
    old: &Revision,
    new: &Revision,
) -> Result<Vec<Difference>> {
    let periods: Vec<Period> = db.all("SELECT DISTINCT period FROM documents", ())?;
    let mut priced_under = |revision: &Revision| -> Result<Vec<Priced>> {
        let survey = Survey::take(db, caller, revision.clone(), Reach::Periods(&periods))?;
        survey.map(db, caller, survey.scopes().filter(|it| survey.has_documents(it)), Priced::of)
    };
    let (before, after) = (priced_under(old)?, priced_under(new)?);
    Ok(before.iter().zip(&after).flat_map(|(before, after)| before.differences(after)).collect())
}

fn reaches_into_the_past(differences: &[Difference]) -> Error {
    let lines = differences.iter().map(|it| {
        format!(
            "  {}, {}, {}: {} → {} {}",
            it.customer_name, it.period, it.name, it.before, it.after, it.currency
        )
    });
    let cause = format!(
        "This would change what is owed for periods that are already invoiced:\n{}",
        listed(&lines.collect_vec())
    );
    Error::new(Code::RetroactiveChange, cause).next(
        "For a new price from a later day, add a contract version. To correct those invoices, or \
         to change or end what was billed in advance, apply the change as retroactive, with a reason.",
    )
}

fn listed(lines: &[String]) -> String {
    const SHOWN: usize = 20;
    let more = (lines.len() > SHOWN).then(|| format!("and {} more", lines.len() - SHOWN));
    lines.iter().take(SHOWN).chain(&more).join("\n")
}
