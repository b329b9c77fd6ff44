//! How values are stored: as an integer, text or blob. What cannot be read back is an error.

use chrono::SecondsFormat;
use einmal_billing::Text;
use einmal_billing::calendar::{Day, Instant, Period};
use einmal_billing::money::Money;
use einmal_billing::unit::UnitKey;
use einmal_billing::usage::Position;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde::de::value::{Error as NameError, StrDeserializer};
use sqlx::sqlite::{SqliteArguments, SqliteRow};
use sqlx::{Arguments, Row as _, ValueRef};

use super::blob;
use crate::error::{Error, Result};

/// One value, or a tuple of them.
pub trait Params {
    fn bind(self, arguments: &mut SqliteArguments) -> Result<()>;
}

pub trait Column: Sized {
    fn get(row: &SqliteRow, index: usize) -> Result<Self>;
}

/// One column, or a tuple of them.
pub trait Row: Sized {
    fn read(row: &SqliteRow) -> Result<Self>;
}

/// Stored as JSON, which an auditor can read.
pub struct Json<T>(pub T);

/// Stored as a compressed blob.
pub struct Packed<T>(pub T);

/// A variant of an enum, stored by its name.
pub struct Name<T>(pub T);

macro_rules! params {
    ($($type:ty: |$value:ident| $stored:expr;)*) => {$(
        impl Params for $type {
            fn bind(self, arguments: &mut SqliteArguments) -> Result<()> {
                let $value = self;
                arguments.add($stored).map_err(Error::damaged)
            }
        }
    )*};
}

params! {
    i64: |number| number;
    u32: |number| i64::from(number);
    u64: |number| number.cast_signed();
    usize: |number| number as i64;
    bool: |flag| i64::from(flag);
    &str: |text| std::sync::Arc::<str>::from(text);
    &String: |text| text.as_str();
    String: |text| text;
    Vec<u8>: |bytes| bytes;
    &UnitKey: |key| key.as_str();
    Money: |amount| amount.cents();
    Period: |period| period.to_string();
    Day: |day| day.to_string();
    Instant: |instant| instant.to_rfc3339_opts(SecondsFormat::Millis, true);
    Position: |at| i64::from(at.delivery) << 32 | i64::from(at.row);
}

macro_rules! columns {
    ($($type:ty: |$value:ident: $stored:ty| $read:expr;)*) => {$(
        impl Column for $type {
            fn get(row: &SqliteRow, index: usize) -> Result<Self> {
                // sqlx would read a NULL as zero or as empty text.
                let $value = row.try_get::<Option<$stored>, _>(index)?;
                let $value = $value.ok_or_else(|| Error::damaged("a value is missing"))?;
                Ok($read)
            }
        }
    )*};
}

columns! {
    i64: |number: i64| number;
    u32: |number: i64| number.try_into().map_err(Error::damaged)?;
    u64: |number: i64| number.cast_unsigned();
    bool: |flag: i64| flag != 0;
    String: |text: String| text;
    Text: |text: &str| text.into();
    Vec<u8>: |bytes: Vec<u8>| bytes;
    UnitKey: |key: String| key.into();
    Money: |cents: i64| Money::from_cents(cents);
    Period: |text: &str| text.parse().map_err(Error::damaged)?;
    Day: |text: &str| text.parse().map_err(Error::damaged)?;
    Instant: |text: &str| text.parse().map_err(Error::damaged)?;
    Position: |at: i64| Position { delivery: (at >> 32) as u32, row: at as u32 };
}

impl<T: Params> Params for Option<T> {
    fn bind(self, arguments: &mut SqliteArguments) -> Result<()> {
        match self {
            Some(value) => value.bind(arguments),
            None => arguments.add(None::<i64>).map_err(Error::damaged),
        }
    }
}

impl<T: Column> Column for Option<T> {
    fn get(row: &SqliteRow, index: usize) -> Result<Self> {
        if row.try_get_raw(index)?.is_null() { Ok(None) } else { T::get(row, index).map(Some) }
    }
}

impl<T: Serialize> Params for Json<T> {
    fn bind(self, arguments: &mut SqliteArguments) -> Result<()> {
        serde_json::to_string(&self.0)?.bind(arguments)
    }
}

impl<T: DeserializeOwned> Column for Json<T> {
    fn get(row: &SqliteRow, index: usize) -> Result<Self> {
        Ok(Self(serde_json::from_str(row.try_get(index)?)?))
    }
}

impl<T: Serialize> Params for Packed<T> {
    fn bind(self, arguments: &mut SqliteArguments) -> Result<()> {
        blob::pack(&self.0)?.bind(arguments)
    }
}

impl<T: DeserializeOwned> Column for Packed<T> {
    fn get(row: &SqliteRow, index: usize) -> Result<Self> {
        blob::unpack(row.try_get(index)?).map(Self)
    }
}

impl<T: Serialize> Params for Name<T> {
    fn bind(self, arguments: &mut SqliteArguments) -> Result<()> {
        serde_json::to_string(&self.0)?.trim_matches('"').bind(arguments)
    }
}

impl<T: DeserializeOwned> Column for Name<T> {
    fn get(row: &SqliteRow, index: usize) -> Result<Self> {
        let name = StrDeserializer::<NameError>::new(row.try_get(index)?);
        T::deserialize(name).map(Self).map_err(Error::damaged)
    }
}

impl Params for () {
    fn bind(self, _: &mut SqliteArguments) -> Result<()> {
        Ok(())
    }
}

impl<T: Column> Row for T {
    fn read(row: &SqliteRow) -> Result<Self> {
        T::get(row, 0)
    }
}

/// Implements both traits for every tuple of two or more of the given fields.
macro_rules! tuples {
    ([$($type:ident $index:tt)*]) => {};
    ([$($type:ident $index:tt)*] $next:ident $next_index:tt $($rest:tt)*) => {
        impl<$($type: Params,)* $next: Params> Params for ($($type,)* $next) {
            fn bind(self, arguments: &mut SqliteArguments) -> Result<()> {
                $(self.$index.bind(arguments)?;)*
                self.$next_index.bind(arguments)
            }
        }

        impl<$($type: Column,)* $next: Column> Row for ($($type,)* $next) {
            fn read(row: &SqliteRow) -> Result<Self> {
                Ok(($($type::get(row, $index)?,)* $next::get(row, $next_index)?))
            }
        }

        tuples!([$($type $index)* $next $next_index] $($rest)*);
    };
}

tuples!([A 0] B 1 C 2 D 3 E 4 F 5 G 6 H 7 I 8 J 9 K 10 L 11);
