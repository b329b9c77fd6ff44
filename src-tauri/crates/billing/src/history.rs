//! What has been billed, credited and given up in one scope.

use itertools::Itertools;

use crate::decision::{Correction, Decision, Request, Ruling};
use crate::document::{Document, DocumentKind, Issued, Line, VatShare};
use crate::money::Money;
use crate::unit::UnitKey;

#[derive(Clone, Debug)]
pub struct History<'a> {
    /// Oldest first.
    pub issued: &'a [Issued],
    pub decisions: &'a [Decision],
    /// Drafts that later drafts must leave room for.
    pub pending: Vec<Document>,
}

impl<'a> History<'a> {
    pub fn new(issued: &'a [Issued], decisions: &'a [Decision]) -> Self {
        Self { issued, decisions, pending: Vec::new() }
    }

    pub fn documents(&self) -> impl Iterator<Item = &Document> {
        self.issued.iter().map(|issued| &issued.document).chain(&self.pending)
    }

    pub fn invoice(&self, number: &str) -> Option<&'a Issued> {
        self.issued.iter().find(|issued| issued.number == number)
    }

    pub fn lines_of(&self, unit: &UnitKey) -> impl Iterator<Item = (&Document, &Line)> {
        let lines = self.documents().flat_map(|doc| doc.lines.iter().map(move |line| (doc, line)));
        lines.filter(move |(_, line)| line.unit == *unit)
    }

    pub fn units(&self) -> impl Iterator<Item = &UnitKey> {
        self.documents().flat_map(|document| &document.lines).map(|line| &line.unit).unique()
    }

    pub fn billed(&self, unit: &UnitKey) -> Money {
        self.lines_of(unit).map(|(document, line)| document.kind.signed(line.net)).sum()
    }

    /// As [`Self::billed`], with concessions left aside.
    pub fn charged(&self, unit: &UnitKey) -> Money {
        let charges = self.lines_of(unit).filter(|(document, _)| !document.concession);
        charges.map(|(document, line)| document.kind.signed(line.net)).sum()
    }

    /// What the unit owes once its concessions are taken off its price.
    pub fn after_concessions(&self, unit: &UnitKey, priced: Money) -> Money {
        let conceded = self.lines_of(unit).filter(|(document, _)| document.concession);
        let conceded: Money = conceded.map(|(_, line)| line.net).sum();
        (priced - conceded + self.offset(unit)).max(Money::ZERO)
    }

    /// Manual credits on the unit that have not been counted towards a drafted credit.
    pub fn manual_credit(&self, unit: &UnitKey) -> Money {
        let credits = (self.lines_of(unit)).filter(|(document, _)| {
            document.concession && document.kind == DocumentKind::CreditNote
        });
        credits.map(|(_, line)| line.net).sum::<Money>() - self.offset(unit)
    }

    fn offset(&self, unit: &UnitKey) -> Money {
        let offsets = self.decisions.iter().flat_map(|decision| match decision {
            Decision::Offset { amounts, .. } => amounts.as_slice(),
            _ => &[],
        });
        offsets.filter(|(key, _)| key == unit).map(|(_, amount)| *amount).sum()
    }

    /// What a run drafts for the unit: owed less billed, less what was waived of that sign.
    pub fn difference(&self, unit: &UnitKey, priced: Money) -> Money {
        let difference = self.after_concessions(unit, priced) - self.billed(unit);
        let waivers = self.decisions.iter().flat_map(|decision| match decision {
            Decision::Waive { amounts, .. } => amounts.as_slice(),
            _ => &[],
        });
        let waived: Money = waivers
            .filter(|(key, amount)| key == unit && amount.is_negative() == difference.is_negative())
            .map(|(_, amount)| *amount)
            .sum();
        if waived.abs() >= difference.abs() { Money::ZERO } else { difference - waived }
    }

    pub fn corrections(&self, number: &str) -> impl Iterator<Item = &Document> {
        self.documents()
            .filter(move |doc| doc.corrects.as_ref().is_some_and(|r| r.number == number))
    }

    pub fn cancellation(&self, number: &str) -> Option<&Document> {
        self.corrections(number).find(|document| document.kind == DocumentKind::Cancellation)
    }

    /// Whether the period has its invoice. A cancellation with reissue takes it away.
    pub fn is_invoiced(&self) -> bool {
        self.last_charge(|document| document.kind == DocumentKind::Invoice).is_some()
    }

    /// The lines that credit this one, which is counted from 1.
    pub fn credits(&self, invoice: &Issued, line: usize) -> impl Iterator<Item = &Line> {
        let lines = self.corrections(&invoice.number).flat_map(|document| &document.lines);
        lines.filter(move |credit| credit.corrects_line == Some(line))
    }

    /// Each line of the invoice with its number, and what of it has not been credited.
    pub fn standing<'i>(&self, invoice: &'i Issued) -> Vec<(usize, &'i Line, Money)> {
        let lines = (1..).zip(&invoice.document.lines);
        lines
            .map(|(n, line)| (n, line, line.net - self.credits(invoice, n).map(|c| c.net).sum()))
            .collect()
    }

    /// The most that can still be credited on a line: what stands of it and of its unit.
    pub fn creditable(&self, invoice: &Issued, line: usize) -> Money {
        let standing = self.standing(invoice);
        let Some(&(_, line, stands)) = standing.iter().find(|(n, ..)| *n == line) else {
            return Money::ZERO;
        };
        let of_unit = standing.iter().filter(|(_, other, _)| other.unit == line.unit);
        stands.min(of_unit.map(|(.., stands)| *stands).sum()).max(Money::ZERO)
    }

    /// The invoices, advances and follow-ups that have not been taken back for a reissue.
    pub fn charges(&self) -> impl DoubleEndedIterator<Item = &'a Issued> {
        self.issued.iter().filter(|issued| {
            let reissued = self.cancellation(&issued.number).is_some_and(|it| !it.concession);
            !issued.document.kind.is_credit() && !reissued
        })
    }

    pub fn last_charge(&self, fits: impl Fn(&Document) -> bool) -> Option<&'a Issued> {
        self.charges().rfind(|issued| fits(&issued.document))
    }

    pub fn last_charge_of(&self, unit: &UnitKey) -> Option<&'a Issued> {
        self.last_charge(|document| document.lines.iter().any(|line| line.unit == *unit))
    }

    /// VAT once per rate. On a correction it is the VAT of all credits on that invoice so far,
    /// less the VAT already credited, so that they add up to the invoice's. So it is with the euros.
    pub fn vat(&self, document: &Document) -> Vec<VatShare> {
        let corrected = document.corrects.iter();
        let earlier = corrected.flat_map(|invoice| self.corrections(&invoice.number));
        let earlier = earlier.flat_map(|correction| &correction.vat).collect_vec();
        let taxes = document.lines.iter().map(|line| line.tax).unique();
        taxes
            .map(|tax| {
                let net: Money =
                    document.lines.iter().filter(|l| l.tax == tax).map(|l| l.net).sum();
                let earlier = earlier.iter().filter(|share| share.tax == tax);
                let before =
                    |of: fn(&VatShare) -> Money| earlier.clone().map(|it| of(it)).sum::<Money>();
                let all_net = net + before(|share| share.net);
                let all_vat = all_net.percent(tax.rate);
                let in_euros =
                    |all: Money| document.per_euro.map_or(Money::ZERO, |rate| all.share(1, rate));
                VatShare {
                    tax,
                    net,
                    amount: all_vat - before(|share| share.amount),
                    net_in_euros: in_euros(all_net) - before(|share| share.net_in_euros),
                    amount_in_euros: in_euros(all_vat) - before(|share| share.amount_in_euros),
                }
            })
            .collect()
    }

    pub fn rulings(&self) -> impl Iterator<Item = &'a Ruling> + use<'a> {
        self.decisions.iter().filter_map(|decision| match decision {
            Decision::Ruling(ruling) => Some(ruling),
            _ => None,
        })
    }

    /// The requests that were not discarded, issued or not.
    pub fn requests(&self) -> impl Iterator<Item = &'a Request> + use<'a> {
        let decisions = self.decisions;
        decisions.iter().filter_map(move |decision| match decision {
            Decision::Request(request) => {
                let discard = Decision::Discard { draft: request.draft.clone() };
                (!decisions.contains(&discard)).then_some(request)
            }
            _ => None,
        })
    }

    pub fn open_requests(&self) -> impl Iterator<Item = &'a Request> + use<'a> {
        let issued = self.issued;
        self.requests()
            .filter(move |request| !issued.iter().any(|i| i.document.id == request.draft))
    }

    /// Whether a reissue waits for its cancellation to be issued.
    pub fn awaits_reissue(&self) -> bool {
        self.open_requests().any(|r| r.correction == Correction::Cancel { reissue: true })
    }
}
