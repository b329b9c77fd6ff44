//! What is measured, and what it costs.

use std::time::Duration;

use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

use crate::money::Currency;
use crate::tax::VatClass;
use crate::wording::Language;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Metric {
    pub code: String,
    pub name: Option<String>,
    pub name_en: Option<String>,
    #[serde(default)]
    pub vat: VatClass,
    pub aggregation: Aggregation,
    #[serde(default, with = "humantime_serde")]
    pub late_window: Duration,
    #[serde(default, with = "humantime_serde")]
    pub reject_after: Option<Duration>,
    pub quantity_from: Option<String>,
    pub unique_by: Option<String>,
    pub twin_time: Option<TwinTime>,
    pub twin_properties: Option<Vec<String>>,
    pub twins: Option<bool>,
}

impl Metric {
    pub fn name(&self) -> &str {
        self.name.as_ref().unwrap_or(&self.code)
    }

    pub fn name_in(&self, language: Language) -> &str {
        language.name(&self.code, &self.name, &self.name_en)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Aggregation {
    Sum,
    Count,
    Max,
    Latest,
    /// How many values the property `unique_by` has.
    Unique,
    /// The mean of level readings, each weighted by how long it held.
    TimeWeighted,
}

impl Aggregation {
    /// Whether the total of some days and that of the next days add up to the total of all.
    pub fn adds_up(self) -> bool {
        matches!(self, Self::Sum | Self::Count)
    }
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
    /// If given, only customers in this currency can have the plan.
    pub currency: Option<Currency>,
    /// What a month's usage charges come to at least.
    pub minimum: Option<Decimal>,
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
    pub name_en: Option<String>,
    #[serde(default)]
    pub vat: VatClass,
    pub amount: Decimal,
    #[serde(default)]
    pub every: Every,
    #[serde(default)]
    pub billed: Billed,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Every {
    #[default]
    Month,
    Quarter,
    Year,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Billed {
    #[default]
    Arrears,
    Advance,
}

/// Validation sees to it that a price has the keys of its model, and no others.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Price {
    pub metric: String,
    pub model: Model,
    pub unit_price: Option<Decimal>,
    #[serde(default)]
    pub tiers: Vec<Tier>,

    pub size: Option<Decimal>,
    pub price: Option<Decimal>,
    pub free_units: Option<Decimal>,
    pub round: Option<Round>,

    pub percent: Option<Decimal>,
    pub fee_per_event: Option<Decimal>,
    pub free_events: Option<u64>,
    pub free_amount: Option<Decimal>,
    pub event_min: Option<Decimal>,
    pub event_max: Option<Decimal>,

    /// The floor and the cap of a month's charge.
    pub minimum: Option<Decimal>,
    pub maximum: Option<Decimal>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Model {
    Standard,
    Graduated,
    Volume,
    Package,
    Percentage,
}

/// What becomes of a package that is only begun.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Round {
    Up,
    Down,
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
