//! Issued documents for the tests of the exports.

use std::collections::BTreeMap;

use einmal_billing::calendar::{Day, Period};
use einmal_billing::document::{Document, DocumentKind, Issued, Line, Measure, VatShare};
use einmal_billing::money::{Currency, Money, Rate};
use einmal_billing::party::{Buyer, Issuer, Party};
use einmal_billing::tax::{Tax, TaxCase};
use einmal_billing::unit::UnitKey;
use rust_decimal::{Decimal, dec};

pub fn day(text: &str) -> Day {
    text.parse().expect("a day")
}

pub fn august() -> Period {
    Period::of(day("2026-08-01"))
}

fn party([name, street, postcode, city, country, email]: [&str; 6], vat_id: Option<&str>) -> Party {
    Party {
        name: name.into(),
        street: street.into(),
        postcode: postcode.into(),
        city: city.into(),
        country: country.into(),
        email: email.into(),
        vat_id: vat_id.map(String::from),
    }
}

fn seller() -> Issuer {
    let address =
        ["Nordlicht Cloud GmbH", "Hafenstraße 12", "20457", "Hamburg", "DE", "re@nord.example"];
    Issuer {
        party: party(address, Some("DE299999993")),
        tax_number: Some("48/123/45678".into()),
        register: Some("HRB 123456".into()),
        contact: "Buchhaltung".into(),
        phone: "+49 40 1234567".into(),
        iban: "DE02120300000000202051".into(),
    }
}

pub fn german_buyer() -> Buyer {
    let address = ["Müller & Söhne", "Ringstraße 5", "50667", "Köln", "DE", "re@mueller.example"];
    Buyer { party: party(address, None), business: true, reference: None, debtor: 10001 }
}

pub fn austrian_buyer() -> Buyer {
    let address = ["Alpen Daten", "Marktgasse 3", "6020", "Innsbruck", "AT", "ap@alpen.example"];
    Buyer { party: party(address, Some("ATU99999993")), debtor: 10002, ..german_buyer() }
}

/// August's usage, at 19 %.
pub fn line(quantity: Decimal, rate: Rate) -> Line {
    Line {
        unit: UnitKey::usage("acc_4821", "api_requests", august()),
        part: String::new(),
        item: "api_requests".into(),
        name: "API-Aufrufe".into(),
        note: None,
        days: august().days(),
        quantity,
        measure: Measure::Units,
        rate,
        net: rate.times(quantity),
        tax: Tax { case: TaxCase::Domestic, rate: dec!(19) },
        corrects_line: None,
    }
}

/// One line of this net amount.
pub fn worth(net: Decimal) -> Vec<Line> {
    vec![line(Decimal::ONE, Rate::each(net))]
}

fn vat(lines: &[Line]) -> Vec<VatShare> {
    let mut nets = BTreeMap::<Tax, Money>::new();
    for line in lines {
        *nets.entry(line.tax).or_default() += line.net;
    }
    nets.into_iter()
        .map(|(tax, net)| VatShare { tax, net, amount: net.percent(tax.rate) })
        .collect()
}

/// To the German buyer.
pub fn invoice(lines: Vec<Line>) -> Issued {
    Issued {
        document: Document {
            id: "draft-1".into(),
            kind: DocumentKind::Invoice,
            customer: "acc_4821".into(),
            period: august(),
            currency: Currency::Eur,
            corrects: None,
            concession: false,
            reason: None,
            vat: vat(&lines),
            lines,
        },
        number: "RE-2026-0001".into(),
        issued_on: day("2026-09-03"),
        booked_on: day("2026-08-31"),
        due_on: Some(day("2026-09-17")),
        seller: seller(),
        buyer: german_buyer(),
    }
}

/// To the Austrian buyer.
pub fn reverse_charge(lines: Vec<Line>) -> Issued {
    let tax = Tax { case: TaxCase::ReverseCharge, rate: Decimal::ZERO };
    let lines = lines.into_iter().map(|line| Line { tax, ..line }).collect();
    Issued { buyer: austrian_buyer(), ..invoice(lines) }
}

/// The same lines on a later document that names `RE-2026-0001`.
pub fn correction(kind: DocumentKind, invoice: Issued) -> Issued {
    Issued {
        document: Document { kind, corrects: Some(invoice.reference()), ..invoice.document },
        number: "RE-2026-0002".into(),
        issued_on: day("2026-09-10"),
        due_on: (!kind.is_credit()).then(|| day("2026-09-24")),
        ..invoice
    }
}
