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

/// Keeps what Windows-1252 has, such as `ü` and `€`, and spells the rest in ASCII.
fn transliterated(text: &str) -> String {
    let mut latin = String::with_capacity(text.len());
    // Composed first, because a Mac may store `ü` as `u` and two dots.
    for c in text.nfc() {
        if c.is_ascii() || is_in_windows_1252(c) {
            latin.push(c);
        } else {
            latin.push_str(deunicode_char(c).unwrap_or("?"));
        }
    }
    latin
}

fn is_in_windows_1252(c: char) -> bool {
    let (.., unmappable) = WINDOWS_1252.encode(c.encode_utf8(&mut [0; 4]));
    !unmappable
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
