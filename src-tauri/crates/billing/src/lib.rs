//! The billing rules, as pure functions: no I/O, no clock.
//!
//! [`assess`] is the place to start reading: it leads from one customer's usage in one period to
//! the alerts and drafts that a run saves.

pub mod alert;
pub mod assess;
pub mod calendar;
pub mod decision;
pub mod digest;
pub mod document;
pub mod draft;
pub mod event;
pub mod history;
pub mod identifiers;
pub mod issue;
pub mod money;
pub mod numbering;
pub mod party;
pub mod posting;
pub mod rating;
pub mod retroactive;
pub mod setup;
pub mod tax;
pub mod unit;
pub mod usage;
pub mod wording;

pub use rust_decimal::Decimal;

/// A string that needs no allocation while it is short, as most ids are.
pub type Text = compact_str::CompactString;
