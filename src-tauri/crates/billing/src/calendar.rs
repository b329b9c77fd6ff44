//! Periods, days and the books' time zone. No other module turns an instant into a day.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use chrono::{DateTime, Datelike, NaiveDate, NaiveTime, TimeDelta, TimeZone, Utc};
use chrono_tz::Tz;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub type Instant = DateTime<Utc>;
pub type Day = NaiveDate;

/// The years in which usage, contracts and documents can lie. DATEV writes no others.
pub const YEARS: Range<i32> = 2000..2100;

/// A calendar month, written `2026-08`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS)]
#[serde(into = "String", try_from = "String")]
#[ts(type = "string")]
pub struct Period {
    first_day: Day,
}

impl Period {
    pub fn of(day: Day) -> Self {
        Self { first_day: day - chrono::Days::new(day.day0().into()) }
    }

    pub fn first_day(self) -> Day {
        self.first_day
    }

    pub fn last_day(self) -> Day {
        self.next().first_day - chrono::Days::new(1)
    }

    pub fn days(self) -> Days {
        Days { first_day: self.first_day, last_day: self.last_day() }
    }

    pub fn next(self) -> Self {
        Self { first_day: self.first_day + chrono::Months::new(1) }
    }

    pub fn previous(self) -> Self {
        Self { first_day: self.first_day - chrono::Months::new(1) }
    }

    pub fn through(self, last: Self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |period| Some(period.next()))
            .take_while(move |period| *period <= last)
    }
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("\"{0}\" is not a period; write the year and month, such as 2026-08")]
pub struct NotAPeriod(String);

impl FromStr for Period {
    type Err = NotAPeriod;

    fn from_str(text: &str) -> Result<Self, NotAPeriod> {
        let first_day = text.split_once('-').and_then(|(year, month)| {
            let year = year.parse().ok().filter(|year| YEARS.contains(year))?;
            Day::from_ymd_opt(year, month.parse().ok()?, 1)
        });
        first_day.map(Self::of).ok_or_else(|| NotAPeriod(text.to_owned()))
    }
}

impl fmt::Display for Period {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{:02}", self.first_day.year(), self.first_day.month())
    }
}

impl From<Period> for String {
    fn from(period: Period) -> Self {
        period.to_string()
    }
}

impl TryFrom<String> for Period {
    type Error = NotAPeriod;

    fn try_from(text: String) -> Result<Self, NotAPeriod> {
        text.parse()
    }
}

/// A run of days as people write it: both ends are included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS)]
pub struct Days {
    pub first_day: Day,
    pub last_day: Day,
}

impl Days {
    pub fn open_ended(first_day: Day, last_day: Option<Day>) -> Self {
        Self { first_day, last_day: last_day.unwrap_or(Day::MAX) }
    }

    pub fn shared_with(self, other: Self) -> Option<Self> {
        let first_day = self.first_day.max(other.first_day);
        let last_day = self.last_day.min(other.last_day);
        (first_day <= last_day).then_some(Self { first_day, last_day })
    }

    /// What is left of these days once the others are taken out.
    pub fn without(self, others: impl IntoIterator<Item = Self>) -> Vec<Self> {
        others.into_iter().fold(vec![self], |rest, other| {
            let before =
                other.first_day.pred_opt().map(|last_day| Self { first_day: Day::MIN, last_day });
            let after =
                other.last_day.succ_opt().map(|first_day| Self::open_ended(first_day, None));
            let sides = |days: Self| {
                before.into_iter().chain(after).filter_map(move |it| days.shared_with(it))
            };
            rest.into_iter().flat_map(sides).collect()
        })
    }

    pub fn count(self) -> i64 {
        (self.last_day - self.first_day).num_days() + 1
    }

    pub fn contains(self, day: Day) -> bool {
        (self.first_day..=self.last_day).contains(&day)
    }

    pub fn iter(self) -> impl Iterator<Item = Day> {
        self.first_day.iter_days().take_while(move |day| *day <= self.last_day)
    }

    /// The shortest run of days that holds both.
    pub fn span(self, other: Self) -> Self {
        Self {
            first_day: self.first_day.min(other.first_day),
            last_day: self.last_day.max(other.last_day),
        }
    }
}

/// The books' time zone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Calendar(pub Tz);

impl Calendar {
    pub fn day(self, instant: Instant) -> Day {
        instant.with_timezone(&self.0).date_naive()
    }

    pub fn period(self, instant: Instant) -> Period {
        Period::of(self.day(instant))
    }

    /// As [`Self::period`], and quick for millions of instants in a few periods.
    pub fn periods(self) -> impl FnMut(Instant) -> Period {
        let mut seen = Vec::<(Range<Instant>, Period)>::new();
        move |instant| match seen.iter().find(|(window, _)| window.contains(&instant)) {
            Some((_, period)) => *period,
            None => {
                let period = self.period(instant);
                seen.push((self.window(period.days()), period));
                period
            }
        }
    }

    /// The instant as the clock on the wall showed it.
    pub fn local(self, instant: Instant) -> chrono::NaiveDateTime {
        instant.with_timezone(&self.0).naive_local()
    }

    pub fn start_of(self, day: Day) -> Instant {
        let midnight = day.and_time(NaiveTime::MIN);
        // Some zones skip midnight, or a whole day, when the clocks change.
        (0..=48)
            .map(|half_hours| midnight + TimeDelta::minutes(30 * half_hours))
            .find_map(|time| self.0.from_local_datetime(&time).earliest())
            .map_or(midnight.and_utc(), |start| start.to_utc())
    }

    /// When each of the days starts, and last when the day after them does.
    pub fn day_starts(self, days: Days) -> Vec<Instant> {
        let days = days.first_day.iter_days().take(days.count() as usize + 1);
        days.map(|day| self.start_of(day)).collect()
    }

    /// The half-open window of instants that the days cover.
    pub fn window(self, days: Days) -> Range<Instant> {
        self.start_of(days.first_day)..self.start_of(days.last_day + chrono::Days::new(1))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const BERLIN: Calendar = Calendar(chrono_tz::Europe::Berlin);

    #[test]
    fn a_period_ends_at_local_midnight() {
        let period = |time: &str| BERLIN.period(time.parse().unwrap()).to_string();
        assert_eq!(period("2026-08-31T21:59:59Z"), "2026-08");
        assert_eq!(period("2026-08-31T22:00:00Z"), "2026-09");
        assert_eq!(period("2026-02-28T23:10:00Z"), "2026-03");
    }

    #[test]
    fn a_day_without_a_midnight_still_starts() {
        let start = Calendar(chrono_tz::America::Santiago).start_of("2026-09-06".parse().unwrap());
        assert_eq!(start.to_rfc3339(), "2026-09-06T04:00:00+00:00");
    }

    #[test]
    fn february_knows_leap_years() {
        assert_eq!("2028-02".parse::<Period>().unwrap().days().count(), 29);
        assert!("2026-13".parse::<Period>().is_err());
    }
}
