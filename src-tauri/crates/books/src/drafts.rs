//! What a person can do with a draft, other than issue it.

use einmal_billing::assess::Facts;
use einmal_billing::decision::Decision;
use einmal_billing::draft::Draft;
use einmal_billing::draft::hold;
use einmal_billing::usage::Scope;
use serde::Deserialize;
use ts_rs::TS;

use crate::audit::{self, Action};
use crate::documents::{self, DocumentView};
use crate::error::{self, Code, Error, Result};
use crate::store::Db;
use crate::survey::Reach;
use crate::{Books, Caller, decisions};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum DraftAction {
    /// Lifts its holds.
    Release,
    /// Leaves its differences unbilled for good.
    Waive,
    /// Credits only what exceeds the manual credits on its units.
    Offset,
    /// Drops it. A run's draft comes back with the next run.
    Discard,
}

impl Books {
    /// Gives the draft as it then stands, if it still does.
    pub fn decide_draft(
        &self,
        caller: &Caller,
        id: &str,
        action: DraftAction,
        reason: &str,
    ) -> Result<Option<DocumentView>> {
        let reason = error::reason(reason)?;
        let name = format!("{action:?}").to_lowercase();
        self.finish_abandoned_imports(caller)?;
        self.store.write(|db| {
            let sql = "SELECT COUNT(*) FROM audit_log WHERE action = $1 AND subject = $2";
            let done_before = db.one::<u64>(sql, (&name, id))? > 0;
            let Some(seen) = documents::draft(db, id)? else {
                return if done_before { Ok(None) } else { Err(Error::not_found("draft", id)) };
            };
            let scope = [seen.document.scope()];
            if action == DraftAction::Discard && seen.document.reason.is_none() {
                db.execute("DELETE FROM drafts WHERE id = $1", id)?;
                let sql =
                    "UPDATE assessments SET fingerprint = 0 WHERE period = $1 AND customer = $2";
                db.execute(sql, (scope[0].period, &scope[0].customer))?;
            } else {
                self.redraft(db, caller, &scope)?;
                if action != DraftAction::Discard
                    && documents::draft(db, id)?.as_ref() != Some(&seen)
                {
                    return Err(Error::new(Code::Stale, format!("The draft {id} is out of date."))
                        .next("Run its period again, and look at it once more."));
                }
                let survey = self.survey(db, caller, Reach::Scopes(&scope))?;
                let mut decided =
                    survey.map(db, caller, &scope, |it| decisions_on(&seen, action, it))?;
                let decided = match decided.remove(0) {
                    Err(_) if done_before => Vec::new(),
                    other => other?,
                };
                for decision in decided {
                    let nth = decisions::of(db, &scope[0])?.len() + 1;
                    let key = if action == DraftAction::Discard {
                        discard_key(id)
                    } else {
                        format!("{name} {id} {nth}")
                    };
                    decisions::record(db, caller, &scope[0], &key, &decision, reason)?;
                }
                self.redraft(db, caller, &scope)?;
            }
            audit::record(db, caller, [Action::new(name, id).because(reason)])?;
            let setup = self.setup(db)?;
            documents::draft(db, id)?.map(|_| documents::view(db, &setup, id)).transpose()
        })
    }

    /// After their usage has changed. A level reaches into the periods that follow.
    pub(crate) fn redraft_usage(
        &self,
        db: &mut Db,
        caller: &Caller,
        scopes: &[Scope],
    ) -> Result<()> {
        let mut reached = scopes.to_vec();
        if self.setup(db)?.level_metrics().next().is_some() {
            for scope in scopes {
                reached.extend(later_scopes(db, scope)?);
            }
        }
        self.redraft(db, caller, &reached)
    }
}

/// The customer's, in the later periods that have been run.
pub(crate) fn later_scopes(db: &mut Db, scope: &Scope) -> Result<Vec<Scope>> {
    let later = db.all("SELECT period FROM periods_run WHERE period > $1", scope.period)?;
    Ok(later.into_iter().map(|period| Scope { period, ..scope.clone() }).collect())
}

fn decisions_on(
    Draft { document, holds, .. }: &Draft,
    action: DraftAction,
    facts: &Facts,
) -> Result<Vec<Decision>> {
    let draft = document.id.clone();
    let refuse = |cause: &str| Err(Error::new(Code::InvalidRequest, cause));
    match action {
        DraftAction::Discard => Ok(vec![Decision::Discard { draft }]),
        DraftAction::Release => match holds.iter().find(|hold| !hold.can_be_released()) {
            Some(hold) => refuse(&format!("This draft cannot be released: {hold}")),
            None => Ok(holds.iter().map(|hold| hold::release(document, hold)).collect()),
        },
        DraftAction::Waive if document.reason.is_some() => {
            refuse("Only a run's draft can be waived. Discard this one to take it back.")
        }
        DraftAction::Waive => Ok(vec![Decision::Waive { draft, amounts: document.charges() }]),
        DraftAction::Offset => {
            let amounts = hold::offsets(holds, facts);
            if amounts.is_empty() {
                return refuse(
                    "This draft is not held for a manual credit, so there is nothing to offset.",
                );
            }
            Ok(vec![Decision::Offset { draft, amounts }])
        }
    }
}

pub(crate) fn discard_key(draft: &str) -> String {
    format!("discard {draft}")
}
