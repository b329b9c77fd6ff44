//! Customers, and what was agreed with them.

use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

use super::{Fee, Price};
use crate::calendar::{Day, Days};
use crate::money::Currency;
use crate::party::CorrectionCode;
use crate::tax::VatClass;
use crate::wording::Language;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Customer {
    pub id: String,
    pub name: String,
    pub street: Option<String>,
    pub postcode: Option<String>,
    pub city: Option<String>,
    pub country: Option<String>,
    pub vat_id: Option<String>,
    pub email: Option<String>,
    /// A business, unless this says otherwise.
    pub business: Option<bool>,
    #[serde(default)]
    pub aliases: Vec<String>,
    pub debtor: Option<u32>,
    pub buyer_reference: Option<String>,
    #[serde(default)]
    pub currency: Currency,
    pub payment_days: Option<u16>,
    #[serde(default)]
    pub language: Language,
    /// A public buyer's routing id. It takes the place of `buyer_reference`.
    pub leitweg_id: Option<String>,
    #[serde(default)]
    pub correction_code: CorrectionCode,
    pub direct_debit: Option<Mandate>,
    /// When and under which reference `vat_id` was confirmed.
    pub confirmed_on: Option<Day>,
    pub confirmation: Option<String>,
    /// Changes to `country`, `business` and `vat_id`, by their first day.
    #[serde(default)]
    pub tax_status: Vec<TaxStatus>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Mandate {
    pub mandate: String,
    pub iban: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TaxStatus {
    pub first_day: Day,
    /// As before, if none is given.
    pub country: Option<String>,
    pub business: Option<bool>,
    /// None means that the customer has none from this day on.
    pub vat_id: Option<String>,
    pub confirmed_on: Option<Day>,
    pub confirmation: Option<String>,
}

impl Customer {
    pub fn status_on(&self, day: Day) -> TaxStatus {
        let first = TaxStatus {
            first_day: Day::MIN,
            country: self.country.clone(),
            business: self.business,
            vat_id: self.vat_id.clone(),
            confirmed_on: self.confirmed_on,
            confirmation: self.confirmation.clone(),
        };
        let changes = self.tax_status.iter().take_while(|status| status.first_day <= day);
        changes.cloned().fold(first, |before, status| TaxStatus {
            country: status.country.or(before.country),
            business: status.business.or(before.business),
            ..status
        })
    }
}

impl TaxStatus {
    pub fn is_business(&self) -> bool {
        self.business.unwrap_or(true)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Contract {
    pub id: String,
    pub customer: String,
    pub versions: Vec<Version>,
    pub last_day: Option<Day>,
    /// Another system billed the days before this one.
    pub bill_from: Option<Day>,
    #[serde(default)]
    pub billed_elsewhere: bool,
    pub order_number: Option<String>,
    /// These three were negotiated, and replace the plan's or add to them.
    pub minimum: Option<Decimal>,
    #[serde(default, rename = "fee")]
    pub fees: Vec<Fee>,
    #[serde(default, rename = "price")]
    pub prices: Vec<Price>,
    #[serde(default, rename = "discount")]
    pub discounts: Vec<Discount>,
}

impl Contract {
    pub fn first_day(&self) -> Option<Day> {
        self.versions.first().map(|version| version.first_day)
    }

    /// Of two contracts, the one with the greater rank began later.
    pub fn rank(&self) -> (Option<Day>, &str) {
        (self.first_day(), &self.id)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Version {
    pub first_day: Day,
    pub plan: String,
    /// These three go before the contract's and the plan's.
    pub minimum: Option<Decimal>,
    #[serde(default, rename = "fee")]
    pub fees: Vec<Fee>,
    #[serde(default, rename = "price")]
    pub prices: Vec<Price>,
}

/// A percentage of the contract's fees and usage, or an amount for each month.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Discount {
    pub name: Option<String>,
    pub percent: Option<Decimal>,
    pub amount: Option<Decimal>,
    pub first_day: Day,
    pub last_day: Option<Day>,
}

impl Discount {
    pub fn days(&self) -> Days {
        Days::open_ended(self.first_day, self.last_day)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct OneOff {
    pub id: String,
    pub customer: String,
    pub code: String,
    pub name: Option<String>,
    #[serde(default)]
    pub vat: VatClass,
    pub amount: Decimal,
    pub first_day: Day,
    pub last_day: Option<Day>,
}

impl OneOff {
    pub fn days(&self) -> Days {
        Days { first_day: self.first_day, last_day: self.last_day.unwrap_or(self.first_day) }
    }
}
