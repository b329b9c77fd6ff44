//! The tokens with which programs send usage.

use einmal_books::Result;
use serde_json::json;

use super::Desk;
use crate::output::Column::Left;
use crate::output::{Exit, or_blank, row, time};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Create a token, and show it this once
    Create {
        /// As the audit log will name the sender
        name: String,
        /// The only source that it may send for
        #[arg(long)]
        source: Option<String>,
    },
    /// List tokens, revoked ones too
    List,
    /// Refuse a token from now on
    Revoke { name: String },
}

pub fn execute(desk: &Desk, command: Command) -> Result<Exit> {
    match command {
        Command::Create { name, source } => {
            let new =
                desk.call(|books, caller| books.create_token(caller, &name, source.as_deref()))?;
            desk.out.answer(&new, |page| {
                page.line(&new.token);
                page.next("keep this token, since it is not shown again. Then einmal serve");
            })
        }
        Command::List => {
            let tokens = desk.books.tokens()?;
            desk.out.answer(&tokens, |page| {
                page.table(
                    [Left("Name"), Left("Source"), Left("Created"), Left("Revoked")],
                    tokens.iter().map(|it| {
                        row![
                            it.name,
                            or_blank(it.source.as_ref()),
                            time(it.created_at),
                            or_blank(it.revoked_at.map(time))
                        ]
                    }),
                );
            })
        }
        Command::Revoke { name } => {
            desk.call(|books, caller| books.revoke_token(caller, &name))?;
            desk.out.answer(&json!({ "revoked": name }), |page| {
                page.line(format_args!("The token \"{name}\" is revoked."));
            })
        }
    }
}
