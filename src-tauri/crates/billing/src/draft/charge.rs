//! Advances, the period's invoice and, for what those have billed too low, a follow-up.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::due::Due;
use super::{Drafter, Shortfall};
use crate::calendar::Day;
use crate::document::{Document, DocumentKind, Line};
use crate::history::History;
use crate::money::Money;
use crate::rating::Owed;
use crate::tax::Tax;

impl Drafter<'_> {
    /// Fees in advance get a document for each first day, so that none is billed early or late.
    pub(super) fn charges(self, dues: &[Due], history: &History) -> Vec<Document> {
        let mut documents = BTreeMap::<(Option<Day>, DocumentKind), Vec<Line>>::new();
        for due in dues {
            let (Owed { unit, in_advance, .. }, difference) = (&*due.owed, due.difference(history));
            let (first_kind, is_billed) = match in_advance {
                Some(_) => (DocumentKind::Advance, history.last_charge_of(unit).is_some()),
                None => (DocumentKind::Invoice, history.is_invoiced()),
            };
            if is_billed && difference.is_positive() {
                let lines = self.follow_up_lines(due, history);
                documents.entry((None, DocumentKind::FollowUp)).or_default().extend(lines);
            } else if !is_billed && (difference.is_positive() || difference == due.owed.net()) {
                let lines = self.first_lines(&due.owed, difference, history);
                documents.entry((*in_advance, first_kind)).or_default().extend(lines);
            }
        }
        let mut documents: Vec<Document> = (documents.into_iter())
            .filter(|(_, lines)| lines.iter().any(|line| !line.net.is_zero()))
            .map(|((_, kind), lines)| self.document(kind, None, lines, dues, history))
            .collect();
        documents.sort_by_key(|document| document.kind != DocumentKind::Advance);
        documents
    }

    /// The whole unit, less what an earlier document billed or gave up.
    fn first_lines(
        self,
        owed: &Owed,
        difference: Money,
        history: &History,
    ) -> impl Iterator<Item = Line> {
        let deduction = whole(owed, difference - owed.net()).filter(|line| !line.net.is_zero());
        let deduction = deduction.map(|line| {
            let earlier = history
                .issued
                .iter()
                .filter(|it| it.document.lines.iter().any(|it| it.unit == owed.unit));
            let numbers = earlier.map(|it| &it.number).join(", ");
            let note = (!numbers.is_empty()).then(|| self.language().see(&numbers));
            Line { name: self.language().deduction(&line.name), note, ..line }
        });
        owed.lines.iter().cloned().chain(deduction)
    }

    /// Tier by tier where that explains the difference, else as one sum.
    fn follow_up_lines(self, due: &Due, history: &History) -> Vec<Line> {
        let (owed, difference) = (&*due.owed, due.difference(history));
        let by_part = owed.lines.iter().filter_map(|line| {
            let Shortfall { net, quantity } = Shortfall::of(line, owed, history);
            let grows = !net.is_zero() && net.is_negative() == line.net.is_negative();
            grows.then(|| Line { note: None, ..line.portion(net, quantity) })
        });
        let mut lines: Vec<Line> = by_part.collect();
        if lines.iter().map(|line| line.net).sum::<Money>() != difference {
            lines = whole(owed, difference).into_iter().collect();
        }
        if let Some(first) = lines.first_mut() {
            first.note =
                Some(due.note(difference, self.language(), self.currency(history), history));
        }
        // It is the same supply as on the invoice, whatever the setup says of the customer by now.
        let billed = history.last_charge(|_| true).map_or(&[][..], |it| &it.document.lines);
        let charges = history.charges().flat_map(|it| &it.document.lines);
        let of_unit: Vec<&Line> = charges.filter(|it| it.unit == owed.unit).collect();
        for line in &mut lines {
            let same_days = of_unit.iter().rfind(|it| it.days == line.days).or(of_unit.last());
            let same_status = billed.iter().any(|it| it.tax.case.goes_with(line.tax.case));
            let known = same_status && line.tax != Tax::UNKNOWN;
            let like = same_days.copied().or(billed.first().filter(|_| !known));
            line.tax = like.map_or(line.tax, |it| it.tax);
        }
        lines
    }
}

/// A lump sum on the unit as a whole.
fn whole(owed: &Owed, net: Money) -> Option<Line> {
    let last = owed.lines.last()?;
    let days = owed.lines.iter().fold(last.days, |days, line| days.span(line.days));
    Some(Line {
        days,
        name: owed.name.clone(),
        note: None,
        part: String::new(),
        ..last.lump_sum(net)
    })
}
