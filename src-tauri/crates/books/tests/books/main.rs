//! The books, tested through their use cases. Expected figures are worked out by hand from the
//! billing rules, except in `shuffled`, where an independent model works them out.

#![allow(clippy::unwrap_used, reason = "a test fails by panicking, in its helpers too")]

mod adjustments;
mod aggregations;
mod checks;
mod commitments;
mod conflicts;
mod contracts;
mod corrections;
mod credits;
mod demo;
mod documents;
mod events;
mod files;
mod guards;
mod harness;
mod issuing;
mod lineage;
mod month_end;
mod overlaps;
mod price_models;
mod prices;
mod setup;
mod shuffled;
mod twins;
mod vat;
