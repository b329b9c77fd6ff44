//! Credit notes for units that were billed for more than they owe.

use super::due::Due;
use super::{Drafter, Shortfall};
use crate::document::{DocumentKind, Issued, Line};
use crate::history::History;
use crate::money::Money;

impl Drafter<'_> {
    /// Adds one credit note for each invoice that is corrected to the pending documents.
    pub(super) fn add_credits(self, dues: &[Due], history: &mut History) {
        for invoice in history.issued.iter().rev().filter(|it| !it.document.kind.is_credit()) {
            let lines: Vec<Line> =
                dues.iter().flat_map(|due| lines(invoice, due, history)).collect();
            if !lines.is_empty() {
                let credit_note =
                    self.document(DocumentKind::CreditNote, Some(invoice), lines, dues, history);
                history.pending.push(credit_note);
            }
        }
    }
}

/// As much of the unit's excess as stands on this invoice.
fn lines(invoice: &Issued, due: &Due, history: &History) -> Vec<Line> {
    let excess = -due.difference(history);
    if !excess.is_positive() {
        return Vec::new();
    }
    let mut standing = history.standing(invoice);
    standing.retain(|(_, line, _)| line.unit == due.owed.unit);
    let total = excess.min(standing.iter().map(|(.., stands)| *stands).sum());
    let shortfall = |line| Shortfall::of(line, &due.owed, history);
    let room: Vec<_> =
        standing.iter().map(|(_, line, stands)| (*stands, -shortfall(line).net)).collect();

    let credited = standing.iter().zip(spread(total, &room)).filter(|(_, net)| !net.is_zero());
    let mut lines: Vec<Line> = credited
        .map(|(&(number, line, _), net)| {
            let quantity = if net == line.net { line.quantity } else { -shortfall(line).quantity };
            // A fee that ends early is credited for the days that it no longer has.
            let lost = line.days.without(due.owed.lines.iter().map(|owed| owed.days));
            let days = match lost[..] {
                [days] if !line.unit.is_usage() && net != line.net => days,
                _ => line.days,
            };
            Line { corrects_line: Some(number), note: None, days, ..line.portion(net, quantity) }
        })
        .collect();
    if let Some(first) = lines.first_mut() {
        first.note =
            Some(due.note(-total, invoice.document.language, invoice.document.currency, history));
    }
    lines
}

/// Spreads a credit over lines, given what stands of each and by how much it is billed too high.
fn spread(total: Money, lines: &[(Money, Money)]) -> Vec<Money> {
    // Line by line, discounts too, where that comes to the total.
    let within = |&(stands, surplus): &(Money, Money)| {
        surplus.clamp(stands.min(Money::ZERO), stands.max(Money::ZERO))
    };
    if total.is_positive() && lines.iter().map(within).sum::<Money>() == total {
        return lines.iter().map(within).collect();
    }
    // Else from the last line up: first what is billed too high, then whatever stands.
    let (mut left, mut taken) = (total, vec![Money::ZERO; lines.len()]);
    for any_line in [false, true] {
        for (&(stands, surplus), taken) in lines.iter().zip(&mut taken).rev() {
            let most = if any_line { stands } else { stands.min(surplus) };
            let more = left.min(most - *taken).max(Money::ZERO);
            *taken += more;
            left -= more;
        }
    }
    taken
}
