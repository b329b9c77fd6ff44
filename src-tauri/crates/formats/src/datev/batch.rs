//! The Buchungsstapel: a month's postings.

use chrono::NaiveDateTime;
use einmal_billing::calendar::Period;
use einmal_billing::money::{Currency, Money};
use einmal_billing::posting::Foreign;
use einmal_billing::tax::TaxCase;
use einmal_billing::wording::Language;
use rust_decimal::Decimal;

use super::table::{Header, Row};
use super::{Booking, Client, File, columns, text};

/// The most that DATEV reads from one file.
const MAX_ROWS: usize = 99_999;

const AMOUNT: usize = 1;
const SIDE: usize = 2;
const CURRENCY: usize = 3;
const RATE: usize = 4;
const BASE_AMOUNT: usize = 5;
const BASE_CURRENCY: usize = 6;
const ACCOUNT: usize = 7;
const CONTRA: usize = 8;
const TAX_KEY: usize = 9;
const DATE: usize = 10;
const OPEN_ITEM: (usize, usize) = (11, 36);
const TEXT: (usize, usize) = (14, 60);
const EU_ID: (usize, usize) = (40, 15);
const EU_RATE: usize = 41;
const LOCKED: usize = 114;
const DUE_DATE: usize = 117;

/// The tax key that stops an Automatikkonto from taking VAT out of a row.
const NO_AUTOMATIC_VAT: &str = "40";
/// The tax key for electronic services that are taxed in another EU state.
const OSS_SERVICE: &str = "44";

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
        let rows = rows(booking).into_iter().flatten();
        let rows: Vec<Row> = rows.map(|row| row.with(LOCKED, u8::from(client.locked))).collect();
        match parts.last_mut() {
            Some(part) if part.len() + rows.len() <= MAX_ROWS => part.extend(rows),
            _ if rows.is_empty() => {}
            _ => parts.push(rows),
        }
    }
    parts
}

/// The gross, and then whatever brings DATEV's balances to the cents of the ledger.
fn rows(booking: &Booking) -> [Option<Row>; 3] {
    let Booking { posting, issued } = booking;
    let converted = Converted::of(booking);
    let gross = converted.as_ref().map_or(posting.gross(), |it| it.euros);
    // The ledger converts net and VAT apart, and the row converts their sum.
    let rest = posting.gross() - gross;
    let rate = posting.tax.rate;
    let automatic_vat = |gross: Money| gross.share(rate, Decimal::ONE_HUNDRED + rate);
    let title = Language::German.title(issued.document.kind);
    [
        debtor_row(booking, title, gross).map(|row| converted.iter().fold(row, Converted::state)),
        debtor_row(booking, "Kursrundung", rest),
        vat_row(booking, posting.vat - automatic_vat(gross) - automatic_vat(rest)),
    ]
}

/// A gross in another currency. Amount, rate and euros agree exactly, so it does not matter which
/// two of them DATEV goes by.
struct Converted {
    foreign: Foreign,
    per_euro: Decimal,
    euros: Money,
}

impl Converted {
    /// None for less than a euro cent, which DATEV refuses. That is booked in euros alone.
    fn of(Booking { posting, issued }: &Booking) -> Option<Self> {
        let (foreign, per_euro) = (posting.foreign?, issued.document.per_euro?);
        let euros = foreign.gross.share(1, per_euro);
        (!euros.is_zero()).then_some(Self { foreign, per_euro, euros })
    }

    fn state(row: Row, converted: &Self) -> Row {
        row.with(AMOUNT, with_comma(converted.foreign.gross.abs()))
            .with(CURRENCY, converted.foreign.currency)
            .with(RATE, with_comma(format_args!("{:.6}", converted.per_euro)))
            .with(BASE_AMOUNT, with_comma(converted.euros.abs()))
            .with(BASE_CURRENCY, Currency::EUR)
    }
}

/// Debtor to revenue. DATEV takes the VAT out by itself, as the revenue account or the key says.
fn debtor_row(booking: &Booking, title: &str, gross: Money) -> Option<Row> {
    let Booking { posting, issued } = booking;
    let buyer = &issued.buyer.party;
    let row = row(booking, title, gross, posting.account, posting.contra)?
        .with_some(DUE_DATE, issued.due_on.map(|day| day.format("%d%m%Y")));
    Some(match posting.tax.case {
        TaxCase::ReverseCharge => row.with_text(EU_ID, buyer.vat_id.as_deref().unwrap_or_default()),
        TaxCase::Oss => row
            .with(TAX_KEY, OSS_SERVICE)
            .with_text(EU_ID, if buyer.country == "GR" { "EL" } else { &buyer.country })
            .with(EU_RATE, with_comma(format_args!("{:.2}", posting.tax.rate))),
        _ => row,
    })
}

/// Moves a cent between revenue and VAT where DATEV would round otherwise than the document: in
/// another currency, or on a later credit, whose VAT makes up for the rounding of earlier ones.
fn vat_row(booking: &Booking, missing: Money) -> Option<Row> {
    let posting = booking.posting;
    let row = row(booking, "USt-Rundung", missing, posting.contra, posting.vat_account?)?;
    let is_automatic = posting.tax.case != TaxCase::Oss;
    Some(row.with_some(TAX_KEY, is_automatic.then_some(NO_AUTOMATIC_VAT)))
}

fn with_comma(number: impl ToString) -> String {
    number.to_string().replace('.', ",")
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
        .with(AMOUNT, with_comma(amount.abs()))
        .with(SIDE, if amount.is_positive() { "S" } else { "H" })
        .with(ACCOUNT, account)
        .with(CONTRA, contra)
        .with(DATE, posting.booked_on.format("%d%m"))
        .with_text(OPEN_ITEM, &text::document_number(open_item))
        .with_text(TEXT, &format!("{title} {} {}", issued.number, issued.buyer.party.name));
    Some(row)
}
