//! Minimums and discounts, and what late usage and credits do to them.

use crate::harness::*;

/// Acme has had its invoice for August, under these keys of its contract.
fn invoiced(keys: &str, quantity: u32) -> Office {
    let office = Office::having(&terms(
        &price("calls", "1"),
        "2026-08-01",
        &format!("last_day = 2026-08-31\n{keys}"),
    ));
    office.import([calls("e1", quantity)]);
    assert_eq!(office.bill(), [INVOICE]);
    office
}

const MINIMUM: &str = "minimum = '100'";
const TENTH_OFF: &str = "discount = [{ percent = '10', first_day = 2026-01-01 }]";

#[test]
fn late_usage_under_the_minimum_makes_no_document_and_above_it_only_the_excess() {
    let office = invoiced(MINIMUM, 30);
    assert_eq!(items(&office.document(INVOICE)), ["calls 30.00", "minimum 70.00"]);
    office.import([calls("e2", 50)]);
    office.assert_settled();
    office.import([calls("e3", 45)]);
    assert_eq!(office.billed(), ["2026-08 follow_up 25.00"]);
    office.import([adjustment("a1", "e2", -50)]);
    assert_eq!(office.billed(), ["2026-08 credit_note 25.00"]);
    office.assert_settled();
}

#[test]
fn a_duplicate_is_at_stake_only_down_to_the_minimum() {
    let office = invoiced(MINIMUM, 70);
    office.import([calls("e2", 70)]);
    assert_eq!(office.alerts_after_a_run(), ["acme 2026-08 twin_events 40.00"]);
    office.confirm();
    office.assert_settled();
}

#[test]
fn a_minimum_that_was_given_up_does_not_come_back_as_late_usage_or_with_a_reissue() {
    let office = invoiced(MINIMUM, 30);
    office.credit(INVOICE, 2, "70.00", "").unwrap();
    office.issue();
    office.import([calls("e2", 20)]);
    office.assert_settled();
    office.reissue(INVOICE).unwrap();
    office.issue();
    assert_eq!(office.billed(), ["2026-08 invoice 30.00"]);
    office.assert_settled();
}

#[test]
fn a_minimum_is_prorated_and_due_without_usage() {
    let office = Office::having(&terms(
        &format!("minimum = '310'\n{}", price("calls", "1")),
        "2026-08-22",
        "",
    ));
    assert_eq!(items(&office.bill_one()), ["minimum 100.00"]);
}

#[test]
fn a_percentage_comes_off_before_the_minimum_and_an_amount_after_it() {
    let office = invoiced(&format!("{MINIMUM}\n{TENTH_OFF}"), 105);
    assert_eq!(items(&office.document(INVOICE)), ["calls 105.00", "calls -10.50", "minimum 5.50"]);
    let office = invoiced(
        &format!("{MINIMUM}\ndiscount = [{{ amount = '155', first_day = 2026-08-22 }}]"),
        30,
    );
    let lines = ["calls 30.00", "calls -30.00", "minimum 70.00", "minimum -20.00"];
    assert_eq!(items(&office.document(INVOICE)), lines);
}

#[test]
fn a_discount_for_some_days_is_rounded_once_even_on_half_a_cent() {
    for (amount, off) in
        [("100.30", "-5.02"), ("1.30", "-0.07"), ("2500.30", "-125.02"), ("10.30", "-0.52")]
    {
        let keys = "discount = [{ percent = '15', first_day = 2026-09-21 }]";
        let office = Office::having(&terms(&fee("platform", amount), "2026-09-01", keys));
        assert_eq!(office.on("2026-10-01").bill_one().lines[1].net.to_string(), off);
    }
}

#[test]
fn differences_take_their_discount_along() {
    let office = invoiced(TENTH_OFF, 100);
    office.import([calls("e2", 20)]);
    assert_eq!(items(&office.bill_one()), ["calls 20.00", "calls -2.00"]);
    office.import([adjustment("a1", "e1", -50)]);
    assert_eq!(office.billed(), ["2026-08 credit_note 18.00", "2026-08 credit_note 27.00"]);
    assert_eq!(items(&office.document("RK-2026-00002")), ["calls 30.00", "calls -3.00"]);
    office.assert_settled();
}

#[test]
fn a_quarter_off_three_seats_is_a_negative_quantity_and_one_row_in_datev() {
    let keys = "discount = [{ percent = '25', first_day = 2026-08-01 }]";
    let office = Office::having(&terms(&price("calls", "2790"), "2026-08-01", keys));
    office.import([calls("e1", 3)]);
    let invoice = office.bill_one();
    assert_eq!(totals(&invoice), "6277.50 + 1192.73 = 7470.23");
    assert_eq!(
        (&*invoice.lines[1].quantity, &*invoice.lines[1].rate.price.round_dp(1).to_string()),
        ("-1", "2092.5")
    );
    let rows = office.datev_rows("2026-08");
    assert!(rows.len() == 1 && rows[0].starts_with("7470,23;\"S\""), "{rows:?}");
}

#[test]
fn an_invoice_that_a_discount_brings_to_zero_has_no_row_in_datev() {
    let office = invoiced("discount = [{ percent = '100', first_day = 2026-08-01 }]", 30);
    assert_eq!(totals(&office.document(INVOICE)), "0.00 + 0.00 = 0.00");
    office.import([calls("e2", 100).of("alpen")]);
    office.bill();
    let rows = office.datev_rows("2026-08");
    assert!(rows.len() == 1 && rows[0].starts_with("100,00;"), "{rows:?}");
}
