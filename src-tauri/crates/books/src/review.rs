//! Confirming and dismissing alerts.

use einmal_billing::alert::{AlertKind, Case, Finding};
use einmal_billing::calendar::Period;
use einmal_billing::decision::{Decision, Ruling, Verdict};
use einmal_billing::usage::{Position, Scope};
use foldhash::HashSet;
use itertools::Itertools;
use serde::Deserialize;
use ts_rs::TS;

use crate::alerts::{self, Alert, AlertStatus, Stored};
use crate::error::{self, Code, Error, Result};
use crate::events::Records;
use crate::store::Db;
use crate::survey::Reach;
use crate::{Books, Caller, audit, decisions, drafts};

#[derive(Clone, Debug, Deserialize, TS)]
pub struct Review {
    pub alerts: Vec<String>,
    pub verdict: Verdict,
    /// Decides only the groups with one of these event ids. The others stay open, in a new alert.
    #[serde(default)]
    pub events: Vec<String>,
    /// The evidence of the alerts as the person saw it. Without it, that of the last run counts.
    #[serde(default)]
    pub seen: Vec<String>,
}

impl Books {
    /// Drafts the corrections that follow, and issues nothing.
    pub fn review(&self, caller: &Caller, review: &Review) -> Result<Vec<Alert>> {
        let (status, reason) = match &review.verdict {
            Verdict::Confirm { cause } => {
                let cause = serde_json::to_string(cause)?;
                (AlertStatus::Confirmed, format!("confirmed: {}", cause.trim_matches('"')))
            }
            Verdict::Dismiss { reason } => {
                (AlertStatus::Dismissed, format!("dismissed: {}", error::reason(reason)?))
            }
        };
        self.finish_abandoned_imports(caller)?;
        self.store.write(|db| {
            let mut open = Vec::new();
            for id in review.alerts.iter().unique() {
                let alert = alerts::load(db, id)?;
                match alert.status {
                    AlertStatus::Open => open.push(alert),
                    same if same == status => audit::prevented(db, caller, "decision", id)?,
                    other => return Err(already(id, other)),
                }
            }
            let findings = self.findings(db, caller, &open, review)?;
            let decided = open.iter().map(|alert| &alert.scope).zip(&findings).collect_vec();
            let setup = self.setup(db)?;
            alerts::write(db, caller, &setup, &decided, status)?;
            let mut scopes = open.iter().map(|alert| alert.scope.clone()).collect_vec();
            scopes.extend(self.scopes_of_versions(db, &findings)?);
            for (Stored { id, scope, .. }, finding) in open.iter().zip(findings) {
                let Finding { kind, metric, cases, overlap, .. } = finding;
                if overlap.is_some() {
                    scopes.extend(drafts::later_scopes(db, scope)?);
                }
                let (verdict, pair) = (review.verdict.clone(), overlap.map(|it| it.pair));
                let ruling = Ruling { alert: id.clone(), kind, metric, verdict, cases, pair };
                decisions::record(db, caller, scope, id, &Decision::Ruling(ruling), &reason)?;
            }
            if !open.is_empty() {
                self.redraft_usage(db, caller, &scopes)?;
            }
            let stored =
                review.alerts.iter().unique().map(|id| alerts::load(db, id)).try_collect()?;
            self.alert_views(db, stored)
        })
    }

    /// A version can lie in another customer or period than its event.
    fn scopes_of_versions(&self, db: &mut Db, findings: &[Finding]) -> Result<Vec<Scope>> {
        let conflicts = findings.iter().filter(|finding| finding.kind == AlertKind::Conflict);
        let versions =
            conflicts.flat_map(|it| &it.cases).flat_map(|case| case.others.clone()).collect_vec();
        let (setup, records) = (self.setup(db)?, Records::load(db, versions.iter().copied())?);
        let run: Vec<Period> = db.all("SELECT period FROM periods_run", ())?;
        let scopes = versions.iter().map(|at| Ok(Scope::of(records.event(*at)?, &setup)));
        scopes.filter_ok(|scope| run.contains(&scope.period)).collect()
    }

    /// Finds each alert again, so that the decision covers what is there and no more than was seen.
    fn findings(
        &self,
        db: &mut Db,
        caller: &Caller,
        open: &[Stored],
        review: &Review,
    ) -> Result<Vec<Finding>> {
        let sql = "SELECT position FROM event_keys WHERE event_id IN ({rows})";
        let named: HashSet<Position> = db.all_for(sql, &review.events)?.into_iter().collect();
        let chosen = |case: &Case| {
            case.members().chain(case.in_question().iter().copied()).any(|at| named.contains(&at))
        };

        let scopes: Vec<Scope> = open.iter().map(|alert| alert.scope.clone()).collect();
        let survey = self.survey(db, caller, Reach::Scopes(&scopes))?;
        let found = survey.map(db, caller, &scopes, |facts| {
            (
                facts.findings_among(|_| true),
                (!review.events.is_empty()).then(|| facts.findings_among(chosen)),
            )
        })?;
        let findings = open.iter().zip(found).map(|(alert, (all, some))| {
            let (id, evidence) = (&alert.id, &alert.body.evidence);
            let as_seen = review.seen.is_empty() || review.seen.contains(evidence);
            let whole =
                all.into_iter().find(|it| it.id == *id && it.evidence() == *evidence && as_seen);
            let whole = whole.ok_or_else(|| {
                Error::new(Code::Stale, format!("The evidence of {id} has changed."))
                    .next("Run its period again, and look at the alert once more.")
            })?;
            some.map_or(Ok(whole), |some| {
                let cause = format!("{id} has none of the events {}.", review.events.join(", "));
                some.into_iter().find(|it| it.id == *id).ok_or(Error::new(Code::NotFound, cause))
            })
        });
        findings.collect()
    }
}

fn already(id: &str, status: AlertStatus) -> Error {
    let state = match status {
        AlertStatus::Confirmed => "was already confirmed",
        AlertStatus::Dismissed => "was already dismissed",
        AlertStatus::Open | AlertStatus::Gone => "is gone: its evidence went away",
    };
    Error::new(Code::AlreadyDecided, format!("The alert {id} {state}."))
}
