//! The files that a tax adviser imports into DATEV: format EXTF, version 700.

mod batch;
mod columns;
mod debtors;
mod table;
mod text;

use einmal_billing::document::Issued;
use einmal_billing::posting::{Accounts, Posting};

pub use batch::batch;
pub use debtors::debtors;

/// The seller, as its tax adviser has set it up in DATEV.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Client {
    /// Beraternummer.
    pub consultant: u32,
    /// Mandantennummer.
    pub client: u32,
    pub accounts: Accounts,
    /// From 1 to 12.
    pub fiscal_year_start_month: u32,
    /// Festschreibung: the adviser cannot change the bookings after the import.
    pub locked: bool,
}

/// A posting, with the document that it comes from.
#[derive(Clone, Copy, Debug)]
pub struct Booking<'a> {
    pub posting: &'a Posting,
    pub issued: &'a Issued,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct File {
    pub name: String,
    pub bytes: Vec<u8>,
}
