//! The words that a customer reads on a line.

use rust_decimal::Decimal;

use crate::money::Money;

pub fn tier(name: &str, above: Decimal, up_to: Option<Decimal>) -> String {
    match (above.is_zero(), up_to.map(quantity)) {
        (true, None) => name.to_owned(),
        (true, Some(up_to)) => format!("{name} (bis {up_to})"),
        (false, None) => format!("{name} (über {})", quantity(above)),
        (false, Some(up_to)) => format!("{name} (über {} bis {up_to})", quantity(above)),
    }
}

/// The name of the item that [`tier`] or [`flat_fee`] named a part of.
pub fn without_tier(name: &str) -> &str {
    let name = name.strip_suffix(", Grundbetrag").unwrap_or(name);
    let tier = name.rfind(" (bis ").max(name.rfind(" (über "));
    &name[..tier.unwrap_or(name.len())]
}

pub fn flat_fee(tier: &str) -> String {
    format!("{tier}, Grundbetrag")
}

pub fn difference(billed: Money, owed: Money) -> String {
    format!("Bisher berechnet: {}. Geschuldet: {}.", amount(billed), amount(owed))
}

pub fn deduction(name: &str) -> String {
    format!("{name}: bereits berechnet oder erlassen")
}

fn amount(amount: Money) -> String {
    format!("{} EUR", german(&amount.to_string()))
}

fn quantity(quantity: Decimal) -> String {
    german(&quantity.normalize().to_string())
}

/// `1234.5` as `1.234,5`.
fn german(number: &str) -> String {
    let whole = number.find('.').unwrap_or(number.len());
    let mut text = number.replace('.', ",");
    let first_digit = usize::from(number.starts_with('-'));
    for place in (first_digit + 1..whole.saturating_sub(2)).rev().step_by(3) {
        text.insert(place, '.');
    }
    text
}

#[cfg(test)]
mod tests {
    #[test]
    fn numbers_are_grouped_the_german_way() {
        for (plain, german) in
            [("0.5", "0,5"), ("-123", "-123"), ("1000", "1.000"), ("-1234567.89", "-1.234.567,89")]
        {
            assert_eq!(super::german(plain), german);
        }
    }
}
