//! What an e-invoice says, in the codes and words of EN 16931, whatever its syntax.
//! `BT-n` is a business term of that standard, and `BR-…` one of its rules.

use einmal_billing::calendar::Day;
use einmal_billing::document::{DocumentKind, Issued, Measure};
use einmal_billing::money::Rate;
use einmal_billing::party::Issuer;
use einmal_billing::tax::TaxCase;
use rust_decimal::Decimal;

/// BT-24. It names version 3.0 in every 3.0.x release.
pub const SPECIFICATION: &str =
    "urn:cen.eu:en16931:2017#compliant#urn:xeinkauf.de:kosit:xrechnung_3.0";

/// BT-23.
pub const PROCESS: &str = "urn:fdc:peppol.eu:2017:poacc:billing:01:1.0";

/// The scheme of an electronic address that is an e-mail address.
pub const EMAIL_SCHEME: &str = "EM";

/// BT-21 of the note that gives a document's reason.
pub const REASON_SUBJECT: &str = "ACD";

/// BT-3. On a 381 the code carries the direction, so its amounts stay positive.
pub fn type_code(kind: DocumentKind) -> &'static str {
    match kind {
        DocumentKind::Invoice | DocumentKind::FollowUp => "380",
        DocumentKind::CreditNote | DocumentKind::Cancellation => "381",
    }
}

/// BT-130, from UN/ECE Recommendation 20.
pub fn unit_code(measure: Measure) -> &'static str {
    match measure {
        Measure::Units => "C62",
        Measure::Days => "DAY",
        Measure::Months => "MON",
        Measure::LumpSum => "LS",
    }
}

/// BT-29. A tax number alone does not identify a seller (BR-CO-26), so it is given here again.
pub fn seller_id(seller: &Issuer) -> Option<&str> {
    seller.tax_number.as_deref().filter(|_| seller.party.vat_id.is_none())
}

pub struct VatCategory {
    /// BT-118 and BT-151.
    pub code: &'static str,
    pub exemption: Option<Exemption>,
}

/// Why no VAT is charged.
pub struct Exemption {
    /// BT-121.
    pub code: &'static str,
    /// BT-120.
    pub wording: &'static str,
}

impl VatCategory {
    pub fn of(case: TaxCase) -> Self {
        match case {
            TaxCase::Domestic => Self { code: "S", exemption: None },
            TaxCase::ReverseCharge => Self {
                code: "AE",
                exemption: Some(Exemption {
                    code: "VATEX-EU-AE",
                    // § 14a (1) UStG prescribes these very words.
                    wording: "Steuerschuldnerschaft des Leistungsempfängers",
                }),
            },
        }
    }
}

/// How a document is settled.
pub enum Payment<'a> {
    Transfer { iban: &'a str, holder: &'a str, reference: &'a str, due_on: Option<Day> },
    MoneyBack,
}

impl<'a> Payment<'a> {
    pub fn of(issued: &'a Issued) -> Self {
        if issued.document.kind.is_credit() || issued.document.gross().is_negative() {
            return Self::MoneyBack;
        }
        Self::Transfer {
            iban: &issued.seller.iban,
            holder: &issued.seller.party.name,
            reference: &issued.number,
            due_on: issued.due_on,
        }
    }

    /// BT-81. Whether money goes back by refund or by set-off is not known yet: "not defined".
    pub fn means_code(&self) -> &'static str {
        match self {
            Self::Transfer { .. } => "58",
            Self::MoneyBack => "1",
        }
    }

    /// BT-9.
    pub fn due_on(&self) -> Option<Day> {
        match self {
            Self::Transfer { due_on, .. } => *due_on,
            Self::MoneyBack => None,
        }
    }

    /// BT-20.
    pub fn wording(&self) -> String {
        match self {
            Self::Transfer { due_on: Some(day), .. } => {
                format!("Zahlbar ohne Abzug bis zum {}.", day.format("%d.%m.%Y"))
            }
            Self::Transfer { due_on: None, .. } => "Zahlbar sofort ohne Abzug.".to_owned(),
            Self::MoneyBack => "Der Betrag wird verrechnet oder erstattet.".to_owned(),
        }
    }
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
