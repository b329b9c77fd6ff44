//! Invoices and their corrections.

use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::calendar::{Day, Days, Period};
use crate::money::{Currency, Money, Rate};
use crate::party::{Buyer, DirectDebit, Issuer};
use crate::setup::Aggregation;
use crate::tax::Tax;
use crate::unit::UnitKey;
use crate::usage::Scope;
use crate::wording::Language;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum DocumentKind {
    Invoice,
    /// Fees that are billed before their days.
    Advance,
    FollowUp,
    CreditNote,
    Cancellation,
}

impl DocumentKind {
    pub const ALL: [Self; 5] =
        [Self::Invoice, Self::Advance, Self::FollowUp, Self::CreditNote, Self::Cancellation];

    /// Whether its positive amounts mean money back.
    pub fn is_credit(self) -> bool {
        matches!(self, Self::CreditNote | Self::Cancellation)
    }

    /// The amount as it changes what the customer owes.
    pub fn signed(self, amount: Money) -> Money {
        if self.is_credit() { -amount } else { amount }
    }
}

/// What a document says, whether it is still a draft or issued.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Document {
    pub id: String,
    pub kind: DocumentKind,
    pub customer: String,
    pub period: Period,
    pub currency: Currency,
    /// How much of the currency one euro buys. None on a draft that is held for the lack of it.
    pub per_euro: Option<Decimal>,
    pub language: Language,
    pub order_number: Option<String>,
    pub corrects: Option<Reference>,
    /// It gives up what was owed, so no run bills that again.
    pub concession: bool,
    /// Why a person asked for it. The customer reads this.
    pub reason: Option<String>,
    pub lines: Vec<Line>,
    pub vat: Vec<VatShare>,
    /// For each usage unit on a line, unless a person asked for the document.
    pub statements: Vec<Statement>,
}

impl Document {
    pub fn scope(&self) -> Scope {
        Scope { period: self.period, customer: self.customer.clone() }
    }

    pub fn net(&self) -> Money {
        self.lines.iter().map(|line| line.net).sum()
    }

    pub fn tax(&self) -> Money {
        self.vat.iter().map(|share| share.amount).sum()
    }

    pub fn gross(&self) -> Money {
        self.net() + self.tax()
    }

    pub fn net_in_euros(&self) -> Money {
        self.vat.iter().map(|share| share.net_in_euros).sum()
    }

    pub fn tax_in_euros(&self) -> Money {
        self.vat.iter().map(|share| share.amount_in_euros).sum()
    }

    pub fn title(&self) -> &'static str {
        self.language.title(self.kind)
    }

    /// The days of supply, over all lines.
    pub fn days(&self) -> Days {
        self.lines.iter().map(|line| line.days).reduce(Days::span).unwrap_or(self.period.days())
    }
}

/// The invoice that a correction names.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reference {
    pub number: String,
    pub issued_on: Day,
}

/// `net` always equals `rate.times(quantity)`. A deduction has a negative quantity.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Line {
    pub unit: UnitKey,
    /// The slice and tier of the unit, so that a later difference finds its line.
    pub part: String,
    /// The code of the metric, fee or one-off, or `minimum`.
    pub item: String,
    pub contract: Option<String>,
    pub name: String,
    pub note: Option<String>,
    pub days: Days,
    pub quantity: Decimal,
    pub measure: Measure,
    pub rate: Rate,
    pub net: Money,
    pub tax: Tax,
    /// On a correction: the line of the invoice, counted from 1.
    pub corrects_line: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Measure {
    Units,
    Days,
    Months,
    Quarters,
    Years,
    LumpSum,
}

/// The net of all lines that are taxed alike, and the VAT on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct VatShare {
    pub tax: Tax,
    pub net: Money,
    pub amount: Money,
    pub net_in_euros: Money,
    pub amount_in_euros: Money,
}

/// The usage behind a unit, as it stood when the document was drafted.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Statement {
    pub unit: UnitKey,
    pub name: String,
    pub aggregation: Aggregation,
    pub total: Decimal,
    pub first_day: Day,
    /// From `first_day` on, each day aggregated by itself.
    pub daily: Vec<Decimal>,
    pub basis: Basis,
}

/// How much stood behind a statement. Two of them tell why a unit's price has changed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Basis {
    pub events: usize,
    /// Adjustments and confirmed conflicts.
    pub corrections: usize,
    pub confirmed_twins: usize,
}

/// A document with its number, frozen with everything that its e-invoice says.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Issued {
    pub document: Document,
    pub number: String,
    pub issued_on: Day,
    pub booked_on: Day,
    /// Credit notes and cancellations have none.
    pub due_on: Option<Day>,
    pub seller: Issuer,
    pub buyer: Buyer,
    /// Without one, the buyer pays by transfer. Corrections have none.
    pub direct_debit: Option<DirectDebit>,
}

impl Issued {
    pub fn reference(&self) -> Reference {
        Reference { number: self.number.clone(), issued_on: self.issued_on }
    }
}
