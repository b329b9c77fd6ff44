//! What holds for all issued documents and the ledger, by arithmetic in whole numbers.

use std::collections::BTreeMap;

use einmal_books::documents::{DocumentView, LineView};
use itertools::Itertools;
use rust_decimal::Decimal;

use super::invent::REDUCED;
use super::model::{Model, rounded, share};
use super::sign;
use crate::harness::Office;

pub fn assert_documents_and_ledger(office: &Office, model: &Model) {
    let mut documents = office.documents();
    documents.retain(|it| it.number.is_some());
    let mut last_numbers = BTreeMap::<&str, u32>::new();
    let mut ledger = BTreeMap::<String, i64>::new();
    for (place, document) in documents.iter().enumerate() {
        let (range, sequence) = document.number.as_ref().unwrap().rsplit_once('-').unwrap();
        let last = last_numbers.entry(range).or_default();
        *last += 1;
        assert_eq!(sequence.parse(), Ok(*last), "a gap in {range}");
        assert!(!document.net.is_negative(), "{document:#?}");
        document.lines.iter().for_each(assert_line_adds_up);
        if !document.kind.is_credit() {
            assert_credits_fit(document, &documents);
        }

        let who = model.customers.iter().position(|it| it.id == document.customer).unwrap();
        let percent = |line: &&LineView| match model.customers[who].pays_vat {
            true if line.item == REDUCED => 7,
            true => 19,
            false => 0,
        };
        let earlier = documents[..place]
            .iter()
            .filter(|it| it.kind.is_credit() && it.corrects == document.corrects);
        let mut tax = 0;
        for (rate, revenue, vat_account) in [(19, 8400, 1776), (7, 8300, 1771), (0, 8336, 0)] {
            let net_of = |it: &DocumentView| -> i64 {
                it.lines.iter().filter(|it| percent(it) == rate).map(|it| it.net.cents()).sum()
            };
            let (net, before) = (net_of(document), earlier.clone().map(net_of).sum());
            let vat = share(before + net, rate, 100) - share(before, rate, 100);
            for (account, debit) in [(10001 + who, net + vat), (revenue, -net), (vat_account, -vat)]
            {
                *ledger.entry(account.to_string()).or_default() += sign(document) * debit;
            }
            tax += vat;
        }
        assert_eq!(document.tax.cents(), tax, "{document:#?}");
    }
    ledger.retain(|_, cents| *cents != 0);
    let balances = office.books.balances(None).unwrap().into_iter();
    let balances = balances.map(|it| (it.account, it.balance.cents())).filter(|it| it.1 != 0);
    assert_eq!(ledger, balances.collect());
}

/// Quantity times price over base, rounded once, and never at a negative price.
fn assert_line_adds_up(line: &LineView) {
    let [quantity, price, base] = [line.quantity.parse().unwrap(), line.rate.price, line.rate.per]
        .map(|it: Decimal| (it.mantissa(), 10_i128.pow(it.scale())));
    let cents = rounded(100 * quantity.0 * price.0 * base.1, quantity.1 * price.1 * base.0);
    assert!(line.net.cents() == cents && price.0 >= 0, "{line:#?}");
}

fn assert_credits_fit(invoice: &DocumentView, all: &[DocumentView]) {
    let mut stands = invoice.lines.iter().map(|line| line.net.cents()).collect_vec();
    for credit in all.iter().filter(|it| it.kind.is_credit() && it.corrects == invoice.number) {
        for line in &credit.lines {
            let nth = line.corrects_line.unwrap() - 1;
            stands[nth] -= line.net.cents();
            let (left, billed) = (stands[nth], invoice.lines[nth].net.cents());
            assert!((billed.min(0)..=billed.max(0)).contains(&left), "{credit:#?}");
        }
        assert!(stands.iter().sum::<i64>() >= 0, "{credit:#?}");
        assert!(credit.booked_on >= invoice.booked_on, "{credit:#?}");
    }
}
