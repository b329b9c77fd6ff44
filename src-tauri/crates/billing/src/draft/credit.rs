//! Credit notes for units that were billed for more than they owe.

use super::Shortfall;
use crate::document::{DocumentKind, Issued, Line};
use crate::history::History;
use crate::money::Money;
use crate::rating::Owed;
use crate::usage::Scope;
use crate::wording;

/// Adds one credit note for each invoice that is corrected to the pending documents.
pub(super) fn draft(scope: &Scope, units: &[Owed], history: &mut History) {
    let invoices = history.issued.iter().rev().filter(|issued| !issued.document.kind.is_credit());
    for invoice in invoices {
        let lines: Vec<Line> =
            units.iter().flat_map(|owed| lines(invoice, owed, history)).collect();
        if !lines.is_empty() {
            let credit_note =
                super::document(scope, DocumentKind::CreditNote, Some(invoice), lines, history);
            history.pending.push(credit_note);
        }
    }
}

/// As much of the unit's excess as stands on this invoice, taken from its last line first.
fn lines(invoice: &Issued, owed: &Owed, history: &History) -> Vec<Line> {
    let excess = -history.difference(&owed.unit, owed.net());
    if !excess.is_positive() {
        return Vec::new();
    }
    let mut standing = history.standing(invoice);
    standing.retain(|(_, line, _)| line.unit == owed.unit);
    let mut left = excess.min(standing.iter().map(|(.., stands)| *stands).sum());

    // First from the tiers that are billed too high, then from whatever stands.
    let surplus = |line| Shortfall::of(line, owed, history);
    let mut taken = vec![Money::ZERO; standing.len()];
    for any_line in [false, true] {
        for (&(_, line, stands), taken) in standing.iter().zip(&mut taken).rev() {
            let most = if any_line { stands } else { stands.min(-surplus(line).net) };
            let more = left.min(most - *taken).max(Money::ZERO);
            *taken += more;
            left -= more;
        }
    }

    let credited = standing.iter().zip(taken).filter(|(_, net)| net.is_positive());
    let mut lines: Vec<Line> = credited
        .map(|(&(number, line, _), net)| {
            let whole_line = net == line.net;
            let quantity = if whole_line { line.quantity } else { -surplus(line).quantity };
            Line { corrects_line: Some(number), note: None, ..line.portion(net, quantity) }
        })
        .collect();
    let billed = history.billed(&owed.unit);
    if let Some(first) = lines.first_mut() {
        first.note = Some(wording::difference(billed, billed - excess));
    }
    lines
}
