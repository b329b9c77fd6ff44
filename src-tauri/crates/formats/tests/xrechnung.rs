//! E-invoices, read back with an XML parser of another make.

mod documents;

use documents::{
    correction, day, direct_debit, in_currency, invoice, line, reverse_charge, taxed, worth,
};
use einmal_billing::calendar::Days;
use einmal_billing::document::{DocumentKind, Issued, Line, Measure};
use einmal_billing::money::Rate;
use einmal_billing::party::CorrectionCode;
use einmal_billing::tax::{Tax, TaxCase};
use einmal_billing::wording::Language;
use einmal_formats::xrechnung::{cii, ubl};
use rust_decimal::dec;

/// Each value of a document in order, under a path such as `/Invoice/TaxTotal/TaxAmount`. An
/// attribute is a last step, such as `@unitCode`.
struct Values(Vec<(String, String)>);

impl Values {
    fn of(issued: &Issued) -> Self {
        Self::read(ubl(issued))
    }

    /// Fails on an empty element, which XRechnung forbids but for one.
    fn read(bytes: Vec<u8>) -> Self {
        let xml = String::from_utf8(bytes).expect("UTF-8");
        let tree = roxmltree::Document::parse(&xml).expect("well-formed XML");
        let leaves = tree.descendants().filter(|node| node.first_element_child().is_none());
        let mut values = Vec::new();
        for leaf in leaves.filter(roxmltree::Node::is_element) {
            let steps = leaf.ancestors().filter(roxmltree::Node::is_element);
            let path = steps
                .fold(String::new(), |path, step| format!("/{}{path}", step.tag_name().name()));
            let text = leaf.text().unwrap_or_default();
            let may_be_empty = path.ends_with("ApplicableHeaderTradeDelivery");
            assert!(may_be_empty || !text.trim().is_empty(), "{path} is empty");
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

/// Where UBL and CII keep a business term.
type Term = (&'static str, &'static str);

const TYPE: Term = ("InvoiceTypeCode", "ExchangedDocument/TypeCode");
const QUANTITY: Term = ("InvoicedQuantity", "BilledQuantity");
const PRICE: Term = ("PriceAmount", "ChargeAmount");
const PAYABLE: Term = ("PayableAmount", "DuePayableAmount");
const VAT_TOTAL: Term = ("TaxTotal/TaxAmount", "TaxTotalAmount");
const TAX_IDS: Term = ("PartyTaxScheme/CompanyID", "SpecifiedTaxRegistration/ID");
const CATEGORY: Term =
    ("TaxCategory/ID", "ApplicableHeaderTradeSettlement/ApplicableTradeTax/CategoryCode");
const RATE: Term = (
    "TaxCategory/Percent",
    "ApplicableHeaderTradeSettlement/ApplicableTradeTax/RateApplicablePercent",
);
const LINE_RATE: Term = (
    "ClassifiedTaxCategory/Percent",
    "SpecifiedLineTradeSettlement/ApplicableTradeTax/RateApplicablePercent",
);
const EXEMPTION: Term = ("TaxExemptionReason", "ExemptionReason");
const MEANS: Term = ("PaymentMeansCode", "SpecifiedTradeSettlementPaymentMeans/TypeCode");
const PAYMENT_TERMS: Term = ("PaymentTerms/Note", "SpecifiedTradePaymentTerms/Description");
const PAYEE: Term = ("PayeeFinancialAccount/ID", "PayeePartyCreditorFinancialAccount/IBANID");

#[track_caller]
fn assert_both(issued: &Issued, (in_ubl, in_cii): Term, expected: &[&str]) {
    assert_eq!(Values::of(issued).at(in_ubl), expected, "{in_ubl}");
    assert_eq!(Values::read(cii(issued)).at(in_cii), expected, "{in_cii}");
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
    let xml = String::from_utf8(cii(&invoice(worth(dec!(100))))).unwrap();
    assert_eq!(xml, include_str!("documents/invoice.cii.xml"));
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
fn a_384_turns_every_sign_but_that_of_the_price() {
    let dollars = in_currency("USD", dec!(1.25), invoice(varied_lines()));
    let mut credit = correction(DocumentKind::Cancellation, dollars);
    let as_381 = Values::read(cii(&credit));
    assert_eq!(as_381.at(TYPE.1), ["381"]);
    assert_eq!(as_381.at(QUANTITY.1), ["16", "1000", "9000", "-1"]);
    credit.buyer.correction_code = CorrectionCode::NegativeInvoice;
    assert_both(&credit, TYPE, &["384"]);
    assert_both(&credit, QUANTITY, &["-16", "-1000", "-9000", "1"]);
    assert_both(&credit, PRICE, &["99.00", "0.00", "0.02", "100.00"]);
    assert_both(&credit, VAT_TOTAL, &["-24.91", "-19.93"]);
    assert_both(&credit, PAYABLE, &["-156.01"]);
    assert_both(&credit, PAYMENT_TERMS, &["Der Betrag wird verrechnet oder erstattet."]);
    let invoice = ("InvoiceDocumentReference/ID", "InvoiceReferencedDocument/IssuerAssignedID");
    assert_both(&credit, invoice, &["RE-2026-0001"]);

    credit.document.kind = DocumentKind::FollowUp;
    assert_both(&credit, TYPE, &["380"]);
    assert_both(&credit, PAYABLE, &["156.01"]);
}

#[test]
fn two_rates_have_a_breakdown_each() {
    let tax = Tax { case: TaxCase::DomesticReduced, rate: dec!(7) };
    let mut lines = worth(dec!(100));
    lines.push(Line { tax, ..line(dec!(1), Rate::each(dec!(10.50))) });
    let issued = invoice(lines);
    assert_both(&issued, CATEGORY, &["S", "S"]);
    assert_both(&issued, RATE, &["19", "7"]);
    assert_both(&issued, ("TaxSubtotal/TaxAmount", "CalculatedAmount"), &["19.00", "0.74"]);
    assert_both(&issued, PAYABLE, &["130.24"]);
}

#[test]
fn outside_the_eu_there_is_no_vat_id_and_no_rate_on_a_line() {
    let issued = taxed(TaxCase::OutsideEu, dec!(0), worth(dec!(100)));
    assert_both(&issued, CATEGORY, &["O"]);
    assert_both(&issued, RATE, &["0"]);
    assert_both(&issued, LINE_RATE, &[]);
    assert_both(&issued, TAX_IDS, &["48/123/45678"]);
    assert_both(&issued, ("PartyIdentification/ID", "SellerTradeParty/ID"), &["48/123/45678"]);
    assert_both(&issued, EXEMPTION, &["Nicht im Inland steuerbare Leistung"]);
}

#[test]
fn a_consumer_abroad_pays_that_states_rate_and_a_small_business_charges_none() {
    let oss = taxed(TaxCase::Oss, dec!(25.50), worth(dec!(100)));
    assert_both(&oss, CATEGORY, &["S"]);
    assert_both(&oss, LINE_RATE, &["25.5"]);
    assert_both(&oss, EXEMPTION, &[]);
    let small = taxed(TaxCase::SmallBusiness, dec!(0), worth(dec!(100)));
    assert_both(&small, CATEGORY, &["E"]);
    let wording = "Kein Ausweis von Umsatzsteuer, da Kleinunternehmer gemäß § 19 UStG";
    assert_both(&small, EXEMPTION, &[wording]);
}

#[test]
fn an_english_document_keeps_the_statutory_german_words() {
    let mut issued = reverse_charge(worth(dec!(100)));
    issued.document.language = Language::English;
    let wording = "Reverse charge (Steuerschuldnerschaft des Leistungsempfängers)";
    assert_both(&issued, EXEMPTION, &[wording]);
    assert_both(&issued, PAYMENT_TERMS, &["Payable in full by 17 September 2026."]);
}

#[test]
fn another_currency_states_its_rate_and_the_vat_in_euros() {
    let mut issued = in_currency("USD", dec!(1.0800), invoice(worth(dec!(10000))));
    issued.seller.directors = Some("Erika Mustermann".into());
    assert_both(&issued, ("TaxCurrencyCode", "TaxCurrencyCode"), &["EUR"]);
    assert_both(&issued, VAT_TOTAL, &["1900.00", "1759.26"]);
    let currencies = ("TaxTotal/TaxAmount/@currencyID", "TaxTotalAmount/@currencyID");
    assert_both(&issued, currencies, &["USD", "EUR"]);
    let rate = "Umrechnungskurs: 1 EUR = 1,08 USD. Umsatzsteuer in Euro: 1.759,26 EUR.";
    let directors = "Geschäftsführung: Erika Mustermann";
    let notes = ["Rechnung", &format!("#TXD#{rate}"), &format!("#REG#{directors}")];
    assert_eq!(Values::of(&issued).at("Invoice/Note"), notes);
    let values = Values::read(cii(&issued));
    assert_eq!(values.at("Content"), ["Rechnung", rate, directors]);
    assert_eq!(values.at("SubjectCode"), ["TXD", "REG"]);
}

#[test]
fn a_negative_vat_of_less_than_a_euro_cent_has_no_amount_in_euros() {
    let deduction = invoice(vec![line(dec!(-1), Rate::each(dec!(10)))]);
    let issued = in_currency("HUF", dec!(400), deduction);
    assert_both(&issued, VAT_TOTAL, &["-1.90"]);
    assert_both(&issued, ("TaxCurrencyCode", "TaxCurrencyCode"), &[]);
}

#[test]
fn a_direct_debit_names_mandate_creditor_and_the_buyers_account() {
    let issued = Issued { direct_debit: Some(direct_debit()), ..invoice(worth(dec!(100))) };
    assert_both(&issued, MEANS, &["59"]);
    assert_both(&issued, ("PaymentMandate/ID", "DirectDebitMandateID"), &["M-4821"]);
    let creditor = ("PartyIdentification/ID", "CreditorReferenceID");
    assert_both(&issued, creditor, &["DE98ZZZ09999999999"]);
    let payer = ("PayerFinancialAccount/ID", "PayerPartyDebtorFinancialAccount/IBANID");
    assert_both(&issued, payer, &["DE89370400440532013000"]);
    assert_both(&issued, PAYEE, &[]);
    let wording = "Der Betrag wird am 17.09.2026 per SEPA-Lastschrift eingezogen \
                   (Mandat M-4821, Gläubiger-ID DE98ZZZ09999999999).";
    assert_both(&issued, PAYMENT_TERMS, &[wording]);

    let free = Issued { direct_debit: Some(direct_debit()), ..invoice(worth(dec!(0))) };
    assert_both(&free, MEANS, &["1"]);
    assert_both(&free, PAYMENT_TERMS, &["Es ist nichts zu zahlen."]);
}

#[test]
fn fees_in_advance_are_a_380_with_the_buyers_references() {
    let fee = |measure| Line { measure, ..line(dec!(1), Rate::each(dec!(300))) };
    let mut issued = invoice(vec![fee(Measure::Quarters), fee(Measure::Years)]);
    issued.document.kind = DocumentKind::Advance;
    issued.document.order_number = Some("PO 77".into());
    issued.buyer.reference = Some("04011000-1234512345-06".into());
    assert_both(&issued, TYPE, &["380"]);
    let units = ("InvoicedQuantity/@unitCode", "BilledQuantity/@unitCode");
    assert_both(&issued, units, &["QAN", "ANN"]);
    let order = ("OrderReference/ID", "BuyerOrderReferencedDocument/IssuerAssignedID");
    assert_both(&issued, order, &["PO 77"]);
    assert_both(&issued, ("BuyerReference", "BuyerReference"), &["04011000-1234512345-06"]);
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
