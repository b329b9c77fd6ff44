//! Invoices, their corrections, and drafts.

use einmal_books::Result;
use einmal_books::billing::calendar::Period;
use einmal_books::documents::{DocumentStatus, DocumentView};
use einmal_books::drafts::DraftAction;

use super::{Desk, ledger};
use crate::output::Column::{Left, Right};
use crate::output::{Exit, Page, or_blank, row, words};

#[derive(clap::Subcommand)]
pub enum Command {
    /// List issued documents and drafts
    List {
        /// Such as 2026-08 [default: all]
        #[arg(long)]
        period: Option<Period>,
    },
    /// Show a document with its lines, corrections and postings
    Show {
        /// Its number, or a draft's id
        id: String,
    },
}

#[derive(clap::Subcommand)]
pub enum Drafts {
    /// Lift its holds, so that it can be issued
    Release(Decision),
    /// Leave its differences unbilled for good
    Waive(Decision),
    /// Credit only what exceeds the manual credits on its units
    Offset(Decision),
    /// Drop it. A run's draft comes back with the next run
    Discard(Decision),
}

#[derive(clap::Args)]
pub struct Decision {
    /// The draft's id
    id: String,
    /// For the audit log
    #[arg(long)]
    reason: String,
}

pub fn execute(desk: &Desk, command: Command) -> Result<Exit> {
    match command {
        Command::List { period } => {
            let documents = desk.books.documents(period)?;
            desk.out.answer(&documents, |page| table(page, &documents))
        }
        Command::Show { id } => show(desk, &id),
    }
}

fn show(desk: &Desk, id: &str) -> Result<Exit> {
    let detail = desk.call(|books, caller| books.document(caller, id))?;
    desk.out.answer(&detail, |page| {
        describe(page, &detail.document);
        if !detail.corrections.is_empty() {
            page.heading("Corrections");
            table(page, &detail.corrections);
        }
        page.heading("Postings");
        ledger::postings(page, &detail.postings);
    })
}

pub fn decide(desk: &Desk, command: Drafts) -> Result<Exit> {
    let (action, Decision { id, reason }) = match command {
        Drafts::Release(decision) => (DraftAction::Release, decision),
        Drafts::Waive(decision) => (DraftAction::Waive, decision),
        Drafts::Offset(decision) => (DraftAction::Offset, decision),
        Drafts::Discard(decision) => (DraftAction::Discard, decision),
    };
    let draft = desk.call(|books, caller| books.decide_draft(caller, &id, action, &reason))?;
    desk.out.answer(&draft, |page| match &draft {
        Some(draft) => describe(page, draft),
        None => page.line(format_args!("The draft {id} is gone.")),
    })
}

pub fn table(page: &mut Page, documents: &[DocumentView]) {
    page.table(
        [
            Left("Document"),
            Left("Kind"),
            Left("Status"),
            Left("Customer"),
            Left("Period"),
            Right("Net"),
            Right("VAT"),
            Right("Gross"),
            Left("Currency"),
            Left("Corrects"),
        ],
        documents.iter().map(|it| {
            row![
                name(it),
                words(it.kind),
                status(it),
                it.customer,
                it.period,
                it.net,
                it.tax,
                it.gross,
                it.currency,
                or_blank(it.corrects.as_ref())
            ]
        }),
    );
}

fn name(document: &DocumentView) -> &str {
    document.number.as_ref().unwrap_or(&document.id)
}

fn status(document: &DocumentView) -> String {
    match document {
        DocumentView { cancelled_by: Some(_), .. } => "cancelled".into(),
        DocumentView { dispute: Some(_), .. } => "disputed".into(),
        DocumentView { holds, .. } if !holds.is_empty() => "held".into(),
        DocumentView { status, .. } => words(status),
    }
}

pub fn describe(page: &mut Page, it: &DocumentView) {
    page.line(format_args!("{}: {}, {}", name(it), words(it.kind), status(it)));
    page.line(format_args!("For {} ({}), period {}", it.customer_name, it.customer, it.period));
    if let (Some(issued), Some(booked)) = (it.issued_on, it.booked_on) {
        page.line(format_args!("Issued on {issued}, booked on {booked}"));
    }
    it.corrects.iter().for_each(|number| page.line(format_args!("Corrects {number}")));
    it.reason.iter().for_each(|reason| page.line(format_args!("Reason: {reason}")));
    it.dispute.iter().for_each(|note| page.line(format_args!("Disputed: {note}")));
    it.holds.iter().for_each(|hold| page.line(format_args!("Held: {}", hold.text)));

    page.heading(format_args!("Lines, in {}", it.currency.code()));
    let lines = it.lines.iter().zip(1..).map(|(line, n)| {
        let note = or_blank(line.note.as_ref().map(|note| format!(", {note}")));
        row![
            n,
            format!("{}{note}", line.name),
            line.first_day,
            line.last_day,
            line.quantity,
            line.net
        ]
    });
    let totals = [("Net", it.net), ("VAT", it.tax), ("Gross", it.gross)];
    page.table(
        [Right("Line"), Left("Item"), Left("From"), Left("To"), Right("Quantity"), Right("Amount")],
        lines.chain(totals.map(|(name, amount)| row!["", name, "", "", "", amount])),
    );
    if it.status == DocumentStatus::Draft && it.holds.is_empty() {
        page.next(format_args!("einmal finalize {}", it.period));
    }
}
