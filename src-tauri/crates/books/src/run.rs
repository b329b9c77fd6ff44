//! A run: looks for duplicates, then drafts what is owed and not yet billed.

use std::collections::BTreeSet;

use einmal_billing::assess::Assessment;
use einmal_billing::calendar::Period;
use einmal_billing::draft::Draft;
use einmal_billing::usage::Scope;
use itertools::Itertools;
use serde::Serialize;
use ts_rs::TS;

use crate::audit::{self, Action};
use crate::error::{Code, Error, Result};
use crate::store::{Db, Json};
use crate::survey::{Reach, Survey};
use crate::{Books, Caller, alerts};

/// The counts are of all that stands in the periods that were run, changed by this run or not.
#[derive(Clone, Debug, Serialize, TS)]
pub struct RunReport {
    pub run_id: String,
    pub drafts: u64,
    pub held: u64,
    pub open_alerts: u64,
    /// Counts events.
    pub unassigned: u64,
}

pub(crate) fn run_id(run: u64) -> String {
    format!("run_{run}")
}

impl Books {
    /// Without a period, runs all up to the current one.
    pub fn run(&self, caller: &Caller, period: Option<Period>) -> Result<RunReport> {
        self.catch_up(caller)?;
        self.store.write(|db| {
            let current = self.setup(db)?.calendar().period(caller.now);
            match period {
                None => self.run_through(db, caller, current),
                Some(period) if period <= current => self.run_periods(db, caller, &[period]),
                Some(period) => {
                    Err(Error::new(Code::InvalidDate, format!("{period} has not begun.")))
                }
            }
        })
    }

    pub(crate) fn run_through(
        &self,
        db: &mut Db,
        caller: &Caller,
        last: Period,
    ) -> Result<RunReport> {
        let survey = self.survey(db, caller, Reach::Periods(&[]))?;
        let mut periods = known_periods(db)?;
        periods.extend(survey.amended_periods().chain([last]));
        periods.extend(survey.setup.seller.bill_from.iter().flat_map(|first| first.through(last)));
        self.run_periods(db, caller, &periods.range(..=last).copied().collect_vec())
    }

    pub(crate) fn run_periods(
        &self,
        db: &mut Db,
        caller: &Caller,
        periods: &[Period],
    ) -> Result<RunReport> {
        let run = start(db, caller)?;
        let mut survey = self.survey(db, caller, Reach::Periods(periods))?;
        survey.extend(db, Reach::Scopes(&survey.homes_of_strays()))?;
        refresh(db, caller, run, &survey)?;
        let saw = inputs(db)?;
        let rows = periods.iter().map(|period| (*period, saw));
        db.execute_for("INSERT OR REPLACE INTO periods_run {rows}", rows)?;

        let mut report =
            RunReport { run_id: run_id(run), drafts: 0, held: 0, open_alerts: 0, unassigned: 0 };
        for period in periods {
            let open = OpenWork::of(db, *period)?;
            report.drafts += open.drafts;
            report.held += open.held;
            report.open_alerts += open.alerts;
            report.unassigned += open.unassigned;
        }
        let action = Action::new("run", &report.run_id).because(periods.iter().join(", "));
        audit::record(db, caller, [action])?;
        Ok(report)
    }

    /// A run of these scopes alone, after a decision on them.
    pub(crate) fn redraft(&self, db: &mut Db, caller: &Caller, scopes: &[Scope]) -> Result<()> {
        let run = start(db, caller)?;
        let survey = self.survey(db, caller, Reach::Scopes(scopes))?;
        refresh(db, caller, run, &survey)
    }
}

/// The periods that have usage or were run.
pub(crate) fn known_periods(db: &mut Db) -> Result<BTreeSet<Period>> {
    // Hops from period to period, where DISTINCT would read the whole index.
    let sql = "WITH RECURSIVE used (period) AS (
                 SELECT MIN(period) FROM usage_blocks
                 UNION ALL SELECT (SELECT MIN(period) FROM usage_blocks WHERE period > used.period)
                 FROM used WHERE period IS NOT NULL)
               SELECT period FROM used WHERE period IS NOT NULL
               UNION SELECT period FROM periods_run";
    Ok(db.all(sql, ())?.into_iter().collect())
}

/// What a person still has to see to in a period, as of its last run.
pub(crate) struct OpenWork {
    pub drafts: u64,
    pub held: u64,
    pub alerts: u64,
    pub unassigned: u64,
}

impl OpenWork {
    pub fn of(db: &mut Db, period: Period) -> Result<Self> {
        let (drafts, held, alerts, unassigned) = db.one(
            "SELECT (SELECT COUNT(*) FROM drafts WHERE period = $1),
                    (SELECT COUNT(*) FROM drafts WHERE period = $1 AND held = 1),
                    (SELECT COUNT(*) FROM alerts WHERE period = $1 AND status = 'open'),
                    (SELECT CAST(COALESCE(SUM(unassigned_events), 0) AS BIGINT)
                     FROM assessments WHERE period = $1)",
            period,
        )?;
        Ok(Self { drafts, held, alerts, unassigned })
    }
}

/// Grows whenever usage, setup or a cancellation gives a run something new to look at.
fn inputs(db: &mut Db) -> Result<u64> {
    db.one(
        "SELECT (SELECT COALESCE(MAX(id), 0) FROM batches) + (SELECT COUNT(*) FROM withdrawals)
              + (SELECT COALESCE(MAX(revision), 0) FROM setup_entries)
              + (SELECT COUNT(*) FROM documents WHERE kind = 'cancellation')",
        (),
    )
}

/// Whether a run of all periods could draft something new.
pub(crate) fn is_due(db: &mut Db, current: Period) -> Result<bool> {
    let (saw, last): (Option<u64>, Option<Period>) =
        db.one("SELECT MIN(saw), MAX(period) FROM periods_run", ())?;
    let now = inputs(db)?;
    Ok(now > 0 && (saw != Some(now) || last < Some(current)))
}

fn start(db: &mut Db, caller: &Caller) -> Result<u64> {
    db.one("INSERT INTO runs (at, actor) VALUES ($1, $2) RETURNING id", (caller.now, &caller.actor))
}

/// Assesses the scopes that have changed, and replaces their drafts and alerts.
fn refresh(db: &mut Db, caller: &Caller, run: u64, survey: &Survey) -> Result<()> {
    let scopes = survey.changed().collect_vec();
    let assessments = survey.map(db, caller, scopes.iter().copied(), |facts| facts.assess())?;
    let assessed: Vec<(&Scope, Assessment)> = scopes.into_iter().zip(assessments).collect();
    alerts::save(db, caller, &survey.setup, &assessed)?;

    let keys = assessed.iter().map(|(scope, _)| (scope.period, &scope.customer));
    let sql = "DELETE FROM drafts WHERE rowid IN (SELECT d.rowid FROM ({rows}) AS s
               CROSS JOIN drafts d ON period = s.column1 AND customer = s.column2)";
    db.execute_for(sql, keys)?;
    let drafts = assessed.iter().flat_map(|(_, assessment)| assessment.drafts.iter().enumerate());
    let rows = drafts.map(|(place, draft)| {
        let Draft { document: it, due_at, holds } = draft;
        let (net, held) = (it.kind.signed(it.net_in_euros()), !holds.is_empty());
        (&it.id, it.period, &it.customer, place, run, net, held, *due_at, Json(draft))
    });
    db.execute_for("INSERT INTO drafts {rows}", rows)?;

    let rows = assessed.iter().map(|(scope, Assessment { unassigned, .. })| {
        let events: u64 = unassigned.iter().map(|unassigned| unassigned.events).sum();
        let fingerprint = survey.fingerprint(scope);
        (scope.period, &scope.customer, fingerprint, events, Json(unassigned))
    });
    db.execute_for("INSERT OR REPLACE INTO assessments {rows}", rows).map(drop)
}
