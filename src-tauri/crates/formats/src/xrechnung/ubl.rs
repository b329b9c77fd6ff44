//! The UBL 2.1 syntax. Its schema fixes the order of the elements.

use std::fmt::Display;

use einmal_billing::calendar::Days;
use einmal_billing::document::{Document, Issued, Line};
use einmal_billing::money::Currency;
use einmal_billing::party::{Buyer, Issuer, Party};
use einmal_billing::tax::Tax;

use super::terms::{self, Exemption, Payment, VatCategory};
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
    let document = &issued.document;
    let schema = if document.kind.is_credit() { &CREDIT_NOTE } else { &INVOICE };
    let namespaces =
        [("xmlns", schema.namespace), ("xmlns:cac", AGGREGATES), ("xmlns:cbc", BASICS)];
    let settlement = Payment::of(issued);
    Xml::document(schema.root, &namespaces, |xml| {
        header(xml, schema, issued, &settlement);
        xml.group("cac:AccountingSupplierParty", |xml| seller(xml, &issued.seller));
        xml.group("cac:AccountingCustomerParty", |xml| buyer(xml, &issued.buyer));
        payment(xml, &settlement);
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
    xml.value(schema.type_code, terms::type_code(document.kind));
    xml.value("cbc:Note", document.kind.title());
    if let Some(reason) = legible(document.reason.as_deref()) {
        // Readers take what stands between the first two `#` as the subject. With ours in front,
        // a reason such as "tickets #12 #13" stays text.
        xml.value("cbc:Note", format_args!("#{}#{reason}", terms::REASON_SUBJECT));
    }
    xml.value("cbc:DocumentCurrencyCode", document.currency.code());
    xml.value("cbc:BuyerReference", issued.buyer.reference.as_deref().unwrap_or_default());
    period(xml, document.days());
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

fn seller(xml: &mut Xml, seller: &Issuer) {
    xml.group("cac:Party", |xml| {
        party(xml, &seller.party, terms::seller_id(seller));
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
        party(xml, &buyer.party, None);
        legal_entity(xml, &buyer.party, None);
    });
}

fn party(xml: &mut Xml, party: &Party, id: Option<&str>) {
    xml.qualified("cbc:EndpointID", &[("schemeID", terms::EMAIL_SCHEME)], &party.email);
    if let Some(id) = id {
        xml.group("cac:PartyIdentification", |xml| xml.value("cbc:ID", id));
    }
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

fn payment(xml: &mut Xml, payment: &Payment) {
    xml.group("cac:PaymentMeans", |xml| {
        xml.value("cbc:PaymentMeansCode", payment.means_code());
        match payment {
            Payment::Transfer { iban, holder, reference, .. } => {
                xml.value("cbc:PaymentID", reference);
                xml.group("cac:PayeeFinancialAccount", |xml| {
                    xml.value("cbc:ID", iban);
                    xml.value("cbc:Name", holder);
                });
            }
            Payment::MoneyBack => {}
        }
    });
    xml.group("cac:PaymentTerms", |xml| xml.value("cbc:Note", payment.wording()));
}

fn vat_breakdown(xml: &mut Xml, document: &Document) {
    xml.group("cac:TaxTotal", |xml| {
        amount(xml, "cbc:TaxAmount", document.tax(), document.currency);
        for share in &document.vat {
            xml.group("cac:TaxSubtotal", |xml| {
                amount(xml, "cbc:TaxableAmount", share.net, document.currency);
                amount(xml, "cbc:TaxAmount", share.amount, document.currency);
                let exemption = VatCategory::of(share.tax.case).exemption;
                tax_category(xml, "cac:TaxCategory", share.tax, exemption);
            });
        }
    });
}

fn tax_category(xml: &mut Xml, name: &str, tax: Tax, exemption: Option<Exemption>) {
    xml.group(name, |xml| {
        xml.value("cbc:ID", VatCategory::of(tax.case).code);
        xml.value("cbc:Percent", tax.rate.normalize());
        if let Some(Exemption { code, wording }) = exemption {
            xml.value("cbc:TaxExemptionReasonCode", code);
            xml.value("cbc:TaxExemptionReason", wording);
        }
        tax_scheme(xml, "VAT");
    });
}

fn tax_scheme(xml: &mut Xml, scheme: &str) {
    xml.group("cac:TaxScheme", |xml| xml.value("cbc:ID", scheme));
}

fn totals(xml: &mut Xml, document: &Document) {
    let (net, gross) = (document.net(), document.gross());
    xml.group("cac:LegalMonetaryTotal", |xml| {
        amount(xml, "cbc:LineExtensionAmount", net, document.currency);
        amount(xml, "cbc:TaxExclusiveAmount", net, document.currency);
        amount(xml, "cbc:TaxInclusiveAmount", gross, document.currency);
        amount(xml, "cbc:PayableAmount", gross, document.currency);
    });
}

fn document_line(xml: &mut Xml, schema: &Schema, number: usize, line: &Line, currency: Currency) {
    let unit = [("unitCode", terms::unit_code(line.measure))];
    xml.group(schema.line, |xml| {
        xml.value("cbc:ID", number);
        xml.optional("cbc:Note", line.note.as_deref());
        xml.qualified(schema.quantity, &unit, line.quantity.normalize());
        amount(xml, "cbc:LineExtensionAmount", line.net, currency);
        period(xml, line.days);
        xml.group("cac:Item", |xml| {
            xml.value("cbc:Name", legible(Some(&line.name)).unwrap_or(&line.item));
            xml.group("cac:SellersItemIdentification", |xml| xml.value("cbc:ID", &line.item));
            tax_category(xml, "cac:ClassifiedTaxCategory", line.tax, None);
        });
        xml.group("cac:Price", |xml| {
            let rate = terms::quoted(line.rate);
            amount(xml, "cbc:PriceAmount", rate.price, currency);
            xml.qualified("cbc:BaseQuantity", &unit, rate.per);
        });
    });
}

fn amount(xml: &mut Xml, name: &str, amount: impl Display, currency: Currency) {
    xml.qualified(name, &[("currencyID", currency.code())], amount);
}
