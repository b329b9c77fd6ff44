//! The Buchungsstapel: a month's postings.

use chrono::NaiveDateTime;
use einmal_billing::calendar::Period;
use einmal_billing::identifiers;
use einmal_billing::money::Money;
use einmal_billing::posting::Posting;
use einmal_billing::tax::TaxCase;
use einmal_billing::wording::Language;
use rust_decimal::Decimal;

use super::table::{Header, Row};
use super::{Booking, Client, File, columns, text};

/// The most that DATEV reads from one file.
const MAX_ROWS: usize = 99_999;

const AMOUNT: usize = 1;
const SIDE: usize = 2;
const ACCOUNT: usize = 7;
const CONTRA: usize = 8;
const TAX_KEY: usize = 9;
const DATE: usize = 10;
const OPEN_ITEM: (usize, usize) = (11, 36);
const TEXT: (usize, usize) = (14, 60);
const VAT_ID: usize = 40;
const LOCKED: usize = 114;
const DUE_DATE: usize = 117;

/// The tax key that stops an Automatikkonto from taking VAT out of a row.
const NO_AUTOMATIC_VAT: &str = "40";

/// `EXTF_Buchungsstapel_2026-08.csv`, then `…_2026-08_2.csv` and so on past 99,999 rows. There is
/// no file if there is nothing to book. Every posting must be booked in `month`.
pub fn batch(
    client: &Client,
    month: Period,
    created: NaiveDateTime,
    bookings: &[Booking],
) -> Vec<File> {
    let layout = columns::bookings();
    let title = month.first_day().format("Rechnungsausgang %m/%Y");
    let file = |(rows, part): (&Vec<Row>, u32)| {
        let suffix = if part == 1 { String::new() } else { format!("_{part}") };
        let header = Header { client, month, created, batch: Some(format!("{title}{suffix}")) };
        File {
            name: format!("EXTF_Buchungsstapel_{month}{suffix}.csv"),
            bytes: layout.write(&header, rows),
        }
    };
    parts(client, bookings).iter().zip(1..).map(file).collect()
}

/// The rows of each file. Those of one posting stay together.
fn parts(client: &Client, bookings: &[Booking]) -> Vec<Vec<Row>> {
    let mut parts: Vec<Vec<Row>> = Vec::new();
    for booking in bookings {
        let rows = [gross_row(booking), evening_row(booking)].into_iter().flatten();
        let rows: Vec<Row> = rows.map(|row| row.with(LOCKED, u8::from(client.locked))).collect();
        match parts.last_mut() {
            Some(part) if part.len() + rows.len() <= MAX_ROWS => part.extend(rows),
            _ if rows.is_empty() => {}
            _ => parts.push(rows),
        }
    }
    parts
}

/// Debtor to revenue. DATEV takes the VAT out by itself, as the revenue account tells it to.
fn gross_row(booking: &Booking) -> Option<Row> {
    let Booking { posting, issued } = booking;
    let vat_id = match posting.tax.case {
        TaxCase::ReverseCharge => {
            issued.buyer.party.vat_id.as_deref().filter(|id| identifiers::vat_id(id).is_ok())
        }
        _ => None,
    };
    let title = Language::German.title(issued.document.kind);
    let row = row(booking, title, posting.gross(), posting.account, posting.contra)?
        .with_some(VAT_ID, vat_id)
        .with_some(DUE_DATE, issued.due_on.map(|day| day.format("%d%m%Y")));
    Some(row)
}

/// Moves a cent between revenue and VAT where DATEV would round otherwise than the document. That
/// happens on a later credit of an invoice, whose VAT makes up for the rounding of earlier ones.
fn evening_row(booking: &Booking) -> Option<Row> {
    let posting = booking.posting;
    let missing = posting.vat - automatic_vat(posting);
    let row = row(booking, "USt-Rundung", missing, posting.contra, posting.vat_account?)?;
    Some(row.with(TAX_KEY, NO_AUTOMATIC_VAT))
}

fn automatic_vat(posting: &Posting) -> Money {
    let rate = posting.tax.rate;
    Money::rounded(posting.gross().decimal() * rate / (Decimal::ONE_HUNDRED + rate))
}

/// Debits `account`, or credits it if the amount is negative. DATEV refuses a row of zero.
fn row(booking: &Booking, title: &str, amount: Money, account: u32, contra: u32) -> Option<Row> {
    let Booking { posting, issued } = booking;
    if amount.is_zero() {
        return None;
    }
    // DATEV clears open items by this number, so a credit carries that of its invoice. A
    // follow-up is paid by itself, under its own number.
    let credited = issued.document.corrects.as_ref().filter(|_| issued.document.kind.is_credit());
    let open_item = credited.map_or(&issued.number, |invoice| &invoice.number);
    let row = Row::default()
        .with(AMOUNT, amount.abs().to_string().replace('.', ","))
        .with(SIDE, if amount.is_positive() { "S" } else { "H" })
        .with(ACCOUNT, account)
        .with(CONTRA, contra)
        .with(DATE, posting.booked_on.format("%d%m"))
        .with_text(OPEN_ITEM, &text::document_number(open_item))
        .with_text(TEXT, &format!("{title} {} {}", issued.number, issued.buyer.party.name));
    Some(row)
}
