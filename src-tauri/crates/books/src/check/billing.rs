//! Prices every unit again, and compares it with its charges and drafts.

use std::collections::BTreeMap;

use einmal_billing::assess::Facts;
use einmal_billing::calendar::Period;
use einmal_billing::document::DocumentKind;
use einmal_billing::draft::Draft;
use einmal_billing::draft::due::Due;
use einmal_billing::history::History;
use einmal_billing::money::Money;
use einmal_billing::unit::UnitKey;
use einmal_billing::usage::Position;
use itertools::Itertools;

use super::Check;
use crate::events::Records;
use crate::setup::Revision;
use crate::store::{Db, Json};
use crate::survey::{Reach, Survey};
use crate::{Caller, Result};

pub fn units(
    db: &mut Db,
    caller: &Caller,
    revision: Revision,
    periods: &[Period],
) -> Result<[Check; 3]> {
    let survey = Survey::of_folded(db, revision, Reach::Periods(periods))?;
    let mut accounts = BTreeMap::<UnitKey, Account>::new();
    let (mut doubled, mut below_zero) = (Vec::new(), Vec::new());
    for (due, twice, negative) in survey.map(db, caller, survey.scopes(), expectations)? {
        due.into_iter().for_each(|(unit, net)| accounts.entry(unit).or_default().due += net);
        doubled.extend(twice);
        below_zero.extend(negative);
    }
    let sql = "SELECT unit, net FROM charges WHERE period IN ({rows})";
    for (unit, net) in db.all_for::<(UnitKey, Money), _>(sql, periods.iter().copied())? {
        accounts.entry(unit).or_default().charged += net;
    }
    let sql = "SELECT body FROM drafts WHERE period IN ({rows})";
    for Json(draft) in db.all_for::<Json<Draft>, _>(sql, periods.iter().copied())? {
        for (unit, net) in draft.document.charges() {
            accounts.entry(unit).or_default().drafted += net;
        }
    }

    let off = accounts.iter().filter(|(_, it)| it.due != it.charged + it.drafted);
    let (usage, fees): (Vec<_>, Vec<_>) = off.partition(|(unit, _)| unit.is_usage());
    let findings = |off: Vec<(&UnitKey, &Account)>| {
        let lines = off.into_iter().map(|(unit, Account { due, charged, drafted })| {
            format!("{unit} owes {due}, but {charged} is charged and {drafted} is drafted.")
        });
        lines.collect()
    };
    let records = Records::load(db, below_zero.iter().copied())?;
    let below_zero = below_zero.iter().map(|at| {
        Ok(format!("{} is adjusted below zero, and counts as zero.", records.event(*at)?.id))
    });
    Ok([
        Check::new("usage_charges", "All usage is charged or drafted, once", findings(usage))
            .noting(below_zero.collect::<Result<_>>()?),
        Check::new(
            "contract_fees",
            "Every contract's fees are charged or drafted, once",
            findings(fees),
        ),
        Check::new("unit_keys", "No unit stands on two invoices", doubled),
    ])
}

#[derive(Default)]
struct Account {
    due: Money,
    charged: Money,
    drafted: Money,
}

/// What each unit must come to once all drafts are issued; the units that two invoices bill; and
/// the events below zero.
fn expectations(facts: &Facts) -> (Vec<(UnitKey, Money)>, Vec<String>, Vec<Position>) {
    let assessment = facts.assess();
    let mut history = History::new(facts.issued, facts.decisions);

    let invoices = facts
        .issued
        .iter()
        .filter(|it| matches!(it.document.kind, DocumentKind::Invoice | DocumentKind::Advance));
    let standing = invoices.filter(|invoice| history.cancellation(&invoice.number).is_none());
    let numbers = standing
        .flat_map(|it| it.document.charges().into_iter().map(|(unit, _)| (unit, &it.number)));
    let doubled =
        numbers.into_group_map().into_iter().filter(|(_, numbers)| numbers.len() > 1).sorted();
    let doubled = doubled
        .map(|(unit, numbers)| format!("{unit} stands on {}.", numbers.iter().join(" and ")));
    let doubled = doubled.collect();

    facts.drafter().add_open_requests(&mut history);
    let due = Due::all(&assessment.owed, &history).into_iter().map(|due| {
        let (unit, difference) = (&due.owed.unit, due.difference(&history));
        // The new invoice is drafted only once the cancellation is issued.
        let waits = history.awaits_reissue() && difference.is_positive();
        (unit.clone(), history.billed(unit) + if waits { Money::ZERO } else { difference })
    });
    let due = due.collect();
    (due, doubled, assessment.below_zero)
}
