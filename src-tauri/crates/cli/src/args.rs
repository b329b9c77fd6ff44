//! The commands and their options. Users script against these names.

use std::path::PathBuf;

use clap::error::ErrorKind;
use clap::{CommandFactory, Parser, Subcommand};
use einmal_books::billing::calendar::{Day, Period};
use serde::de::{DeserializeOwned, IntoDeserializer, value};

use crate::commands::{
    alerts, corrections, deliveries, documents, export, import, ledger, serve, setup, tokens,
};
use crate::output;

#[derive(Parser)]
#[command(
    version,
    about,
    after_help = "\
Exit codes: 0 done, 1 refused or failed, 2 wrong usage, 3 done but a person must look.
To look around: einmal init --demo, then einmal periods"
)]
pub struct Cli {
    /// The file that holds the books
    #[arg(long, global = true, value_name = "PATH", help_heading = "Global options")]
    #[arg(env = "EINMAL_BOOKS", default_value = "books.einmal")]
    pub books: Vec<PathBuf>,
    /// Print one JSON value instead of a table
    #[arg(long, global = true, help_heading = "Global options")]
    pub json: bool,
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Create books
    Init {
        /// Fill them with a made-up company
        #[arg(long)]
        demo: bool,
    },
    /// Enter the seller, metrics, plans, customers and contracts
    #[command(subcommand)]
    Setup(setup::Command),
    /// Take in usage
    #[command(subcommand)]
    Import(import::Command),
    /// Look for duplicates, and draft what is owed but not billed
    Run {
        /// Such as 2026-08 [default: all up to the current one]
        period: Option<Period>,
    },
    /// Issue the drafts that are due and not held
    Finalize {
        /// Such as 2026-08 [default: all]
        period: Option<Period>,
        /// Only this customer's drafts
        #[arg(long, value_name = "ID")]
        customer: Option<String>,
        /// The issue date [default: today]
        #[arg(long, value_name = "DAY", value_parser = day)]
        date: Option<Day>,
    },
    /// List the periods, with their totals and next step
    Periods,
    /// List the usage that cannot be billed as the setup stands
    Unassigned {
        /// Such as 2026-08 [default: all]
        period: Option<Period>,
    },
    /// List or show invoices, corrections and drafts
    #[command(subcommand)]
    Documents(documents::Command),
    /// Decide on a draft
    #[command(subcommand)]
    Drafts(documents::Drafts),
    /// Draft a credit note for an invoice or one of its lines
    Credit(corrections::Credit),
    /// Draft the cancellation of an invoice
    Cancel(corrections::Cancel),
    /// Change the quantity of an event, by an adjustment that names it
    Adjust(corrections::Adjust),
    /// Mark an invoice as disputed
    Dispute(corrections::Dispute),
    /// Review suspected duplicates
    #[command(subcommand)]
    Alerts(alerts::Command),
    /// Follow an id from its events to its postings
    Trace {
        /// An event id, unit key, document number, posting key or alert id
        id: String,
        /// Of the events, 100 to a page
        #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
        page: u32,
    },
    /// Show an event as it was sent, with its repeats, conflicts and adjustments
    Event { id: String },
    /// List or withdraw the files and requests that brought usage
    #[command(subcommand)]
    Deliveries(deliveries::Command),
    /// Show the health of each source of usage
    Sources {
        /// How far to look back
        #[arg(long, default_value_t = 30, value_parser = clap::value_parser!(u16).range(1..))]
        days: u16,
    },
    /// Reconcile usage, documents and postings
    Check {
        /// Such as 2026-08 [default: all that were run]
        period: Option<Period>,
    },
    /// Show the ledger
    #[command(subcommand)]
    Ledger(ledger::Command),
    /// Close a month, so that it takes no more postings
    Close {
        /// Such as 2026-08
        period: Period,
        /// Close in spite of drafts, open alerts or unassigned usage
        #[arg(long)]
        reason: Option<String>,
    },
    /// Write e-invoices or DATEV files
    #[command(subcommand)]
    Export(export::Command),
    /// Show the audit log, the newest entry first
    Log(Paging),
    /// Manage the tokens with which programs send usage
    #[command(subcommand)]
    Token(tokens::Command),
    /// Take usage over HTTP. Give --books once for each tenant
    Serve(serve::Serve),
}

#[derive(clap::Args)]
pub struct Paging {
    /// Start below this id
    #[arg(long, value_name = "ID")]
    pub before: Option<u32>,
    /// The most to list
    #[arg(long, default_value_t = 50)]
    pub limit: u32,
}

impl Cli {
    /// Exits on wrong usage.
    pub fn read() -> Self {
        let cli = Self::try_parse().unwrap_or_else(|error| output::exit_with_usage(&error));
        // Of options before and after the command's name, clap keeps only the later ones.
        let given = std::env::args_os()
            .filter(|it| it.to_string_lossy().split('=').next() == Some("--books"));
        let fault = if given.count() > cli.books.len() {
            "give --books either before or after the command"
        } else if cli.books.len() > 1 && !matches!(cli.command, Command::Serve(_)) {
            "only `serve` takes several --books"
        } else {
            return cli;
        };
        output::exit_with_usage(&Self::command().error(ErrorKind::ArgumentConflict, fault))
    }
}

fn day(text: &str) -> Result<Day, &'static str> {
    text.parse().map_err(|_| "write a day that exists, such as 2026-08-31")
}

/// A variant by the name that it has in JSON. The error lists all names.
pub fn named<T: DeserializeOwned>(name: &str) -> Result<T, value::Error> {
    T::deserialize(name.into_deserializer())
}
