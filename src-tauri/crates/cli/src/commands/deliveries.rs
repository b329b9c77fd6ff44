//! The files and requests that brought usage.

use std::path::PathBuf;

use einmal_books::Result;
use serde_json::json;

use super::Desk;
use crate::args::Paging;
use crate::output::Column::{Left, Right};
use crate::output::{Exit, or_blank, row, time};

#[derive(clap::Subcommand)]
pub enum Command {
    /// List deliveries, the newest first
    List {
        #[command(flatten)]
        paging: Paging,
        /// Leave out HTTP requests
        #[arg(long)]
        files: bool,
    },
    /// List a delivery's rejected rows, or save them for mending
    Rejected {
        /// The delivery's id
        id: u32,
        /// The most to list
        #[arg(long, default_value_t = 1000, conflicts_with = "out")]
        limit: u32,
        /// Save all of them in this folder, as their sender wrote them
        #[arg(long, value_name = "DIR")]
        out: Option<PathBuf>,
    },
    /// Take back a delivery. Issued invoices get drafted corrections
    Withdraw {
        /// The delivery's id
        id: u32,
        /// For the audit log
        #[arg(long)]
        reason: String,
    },
}

pub fn execute(desk: &Desk, command: Command) -> Result<Exit> {
    match command {
        Command::List { paging, files } => list(desk, &paging, files),
        Command::Rejected { id, limit, out: None } => rejected(desk, id, limit as usize),
        Command::Rejected { id, out: Some(folder), .. } => {
            let file = desk.books.save_rejected_rows(id, &folder)?;
            desk.out.answer(&json!({ "files": [file.to_string_lossy()] }), |page| {
                page.line(file.display());
                page.next("mend the rows, then einmal import events FILE");
            })
        }
        Command::Withdraw { id, reason } => withdraw(desk, id, &reason),
    }
}

fn list(desk: &Desk, paging: &Paging, files_only: bool) -> Result<Exit> {
    let deliveries = desk.books.deliveries(paging.before, files_only, paging.limit)?;
    desk.out.answer(&deliveries, |page| {
        page.table(
            [
                Right("Id"),
                Left("Received"),
                Left("Name"),
                Right("Accepted"),
                Right("Repeats"),
                Right("Conflicts"),
                Right("Rejected"),
                Left("Withdrawn"),
            ],
            deliveries.iter().map(|it| {
                let (rows, withdrawn) = (it.counts, or_blank(it.withdrawn.as_ref()));
                row![
                    it.id,
                    time(it.received_at),
                    it.name,
                    rows.accepted,
                    rows.repeats,
                    rows.conflicts,
                    rows.rejected,
                    withdrawn
                ]
            }),
        );
    })
}

fn rejected(desk: &Desk, id: u32, limit: usize) -> Result<Exit> {
    let rows = desk.books.rejections(id, limit)?;
    desk.out.answer(&rows, |page| {
        page.table(
            [Right("Line"), Left("Event"), Left("Field"), Left("Why")],
            rows.iter().map(|it| {
                row![
                    it.line,
                    or_blank(it.event_id.as_ref()),
                    or_blank(it.field.as_ref()),
                    it.reason
                ]
            }),
        );
        if !rows.is_empty() {
            page.next(format_args!("einmal deliveries rejected {id} --out DIR"));
        }
    })
}

fn withdraw(desk: &Desk, id: u32, reason: &str) -> Result<Exit> {
    let withdrawn = desk.call(|books, caller| books.withdraw(caller, id, reason))?;
    desk.out.answer(&withdrawn, |page| {
        page.table(
            [Right("Deliveries withdrawn"), Right("Events"), Right("Kept by other deliveries")],
            [row![withdrawn.deliveries.len(), withdrawn.events, withdrawn.kept]],
        );
        page.next("einmal periods");
    })
}
