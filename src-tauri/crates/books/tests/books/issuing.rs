//! Which drafts are issued, under which number, and on which day they are booked.

use einmal_books::drafts::DraftAction::{Discard, Release, Waive};
use einmal_books::finalize::{Finalize, Finalized};

use crate::harness::*;

fn issue_dated(office: &Office, day: &str) -> Result<Finalized> {
    let request = Finalize { date: Some(day.parse().unwrap()), ..Finalize::default() };
    office.books.finalize(&office.caller(), &request)
}

#[test]
fn a_draft_keeps_its_id_while_its_content_changes_and_is_issued_once() {
    let office = Office::open();
    office.import([calls("e1", 100)]);
    office.run();
    let id = office.draft().id;
    office.import([calls("e2", 5)]);
    office.run();
    assert_eq!(office.draft().id, id);
    assert_eq!(office.issue().issued, [INVOICE]);
    assert_eq!(office.bill(), NOTHING);
    assert_eq!(office.balances(None), ["1776 -19.95", "8400 -105.00", "10001 124.95"]);
}

#[test]
fn an_invoice_waits_for_its_month_and_its_late_window() {
    let office = Office::with(&company_with(r#"late_window = "48h""#));
    office.on("2026-08-20").import([calls("e1", 100)]);
    assert_eq!(office.bill(), NOTHING);
    let early = office.at("2026-09-02T21:59:59Z").issue();
    assert_eq!((early.issued.len(), early.held.len(), early.not_due), (0, 0, 1));

    let straggler = office.at("2026-09-02T22:00:01Z").import([calls("e2", 5)]);
    assert_eq!(outcomes(straggler.counts), "1 accepted");
    assert_eq!(office.bill(), [INVOICE]);
    let events = office.books.trace(&office.caller(), INVOICE, 1).unwrap().events;
    let marks: Vec<_> = events.iter().map(|it| (&*it.event.event_id, it.after_window)).collect();
    assert_eq!(marks, [("e1", false), ("e2", true)]);
}

#[test]
fn runs_on_both_sides_of_midnight_utc_make_one_invoice() {
    let office = Office::open();
    office.set_up(&plan("flat", &fee("platform", "100"))).unwrap();
    office.set_up(&contract("acme", &[("2027-02-01", "flat")], "")).unwrap();
    assert_eq!(office.at("2027-02-28T23:10:00Z").bill(), ["RE-2027-00001"]);
    assert_eq!(office.at("2027-03-01T00:10:00Z").bill(), NOTHING);
    assert_eq!(office.booked_on("RE-2027-00001"), "2027-02-28");
}

#[test]
fn a_held_draft_stops_no_other_and_can_be_released() {
    let office = Office::open();
    office.import([calls("e1", 50), calls("e2", 50), calls("e3", 9).of("alpen")]);
    office.run();
    let finalized = office.issue();
    assert_eq!((finalized.issued.len(), &*finalized.held[0].customer), (1, "acme"));
    assert!(finalized.held[0].reason.contains(&office.alert().id));
    office.decide(&office.draft(), Release).unwrap();
    assert_eq!(office.issue().issued, ["RE-2026-00002"]);
    office.confirm();
    assert_eq!(office.drafts(), ["acme 2026-08 credit_note 50.00"]);
}

#[test]
fn hold_above_lets_small_alerts_pass_whatever_their_sign() {
    let office = Office::open();
    office.set_up(&seller(r#"hold_above = "10""#)).unwrap();
    office.import([
        calls("e1", 50),
        calls("e1", 40),
        calls("e2", 50).of("alpen"),
        calls("e2", "60.01").of("alpen"),
    ]);
    assert_eq!(
        office.drafts_after_a_run(),
        ["acme 2026-08 invoice 50.00", "alpen 2026-08 invoice 50.00 held"]
    );
}

#[test]
fn missing_data_holds_a_draft_and_is_named() {
    let office = Office::open();
    office.set_up(&german("birke", 10003, "").replace("street = \"Ring 5\"\n", "")).unwrap();
    office.set_up(&contract("birke", &[("2026-08-01", "metered")], "")).unwrap();
    office.import([calls("e1", 5).of("birke")]);
    office.run();
    assert!(office.issue().held[0].reason.contains("street"));
    assert_refused(office.decide(&office.draft(), Release), Code::InvalidRequest, &["street"]);
    office.set_up(&german("birke", 10003, "")).unwrap();
    assert_eq!(office.bill(), [INVOICE]);
}

#[test]
fn a_draft_is_stale_once_a_run_would_draft_something_else() {
    let changes: [fn(&Office); 3] = [
        |office| drop(office.import([calls("e2", 5)])),
        |office| office.set_up(&plan("metered", &price("calls", "2"))).unwrap(),
        |office| office.set_up(&austrian("acme", 10001)).unwrap(),
    ];
    for change in changes {
        let office = Office::open();
        office.import([calls("e1", 100)]);
        office.run();
        change(&office);
        assert!(office.issue().held[0].reason.contains("stale"));
        assert_eq!(office.bill(), [INVOICE]);
    }
}

#[test]
fn a_conflict_that_came_after_the_run_holds_the_draft_but_a_repeat_does_not() {
    let office = Office::open();
    office.import([calls("e1", 100), calls("e2", 5).of("alpen")]);
    office.run();
    office.import([calls("e1", 90), calls("e2", 5).of("alpen")]);
    let finalized = office.issue();
    assert_eq!((finalized.issued.len(), &*finalized.held[0].customer), (1, "acme"));
}

#[test]
fn a_discarded_draft_takes_no_number_and_comes_back_with_the_next_run() {
    let office = Office::open();
    office.import([calls("e1", 100), calls("e2", 5).of("alpen")]);
    office.run();
    office.decide(&office.documents()[0], Discard).unwrap();
    assert_eq!(office.issue().issued, [INVOICE]);
    assert_eq!(office.document(INVOICE).customer, "alpen");
    assert_eq!(office.bill(), ["RE-2026-00002"]);
}

#[test]
fn a_waiver_absorbs_differences_of_its_own_sign_up_to_its_amount() {
    let office = Office::having_invoiced(100);
    office.import([calls("e2", 10)]);
    office.run();
    office.decide(&office.draft(), Waive).unwrap();
    office.assert_settled();
    office.import([adjustment("a1", "e2", -4)]);
    office.assert_settled();
    office.import([calls("e3", 7)]);
    assert_eq!(office.drafts_after_a_run(), ["acme 2026-08 follow_up 3.00"]);
    office.import([adjustment("a2", "e1", -20)]);
    assert_eq!(office.drafts_after_a_run(), ["acme 2026-08 credit_note 7.00"]);
}

#[test]
fn the_issue_date_is_not_in_the_future_before_the_last_number_or_in_a_closed_month() {
    let office = Office::having_invoiced(100);
    office.on("2026-10-05").import([calls("e2", 5).of("alpen")]);
    office.run();
    assert_refused(issue_dated(&office, "2026-10-06"), Code::InvalidDate, &["future"]);
    assert_refused(issue_dated(&office, "2026-09-02"), Code::InvalidDate, &[INVOICE]);
    office.close("2026-08", Some("Alpen can wait")).unwrap();
    office.close("2026-09", None).unwrap();
    assert_refused(issue_dated(&office, "2026-09-30"), Code::InvalidDate, &["closed"]);
    assert_eq!(issue_dated(&office, "2026-10-01").unwrap().issued, ["RE-2026-00002"]);
}

#[test]
fn documents_are_booked_in_the_month_of_supply_while_that_is_allowed() {
    let office = Office::having_invoiced(100);
    let booking_of = |event: Event| {
        office.import([event]);
        office.booked_on(&office.bill()[0])
    };
    assert_eq!(office.booked_on(INVOICE), "2026-08-31");
    office.on("2026-09-10");
    assert_eq!(booking_of(adjustment("a1", "e1", -10)), "2026-08-31");
    office.credit(INVOICE, 1, "1.00", "").unwrap();
    assert_eq!(office.booked_on(&office.issue().issued[0]), "2026-09-10", "a concession");

    office.import([calls("e2", 50).of("alpen")]);
    office.bill();
    office.on("2026-10-02");
    assert_eq!(booking_of(adjustment("a2", "e2", -10)), "2026-10-02", "in a later month");
    assert_eq!(booking_of(calls("e3", 6).of("alpen")), "2026-08-31", "a follow-up");
    office.close("2026-08", None).unwrap();
    assert_eq!(booking_of(calls("e4", 7).of("alpen")), "2026-10-02", "August is closed");
    assert_eq!(booking_of(adjustment("a3", "e4", -1)), "2026-10-02");
}
