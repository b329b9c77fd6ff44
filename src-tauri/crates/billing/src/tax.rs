//! VAT: how a supply is taxed.

use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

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
