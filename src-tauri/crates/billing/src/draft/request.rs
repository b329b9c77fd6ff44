//! Manual credits and cancellations. Both copy from the invoice and price nothing again.

use crate::decision::{Correction, Request};
use crate::document::{Document, DocumentKind, Issued, Line, Measure};
use crate::history::History;
use crate::money::Money;
use crate::usage::Scope;

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    #[error("{0} is not an issued invoice. A credit note or cancellation cannot be corrected.")]
    NotAnInvoice(String),
    #[error("{0} is cancelled, or has a cancellation waiting to be issued.")]
    Cancelled(String),
    #[error("{0} has a credit note waiting to be issued. Issue or discard that draft first.")]
    CreditPending(String),
    #[error("{0} is fully credited, so nothing is left to cancel.")]
    NothingStands(String),
    #[error("{invoice} has no line {line}. Its lines are 1 to {lines}.")]
    NoSuchLine { invoice: String, line: usize, lines: usize },
    #[error("The amount to credit must be above zero.")]
    NotPositive,
    #[error("Only {most} of line {line} of {invoice} can still be credited.")]
    TooMuch { invoice: String, line: usize, most: Money },
}

impl History<'_> {
    /// Adds the drafts that people asked for to the pending documents.
    pub fn add_open_requests(&mut self, scope: &Scope) {
        for request in self.open_requests() {
            let draft = document(scope, request, self);
            self.pending.extend(draft);
        }
    }
}

/// `history` holds the drafts of earlier requests as pending.
pub fn document(scope: &Scope, request: &Request, history: &History) -> Result<Document, Refusal> {
    let number = || request.invoice.clone();
    let invoice = history.invoice(&request.invoice).filter(|i| !i.document.kind.is_credit());
    let invoice = invoice.ok_or_else(|| Refusal::NotAnInvoice(number()))?;
    if history.cancellation(&invoice.number).is_some() {
        return Err(Refusal::Cancelled(number()));
    }
    let (kind, concession, lines) = match request.correction {
        Correction::Credit { line, amount } => {
            (DocumentKind::CreditNote, true, vec![credit(invoice, line, amount, history)?])
        }
        Correction::Cancel { reissue } => {
            (DocumentKind::Cancellation, !reissue, cancellation(invoice, history)?)
        }
    };
    Ok(Document {
        id: request.draft.clone(),
        concession,
        reason: Some(request.reason.clone()),
        ..super::document(scope, kind, Some(invoice), lines, history)
    })
}

fn credit(
    invoice: &Issued,
    line: usize,
    amount: Money,
    history: &History,
) -> Result<Line, Refusal> {
    let lines = &invoice.document.lines;
    let Some(billed) = line.checked_sub(1).and_then(|index| lines.get(index)) else {
        let invoice = invoice.number.clone();
        return Err(Refusal::NoSuchLine { invoice, line, lines: lines.len() });
    };
    let most = history.creditable(invoice, line);
    if !amount.is_positive() {
        return Err(Refusal::NotPositive);
    } else if amount > most {
        return Err(Refusal::TooMuch { invoice: invoice.number.clone(), line, most });
    }
    let credit = if amount == billed.net { billed.clone() } else { billed.lump_sum(amount) };
    Ok(Line { corrects_line: Some(line), note: None, ..credit })
}

fn cancellation(invoice: &Issued, history: &History) -> Result<Vec<Line>, Refusal> {
    // Were that credit discarded later, its amount would be left standing on a cancelled invoice.
    if history.pending.iter().any(|draft| draft.corrects == Some(invoice.reference())) {
        return Err(Refusal::CreditPending(invoice.number.clone()));
    }
    let standing = history.standing(invoice);
    if standing.iter().map(|(.., stands)| *stands).sum::<Money>().is_zero() {
        return Err(Refusal::NothingStands(invoice.number.clone()));
    }
    let lines = standing.into_iter().filter_map(|(number, line, stands)| {
        let rest = if stands == line.net {
            line.clone()
        } else if stands.is_zero() {
            return None;
        } else {
            let credits =
                history.credits(invoice, number).filter(|c| c.measure != Measure::LumpSum);
            line.portion(stands, credits.fold(line.quantity, |rest, c| rest - c.quantity))
        };
        Some(Line { corrects_line: Some(number), ..rest })
    });
    Ok(lines.collect())
}
