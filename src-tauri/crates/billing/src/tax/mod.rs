//! VAT: how a supply is taxed, by the customer's status on the day of supply.

mod rates;

use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub use self::rates::{FIRST_YEAR, is_member_state};
use crate::calendar::Day;
use crate::setup::{Customer, Setup, VatScheme};

/// Which of a country's rates an item has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum VatClass {
    #[default]
    Standard,
    Reduced,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum TaxCase {
    /// German VAT at the standard rate.
    Domestic,
    DomesticReduced,
    /// A business in another EU state, which owes the VAT itself.
    ReverseCharge,
    /// Not taxable in Germany.
    OutsideEu,
    /// A consumer in another EU state, at that state's rate.
    Oss,
    /// § 19 UStG: no VAT where there would be German VAT.
    SmallBusiness,
}

impl TaxCase {
    pub const ALL: [Self; 6] = [
        Self::Domestic,
        Self::DomesticReduced,
        Self::ReverseCharge,
        Self::OutsideEu,
        Self::Oss,
        Self::SmallBusiness,
    ];

    /// Whether the two can come from one tax status of one customer.
    pub fn goes_with(self, other: Self) -> bool {
        let is_german = |case| matches!(case, Self::Domestic | Self::DomesticReduced);
        self == other || is_german(self) && is_german(other)
    }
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
    pub const UNKNOWN: Self = Self::free(TaxCase::Domestic);

    const fn free(case: TaxCase) -> Self {
        Self { case, rate: Decimal::ZERO }
    }

    /// The error names what the setup lacks.
    pub fn of(
        setup: &Setup,
        customer: &Customer,
        class: VatClass,
        day: Day,
    ) -> Result<Self, String> {
        let status = customer.status_on(day);
        let country = status.country.as_deref().ok_or("customer.country is missing")?;
        let taxed = |case, country| {
            let rate = rates::percent(setup, country, class, day);
            let rate = rate.ok_or_else(|| {
                format!("a vat_rate for {country} with vat = \"reduced\" is missing")
            })?;
            Ok(Self { case, rate })
        };
        let home = setup.seller.country.as_str();
        let german = |class| rates::percent(setup, home, class, day);
        match setup.seller.vat_scheme {
            _ if !is_member_state(country) => Ok(Self::free(TaxCase::OutsideEu)),
            _ if country != home && status.is_business() => match &status.vat_id {
                Some(id) if !id.starts_with(home) => Ok(Self::free(TaxCase::ReverseCharge)),
                _ => Err(
                    "customer.vat_id from another EU state is missing (or set business = false \
                          for a consumer)"
                        .into(),
                ),
            },
            VatScheme::Oss if country != home => taxed(TaxCase::Oss, country),
            VatScheme::SmallBusiness => Ok(Self::free(TaxCase::SmallBusiness)),
            // An e-invoice has one sum for each rate, so two equal rates must be one case.
            _ if german(class) != german(VatClass::Standard) => {
                taxed(TaxCase::DomesticReduced, home)
            }
            _ => taxed(TaxCase::Domestic, home),
        }
    }
}
