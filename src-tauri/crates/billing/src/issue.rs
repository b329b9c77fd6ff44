//! Turning a draft into an issued document: its parties, number and dates.

use chrono::Datelike;

use crate::calendar::{Day, Period};
use crate::document::{Document, DocumentKind, Issued};
use crate::history::History;
use crate::party::{Buyer, Issuer, Party};
use crate::setup::{Customer, Seller, Setup};
use crate::tax::{Tax, TaxCase};

/// A gapless range of numbers, such as `RE-2026-00001` and on.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct NumberRange(pub String);

impl NumberRange {
    pub fn of(kind: DocumentKind, issued_on: Day) -> Self {
        Self(format!("{}-{}", if kind.is_credit() { "RK" } else { "RE" }, issued_on.year()))
    }

    /// The ranges that documents of this day can have.
    pub fn all(issued_on: Day) -> [Self; 2] {
        [DocumentKind::Invoice, DocumentKind::CreditNote].map(|kind| Self::of(kind, issued_on))
    }

    pub fn number(&self, sequence: u32) -> String {
        format!("{}-{sequence:05}", self.0)
    }
}

/// The error lists what the setup lacks.
pub fn issue(
    mut document: Document,
    number: String,
    issued_on: Day,
    closed_through: Option<Period>,
    setup: &Setup,
    history: &History,
) -> Result<Issued, Vec<String>> {
    let (seller, buyer) = parties(&document, setup, history)?;
    // Another credit on the invoice may have been issued or dropped since this was drafted.
    document.vat = history.vat(&document);
    let own_terms = setup.customers.get(&document.customer).and_then(|c| c.payment_days);
    let days = chrono::Days::new(own_terms.unwrap_or(setup.seller.payment_days).into());
    let due_on = (!document.kind.is_credit()).then(|| issued_on + days);
    let booked_on = booking_day(&document, issued_on, closed_through, history);
    Ok(Issued { document, number, issued_on, booked_on, due_on, seller, buyer })
}

/// August's usage, invoiced on 3 September, is August's revenue and VAT.
pub fn booking_day(
    document: &Document,
    issued_on: Day,
    closed_through: Option<Period>,
    history: &History,
) -> Day {
    let is_open = |day: &Day| Some(Period::of(*day)) > closed_through;
    let corrected = document.corrects.as_ref().and_then(|it| history.invoice(&it.number));
    let reissued = history.issued.iter().rev().find(|issued| {
        let cancellation = &issued.document;
        !document.kind.is_credit()
            && cancellation.kind == DocumentKind::Cancellation
            && !cancellation.concession
    });
    let in_a_later_month =
        corrected.is_some_and(|invoice| Period::of(invoice.issued_on) < Period::of(issued_on));

    let earlier = match reissued {
        Some(cancellation) => Some(cancellation.booked_on),
        None if document.concession || in_a_later_month => None,
        None => Some(document.period.last_day()),
    };
    let day = earlier.filter(is_open).map_or(issued_on, |day| day.min(issued_on));
    corrected.map_or(day, |invoice| day.max(invoice.booked_on))
}

/// Seller and buyer as the document must name them, or what the setup lacks for that.
pub fn parties(
    document: &Document,
    setup: &Setup,
    history: &History,
) -> Result<(Issuer, Buyer), Vec<String>> {
    let mut needs = Needs(Vec::new());
    let seller = needs.seller(&setup.seller);
    if document.lines.iter().any(|line| line.tax.case == TaxCase::ReverseCharge) {
        needs.field("seller.vat_id", &setup.seller.vat_id);
    }
    let customer = setup.customers.get(&document.customer);
    let corrected = document.corrects.as_ref().and_then(|it| history.invoice(&it.number));
    let buyer = match (corrected, customer) {
        // A correction goes to whom the invoice went, at today's e-mail address.
        (Some(invoice), customer) => {
            let mut buyer = invoice.buyer.clone();
            buyer.party.email = customer.and_then(|c| c.email.clone()).unwrap_or(buyer.party.email);
            buyer
        }
        (None, Some(customer)) => {
            needs.0.extend(Tax::of(&setup.seller, customer).err());
            needs.buyer(customer)
        }
        (None, None) => return Err(vec![format!("customer {} is missing", document.customer)]),
    };
    if needs.0.is_empty() { Ok((seller, buyer)) } else { Err(needs.0) }
}

/// Collects every missing field, so that one look at the draft names them all.
struct Needs(Vec<String>);

impl Needs {
    fn field<T: Clone + Default>(&mut self, key: &str, value: &Option<T>) -> T {
        value.clone().unwrap_or_else(|| {
            self.0.push(format!("{key} is missing"));
            T::default()
        })
    }

    fn seller(&mut self, seller: &Seller) -> Issuer {
        let tax_id = seller.vat_id.clone().or_else(|| seller.tax_number.clone());
        self.field("seller.vat_id or seller.tax_number", &tax_id);
        Issuer {
            party: Party {
                name: self.field("seller.name", &seller.name),
                street: self.field("seller.street", &seller.street),
                postcode: self.field("seller.postcode", &seller.postcode),
                city: self.field("seller.city", &seller.city),
                country: seller.country.clone(),
                email: self.field("seller.email", &seller.email),
                vat_id: seller.vat_id.clone(),
            },
            tax_number: seller.tax_number.clone(),
            register: seller.register.clone(),
            contact: self.field("seller.contact", &seller.contact),
            phone: self.field("seller.phone", &seller.phone),
            iban: self.field("seller.iban", &seller.iban),
        }
    }

    fn buyer(&mut self, customer: &Customer) -> Buyer {
        Buyer {
            party: Party {
                name: customer.name.clone(),
                street: self.field("customer.street", &customer.street),
                postcode: self.field("customer.postcode", &customer.postcode),
                city: self.field("customer.city", &customer.city),
                country: customer.country.clone().unwrap_or_default(),
                email: self.field("customer.email", &customer.email),
                vat_id: customer.vat_id.clone(),
            },
            business: customer.is_business(),
            reference: customer.buyer_reference.clone(),
            debtor: self.field("customer.debtor or datev.first_debtor", &customer.debtor),
        }
    }
}
