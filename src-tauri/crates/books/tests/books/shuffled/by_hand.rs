//! What the accountant does of her own accord, to the books and to the model alike.

use einmal_books::adjust::Adjust;
use einmal_books::billing::decision::{Correction, Extent};
use einmal_books::billing::money::Money;
use einmal_books::documents::DocumentView;
use einmal_books::drafts::DraftAction::{Discard, Offset, Release, Waive};
use itertools::Itertools;
use rust_decimal::Decimal;

use super::model::{Amounts, ONE, Row, of};
use super::{Autumn, add, invent, sign};
use crate::harness::*;

impl Autumn {
    /// Credits or cancels an invoice in any way, and now and then thinks better of it.
    pub fn correct_by_hand(&mut self) {
        let mut invoices = self.office.documents();
        invoices
            .retain(|it| it.number.is_some() && !it.kind.is_credit() && it.cancelled_by.is_none());
        let Some(invoice) = self.rng.choice(invoices) else { return };
        let (number, caller) = (invoice.number.as_deref().unwrap(), self.office.caller());
        let creditable = self.office.books.document(&caller, number).unwrap().creditable;
        let lines = creditable.iter().map(|it| it.cents()).enumerate().filter(|it| it.1 > 0);
        let Some((nth, most)) = self.rng.choice(lines.collect_vec()) else { return };
        self.office.books.dispute(&caller, number, self.rng.bool(), "by letter").unwrap();

        let (line, amount) = (Some(nth + 1), Money::from_cents(self.rng.i64(1..=most)));
        let either = line.filter(|_| self.rng.bool());
        let part = Decimal::new(self.rng.i64(1..=100), 2);
        let quantity: Decimal = invoice.lines[nth].quantity.parse().unwrap();
        let credit = |line, extent| Correction::Credit { line, extent };
        let (correction, must_fit) = match self.rng.u8(..8) {
            0 | 1 => (Correction::Cancel { reissue: true }, true),
            2 => (Correction::Cancel { reissue: false }, true),
            3 => (credit(line, Extent::Rest), false),
            4 => (credit(line, Extent::Quantity((quantity * part).ceil())), false),
            5 => (credit(either, Extent::Percent(part * Decimal::ONE_HUNDRED)), false),
            _ => (credit(either, Extent::Amount(amount)), true),
        };
        let key = self.rng.u64(..).to_string();
        let draft = match self.office.correct(number, correction.clone(), "Kulanz", &key) {
            Err(refusal) if !must_fit && refusal.code == Code::CorrectionRefused => return,
            answer => answer.unwrap(),
        };
        if let Correction::Credit { extent: Extent::Amount(_), .. } = correction {
            assert_eq!(draft.net, amount);
        }
        if self.rng.u8(..8) == 0 {
            return self.office.decide(&draft, Discard).unwrap();
        }
        if correction != (Correction::Cancel { reissue: true }) {
            add(&mut self.model.concessions, &draft, 1);
        }
        if let Correction::Credit { .. } = correction {
            add(&mut self.model.manual_credits, &draft, 1);
        }
        self.office.issue();
        assert!(self.office.document(&draft.id).number.is_some());
    }

    pub fn adjust_by_hand(&mut self) {
        let events = self.model.standing().into_iter().filter(|row| row.corrects.is_none());
        let Some(event) = self.rng.choice(events.cloned().collect_vec()) else { return };
        let quantity = [-event.quantity, -ONE, 7 * ONE][self.rng.usize(..3)];
        let id = format!("by hand {}", self.model.by_hand.len());
        let adjust = Adjust {
            event_id: event.id.clone(),
            source: None,
            account: None,
            by: Decimal::new(quantity, 6),
            reason: id.clone(),
            key: None,
        };
        let adjusted = self.office.books.adjust(&self.office.caller(), &adjust);
        if quantity < 0 && adjusted.as_ref().is_err_and(|it| it.message.contains("below zero")) {
            return;
        }
        adjusted.unwrap();
        self.model.by_hand.push(Row { id, quantity, corrects: Some(event.id.clone()), ..event });
    }

    /// It is refused exactly if its preview has differences, and then applied as retroactive.
    pub fn renegotiate(&mut self) {
        invent::renegotiate(&mut self.rng, &mut self.model);
        let (office, toml) = (&self.office, invent::setup(&self.model));
        let preview = office.books.preview_setup(&office.caller(), &office.file("toml", &toml));
        if preview.unwrap().differences.is_empty() {
            office.set_up(&toml).unwrap();
        } else {
            assert_refused(office.set_up(&toml), Code::RetroactiveChange, &[]);
            office.set_up_retroactively(&toml);
        }
    }

    /// Waives a few drafts, and offsets or releases the held ones.
    pub fn decide_drafts(&mut self) {
        let mut drafts = self.office.documents();
        drafts.retain(|it| it.number.is_none() && !self.has_minimum(&it.customer));
        match self.rng.choice(drafts) {
            Some(draft) if !draft.holds.is_empty() && self.rng.bool() => self.offset(&draft),
            Some(draft) if self.rng.u8(..3) == 0 => {
                self.office.decide(&draft, Waive).unwrap();
                let waived = match draft.kind.is_credit() {
                    true => &mut self.model.waived_credits,
                    false => &mut self.model.waived_charges,
                };
                add(waived, &draft, sign(&draft));
            }
            _ => {}
        }
        for draft in self.office.documents().iter().filter(|it| !it.holds.is_empty()) {
            self.office.decide(draft, Release).unwrap();
        }
    }

    /// A manual credit counts as far as that bills nothing again.
    fn offset(&mut self, draft: &DocumentView) {
        let (priced, [issued, _], mut units) = (self.priced(), self.billed(), Amounts::new());
        add(&mut units, draft, 1);
        for unit in units.into_keys() {
            let manual = of(&self.model.manual_credits, &unit).max(0);
            let again =
                self.model.difference(&unit, of(&priced, &unit) + manual, of(&issued, &unit));
            for amounts in [&mut self.model.concessions, &mut self.model.manual_credits] {
                *amounts.entry(unit.clone()).or_default() -= manual - again.max(0);
            }
        }
        self.office.decide(draft, Offset).unwrap();
    }
}
