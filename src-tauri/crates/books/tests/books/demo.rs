//! The demo leads a newcomer to a credit note, whenever it is opened.

use einmal_books::billing::alert::AlertKind;
use einmal_books::billing::document::DocumentKind;

use crate::harness::*;

fn leads_to_a_credit_note(now: &str) {
    let mut office = Office::open();
    office.at(now);
    office.books = Books::init_demo(&office.folder.path().join("demo"), &office.caller()).unwrap();
    office.assert_checks_pass();
    assert_eq!(office.books.overview(&office.caller()).unwrap().customers, 40);
    let log = office.books.audit_log(None, u32::MAX).unwrap();
    assert!(
        log[0].at <= office.caller().now && log.is_sorted_by(|newer, older| newer.at >= older.at)
    );

    let mut issued = office.documents();
    issued.retain(|it| it.number.is_some());
    assert!(issued.iter().any(|it| it.kind == DocumentKind::Advance));
    assert!(issued.iter().any(|it| it.currency.to_string() == "USD" && it.tax.is_zero()));
    let lines = || issued.iter().flat_map(|it| &it.lines);
    assert!(lines().any(|line| line.unit_key.is_minimum()));
    assert!(lines().any(|line| line.name.contains("Einführungsrabatt")));

    let mut alerts = office.open_alerts();
    assert_eq!(alerts.iter().filter(|it| it.kind == AlertKind::Overlap).count(), 1);
    let invoiced = alerts.remove(0);
    assert_eq!((invoiced.kind, invoiced.documents.len()), (AlertKind::TwinEvents, 1));
    office.review(&invoiced, confirmed(), &[]).unwrap();
    office.issue();
    let note = office
        .documents()
        .into_iter()
        .find(|it| it.corrects.as_ref() == invoiced.documents.first());
    let note = note.unwrap();
    assert_eq!((note.kind, note.net), (DocumentKind::CreditNote, invoiced.at_stake));
    assert!(note.number.is_some());
    office.assert_checks_pass();
}

#[test]
fn half_an_hour_into_a_new_year() {
    leads_to_a_credit_note("2026-12-31T23:30:00Z");
}

#[test]
fn late_on_a_31st() {
    leads_to_a_credit_note("2027-03-31T21:45:00Z");
}

#[test]
fn on_a_leap_day() {
    leads_to_a_credit_note("2028-02-29T11:00:00Z");
}

#[test]
fn it_never_takes_the_place_of_real_books() {
    let office = Office::having_invoiced(100);
    assert_refused(
        Books::init_demo(office.books.path(), &office.caller()).map(drop),
        Code::BooksExist,
        &[],
    );
    assert_eq!(office.documents().len(), 1);
}
