//! How the page spells what the XML holds as a code or a plain value.

use einmal_billing::calendar::Days;
use einmal_billing::document::Measure;
use einmal_billing::party::Party;
use einmal_billing::wording::Language;
use isocountry::CountryCode;
use rust_decimal::Decimal;

use crate::xrechnung::terms;

pub fn days(Days { first_day, last_day }: Days, language: Language) -> String {
    let last = unbroken(&terms::date(last_day, language));
    let same = |part| first_day.format(part).to_string() == last_day.format(part).to_string();
    let first = match language {
        _ if first_day == last_day => return last,
        Language::English if same("%Y-%m") => first_day.format("%-d").to_string(),
        _ if same("%Y") => first_day.format(language.pick("%d.%m.", "%-d %B")).to_string(),
        _ => terms::date(first_day, language),
    };
    format!("{}\u{a0}– {last}", unbroken(&first))
}

fn unbroken(text: &str) -> String {
    text.replace(' ', "\u{a0}")
}

pub fn quantity(quantity: Decimal, language: Language) -> String {
    language.number(quantity.normalize())
}

pub fn percent(rate: Decimal, language: Language) -> String {
    format!("{}\u{a0}%", quantity(rate, language))
}

/// With all its decimals, and at least two.
pub fn price(price: Decimal, language: Language) -> String {
    let mut price = price.normalize();
    price.rescale(price.scale().max(2));
    language.number(price)
}

/// Such as "31 days". Counted things have no word, since the line's name says what they are.
pub fn measured(amount: Decimal, measure: Measure, language: Language) -> String {
    let number = quantity(amount, language);
    let [one, many] = match measure {
        Measure::Units | Measure::LumpSum => return number,
        Measure::Days => language.pick(["Tag", "Tage"], ["day", "days"]),
        Measure::Months => language.pick(["Monat", "Monate"], ["month", "months"]),
        Measure::Quarters => language.pick(["Quartal", "Quartale"], ["quarter", "quarters"]),
        Measure::Years => language.pick(["Jahr", "Jahre"], ["year", "years"]),
    };
    format!("{number} {}", if amount.abs() == Decimal::ONE { one } else { many })
}

/// In groups of four, as on paper.
pub fn iban(iban: &str) -> String {
    let characters: Vec<char> = iban.chars().filter(|it| !it.is_whitespace()).collect();
    characters.chunks(4).map(String::from_iter).collect::<Vec<_>>().join(" ")
}

/// Its lines. The country is named only on a letter that crosses a border.
pub fn address(party: &Party, other: &Party) -> Vec<String> {
    let town = format!("{} {}", party.postcode, party.city).trim().to_owned();
    let country = CountryCode::for_alpha2(&party.country).map_or(&*party.country, |it| it.name());
    let country = (party.country != other.country).then(|| country.to_owned());
    let lines = [party.name.clone(), party.street.clone(), town].into_iter().chain(country);
    lines.filter(|line| !line.trim().is_empty()).collect()
}

/// As a title or author of the file, which PDF/A limits in length and stores as XML.
pub fn property(text: &str) -> String {
    let legal = |it: &char| !it.is_control() && !matches!(it, '\u{fffe}' | '\u{ffff}');
    text.chars().filter(legal).take(200).collect()
}
