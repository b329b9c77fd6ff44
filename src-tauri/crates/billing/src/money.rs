//! Amounts of money, exact to the cent, and the rates that make them.

use std::fmt;
use std::iter::Sum;
use std::ops::{Add, AddAssign, Neg, Sub, SubAssign};
use std::str::FromStr;

use rust_decimal::{Decimal, RoundingStrategy, dec};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// An ISO 4217 currency that has cents.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, TS)]
#[serde(into = "String", try_from = "String")]
#[ts(type = "string")]
pub struct Currency(iso_currency::Currency);

impl Currency {
    pub const EUR: Self = Self(iso_currency::Currency::EUR);

    pub fn code(self) -> &'static str {
        self.0.code()
    }
}

impl Default for Currency {
    fn default() -> Self {
        Self::EUR
    }
}

impl fmt::Display for Currency {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.code())
    }
}

impl From<Currency> for String {
    fn from(currency: Currency) -> Self {
        currency.code().to_owned()
    }
}

impl TryFrom<String> for Currency {
    type Error = String;

    fn try_from(code: String) -> Result<Self, String> {
        match iso_currency::Currency::from_code(&code.to_ascii_uppercase()) {
            Some(currency) if currency.exponent() == Some(2) => Ok(Self(currency)),
            Some(_) => Err(format!("{code} cannot be billed: it does not have two decimals")),
            None => Err(format!("\"{code}\" is not a currency code such as EUR or USD")),
        }
    }
}

/// An amount in whole cents, in the currency of the document that it stands on.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS,
)]
#[serde(into = "String", try_from = "String")]
#[ts(type = "string")]
pub struct Money(Decimal);

impl Money {
    pub const ZERO: Self = Self(Decimal::ZERO);

    /// The most that DATEV takes in one row. A document above it is held.
    pub const LIMIT: Self = Self(dec!(9_999_999_999.99));

    /// Absurd usage stops here, far above [`Self::LIMIT`], so that no sum can overflow.
    const CEILING: Decimal = dec!(1_000_000_000_000);

    /// Rounds to the cent, halves away from zero.
    pub fn rounded(exact: Decimal) -> Self {
        let bounded = exact.clamp(-Self::CEILING, Self::CEILING);
        Self(bounded.round_dp_with_strategy(2, RoundingStrategy::MidpointAwayFromZero))
    }

    pub fn from_cents(cents: i64) -> Self {
        Self(Decimal::new(cents, 2))
    }

    pub fn cents(self) -> i64 {
        let mut amount = self.0;
        amount.rescale(2);
        amount.mantissa() as i64
    }

    pub fn decimal(self) -> Decimal {
        self.0
    }

    pub fn percent(self, rate: Decimal) -> Self {
        Self::rounded(self.0 * rate / Decimal::ONE_HUNDRED)
    }

    /// This amount times `part` over `whole`, rounded once.
    pub fn share(self, part: impl Into<Decimal>, whole: impl Into<Decimal>) -> Self {
        Rate { price: self.0, per: whole.into() }.times(part.into())
    }

    pub fn abs(self) -> Self {
        Self(self.0.abs())
    }

    pub fn is_zero(self) -> bool {
        self.0.is_zero()
    }

    pub fn is_positive(self) -> bool {
        self > Self::ZERO
    }

    pub fn is_negative(self) -> bool {
        self < Self::ZERO
    }
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("\"{0}\" is not an amount; write it with at most two decimals, such as 1250.50")]
pub struct NotAnAmount(String);

impl FromStr for Money {
    type Err = NotAnAmount;

    /// Takes a decimal point or comma. `1.250` is refused: it may mean either.
    fn from_str(text: &str) -> Result<Self, NotAnAmount> {
        Decimal::from_str_exact(&text.trim().replace(',', "."))
            .ok()
            .filter(|amount| amount.scale() <= 2 && amount.abs() < dec!(1e16))
            .map(Self)
            .ok_or_else(|| NotAnAmount(text.to_owned()))
    }
}

impl fmt::Display for Money {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // By way of cents, so that there are always two places and never a negative zero.
        f.pad(&Decimal::new(self.cents(), 2).to_string())
    }
}

impl From<Money> for String {
    fn from(amount: Money) -> Self {
        amount.to_string()
    }
}

impl TryFrom<String> for Money {
    type Error = NotAnAmount;

    fn try_from(text: String) -> Result<Self, NotAnAmount> {
        text.parse()
    }
}

impl Add for Money {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl Sub for Money {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
}

impl Neg for Money {
    type Output = Self;

    fn neg(self) -> Self {
        Self::ZERO - self
    }
}

impl AddAssign for Money {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl SubAssign for Money {
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}

impl Sum for Money {
    fn sum<I: Iterator<Item = Self>>(amounts: I) -> Self {
        amounts.fold(Self::ZERO, Add::add)
    }
}

/// Whether a German would read the point of `1.250` as setting off thousands.
pub fn looks_grouped(number: Decimal) -> bool {
    number.scale() == 3 && (Decimal::ONE..Decimal::ONE_THOUSAND).contains(&number.abs())
}

/// A quantity or percentage as a person types it, with a decimal point or comma.
pub fn typed_number(text: &str) -> Result<Decimal, String> {
    match Decimal::from_str_exact(&text.trim().replace(',', ".")) {
        Ok(number) if looks_grouped(number) => Err(two_readings(number)),
        Ok(number) => Ok(number),
        Err(_) => Err("write a number without grouping, such as 1250.5".into()),
    }
}

pub(crate) fn two_readings(number: Decimal) -> String {
    let thousands = (number * Decimal::ONE_THOUSAND).normalize();
    format!("{number} can be read in two ways; write {thousands}, or {number}0 for the fraction")
}

/// A price for a base quantity, such as 99.00 per 31 days. It is never negative.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Rate {
    #[ts(type = "string")]
    pub price: Decimal,
    #[ts(type = "string")]
    pub per: Decimal,
}

impl Rate {
    pub fn each(price: Decimal) -> Self {
        Self { price, per: Decimal::ONE }
    }

    pub fn times(self, quantity: Decimal) -> Money {
        let total = self.price.saturating_mul(quantity);
        Money::rounded(total.checked_div(self.per).unwrap_or(Decimal::MAX))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn halves_round_away_from_zero() {
        assert_eq!(Money::rounded(dec!(0.125)).to_string(), "0.13");
        assert_eq!(Money::rounded(dec!(-0.125)).to_string(), "-0.13");
        assert_eq!(Money::rounded(dec!(-0.004)).to_string(), "0.00");
    }

    #[test]
    fn an_amount_that_could_be_misread_is_refused() {
        assert_eq!("12,5".parse(), Ok(Money::from_cents(1250)));
        for text in ["1.250", "1,250", "1.250,00", "", "ten"] {
            assert!(text.parse::<Money>().is_err(), "{text}");
        }
    }

    #[test]
    fn a_typed_number_that_could_be_thousands_is_refused() {
        for (text, number) in
            [("234,5", dec!(234.5)), ("0.125", dec!(0.125)), ("1.2500", dec!(1.25))]
        {
            assert_eq!(typed_number(text), Ok(number));
        }
        assert!(typed_number("-1.250").unwrap_err().contains("write -1250, or -1.2500"));
    }

    #[test]
    fn a_tiny_price_keeps_its_precision() {
        let rate = Rate::each(dec!(0.01110515964));
        assert_eq!(rate.times(dec!(278362.5)).to_string(), "3091.26");
    }

    #[test]
    fn absurd_usage_exceeds_the_limit_and_does_not_overflow() {
        assert!(Rate::each(Decimal::MAX).times(Decimal::MAX) > Money::LIMIT);
    }
}
