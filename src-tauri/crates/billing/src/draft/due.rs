//! A unit as a run drafts it: its price, netted against the minimum.

use std::borrow::Cow;

use crate::decision::Decision;
use crate::document::Statement;
use crate::history::History;
use crate::money::{Currency, Money};
use crate::rating::Owed;
use crate::unit::UnitKey;
use crate::wording::{Language, Why};

pub struct Due<'a> {
    pub owed: Cow<'a, Owed>,
    pub priced: Money,
}

impl<'a> Due<'a> {
    /// With the units that were billed and are no longer owed at all.
    pub fn all(owed: &'a [Owed], history: &History) -> Vec<Self> {
        let dropped = history.units().filter(|unit| !owed.iter().any(|owed| owed.unit == **unit));
        let dropped = dropped.map(|unit| Cow::Owned(Owed::new(unit.clone(), "")));
        let units = owed.iter().map(Cow::Borrowed).chain(dropped);
        let mut dues: Vec<Self> = units.map(|owed| Self { priced: owed.net(), owed }).collect();
        net_against_minimum(&mut dues, history);
        dues
    }

    pub fn difference(&self, history: &History) -> Money {
        history.difference(&self.owed.unit, self.priced)
    }

    /// Says what was billed, what is owed, and why. `net` is what this document charges for it.
    pub(super) fn note(
        &self,
        net: Money,
        language: Language,
        currency: Currency,
        history: &History,
    ) -> String {
        let unit = &self.owed.unit;
        let statements = history.issued.iter().flat_map(|issued| &issued.document.statements);
        let (then, now) =
            (statements.rev().find(|it| it.unit == *unit), self.owed.statement.as_ref());
        let overlap = history.rulings().any(|it| it.pair.is_some() && it.is_confirmed());
        let why = match now {
            Some(now) => why_usage_differs(then, now),
            None if unit.is_minimum() => Why::ChangedUsage,
            None if overlap && self.difference(history).is_negative() => Why::Duplicate,
            None => Why::ChangedTerms,
        };
        let issued = History::new(history.issued, history.decisions);
        let (billed, owed) = (issued.charged(unit), self.owed.net());
        // Once something was given up or netted, no quantity stands for what was billed.
        let was_settled = history
            .decisions
            .iter()
            .any(|it| matches!(it, Decision::Waive { .. } | Decision::Offset { .. }))
            || history.documents().any(|it| it.concession)
            || history.units().any(UnitKey::is_minimum);
        let billed_for = then.filter(|_| !was_settled).map(|it| it.total);
        let note = language.difference(
            currency,
            (billed, billed_for),
            (owed, now.map(|it| it.total)),
            why,
        );
        match (owed - billed - net).abs() {
            rest if rest.is_zero() => note,
            rest => format!("{note} {}", language.settled_otherwise(currency, rest)),
        }
    }
}

fn why_usage_differs(then: Option<&Statement>, now: &Statement) -> Why {
    let (total, basis) = then.map(|it| (it.total, it.basis)).unwrap_or_default();
    let changes = [
        (Why::ChangedTerms, now.total == total),
        (Why::Duplicate, now.basis.confirmed_twins > basis.confirmed_twins),
        (Why::CorrectedUsage, now.basis.corrections != basis.corrections),
        (Why::LateUsage, now.basis.events > basis.events),
        (Why::WithdrawnUsage, now.basis.events < basis.events),
    ];
    changes.into_iter().find(|(_, applies)| *applies).map_or(Why::ChangedUsage, |(why, _)| why)
}

/// Under a minimum, more usage means less shortfall. What rises and what falls cancel out before
/// all else, so that late usage under the minimum makes no document.
fn net_against_minimum(dues: &mut [Due], history: &History) {
    let binds =
        |due: &Due| !due.owed.lines.is_empty() || history.lines_of(&due.owed.unit).next().is_some();
    if !dues.iter().any(|due| due.owed.unit.is_minimum() && binds(due)) {
        return;
    }
    let change = |due: &Due| due.priced - history.charged(&due.owed.unit);
    let pool = dues.iter_mut().filter(|due| due.owed.unit.is_usage() || due.owed.unit.is_minimum());
    let (mut rising, mut falling): (Vec<_>, Vec<_>) =
        pool.partition(|due| change(due).is_positive());
    // The minimum comes last and is netted first, so that what remains stands on the usage.
    for up in rising.iter_mut().rev() {
        for down in falling.iter_mut().rev() {
            let netted = change(up).min(-change(down));
            up.priced -= netted;
            down.priced += netted;
        }
    }
}
