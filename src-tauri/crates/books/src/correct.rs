//! Manual credits and cancellations, and what a person can do with a draft.

use einmal_billing::assess::Facts;
use einmal_billing::decision::{Correction, Decision, Request};
use einmal_billing::digest;
use einmal_billing::draft::hold::{self, Hold};
use einmal_billing::draft::{Draft, request};
use einmal_billing::history::History;
use einmal_billing::money::Money;
use einmal_billing::rating::Owed;
use serde::Deserialize;
use ts_rs::TS;

use crate::audit::{self, Action};
use crate::documents::{self, DocumentView};
use crate::error::{self, Code, Error, Result};
use crate::store::{Db, Json};
use crate::survey::Reach;
use crate::{Books, Caller, decisions};

#[derive(Clone, Debug, Deserialize, TS)]
pub struct Credit {
    pub number: String,
    /// Counted from 1.
    pub line: usize,
    /// Net.
    pub amount: Money,
    pub reason: String,
    /// The same key, or with none the same request, gives the same document again.
    pub key: Option<String>,
}

#[derive(Clone, Debug, Deserialize, TS)]
pub struct Cancel {
    pub number: String,
    pub reason: String,
    /// Frees the units, so that the next run drafts a new invoice.
    pub reissue: bool,
}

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
    pub fn credit(&self, caller: &Caller, credit: &Credit) -> Result<DocumentView> {
        let Credit { number, line, amount, reason, key } = credit;
        let correction = Correction::Credit { line: *line, amount: *amount };
        let key = match key {
            Some(key) => format!("credit {key}"),
            None => digest::id("credit", &(number, &correction, reason.trim())),
        };
        self.request(caller, key, number, reason, correction)
    }

    pub fn cancel(&self, caller: &Caller, cancel: &Cancel) -> Result<DocumentView> {
        let Cancel { number, reason, reissue } = cancel;
        self.request(
            caller,
            format!("cancel {number}"),
            number,
            reason,
            Correction::Cancel { reissue: *reissue },
        )
    }

    fn request(
        &self,
        caller: &Caller,
        key: String,
        number: &str,
        reason: &str,
        correction: Correction,
    ) -> Result<DocumentView> {
        let reason = error::reason(reason)?.to_owned();
        self.finish_abandoned_imports(caller)?;
        self.store.write(|db| {
            let setup = self.setup(db)?;
            let scope = documents::scope_of(db, number)?
                .ok_or_else(|| Error::not_found("invoice", number))?;
            let (draft, earlier) = request_with_key(db, &key)?;
            if let Some(earlier) = earlier {
                if earlier.invoice != number || earlier.correction != correction {
                    return Err(asked_otherwise(&earlier));
                }
                audit::prevented(db, caller, "correction", &draft)?;
                return documents::view(db, &setup, &draft);
            }
            let request = Request {
                draft: draft.clone(),
                key,
                invoice: number.into(),
                reason: reason.clone(),
                correction,
            };
            let (issued, decisions) =
                (documents::issued_in(db, &scope)?, decisions::of(db, &scope)?);
            let mut history = History::new(&issued, &decisions);
            history.add_open_requests(&scope);
            request::document(&scope, &request, &history)
                .map_err(|refusal| Error::new(Code::CorrectionRefused, refusal.to_string()))?;
            decisions::record(db, caller, &scope, &draft, &Decision::Request(request), &reason)?;
            self.redraft(db, caller, &[scope])?;
            documents::view(db, &setup, &draft)
        })
    }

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
            let (owed, mut history) = (facts.owed(), History::new(facts.issued, facts.decisions));
            history.add_open_requests(facts.scope);
            let offsets = holds.iter().filter_map(|hold| {
                let Hold::ManualCredit { unit, amount: manual } = hold else { return None };
                let priced: Money = owed.iter().filter(|it| it.unit == *unit).map(Owed::net).sum();
                // The draft may have shrunk to what stands, so its amount is no measure. Offset
                // all of the manual credit, less what would then be billed again.
                let too_much = history.difference(unit, priced + *manual).max(Money::ZERO);
                Some((unit.clone(), *manual - too_much))
            });
            let amounts: Vec<_> = offsets.collect();
            if amounts.is_empty() {
                return refuse(
                    "This draft is not held for a manual credit, so there is nothing to offset.",
                );
            }
            Ok(vec![Decision::Offset { draft, amounts }])
        }
    }
}

fn discard_key(draft: &str) -> String {
    format!("discard {draft}")
}

/// The id of the key's draft, and the request if it was made before. A discard frees the key.
fn request_with_key(db: &mut Db, key: &str) -> Result<(String, Option<Request>)> {
    let mut decision =
        |key: &str| db.optional::<Json<Decision>>("SELECT body FROM decisions WHERE key = $1", key);
    let mut discarded = 0_u32;
    loop {
        let draft = digest::id("doc", &(key, discarded));
        match decision(&draft)? {
            Some(_) if decision(&discard_key(&draft))?.is_some() => discarded += 1,
            Some(Json(Decision::Request(request))) => return Ok((draft, Some(request))),
            _ => return Ok((draft, None)),
        }
    }
}

fn asked_otherwise(earlier: &Request) -> Error {
    let Request { invoice, correction, .. } = earlier;
    let cause = match correction {
        Correction::Credit { line, amount } => {
            format!("This key was used to credit {amount} on line {line} of {invoice}.")
        }
        Correction::Cancel { reissue: true } => {
            format!("{invoice} has a cancellation with reissue.")
        }
        Correction::Cancel { reissue: false } => {
            format!("{invoice} has a cancellation without reissue.")
        }
    };
    Error::new(Code::CorrectionRefused, cause)
}
