//! Seller and buyer, as they stand on an issued document.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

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
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Buyer {
    pub party: Party,
    pub business: bool,
    /// The Leitweg-ID, or whatever else the buyer wants to see on its invoices.
    pub reference: Option<String>,
    pub debtor: u32,
}
