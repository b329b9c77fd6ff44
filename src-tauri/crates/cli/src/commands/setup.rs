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
    },
}

pub fn created(desk: &Desk, demo: bool) -> Result<Exit> {
    let path = desk.books.path().to_string_lossy();
    desk.out.answer(&json!({ "books": path }), |page| {
        page.line(format_args!("The books are at {path}."));
        page.next(if demo { "einmal periods" } else { "einmal setup apply FILE" });
    })
}

pub fn execute(desk: &Desk, Command::Apply { file, reason, .. }: Command) -> Result<Exit> {
    let applied = desk.call(|books, caller| books.apply_setup(caller, &file, reason.as_deref()))?;
    desk.out.answer(&applied, |page| {
        page.table(
            [Right("Revision"), Right("Entries changed")],
            [row![applied.revision, applied.changed]],
        );
        if applied.differences.is_empty() {
            page.next("einmal import events FILE");
        } else {
            page.heading("What is owed on issued documents changes");
            page.table(
                [Left("Unit"), Right("Before"), Right("After")],
                applied.differences.iter().map(|it| row![it.unit, it.before, it.after]),
            );
            page.next("einmal run");
        }
    })
}
