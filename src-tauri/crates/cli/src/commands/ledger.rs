//! The ledger, and the checks on it.

use einmal_books::Result;
use einmal_books::billing::calendar::Period;
use einmal_books::ledger::LedgerRow;

use super::Desk;
use crate::output::Column::{Left, Right};
use crate::output::{Exit, Page, or_blank, row};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Show each account's movements, debtors one by one
    Balances {
        /// Such as 2026-08 [default: all time]
        #[arg(long, value_name = "PERIOD")]
        month: Option<Period>,
    },
}

pub fn execute(desk: &Desk, Command::Balances { month }: Command) -> Result<Exit> {
    let balances = desk.books.balances(month)?;
    desk.out.answer(&balances, |page| {
        page.table(
            [Right("Account"), Left("Name"), Right("Debit"), Right("Credit"), Right("Balance")],
            balances.iter().map(|it| row![it.account, it.name, it.debit, it.credit, it.balance]),
        );
    })
}

pub fn check(desk: &Desk, period: Option<Period>) -> Result<Exit> {
    let checks = desk.call(|books, caller| books.check(caller, period))?;
    desk.out.answer_and_flag(&checks, checks.iter().any(|check| !check.ok), |page| {
        for check in &checks {
            page.line(format_args!("{:8}{}", if check.ok { "ok" } else { "FAILED" }, check.title));
            for remark in check.findings.iter().chain(&check.notes) {
                page.line(format_args!("{:8}- {remark}", ""));
            }
        }
    })
}

pub fn postings(page: &mut Page, rows: &[LedgerRow]) {
    page.table(
        [
            Left("Booked"),
            Left("Document"),
            Right("Account"),
            Left("Name"),
            Right("Debit"),
            Right("Credit"),
        ],
        rows.iter().map(|it| {
            row![
                it.booked_on,
                or_blank(it.document.as_ref()),
                it.account,
                it.name,
                it.debit,
                it.credit
            ]
        }),
    );
}
