//! From events to a quantity, and the levels that outlast their month.

use crate::harness::*;

fn measuring(aggregation: &str, keys: &str) -> Office {
    Office::with(
        &company().replace(&metric("calls", "sum", ""), &metric("calls", aggregation, keys)),
    )
}

#[test]
fn each_aggregation_has_its_quantity_and_forgets_an_event_brought_to_zero() {
    for (aggregation, keys, all, without_the_last) in [
        ("sum", "", "16", "7"),
        ("count", "", "3", "2"),
        ("max", "", "9", "5"),
        ("latest", "", "9", "2"),
        ("unique", "unique_by = 'user'", "2", "1"),
    ] {
        let office = measuring(aggregation, keys);
        let events = [("e3", 9, "08-30", "bo"), ("e2", 2, "08-20", "al"), ("e1", 5, "08-10", "al")];
        office.import(events.map(|(id, n, day, user)| calls(id, n).on(day).property("user", user)));
        assert_eq!(office.drafts_after_a_run(), [format!("acme 2026-08 invoice {all}.00")]);
        office.import([adjustment("a1", "e3", -9)]);
        assert_eq!(
            office.drafts_after_a_run(),
            [format!("acme 2026-08 invoice {without_the_last}.00")]
        );
    }
}

#[test]
fn a_level_carries_over_empty_months_and_a_late_reading_changes_them_all() {
    let office = measuring("time_weighted", "");
    office.import([calls("e1", 31).at("2026-08-21T22:00:00Z")]);
    let billed = office.on("2026-11-03").billed();
    assert_eq!(billed, ["2026-08 invoice 10.00", "2026-09 invoice 31.00", "2026-10 invoice 31.00"]);

    office.import([calls("e2", 62).at("2026-08-30T22:00:00Z")]);
    let billed = office.billed();
    assert_eq!(
        billed,
        ["2026-08 follow_up 1.00", "2026-09 follow_up 31.00", "2026-10 follow_up 31.00"]
    );
    let note = office.document("RE-2026-00005").lines[0].note.clone().unwrap();
    assert!(note.ends_with("Geschuldet: 62,00 EUR für 62. Grund: geänderte Nutzung."), "{note}");

    office.import([calls("e3", 0).at("2026-09-15T22:00:00Z")]);
    assert_eq!(
        office.billed(),
        ["2026-09 credit_note 31.00", "2026-10 credit_note 31.00", "2026-10 credit_note 31.00"]
    );
    office.assert_settled();
}

#[test]
fn a_level_from_before_the_first_billed_month_counts_but_a_latest_reading_does_not_carry() {
    for (aggregation, expected) in
        [("time_weighted", &["2026-08 invoice 12.00"][..]), ("latest", &[])]
    {
        let office = measuring(aggregation, "");
        office.import([calls("e1", 12).on("05-10")]);
        assert_eq!(office.billed(), expected);
    }
}

#[test]
fn a_latest_reading_of_zero_is_a_reading() {
    let office = measuring("latest", "");
    office.import([calls("e1", 12), calls("e2", 0).on("08-20")]);
    assert_eq!(office.billed(), NOTHING);
}

#[test]
fn in_a_part_of_a_month_levels_floors_and_caps_are_prorated_and_sums_are_not() {
    for (aggregation, bounds, net) in [
        ("max", "", "20.00"),
        ("sum", "", "62.00"),
        ("sum", "minimum = '310'", "100.00"),
        ("sum", "maximum = '93'", "30.00"),
        ("sum", "minimum = '31'", "62.00"),
    ] {
        let office = measuring(aggregation, "");
        office.set_up(&terms(&(price("calls", "1") + bounds), "2026-08-22", "")).unwrap();
        office.import([calls("e1", 62).on("08-25")]);
        assert_eq!(office.bill_one().net.to_string(), net, "{aggregation} {bounds}");
    }
}

#[test]
fn confirming_another_version_of_a_level_redrafts_the_later_months() {
    let office = measuring("time_weighted", "");
    office.import([10, 20].map(|level| calls("e1", level).at("2026-07-31T22:00:00Z")));
    office.run();
    office.confirm();
    assert_eq!(office.drafts(), ["acme 2026-08 invoice 20.00", "acme 2026-09 invoice 20.00"]);
    office.assert_checks_pass();
}
