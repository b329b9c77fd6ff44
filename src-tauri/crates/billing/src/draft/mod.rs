//! Drafts the difference between what is owed and what was billed.

mod charge;
mod credit;
pub mod hold;
pub mod request;

use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

use self::hold::Hold;
use crate::calendar::Instant;
use crate::digest;
use crate::document::{Document, DocumentKind, Issued, Line, Measure};
use crate::history::History;
use crate::money::{Currency, Money, Rate};
use crate::rating::Owed;
use crate::unit::UnitKey;
use crate::usage::Scope;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Draft {
    pub document: Document,
    /// Only an invoice has to wait.
    pub due_at: Option<Instant>,
    pub holds: Vec<Hold>,
}

/// The drafts of a scope, in the order in which they are issued.
pub fn documents(scope: &Scope, owed: &[Owed], history: &History) -> Vec<Document> {
    let mut history = history.clone();
    // What people asked for comes first, so that a drafted credit shrinks to what is left.
    history.add_open_requests(scope);
    let dropped = history.units().filter(|unit| !owed.iter().any(|owed| owed.unit == **unit));
    let dropped = dropped.map(|unit| Owed { unit: unit.clone(), lines: Vec::new() });
    let units: Vec<Owed> = owed.iter().cloned().chain(dropped).collect();

    // The units are free only once the cancellation is issued.
    let charge = charge::document(scope, &units, &history).filter(|_| !history.awaits_reissue());
    credit::draft(scope, &units, &mut history);
    history.pending.into_iter().chain(charge).collect()
}

/// A run's document. Its id stays the same until it is issued, and the next one gets another.
fn document(
    scope: &Scope,
    kind: DocumentKind,
    corrects: Option<&Issued>,
    lines: Vec<Line>,
    history: &History,
) -> Document {
    let corrects = corrects.map(Issued::reference);
    let issued = history.issued.iter().map(|issued| &issued.document);
    let earlier = issued.filter(|d| d.kind == kind && d.corrects == corrects && !d.concession);
    let id = digest::id("doc", &(scope, kind, &corrects, earlier.count()));
    let mut document = Document {
        id,
        kind,
        customer: scope.customer.clone(),
        period: scope.period,
        currency: Currency::Eur,
        corrects,
        concession: false,
        reason: None,
        lines,
        vat: Vec::new(),
    };
    document.vat = history.vat(&document);
    document
}

/// By how much one part of a unit is billed below its price. Concessions are left aside.
struct Shortfall {
    net: Money,
    quantity: Decimal,
}

impl Shortfall {
    fn of(like: &Line, owed: &Owed, history: &History) -> Self {
        let owed_lines = owed.lines.iter().map(|line| (line, true));
        let billed = history.lines_of(&owed.unit).filter(|(document, _)| !document.concession);
        let billed_lines = billed.map(|(document, line)| (line, document.kind.is_credit()));
        let mut shortfall = Self { net: Money::ZERO, quantity: Decimal::ZERO };
        for (line, adds) in owed_lines.chain(billed_lines).filter(|(l, _)| l.part == like.part) {
            shortfall.net += if adds { line.net } else { -line.net };
            if line.measure == like.measure {
                shortfall.quantity += if adds { line.quantity } else { -line.quantity };
            }
        }
        shortfall
    }
}

impl Line {
    /// This line for another amount: with the quantity if that explains it, else as a lump sum.
    fn portion(&self, net: Money, quantity: Decimal) -> Self {
        let quantity = quantity.normalize();
        let off_by = (self.rate.times(quantity) - net).abs();
        if quantity > Decimal::ZERO && off_by.is_zero() {
            Self { net, quantity, ..self.clone() }
        } else if quantity > Decimal::ZERO && off_by == Money::from_cents(1) && net.is_positive() {
            // The difference of two rounded amounts can be a cent off the rounded difference.
            Self {
                net,
                quantity,
                rate: Rate { price: net.decimal(), per: quantity },
                ..self.clone()
            }
        } else {
            self.lump_sum(net)
        }
    }

    fn lump_sum(&self, net: Money) -> Self {
        Self {
            net,
            quantity: if net.is_negative() { Decimal::NEGATIVE_ONE } else { Decimal::ONE },
            measure: Measure::LumpSum,
            rate: Rate::each(net.abs().decimal()),
            ..self.clone()
        }
    }
}

impl Document {
    /// The signed amount that it bills for each unit.
    pub fn charges(&self) -> Vec<(UnitKey, Money)> {
        let mut charges = Vec::<(UnitKey, Money)>::new();
        for line in &self.lines {
            let net = self.kind.signed(line.net);
            match charges.iter_mut().find(|(unit, _)| *unit == line.unit) {
                Some((_, sum)) => *sum += net,
                None => charges.push((line.unit.clone(), net)),
            }
        }
        charges
    }
}
