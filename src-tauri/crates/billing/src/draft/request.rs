//! Manual credits and cancellations. Both copy from the invoice and price nothing again.

use itertools::Itertools;
use rust_decimal::Decimal;

use super::Drafter;
use crate::decision::{Correction, Extent, Request};
use crate::document::{Document, DocumentKind, Issued, Line, Measure};
use crate::history::History;
use crate::money::Money;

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
    #[error("A credit by quantity needs a line.")]
    QuantityWithoutLine,
    #[error("The credit must come to more than zero.")]
    NotPositive,
    #[error("Only {most} of {what} can still be credited.")]
    TooMuch { what: String, most: Money },
}

impl Drafter<'_> {
    /// Adds the drafts that people asked for to the pending documents.
    pub fn add_open_requests(self, history: &mut History) {
        for request in history.open_requests() {
            let draft = self.requested(request, history);
            history.pending.extend(draft);
        }
    }

    /// `history` holds the drafts of earlier requests as pending.
    pub fn requested(self, request: &Request, history: &History) -> Result<Document, Refusal> {
        let number = || request.invoice.clone();
        let invoice = history.invoice(&request.invoice).filter(|it| !it.document.kind.is_credit());
        let invoice = invoice.ok_or_else(|| Refusal::NotAnInvoice(number()))?;
        if history.cancellation(&invoice.number).is_some() {
            return Err(Refusal::Cancelled(number()));
        }
        let standing = Standing { invoice, history, lines: history.standing(invoice) };
        let (kind, concession, lines) = match request.correction {
            Correction::Credit { line, extent } => {
                (DocumentKind::CreditNote, true, standing.credit(line, extent)?)
            }
            Correction::Cancel { reissue } => {
                (DocumentKind::Cancellation, !reissue, standing.cancel()?)
            }
        };
        Ok(Document {
            id: request.draft.clone(),
            concession,
            reason: Some(request.reason.clone()),
            ..self.document(kind, Some(invoice), lines, &[], history)
        })
    }
}

/// A line's number, the line, and what stands of it.
type Rest<'a> = (usize, &'a Line, Money);

/// An invoice, and what has not been credited of each of its lines.
struct Standing<'a> {
    invoice: &'a Issued,
    history: &'a History<'a>,
    lines: Vec<Rest<'a>>,
}

impl Standing<'_> {
    fn total(&self) -> Money {
        self.lines.iter().map(|(.., stands)| *stands).sum()
    }

    /// All that stands of a line, with the quantity that is left if that explains it.
    fn rest(&self, &(number, line, stands): &Rest) -> Line {
        let credits =
            self.history.credits(self.invoice, number).filter(|it| it.measure != Measure::LumpSum);
        let quantity = credits.fold(line.quantity, |rest, credit| rest - credit.quantity);
        let rest = if stands == line.net { line.clone() } else { line.portion(stands, quantity) };
        Line { corrects_line: Some(number), ..rest }
    }

    fn cancel(&self) -> Result<Vec<Line>, Refusal> {
        let number = self.invoice.number.clone();
        // Were that credit discarded later, its amount would be left on a cancelled invoice.
        if self.history.pending.iter().any(|it| it.corrects == Some(self.invoice.reference())) {
            return Err(Refusal::CreditPending(number));
        } else if self.total().is_zero() {
            return Err(Refusal::NothingStands(number));
        }
        let left =
            self.lines.iter().filter(|(_, line, stands)| line.net.is_zero() || !stands.is_zero());
        Ok(left.map(|line| self.rest(line)).collect())
    }

    fn credit(&self, line: Option<usize>, extent: Extent) -> Result<Vec<Line>, Refusal> {
        let invoice = &self.invoice.number;
        let (lines, what, most) = match line {
            None => (self.on_all_lines(extent)?, invoice.clone(), self.total()),
            Some(line) => {
                let chosen =
                    self.lines.iter().find(|(number, ..)| *number == line).ok_or_else(|| {
                        Refusal::NoSuchLine {
                            invoice: invoice.clone(),
                            line,
                            lines: self.lines.len(),
                        }
                    })?;
                let most = self.history.creditable(self.invoice, line);
                (self.on_line(chosen, extent), format!("line {line} of {invoice}"), most)
            }
        };
        let lines = lines.into_iter().filter(|line| !line.net.is_zero()).collect_vec();
        let net: Money = lines.iter().map(|line| line.net).sum();
        let exceeds = self.lines.iter().any(|(number, billed, stands)| {
            let on_line = lines.iter().filter(|it| it.corrects_line == Some(*number));
            let on_unit = lines.iter().filter(|it| it.unit == billed.unit).map(|it| it.net);
            let of_unit =
                self.lines.iter().filter(|(_, it, _)| it.unit == billed.unit).map(|it| it.2);
            on_line.map(|it| it.net.abs()).sum::<Money>() > stands.abs()
                || on_unit.sum::<Money>() > of_unit.sum()
        });
        let asks_too_much = matches!(extent, Extent::Amount(amount) if amount > most);
        let on_deduction = line.is_some() && lines.first().is_some_and(|it| it.net.is_negative());
        if exceeds || asks_too_much || most.is_zero() {
            Err(Refusal::TooMuch { what, most })
        } else if !net.is_positive() || on_deduction {
            Err(Refusal::NotPositive)
        } else {
            Ok(lines.into_iter().map(|line| Line { note: None, ..line }).collect())
        }
    }

    /// Except by amount, a credit takes its share of the unit's discounts along.
    fn on_line(&self, chosen: &Rest, extent: Extent) -> Vec<Line> {
        let &(number, line, stands) = chosen;
        let credit = match extent {
            Extent::Amount(amount) if amount != stands => line.lump_sum(amount),
            Extent::Rest | Extent::Amount(_) => self.rest(chosen),
            Extent::Quantity(quantity) => line.portion(line.rate.times(quantity), quantity),
            Extent::Percent(percent) => percentage(line, percent),
        };
        let of_unit = self.lines.iter().filter(|(_, other, _)| other.unit == line.unit);
        let (deductions, charges): (Vec<&Rest>, Vec<&Rest>) =
            of_unit.partition(|(.., stands)| stands.is_negative());
        let charged: Money = charges.iter().map(|(.., stands)| *stands).sum();
        let shares = deductions
            .into_iter()
            .filter(|_| !matches!(extent, Extent::Amount(_)) && charged.is_positive());
        let shares = shares.map(|&(number, deduction, stands)| {
            (number, deduction.lump_sum(stands.share(credit.net.decimal(), charged.decimal())))
        });
        let lines = [(number, credit.clone())].into_iter().chain(shares);
        lines.map(|(number, line)| Line { corrects_line: Some(number), ..line }).collect()
    }

    fn on_all_lines(&self, extent: Extent) -> Result<Vec<Line>, Refusal> {
        let numbered = |number, line| Line { corrects_line: Some(number), ..line };
        Ok(match extent {
            Extent::Quantity(_) => return Err(Refusal::QuantityWithoutLine),
            Extent::Rest => self.lines.iter().map(|line| self.rest(line)).collect(),
            Extent::Percent(percent) => self
                .lines
                .iter()
                .map(|(number, line, _)| numbered(*number, percentage(line, percent)))
                .collect(),
            // In proportion to what stands, rounded on the running total so that no cent is lost.
            Extent::Amount(amount) => {
                let (mut stood, mut credited) = (Money::ZERO, Money::ZERO);
                let lines = self.lines.iter().filter(|_| self.total().is_positive()).map(
                    |(number, line, stands)| {
                        stood += *stands;
                        let net = amount.share(stood.decimal(), self.total().decimal()) - credited;
                        credited += net;
                        numbered(*number, line.lump_sum(net))
                    },
                );
                lines.collect()
            }
        })
    }
}

fn percentage(line: &Line, percent: Decimal) -> Line {
    let net = line.net.share(percent, 100);
    if net == line.net { line.clone() } else { line.lump_sum(net) }
}
