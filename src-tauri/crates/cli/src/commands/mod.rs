//! A module for each group of commands: their options, the call, and how the answer reads.

pub mod alerts;
pub mod corrections;
pub mod deliveries;
pub mod documents;
pub mod export;
pub mod import;
pub mod ledger;
mod lineage;
mod periods;
pub mod serve;
pub mod setup;
mod sources;
pub mod tokens;

use std::sync::Arc;

use einmal_books::finalize::Finalize;
use einmal_books::{Books, Caller, Result};

use crate::args::{Cli, Command};
use crate::output::{Exit, Output};
use crate::progress::Watcher;

/// What a command works with.
pub struct Desk {
    books: Books,
    out: Output,
    watcher: Arc<Watcher>,
}

impl Desk {
    /// Calls a use case under a progress bar, which is gone before anything is printed.
    fn call<T>(&self, use_case: impl FnOnce(&Books, &Caller) -> Result<T>) -> Result<T> {
        let watcher = self.watcher.clone();
        let caller = Caller::logged_in().watched(move |progress| watcher.show(progress));
        let answer = use_case(&self.books, &caller);
        self.watcher.clear();
        answer
    }
}

pub fn execute(Cli { books: paths, command, .. }: Cli, out: Output) -> Result<Exit> {
    let path = &paths[0];
    let books = match command {
        Command::Init { demo: true } => Books::init_demo(path, &Caller::logged_in()),
        Command::Init { demo: false } => Books::init(path, &Caller::logged_in()),
        _ => Books::open(path),
    }?;
    let desk = &Desk { books, out, watcher: Arc::new(Watcher::new()) };
    match command {
        Command::Init { demo } => setup::created(desk, demo),
        Command::Setup(command) => setup::execute(desk, command),
        Command::Import(command) => import::execute(desk, command),
        Command::Run { period } => periods::run(desk, period),
        Command::Finalize { period, customer, date } => {
            periods::finalize(desk, &Finalize { period, customer, date, draft: None })
        }
        Command::Periods => periods::list(desk),
        Command::Unassigned { period } => periods::unassigned(desk, period),
        Command::Documents(command) => documents::execute(desk, command),
        Command::Drafts(command) => documents::decide(desk, command),
        Command::Credit(credit) => corrections::credit(desk, credit),
        Command::Cancel(cancel) => corrections::cancel(desk, cancel),
        Command::Adjust(adjust) => corrections::adjust(desk, adjust),
        Command::Dispute(dispute) => corrections::dispute(desk, dispute),
        Command::Alerts(command) => alerts::execute(desk, command),
        Command::Trace { id, page } => lineage::trace(desk, &id, page as usize),
        Command::Event { id } => lineage::event(desk, &id),
        Command::Deliveries(command) => deliveries::execute(desk, command),
        Command::Sources { days } => sources::health(desk, days),
        Command::Check { period } => ledger::check(desk, period),
        Command::Ledger(command) => ledger::execute(desk, command),
        Command::Close { period, reason } => periods::close(desk, period, reason.as_deref()),
        Command::Export(command) => export::execute(desk, command),
        Command::Log(paging) => lineage::log(desk, &paging),
        Command::Token(command) => tokens::execute(desk, command),
        Command::Serve(options) => serve::execute(&paths, &options, out),
    }
}
