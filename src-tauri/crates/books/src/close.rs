//! Closing a month, after which it takes no more postings.

use einmal_billing::calendar::Period;
use itertools::Itertools;
use serde::Serialize;
use ts_rs::TS;

use crate::audit::{self, Action};
use crate::error::{self, Code, Error, Result};
use crate::run::{self, OpenWork};
use crate::store::Db;
use crate::{Books, Caller};

#[derive(Clone, Debug, Serialize, TS)]
pub struct Closed {
    pub period: Period,
    pub already_closed: bool,
    /// What the reason overrode.
    pub overridden: Vec<Blocker>,
}

/// What stands in the way of closing a month.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct Blocker {
    pub kind: BlockerKind,
    pub text: String,
    /// Whether a reason lets the month close all the same.
    pub overridable: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum BlockerKind {
    NotOver,
    EarlierMonthOpen,
    Drafts,
    OpenAlerts,
    UnassignedUsage,
    FailedCheck,
}

impl Blocker {
    fn new(kind: BlockerKind, text: String) -> Self {
        use BlockerKind::{Drafts, OpenAlerts, UnassignedUsage};
        Self { kind, text, overridable: matches!(kind, Drafts | OpenAlerts | UnassignedUsage) }
    }
}

pub(crate) fn closed_through(db: &mut Db) -> Result<Option<Period>> {
    db.one("SELECT MAX(month) FROM closings", ())
}

impl Books {
    /// Runs the month first. Earlier months with nothing in them close with it.
    pub fn close(&self, caller: &Caller, month: Period, reason: Option<&str>) -> Result<Closed> {
        let reason = reason.map(error::reason).transpose()?;
        let _imports = self.await_imports(caller)?;
        // The run is kept even if the month cannot close, so that its drafts can be seen to.
        self.store.write(|db| {
            if Some(month) <= closed_through(db)? {
                return Ok(Ok(Closed {
                    period: month,
                    already_closed: true,
                    overridden: Vec::new(),
                }));
            }
            if month < self.setup(db)?.calendar().period(caller.now) {
                self.run_through(db, caller, month)?;
            }
            let mut blockers = self.blockers(db, caller, month)?;
            if blockers.iter().all(|it| it.kind != BlockerKind::NotOver) {
                let failed =
                    self.run_checks(db, caller, Some(month))?.into_iter().filter(|it| !it.ok);
                blockers.extend(failed.map(|check| {
                    Blocker::new(
                        BlockerKind::FailedCheck,
                        format!("The check {} fails.", check.name),
                    )
                }));
            }
            if blockers.iter().any(|blocker| !blocker.overridable || reason.is_none()) {
                return Ok(Err(refusal(month, &blockers)));
            }
            let sql = "INSERT INTO closings VALUES ($1, $2, $3, $4)";
            db.execute(sql, (month, caller.now, &caller.actor, reason))?;
            audit::record(
                db,
                caller,
                [Action::new("close", month).because(reason.unwrap_or_default())],
            )?;
            Ok(Ok(Closed { period: month, already_closed: false, overridden: blockers }))
        })?
    }

    /// As of the last run, and without the checks.
    pub(crate) fn blockers(
        &self,
        db: &mut Db,
        caller: &Caller,
        month: Period,
    ) -> Result<Vec<Blocker>> {
        let mut blockers = Vec::new();
        if month >= self.setup(db)?.calendar().period(caller.now) {
            blockers.push(Blocker::new(BlockerKind::NotOver, format!("{month} is not over.")));
        }
        let closed = closed_through(db)?;
        let mut earlier = run::known_periods(db)?;
        earlier.extend(db.all::<Period>("SELECT DISTINCT month FROM postings", ())?);
        for earlier in earlier.into_iter().filter(|it| Some(*it) > closed && *it < month) {
            let posted =
                db.optional::<i64>("SELECT 1 FROM postings WHERE month = $1 LIMIT 1", earlier)?;
            let OpenWork { drafts, alerts, unassigned, .. } = OpenWork::of(db, earlier)?;
            if posted.is_some() || drafts + alerts + unassigned > 0 {
                let text = format!("{earlier} is still open, and must be closed first.");
                blockers.push(Blocker::new(BlockerKind::EarlierMonthOpen, text));
                break;
            }
        }
        let OpenWork { drafts, alerts, unassigned, .. } = OpenWork::of(db, month)?;
        for (kind, count, one, many) in [
            (BlockerKind::OpenAlerts, alerts, "alert is open", "alerts are open"),
            (
                BlockerKind::UnassignedUsage,
                unassigned,
                "event is unassigned",
                "events are unassigned",
            ),
            (BlockerKind::Drafts, drafts, "draft is not issued", "drafts are not issued"),
        ] {
            if count > 0 {
                let text = format!("{count} {}.", if count == 1 { one } else { many });
                blockers.push(Blocker::new(kind, text));
            }
        }
        Ok(blockers)
    }
}

fn refusal(month: Period, blockers: &[Blocker]) -> Error {
    let causes = blockers.iter().map(|blocker| &blocker.text).join(" ");
    let refusal = Error::new(Code::CloseRefused, format!("{month} cannot be closed. {causes}"));
    if blockers.iter().all(|blocker| blocker.overridable) {
        refusal.next("See to that first, or give a reason for closing all the same.")
    } else {
        refusal
    }
}
