//! Seller and buyer, as they stand on an issued document.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::calendar::Day;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Party {
    pub name: String,
    pub street: String,
    pub postcode: String,
    pub city: String,
    /// ISO 3166-1 alpha-2.
    pub country: String,
    pub email: String,
    /// With its country prefix, without spaces.
    pub vat_id: Option<String>,
}

/// It has a VAT id, or else a tax number.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Issuer {
    pub party: Party,
    pub tax_number: Option<String>,
    pub register: Option<String>,
    pub contact: String,
    pub phone: String,
    pub iban: String,
    pub directors: Option<String>,
    /// The digest under which the books keep the image.
    pub logo: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Buyer {
    pub party: Party,
    pub business: bool,
    /// The Leitweg-ID, or whatever else the buyer wants to see on its invoices.
    pub reference: Option<String>,
    pub debtor: u32,
    pub correction_code: CorrectionCode,
    /// When and under which reference its VAT id was confirmed.
    pub confirmed_on: Option<Day>,
    pub confirmation: Option<String>,
}

/// How a buyer wants credit notes and cancellations in an e-invoice.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(into = "u16", try_from = "u16")]
#[ts(type = "381 | 384")]
pub enum CorrectionCode {
    /// 381, with positive amounts.
    #[default]
    CreditNote,
    /// 384, with negative amounts.
    NegativeInvoice,
}

impl From<CorrectionCode> for u16 {
    fn from(code: CorrectionCode) -> Self {
        if code == CorrectionCode::CreditNote { 381 } else { 384 }
    }
}

impl TryFrom<u16> for CorrectionCode {
    type Error = &'static str;

    fn try_from(code: u16) -> Result<Self, Self::Error> {
        match code {
            381 => Ok(Self::CreditNote),
            384 => Ok(Self::NegativeInvoice),
            _ => Err("must be 381 or 384"),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct DirectDebit {
    pub creditor_id: String,
    pub mandate: String,
    /// The buyer's.
    pub iban: String,
}
