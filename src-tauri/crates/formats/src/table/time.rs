//! Days and times as programs and people write them.

use chrono::{DateTime, FixedOffset, MappedLocalTime, NaiveTime, TimeDelta, TimeZone};
use chrono_tz::Tz;
use einmal_billing::calendar::{Calendar, Day, Instant};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::number::is_digits;
use super::{Readings, Style};
use crate::input::ReadError;

/// How to read `03/04/2026`. With dots the day is always first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum DateOrder {
    DayFirst,
    MonthFirst,
}

impl Style for DateOrder {
    const BOTH: [Self; 2] = [Self::DayFirst, Self::MonthFirst];

    fn question(column: String, line: u64, value: String) -> ReadError {
        ReadError::AmbiguousDates { column, line, value }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Zone {
    /// Seconds ahead of UTC.
    Offset(i32),
    Named(Tz),
}

/// A day, with as much of its time and zone as was written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Written {
    pub day: Day,
    pub time: Option<NaiveTime>,
    pub zone: Option<Zone>,
}

/// Where a written time lies, given that clocks change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Placed {
    Once(Instant),
    /// The first of two instants, which lie on the same day of the books.
    Twice(Instant),
    /// The clocks skipped it, or showed it on two days of the books.
    Nowhere,
}

impl Written {
    #[inline]
    pub fn read(text: &str) -> Readings<DateOrder, Self> {
        match iso(text).or_else(|| digits(text)) {
            Some(written) => Readings::Plain(written),
            None => Readings::by(|order| spelled(text, order)),
        }
    }

    /// This day at a time of day from another cell, such as `23:30` or `11:30 PM UTC`.
    pub fn at(self, time: &str) -> Option<Self> {
        let written = Cursor(time).rest_of(self.day)?;
        Some(Self { zone: written.zone.or(self.zone), ..written })
    }

    /// Without a zone it is in the books' zone. Without a time it is the start of its day.
    #[inline]
    pub fn place(self, books: Calendar) -> Placed {
        let local = self.day.and_time(self.time.unwrap_or(NaiveTime::MIN));
        match self.zone.unwrap_or(Zone::Named(books.0)) {
            Zone::Offset(0) => Placed::Once(local.and_utc()),
            Zone::Offset(seconds) => FixedOffset::east_opt(seconds)
                .and_then(|offset| local.checked_sub_offset(offset))
                .map_or(Placed::Nowhere, |utc| Placed::Once(utc.and_utc())),
            Zone::Named(zone) if self.time.is_none() => {
                Placed::Once(Calendar(zone).start_of(self.day))
            }
            Zone::Named(zone) => match zone.from_local_datetime(&local).map(|time| time.to_utc()) {
                MappedLocalTime::Single(instant) => Placed::Once(instant),
                MappedLocalTime::Ambiguous(first, second)
                    if books.day(first) == books.day(second) =>
                {
                    Placed::Twice(first)
                }
                _ => Placed::Nowhere,
            },
        }
    }
}

impl Zone {
    pub const UTC: Self = Self::Offset(0);

    /// Abbreviations that stand for several zones, such as CST and IST, are none.
    #[inline]
    pub fn read(text: &str) -> Option<Self> {
        match text {
            "Z" | "z" | "UTC" | "utc" | "GMT" => return Some(Self::UTC),
            "CET" | "MEZ" => return Some(Self::Offset(3600)),
            "CEST" | "MESZ" => return Some(Self::Offset(7200)),
            _ if text.starts_with(char::is_alphabetic) && text.contains('/') => {
                return text.parse().ok().map(Self::Named);
            }
            _ => {}
        }
        let mut cursor = Cursor(text);
        let _ = cursor.eat("UTC") || cursor.eat("GMT");
        let sign = if cursor.eat("-") { -1 } else { cursor.eat("+").then_some(1)? };
        let hours = cursor.number(1, 2).filter(|hours| *hours <= 14)?;
        cursor.eat(":");
        let minutes = cursor.number(2, 2).unwrap_or(0);
        // A name may follow, as in `+0000 UTC` or `+02:00[Europe/Berlin]`.
        let named = cursor
            .0
            .strip_prefix([' ', '['])
            .is_some_and(|name| name.starts_with(char::is_uppercase));
        let seconds = i32::try_from(hours * 3600 + minutes * 60).ok()?;
        (minutes < 60 && (cursor.0.is_empty() || named)).then_some(Self::Offset(sign * seconds))
    }
}

/// `2026-08-24T10:14:03` and its ending, by position: most rows of most files come this way.
#[inline]
fn iso(text: &str) -> Option<Written> {
    let head: &[u8; 19] = text.as_bytes().first_chunk()?;
    let [.., b'-', _, _, b'-', _, _, b'T' | b' ', _, _, b':', _, _, b':', _, _] = head else {
        return None;
    };
    let pair = |at: usize| {
        let (tens, ones) = (head[at].wrapping_sub(b'0'), head[at + 1].wrapping_sub(b'0'));
        (tens < 10 && ones < 10).then(|| u32::from(tens * 10 + ones))
    };
    let day = Day::from_ymd_opt((pair(0)? * 100 + pair(2)?).try_into().ok()?, pair(5)?, pair(8)?)?;
    let mut cursor = Cursor(text.get(19..)?);
    let time = NaiveTime::from_hms_nano_opt(pair(11)?, pair(14)?, pair(17)?, cursor.nanos())?;
    let zone = if cursor.0.is_empty() { None } else { Some(Zone::read(cursor.0)?) };
    Some(Written { day, time: Some(time), zone })
}

/// Unix time. In the years that books know, its length tells seconds from their fractions.
fn digits(text: &str) -> Option<Written> {
    let (whole, fraction) = text.split_at(text.find(['.', ',']).unwrap_or(text.len()));
    let nanos_each = match whole.len() {
        _ if !is_digits(whole) => return None,
        9 | 10 => 1_000_000_000,
        13 => 1_000_000,
        16 => 1_000,
        19 => 1,
        _ => return None,
    };
    let mut cursor = Cursor(fraction);
    let part = TimeDelta::nanoseconds(i64::from(cursor.nanos()) * nanos_each / 1_000_000_000);
    let nanos = whole.parse::<i64>().ok()?.checked_mul(nanos_each)?;
    let utc = DateTime::from_timestamp_nanos(nanos).checked_add_signed(part)?.naive_utc();
    cursor.0.is_empty().then_some(Written {
        day: utc.date(),
        time: Some(utc.time()),
        zone: Some(Zone::UTC),
    })
}

fn spelled(text: &str, order: DateOrder) -> Option<Written> {
    let mut cursor = Cursor(text);
    let day = cursor.day(order)?;
    cursor.rest_of(day)
}

#[derive(Clone, Copy)]
struct Cursor<'a>(&'a str);

impl Cursor<'_> {
    fn day(&mut self, order: DateOrder) -> Option<Day> {
        const WEEKDAYS: [&str; 7] = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"];
        if WEEKDAYS.iter().any(|name| self.eat(name)) {
            self.0 = self.0.split_once(' ')?.1;
        }
        let ymd = |year: u32, month, day| Day::from_ymd_opt(year.try_into().ok()?, month, day);
        if let Some(year) = self.number(4, 4) {
            let mark = self.one_of(&["-", "/", "."]);
            let least = if mark.is_some() { 1 } else { 2 };
            let month = self.number(least, 2)?;
            (self.one_of(&["-", "/", "."]) == mark).then_some(())?;
            return ymd(year, month, self.number(least, 2)?);
        }
        if let Some(month) = self.month() {
            let day = self.number(1, 2)?;
            self.one_of(&[", ", " "])?;
            return ymd(self.number(4, 4)?, month, day);
        }
        let first = self.number(1, 2)?;
        let mark = self.one_of(&[". ", ".", "/", "-", " "])?;
        if let Some(month) = self.month() {
            return ymd(self.year()?, month, first);
        }
        let second = self.number(1, 2)?;
        self.one_of(&[mark])?;
        match (mark, order) {
            ("." | ". ", _) | ("/", DateOrder::DayFirst) => ymd(self.year()?, second, first),
            ("/", DateOrder::MonthFirst) => ymd(self.year()?, first, second),
            // In 26-08-24 the year could stand at either end.
            ("-", DateOrder::DayFirst) => ymd(self.number(4, 4)?, second, first),
            ("-", DateOrder::MonthFirst) => ymd(self.number(4, 4)?, first, second),
            _ => None,
        }
    }

    fn year(&mut self) -> Option<u32> {
        self.number(4, 4).or_else(|| Some(2000 + self.number(2, 2)?))
    }

    /// An English or German name of a month, whole or shortened, and the gap after it.
    fn month(&mut self) -> Option<u32> {
        const NAMES: [&str; 12] = [
            "january januar jänner",
            "february februar",
            "march märz mrz",
            "april",
            "may mai",
            "june juni",
            "july juli",
            "august",
            "september",
            "october oktober",
            "november",
            "december dezember",
        ];
        let length = self.0.find(|c: char| !c.is_alphabetic()).filter(|length| *length >= 3)?;
        let word = self.0[..length].to_lowercase();
        let month = (1..)
            .zip(NAMES)
            .find(|(_, names)| names.split(' ').any(|name| name.starts_with(&word)))?
            .0;
        self.0 = self.0[length..].trim_start_matches([' ', '.', '-', '/', ',']);
        Some(month)
    }

    /// The time and zone that may follow a day, up to the end of the text.
    fn rest_of(mut self, day: Day) -> Option<Written> {
        self.one_of(&["T", "t", ","]);
        self.0 = self.0.trim_start();
        let has_time = self.0.starts_with(|c: char| c.is_ascii_digit());
        let time = if has_time { Some(self.time()?) } else { None };
        let zone = match self.0.trim_start() {
            "" => None,
            zone if has_time || zone.starts_with(char::is_alphabetic) => Some(Zone::read(zone)?),
            _ => return None,
        };
        Some(Written { day, time, zone })
    }

    fn time(&mut self) -> Option<NaiveTime> {
        let (hour, minute, second) = match self.number(6, 6) {
            Some(packed) => (packed / 10_000, packed / 100 % 100, Some(packed % 100)),
            None => {
                let hour = self.number(1, 2)?;
                self.one_of(&[":"])?;
                (
                    hour,
                    self.number(2, 2)?,
                    if self.eat(":") { Some(self.number(2, 2)?) } else { None },
                )
            }
        };
        let nanos = if second.is_some() { self.nanos() } else { 0 };
        self.0 = self.0.trim_start();
        let hour = match self.one_of(&["AM", "am", "PM", "pm", "Uhr"]) {
            None | Some("Uhr") => hour,
            Some(_) if !(1..=12).contains(&hour) => return None,
            Some("AM" | "am") => hour % 12,
            Some(_) => hour % 12 + 12,
        };
        // A leap second belongs to the minute that it ends.
        let second = second.map_or(0, |second| if second == 60 { 59 } else { second });
        NaiveTime::from_hms_nano_opt(hour, minute, second, nanos)
    }

    /// A fraction of a second, if one follows. Digits past the ninth are cut, never rounded up.
    #[inline]
    fn nanos(&mut self) -> u32 {
        let [b'.' | b',', b'0'..=b'9', ..] = self.0.as_bytes() else { return 0 };
        let digits = self.0.bytes().skip(1).take_while(u8::is_ascii_digit);
        let nanos = digits.clone().chain([b'0'; 9]).take(9).fold(0, with_digit);
        self.0 = &self.0[1 + digits.count()..];
        nanos
    }

    fn number(&mut self, least: usize, most: usize) -> Option<u32> {
        let length = self.0.bytes().take(most).take_while(u8::is_ascii_digit).count();
        let (digits, rest) = (length >= least).then(|| self.0.split_at(length))?;
        self.0 = rest;
        Some(digits.bytes().fold(0, with_digit))
    }

    fn one_of(&mut self, words: &[&'static str]) -> Option<&'static str> {
        words.iter().copied().find(|word| self.eat(word))
    }

    fn eat(&mut self, word: &str) -> bool {
        self.0.strip_prefix(word).map(|rest| self.0 = rest).is_some()
    }
}

fn with_digit(number: u32, digit: u8) -> u32 {
    number * 10 + u32::from(digit - b'0')
}
