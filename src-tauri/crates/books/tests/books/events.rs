//! The four outcomes, and usage that cannot be billed yet.

use serde_json::json;

use crate::harness::*;

#[test]
fn each_row_has_one_of_four_outcomes_and_a_bad_one_stops_no_other() {
    let office = Office::open();
    let file = office.import([
        calls("e1", 250),
        calls("e1", 250),
        calls("e1", 240),
        calls("e2", "many"),
        calls("e3", 5),
    ]);
    assert_eq!(outcomes(file.counts), "2 accepted, 1 repeated, 1 in conflict, 1 rejected");
    assert_eq!(
        (file.rejections[0].line, file.rejections[0].field.as_deref()),
        (4, Some("quantity"))
    );
    assert_eq!(office.drafts_after_a_run(), ["acme 2026-08 invoice 255.00 held"]);
}

#[test]
fn spelling_and_stray_fields_do_not_change_what_an_event_means() {
    let office = Office::open();
    office.import([calls("e1", 250).property("n", 2)]);
    let again =
        calls("e1", "250.0").at("2026-08-10T14:00:00+02:00").property("n", 2).with("attempt", 2);
    assert_eq!(outcomes(office.import([again]).counts), "1 repeated");
    let table = "source,quantity,occurred_at,metric,account_id,event_id,properties.n\n\
                 gateway,250,2026-08-10 14:00:00,calls,acme,e1,2";
    let file = office.import_text("csv", table);
    assert_eq!(outcomes(file.counts), "1 repeated");
    assert!(file.notes.concat().contains("Berlin"), "{:?}", file.notes);
}

#[test]
fn a_batch_that_is_sent_again_with_more_in_it_adds_only_what_is_new() {
    let office = Office::open();
    office.import([calls("a", 10)]);
    assert_eq!(
        outcomes(office.import([calls("a", 10), calls("b", 5)]).counts),
        "1 accepted, 1 repeated"
    );
    assert_eq!(office.drafts_after_a_run(), ["acme 2026-08 invoice 15.00"]);
}

#[test]
fn source_and_sub_account_are_part_of_the_key() {
    let others = [
        calls("7", 2).sent_by("backup"),
        calls("7", 3).with("sub_account", "lab"),
        calls("007", 4),
    ];
    let office = Office::open();
    office.import([calls("7", 1)]);
    assert_eq!(outcomes(office.import(others).counts), "3 accepted");
    assert_eq!(office.drafts_after_a_run(), ["acme 2026-08 invoice 10.00"]);
}

#[test]
fn a_rejected_row_claims_no_key() {
    let office = Office::with(&company_with(r#"reject_after = "90d""#));
    let faulty = [
        calls("e1", 1).with("tenant_id", "someone-else"),
        calls("e1", -1),
        calls("e1", 1).at("2026-09-04T08:00:01Z"),
        calls("e1", 1).at("2026-06-05T07:59:59Z"),
        calls("e1", 1).at("the other day"),
        calls("e1", 1).without("account_id"),
    ];
    let file = office.import(faulty);
    assert_eq!(outcomes(file.counts), "6 rejected");
    assert_eq!(file.rejections.iter().map(|it| it.line).collect::<Vec<_>>(), [1, 2, 3, 4, 5, 6]);
    let just_in_time = [
        calls("e1", 1).with("tenant_id", "nordlicht"),
        calls("e2", 1).at("2026-09-04T08:00:00Z"),
        calls("e3", 1).at("2026-06-05T08:00:00Z"),
    ];
    assert_eq!(outcomes(office.import(just_in_time).counts), "3 accepted");
}

#[test]
fn a_key_never_expires_even_past_reject_after() {
    let office = Office::with(&company_with(r#"reject_after = "90d""#));
    office.import([calls("e1", 1)]);
    assert_eq!(outcomes(office.on("2028-01-10").import([calls("e1", 1)]).counts), "1 repeated");
}

#[test]
fn equal_rows_without_ids_all_count_and_repeat_in_a_file_of_another_name() {
    let office = Office::open();
    let tick = || calls("", 1).without("event_id").without("source");
    assert_eq!(outcomes(office.import([tick(), tick()]).counts), "2 accepted");
    assert_eq!(outcomes(office.import([tick(), tick(), tick()]).counts), "1 accepted, 2 repeated");
    assert_eq!(office.drafts_after_a_run(), ["acme 2026-08 invoice 3.00"]);
}

#[test]
fn lago_ids_are_unique_per_subscription_and_the_quantity_is_a_property() {
    let office = Office::with(&company_with(r#"quantity_from = "n""#));
    let lago = |subscription: &str, n: u32| {
        json!({"transaction_id": "t1", "external_subscription_id": subscription, "code": "calls",
               "timestamp": 1_786_363_200, "properties": {"n": n}})
    };
    let text = format!("{}\n{}\n{}", lago("acme", 10), lago("alpen", 20), lago("acme", 10));
    assert_eq!(outcomes(office.import_text("jsonl", &text).counts), "2 accepted, 1 repeated");
    assert_eq!(
        office.drafts_after_a_run(),
        ["acme 2026-08 invoice 10.00", "alpen 2026-08 invoice 20.00"]
    );
}

#[test]
fn a_quantity_that_cannot_be_read_is_unassigned_and_never_zero() {
    let office = Office::with(&company_with(r#"quantity_from = "n""#));
    let bare = |id: &str| calls(id, 0).without("quantity");
    office.import([bare("e1").property("n", "12.5"), bare("e2").property("n", "lots"), bare("e3")]);
    assert_eq!(office.unassigned_after_a_run(), ["acme calls no_quantity 2"]);
    assert_eq!(office.drafts(), ["acme 2026-08 invoice 12.50"]);
}

#[test]
fn unassigned_usage_is_billed_as_soon_as_the_setup_covers_it() {
    let office = Office::open();
    office.import([calls("e1", 10).of("birke"), calls("e2", 4).with("metric", "mails")]);
    assert_eq!(
        office.unassigned_after_a_run(),
        ["acme mails unknown_metric 1", "birke calls unknown_account 1"]
    );

    office.set_up(&(german("birke", 10003, "") + &metric("mails", "sum", ""))).unwrap();
    assert_eq!(
        office.unassigned_after_a_run(),
        ["acme mails no_price 1", "birke calls no_contract 1"]
    );

    let both = plan("metered", &(price("calls", "1") + &price("mails", "2")));
    office.set_up(&(both + &contract("birke", &[("2026-08-01", "metered")], ""))).unwrap();
    assert_eq!(office.unassigned_after_a_run(), NOTHING);
    assert_eq!(office.drafts(), ["acme 2026-08 invoice 8.00", "birke 2026-08 invoice 10.00"]);
}

#[test]
fn usage_that_is_billed_elsewhere_is_neither_billed_nor_unassigned() {
    let office = Office::open();
    office
        .set_up(&contract("acme", &[("2026-08-01", "metered")], "billed_elsewhere = true"))
        .unwrap();
    office.import([calls("e1", 10), calls("e2", 10).of("alpen").at("2026-07-20T12:00:00Z")]);
    assert_eq!(office.unassigned_after_a_run(), NOTHING);
    office.assert_settled();
}

#[test]
fn the_month_turns_at_midnight_in_the_books_time_zone() {
    let office = Office::open();
    office.import([
        calls("e1", 1).at("2026-08-31T21:59:59.999Z"),
        calls("e2", 2).at("2026-08-31T22:00:00Z"),
    ]);
    assert_eq!(
        office.drafts_after_a_run(),
        ["acme 2026-08 invoice 1.00", "acme 2026-09 invoice 2.00"]
    );
}

#[test]
fn a_late_event_leaves_the_invoice_alone_and_drafts_a_follow_up() {
    let office = Office::having_invoiced(100);
    let file = office.import([calls("e2", 7).of("acme-old"), calls("e3", 9).of("alpen")]);
    assert_eq!(outcomes(file.counts), "2 accepted, 1 late");
    assert_eq!(
        office.drafts_after_a_run(),
        ["acme 2026-08 follow_up 7.00", "alpen 2026-08 invoice 9.00"]
    );
    assert_eq!(totals(&office.document(INVOICE)), "100.00 + 19.00 = 119.00");
}

#[test]
fn source_health_points_out_rising_repeats_and_then_silence() {
    let office = Office::open();
    let usage = |day: u32| {
        (0..20).map(move |n| {
            calls(&format!("e{day}-{n}"), n + 2).at(&format!("2026-09-0{day}T07:00:00Z"))
        })
    };
    let health = || office.books.source_health(&office.caller(), 30).unwrap().remove(0);
    let signals = || health().signals.iter().map(|it| name(it.kind)).collect::<Vec<_>>();
    for day in 3..6 {
        office.on(&format!("2026-09-0{day}")).import(usage(day));
    }
    assert_eq!(signals(), NOTHING);
    office.on("2026-09-06").import(usage(6).chain(usage(5)));
    assert_eq!(signals(), ["repeats"]);
    let today = health().days.pop().unwrap();
    assert_eq!((today.rates.repeats, today.mean_delay_seconds), (50.into(), Some(3600)));
    office.on("2026-09-20");
    assert!(signals().contains(&"silent".into()));
}
