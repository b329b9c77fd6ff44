//! Events that correct another event.

use crate::harness::*;

#[test]
fn an_adjustment_takes_its_originals_account_metric_and_month() {
    let office = Office::open();
    office.import([
        calls("e1", 100),
        adjustment("a1", "e1", -30).of("alpen").with("metric", "mails"),
    ]);
    assert_eq!(office.drafts_after_a_run(), ["acme 2026-08 invoice 70.00"]);
    assert_eq!(office.unassigned_after_a_run(), NOTHING);
}

#[test]
fn an_adjustment_that_comes_first_waits_for_its_original() {
    let office = Office::open();
    office.import([adjustment("a1", "e1", 30)]);
    assert_eq!(office.unassigned_after_a_run(), ["acme calls no_original 1"]);
    assert_eq!(office.drafts(), NOTHING);
    office.import([calls("e1", 100)]);
    assert_eq!(office.unassigned_after_a_run(), NOTHING);
    assert_eq!(office.drafts(), ["acme 2026-08 invoice 130.00"]);
}

#[test]
fn it_adjusts_neither_another_sources_event_nor_another_adjustment() {
    let office = Office::open();
    office.import([
        calls("e1", 100),
        adjustment("a1", "e1", -10),
        adjustment("a2", "a1", -5),
        adjustment("a3", "e1", -7).sent_by("backup"),
    ]);
    assert_eq!(office.unassigned_after_a_run(), ["acme calls no_original 2"]);
    assert_eq!(office.drafts(), ["acme 2026-08 invoice 90.00"]);
}

#[test]
fn below_zero_counts_as_zero_with_a_warning() {
    let office = Office::open();
    office.import([calls("e1", 100), calls("e2", 40), adjustment("a1", "e2", -60)]);
    assert_eq!(office.drafts_after_a_run(), ["acme 2026-08 invoice 100.00"]);
    let checks = office.books.check(&office.caller(), None).unwrap();
    assert!(checks.iter().flat_map(|check| &check.notes).any(|note| note.contains("e2")));
    office.import([adjustment("a2", "e2", 25)]);
    assert_eq!(office.drafts_after_a_run(), ["acme 2026-08 invoice 105.00"]);
}

#[test]
fn an_event_brought_to_zero_is_not_counted() {
    let office = Office::open();
    office.set_up(&metric("calls", "count", "")).unwrap();
    office.import([
        calls("e1", 5),
        calls("e2", 6),
        adjustment("a1", "e1", -5),
        adjustment("a2", "e2", -2),
    ]);
    assert_eq!(office.drafts_after_a_run(), ["acme 2026-08 invoice 1.00"]);
}

#[test]
fn after_the_invoice_it_drafts_a_credit_note_once() {
    let office = Office::having_invoiced(100);
    for _ in 0..2 {
        office.import([adjustment("a1", "e1", -30)]);
    }
    assert_eq!(office.drafts_after_a_run(), ["acme 2026-08 credit_note 30.00"]);
    assert_eq!(office.draft().corrects.as_deref(), Some(INVOICE));
    office.issue();
    office.assert_settled();
}
