//! Gapless ranges of document numbers.

use chrono::Datelike;

use crate::calendar::Day;
use crate::document::DocumentKind;
use crate::setup::Setup;

/// What DATEV's Belegfeld 1 holds.
const LONGEST: usize = 36;
const SIGNS: &str = "$&%*+-/";

/// Such as `RE-{year}-{number:5}`, cut at its counter.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pattern<'a> {
    before: &'a str,
    width: usize,
    after: &'a str,
}

impl<'a> Pattern<'a> {
    pub fn parse(text: &'a str) -> Result<Self, String> {
        let pattern = text.split_once("{number").and_then(|(before, rest)| {
            let (width, after) = rest.split_once('}')?;
            let width = if width.is_empty() { 1 } else { width.strip_prefix(':')?.parse().ok()? };
            (1..=12).contains(&width).then_some(Self { before, width, after })
        });
        let pattern = pattern.ok_or("needs a counter, such as {number} or {number:5} for 00001")?;
        let longest = pattern.range(2099, 1).number(999_999_999);
        let is_allowed = |letter: &char| letter.is_ascii_alphanumeric() || SIGNS.contains(*letter);
        if let Some(letter) = longest.chars().find(|letter| !is_allowed(letter)) {
            Err(format!(
                "has \"{letter}\", but DATEV takes only A-Z, a-z, 0-9 and {SIGNS} in a number"
            ))
        } else if !longest.starts_with(char::is_alphanumeric) {
            Err("must start with a letter or a digit".into())
        } else if longest.len() > LONGEST {
            Err(format!("can make numbers of over {LONGEST} characters, which DATEV cuts off"))
        } else {
            Ok(pattern)
        }
    }

    fn range(&self, year: i32, first: u32) -> NumberRange {
        let dated = |text: &str| {
            text.replace("{year}", &year.to_string()).replace("{yy}", &format!("{:02}", year % 100))
        };
        NumberRange {
            name: format!("{}#{}", dated(self.before), dated(self.after)),
            width: self.width,
            first,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NumberRange {
    /// Such as `RE-2026-#`. Kinds whose patterns give the same name share the range.
    pub name: String,
    width: usize,
    /// Where it starts, if nothing has been issued in it.
    pub first: u32,
}

impl NumberRange {
    /// A kind without a scheme takes that of the invoice or of the credit note.
    pub fn of(kind: DocumentKind, issued_on: Day, setup: &Setup) -> Self {
        let year = issued_on.year();
        let (main, before) = match kind.is_credit() {
            true => (DocumentKind::CreditNote, "RK-{year}-"),
            false => (DocumentKind::Invoice, "RE-{year}-"),
        };
        let scheme_of = |kind| {
            let schemes = setup.number_schemes.values();
            schemes
                .filter(|it| it.kind == kind && it.first_year <= Some(year))
                .max_by_key(|it| it.first_year)
        };
        let own = scheme_of(kind).or_else(|| scheme_of(main)).and_then(|scheme| {
            let pattern = Pattern::parse(&scheme.pattern).ok()?;
            // Without a year in the pattern, the range of the first year goes on.
            let name = |year| pattern.range(year, 1).name;
            let first =
                scheme.first_number.filter(|_| scheme.first_year.map(name) == Some(name(year)));
            Some(pattern.range(year, first.unwrap_or(1)))
        });
        own.unwrap_or_else(|| Pattern { before, width: 5, after: "" }.range(year, 1))
    }

    /// The range of this name, as wide as one of its numbers.
    pub fn like(name: &str, number: &str) -> Self {
        Self {
            name: name.to_owned(),
            width: (number.len() + 1).saturating_sub(name.len()),
            first: 1,
        }
    }

    pub fn number(&self, sequence: u32) -> String {
        self.name.replace('#', &format!("{sequence:0width$}", width = self.width))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_stays_within_what_datev_takes() {
        let number = |text| Pattern::parse(text).map(|it| it.range(2027, 1).number(1));
        assert_eq!(number("RE-{year}-{number:3}").unwrap(), "RE-2027-001");
        assert_eq!(number("{number}/{yy}").unwrap(), "1/27");
        for refused in
            ["RE {year}.{number:3}", "RE_{number}", "RE-{year}", "{number}-{number}", "+{number}"]
        {
            assert!(number(refused).is_err(), "{refused}");
        }
    }
}
