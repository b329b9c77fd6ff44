//! The Debitoren file: the customers behind the debtor numbers.

use std::collections::BTreeMap;

use chrono::NaiveDateTime;
use einmal_billing::calendar::Period;
use einmal_billing::identifiers;
use einmal_billing::party::Buyer;

use super::table::{Header, Row};
use super::{Client, File, columns};

const ACCOUNT: usize = 1;
const COMPANY_NAME: (usize, usize) = (2, 50);
const PLAIN_NAME: (usize, usize) = (6, 50);
const NAME_KIND: usize = 7;
const VAT_COUNTRY: usize = 9;
const VAT_NUMBER: usize = 10;
const ADDRESS_KIND: usize = 15;
const STREET: (usize, usize) = (16, 36);
const POSTCODE: (usize, usize) = (18, 10);
const CITY: (usize, usize) = (19, 30);
const COUNTRY: (usize, usize) = (20, 2);
const IS_MAILING_ADDRESS: usize = 26;

/// `EXTF_Debitoren_2026-08.csv`, with one row for each debtor number, in their order. The last
/// buyer given for a number wins. There is no file if there is no buyer.
pub fn debtors(
    client: &Client,
    month: Period,
    created: NaiveDateTime,
    buyers: &[&Buyer],
) -> Option<File> {
    let mut by_number = BTreeMap::new();
    by_number.extend(buyers.iter().map(|buyer| (buyer.debtor, *buyer)));
    let rows: Vec<Row> = by_number.into_values().map(row).collect();
    let header = Header { client, month, created, batch: None };
    (!rows.is_empty()).then(|| File {
        name: format!("EXTF_Debitoren_{month}.csv"),
        bytes: columns::debtors().write(&header, &rows),
    })
}

fn row(buyer: &Buyer) -> Row {
    let party = &buyer.party;
    // Kind 1, a person, wants first and last name apart, and we would have to guess the split.
    let (name, kind) = if buyer.business { (COMPANY_NAME, 2) } else { (PLAIN_NAME, 0) };
    let vat_id = party.vat_id.as_deref().filter(|id| identifiers::vat_id(id).is_ok());
    let (vat_country, vat_number) = vat_id.map(|id| id.split_at(2)).unzip();
    Row::default()
        .with(ACCOUNT, buyer.debtor)
        .with_text(name, &party.name)
        .with(NAME_KIND, kind)
        .with_some(VAT_COUNTRY, vat_country)
        .with_some(VAT_NUMBER, vat_number)
        .with(ADDRESS_KIND, "STR")
        .with_text(STREET, &party.street)
        .with_text(POSTCODE, &party.postcode)
        .with_text(CITY, &party.city)
        .with_text(COUNTRY, &party.country)
        .with(IS_MAILING_ADDRESS, 1)
}
