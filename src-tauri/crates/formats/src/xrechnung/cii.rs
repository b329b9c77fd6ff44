//! The UN/CEFACT syntax, Cross Industry Invoice D16B. Its schema fixes the order of the elements.

use einmal_billing::calendar::{Day, Days};
use einmal_billing::document::{Document, Issued, Line, VatShare};
use einmal_billing::money::Currency;
use einmal_billing::party::Party;
use einmal_billing::wording::Language;

use super::terms::{self, Note, Payment};
use super::xml::{Xml, legible};

const NAMESPACES: [(&str, &str); 4] = [
    ("xmlns:rsm", "urn:un:unece:uncefact:data:standard:CrossIndustryInvoice:100"),
    (
        "xmlns:ram",
        "urn:un:unece:uncefact:data:standard:ReusableAggregateBusinessInformationEntity:100",
    ),
    ("xmlns:qdt", "urn:un:unece:uncefact:data:standard:QualifiedDataType:100"),
    ("xmlns:udt", "urn:un:unece:uncefact:data:standard:UnqualifiedDataType:100"),
];

/// The document as an XRechnung in CII. The same document always gives the same bytes.
pub fn cii(issued: &Issued) -> Vec<u8> {
    let issued = &*terms::as_stated(issued);
    Xml::document("rsm:CrossIndustryInvoice", &NAMESPACES, |xml| {
        xml.group("rsm:ExchangedDocumentContext", |xml| {
            id(xml, "ram:BusinessProcessSpecifiedDocumentContextParameter", terms::PROCESS);
            id(xml, "ram:GuidelineSpecifiedDocumentContextParameter", terms::SPECIFICATION);
        });
        xml.group("rsm:ExchangedDocument", |xml| header(xml, issued));
        xml.group("rsm:SupplyChainTradeTransaction", |xml| {
            for (line, number) in issued.document.lines.iter().zip(1..) {
                xml.group("ram:IncludedSupplyChainTradeLineItem", |xml| {
                    document_line(xml, number, line);
                });
            }
            xml.group("ram:ApplicableHeaderTradeAgreement", |xml| agreement(xml, issued));
            // The schema requires it, and the rules let this one element be empty.
            xml.group("ram:ApplicableHeaderTradeDelivery", |_| {});
            xml.group("ram:ApplicableHeaderTradeSettlement", |xml| settlement(xml, issued));
        });
    })
}

fn header(xml: &mut Xml, issued: &Issued) {
    xml.value("ram:ID", &issued.number);
    xml.value("ram:TypeCode", terms::type_code(issued));
    date(xml, "ram:IssueDateTime", issued.issued_on);
    for Note { subject, text } in terms::notes(issued) {
        note(xml, &text, subject);
    }
}

fn note(xml: &mut Xml, text: &str, subject: Option<&str>) {
    xml.group("ram:IncludedNote", |xml| {
        xml.value("ram:Content", text);
        xml.optional("ram:SubjectCode", subject);
    });
}

fn document_line(xml: &mut Xml, number: usize, line: &Line) {
    let unit = [("unitCode", terms::unit_code(line.measure))];
    xml.group("ram:AssociatedDocumentLineDocument", |xml| {
        xml.value("ram:LineID", number);
        if let Some(text) = legible(line.note.as_deref()) {
            note(xml, text, None);
        }
    });
    xml.group("ram:SpecifiedTradeProduct", |xml| {
        xml.value("ram:SellerAssignedID", &line.item);
        xml.value("ram:Name", terms::item_name(line));
    });
    xml.group("ram:SpecifiedLineTradeAgreement", |xml| {
        xml.group("ram:NetPriceProductTradePrice", |xml| {
            let rate = terms::quoted(line.rate);
            xml.value("ram:ChargeAmount", rate.price);
            xml.qualified("ram:BasisQuantity", &unit, rate.per);
        });
    });
    xml.group("ram:SpecifiedLineTradeDelivery", |xml| {
        xml.qualified("ram:BilledQuantity", &unit, line.quantity.normalize());
    });
    xml.group("ram:SpecifiedLineTradeSettlement", |xml| {
        xml.group("ram:ApplicableTradeTax", |xml| {
            xml.value("ram:TypeCode", "VAT");
            xml.value("ram:CategoryCode", terms::category_code(line.tax.case));
            if let Some(rate) = terms::line_rate(line.tax) {
                xml.value("ram:RateApplicablePercent", rate);
            }
        });
        period(xml, line.days);
        xml.group("ram:SpecifiedTradeSettlementLineMonetarySummation", |xml| {
            xml.value("ram:LineTotalAmount", line.net);
        });
    });
}

fn agreement(xml: &mut Xml, issued: &Issued) {
    xml.value("ram:BuyerReference", terms::buyer_reference(issued));
    xml.group("ram:SellerTradeParty", |xml| seller(xml, issued));
    xml.group("ram:BuyerTradeParty", |xml| {
        xml.value("ram:Name", &issued.buyer.party.name);
        party(xml, &issued.buyer.party);
    });
    if let Some(order) = legible(issued.document.order_number.as_deref()) {
        xml.group("ram:BuyerOrderReferencedDocument", |xml| {
            xml.value("ram:IssuerAssignedID", order);
        });
    }
}

fn seller(xml: &mut Xml, issued: &Issued) {
    let seller = &issued.seller;
    xml.optional("ram:ID", terms::seller_id(issued));
    xml.value("ram:Name", &seller.party.name);
    if let Some(register) = legible(seller.register.as_deref()) {
        id(xml, "ram:SpecifiedLegalOrganization", register);
    }
    xml.group("ram:DefinedTradeContact", |xml| {
        xml.value("ram:PersonName", &seller.contact);
        xml.group("ram:TelephoneUniversalCommunication", |xml| {
            xml.value("ram:CompleteNumber", &seller.phone);
        });
        xml.group("ram:EmailURIUniversalCommunication", |xml| {
            xml.value("ram:URIID", &seller.party.email);
        });
    });
    party(xml, &seller.party);
    tax_registration(xml, "FC", seller.tax_number.as_deref());
}

fn party(xml: &mut Xml, party: &Party) {
    xml.group("ram:PostalTradeAddress", |xml| {
        xml.value("ram:PostcodeCode", &party.postcode);
        xml.optional("ram:LineOne", Some(&party.street));
        xml.value("ram:CityName", &party.city);
        xml.value("ram:CountryID", &party.country);
    });
    xml.group("ram:URIUniversalCommunication", |xml| {
        xml.qualified("ram:URIID", &[("schemeID", terms::EMAIL_SCHEME)], &party.email);
    });
    tax_registration(xml, "VA", party.vat_id.as_deref());
}

fn tax_registration(xml: &mut Xml, scheme: &str, number: Option<&str>) {
    if let Some(number) = legible(number) {
        xml.group("ram:SpecifiedTaxRegistration", |xml| {
            xml.qualified("ram:ID", &[("schemeID", scheme)], number);
        });
    }
}

fn settlement(xml: &mut Xml, issued: &Issued) {
    let (document, payment) = (&issued.document, Payment::of(issued));
    let debit = payment.direct_debit();
    xml.optional("ram:CreditorReferenceID", debit.map(|debit| &*debit.creditor_id));
    xml.optional("ram:PaymentReference", payment.reference());
    if terms::tax_in_euros(document).is_some() {
        xml.value("ram:TaxCurrencyCode", Currency::EUR);
    }
    xml.value("ram:InvoiceCurrencyCode", document.currency);
    xml.group("ram:SpecifiedTradeSettlementPaymentMeans", |xml| payment_means(xml, &payment));
    for share in &document.vat {
        xml.group("ram:ApplicableTradeTax", |xml| vat_share(xml, share, document.language));
    }
    period(xml, document.days());
    xml.group("ram:SpecifiedTradePaymentTerms", |xml| {
        xml.value("ram:Description", payment.wording(document.language));
        if let Some(day) = payment.due_on() {
            date(xml, "ram:DueDateDateTime", day);
        }
        xml.optional("ram:DirectDebitMandateID", debit.map(|debit| &*debit.mandate));
    });
    xml.group("ram:SpecifiedTradeSettlementHeaderMonetarySummation", |xml| totals(xml, document));
    if let Some(invoice) = &document.corrects {
        xml.group("ram:InvoiceReferencedDocument", |xml| {
            xml.value("ram:IssuerAssignedID", &invoice.number);
            xml.group("ram:FormattedIssueDateTime", |xml| {
                day(xml, "qdt:DateTimeString", invoice.issued_on);
            });
        });
    }
}

fn payment_means(xml: &mut Xml, payment: &Payment) {
    xml.value("ram:TypeCode", payment.means_code());
    if let Some(debit) = payment.direct_debit() {
        xml.group("ram:PayerPartyDebtorFinancialAccount", |xml| {
            xml.value("ram:IBANID", &debit.iban);
        });
    }
    if let Payment::Transfer { iban, holder, .. } = payment {
        xml.group("ram:PayeePartyCreditorFinancialAccount", |xml| {
            xml.value("ram:IBANID", iban);
            xml.value("ram:AccountName", holder);
        });
    }
}

fn vat_share(xml: &mut Xml, share: &VatShare, language: Language) {
    let exemption = terms::exemption(share.tax.case, language);
    xml.value("ram:CalculatedAmount", share.amount);
    xml.value("ram:TypeCode", "VAT");
    xml.optional("ram:ExemptionReason", exemption.as_ref().map(|it| it.wording));
    xml.value("ram:BasisAmount", share.net);
    xml.value("ram:CategoryCode", terms::category_code(share.tax.case));
    xml.optional("ram:ExemptionReasonCode", exemption.and_then(|it| it.code));
    xml.value("ram:RateApplicablePercent", share.tax.rate.normalize());
}

fn totals(xml: &mut Xml, document: &Document) {
    let (net, gross) = (document.net(), document.gross());
    xml.value("ram:LineTotalAmount", net);
    xml.value("ram:TaxBasisTotalAmount", net);
    xml.amount("ram:TaxTotalAmount", document.tax(), document.currency);
    if let Some(tax) = terms::tax_in_euros(document) {
        xml.amount("ram:TaxTotalAmount", tax, Currency::EUR);
    }
    xml.value("ram:GrandTotalAmount", gross);
    xml.value("ram:DuePayableAmount", gross);
}

fn period(xml: &mut Xml, days: Days) {
    xml.group("ram:BillingSpecifiedPeriod", |xml| {
        date(xml, "ram:StartDateTime", days.first_day);
        date(xml, "ram:EndDateTime", days.last_day);
    });
}

fn id(xml: &mut Xml, name: &str, id: &str) {
    xml.group(name, |xml| xml.value("ram:ID", id));
}

fn date(xml: &mut Xml, name: &str, date: Day) {
    xml.group(name, |xml| day(xml, "udt:DateTimeString", date));
}

fn day(xml: &mut Xml, name: &str, day: Day) {
    xml.qualified(name, &[("format", "102")], day.format("%Y%m%d"));
}
