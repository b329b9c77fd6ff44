//! One item on the same days, from two contracts or from a fee and a one-off.

use crate::harness::*;

fn another(id: &str, first_day: &str, keys: &str) -> String {
    contract("acme", &[(first_day, "p")], keys).replace("c-acme", id)
}

/// Acme pays 310.00 a month from August on, and has these entries too.
fn with_a_fee(entries: &str) -> Office {
    Office::having(&(terms(&fee("platform", "310"), "2026-08-01", "") + entries))
}

#[test]
fn a_decision_on_two_contracts_holds_for_later_periods() {
    for (confirms, nets) in [(true, ["310.00"; 3]), (false, ["410.00", "620.00", "620.00"])] {
        let office = with_a_fee(&another("c-new", "2026-08-22", ""));
        assert_eq!(
            office.alerts_after_a_run(),
            ["acme 2026-08 overlap 100.00", "acme 2026-09 overlap 310.00"]
        );
        assert_eq!(office.issue().held.len(), 1);
        let august = office.open_alerts().into_iter().find(|it| it.period == month("2026-08"));
        office
            .review(&august.unwrap(), if confirms { confirmed() } else { dismissed() }, &[])
            .unwrap();
        assert_eq!(office.open_alerts().len(), 0);
        let expected: Vec<_> =
            (8..).zip(nets).map(|(n, net)| format!("2026-{n:02} invoice {net}")).collect();
        assert_eq!(office.on("2026-11-01").billed(), expected);
        office.assert_checks_pass();
    }
}

#[test]
fn neighbouring_contracts_and_other_items_are_no_overlap() {
    let setup = terms(
        &(fee("platform", "310") + &price("calls", "1")),
        "2026-08-01",
        "last_day = 2026-08-21",
    ) + &another("c-new", "2026-08-22", "")
        + &one_off("training", "50", "2026-08-12", "")
        + &one_off("platform", "50", "2026-07-12", "");
    let office = Office::having(&setup);
    assert_eq!(office.alerts_after_a_run(), NOTHING);
    assert_eq!(office.billed(), ["2026-08 invoice 360.00"]);
}

#[test]
fn with_three_contracts_each_euro_is_at_stake_once_and_each_day_is_billed_once() {
    let office = with_a_fee(
        &(another("c-second", "2026-08-12", "last_day = 2026-08-26")
            + &another("c-third", "2026-08-22", "")),
    );
    office.on("2026-08-31").run();
    let mut at_stake = 0;
    while let Some(alert) = office.open_alerts().first() {
        at_stake += alert.at_stake.cents();
        office.review(alert, confirmed(), &[]).unwrap();
    }
    assert_eq!(at_stake, 25_000);
    assert_eq!(
        items(&office.on("2026-09-01").bill_one()),
        ["platform 110.00", "platform 100.00", "platform 100.00"]
    );
}

#[test]
fn a_one_off_gives_way_to_a_fee_by_days_and_an_issued_one_is_credited() {
    let office = Office::having(&one_off("platform", "200", "2026-08-12", "last_day = 2026-08-31"));
    assert_eq!(office.billed(), ["2026-08 invoice 200.00"]);
    office.set_up_retroactively(&terms(
        &fee("platform", "310"),
        "2026-08-27",
        "last_day = 2026-08-31",
    ));
    assert_eq!(office.alerts_after_a_run(), ["acme 2026-08 overlap 50.00"]);
    office.confirm();
    assert_eq!(office.billed(), ["2026-08 credit_note 50.00", "2026-08 follow_up 50.00"]);
    let note = office.document("RK-2026-00001").lines[0].note.clone().unwrap();
    assert!(note.ends_with("doppelt erfasst."), "{note}");
    office.assert_settled();
}

#[test]
fn the_later_contract_prices_shared_usage_with_its_minimum_alone_whatever_is_decided() {
    for verdict in [confirmed(), dismissed()] {
        let own =
            "minimum = '62'\nprice = [{ metric = 'calls', model = 'standard', unit_price = '2' }]";
        let office = Office::having(
            &(terms(&price("calls", "1"), "2026-08-01", "minimum = '31'")
                + &another("c-new", "2026-08-22", own)),
        );
        office.on("2026-08-31").import([calls("e1", 5), calls("e2", 7).on("08-25")]);
        assert_eq!(office.alerts_after_a_run(), ["acme 2026-08 overlap 0.00"]);
        office.review(&office.alert(), verdict, &[]).unwrap();
        let lines = ["calls 5.00", "calls 14.00", "minimum 16.00", "minimum 6.00"];
        assert_eq!(items(&office.on("2026-09-01").bill_one()), lines);
    }
}
