//! However deliveries are shuffled, split, repeated, corrected and withdrawn, and whenever the
//! accountant runs and issues, the books agree with an independent model to the cent.
//!
//! `EINMAL_SEEDS=100..600` tries other seeds.

mod by_hand;
mod invent;
mod model;
mod sound;
mod tariff;

use chrono::{Datelike, TimeDelta};
use einmal_books::billing::alert::AlertKind;
use einmal_books::documents::DocumentView;
use einmal_books::ingest::FileReport;
use fastrand::Rng;
use itertools::Itertools;

use self::invent::MONTHS;
use self::model::{Amounts, Model, Row, Unit, of};
use crate::harness::*;

#[test]
fn the_books_agree_with_the_model() {
    let seeds = std::env::var("EINMAL_SEEDS").unwrap_or_else(|_| "3..4".into());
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
        sound::assert_documents_and_ledger(&self.office, &self.model);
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
        match self.rng.u8(..14) {
            0 => drop(self.office.run()),
            1 => drop(self.office.issue()),
            2 => drop(self.office.bill()),
            3 | 4 => {
                let file = self.rng.usize(..self.files.len());
                self.office.withdraw(&self.files.remove(file));
                self.model.files.remove(file);
                self.settle();
            }
            5 | 6 | 8 | 9 => {
                self.settle();
                for _ in 0..3 {
                    self.correct_by_hand();
                }
                self.settle();
            }
            10 | 11 => {
                self.renegotiate();
                self.settle();
            }
            12 => {
                self.adjust_by_hand();
                self.settle();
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
        self.decide_drafts();
        assert_eq!(self.office.issue().held.len(), 0);

        let waiting = self.office.drafts();
        assert_eq!(self.office.drafts_after_a_run(), waiting, "a second run drafts nothing new");
        self.assert_agreement();
        sound::assert_documents_and_ledger(&self.office, &self.model);
        self.office.assert_checks_pass();
    }

    fn priced(&self) -> Amounts {
        let this_month = self.office.caller().now.month();
        self.model.priced(MONTHS.filter(|month| *month <= this_month))
    }

    /// What is issued, and what is drafted.
    fn billed(&self) -> [Amounts; 2] {
        let mut billed = [Amounts::new(), Amounts::new()];
        for document in self.office.documents() {
            add(&mut billed[usize::from(document.number.is_none())], &document, sign(&document));
        }
        billed
    }

    fn has_minimum(&self, customer: &str) -> bool {
        self.model.customers.iter().any(|it| it.id == customer && it.minimum.is_some())
    }

    /// Issued documents and drafts together come to what is owed, unit by unit. Under a minimum,
    /// a month's usage is one pool: which unit holds a euro depends on what was billed when.
    fn assert_agreement(&self) {
        let (priced, [issued, drafted]) = (self.priced(), self.billed());
        let units = priced.keys().chain(issued.keys()).chain(drafted.keys()).unique();
        let (pooled, single): (Vec<&Unit>, Vec<&Unit>) = units.partition(|(customer, _, item)| {
            self.has_minimum(customer) && tariff::FEES.iter().all(|(code, ..)| code != item)
        });
        for unit in single {
            let (priced, issued) = (of(&priced, unit), of(&issued, unit));
            let expected = self.model.difference(unit, priced, issued);
            assert_eq!(of(&drafted, unit), expected, "{unit:?}: {priced} priced, {issued} issued");
        }
        for (scope, units) in pooled.into_iter().into_group_map_by(|unit| (&unit.0, unit.1)) {
            let owed = units.iter().map(|it| of(&priced, it) - of(&self.model.concessions, it));
            // The two differ only where a concession is more than its unit now costs.
            let (least, most) = (owed.clone().sum::<i64>(), owed.map(|it| it.max(0)).sum());
            let billed: i64 = units.iter().map(|it| of(&issued, it) + of(&drafted, it)).sum();
            assert!(
                (least.max(0)..=most).contains(&billed),
                "{scope:?}: {billed}, not {least} to {most}"
            );
        }
    }
}

fn sign(document: &DocumentView) -> i64 {
    if document.kind.is_credit() { -1 } else { 1 }
}

fn add(amounts: &mut Amounts, document: &DocumentView, sign: i64) {
    for line in &document.lines {
        let unit =
            (document.customer.clone(), document.period.first_day().month(), line.item.clone());
        *amounts.entry(unit).or_default() += sign * line.net.cents();
    }
}
