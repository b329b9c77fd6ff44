//! VAT rates by country and day: the known ones, and those from the setup.

use rust_decimal::{Decimal, dec};

use super::VatClass;
use crate::calendar::Day;
use crate::setup::Setup;

/// The table starts with this year.
pub const FIRST_YEAR: i32 = 2021;

/// Each member state's standard rate on 1 July 2021, when OSS began.
#[rustfmt::skip]
const STANDARD: [(&str, Decimal); 27] = [
    ("AT", dec!(20)), ("BE", dec!(21)), ("BG", dec!(20)), ("CY", dec!(19)), ("CZ", dec!(21)),
    ("DE", dec!(19)), ("DK", dec!(25)), ("EE", dec!(20)), ("ES", dec!(21)), ("FI", dec!(24)),
    ("FR", dec!(20)), ("GR", dec!(24)), ("HR", dec!(25)), ("HU", dec!(27)), ("IE", dec!(23)),
    ("IT", dec!(22)), ("LT", dec!(21)), ("LU", dec!(17)), ("LV", dec!(21)), ("MT", dec!(18)),
    ("NL", dec!(21)), ("PL", dec!(23)), ("PT", dec!(23)), ("RO", dec!(19)), ("SE", dec!(25)),
    ("SI", dec!(22)), ("SK", dec!(20)),
];

/// Later standard rates, each from the first day of a year and month.
const CHANGES: [(&str, i32, u32, Decimal); 7] = [
    ("LU", 2023, 1, dec!(16)),
    ("LU", 2024, 1, dec!(17)),
    ("EE", 2024, 1, dec!(22)),
    ("FI", 2024, 9, dec!(25.5)),
    ("SK", 2025, 1, dec!(23)),
    ("EE", 2025, 7, dec!(24)),
    ("RO", 2025, 8, dec!(21)),
];

/// Other states have several reduced rates, and the user must say which applies.
const GERMAN_REDUCED: Decimal = dec!(7);

pub fn is_member_state(country: &str) -> bool {
    STANDARD.iter().any(|(state, _)| *state == country)
}

pub(super) fn percent(setup: &Setup, country: &str, class: VatClass, day: Day) -> Option<Decimal> {
    let first =
        STANDARD.iter().map(|&(state, percent)| (state, VatClass::Standard, Day::MIN, percent));
    let changes = CHANGES.iter().filter_map(|&(state, year, month, percent)| {
        Some((state, VatClass::Standard, Day::from_ymd_opt(year, month, 1)?, percent))
    });
    let reduced = [("DE", VatClass::Reduced, Day::MIN, GERMAN_REDUCED)];
    let own =
        setup.vat_rates.values().map(|it| (it.country.as_str(), it.vat, it.first_day, it.percent));
    // Of two rates with one first day the last wins, which is the user's.
    itertools::chain!(first, changes, reduced, own)
        .filter(|&(state, of_class, first_day, _)| {
            state == country && of_class == class && first_day <= day
        })
        .max_by_key(|&(_, _, first_day, _)| first_day)
        .map(|(.., percent)| percent.normalize())
}
