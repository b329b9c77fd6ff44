//! However deliveries are shuffled, split, repeated, corrected and withdrawn, and whenever the
//! accountant runs and issues, the books agree with an independent model to the cent.
//!
//! `EINMAL_SEEDS=100..600` tries other seeds.

mod invent;
mod model;

use std::collections::BTreeMap;

use chrono::{Datelike, TimeDelta};
use einmal_books::billing::alert::AlertKind;
use einmal_books::documents::DocumentView;
use einmal_books::drafts::DraftAction;
use einmal_books::ingest::FileReport;
use fastrand::Rng;
use itertools::Itertools;

use self::invent::MONTHS;
use self::model::{Amounts, Model, Row, rounded};
use crate::harness::*;

#[test]
fn the_books_agree_with_the_model() {
    let seeds = std::env::var("EINMAL_SEEDS").unwrap_or_else(|_| "0..4".into());
    let (first, end) = seeds.split_once("..").expect("a range, such as 0..100");
    for seed in first.parse().unwrap()..end.parse().unwrap() {
        println!("seed {seed}");
        Autumn::new(seed).live();
    }
}

struct Autumn {
    rng: Rng,
    office: Office,
    model: Model,
    /// In step with the model's files.
    files: Vec<FileReport>,
}

impl Autumn {
    fn new(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let model = invent::company(&mut rng);
        Self { office: Office::with(&invent::setup(&model)), rng, model, files: Vec::new() }
    }

    fn live(mut self) {
        let mut rows = invent::usage(&mut self.rng, &self.model);
        let repeats = (0..rows.len() / 2).map(|_| rows[self.rng.usize(..rows.len())].clone());
        rows.extend(repeats.collect_vec());
        self.rng.shuffle(&mut rows);

        self.office.on("2026-10-01");
        let mut rest = &rows[..];
        while !rest.is_empty() {
            let file;
            (file, rest) = rest.split_at(self.rng.usize(1..40).min(rest.len()));
            self.deliver(file);
            self.work();
            let later = self.office.caller().now + TimeDelta::days(self.rng.i64(0..15));
            self.office.on(&later.date_naive().to_string().min("2026-12-20".into()));
        }

        // What was too early or withdrawn comes again, with all the rest.
        self.office.on("2026-12-21");
        self.rng.shuffle(&mut rows);
        self.deliver(&rows);
        self.settle();
        self.office.assert_settled();
        self.office.on("2027-01-05");
        for month in 9..=12 {
            self.office.close(&format!("2026-{month:02}"), None).unwrap();
        }
        self.assert_documents_and_ledger_are_sound();
    }

    fn deliver(&mut self, rows: &[Row]) {
        let events = rows.iter().map(|row| invent::event(&mut self.rng, &self.model, row));
        let report = self.office.import(events);
        let tomorrow = self.office.caller().now + TimeDelta::days(1);
        let timely = rows.iter().filter(|row| invent::instant(row.at) <= tomorrow);
        let expected = self.model.deliver(timely.cloned().collect());
        let counts = report.counts;
        assert_eq!(counts.accepted, expected.accepted);
        assert_eq!(counts.rejected, (rows.len() - self.model.files.last().unwrap().len()) as u64);
        assert!(counts.repeats >= expected.repeats, "{counts:?}, {expected:?}");
        assert!(counts.conflicts >= expected.conflicts, "{counts:?}, {expected:?}");
        assert_eq!(counts.rows(), rows.len() as u64);
        self.files.push(report);
    }

    fn work(&mut self) {
        match self.rng.u8(..10) {
            0 => drop(self.office.run()),
            1 => drop(self.office.issue()),
            2 => drop(self.office.bill()),
            3 | 4 => {
                let file = self.rng.usize(..self.files.len());
                self.office.withdraw(&self.files.remove(file));
                self.model.files.remove(file);
                self.settle();
            }
            5 | 6 => {
                self.settle();
                self.correct_by_hand();
            }
            7 => {
                self.settle();
                for month in *MONTHS.start()..self.office.caller().now.month() {
                    self.office.close(&format!("2026-{month:02}"), Some("it is time")).unwrap();
                }
            }
            _ => self.settle(),
        }
    }

    /// Decides every alert, compares with the model, and issues what is due.
    fn settle(&mut self) {
        self.office.run();
        while let Some(alert) = self.rng.choice(self.office.open_alerts()) {
            let metric = self.model.metrics.iter().find(|it| it.code == alert.metric).unwrap();
            let confirms = match alert.kind {
                AlertKind::Conflict => metric.confirms_conflicts,
                AlertKind::TwinEvents => metric.confirms_twins,
                AlertKind::Overlap => unreachable!("each customer has one contract"),
            };
            let verdict = if confirms { confirmed() } else { dismissed() };
            self.office.review(&alert, verdict, &[]).unwrap();
        }
        self.assert_agreement();
        for draft in self.office.documents().iter().filter(|it| !it.holds.is_empty()) {
            self.office.decide(draft, DraftAction::Release).unwrap();
        }
        assert_eq!(self.office.issue().held.len(), 0);

        let waiting = self.office.drafts();
        assert_eq!(self.office.drafts_after_a_run(), waiting, "a second run drafts nothing new");
        self.assert_agreement();
    }

    /// Credits part of a line, or cancels an invoice to issue it again.
    fn correct_by_hand(&mut self) {
        let mut invoices = self.office.documents();
        invoices
            .retain(|it| it.number.is_some() && !it.kind.is_credit() && it.cancelled_by.is_none());
        let Some(invoice) = self.rng.choice(invoices) else { return };
        let number = invoice.number.as_deref().unwrap();
        let creditable =
            self.office.books.document(&self.office.caller(), number).unwrap().creditable;
        let lines =
            creditable.iter().map(|it| it.cents()).enumerate().filter(|(_, most)| *most > 0);
        let Some((line, most)) = self.rng.choice(lines.collect_vec()) else { return };
        if self.rng.bool() {
            self.office.reissue(number).unwrap();
        } else {
            let cents = self.rng.i64(1..=most);
            let amount = format!("{}.{:02}", cents / 100, cents % 100);
            self.office.credit(number, line + 1, &amount, &self.rng.u64(..).to_string()).unwrap();
            *self.model.concessions.entry(unit(&invoice, line)).or_default() += cents;
        }
        self.office.issue();
        self.settle();
    }

    /// Issued documents and drafts together come to what is owed, unit by unit.
    fn assert_agreement(&self) {
        let mut billed = Amounts::new();
        for document in self.office.documents() {
            for (nth, line) in document.lines.iter().enumerate() {
                *billed.entry(unit(&document, nth)).or_default() +=
                    sign(&document) * line.net.cents();
            }
        }
        billed.retain(|_, cents| *cents != 0);
        let this_month = self.office.caller().now.month();
        let owed = self.model.owed(MONTHS.filter(|month| *month <= this_month));
        let units = billed.keys().chain(owed.keys()).unique();
        let amounts = units.map(|unit| (unit, billed.get(unit), owed.get(unit)));
        assert_eq!(amounts.filter(|it| it.1 != it.2).collect_vec(), [], "unit, billed, owed");
    }

    fn assert_documents_and_ledger_are_sound(&self) {
        let documents = self.office.documents();
        let mut last_numbers = BTreeMap::<&str, u32>::new();
        let mut ledger = BTreeMap::<String, i64>::new();
        for document in &documents {
            let (range, sequence) = document.number.as_ref().unwrap().rsplit_once('-').unwrap();
            let last = last_numbers.entry(range).or_default();
            *last += 1;
            assert_eq!(sequence.parse(), Ok(*last), "a gap in {range}");

            let who =
                self.model.customers.iter().position(|it| it.id == document.customer).unwrap();
            let percent = self.model.customers[who].vat_percent;
            if !document.kind.is_credit() {
                assert_eq!(document.tax.cents(), rounded(document.net.cents() * percent, 100));
                assert_credits_fit(document, &documents, percent);
            }
            let [net, vat] = [document.net, document.tax].map(|it| sign(document) * it.cents());
            let revenue = if percent == 0 { 8336 } else { 8400 };
            for (account, debit) in [(10001 + who, net + vat), (revenue, -net), (1776, -vat)] {
                *ledger.entry(account.to_string()).or_default() += debit;
            }
        }
        let balances = self.office.books.balances(None).unwrap().into_iter();
        assert_eq!(ledger, balances.map(|it| (it.account, it.balance.cents())).collect());
    }
}

fn assert_credits_fit(invoice: &DocumentView, all: &[DocumentView], vat_percent: i64) {
    let mut stands = invoice.lines.iter().map(|line| line.net.cents()).collect_vec();
    let (mut net, mut vat) = (0, 0);
    for credit in all.iter().filter(|it| it.kind.is_credit() && it.corrects == invoice.number) {
        for line in &credit.lines {
            let nth = line.corrects_line.unwrap() - 1;
            stands[nth] -= line.net.cents();
            let (left, billed) = (stands[nth], invoice.lines[nth].net.cents());
            assert!((billed.min(0)..=billed.max(0)).contains(&left), "{credit:#?}");
        }
        (net, vat) = (net + credit.net.cents(), vat + credit.tax.cents());
        assert!(net <= invoice.net.cents(), "{credit:#?}");
        assert_eq!(vat, rounded(net * vat_percent, 100), "{credit:#?}");
        assert!(credit.booked_on >= invoice.booked_on, "{credit:#?}");
    }
}

fn sign(document: &DocumentView) -> i64 {
    if document.kind.is_credit() { -1 } else { 1 }
}

fn unit(document: &DocumentView, line: usize) -> (String, u32, String) {
    let month = document.period.first_day().month();
    (document.customer.clone(), month, document.lines[line].item.clone())
}
