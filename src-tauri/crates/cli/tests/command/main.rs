//! The real `einmal` binary on real books. One test binary keeps linking cheap.

#![cfg(unix)]
#![expect(clippy::unwrap_used, reason = "helpers of tests fail by panicking too")]

mod contracts;
mod correcting;
mod disturbed;
mod example;
mod exporting;
mod importing;
mod office;
mod serving;
mod shell;
