//! The selling company, its tax adviser's settings, and its dated tables.

use chrono_tz::Tz;
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

use crate::calendar::{Day, Period};
use crate::document::DocumentKind;
use crate::money::Currency;
use crate::posting::Chart;
use crate::tax::VatClass;

/// What an invoice needs may be missing here: a draft is then held, and names the key.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Seller {
    pub tenant: Option<String>,
    pub name: Option<String>,
    pub street: Option<String>,
    pub postcode: Option<String>,
    pub city: Option<String>,
    pub country: String,
    pub vat_id: Option<String>,
    pub tax_number: Option<String>,
    pub register: Option<String>,
    pub contact: Option<String>,
    pub email: Option<String>,
    pub phone: Option<String>,
    pub iban: Option<String>,
    /// The SEPA creditor id, for direct debits.
    pub creditor_id: Option<String>,
    pub directors: Option<String>,
    /// In the setup file, the path of a PNG or JPEG. In the books, the digest of that image.
    pub logo: Option<String>,
    pub time_zone: Tz,
    pub vat_scheme: VatScheme,
    pub bill_from: Option<Period>,
    pub usage_from: Option<Day>,
    pub payment_days: u16,
    /// Alerts with no more than this at stake hold no draft.
    pub hold_above: Option<Decimal>,
}

impl Default for Seller {
    fn default() -> Self {
        Self {
            tenant: None,
            name: None,
            street: None,
            postcode: None,
            city: None,
            country: "DE".into(),
            vat_id: None,
            tax_number: None,
            register: None,
            contact: None,
            email: None,
            phone: None,
            iban: None,
            creditor_id: None,
            directors: None,
            logo: None,
            time_zone: chrono_tz::Europe::Berlin,
            vat_scheme: VatScheme::Standard,
            bill_from: None,
            usage_from: None,
            payment_days: 14,
            hold_above: None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum VatScheme {
    /// Consumers in other EU states pay German VAT.
    Standard,
    /// They pay that of their own state.
    Oss,
    /// § 19 UStG.
    SmallBusiness,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Datev {
    pub consultant: Option<u32>,
    pub client: Option<u32>,
    pub first_debtor: Option<u32>,
    pub chart: Chart,
    /// Month and day, such as `07-01`.
    pub fiscal_year_start: String,
    pub account_length: u32,
    /// Whether DATEV locks the batch on import (Festschreibung).
    pub locked: bool,
}

impl Default for Datev {
    fn default() -> Self {
        Self {
            consultant: None,
            client: None,
            first_debtor: None,
            chart: Chart::Skr03,
            fiscal_year_start: "01-01".into(),
            account_length: 4,
            locked: false,
        }
    }
}

impl Datev {
    pub fn fiscal_year_start_month(&self) -> Option<u32> {
        let month = self.fiscal_year_start.strip_suffix("-01")?.parse().ok()?;
        (1..=12).contains(&month).then_some(month)
    }
}

/// Adds to the rates that Einmal knows, or replaces the one with the same first day.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct VatRate {
    pub country: String,
    #[serde(default)]
    pub vat: VatClass,
    pub first_day: Day,
    pub percent: Decimal,
}

/// A month's average rate, as the Federal Ministry of Finance publishes it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ExchangeRate {
    pub month: Period,
    pub currency: Currency,
    pub per_euro: Decimal,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NumberScheme {
    pub kind: DocumentKind,
    /// Such as `RE-{year}-{number:5}`.
    pub pattern: String,
    /// It holds from this year of issue on.
    pub first_year: Option<i32>,
    /// To carry on where another system stopped. It counts only in the first year.
    pub first_number: Option<u32>,
}

impl VatRate {
    pub(super) fn id(&self) -> String {
        format!("{} {:?} {}", self.country, self.vat, self.first_day)
    }
}

impl ExchangeRate {
    pub(super) fn id(&self) -> String {
        format!("{} {}", self.month, self.currency)
    }
}

impl NumberScheme {
    pub(super) fn id(&self) -> String {
        format!("{:?} {}", self.kind, self.first_year.unwrap_or(0))
    }
}
