//! Manual credits, cancellations, and how they meet the credits that a run drafts.

use einmal_books::drafts::DraftAction::{self, Discard, Offset, Release, Waive};

use crate::harness::*;

#[test]
fn a_manual_credit_is_a_concession_that_no_run_bills_again() {
    let office = Office::having_invoiced(100);
    assert_eq!(totals(&office.credit(INVOICE, 1, "30.00", "").unwrap()), "30.00 + 5.70 = 35.70");
    assert_eq!(office.issue().issued, ["RK-2026-00001"]);
    office.assert_settled();
    office.import([calls("e2", 5)]);
    assert_eq!(office.drafts_after_a_run(), ["acme 2026-08 follow_up 5.00"]);
}

#[test]
fn the_same_request_gives_the_same_credit_even_once_it_is_issued() {
    let office = Office::having_invoiced(100);
    let credit = |key: &str| office.credit(INVOICE, 1, "10.00", key).unwrap().id;
    let (plain, keyed) = (credit(""), credit("ticket-7"));
    assert_ne!(plain, keyed);
    assert_eq!(office.issue().issued.len(), 2);
    assert_eq!((credit(""), credit("ticket-7")), (plain, keyed));
    assert_refused(
        office.credit(INVOICE, 1, "11.00", "ticket-7"),
        Code::CorrectionRefused,
        &["another credit", INVOICE],
    );
    office.assert_settled();
}

#[test]
fn a_manual_credit_never_exceeds_what_stands_of_its_line() {
    let office = Office::having_invoiced(100);
    let first = office.credit(INVOICE, 1, "60.00", "").unwrap();
    for (line, amount) in [(1, "40.01"), (1, "0.00"), (1, "-5.00"), (0, "1.00"), (2, "1.00")] {
        assert_refused(office.credit(INVOICE, line, amount, ""), Code::CorrectionRefused, &[]);
    }
    office.decide(&first, Discard).unwrap();
    office.credit(INVOICE, 1, "100.00", "").unwrap();
    let note = office.issue().issued.remove(0);
    assert_refused(office.credit(&note, 1, "1.00", ""), Code::CorrectionRefused, &[]);
    assert_refused(office.credit("RE-2026-00099", 1, "1.00", ""), Code::NotFound, &[]);
}

#[test]
fn the_vat_of_several_credits_adds_up_to_the_invoices() {
    let office = Office::having_invoiced("30.06");
    let credits = ["a", "b", "c"].map(|key| {
        office.credit(INVOICE, 1, "10.02", key).unwrap();
        office.document(&office.issue().issued[0]).tax.to_string()
    });
    assert_eq!(credits, ["1.90", "1.91", "1.90"]);
    assert_eq!(office.balances(None), ["1776 0.00", "8400 0.00", "10001 0.00"]);
}

#[test]
fn a_drafted_credit_corrects_the_newest_invoice_first() {
    let office = Office::having_invoiced(100);
    office.import([calls("e2", 10)]);
    office.bill();
    office.import([adjustment("a1", "e1", -25)]);
    let notes = office.bill().into_iter().map(|number| office.document(&number));
    let notes: Vec<_> = notes.map(|it| format!("{} of {}", it.net, it.corrects.unwrap())).collect();
    assert_eq!(notes, ["10.00 of RE-2026-00002", "15.00 of RE-2026-00001"]);
}

/// Of 100.00, `by_hand` is credited, and then the sender takes back 50.00.
fn refunded_twice(by_hand: &str) -> Office {
    let office = Office::having_invoiced(100);
    office.credit(INVOICE, 1, by_hand, "").unwrap();
    office.issue();
    office.import([adjustment("a1", "e1", -50)]);
    office.run();
    office
}

fn credited_after(by_hand: &str, action: DraftAction) -> Vec<String> {
    let office = refunded_twice(by_hand);
    office.decide(&office.draft(), action).unwrap();
    let nets = office.bill().iter().map(|it| office.document(it).net.to_string()).collect();
    office.assert_settled();
    nets
}

#[test]
fn a_drafted_credit_on_top_of_a_manual_one_is_held_and_shrinks_to_what_stands() {
    assert_eq!(refunded_twice("20.00").drafts(), ["acme 2026-08 credit_note 50.00 held"]);
    assert_eq!(refunded_twice("80.00").drafts(), ["acme 2026-08 credit_note 20.00 held"]);
}

#[test]
fn it_is_released_in_full_or_waived() {
    assert_eq!(credited_after("20.00", Release), ["50.00"]);
    assert_eq!(credited_after("20.00", Waive), NOTHING);
}

#[test]
fn offsetting_credits_only_the_excess() {
    assert_eq!(credited_after("20.00", Offset), ["30.00"]);
    assert_eq!(credited_after("50.00", Offset), NOTHING);
    assert_eq!(credited_after("80.00", Offset), NOTHING);
}

#[test]
fn a_cancellation_takes_what_still_stands_and_is_not_billed_again() {
    let office = Office::having_invoiced("100.03");
    office.credit(INVOICE, 1, "10.02", "").unwrap();
    office.issue();
    let cancellation = office.cancel(INVOICE).unwrap();
    assert_eq!(totals(&cancellation), "90.01 + 17.11 = 107.12");
    office.issue();
    assert_eq!(office.cancel(INVOICE).unwrap().id, cancellation.id);
    assert_refused(office.reissue(INVOICE), Code::CorrectionRefused, &[]);
    assert_refused(office.credit(INVOICE, 1, "0.01", ""), Code::CorrectionRefused, &[]);
    assert_eq!(office.balances(None), ["1776 0.00", "8400 0.00", "10001 0.00"]);
    office.import([adjustment("a1", "e1", -40)]);
    office.assert_settled();
}

#[test]
fn a_reissue_frees_the_units_and_carries_concessions_over() {
    let office = Office::having_invoiced(100);
    office.credit(INVOICE, 1, "30.00", "").unwrap();
    office.issue();
    office.import([calls("e2", 5)]);
    assert_eq!(office.reissue(INVOICE).unwrap().net.to_string(), "70.00");
    office.assert_checks_pass();
    assert_eq!(office.issue().issued, ["RK-2026-00002"]);
    assert_eq!(office.drafts_after_a_run(), ["acme 2026-08 invoice 75.00"]);
    office.issue();
    office.assert_settled();
}

#[test]
fn a_reissue_does_not_bill_again_what_a_follow_up_billed() {
    let office = Office::having_invoiced(100);
    office.import([calls("e2", 5)]);
    office.bill();
    office.reissue(INVOICE).unwrap();
    office.issue();
    assert_eq!(office.drafts_after_a_run(), ["acme 2026-08 invoice 100.00"]);
    office.issue();
    office.assert_settled();
}

#[test]
fn a_reissue_is_booked_with_its_cancellation() {
    for (day, booked) in [("2026-09-10", "2026-08-31"), ("2026-10-10", "2026-10-10")] {
        let office = Office::having_invoiced(100);
        office.on(day).reissue(INVOICE).unwrap();
        assert_eq!(office.booked_on(&office.issue().issued[0]), booked);
        assert_eq!(office.booked_on(&office.on("2026-10-12").bill()[0]), booked);
    }
}

#[test]
fn a_correction_keeps_its_invoices_tax_status() {
    let office = Office::open();
    office.import([calls("e1", "128.38").of("alpen")]);
    office.bill();
    assert_eq!(office.balances(None), ["8336 -128.38", "10002 128.38"]);
    let moved = office.file("toml", &german("alpen", 10002, ""));
    office.books.apply_setup(&office.caller(), &moved, Some("moved to Cologne")).unwrap();
    assert_eq!(totals(&office.cancel(INVOICE).unwrap()), "128.38 + 0.00 = 128.38");
    office.issue();
    assert_eq!(office.balances(None), ["8336 0.00", "10002 0.00"]);
}

#[test]
fn a_difference_after_a_credit_by_hand_states_true_prices() {
    let office = Office::having_invoiced(100);
    office.credit(INVOICE, 1, "30", "").unwrap();
    office.issue();
    office.import([adjustment("a1", "e1", -50)]);
    office.run();
    office.decide(&office.draft(), Offset).unwrap();
    assert_eq!(
        office.draft().lines[0].note.as_deref().unwrap(),
        "Bisher berechnet: 100,00 EUR. Geschuldet: 50,00 EUR für 50. Grund: berichtigte Nutzung. \
         Anderweitig ausgeglichen: 30,00 EUR."
    );
}
