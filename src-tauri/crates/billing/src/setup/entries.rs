//! The entries of the setup, with the keys that the setup file gives them.

use std::time::Duration;

use chrono_tz::Tz;
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

use crate::calendar::{Day, Period};
use crate::money::Currency;
use crate::posting::Chart;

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
    Standard,
    Oss,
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

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Metric {
    pub code: String,
    pub name: Option<String>,
    pub aggregation: Aggregation,
    #[serde(default, with = "humantime_serde")]
    pub late_window: Duration,
    #[serde(default, with = "humantime_serde")]
    pub reject_after: Option<Duration>,
    pub quantity_from: Option<String>,
    pub twin_time: Option<TwinTime>,
    pub twin_properties: Option<Vec<String>>,
    pub twins: Option<bool>,
}

impl Metric {
    pub fn name(&self) -> &str {
        self.name.as_ref().unwrap_or(&self.code)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Aggregation {
    Sum,
    Count,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TwinTime {
    Exact,
    Minute,
    Hour,
    Day,
    Any,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Plan {
    pub code: String,
    pub name: Option<String>,
    #[serde(default, rename = "fee")]
    pub fees: Vec<Fee>,
    #[serde(default, rename = "price")]
    pub prices: Vec<Price>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Fee {
    pub code: String,
    pub name: Option<String>,
    pub amount: Decimal,
    #[serde(default)]
    pub every: Every,
    #[serde(default)]
    pub billed: Billed,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Every {
    #[default]
    Month,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Billed {
    #[default]
    Arrears,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Price {
    pub metric: String,
    pub model: Model,
    pub unit_price: Option<Decimal>,
    #[serde(default)]
    pub tiers: Vec<Tier>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Model {
    Standard,
    Graduated,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tier {
    /// Inclusive. The last tier has none.
    pub up_to: Option<Decimal>,
    pub unit_price: Decimal,
    #[serde(default)]
    pub flat_fee: Decimal,
}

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
}

impl Customer {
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
}

impl Contract {
    pub fn first_day(&self) -> Option<Day> {
        self.versions.first().map(|version| version.first_day)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Version {
    pub first_day: Day,
    pub plan: String,
}
