//! VAT: how a supply is taxed.

use rust_decimal::{Decimal, dec};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::setup::{Customer, Seller, VatScheme};

/// The standard rate has been 19 % without a break since this year began.
pub const FIRST_YEAR: i32 = 2021;
const STANDARD_RATE: Decimal = dec!(19);

const MEMBER_STATES: [&str; 27] = [
    "AT", "BE", "BG", "CY", "CZ", "DE", "DK", "EE", "ES", "FI", "FR", "GR", "HR", "HU", "IE", "IT",
    "LT", "LU", "LV", "MT", "NL", "PL", "PT", "RO", "SE", "SI", "SK",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum TaxCase {
    /// German VAT.
    Domestic,
    /// A business in another EU state, which owes the VAT itself.
    ReverseCharge,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS)]
pub struct Tax {
    pub case: TaxCase,
    /// In percent.
    #[ts(type = "string")]
    pub rate: Decimal,
}

impl Tax {
    /// Stands on a draft that is held because its tax cannot be told.
    pub const UNKNOWN: Self = Self { case: TaxCase::Domestic, rate: Decimal::ZERO };

    /// The error says why the tax cannot be told.
    pub fn of(seller: &Seller, customer: &Customer) -> Result<Self, String> {
        let domestic = Self { case: TaxCase::Domestic, rate: STANDARD_RATE };
        let country = customer.country.as_deref().ok_or("customer.country is missing")?;
        if country == seller.country {
            Ok(domestic)
        } else if !MEMBER_STATES.contains(&country) {
            Err("Einmal cannot yet invoice customers outside the EU".into())
        } else if customer.is_business() {
            match &customer.vat_id {
                Some(id) if !id.starts_with("DE") => {
                    Ok(Self { case: TaxCase::ReverseCharge, rate: Decimal::ZERO })
                }
                _ => Err("customer.vat_id from another EU state is missing (or set business = \
                          false for a consumer)"
                    .into()),
            }
        } else if seller.vat_scheme == VatScheme::Standard {
            Ok(domestic)
        } else {
            Err("Einmal cannot yet invoice consumers under OSS".into())
        }
    }
}

/// Whether it has the form of an EU VAT id. Greece's start with EL.
pub fn is_vat_id(id: &str) -> bool {
    id.split_at_checked(2).is_some_and(|(prefix, number)| {
        (prefix == "EL" || prefix != "GR" && MEMBER_STATES.contains(&prefix))
            && (2..=12).contains(&number.len())
            && number.bytes().all(|byte| byte.is_ascii_alphanumeric())
    })
}
