//! Recording and loading decisions.

use std::collections::HashMap;

use einmal_billing::alert::AlertKind;
use einmal_billing::calendar::Period;
use einmal_billing::decision::{Decision, Ruling};
use einmal_billing::usage::Scope;
use itertools::Itertools;

use crate::audit::{self, Action};
use crate::store::{Db, Json};
use crate::{Caller, Result, usage};

/// The key is unique, so nothing is decided twice. It is the subject of the audit entry.
pub fn record(
    db: &mut Db,
    caller: &Caller,
    scope: &Scope,
    key: &str,
    decision: &Decision,
    reason: &str,
) -> Result<()> {
    let kind = match decision {
        Decision::Ruling(ruling) if ruling.kind == AlertKind::Conflict => "conflict",
        Decision::Ruling(ruling) if ruling.kind == AlertKind::Overlap => "overlap",
        Decision::Ruling(_) => "twins",
        Decision::Dispute { .. } => "dispute",
        Decision::Request(_) => "request",
        _ => "draft",
    };
    let body = serde_json::to_string(decision)?;
    db.execute(
        "INSERT INTO decisions (key, kind, period, customer, at, actor, body)
         VALUES ($1, $2, $3, $4, $5, $6, $7)",
        (key, kind, scope.period, &scope.customer, caller.now, &caller.actor, &body),
    )?;
    let action = Action::new("decide", key).because(reason);
    audit::record(db, caller, [action.sealing(audit::digest([body.as_bytes()]))])
}

/// Oldest first.
pub fn of(db: &mut Db, scope: &Scope) -> Result<Vec<Decision>> {
    let sql = "SELECT body FROM decisions WHERE period = $1 AND customer = $2 ORDER BY id";
    Ok(db.all(sql, (scope.period, &scope.customer))?.into_iter().map(|Json(it)| it).collect())
}

/// Those of all scopes: a confirmed version may lie in another than the one it replaces.
///
/// A case lapses when its first version is withdrawn. The others then meet a new first version,
/// and must be decided again.
pub fn on_conflicts(db: &mut Db) -> Result<Vec<Ruling>> {
    let withdrawn = usage::withdrawn(db)?;
    let rulings = rulings(db, "conflict")?.into_iter().map(|(_, mut ruling)| {
        ruling.cases.retain(|case| !withdrawn.contains(&case.kept.delivery));
        ruling
    });
    Ok(rulings.collect())
}

/// Conflicts and twins, which name their events by position.
pub fn on_events(db: &mut Db) -> Result<Vec<(Scope, Ruling)>> {
    Ok([rulings(db, "conflict")?, rulings(db, "twins")?].concat())
}

/// By customer, each with the period from which on it holds.
pub fn on_overlaps(db: &mut Db) -> Result<HashMap<String, Vec<(Period, Ruling)>>> {
    let rulings = rulings(db, "overlap")?.into_iter();
    Ok(rulings.map(|(scope, ruling)| (scope.customer, (scope.period, ruling))).into_group_map())
}

fn rulings(db: &mut Db, kind: &str) -> Result<Vec<(Scope, Ruling)>> {
    let sql = "SELECT period, customer, body FROM decisions WHERE kind = $1 ORDER BY id";
    let rulings =
        db.all(sql, kind)?.into_iter().filter_map(|(period, customer, Json(it))| match it {
            Decision::Ruling(ruling) => Some((Scope { period, customer }, ruling)),
            _ => None,
        });
    Ok(rulings.collect())
}

/// The note of each invoice that was ever disputed, or none if that is settled.
pub fn disputes(db: &mut Db) -> Result<HashMap<String, Option<String>>> {
    let decisions = db.all("SELECT body FROM decisions WHERE kind = 'dispute' ORDER BY id", ())?;
    let disputes = decisions.into_iter().filter_map(|Json(decision)| match decision {
        Decision::Dispute { invoice, note } => Some((invoice, note)),
        _ => None,
    });
    Ok(disputes.collect())
}
