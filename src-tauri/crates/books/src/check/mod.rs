//! Checks reconcile the books by key, to the cent, and name the records at fault.

mod billing;
mod records;

use einmal_billing::calendar::Period;
use serde::Serialize;
use ts_rs::TS;

use crate::store::Db;
use crate::{Books, Caller, Result};

/// A check lists this many findings, and then says how many more there are.
const SHOWN: usize = 100;

#[derive(Clone, Debug, Serialize, TS)]
pub struct Check {
    pub name: String,
    /// What holds if it passes.
    pub title: String,
    pub ok: bool,
    pub findings: Vec<String>,
    /// These only inform.
    pub notes: Vec<String>,
}

impl Check {
    fn new(name: &str, title: &str, findings: Vec<String>) -> Self {
        let (name, title, ok) = (name.to_owned(), title.to_owned(), findings.is_empty());
        Self { name, title, ok, findings: shortened(findings), notes: Vec::new() }
    }

    fn noting(self, notes: Vec<String>) -> Self {
        Self { notes: shortened(notes), ..self }
    }
}

fn shortened(mut lines: Vec<String>) -> Vec<String> {
    if lines.len() > SHOWN {
        let more = format!("and {} more", lines.len() - SHOWN);
        lines.splice(SHOWN.., [more]);
    }
    lines
}

impl Books {
    /// Covers the periods that have been run, or one of them.
    pub fn check(&self, caller: &Caller, period: Option<Period>) -> Result<Vec<Check>> {
        self.catch_up(caller)?;
        self.store.read(|db| self.run_checks(db, caller, period))
    }

    pub(crate) fn run_checks(
        &self,
        db: &mut Db,
        caller: &Caller,
        period: Option<Period>,
    ) -> Result<Vec<Check>> {
        let revision = self.setup.load(db)?;
        let periods =
            db.all("SELECT period FROM periods_run WHERE $1 IS NULL OR period = $1", period)?;
        let mut checks = vec![records::events(db)?];
        checks.extend(records::documents(db, &revision.setup, period)?);
        checks.extend(billing::units(db, caller, revision, &periods)?);
        checks.extend([records::numbers(db)?, records::audit_log(db)?]);
        Ok(checks)
    }
}
