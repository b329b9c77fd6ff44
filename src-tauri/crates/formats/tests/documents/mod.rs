//! Issued documents for the tests of the exports.

#![allow(dead_code, reason = "each test file uses some of these")]

use std::collections::BTreeMap;

use einmal_billing::calendar::{Day, Period};
use einmal_billing::document::{Document, DocumentKind, Issued, Line, Measure, VatShare};
use einmal_billing::money::{Currency, Money, Rate};
use einmal_billing::party::{Buyer, CorrectionCode, DirectDebit, Issuer, Party};
use einmal_billing::tax::{Tax, TaxCase};
use einmal_billing::unit::UnitKey;
use einmal_billing::wording::Language;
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
        directors: None,
        logo: None,
    }
}

pub fn german_buyer() -> Buyer {
    let address = ["Müller & Söhne", "Ringstraße 5", "50667", "Köln", "DE", "re@mueller.example"];
    Buyer {
        party: party(address, None),
        business: true,
        reference: None,
        debtor: 10001,
        correction_code: CorrectionCode::CreditNote,
        confirmed_on: None,
        confirmation: None,
    }
}

pub fn austrian_buyer() -> Buyer {
    let address = ["Alpen Daten", "Marktgasse 3", "6020", "Innsbruck", "AT", "ap@alpen.example"];
    Buyer { party: party(address, Some("ATU99999993")), debtor: 10002, ..german_buyer() }
}

pub fn american_buyer() -> Buyer {
    let address =
        ["Bay Data Inc.", "1 Pier Road", "94105-1234", "San Francisco", "US", "ap@bay.example"];
    Buyer { party: party(address, Some("12-3456789")), debtor: 10003, ..german_buyer() }
}

pub fn greek_consumer() -> Buyer {
    let address = ["Ελένη Παππά", "Ερμού 8", "105 63", "Αθήνα", "GR", "eleni@pappa.example"];
    Buyer { party: party(address, None), business: false, debtor: 10004, ..german_buyer() }
}

/// August's usage, at 19 %.
pub fn line(quantity: Decimal, rate: Rate) -> Line {
    Line {
        unit: UnitKey::usage("acc_4821", "api_requests", august()),
        part: String::new(),
        item: "api_requests".into(),
        contract: None,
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
        .map(|(tax, net)| {
            let amount = net.percent(tax.rate);
            VatShare { tax, net, amount, net_in_euros: net, amount_in_euros: amount }
        })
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
            currency: Currency::EUR,
            per_euro: Some(Decimal::ONE),
            language: Language::German,
            order_number: None,
            statements: Vec::new(),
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
        direct_debit: None,
    }
}

/// To a buyer whom the case fits.
pub fn taxed(case: TaxCase, rate: Decimal, lines: Vec<Line>) -> Issued {
    let lines = lines.into_iter().map(|line| Line { tax: Tax { case, rate }, ..line }).collect();
    let buyer = match case {
        TaxCase::ReverseCharge => austrian_buyer(),
        TaxCase::OutsideEu => american_buyer(),
        TaxCase::Oss => greek_consumer(),
        _ => german_buyer(),
    };
    Issued { buyer, ..invoice(lines) }
}

pub fn reverse_charge(lines: Vec<Line>) -> Issued {
    taxed(TaxCase::ReverseCharge, Decimal::ZERO, lines)
}

/// The same figures in another currency.
pub fn in_currency(code: &str, per_euro: Decimal, mut issued: Issued) -> Issued {
    issued.document.currency = code.to_owned().try_into().expect("a currency");
    issued.document.per_euro = Some(per_euro);
    for share in &mut issued.document.vat {
        share.net_in_euros = share.net.share(1, per_euro);
        share.amount_in_euros = share.amount.share(1, per_euro);
    }
    issued
}

pub fn direct_debit() -> DirectDebit {
    DirectDebit {
        creditor_id: "DE98ZZZ09999999999".into(),
        mandate: "M-4821".into(),
        iban: "DE89370400440532013000".into(),
    }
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
