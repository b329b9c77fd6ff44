//! A usage event, and what makes two deliveries of it the same.

use chrono::DateTime;
use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

use crate::Text;
use crate::calendar::Instant;

/// The source of events that name none.
pub const DEFAULT_SOURCE: &str = "default";

/// Books store events in this layout: a new field needs a new block version.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Event {
    /// Empty until the import derives one, if the sender gave none.
    pub id: Text,
    pub source: Text,
    /// Empty if there is none.
    pub sub_account: Text,
    /// The sender's ids are unique only within an account, as Lago's are.
    pub id_per_account: bool,
    pub account: Text,
    pub metric: Text,
    #[serde(with = "packed::instant")]
    pub occurred_at: Instant,
    /// The sender gave no time, so `occurred_at` is the arrival and no part of the meaning.
    pub timed_on_arrival: bool,
    #[serde(with = "packed::quantity")]
    pub quantity: Option<Decimal>,
    pub corrects: Option<Text>,
    pub properties: Properties,
}

impl Event {
    /// With the id, this is the event's key.
    pub fn origin(&self) -> u64 {
        crate::digest::quick_pair(&self.source, &self.sub_account)
    }

    /// The origin of an id that another account of the source has taken.
    pub fn account_origin(&self) -> Option<u64> {
        self.id_per_account.then(|| crate::digest::quick_pair(&self.source, &self.account))
    }

    /// All that an id is made from where the sender gave none.
    pub fn likeness(&self) -> u128 {
        let arrival = self.timed_on_arrival.then_some(self.occurred_at);
        crate::digest::long(&(&self.source, &self.sub_account, arrival, self.meaning()))
    }

    /// A digest of the meaning. 64 bits are enough, as only versions of one key are compared.
    pub fn checksum(&self) -> u64 {
        crate::digest::short(&self.meaning())
    }

    fn meaning(&self) -> impl Serialize {
        let instant = (!self.timed_on_arrival).then(|| packed::instant::parts(&self.occurred_at));
        let quantity = self.quantity.map(|quantity| packed::quantity::parts(quantity.normalize()));
        (&self.account, &self.metric, instant, quantity, &self.corrects, &self.properties)
    }
}

/// An event's properties in canonical form: sorted by name in lower case, every value as text.
///
/// Text, because a table cannot tell `2` from `"2"`, and an event must mean the same in any file.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Properties(Text);

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadProperty {
    #[error("the property \"{0}\" is given twice")]
    Twice(String),
    #[error("a property holds a NUL character")]
    Nul,
}

impl Properties {
    /// Drops empty values, and writes plain numbers one way: `250.0` is `250`, but `007` stays.
    pub fn new<N: AsRef<str>, V: AsRef<str>>(pairs: &[(N, V)]) -> Result<Self, BadProperty> {
        let lower = |name: &N| Text::from_str_to_lowercase(name.as_ref());
        let mut pairs: Vec<_> =
            pairs.iter().map(|(name, value)| (lower(name), value.as_ref())).collect();
        pairs.sort_unstable();
        let mut packed = Text::default();
        let mut previous = None;
        for (name, value) in pairs.iter().map(|(name, value)| (name.as_str(), *value)) {
            if value.is_empty() {
                continue;
            }
            if previous.replace(name) == Some(name) {
                return Err(BadProperty::Twice(name.to_owned()));
            }
            if name.contains('\0') || value.contains('\0') {
                return Err(BadProperty::Nul);
            }
            packed.extend([name, "\0", without_trailing_zeros(value), "\0"]);
        }
        Ok(Self(packed))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        itertools::Itertools::tuples(self.0.split('\0'))
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.iter().find_map(|(key, value)| (key == name).then_some(value))
    }

    /// The properties whose names pass the test.
    pub fn only(&self, keep: impl Fn(&str) -> bool) -> Self {
        let kept = self.iter().filter(|(name, _)| keep(name));
        Self(kept.flat_map(|(name, value)| [name, "\0", value, "\0"]).collect())
    }
}

fn without_trailing_zeros(value: &str) -> &str {
    let digits = |part: &str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_digit());
    match value.strip_prefix('-').unwrap_or(value).split_once('.') {
        Some((whole, fraction)) if digits(whole) && digits(fraction) => {
            value.trim_end_matches('0').trim_end_matches('.')
        }
        _ => value,
    }
}

/// Numbers in place of text, for the records that the books hold by the million.
pub(crate) mod packed {
    use serde::de::Error;
    use serde::{Deserializer, Serializer};

    use super::*;

    pub mod instant {
        use super::*;

        pub fn parts(instant: &Instant) -> (i64, u32) {
            (instant.timestamp(), instant.timestamp_subsec_nanos())
        }

        pub fn serialize<S: Serializer>(instant: &Instant, to: S) -> Result<S::Ok, S::Error> {
            parts(instant).serialize(to)
        }

        pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Instant, D::Error> {
            let (seconds, nanos) = Deserialize::deserialize(from)?;
            DateTime::from_timestamp(seconds, nanos).ok_or_else(|| Error::custom("not a time"))
        }
    }

    pub mod quantity {
        use super::*;

        type Quantity = Option<Decimal>;

        pub fn parts(quantity: Decimal) -> (i128, u32) {
            (quantity.mantissa(), quantity.scale())
        }

        pub fn serialize<S: Serializer>(quantity: &Quantity, to: S) -> Result<S::Ok, S::Error> {
            quantity.map(parts).serialize(to)
        }

        pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Quantity, D::Error> {
            Option::<(i128, u32)>::deserialize(from)?
                .map(|(digits, scale)| Decimal::try_from_i128_with_scale(digits, scale))
                .transpose()
                .map_err(Error::custom)
        }
    }
}

#[cfg(test)]
mod tests {
    use rust_decimal::dec;

    use super::*;

    fn event(quantity: Decimal, time: &str, properties: &[(&str, &str)]) -> Event {
        Event {
            quantity: Some(quantity),
            occurred_at: time.parse().unwrap(),
            properties: Properties::new(properties).unwrap(),
            ..Event::default()
        }
    }

    #[test]
    fn spelling_and_order_do_not_change_the_meaning() {
        let one = event(dec!(250), "2026-08-24T10:14:03Z", &[("a", "1"), ("b", "x")]);
        let other = event(dec!(250.0), "2026-08-24T12:14:03+02:00", &[("b", "x"), ("a", "1.0")]);
        assert_eq!(one.checksum(), other.checksum());
    }

    #[test]
    fn leading_zeros_do() {
        let with = |id| event(dec!(1), "2026-08-24T10:14:03Z", &[("user", id)]).checksum();
        assert_ne!(with("007"), with("7"));
    }

    #[test]
    fn an_arrival_time_is_no_part_of_the_meaning() {
        let at = |time| Event { timed_on_arrival: true, ..event(dec!(1), time, &[]) };
        assert_eq!(at("2026-08-24T10:00:00Z").checksum(), at("2026-08-24T10:05:00Z").checksum());
    }
}
