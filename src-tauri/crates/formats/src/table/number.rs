//! Numbers as programs and people write them. None passes through a float.

use compact_str::CompactString;
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Cell, Kind, Readings, Style};
use crate::input::ReadError;

/// The decimal mark.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum NumberStyle {
    /// `1,234.5`
    Point,
    /// `1.234,5`
    Comma,
}

impl Style for NumberStyle {
    const BOTH: [Self; 2] = [Self::Point, Self::Comma];

    fn question(column: String, line: u64, value: String) -> ReadError {
        ReadError::AmbiguousNumbers { column, line, value }
    }
}

#[inline]
pub fn of_cell(cell: &Cell) -> Readings<NumberStyle, Decimal> {
    match cell.kind {
        Kind::Text => read(&cell.text),
        Kind::Number => exact(&cell.text).map_or(Readings::None, Readings::Plain),
        Kind::Date | Kind::Error => Readings::None,
    }
}

#[inline]
pub fn read(text: &str) -> Readings<NumberStyle, Decimal> {
    match whole(text) {
        Some(number) => Readings::Plain(number),
        None => Readings::by(|style| styled(text, style)),
    }
}

/// A number as programs write it: `-2.5` or `25e-1`. One that would need rounding is none.
#[inline]
pub fn exact(text: &str) -> Option<Decimal> {
    whole(text).or_else(|| {
        let (digits, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let unsigned = digits.strip_prefix(['-', '+']).unwrap_or(digits);
        let (units, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
        if units.is_empty() && fraction.is_empty() {
            return None;
        }
        let fraction = fraction.trim_end_matches('0');
        let size = units.chars().chain(fraction.chars()).try_fold(0_i128, |size, digit| {
            size.checked_mul(10)?.checked_add(digit.to_digit(10)?.into())
        })?;
        let value = if digits.starts_with('-') { -size } else { size };
        let scale = i64::try_from(fraction.len()).ok()? - i64::from(exponent.parse::<i16>().ok()?);
        let shift = 10_i128.checked_pow((-scale).max(0).try_into().ok()?)?;
        Decimal::try_from_i128_with_scale(value.checked_mul(shift)?, scale.max(0).try_into().ok()?)
            .ok()
    })
}

#[inline]
fn whole(text: &str) -> Option<Decimal> {
    text.parse::<i64>().ok().map(Decimal::from)
}

fn styled(text: &str, style: NumberStyle) -> Option<Decimal> {
    let (mark, grouping) = match style {
        NumberStyle::Point => ('.', ','),
        NumberStyle::Comma => (',', '.'),
    };
    let (sign, unsigned) = match text.strip_prefix(['-', '\u{2212}']) {
        Some(unsigned) => ("-", unsigned),
        None => ("", text.strip_prefix('+').unwrap_or(text)),
    };
    let (units, fraction) = unsigned.split_once(mark).unwrap_or((unsigned, ""));
    if unsigned.starts_with(['-', '+']) || fraction.contains(['.', ',']) {
        return None;
    }
    let is_gap = |c: char| c == grouping || matches!(c, ' ' | '\u{a0}' | '\u{202f}' | '\'' | '’');
    let mut groups = units.split(is_gap);
    let first = groups.next()?;
    let mut plain = CompactString::from(sign) + first;
    for group in groups {
        let fits = (1..=3).contains(&first.len()) && !first.starts_with('0') && group.len() == 3;
        plain.push_str(Some(group).filter(|group| fits && is_digits(group))?);
    }
    if !fraction.is_empty() {
        plain.extend([".", fraction]);
    }
    exact(&plain)
}

/// Whether it is a long number as a spreadsheet abbreviates it: `1,23E+17`.
#[inline]
pub fn is_shortened(text: &str) -> bool {
    matches!(text.as_bytes(), [b'1'..=b'9', .., b'E' | b'e', b'+', b'0'..=b'9', b'0'..=b'9'])
        && read(&text[..text.len() - 4]).any()
}

/// Whether it is shortened, and so large that a spreadsheet does that unasked: from 12 digits on.
#[inline]
pub fn is_rounded(text: &str) -> bool {
    is_shortened(text) && text.rsplit_once("E+").is_some_and(|(_, exponent)| exponent >= "11")
}

pub(crate) fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}
