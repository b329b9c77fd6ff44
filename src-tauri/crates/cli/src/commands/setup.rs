//! New books and their setup.

use std::path::PathBuf;

use einmal_books::Result;
use serde_json::json;

use super::Desk;
use crate::output::Column::{Left, Right};
use crate::output::{Exit, row};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Add and update entries from a TOML file, all or nothing
    Apply {
        file: PathBuf,
        /// Allow a change to what is owed on issued documents
        #[arg(long, requires = "reason")]
        retroactive: bool,
        /// Why the change is retroactive
        #[arg(long, requires = "retroactive")]
        reason: Option<String>,
        /// List the differences to issued documents, and change nothing
        #[arg(long)]
        preview: bool,
    },
}

pub fn created(desk: &Desk, demo: bool) -> Result<Exit> {
    let path = desk.books.path().to_string_lossy();
    desk.out.answer(&json!({ "books": path }), |page| {
        page.line(format_args!("The books are at {path}."));
        page.next(if demo { "einmal periods" } else { "einmal setup apply FILE" });
    })
}

pub fn execute(desk: &Desk, Command::Apply { file, reason, preview, .. }: Command) -> Result<Exit> {
    let applied = desk.call(|books, caller| match preview {
        true => books.preview_setup(caller, &file),
        false => books.apply_setup(caller, &file, reason.as_deref()),
    })?;
    desk.out.answer(&applied, |page| {
        page.table(
            [Right("Revision"), Right("Entries changed")],
            [row![applied.revision, applied.changed]],
        );
        if !applied.differences.is_empty() {
            page.heading("What is owed on issued documents changes");
            page.table(
                [
                    Left("Customer"),
                    Left("Period"),
                    Left("Item"),
                    Right("Before"),
                    Right("After"),
                    Left("Currency"),
                ],
                applied.differences.iter().map(|it| {
                    row![it.customer_name, it.period, it.name, it.before, it.after, it.currency]
                }),
            );
        }
        match (preview, applied.differences.is_empty()) {
            (true, _) => page.line("This was a preview. Nothing has changed."),
            (false, true) => page.next("einmal import events FILE"),
            (false, false) => page.next("einmal run"),
        }
    })
}
