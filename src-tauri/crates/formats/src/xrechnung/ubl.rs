//! The UBL 2.1 syntax. Its schema fixes the order of the elements.

use einmal_billing::calendar::Days;
use einmal_billing::document::{Document, Issued, Line};
use einmal_billing::money::Currency;
use einmal_billing::party::{Buyer, Party};
use einmal_billing::tax::TaxCase;
use einmal_billing::wording::Language;
use rust_decimal::Decimal;

use super::terms::{self, Exemption, Note, Payment};
use super::xml::{Xml, legible};

/// The names in which UBL's two kinds of document differ.
struct Schema {
    root: &'static str,
    namespace: &'static str,
    type_code: &'static str,
    line: &'static str,
    quantity: &'static str,
}

const INVOICE: Schema = Schema {
    root: "Invoice",
    namespace: "urn:oasis:names:specification:ubl:schema:xsd:Invoice-2",
    type_code: "cbc:InvoiceTypeCode",
    line: "cac:InvoiceLine",
    quantity: "cbc:InvoicedQuantity",
};

const CREDIT_NOTE: Schema = Schema {
    root: "CreditNote",
    namespace: "urn:oasis:names:specification:ubl:schema:xsd:CreditNote-2",
    type_code: "cbc:CreditNoteTypeCode",
    line: "cac:CreditNoteLine",
    quantity: "cbc:CreditedQuantity",
};

const AGGREGATES: &str = "urn:oasis:names:specification:ubl:schema:xsd:CommonAggregateComponents-2";
const BASICS: &str = "urn:oasis:names:specification:ubl:schema:xsd:CommonBasicComponents-2";

/// The document as an XRechnung in UBL. The same document always gives the same bytes.
pub fn ubl(issued: &Issued) -> Vec<u8> {
    let issued = &*terms::as_stated(issued);
    let document = &issued.document;
    let schema =
        if terms::type_code(issued) == terms::CREDIT_NOTE { &CREDIT_NOTE } else { &INVOICE };
    let namespaces =
        [("xmlns", schema.namespace), ("xmlns:cac", AGGREGATES), ("xmlns:cbc", BASICS)];
    let settlement = Payment::of(issued);
    Xml::document(schema.root, &namespaces, |xml| {
        header(xml, schema, issued, &settlement);
        xml.group("cac:AccountingSupplierParty", |xml| seller(xml, issued, &settlement));
        xml.group("cac:AccountingCustomerParty", |xml| buyer(xml, &issued.buyer));
        payment(xml, &settlement, document.language);
        vat_breakdown(xml, document);
        totals(xml, document);
        for (line, number) in document.lines.iter().zip(1..) {
            document_line(xml, schema, number, line, document.currency);
        }
    })
}

fn header(xml: &mut Xml, schema: &Schema, issued: &Issued, payment: &Payment) {
    let document = &issued.document;
    xml.value("cbc:CustomizationID", terms::SPECIFICATION);
    xml.value("cbc:ProfileID", terms::PROCESS);
    xml.value("cbc:ID", &issued.number);
    xml.value("cbc:IssueDate", issued.issued_on);
    if let Some(day) = payment.due_on() {
        xml.value("cbc:DueDate", day);
    }
    xml.value(schema.type_code, terms::type_code(issued));
    for Note { subject, text } in terms::notes(issued) {
        // Readers take what stands between the first two `#` as the subject. With ours in front,
        // a reason such as "tickets #12 #13" stays text.
        let subject = subject.map(|code| format!("#{code}#")).unwrap_or_default();
        xml.value("cbc:Note", subject + &text);
    }
    xml.value("cbc:DocumentCurrencyCode", document.currency);
    if terms::tax_in_euros(document).is_some() {
        xml.value("cbc:TaxCurrencyCode", Currency::EUR);
    }
    xml.value("cbc:BuyerReference", terms::buyer_reference(issued));
    period(xml, document.days());
    if let Some(order) = legible(document.order_number.as_deref()) {
        xml.group("cac:OrderReference", |xml| xml.value("cbc:ID", order));
    }
    if let Some(invoice) = &document.corrects {
        xml.group("cac:BillingReference", |xml| {
            xml.group("cac:InvoiceDocumentReference", |xml| {
                xml.value("cbc:ID", &invoice.number);
                xml.value("cbc:IssueDate", invoice.issued_on);
            });
        });
    }
}

fn period(xml: &mut Xml, days: Days) {
    xml.group("cac:InvoicePeriod", |xml| {
        xml.value("cbc:StartDate", days.first_day);
        xml.value("cbc:EndDate", days.last_day);
    });
}

fn seller(xml: &mut Xml, issued: &Issued, payment: &Payment) {
    let seller = &issued.seller;
    xml.group("cac:Party", |xml| {
        endpoint(xml, &seller.party);
        if let Some(id) = terms::seller_id(issued) {
            xml.group("cac:PartyIdentification", |xml| xml.value("cbc:ID", id));
        }
        if let Some(debit) = payment.direct_debit() {
            xml.group("cac:PartyIdentification", |xml| {
                xml.qualified("cbc:ID", &[("schemeID", "SEPA")], &debit.creditor_id);
            });
        }
        party(xml, &seller.party);
        tax_registration(xml, "FC", seller.tax_number.as_deref());
        legal_entity(xml, &seller.party, seller.register.as_deref());
        xml.group("cac:Contact", |xml| {
            xml.value("cbc:Name", &seller.contact);
            xml.value("cbc:Telephone", &seller.phone);
            xml.value("cbc:ElectronicMail", &seller.party.email);
        });
    });
}

fn buyer(xml: &mut Xml, buyer: &Buyer) {
    xml.group("cac:Party", |xml| {
        endpoint(xml, &buyer.party);
        party(xml, &buyer.party);
        legal_entity(xml, &buyer.party, None);
    });
}

fn endpoint(xml: &mut Xml, party: &Party) {
    xml.qualified("cbc:EndpointID", &[("schemeID", terms::EMAIL_SCHEME)], &party.email);
}

fn party(xml: &mut Xml, party: &Party) {
    xml.group("cac:PostalAddress", |xml| {
        xml.optional("cbc:StreetName", Some(&party.street));
        xml.value("cbc:CityName", &party.city);
        xml.value("cbc:PostalZone", &party.postcode);
        xml.group("cac:Country", |xml| xml.value("cbc:IdentificationCode", &party.country));
    });
    tax_registration(xml, "VAT", party.vat_id.as_deref());
}

fn tax_registration(xml: &mut Xml, scheme: &str, number: Option<&str>) {
    if let Some(number) = legible(number) {
        xml.group("cac:PartyTaxScheme", |xml| {
            xml.value("cbc:CompanyID", number);
            tax_scheme(xml, scheme);
        });
    }
}

fn legal_entity(xml: &mut Xml, party: &Party, register: Option<&str>) {
    xml.group("cac:PartyLegalEntity", |xml| {
        xml.value("cbc:RegistrationName", &party.name);
        xml.optional("cbc:CompanyID", register);
    });
}

fn payment(xml: &mut Xml, payment: &Payment, language: Language) {
    xml.group("cac:PaymentMeans", |xml| {
        xml.value("cbc:PaymentMeansCode", payment.means_code());
        xml.optional("cbc:PaymentID", payment.reference());
        if let Payment::Transfer { iban, holder, .. } = payment {
            xml.group("cac:PayeeFinancialAccount", |xml| {
                xml.value("cbc:ID", iban);
                xml.value("cbc:Name", holder);
            });
        }
        if let Some(debit) = payment.direct_debit() {
            xml.group("cac:PaymentMandate", |xml| {
                xml.value("cbc:ID", &debit.mandate);
                xml.group("cac:PayerFinancialAccount", |xml| xml.value("cbc:ID", &debit.iban));
            });
        }
    });
    xml.group("cac:PaymentTerms", |xml| xml.value("cbc:Note", payment.wording(language)));
}

fn vat_breakdown(xml: &mut Xml, document: &Document) {
    xml.group("cac:TaxTotal", |xml| {
        xml.amount("cbc:TaxAmount", document.tax(), document.currency);
        for share in &document.vat {
            xml.group("cac:TaxSubtotal", |xml| {
                xml.amount("cbc:TaxableAmount", share.net, document.currency);
                xml.amount("cbc:TaxAmount", share.amount, document.currency);
                let (case, rate) = (share.tax.case, share.tax.rate.normalize());
                let exemption = terms::exemption(case, document.language);
                xml.group("cac:TaxCategory", |xml| tax_category(xml, case, Some(rate), exemption));
            });
        }
    });
    if let Some(tax) = terms::tax_in_euros(document) {
        xml.group("cac:TaxTotal", |xml| xml.amount("cbc:TaxAmount", tax, Currency::EUR));
    }
}

fn tax_category(xml: &mut Xml, case: TaxCase, rate: Option<Decimal>, exemption: Option<Exemption>) {
    xml.value("cbc:ID", terms::category_code(case));
    if let Some(rate) = rate {
        xml.value("cbc:Percent", rate);
    }
    if let Some(Exemption { code, wording }) = exemption {
        xml.optional("cbc:TaxExemptionReasonCode", code);
        xml.value("cbc:TaxExemptionReason", wording);
    }
    tax_scheme(xml, "VAT");
}

fn tax_scheme(xml: &mut Xml, scheme: &str) {
    xml.group("cac:TaxScheme", |xml| xml.value("cbc:ID", scheme));
}

fn totals(xml: &mut Xml, document: &Document) {
    let (net, gross) = (document.net(), document.gross());
    xml.group("cac:LegalMonetaryTotal", |xml| {
        xml.amount("cbc:LineExtensionAmount", net, document.currency);
        xml.amount("cbc:TaxExclusiveAmount", net, document.currency);
        xml.amount("cbc:TaxInclusiveAmount", gross, document.currency);
        xml.amount("cbc:PayableAmount", gross, document.currency);
    });
}

fn document_line(xml: &mut Xml, schema: &Schema, number: usize, line: &Line, currency: Currency) {
    let unit = [("unitCode", terms::unit_code(line.measure))];
    xml.group(schema.line, |xml| {
        xml.value("cbc:ID", number);
        xml.optional("cbc:Note", line.note.as_deref());
        xml.qualified(schema.quantity, &unit, line.quantity.normalize());
        xml.amount("cbc:LineExtensionAmount", line.net, currency);
        period(xml, line.days);
        xml.group("cac:Item", |xml| {
            xml.value("cbc:Name", terms::item_name(line));
            xml.group("cac:SellersItemIdentification", |xml| xml.value("cbc:ID", &line.item));
            xml.group("cac:ClassifiedTaxCategory", |xml| {
                tax_category(xml, line.tax.case, terms::line_rate(line.tax), None);
            });
        });
        xml.group("cac:Price", |xml| {
            let rate = terms::quoted(line.rate);
            xml.amount("cbc:PriceAmount", rate.price, currency);
            xml.qualified("cbc:BaseQuantity", &unit, rate.per);
        });
    });
}
