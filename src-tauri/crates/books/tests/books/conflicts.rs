//! One key with two meanings.

use einmal_books::alerts::AlertStatus;

use crate::harness::*;

fn with_conflict(newer: Event) -> Office {
    let office = Office::having_invoiced(100);
    assert_eq!(outcomes(office.import([newer]).counts), "1 in conflict");
    office.run();
    office
}

#[test]
fn the_first_version_stands_and_dismissing_keeps_it() {
    let office = with_conflict(calls("e1", 80));
    assert_eq!(office.alerts_after_a_run(), ["acme 2026-08 conflict 20.00"]);
    let detail = office.books.alert(&office.alert().id).unwrap();
    let sides = [&detail.groups[0].first, &detail.groups[0].others[0]];
    assert_eq!(sides.map(|it| it.quantity.as_deref()), [Some("100"), Some("80")]);
    assert_eq!(detail.alert.documents, [INVOICE]);
    office.dismiss();
    office.import([calls("e1", 80)]);
    office.assert_settled();
}

#[test]
fn confirming_lets_the_newest_version_count_and_issues_nothing() {
    let office = with_conflict(calls("e1", 80));
    office.import([calls("e1", 130)]);
    assert_eq!(office.alerts_after_a_run(), ["acme 2026-08 conflict -30.00"]);
    office.confirm();
    assert_eq!(office.drafts(), ["acme 2026-08 follow_up 30.00"]);
    office.issue();
    assert_eq!(outcomes(office.import([calls("e1", 100), calls("e1", 130)]).counts), "2 repeated");
    office.assert_settled();
}

#[test]
fn another_property_is_a_conflict_with_nothing_at_stake() {
    let office = Office::open();
    office.import([
        calls("t1", 10).property("region", "eu"),
        calls("t1", 10).property("region", "us"),
    ]);
    assert_eq!(office.alerts_after_a_run(), ["acme 2026-08 conflict 0.00"]);
    assert_eq!(office.drafts(), ["acme 2026-08 invoice 10.00 held"]);
}

#[test]
fn new_evidence_after_a_decision_is_a_new_alert() {
    let office = with_conflict(calls("e1", 80));
    let first = office.alert().id;
    office.dismiss();
    office.import([calls("e1", 70)]);
    assert_eq!(office.alerts_after_a_run(), ["acme 2026-08 conflict 30.00"]);
    assert_ne!(office.alert().id, first);
    assert_eq!(office.books.alert(&first).unwrap().alert.status, AlertStatus::Dismissed);
}

#[test]
fn nobody_decides_on_evidence_that_came_after_they_looked() {
    let office = with_conflict(calls("e1", 80));
    office.import([calls("e1", 1)]);
    assert_refused(office.review(&office.alert(), confirmed(), &[]), Code::Stale, &[]);
}

#[test]
fn a_decision_can_be_repeated_but_not_reversed() {
    let office = with_conflict(calls("e1", 80));
    let alert = office.alert();
    office.confirm();
    office.review(&alert, confirmed(), &[]).unwrap();
    assert_refused(office.review(&alert, dismissed(), &[]), Code::AlreadyDecided, &[]);
    assert_eq!(office.drafts_after_a_run(), ["acme 2026-08 credit_note 20.00"]);
}

#[test]
fn an_adjustment_after_a_confirmed_conflict_waits_for_a_decision() {
    for (verdict, credit) in [(confirmed(), "40.00"), (dismissed(), "20.00")] {
        let office = with_conflict(calls("e1", 80));
        office.confirm();
        office.import([adjustment("a1", "e1", -20)]);
        assert_eq!(office.alerts_after_a_run(), ["acme 2026-08 conflict 20.00"]);
        assert_eq!(office.drafts(), ["acme 2026-08 credit_note 20.00 held"]);
        office.review(&office.alert(), verdict, &[]).unwrap();
        assert_eq!(office.drafts_after_a_run(), [format!("acme 2026-08 credit_note {credit}")]);
    }
}

#[test]
fn a_confirmed_version_can_move_the_event_to_another_customer_or_month() {
    for (newer, invoice) in [
        (calls("e1", 100).of("alpen"), "alpen 2026-08 invoice 100.00"),
        (calls("e1", 100).at("2026-09-01T12:00:00Z"), "acme 2026-09 invoice 100.00"),
    ] {
        let office = with_conflict(newer);
        assert_eq!(office.alerts_after_a_run(), ["acme 2026-08 conflict 100.00"]);
        office.confirm();
        assert_eq!(office.drafts(), ["acme 2026-08 credit_note 100.00", invoice]);
        office.assert_checks_pass();
    }
}

#[test]
fn one_euro_is_at_stake_in_one_alert_only() {
    let office = Office::open();
    office.import([calls("e1", 100), calls("e2", 100), calls("e2", 60)]);
    assert_eq!(office.alerts_after_a_run(), ["acme 2026-08 conflict 40.00"]);
    office.dismiss();
    assert_eq!(office.alerts_after_a_run(), ["acme 2026-08 twin_events 100.00"]);
}

#[test]
fn an_id_that_is_used_again_in_the_next_month_holds_that_months_invoice() {
    let office = Office::having_invoiced(100);
    office.on("2026-10-03").close("2026-08", None).unwrap();
    office.import([calls("e1", 500).on("09-05"), calls("e2", 7).on("09-06")]);
    office.books.run(&office.caller(), Some(month("2026-09"))).unwrap();
    assert_eq!(office.drafts(), ["acme 2026-09 invoice 7.00 held"]);
    assert!(office.alert().diagnosis.contains("under a new id"));
    assert_refused(office.close("2026-09", None), Code::CloseRefused, &["1 event is unassigned"]);

    office.dismiss();
    assert_eq!(office.drafts(), ["acme 2026-09 invoice 7.00"]);
}
