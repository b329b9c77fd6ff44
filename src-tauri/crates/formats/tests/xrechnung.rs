//! E-invoices, read back with an XML parser of another make.

mod documents;

use documents::{correction, day, invoice, line, reverse_charge, worth};
use einmal_billing::calendar::Days;
use einmal_billing::document::{DocumentKind, Issued, Line, Measure};
use einmal_billing::money::Rate;
use einmal_formats::xrechnung::ubl;
use rust_decimal::dec;

/// Each value of a document in order, under a path such as `/Invoice/TaxTotal/TaxAmount`. An
/// attribute is a last step, such as `@unitCode`.
struct Values(Vec<(String, String)>);

impl Values {
    /// Fails on an empty element, which XRechnung forbids.
    fn of(issued: &Issued) -> Self {
        let xml = String::from_utf8(ubl(issued)).expect("UTF-8");
        let tree = roxmltree::Document::parse(&xml).expect("well-formed XML");
        let leaves = tree.descendants().filter(|node| node.first_element_child().is_none());
        let mut values = Vec::new();
        for leaf in leaves.filter(roxmltree::Node::is_element) {
            let steps = leaf.ancestors().filter(roxmltree::Node::is_element);
            let path = steps
                .fold(String::new(), |path, step| format!("/{}{path}", step.tag_name().name()));
            let text = leaf.text().unwrap_or_default();
            assert!(!text.trim().is_empty(), "{path} is empty");
            for attribute in leaf.attributes() {
                values.push((format!("{path}/@{}", attribute.name()), attribute.value().into()));
            }
            values.push((path, text.into()));
        }
        Self(values)
    }

    /// The values whose paths end so.
    fn at(&self, steps: &str) -> Vec<&str> {
        let ending = format!("/{steps}");
        let found = self.0.iter().filter(|(path, _)| path.ends_with(&ending));
        found.map(|(_, value)| value.as_str()).collect()
    }
}

const ABSENT: [&str; 0] = [];

/// A fee for a part month, a free tier, a paid tier and a deduction.
fn varied_lines() -> Vec<Line> {
    let fee = Line {
        item: "platform".into(),
        name: "Plattformgebühr".into(),
        note: Some("16 von 31 Tagen".into()),
        days: Days { first_day: day("2026-08-16"), last_day: day("2026-08-31") },
        measure: Measure::Days,
        ..line(dec!(16), Rate { price: dec!(99), per: dec!(31) })
    };
    vec![
        fee,
        line(dec!(1000), Rate::each(dec!(0))),
        line(dec!(9000.00), Rate::each(dec!(0.02))),
        Line { measure: Measure::LumpSum, ..line(dec!(-1), Rate::each(dec!(100))) },
    ]
}

#[test]
fn an_invoice_is_written_byte_for_byte_as_on_file() {
    let xml = String::from_utf8(ubl(&invoice(worth(dec!(100))))).unwrap();
    assert_eq!(xml, include_str!("documents/invoice.xml"));
}

#[test]
fn lines_keep_their_quantities_units_and_prices() {
    let values = Values::of(&invoice(varied_lines()));
    assert_eq!(values.at("InvoiceLine/ID"), ["1", "2", "3", "4"]);
    assert_eq!(values.at("InvoiceLine/Note"), ["16 von 31 Tagen"]);
    assert_eq!(values.at("InvoicedQuantity"), ["16", "1000", "9000", "-1"]);
    assert_eq!(values.at("InvoicedQuantity/@unitCode"), ["DAY", "C62", "C62", "LS"]);
    assert_eq!(values.at("PriceAmount"), ["99.00", "0.00", "0.02", "100.00"]);
    assert_eq!(values.at("BaseQuantity"), ["31", "1", "1", "1"]);
    assert_eq!(values.at("BaseQuantity/@unitCode"), ["DAY", "C62", "C62", "LS"]);
    let nets = values.at("InvoiceLine/LineExtensionAmount");
    assert_eq!(nets, ["51.10", "0.00", "180.00", "-100.00"]);
    assert_eq!(values.at("TaxExclusiveAmount"), ["131.10"]);
    assert_eq!(values.at("TaxTotal/TaxAmount"), ["24.91"]);
    assert_eq!(values.at("PayableAmount"), ["156.01"]);
}

#[test]
fn the_period_of_the_document_holds_those_of_its_lines() {
    let mut lines = varied_lines();
    lines.truncate(2);
    lines[1].days = Days { first_day: day("2026-07-01"), last_day: day("2026-07-31") };
    let values = Values::of(&invoice(lines));
    assert_eq!(values.at("StartDate"), ["2026-07-01", "2026-08-16", "2026-07-01"]);
    assert_eq!(values.at("EndDate"), ["2026-08-31", "2026-08-31", "2026-07-31"]);
}

#[test]
fn a_tiny_price_is_quoted_for_a_larger_quantity_and_never_rounded() {
    let cases = [
        (dec!(0.1250), dec!(1), "0.125", "1"),
        (dec!(0.0001), dec!(1), "0.0001", "1"),
        (dec!(0.00001), dec!(31), "0.01", "31000"),
        (dec!(0.00000548), dec!(1), "5.48", "1000000"),
        (dec!(0.01110515964), dec!(1), "11105159.64", "1000000000"),
        (dec!(0.33333333333333333333), dec!(1), "0.33333333333333333333", "1"),
    ];
    for (price, per, quoted_price, quoted_per) in cases {
        let values = Values::of(&invoice(vec![line(dec!(278362.5), Rate { price, per })]));
        assert_eq!(values.at("PriceAmount"), [quoted_price]);
        assert_eq!(values.at("BaseQuantity"), [quoted_per]);
    }
}

#[test]
fn money_back_is_a_positive_381_that_names_its_invoice() {
    let kinds = [
        (DocumentKind::CreditNote, "Rechnungskorrektur"),
        (DocumentKind::Cancellation, "Stornorechnung"),
    ];
    for (kind, title) in kinds {
        let mut credit = correction(kind, invoice(worth(dec!(100))));
        credit.document.reason = Some("Doppelt, siehe #12 #13".into());
        let values = Values::of(&credit);
        assert_eq!(values.at("CreditNote/CreditNoteTypeCode"), ["381"]);
        assert_eq!(values.at("CreditNote/ID"), ["RE-2026-0002"]);
        assert_eq!(values.at("CreditNote/Note"), [title, "#ACD#Doppelt, siehe #12 #13"]);
        assert_eq!(values.at("InvoiceDocumentReference/ID"), ["RE-2026-0001"]);
        assert_eq!(values.at("InvoiceDocumentReference/IssueDate"), ["2026-09-03"]);
        assert_eq!(values.at("CreditNoteLine/CreditedQuantity"), ["1"]);
        assert_eq!(values.at("PayableAmount"), ["119.00"]);
        assert_eq!(values.at("PaymentMeansCode"), ["1"]);
        assert_eq!(values.at("DueDate"), ABSENT);
        assert_eq!(values.at("PayeeFinancialAccount/ID"), ABSENT);
        assert!(values.0.iter().all(|(_, text)| !text.to_lowercase().contains("gutschrift")));
    }
}

#[test]
fn a_follow_up_is_a_380_to_be_paid_under_its_own_number() {
    let values = Values::of(&correction(DocumentKind::FollowUp, invoice(worth(dec!(10)))));
    assert_eq!(values.at("Invoice/InvoiceTypeCode"), ["380"]);
    assert_eq!(values.at("Invoice/Note"), ["Nachberechnung"]);
    assert_eq!(values.at("InvoiceDocumentReference/ID"), ["RE-2026-0001"]);
    assert_eq!(values.at("PaymentID"), ["RE-2026-0002"]);
    assert_eq!(values.at("DueDate"), ["2026-09-24"]);
}

#[test]
fn an_invoice_below_zero_asks_for_no_transfer() {
    let values = Values::of(&invoice(vec![line(dec!(-1), Rate::each(dec!(100)))]));
    assert_eq!(values.at("PayableAmount"), ["-119.00"]);
    assert_eq!(values.at("PaymentMeansCode"), ["1"]);
    assert_eq!(values.at("DueDate"), ABSENT);
}

#[test]
fn reverse_charge_has_both_vat_ids_and_the_statutory_words() {
    let values = Values::of(&reverse_charge(worth(dec!(128.38))));
    let ids = values.at("PartyTaxScheme/CompanyID");
    assert_eq!(ids, ["DE299999993", "48/123/45678", "ATU99999993"]);
    assert_eq!(values.at("TaxCategory/ID"), ["AE"]);
    assert_eq!(values.at("ClassifiedTaxCategory/ID"), ["AE"]);
    assert_eq!(values.at("Percent"), ["0", "0"]);
    assert_eq!(values.at("TaxExemptionReasonCode"), ["VATEX-EU-AE"]);
    assert_eq!(values.at("TaxExemptionReason"), ["Steuerschuldnerschaft des Leistungsempfängers"]);
    assert_eq!(values.at("PayableAmount"), ["128.38"]);
}

#[test]
fn a_seller_with_only_a_tax_number_is_identified_by_it() {
    let mut issued = invoice(worth(dec!(100)));
    issued.seller.party.vat_id = None;
    issued.seller.register = None;
    let values = Values::of(&issued);
    assert_eq!(values.at("PartyIdentification/ID"), ["48/123/45678"]);
    assert_eq!(values.at("PartyTaxScheme/CompanyID"), ["48/123/45678"]);
    assert_eq!(values.at("PartyTaxScheme/TaxScheme/ID"), ["FC"]);
}

#[test]
fn markup_and_forbidden_characters_stay_text() {
    let mut issued = invoice(worth(dec!(100)));
    issued.buyer.party.name = "<b>\"Łódź\" &amp; 東京</b>]]>".into();
    issued.buyer.reference = Some("04011000-12345-03".into());
    issued.document.lines[0].note = Some("\0eins\x0bzwei\u{ffff}drei\r\nvier".into());
    let values = Values::of(&issued);
    assert_eq!(values.at("RegistrationName")[1], issued.buyer.party.name);
    assert_eq!(values.at("BuyerReference"), ["04011000-12345-03"]);
    assert_eq!(values.at("InvoiceLine/Note"), ["eins zwei drei\r\nvier"]);
}

#[test]
fn blank_text_makes_no_empty_element() {
    let blank = || " \x01\n".to_owned();
    let mut issued = invoice(worth(dec!(100)));
    issued.document.reason = Some(blank());
    issued.document.lines[0].note = Some(blank());
    issued.document.lines[0].name = blank();
    issued.buyer.reference = Some(blank());
    issued.buyer.party.street = blank();
    issued.seller.register = Some(blank());
    let values = Values::of(&issued);
    assert_eq!(values.at("Invoice/Note"), ["Rechnung"]);
    assert_eq!(values.at("InvoiceLine/Note"), ABSENT);
    assert_eq!(values.at("Item/Name"), ["api_requests"]);
    assert_eq!(values.at("BuyerReference"), ["-"]);
    assert_eq!(values.at("StreetName"), ["Hafenstraße 12"]);
}
