//! Each month's state, totals and next step, as of its last run.

use einmal_billing::calendar::{Day, Instant, Period};
use einmal_billing::money::Money;
use einmal_billing::rating::Unassigned;
use serde::Serialize;
use ts_rs::TS;

use crate::close::{self, Blocker};
use crate::run::{self, OpenWork};
use crate::store::{Db, Json};
use crate::{Books, Caller, Result, export};

#[derive(Clone, Debug, Serialize, TS)]
pub struct Overview {
    pub company: Option<String>,
    pub time_zone: String,
    pub today: Day,
    pub customers: usize,
    pub bill_from: Option<Period>,
    /// Whether usage or setup have changed since the last run of all periods.
    pub needs_run: bool,
    /// How many events came again and were not counted again.
    pub repeats_prevented: u64,
    /// The newest first.
    pub periods: Vec<PeriodSummary>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct PeriodSummary {
    pub period: Period,
    pub state: PeriodState,
    pub next_step: NextStep,
    /// All amounts are net, and in euros.
    pub invoiced: Money,
    pub credited: Money,
    /// Invoiced less credited.
    pub billed: Money,
    /// What issuing all drafts would add. Drafted credits lower it.
    pub drafted: Money,
    pub at_stake: Money,
    pub documents: u64,
    pub drafts: u64,
    pub held: u64,
    /// Drafts that are due and not held.
    pub ready: u64,
    /// When the first draft that waits for its late window can be issued.
    pub issuable_at: Option<Instant>,
    pub open_alerts: u64,
    pub unassigned: u64,
    pub exported_at: Option<Instant>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum PeriodState {
    Running,
    Open,
    Closed,
    Exported,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum NextStep {
    Run,
    ReviewAlerts,
    Issue,
    AssignUsage,
    SeeHeldDrafts,
    Wait,
    Close,
    Export,
    Done,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct PeriodDetail {
    pub summary: PeriodSummary,
    /// Empty once it is closed. Closing also runs the checks.
    pub blockers: Vec<Blocker>,
    pub unassigned: Vec<UnassignedUsage>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct UnassignedUsage {
    pub period: Period,
    #[serde(flatten)]
    pub usage: Unassigned,
    pub text: String,
}

impl Books {
    pub fn overview(&self, caller: &Caller) -> Result<Overview> {
        self.store.read(|db| {
            let setup = self.setup(db)?;
            let today = setup.calendar().day(caller.now);
            let mut periods = run::known_periods(db)?;
            periods.extend(
                setup.seller.bill_from.iter().flat_map(|first| first.through(Period::of(today))),
            );
            periods.extend(db.all::<Period>("SELECT DISTINCT month FROM postings", ())?);
            let summaries =
                periods.into_iter().rev().map(|it| summary(db, caller, it, Period::of(today)));
            Ok(Overview {
                periods: summaries.collect::<Result<_>>()?,
                company: setup.seller.name.clone(),
                time_zone: setup.seller.time_zone.to_string(),
                today,
                customers: setup.customers.len(),
                bill_from: setup.seller.bill_from,
                needs_run: run::is_due(db, Period::of(today))?,
                repeats_prevented: db
                    .one("SELECT CAST(COALESCE(SUM(repeats), 0) AS BIGINT) FROM source_days", ())?,
            })
        })
    }

    pub fn period(&self, caller: &Caller, period: Period) -> Result<PeriodDetail> {
        self.store.read(|db| {
            let current = self.setup(db)?.calendar().period(caller.now);
            let is_closed = Some(period) <= close::closed_through(db)?;
            Ok(PeriodDetail {
                summary: summary(db, caller, period, current)?,
                blockers: if is_closed { Vec::new() } else { self.blockers(db, caller, period)? },
                unassigned: unassigned(db, Some(period))?,
            })
        })
    }

    pub fn unassigned(&self, period: Option<Period>) -> Result<Vec<UnassignedUsage>> {
        self.store.read(|db| unassigned(db, period))
    }
}

fn unassigned(db: &mut Db, period: Option<Period>) -> Result<Vec<UnassignedUsage>> {
    let sql = "SELECT period, unassigned FROM assessments
               WHERE period BETWEEN COALESCE($1, '') AND COALESCE($1, '9') AND unassigned_events > 0";
    let rows = db.all::<(Period, Json<Vec<Unassigned>>)>(sql, period)?.into_iter();
    let usage = rows.flat_map(|(period, Json(all))| {
        all.into_iter().map(move |usage| UnassignedUsage {
            period,
            text: usage.reason.text().into(),
            usage,
        })
    });
    Ok(usage.collect())
}

fn summary(db: &mut Db, caller: &Caller, period: Period, current: Period) -> Result<PeriodSummary> {
    let OpenWork { drafts, held, alerts: open_alerts, unassigned } = OpenWork::of(db, period)?;
    let (documents, invoiced, billed): (u64, Money, Money) = db.one(
        "SELECT COUNT(*), CAST(COALESCE(SUM(CASE WHEN net > 0 THEN net END), 0) AS BIGINT),
                CAST(COALESCE(SUM(net), 0) AS BIGINT)
         FROM documents WHERE period = $1",
        period,
    )?;
    let (drafted, ready, issuable_at): (Money, u64, Option<Instant>) = db.one(
        "SELECT CAST(COALESCE(SUM(net), 0) AS BIGINT),
                COUNT(CASE WHEN held = 0 AND COALESCE(due_at, '') <= $2 THEN 1 END),
                MIN(CASE WHEN due_at > $2 THEN due_at END)
         FROM drafts WHERE period = $1",
        (period, caller.now),
    )?;
    let (at_stake, was_run, has_postings): (Money, bool, bool) = db.one(
        "SELECT (SELECT CAST(COALESCE(SUM(ABS(at_stake)), 0) AS BIGINT) FROM alerts
                 WHERE period = $1 AND status = 'open'),
                (SELECT COUNT(*) FROM periods_run WHERE period = $1),
                (SELECT COUNT(*) FROM (SELECT 1 FROM postings WHERE month = $1 LIMIT 1) AS first)",
        period,
    )?;
    let exported_at = export::first_exported_at(db, period)?;
    let state = match Some(period) <= close::closed_through(db)? {
        true if exported_at.is_some() => PeriodState::Exported,
        true => PeriodState::Closed,
        false if period < current => PeriodState::Open,
        false => PeriodState::Running,
    };
    let steps = [
        (NextStep::Run, !was_run && period <= current && state != PeriodState::Closed),
        (NextStep::ReviewAlerts, open_alerts > 0),
        (NextStep::Issue, ready > 0),
        (NextStep::AssignUsage, unassigned > 0),
        (NextStep::SeeHeldDrafts, held > 0),
        (NextStep::Wait, drafts > 0 || state == PeriodState::Running),
        (NextStep::Close, state == PeriodState::Open),
        (NextStep::Export, state == PeriodState::Closed && has_postings),
    ];
    let next_step =
        steps.into_iter().find(|(_, is_next)| *is_next).map_or(NextStep::Done, |(step, _)| step);
    Ok(PeriodSummary {
        period,
        state,
        next_step,
        invoiced,
        credited: invoiced - billed,
        billed,
        drafted,
        at_stake,
        documents,
        drafts,
        held,
        ready,
        issuable_at,
        open_alerts,
        unassigned,
        exported_at,
    })
}
