//! Credits, cancellations, adjustments and disputes.

use einmal_books::Result;
use einmal_books::adjust;
use einmal_books::billing::Decimal;
use einmal_books::billing::alert::Cause;
use einmal_books::billing::decision::{Correction, Extent};
use einmal_books::billing::money::{Money, typed_number};
use einmal_books::correct::{Correct, Totals};

use super::{Desk, documents, ledger};
use crate::args::named;
use crate::output::Column::{Left, Right};
use crate::output::{Exit, row};

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("how_much").args(["amount", "quantity", "percent"]))]
#[command(group = clap::ArgGroup::new("what").args(["line", "amount", "percent"]).required(true).multiple(true))]
pub struct Credit {
    #[command(flatten)]
    request: Request,
    /// The invoice's line, counted from 1. Alone, it credits all that stands of the line [default: all lines]
    #[arg(long, value_name = "N")]
    line: Option<usize>,
    /// The net amount, such as 10.02
    #[arg(long, value_name = "NET", allow_negative_numbers = true)]
    amount: Option<Money>,
    /// This quantity of the line, at its price
    #[arg(long, requires = "line", value_parser = typed_number)]
    quantity: Option<Decimal>,
    /// This share of what was billed
    #[arg(long, value_parser = typed_number)]
    percent: Option<Decimal>,
    /// The same key gives the same document again [default: made from the other arguments]
    #[arg(long)]
    key: Option<String>,
}

#[derive(clap::Args)]
pub struct Cancel {
    #[command(flatten)]
    request: Request,
    /// Let the next run draft a new invoice
    #[arg(long)]
    reissue: bool,
}

#[derive(clap::Args)]
struct Request {
    /// The invoice's number
    number: String,
    /// The customer reads this on the correction
    #[arg(long)]
    reason: String,
    /// One of the causes of `alerts confirm`
    #[arg(long, value_parser = named::<Cause>)]
    cause: Option<Cause>,
    /// Show what issuing it today would do, and draft nothing
    #[arg(long)]
    preview: bool,
}

#[derive(clap::Args)]
pub struct Adjust {
    event_id: String,
    /// What to add to its quantity, such as -500
    #[arg(long, value_name = "QUANTITY", allow_negative_numbers = true, value_parser = typed_number)]
    by: Decimal,
    /// For the audit log
    #[arg(long)]
    reason: String,
    /// Where several events have the id
    #[arg(long)]
    source: Option<String>,
    /// Where several events of the source have the id
    #[arg(long)]
    account: Option<String>,
    /// The same key adjusts only once [default: made from the other arguments]
    #[arg(long)]
    key: Option<String>,
}

#[derive(clap::Args)]
pub struct Dispute {
    /// The invoice's number
    number: String,
    /// What the customer objects to, or how it was settled
    #[arg(long)]
    note: String,
    /// Take the mark off
    #[arg(long)]
    settled: bool,
}

pub fn credit(desk: &Desk, credit: Credit) -> Result<Exit> {
    let Credit { request, line, amount, quantity, percent, key } = credit;
    let extent = amount
        .map(Extent::Amount)
        .or(quantity.map(Extent::Quantity))
        .or(percent.map(Extent::Percent));
    correct(desk, request, Correction::Credit { line, extent: extent.unwrap_or(Extent::Rest) }, key)
}

pub fn cancel(desk: &Desk, Cancel { request, reissue }: Cancel) -> Result<Exit> {
    correct(desk, request, Correction::Cancel { reissue }, None)
}

fn correct(
    desk: &Desk,
    request: Request,
    correction: Correction,
    key: Option<String>,
) -> Result<Exit> {
    let Request { number, reason, cause, preview } = request;
    let correct = Correct { number, correction, reason, cause, key };
    if !preview {
        let draft = desk.call(|books, caller| books.correct(caller, &correct))?;
        return desk.out.answer(&draft, |page| documents::describe(page, &draft));
    }
    let mut preview = desk.call(|books, caller| books.preview_correction(caller, &correct))?;
    preview.pages.clear();
    desk.out.answer(&preview, |page| {
        let draft = &preview.draft.document;
        let this = Totals { net: draft.net, tax: draft.tax, gross: draft.gross };
        let totals = [
            ("Billed", preview.standing.billed),
            ("Credited already", preview.standing.credited),
            ("This correction", this),
            ("Would remain", preview.standing.remaining),
        ];
        page.table(
            [Left(draft.currency.code()), Right("Net"), Right("VAT"), Right("Gross")],
            totals.map(|(name, it)| row![name, it.net, it.tax, it.gross]),
        );
        draft.holds.iter().for_each(|hold| page.line(format_args!("Held: {}", hold.text)));
        if let Some(month) = preview.vat_month {
            page.heading(format_args!("Postings, in the VAT month {month}"));
            ledger::postings(page, &preview.draft.postings);
        }
    })
}

pub fn adjust(
    desk: &Desk,
    Adjust { event_id, by, reason, source, account, key }: Adjust,
) -> Result<Exit> {
    let adjust = adjust::Adjust { event_id, source, account, by, reason, key };
    let adjusted = desk.call(|books, caller| books.adjust(caller, &adjust))?;
    desk.out.answer(&adjusted, |page| {
        let when = if adjusted.already_done { "was already" } else { "is now" };
        page.line(format_args!(
            "{} {when} adjusted by {by}, as {}.",
            adjust.event_id, adjusted.event_id
        ));
        page.heading("Drafts");
        documents::table(page, &adjusted.drafts);
    })
}

pub fn dispute(desk: &Desk, Dispute { number, note, settled }: Dispute) -> Result<Exit> {
    let invoice = desk.call(|books, caller| books.dispute(caller, &number, !settled, &note))?;
    desk.out.answer(&invoice, |page| documents::describe(page, &invoice))
}
