//! What an e-invoice says, in the codes and words of EN 16931, whatever its syntax. The PDF prints
//! the same sentences. `BT-n` is a business term of that standard, and `BR-…` one of its rules.

use std::borrow::Cow;

use einmal_billing::calendar::Day;
use einmal_billing::document::{Document, Issued, Line, Measure};
use einmal_billing::money::{Currency, Money, Rate};
use einmal_billing::party::{CorrectionCode, DirectDebit};
use einmal_billing::tax::{Tax, TaxCase};
use einmal_billing::wording::Language;
use rust_decimal::Decimal;

use super::xml::legible;

/// BT-24. It names version 3.0 in every 3.0.x release.
pub const SPECIFICATION: &str =
    "urn:cen.eu:en16931:2017#compliant#urn:xeinkauf.de:kosit:xrechnung_3.0";

/// BT-23.
pub const PROCESS: &str = "urn:fdc:peppol.eu:2017:poacc:billing:01:1.0";

/// The scheme of an electronic address that is an e-mail address.
pub const EMAIL_SCHEME: &str = "EM";

pub const INVOICE: u16 = 380;
pub const CREDIT_NOTE: u16 = 381;

/// BT-3.
pub fn type_code(issued: &Issued) -> u16 {
    if issued.document.kind.is_credit() { issued.buyer.correction_code.into() } else { INVOICE }
}

/// The document as its reader gets it: a 384 has its signs turned, and a supply outside the EU
/// names no VAT id (BR-O-02). Apply this once, and take every figure from the result.
pub fn as_stated(issued: &Issued) -> Cow<'_, Issued> {
    let mut stated = Cow::Borrowed(issued);
    if is_negated(issued) {
        let Document { lines, vat, .. } = &mut stated.to_mut().document;
        for line in lines {
            (line.quantity, line.net) = (-line.quantity, -line.net);
        }
        for share in vat {
            (share.net, share.net_in_euros) = (-share.net, -share.net_in_euros);
            (share.amount, share.amount_in_euros) = (-share.amount, -share.amount_in_euros);
        }
    }
    if issued.document.vat.iter().any(|share| share.tax.case == TaxCase::OutsideEu) {
        let Issued { seller, buyer, .. } = stated.to_mut();
        (seller.party.vat_id, buyer.party.vat_id) = (None, None);
    }
    stated
}

/// On a 381 the code carries the direction. On a 384 the signs do.
fn is_negated(issued: &Issued) -> bool {
    issued.document.kind.is_credit()
        && issued.buyer.correction_code == CorrectionCode::NegativeInvoice
}

/// BT-130, from UN/ECE Recommendation 20.
pub fn unit_code(measure: Measure) -> &'static str {
    match measure {
        Measure::Units => "C62",
        Measure::Days => "DAY",
        Measure::Months => "MON",
        Measure::Quarters => "QAN",
        Measure::Years => "ANN",
        Measure::LumpSum => "LS",
    }
}

/// BT-29. A tax number alone does not identify a seller (BR-CO-26), so it is given here again.
pub fn seller_id(stated: &Issued) -> Option<&str> {
    legible(stated.seller.tax_number.as_deref()).filter(|_| stated.seller.party.vat_id.is_none())
}

/// BT-10, which XRechnung requires even of a buyer that has named none.
pub fn buyer_reference(issued: &Issued) -> &str {
    legible(issued.buyer.reference.as_deref()).unwrap_or("-")
}

/// BT-153.
pub fn item_name(line: &Line) -> &str {
    legible(Some(&line.name)).unwrap_or(&line.item)
}

/// BT-111, on a document in another currency. It must have the sign of BT-110 (R055), so a VAT
/// that rounding takes across zero is stated in euros only in the note.
pub fn tax_in_euros(document: &Document) -> Option<Money> {
    let (tax, euros) = (document.tax(), document.tax_in_euros());
    let has_its_sign = tax.is_negative() == euros.is_negative();
    (document.currency != Currency::EUR && has_its_sign).then_some(euros)
}

/// BT-118 and BT-151.
pub fn category_code(case: TaxCase) -> &'static str {
    match case {
        TaxCase::Domestic | TaxCase::DomesticReduced | TaxCase::Oss => "S",
        TaxCase::ReverseCharge => "AE",
        TaxCase::OutsideEu => "O",
        TaxCase::SmallBusiness => "E",
    }
}

/// BT-152. What is outside the scope of VAT has no rate on its line (BR-O-05).
pub fn line_rate(tax: Tax) -> Option<Decimal> {
    (tax.case != TaxCase::OutsideEu).then(|| tax.rate.normalize())
}

/// Why no VAT is charged.
pub struct Exemption {
    /// BT-121.
    pub code: Option<&'static str>,
    /// BT-120.
    pub wording: &'static str,
}

pub fn exemption(case: TaxCase, language: Language) -> Option<Exemption> {
    let (code, german, english) = match case {
        TaxCase::Domestic | TaxCase::DomesticReduced | TaxCase::Oss => return None,
        // § 14a (1) UStG prescribes the German words.
        TaxCase::ReverseCharge => (
            Some("VATEX-EU-AE"),
            "Steuerschuldnerschaft des Leistungsempfängers",
            "Reverse charge (Steuerschuldnerschaft des Leistungsempfängers)",
        ),
        TaxCase::OutsideEu => (
            Some("VATEX-EU-O"),
            "Nicht im Inland steuerbare Leistung",
            "Service not subject to German VAT",
        ),
        TaxCase::SmallBusiness => (
            None,
            "Kein Ausweis von Umsatzsteuer, da Kleinunternehmer gemäß § 19 UStG",
            "No VAT is charged: exempt as a small business (Kleinunternehmer) under § 19 UStG",
        ),
    };
    Some(Exemption { code, wording: language.pick(german, english) })
}

/// BG-1.
pub struct Note {
    /// BT-21, from UNTDID 4451.
    pub subject: Option<&'static str>,
    /// BT-22.
    pub text: String,
}

/// The title, and whichever of the three sentences below the document has.
pub fn notes(stated: &Issued) -> impl Iterator<Item = Note> {
    let document = &stated.document;
    let notes = [
        (None, Some(document.title().to_owned())),
        (Some("ACD"), reason(document).map(str::to_owned)),
        (Some("TXD"), exchange_rate(document)),
        (Some("REG"), directors(stated)),
    ];
    notes.into_iter().filter_map(|(subject, text)| Some(Note { subject, text: text? }))
}

pub fn reason(document: &Document) -> Option<&str> {
    legible(document.reason.as_deref())
}

/// The rate of a foreign currency, and the VAT in euros if there is any.
pub fn exchange_rate(stated: &Document) -> Option<String> {
    let Document { language, currency, .. } = *stated;
    let per_euro = stated.per_euro.filter(|_| currency != Currency::EUR)?;
    let (tax, rate) = (stated.tax_in_euros(), language.number(per_euro.normalize()));
    let label = language.pick("Umrechnungskurs", "Exchange rate");
    let rate = format!("{label}: 1 EUR = {rate} {currency}.");
    if stated.tax().is_zero() && tax.is_zero() {
        return Some(rate);
    }
    let label = language.pick("Umsatzsteuer in Euro", "VAT in euros");
    Some(format!("{rate} {label}: {} EUR.", language.number(tax)))
}

pub fn directors(issued: &Issued) -> Option<String> {
    let label = issued.document.language.pick("Geschäftsführung", "Management");
    Some(format!("{label}: {}", legible(issued.seller.directors.as_deref())?))
}

/// How a document is settled.
pub enum Payment<'a> {
    Transfer {
        iban: &'a str,
        holder: &'a str,
        reference: &'a str,
        due_on: Option<Day>,
    },
    DirectDebit {
        debit: &'a DirectDebit,
        reference: &'a str,
        due_on: Option<Day>,
    },
    MoneyBack,
    /// A correction that takes back money that was owed to the buyer.
    SetOff,
    Nothing,
}

impl<'a> Payment<'a> {
    /// Of a document as [`as_stated`] returns it.
    pub fn of(stated: &'a Issued) -> Self {
        let (gross, reference, due_on) = (stated.document.gross(), &stated.number, stated.due_on);
        let owed = if type_code(stated) == CREDIT_NOTE { -gross } else { gross };
        match &stated.direct_debit {
            _ if owed.is_zero() => Self::Nothing,
            _ if owed.is_negative() => Self::MoneyBack,
            _ if stated.document.kind.is_credit() => Self::SetOff,
            Some(debit) => Self::DirectDebit { debit, reference, due_on },
            None => {
                let (iban, holder) = (&stated.seller.iban, &stated.seller.party.name);
                Self::Transfer { iban, holder, reference, due_on }
            }
        }
    }

    /// BT-81. Whether money goes back by refund or by set-off is not known yet: "not defined".
    pub fn means_code(&self) -> u8 {
        match self {
            Self::Transfer { .. } => 58,
            Self::DirectDebit { .. } => 59,
            _ => 1,
        }
    }

    /// BT-9.
    pub fn due_on(&self) -> Option<Day> {
        match self {
            Self::Transfer { due_on, .. } | Self::DirectDebit { due_on, .. } => *due_on,
            _ => None,
        }
    }

    /// BT-83.
    pub fn reference(&self) -> Option<&'a str> {
        match self {
            Self::Transfer { reference, .. } | Self::DirectDebit { reference, .. } => {
                Some(reference)
            }
            _ => None,
        }
    }

    /// BG-19.
    pub fn direct_debit(&self) -> Option<&'a DirectDebit> {
        if let Self::DirectDebit { debit, .. } = self { Some(debit) } else { None }
    }

    /// BT-20.
    pub fn wording(&self, language: Language) -> String {
        let say = |german: &str, english: &str| language.pick(german, english).to_owned();
        match (self, self.due_on().map(|day| date(day, language))) {
            (Self::Transfer { .. }, Some(day)) => language.pick(
                format!("Zahlbar ohne Abzug bis zum {day}."),
                format!("Payable in full by {day}."),
            ),
            (Self::Transfer { .. }, None) => {
                say("Zahlbar sofort ohne Abzug.", "Payable in full on receipt.")
            }
            (Self::DirectDebit { debit: DirectDebit { mandate, creditor_id, .. }, .. }, day) => {
                let on = day.map(|day| format!(" {} {day}", language.pick("am", "on")));
                let on = on.unwrap_or_default();
                language.pick(
                    format!(
                        "Der Betrag wird{on} per SEPA-Lastschrift eingezogen \
                         (Mandat {mandate}, Gläubiger-ID {creditor_id})."
                    ),
                    format!(
                        "The amount will be collected by SEPA direct debit{on} \
                         (mandate {mandate}, creditor ID {creditor_id})."
                    ),
                )
            }
            (Self::MoneyBack, _) => say(
                "Der Betrag wird verrechnet oder erstattet.",
                "The amount will be set off or refunded.",
            ),
            (Self::SetOff, _) => say(
                "Der Betrag wird mit Ihrem Guthaben verrechnet.",
                "The amount will be set off against your credit balance.",
            ),
            (Self::Nothing, _) => say("Es ist nichts zu zahlen.", "There is nothing to pay."),
        }
    }
}

/// In English the month is a word, since 03/09 is read in two ways.
pub fn date(day: Day, language: Language) -> String {
    day.format(language.pick("%d.%m.%Y", "%-d %B %Y")).to_string()
}

/// BT-146 and BT-149. Readers cut prices to four decimals, so 0.00000548 each is quoted as 5.48
/// per million. The price is never rounded: one that fits no such base stays as it is.
pub fn quoted(rate: Rate) -> Rate {
    let per_multiple = |factor: Decimal| {
        let price = rate.price.checked_mul(factor)?.normalize();
        let per = rate.per.checked_mul(factor)?;
        (price.scale() <= 4).then_some(Rate { price, per })
    };
    let mut factors = (0..=4).map(|thousands| Decimal::from(1000_u64.pow(thousands)));
    let Rate { mut price, per } = factors.find_map(per_multiple).unwrap_or(rate);
    price.rescale(price.scale().max(2));
    Rate { price, per: per.normalize() }
}
