//! E-invoices and DATEV files.

use std::path::PathBuf;

use einmal_books::billing::calendar::Period;
use einmal_books::export::{Exported, Format, Selection};
use einmal_books::{Books, Caller, Result};

use super::Desk;
use crate::output::{Exit, tell, time};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Write issued documents as XRechnung, each to NUMBER.xml
    Xrechnung {
        #[command(flatten)]
        documents: Documents,
        /// The XML syntax
        #[arg(long, default_value = "ubl", value_parser = ["ubl", "cii"])]
        syntax: String,
    },
    /// Write issued documents as ZUGFeRD, each to NUMBER.pdf
    Pdf(Documents),
    /// Write a closed month's Buchungsstapel and Debitoren files
    Datev {
        /// Such as 2026-08
        period: Period,
        /// The folder to write to
        #[arg(long, value_name = "DIR")]
        out: PathBuf,
    },
}

#[derive(clap::Args)]
pub struct Documents {
    /// The number of one document
    #[arg(required_unless_present = "period", conflicts_with = "period")]
    number: Option<String>,
    /// All issued documents of a period, such as 2026-08
    #[arg(long)]
    period: Option<Period>,
    /// The folder to write to
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

impl Documents {
    fn export(self, books: &Books, caller: &Caller, format: Format) -> Result<Exported> {
        let by_number = || Selection::Number(self.number.unwrap_or_default());
        books.export_documents(
            caller,
            &self.period.map_or_else(by_number, Selection::Period),
            format,
            &self.out,
        )
    }
}

pub fn execute(desk: &Desk, command: Command) -> Result<Exit> {
    let exported = desk.call(|books, caller| match command {
        Command::Xrechnung { documents, syntax } => {
            documents.export(books, caller, if syntax == "cii" { Format::Cii } else { Format::Ubl })
        }
        Command::Pdf(documents) => documents.export(books, caller, Format::Pdf),
        Command::Datev { period, out } => books.export_datev(caller, period, &out),
    })?;
    if let Some(first) = exported.first_exported_at {
        tell(format_args!(
            "This month was first exported at {}. A second import into DATEV would book it twice.",
            time(first)
        ));
    }
    desk.out.answer(&exported, |page| {
        if exported.files.is_empty() {
            page.line("There is nothing to export.");
        }
        exported.files.iter().for_each(|file| page.line(file.display()));
    })
}
