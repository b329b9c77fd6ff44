//! Adjusting an event by hand. It is one more event, which names the first.

use einmal_billing::digest;
use einmal_billing::event::{Event, Properties};
use einmal_billing::usage::{Position, Scope};
use einmal_formats::events::Row;
use itertools::Itertools;
use rust_decimal::{Decimal, dec};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::audit::{self, Action};
use crate::documents::{self, DocumentView};
use crate::error::{self, Code, Error, Result};
use crate::events::{self, Records};
use crate::ingest::{self, ReadOptions, Request};
use crate::store::Db;
use crate::survey::Reach;
use crate::{Books, Caller};

#[derive(Clone, Debug, Deserialize, TS)]
pub struct Adjust {
    pub event_id: String,
    /// These two are needed only where several events have the id.
    pub source: Option<String>,
    pub account: Option<String>,
    /// What is added to its quantity: negative to lower it.
    #[ts(type = "string")]
    pub by: Decimal,
    pub reason: String,
    /// The same key, or with none the same request, adjusts only once.
    pub key: Option<String>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct Adjusted {
    /// The id of the adjustment.
    pub event_id: String,
    pub already_done: bool,
    /// Those of the event's customer and period, as they now stand.
    pub drafts: Vec<DocumentView>,
}

impl Books {
    pub fn adjust(&self, caller: &Caller, adjust: &Adjust) -> Result<Adjusted> {
        let reason = error::reason(&adjust.reason)?;
        if adjust.by.is_zero() || adjust.by.abs() >= dec!(1e15) {
            return Err(Error::new(
                Code::InvalidRequest,
                "The adjustment must not be zero, and must be below 10^15.",
            ));
        }
        self.finish_abandoned_imports(caller)?;
        self.store.write(|db| {
            let (at, original) = original(db, adjust)?;
            let request = (adjust.by.normalize(), reason);
            let request = adjust.key.clone().unwrap_or_else(|| digest::id("", &request));
            let id = digest::id("manual", &(at, request));
            let body = serde_json::json!({
                "event_id": id, "source": original.source, "corrects": original.id,
                "quantity": adjust.by, "reason": reason,
            });
            let event = Event {
                id: id.as_str().into(),
                corrects: Some(original.id.clone()),
                quantity: Some(adjust.by),
                occurred_at: caller.now,
                timed_on_arrival: true,
                properties: Properties::default(),
                ..original.clone()
            };
            let request = Request {
                name: "Adjustment by hand".into(),
                actor: caller.actor.clone(),
                body: body.to_string().into(),
                options: ReadOptions::default(),
                rows: vec![Row { line: 1, event: Ok(event) }],
                key: None,
            };
            let admission = self.admission(db)?;
            let counts = ingest::receive(db, caller, &admission, request)?.counts;
            if counts.conflicts > 0 {
                return Err(Error::new(
                    Code::CorrectionRefused,
                    "This key was used for another adjustment.",
                ));
            } else if counts.accepted > 0 {
                audit::record(
                    db,
                    caller,
                    [Action::new("adjust", &adjust.event_id).because(reason)],
                )?;
            }
            let mut survey = self.survey(db, caller, Reach::Periods(&[]))?;
            let scope = Scope::of(survey.billed_as(at).unwrap_or(&original), &survey.setup);
            survey.extend(db, Reach::Scopes(std::slice::from_ref(&scope)))?;
            let below_zero = survey.map(db, caller, [&scope], |it| it.assess().below_zero)?;
            if counts.accepted > 0
                && adjust.by.is_sign_negative()
                && below_zero.concat().contains(&at)
            {
                let cause = format!("{} would have a quantity below zero.", adjust.event_id);
                return Err(Error::new(Code::CorrectionRefused, cause));
            }
            self.redraft_usage(db, caller, std::slice::from_ref(&scope))?;
            let mut drafts = documents::in_scope(db, &survey.setup, &scope)?;
            drafts.retain(|document| document.number.is_none());
            Ok(Adjusted { event_id: id, already_done: counts.repeats > 0, drafts })
        })
    }
}

fn original(db: &mut Db, adjust: &Adjust) -> Result<(Position, Event)> {
    let Adjust { event_id, source, account, .. } = adjust;
    let positions = events::with_id(db, event_id)?;
    let records = Records::load(db, positions.iter().copied())?;
    let mut events: Vec<_> =
        positions.into_iter().map(|at| records.event(at).map(|it| (at, it))).try_collect()?;
    events.retain(|(_, event)| {
        source.as_ref().is_none_or(|it| event.source == it)
            && account.as_ref().is_none_or(|it| event.account == it)
    });
    let refuse = |cause: String, next| Err(Error::new(Code::CorrectionRefused, cause).next(next));
    match events[..] {
        [] => Err(Error::not_found("event", event_id)),
        [(_, Event { corrects: Some(named), .. })] => {
            refuse(format!("{event_id} is itself an adjustment, of {named}."), "Adjust that event.")
        }
        [(at, event)] => Ok((at, event.clone())),
        _ => {
            let senders =
                events.iter().map(|(_, it)| format!("{} for {}", it.source, it.account)).join(", ");
            refuse(
                format!("Several events have the id {event_id}: {senders}."),
                "Name the source and account.",
            )
        }
    }
}
