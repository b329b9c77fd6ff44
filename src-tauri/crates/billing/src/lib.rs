//! The billing rules, as pure functions: no I/O, no clock.

pub mod calendar;
pub mod digest;
pub mod document;
pub mod event;
pub mod money;
pub mod party;
pub mod posting;
pub mod tax;
pub mod unit;

/// A string that needs no allocation while it is short, as most ids are.
pub type Text = compact_str::CompactString;
