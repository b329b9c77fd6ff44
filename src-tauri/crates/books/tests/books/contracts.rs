//! Fees, versions, ends, takeovers and one-offs, and changes to them that reach into the past.

use crate::harness::*;

fn windows(office: &Office) -> Vec<String> {
    let lines = office.documents().into_iter().flat_map(|it| {
        it.lines.into_iter().map(move |line| {
            format!("{} {} {} {}", it.period, line.first_day, line.last_day, line.net)
        })
    });
    lines.collect()
}

#[test]
fn quarters_from_a_31st_bill_no_day_twice_or_never() {
    let fees = fee_every("quarter", "advance", "support", "300");
    let office = Office::having(
        &(seller("").replace("2026-08", "2025-03") + &terms(&fees, "2025-03-31", "")),
    );
    office.on("2025-12-31").bill();
    assert_eq!(
        windows(&office),
        [
            "2025-03 2025-03-31 2025-06-29 300.00",
            "2025-06 2025-06-30 2025-09-29 300.00",
            "2025-09 2025-09-30 2025-12-30 300.00",
            "2025-12 2025-12-31 2026-03-30 300.00",
        ]
    );
    office.assert_settled();
}

#[test]
fn a_fee_in_arrears_is_billed_in_the_period_of_its_last_day_and_prorated_at_the_end() {
    let fees = fee_every("quarter", "arrears", "support", "920")
        + &fee_every("year", "arrears", "licence", "365");
    let office = Office::having(&terms(&fees, "2026-08-15", "last_day = 2026-12-04"));
    office.on("2027-09-03").bill();
    assert_eq!(
        windows(&office),
        [
            "2026-11 2026-08-15 2026-11-14 920.00",
            "2026-12 2026-11-15 2026-12-04 200.00",
            "2026-12 2026-08-15 2026-12-04 112.00",
        ]
    );
    office.assert_settled();
}

#[test]
fn a_fee_in_advance_waits_for_its_first_day_and_an_early_end_is_credited() {
    let until = |keys| terms(&fee_every("year", "advance", "licence", "365"), "2026-09-10", keys);
    let office = Office::having(&until(""));
    assert_eq!(office.billed(), NOTHING);
    assert_eq!(office.on("2026-09-10").billed(), ["2026-09 advance 365.00"]);
    assert_eq!(office.booked_on(INVOICE), "2026-09-10");

    let ended = until("last_day = 2026-12-18");
    assert_refused(
        office.on("2026-12-01").set_up(&ended),
        Code::RetroactiveChange,
        &["365.00 → 100.00"],
    );
    office.set_up_retroactively(&ended);
    let credit = office.bill_one();
    assert_eq!(totals(&credit), "265.00 + 50.35 = 315.35");
    let note =
        "Bisher berechnet: 365,00 EUR. Geschuldet: 100,00 EUR. Grund: geänderte Konditionen.";
    assert_eq!(credit.lines[0].note.as_deref(), Some(note));
    office.on("2027-10-01").assert_settled();
}

#[test]
fn an_end_that_moves_a_billed_fee_to_an_earlier_month_bills_it_once() {
    let until =
        |keys| terms(&fee_every("quarter", "arrears", "support", "920"), "2026-08-01", keys);
    let office = Office::having(&until(""));
    assert_eq!(office.on("2026-11-03").billed(), ["2026-10 invoice 920.00"]);
    office.set_up_retroactively(&until("last_day = 2026-09-30"));
    assert_eq!(office.billed(), ["2026-09 invoice 610.00", "2026-10 credit_note 920.00"]);
    office.assert_settled();
}

#[test]
fn a_takeover_bills_the_days_from_then_on_and_the_tiers_run_on() {
    let tiers =
        "tiers = [{ up_to = '100', unit_price = '1', flat_fee = '5' }, { unit_price = '2' }]";
    let list = fee("platform", "31") + &priced("calls", "graduated", tiers);
    for (keys, expected) in [
        ("bill_from = 2026-08-22", &["2026-08 invoice 90.00"][..]),
        ("billed_elsewhere = true", &[]),
    ] {
        let office = Office::having(&terms(&list, "2026-01-01", keys));
        office.import([calls("e1", 80), calls("e2", 50).on("08-25")]);
        assert_eq!(office.unassigned_after_a_run(), NOTHING);
        assert_eq!(office.billed(), expected);
    }
}

#[test]
fn usage_after_the_end_is_unassigned() {
    let office = Office::having(&terms(
        &(fee("platform", "31") + &price("calls", "1")),
        "2026-01-01",
        "last_day = 2026-08-20",
    ));
    office.import([
        calls("e1", 7).at("2026-08-20T21:59:59Z"),
        calls("e2", 9).at("2026-08-20T22:00:00Z"),
    ]);
    assert_eq!(office.unassigned_after_a_run(), ["acme calls no_contract 1"]);
    assert_eq!(items(&office.bill_one()), ["platform 20.00", "calls 7.00"]);
}

#[test]
fn volume_prices_of_two_versions_are_weighted_by_their_days() {
    let volume = |code, price: &str| {
        let tiers =
            format!("tiers = [{{ up_to = '50', unit_price = '9' }}, {{ unit_price = '{price}' }}]");
        plan(code, &priced("calls", "volume", &tiers))
    };
    let versions = contract("acme", &[("2026-08-01", "old"), ("2026-08-22", "new")], "");
    let office = Office::having(&[volume("old", "1"), volume("new", "2"), versions].concat());
    office.import([calls("e1", 31), calls("e2", 31).on("08-25")]);
    assert_eq!(items(&office.bill_one()), ["calls 42.00", "calls 40.00"]);
}

#[test]
fn negotiated_terms_replace_the_plans_and_the_order_number_is_on_every_document() {
    let keys = "order_number = 'PO-7731'\n\
        price = [{ metric = 'calls', model = 'standard', unit_price = '0.5' }]\n\
        fee = [{ code = 'care', amount = '7', every = 'month', billed = 'arrears' }]";
    let office =
        Office::having(&terms(&(fee("platform", "31") + &price("calls", "1")), "2026-08-01", keys));
    office.import([calls("e1", 100)]);
    assert_eq!(items(&office.bill_one()), ["platform 31.00", "care 7.00", "calls 50.00"]);
    office.import([calls("e2", 2)]);
    office.credit(INVOICE, 1, "1.00", "").unwrap();
    let numbers = office.bill();
    assert_eq!(numbers.len(), 2);
    for number in numbers.iter().map(String::as_str).chain([INVOICE]) {
        assert_eq!(office.document(number).order_number.as_deref(), Some("PO-7731"));
    }
}

#[test]
fn a_new_one_off_needs_no_reason_but_changing_a_billed_one_does() {
    let office = Office::having_invoiced(100);
    office.set_up(&one_off("onboarding", "1200", "2026-08-12", "")).unwrap();
    assert_eq!(office.billed(), ["2026-08 follow_up 1200.00"]);
    let moved = one_off("onboarding", "1200", "2026-09-01", "");
    assert_refused(office.set_up(&moved), Code::RetroactiveChange, &["1200.00 → 0.00"]);
    office.set_up_retroactively(&moved);
    assert_eq!(
        office.on("2026-10-01").billed(),
        ["2026-08 credit_note 1200.00", "2026-09 invoice 1200.00"]
    );
    office.assert_settled();
}

#[test]
fn a_preview_lists_the_differences_and_changes_nothing() {
    let office = Office::having_invoiced(100);
    let file =
        office.file("toml", &plan("metered", &(fee("platform", "5") + &price("calls", "0.9"))));
    let differences = office.books.preview_setup(&office.caller(), &file).unwrap().differences;
    let listed: Vec<_> =
        differences.iter().map(|it| format!("{} {} {}", it.name, it.before, it.after)).collect();
    assert_eq!(listed, ["platform 0.00 5.00", "calls 100.00 90.00"]);
    office.assert_settled();
}

#[test]
fn a_price_for_unassigned_usage_needs_no_reason() {
    let office = Office::having_invoiced(100);
    office.import([calls("e2", 8).with("metric", "mails")]);
    let prices = price("calls", "1") + &price("mails", "2");
    office.set_up(&(metric("mails", "sum", "") + &plan("metered", &prices))).unwrap();
    assert_eq!(office.billed(), ["2026-08 follow_up 16.00"]);
}

#[test]
fn a_takeover_leaves_a_prepaid_quarter_alone() {
    let fees = fee_every("quarter", "advance", "support", "300");
    let office = Office::having(&terms(&fees, "2026-01-01", "bill_from = 2026-08-22"));
    office.on("2026-10-01").bill();
    assert_eq!(windows(&office), ["2026-10 2026-10-01 2026-12-31 300.00"]);
}
