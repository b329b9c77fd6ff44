//! Bytes in and out: usage files, the setup file, e-invoices and DATEV.

pub mod datev;
pub mod events;
pub mod input;
pub mod pdf;
pub mod setup;
pub mod table;
pub mod xrechnung;
