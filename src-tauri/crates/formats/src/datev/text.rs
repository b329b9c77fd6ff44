//! Users' text, made fit for a DATEV cell.

use deunicode::deunicode_char;
use encoding_rs::WINDOWS_1252;
use unicode_normalization::UnicodeNormalization;

/// A spreadsheet runs a cell that starts with one of these, and people do open these files in one.
const FORMULA_STARTS: [char; 4] = ['=', '+', '-', '@'];

/// One line of Windows-1252 that is no formula. It is cut last, as the other steps may add to it.
pub fn cell(text: &str, length: usize) -> String {
    let latin = transliterated(text);
    let words = latin.split(|c: char| c.is_whitespace() || c.is_control());
    let line = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
    let cut: String = defused(&line).chars().take(length).collect();
    cut.trim_end().to_owned()
}

/// A document's number in the few characters that Belegfeld 1 takes.
pub fn document_number(number: &str) -> String {
    let is_foreign = |c: char| !c.is_ascii_alphanumeric() && !"$&%*+-/".contains(c);
    let allowed = deunicode::deunicode(number).replace(is_foreign, "-");
    allowed.trim_start_matches(FORMULA_STARTS).to_owned()
}

/// A VAT id as its country prefix and the rest, if it has the form of an EU one.
pub fn eu_vat_id(vat_id: &str) -> Option<(&str, &str)> {
    const PREFIXES: &str =
        "AT BE BG CY CZ DE DK EE EL ES FI FR HR HU IE IT LT LU LV MT NL PL PT RO SE SI SK XI";
    let (country, number) = vat_id.split_at_checked(2)?;
    let country = if country == "GR" { "EL" } else { country };
    let is_eu = PREFIXES.split(' ').any(|prefix| prefix == country);
    let fits = (1..=13).contains(&number.len())
        && !number.starts_with(FORMULA_STARTS)
        && number.chars().all(|c| c.is_ascii_alphanumeric() || "+*".contains(c));
    (is_eu && fits).then_some((country, number))
}

/// Keeps what Windows-1252 has, such as `ü` and `€`, and spells the rest in ASCII.
fn transliterated(text: &str) -> String {
    let mut latin = String::with_capacity(text.len());
    // Composed first, because a Mac may store `ü` as `u` and two dots.
    for c in text.nfc() {
        let (.., unmappable) = WINDOWS_1252.encode(c.encode_utf8(&mut [0; 4]));
        if unmappable {
            latin.push_str(deunicode_char(c).unwrap_or("?"));
        } else {
            latin.push(c);
        }
    }
    latin
}

fn defused(line: &str) -> String {
    let mut safe = String::with_capacity(line.len());
    if line.starts_with(FORMULA_STARTS) {
        safe.push('\'');
    }
    for c in line.chars() {
        // A spreadsheet set to English starts a new cell at each comma, and drops a quote there.
        if safe.ends_with(',') && (FORMULA_STARTS.contains(&c) || c == '"') {
            safe.push(' ');
        }
        safe.push(c);
    }
    safe
}
