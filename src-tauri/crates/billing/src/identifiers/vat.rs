//! The VAT ids of the 27 member states.
//!
//! Only form and check digits are tested. Birth dates, office codes and number ranges within an id
//! are not: states extend those, and a valid id must never be refused.

use super::passes_mod_97;

/// Whether the check digits of a number are right. It is called only on one of the right form.
type Check = fn(&str) -> bool;

/// Prefix, forms and check. In a form, `9` is a digit, `A` a letter, `?` either, and `*` a letter,
/// `+` or `*`. A number is valid if it passes one of its state's schemes.
const SCHEMES: &[(&str, &str, Check)] = &[
    ("AT", "U99999999", |n| (luhn_sum(&n[1..8]) + last(n)) % 10 == 6),
    ("BE", "9999999999 999999999", |n| {
        let (body, check) = n.split_at(n.len() - 2);
        (value(body) + value(check)).is_multiple_of(97)
    }),
    ("BG", "999999999", |n| mod_11_twice(n, &[1, 2, 3, 4, 5, 6, 7, 8], &[3, 4, 5, 6, 7, 8, 9, 10])),
    // Citizens, foreigners, and all others.
    ("BG", "9999999999", |n| last(n) == sum(n, &[2, 4, 8, 5, 10, 9, 7, 3, 6]) % 11 % 10),
    ("BG", "9999999999", |n| last(n) == sum(n, &[21, 19, 17, 13, 11, 9, 7, 3, 1]) % 10),
    ("BG", "9999999999", |n| divides(11, n, &[4, 3, 2, 7, 6, 5, 4, 3, 2, 1])),
    ("CY", "99999999A", cyprus),
    ("CZ", "99999999", |n| last(n) == (11 - falling(&n[..7]) % 11) % 10),
    // Birth numbers from before 1954 have no check digit. Those with a 6 are no birth numbers.
    ("CZ", "999999999", |n| !n.starts_with('6') || last(n) == (8 + falling(&n[1..8]) % 11) % 10),
    ("CZ", "9999999999", |n| last(n) == value(&n[..9]) % 11 % 10),
    ("DE", "999999999", passes_mod_11_10),
    ("DK", "99999999", |n| divides(11, n, &[2, 7, 6, 5, 4, 3, 2, 1])),
    ("EE", "999999999", |n| divides(10, n, &[3, 7, 1, 3, 7, 1, 3, 7, 1])),
    ("EL", "999999999 99999999", |n| {
        last(n) == sum(&format!("{n:0>9}"), &[256, 128, 64, 32, 16, 8, 4, 2]) % 11 % 10
    }),
    ("ES", "?9999999?", spain),
    ("FI", "99999999", |n| divides(11, n, &[7, 9, 10, 5, 8, 4, 2, 1])),
    ("FR", "99999999999", |n| value(&n[..2]) == (12 + 3 * value(&n[2..])) % 97),
    // France has not published how a key with letters is made. It never has an I or an O.
    ("FR", "A?999999999 9A999999999", |n| !n.contains(['I', 'O'])),
    ("HR", "99999999999", passes_mod_11_10),
    ("HU", "99999999", |n| divides(10, n, &[9, 7, 3, 1, 9, 7, 3, 1])),
    ("IE", "9999999A 9999999AA", ireland),
    ("IE", "9*99999A", |n| ireland(&format!("0{}{}{}", &n[2..7], &n[..1], &n[7..]))),
    ("IT", "99999999999", |n| luhn_sum(n).is_multiple_of(10)),
    ("LT", "999999999 999999999999", |n| {
        mod_11_twice(n, &[1, 2, 3, 4, 5, 6, 7, 8, 9, 1, 2], &[3, 4, 5, 6, 7, 8, 9, 1, 2, 3, 4])
    }),
    ("LU", "99999999", |n| value(&n[..6]) % 89 == value(&n[6..])),
    // A person's code starts with 0 to 3, and the newer ones have no published check.
    ("LV", "99999999999", |n| n < "4" || sum(n, &[9, 1, 4, 8, 3, 10, 2, 5, 7, 6, 1]) % 11 == 3),
    ("MT", "99999999", |n| divides(37, n, &[3, 4, 6, 7, 8, 9, 10, 1])),
    ("NL", "999999999B99", |n| falling(&n[..8]) % 11 == value(&n[8..9])),
    // Sole traders, since 2020.
    ("NL", "999999999B99", |n| passes_mod_97(&format!("NL{n}"))),
    ("PL", "9999999999", |n| last(n) == sum(n, &[6, 5, 7, 2, 3, 4, 5, 6, 7]) % 11),
    ("PT", "999999999", |n| last(n) == falling(&n[..8]) * 10 % 11 % 10),
    ("RO", "99 999 9999 99999 999999 9999999 99999999 999999999 9999999999", |n| {
        last(n) == sum(&format!("{n:0>10}"), &[7, 5, 3, 2, 1, 7, 5, 3, 2]) * 10 % 11 % 10
    }),
    ("RO", "9999999999999", |n| {
        let rest = sum(n, &[2, 7, 9, 1, 4, 6, 3, 5, 8, 2, 7, 9]) % 11;
        last(n) == if rest == 10 { 1 } else { rest }
    }),
    ("SE", "999999999999", |n| luhn_sum(&n[..10]).is_multiple_of(10)),
    ("SI", "99999999", |n| {
        let rest = falling(&n[..7]) % 11;
        rest != 0 && last(n) == (11 - rest) % 10
    }),
    ("SK", "9999999999", |n| last(n) == value(&n[..9]) % 11 % 10),
];

/// In capitals, with its state's prefix and without spaces.
pub fn vat_id(id: &str) -> Result<(), String> {
    let (prefix, number) = id.split_at_checked(2).unwrap_or_default();
    let of_state = || SCHEMES.iter().filter(|(state, ..)| *state == prefix);
    let of_form = || of_state().filter(|(_, forms, _)| forms.split(' ').any(|it| fits(number, it)));
    if of_form().any(|(.., check)| check(number)) {
        Ok(())
    } else if of_form().next().is_some() {
        Err("has a wrong check digit; look for a typing error".into())
    } else if of_state().next().is_some() {
        Err(format!("does not have the form of a VAT id from {prefix}; check its length"))
    } else if prefix == "GR" {
        Err("must start with EL, as Greek VAT ids do".into())
    } else {
        Err("is not an EU VAT id; write it with its country, such as DE123456788".into())
    }
}

fn fits(number: &str, form: &str) -> bool {
    let fits = |(sign, wanted): (u8, u8)| match wanted {
        b'9' => sign.is_ascii_digit(),
        b'A' => sign.is_ascii_uppercase(),
        b'?' => sign.is_ascii_digit() || sign.is_ascii_uppercase(),
        b'*' => sign.is_ascii_uppercase() || b"+*".contains(&sign),
        letter => sign == letter,
    };
    number.len() == form.len() && number.bytes().zip(form.bytes()).all(fits)
}

fn cyprus(number: &str) -> bool {
    const AT_ODD_PLACES: [u64; 10] = [1, 0, 5, 7, 9, 13, 15, 17, 19, 21];
    let odd: u64 = digits(number).step_by(2).map(|digit| AT_ODD_PLACES[digit as usize]).sum();
    let even: u64 = digits(number).skip(1).step_by(2).sum();
    number.ends_with(letter("ABCDEFGHIJKLMNOPQRSTUVWXYZ", odd + even))
}

/// Ids since 2013 have a second letter, which counts towards the first.
fn ireland(number: &str) -> bool {
    const LETTERS: &str = "WABCDEFGHIJKLMNOPQRSTUV";
    LETTERS.find(&number[8..]).is_some_and(|second| {
        number[7..].starts_with(letter(LETTERS, falling(&number[..7]) + 9 * second as u64))
    })
}

fn spain(number: &str) -> bool {
    let body = value(&number[1..8]);
    let person = |first: u64| letter("TRWAGMYFPDXBNJZSQVHLCKE", first * 10_000_000 + body);
    match number.as_bytes()[0] {
        first @ b'0'..=b'9' => number.ends_with(person((first - b'0').into())),
        first @ b'X'..=b'Z' => number.ends_with(person((first - b'X').into())),
        b'K'..=b'M' => number.ends_with(person(0)),
        b'I' | b'O' | b'T' => false,
        // A company's check is written as a digit or as a letter.
        _ => {
            let check = 10 - luhn_sum(&format!("{body}0")) % 10;
            number.ends_with([letter("0123456789", check), letter("JABCDEFGHI", check)])
        }
    }
}

/// ISO 7064, MOD 11,10.
fn passes_mod_11_10(number: &str) -> bool {
    let step = |rest, digit| (if rest == 0 { 10 } else { rest } * 2 % 11 + digit) % 10;
    digits(number).fold(5, step) == 1
}

/// The second weights count where the first would make a check digit of 10.
fn mod_11_twice(number: &str, first: &[u64], second: &[u64]) -> bool {
    let rest = |weights| sum(&number[..number.len() - 1], weights) % 11;
    last(number) == if rest(first) < 10 { rest(first) } else { rest(second) % 10 }
}

/// Every second digit from the right is doubled, and counts by the digits of the result.
fn luhn_sum(number: &str) -> u64 {
    let products = digits(number).rev().zip([1, 2].into_iter().cycle()).map(|(a, b)| a * b);
    products.map(|product| product / 10 + product % 10).sum()
}

/// With weights that fall by one to a last of 2.
fn falling(number: &str) -> u64 {
    digits(number).rev().zip(2..).map(|(digit, weight)| digit * weight).sum()
}

fn divides(modulus: u64, number: &str, weights: &[u64]) -> bool {
    sum(number, weights).is_multiple_of(modulus)
}

/// Of as many digits as there are weights.
fn sum(number: &str, weights: &[u64]) -> u64 {
    digits(number).zip(weights).map(|(digit, weight)| digit * weight).sum()
}

fn letter(alphabet: &str, place: u64) -> char {
    alphabet.as_bytes()[(place % alphabet.len() as u64) as usize].into()
}

fn last(number: &str) -> u64 {
    value(&number[number.len() - 1..])
}

fn value(number: &str) -> u64 {
    digits(number).fold(0, |value, digit| value * 10 + digit)
}

fn digits(number: &str) -> impl DoubleEndedIterator<Item = u64> {
    number.chars().filter_map(|sign| sign.to_digit(10)).map(u64::from)
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;
    use crate::tax::is_member_state;

    /// Made up, and confirmed with python-stdnum.
    const CHECKED: &str = "ATU91417770 BE560697810 BE0540284555 BG626390047 BG7501020002 \
        CY46717642P CZ28282426 CZ9203121521 DE735883855 DK48518168 EE476713251 EL92628264 \
        EL341239570 ESH08778227 ES12345678Z ESX1234567L ESQ1234567D FI86439320 FR35821313202 \
        HR94759816531 HU07310991 IE9X80745B IE6079140M IE1018553LA IT69957970051 LT393200717 \
        LT870647883418 LU97573326 LV61826601786 MT60843869 NL769255334B90 NL123456700B38 \
        PL9590238686 PT453125867 RO6747 RO8096640380 RO9860512013092 SE084301442401 SI25811037 \
        SK4202118294";

    #[test]
    fn every_state_has_ids_that_pass_and_that_fail_with_one_wrong_digit() {
        for id in CHECKED.split(' ') {
            assert_eq!(vat_id(id), Ok(()), "{id}");
            let wrong = format!("{}{}{}", &id[..4], (value(&id[4..5]) + 1) % 10, &id[5..]);
            assert!(vat_id(&wrong).is_err_and(|it| it.contains("check digit")), "{wrong}");
        }
        let states = CHECKED.split(' ').map(|id| id[..2].replace("EL", "GR")).unique();
        assert_eq!(states.filter(|state| is_member_state(state)).count(), 27);
    }

    #[test]
    fn a_scheme_without_a_public_check_passes_by_its_form() {
        for id in ["CZ410419370", "FRE5000784360", "FR8D000004555", "LV32123516911"] {
            assert_eq!(vat_id(id), Ok(()), "{id}");
        }
    }

    #[test]
    fn a_refusal_names_its_cause() {
        for (id, cause) in [
            ("DE29999999", "form of a VAT id from DE"),
            ("AT99999993", "form of a VAT id from AT"),
            ("DE2999999ä", "form of a VAT id from DE"),
            ("GR341239570", "start with EL"),
            ("CHE123456789", "not an EU VAT id"),
            ("€", "not an EU VAT id"),
            ("", "not an EU VAT id"),
        ] {
            assert!(vat_id(id).is_err_and(|problem| problem.contains(cause)), "{id}");
        }
    }
}
