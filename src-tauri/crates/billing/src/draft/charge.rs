//! The period's invoice or, once that is issued, a follow-up.

use super::Shortfall;
use crate::document::{Document, DocumentKind, Line};
use crate::history::History;
use crate::money::Money;
use crate::rating::Owed;
use crate::usage::Scope;
use crate::wording;

pub(super) fn document(scope: &Scope, units: &[Owed], history: &History) -> Option<Document> {
    let invoiced = history.is_invoiced();
    let mut lines = Vec::new();
    for owed in units {
        let difference = history.difference(&owed.unit, owed.net());
        if invoiced && difference.is_positive() {
            lines.extend(follow_up_lines(owed, difference, history));
        } else if !invoiced && (difference.is_positive() || difference == owed.net()) {
            lines.extend(invoice_lines(owed, difference));
        }
    }
    let kind = if invoiced { DocumentKind::FollowUp } else { DocumentKind::Invoice };
    let has_amount = lines.iter().any(|line| !line.net.is_zero());
    has_amount.then(|| super::document(scope, kind, None, lines, history))
}

/// The whole unit, less what an earlier document billed or gave up.
fn invoice_lines(owed: &Owed, difference: Money) -> impl Iterator<Item = Line> {
    let deduction = whole(owed, difference - owed.net()).filter(|line| !line.net.is_zero());
    let deduction = deduction.map(|line| Line { name: wording::deduction(&line.name), ..line });
    owed.lines.iter().cloned().chain(deduction)
}

/// Tier by tier where that explains the difference, else as one sum.
fn follow_up_lines(owed: &Owed, difference: Money, history: &History) -> Vec<Line> {
    let by_part = owed.lines.iter().filter_map(|line| {
        let Shortfall { net, quantity } = Shortfall::of(line, owed, history);
        net.is_positive().then(|| line.portion(net, quantity))
    });
    let mut lines: Vec<Line> = by_part.collect();
    if lines.iter().map(|line| line.net).sum::<Money>() != difference {
        lines = whole(owed, difference).into_iter().collect();
    }
    let billed = history.billed(&owed.unit);
    if let Some(first) = lines.first_mut() {
        first.note = Some(wording::difference(billed, billed + difference));
    }
    lines
}

/// A lump sum on the unit as a whole.
fn whole(owed: &Owed, net: Money) -> Option<Line> {
    let last = owed.lines.last()?;
    let days = owed.lines.iter().fold(last.days, |days, line| days.span(line.days));
    let name = wording::without_tier(&last.name).to_owned();
    Some(Line { days, name, part: String::new(), ..last.lump_sum(net) })
}
