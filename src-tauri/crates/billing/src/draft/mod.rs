//! Drafts the difference between what is owed and what was billed.

mod charge;
mod credit;
pub mod due;
pub mod hold;
pub mod request;

use itertools::Itertools;
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

use self::due::Due;
use self::hold::Hold;
use crate::calendar::{Day, Instant};
use crate::digest;
use crate::document::{Document, DocumentKind, Issued, Line, Measure};
use crate::history::History;
use crate::money::{Currency, Money, Rate};
use crate::rating::Owed;
use crate::setup::{Customer, Setup};
use crate::unit::UnitKey;
use crate::usage::Scope;
use crate::wording::Language;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Draft {
    pub document: Document,
    /// Only invoices and advances have to wait.
    pub due_at: Option<Instant>,
    pub holds: Vec<Hold>,
}

/// Drafts the documents of one scope.
#[derive(Clone, Copy)]
pub struct Drafter<'a> {
    pub setup: &'a Setup,
    pub scope: &'a Scope,
}

impl Drafter<'_> {
    /// In the order in which they are issued.
    pub fn documents(self, owed: &[Owed], history: &History) -> Vec<Document> {
        let mut history = history.clone();
        // What people asked for comes first, so that a drafted credit shrinks to what is left.
        self.add_open_requests(&mut history);
        let dues = Due::all(owed, &history);
        // The units are free only once the cancellation is issued.
        let charges =
            if history.awaits_reissue() { Vec::new() } else { self.charges(&dues, &history) };
        self.add_credits(&dues, &mut history);
        history.pending.into_iter().chain(charges).collect()
    }

    /// A period that has been billed stays in its currency.
    pub fn currency(self, history: &History) -> Currency {
        let billed = history.last_charge(|_| true).map(|issued| issued.document.currency);
        billed.or(self.customer().map(|customer| customer.currency)).unwrap_or_default()
    }

    fn customer(&self) -> Option<&Customer> {
        self.setup.customers.get(&self.scope.customer)
    }

    fn language(self) -> Language {
        self.customer().map(|customer| customer.language).unwrap_or_default()
    }

    /// A run's document. Its id stays the same until it is issued, and the next one gets another.
    fn document(
        self,
        kind: DocumentKind,
        corrects: Option<&Issued>,
        lines: Vec<Line>,
        dues: &[Due],
        history: &History,
    ) -> Document {
        let corrected = corrects.map(|invoice| &invoice.document);
        let currency = corrected.map_or_else(|| self.currency(history), |it| it.currency);
        let contracts =
            lines.iter().filter_map(|line| self.setup.contracts.get(line.contract.as_ref()?));
        let orders =
            contracts.filter_map(|contract| contract.order_number.as_ref()).unique().join(", ");
        let statements = dues.iter().filter_map(|due| due.owed.statement.as_ref());
        let mut document = Document {
            id: String::new(),
            kind,
            customer: self.scope.customer.clone(),
            period: self.scope.period,
            currency,
            per_euro: corrected
                .map_or_else(|| self.setup.per_euro(currency, self.scope.period), |it| it.per_euro),
            language: corrected.map_or(self.language(), |it| it.language),
            order_number: corrected
                .map_or(Some(orders), |it| it.order_number.clone())
                .filter(|it| !it.is_empty()),
            corrects: corrects.map(Issued::reference),
            concession: false,
            reason: None,
            statements: statements
                .filter(|it| lines.iter().any(|line| line.unit == it.unit))
                .cloned()
                .collect(),
            lines,
            vat: Vec::new(),
        };
        let key = |it: &Document| (it.kind, it.corrects.clone(), it.advance_day());
        let issued = history.issued.iter().map(|issued| &issued.document);
        let earlier = issued.filter(|it| key(it) == key(&document) && !it.concession).count();
        document.id = digest::id("doc", &(self.scope, key(&document), earlier));
        document.vat = history.vat(&document);
        document
    }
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

    pub(crate) fn lump_sum(&self, net: Money) -> Self {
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
    /// Whether one draft can stand in for the other. If not, the older is stale.
    pub fn bills_as(&self, other: &Self) -> bool {
        (&self.id, &self.lines, self.currency) == (&other.id, &other.lines, other.currency)
    }

    /// The day from which an advance can be issued.
    pub fn advance_day(&self) -> Option<Day> {
        (self.kind == DocumentKind::Advance).then(|| self.days().first_day)
    }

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
