//! A real server on a free loopback port, over real books.

#![expect(clippy::unwrap_used, reason = "a test fails by panicking")]

mod dialects;
mod events;
mod exactly_once;
mod limits;
mod operation;
mod support;
mod tokens;
