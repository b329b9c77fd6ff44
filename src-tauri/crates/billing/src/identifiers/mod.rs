//! Form and check digits of the ids that stand on an invoice. An error says what is wrong.

mod vat;

pub use vat::vat_id;

pub fn iban(iban: &str) -> Result<(), String> {
    iban.parse::<iban::Iban>().map(drop).map_err(|problem| format!("is not an IBAN: {problem}"))
}

/// Country, check digits, three free characters, and the national id.
pub fn creditor_id(id: &str) -> Result<(), String> {
    let parts = id.get(..4).zip(id.get(7..)).filter(|_| (8..=35).contains(&id.len()));
    let checks = parts.is_some_and(|(head, national)| passes_mod_97(&format!("{national}{head}")));
    require(checks, "is not a SEPA creditor id such as DE98ZZZ09999999999; check its digits")
}

pub fn mandate(reference: &str) -> Result<(), String> {
    let allowed = |letter: char| letter.is_ascii_alphanumeric() || "+?/-:().,' ".contains(letter);
    require(
        (1..=35).contains(&reference.trim().len()) && reference.chars().all(allowed),
        "must have 1 to 35 letters, digits or + ? / - : ( ) . , '",
    )
}

/// A coarse address, perhaps a fine one, and two check digits.
pub fn leitweg_id(id: &str) -> Result<(), String> {
    let digits = |part: &str, most| {
        (2..=most).contains(&part.len()) && part.bytes().all(|b| b.is_ascii_digit())
    };
    let has_form = match id.split('-').collect::<Vec<_>>()[..] {
        [coarse, check] => digits(coarse, 12) && digits(check, 2),
        [coarse, fine, check] => {
            digits(coarse, 12) && (1..=30).contains(&fine.len()) && digits(check, 2)
        }
        _ => false,
    };
    require(
        has_form && passes_mod_97(&id.replace('-', "")),
        "is not a Leitweg-ID such as 04011000-1234512345-06; check its digits",
    )
}

/// ISO 7064, MOD 97-10, with the letters counting from 10.
fn passes_mod_97(text: &str) -> bool {
    let remainder = text.chars().try_fold(0, |rest, letter| {
        letter.to_digit(36).map(|value| (rest * if value < 10 { 10 } else { 100 } + value) % 97)
    });
    remainder == Some(1)
}

fn require(holds: bool, problem: &str) -> Result<(), String> {
    if holds { Ok(()) } else { Err(problem.to_owned()) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_wrong_digit_is_caught() {
        assert!(creditor_id("DE98ZZZ09999999999").is_ok());
        assert!(creditor_id("DE98ZZZ09999999998").is_err());
        assert!(leitweg_id("04011000-1234512345-06").is_ok());
        assert!(leitweg_id("04011000-1234512346-06").is_err());
        assert!(iban("DE02120300000000202051").is_ok());
        assert!(iban("DE02120300000000202052").is_err());
    }
}
