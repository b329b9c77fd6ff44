//! The same usage under several keys, and what only looks like it.

use einmal_books::alerts::AlertStatus;

use crate::harness::*;

/// Whether two events raise an alert, under a metric with these keys.
fn are_twins(keys: &str, one: Event, other: Event) -> bool {
    let office = Office::with(&company_with(keys));
    assert_eq!(outcomes(office.import([one, other]).counts), "2 accepted");
    !office.alerts_after_a_run().is_empty()
}

#[test]
fn a_call_sent_under_four_ids_is_billed_once_on_each_meter() {
    let office = Office::open();
    let prices = price("calls", "0.5") + &price("carrier", "0.25");
    office.set_up(&(metric("carrier", "sum", "") + &plan("metered", &prices))).unwrap();
    for meter in ["calls", "carrier"] {
        office.import((1..=4).map(|n| calls(&format!("{meter}{n}"), 3).with("metric", meter)));
    }
    assert_eq!(
        office.alerts_after_a_run(),
        ["acme 2026-08 twin_events 2.25", "acme 2026-08 twin_events 4.50"]
    );
    for alert in office.open_alerts() {
        assert_eq!(alert.events.len(), 3);
        office.review(&alert, confirmed(), &[]).unwrap();
    }
    assert_eq!(office.drafts(), ["acme 2026-08 invoice 2.25"]);
}

#[test]
fn twins_agree_in_everything_but_their_key() {
    let twin_of_e1 = |other: Event| are_twins("", calls("e1", 5), other);
    assert!(twin_of_e1(calls("e2", 5).of("acme-old").sent_by("backup")));
    assert!(!twin_of_e1(calls("e2", 6)));
    assert!(!twin_of_e1(calls("e2", 5).of("alpen")));
    assert!(!twin_of_e1(calls("e2", 5).at("2026-08-10T12:00:00.001Z")));
    assert!(!twin_of_e1(calls("e2", 5).with("sub_account", "lab")));
    assert!(!twin_of_e1(calls("e2", 5).property("region", "eu")));
}

#[test]
fn one_id_from_two_sources_is_a_twin_within_a_minute() {
    let copy_at =
        |time: &str| are_twins("", calls("e1", 5), calls("e1", 5).sent_by("backup").at(time));
    assert!(copy_at("2026-08-10T12:00:59Z"));
    assert!(!copy_at("2026-08-10T12:01:01Z"));
}

#[test]
fn twin_time_rounds_down() {
    for (precision, last_alike, first_apart) in [
        ("minute", "2026-08-10T12:00:59Z", "2026-08-10T11:59:59Z"),
        ("hour", "2026-08-10T12:59:59Z", "2026-08-10T11:59:59Z"),
        ("day", "2026-08-10T21:59:59Z", "2026-08-10T22:00:00Z"),
        ("any", "2026-08-31T21:59:59Z", "2026-08-31T22:00:00Z"),
    ] {
        let keys = format!("twin_time = {precision:?}");
        assert!(are_twins(&keys, calls("e1", 5), calls("e2", 5).at(last_alike)), "{keys}");
        assert!(!are_twins(&keys, calls("e1", 5), calls("e2", 5).at(first_apart)), "{keys}");
    }
}

#[test]
fn a_metric_says_which_properties_matter_or_that_equal_events_are_normal() {
    let keys = r#"twin_properties = ["request"]"#;
    let event =
        |id: &str, request: &str| calls(id, 5).property("request", request).property("host", id);
    assert!(are_twins(keys, event("e1", "r1"), event("e2", "r1")));
    assert!(!are_twins(keys, event("e1", "r1"), event("e2", "r2")));
    assert!(!are_twins(keys, calls("e1", 5), calls("e2", 5)), "missing data is no evidence");
    assert!(!are_twins("twins = false", calls("e1", 5), calls("e2", 5)));
}

#[test]
fn bare_ticks_of_one_source_and_account_are_no_twins() {
    assert!(!are_twins("", calls("e1", 1), calls("e2", 1)));
    assert!(are_twins("", calls("e1", 1), calls("e2", 1).sent_by("backup")));
    assert!(are_twins("", calls("e1", 1), calls("e2", 1).of("acme-old")));
    assert!(are_twins(r#"twin_time = "exact""#, calls("e1", 1), calls("e2", 1)));
    let precise = |id: &str| calls(id, 1).at("2026-08-10T12:00:00.123Z");
    assert!(are_twins("", precise("e1"), precise("e2")));
}

#[test]
fn twins_are_raised_only_once_they_change_the_bill() {
    let office = Office::open();
    let tiers = r#"tiers = [{ up_to = "100", unit_price = "0" }, { unit_price = "1" }]"#;
    office.set_up(&plan("metered", &priced("calls", "graduated", tiers))).unwrap();
    office.import([calls("e1", 50), calls("e2", 50)]);
    office.assert_settled();
    office.import([calls("e3", 20)]);
    assert_eq!(office.alerts_after_a_run(), ["acme 2026-08 twin_events 20.00"]);
}

#[test]
fn a_group_counts_by_its_largest_member_after_adjustments() {
    let office = Office::open();
    office.import([calls("e1", 50), calls("e2", 50), adjustment("a1", "e1", -20)]);
    assert_eq!(office.alerts_after_a_run(), ["acme 2026-08 twin_events 30.00"]);
    office.confirm();
    assert_eq!(office.drafts(), ["acme 2026-08 invoice 50.00"]);
}

#[test]
fn a_sender_who_takes_back_a_confirmed_twin_causes_no_second_credit() {
    for taken_back in ["e1", "e2"] {
        let office = Office::having_invoiced(50);
        office.import([calls("e2", 50)]);
        office.run();
        office.confirm();
        office.import([adjustment("a1", taken_back, -50)]);
        office.assert_settled();
    }
}

#[test]
fn groups_can_be_decided_one_by_one() {
    let office = Office::open();
    office.import([calls("e1", 50), calls("e2", 50), calls("e3", 7), calls("e4", 7)]);
    assert_eq!(office.alerts_after_a_run(), ["acme 2026-08 twin_events 57.00"]);
    let decided = office.review(&office.alert(), confirmed(), &["e2"]).unwrap();
    assert_eq!(decided[0].at_stake.to_string(), "50.00");
    assert_eq!(office.alerts_after_a_run(), ["acme 2026-08 twin_events 7.00"]);
    office.dismiss();
    assert_eq!(office.drafts_after_a_run(), ["acme 2026-08 invoice 64.00"]);
}

#[test]
fn a_third_twin_reopens_neither_decision_but_is_a_new_alert() {
    for (verdict, net) in [(confirmed(), "50.00"), (dismissed(), "100.00")] {
        let office = Office::open();
        office.import([calls("e1", 50), calls("e2", 50)]);
        office.run();
        office.review(&office.alert(), verdict, &[]).unwrap();
        office.import([calls("e3", 50)]);
        assert_eq!(office.alerts_after_a_run(), ["acme 2026-08 twin_events 50.00"]);
        office.confirm();
        assert_eq!(office.drafts_after_a_run(), [format!("acme 2026-08 invoice {net}")]);
    }
}

#[test]
fn an_alert_whose_evidence_goes_away_closes_itself() {
    let office = Office::open();
    office.import([calls("e1", 50), calls("e2", 50)]);
    office.run();
    let alert = office.alert();
    office.run();
    assert_eq!(office.alert().id, alert.id);
    office.import([adjustment("a1", "e2", -50)]);
    assert_eq!(office.drafts_after_a_run(), ["acme 2026-08 invoice 50.00"]);
    assert_eq!(office.books.alert(&alert.id).unwrap().alert.status, AlertStatus::Gone);
    assert_refused(office.review(&alert, confirmed(), &[]), Code::AlreadyDecided, &["gone"]);
}
