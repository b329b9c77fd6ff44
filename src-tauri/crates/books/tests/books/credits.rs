//! Every extent of a credit, its preview, adjustments by hand and disputes.

use einmal_books::adjust::{Adjust, Adjusted};
use einmal_books::billing::decision::{Correction, Extent};
use einmal_books::correct::Correct;

use crate::harness::*;

/// A fee of 50.00 and 100 calls, each with a tenth off on the line after it: 135.00.
fn discounted() -> Office {
    let keys = "last_day = 2026-08-31\ndiscount = [{ percent = '10', first_day = 2026-08-01 }]";
    let office =
        Office::having(&terms(&(fee("platform", "50") + &price("calls", "1")), "2026-08-01", keys));
    office.import([calls("e1", 100)]);
    office.bill();
    office
}

fn credit(line: Option<usize>, extent: &str) -> Correction {
    let extent = match extent.split_once(' ') {
        Some((number, "%")) => Extent::Percent(number.parse().unwrap()),
        Some((number, "units")) => Extent::Quantity(number.parse().unwrap()),
        Some((number, _)) => Extent::Amount(number.parse().unwrap()),
        None => Extent::Rest,
    };
    Correction::Credit { line, extent }
}

#[test]
fn each_extent_credits_its_share_and_a_cancellation_takes_exactly_the_rest() {
    for (line, extent, expected) in [
        (Some(3), "all", "100.00 -10.00"),
        (Some(3), "30 units", "30.00 -3.00"),
        (Some(1), "50 %", "25.00 -2.50"),
        (Some(3), "90.00 EUR", "90.00"),
        (None, "10 %", "5.00 -0.50 10.00 -1.00"),
        (None, "27.00 EUR", "10.00 -1.00 20.00 -2.00"),
        (None, "all", "50.00 -5.00 100.00 -10.00"),
    ] {
        let office = discounted();
        office.correct(INVOICE, credit(line, extent), "Kulanz", "").unwrap();
        let note = office.bill_one();
        let nets: Vec<_> = note.lines.iter().map(|it| it.net.to_string()).collect();
        assert_eq!(nets.join(" "), expected);
        office.assert_settled();
        assert_eq!(office.cancel(INVOICE).is_ok(), (line, extent) != (None, "all"));
        office.issue();
        assert_eq!(office.balances(None), ["1776 0.00", "8400 0.00", "10001 0.00"]);
        office.assert_settled();
    }
}

#[test]
fn no_extent_credits_more_than_was_paid_or_less_than_a_cent() {
    let office = discounted();
    let on_lines = [
        (3, "101 units"),
        (3, "-1 units"),
        (3, "0.001 units"),
        (3, "101 %"),
        (3, "90.01 EUR"),
        (4, "all"),
        (4, "-50 %"),
    ];
    let on_all =
        ["1 units", "100.1 %", "-5 %", "0 %", "135.01 EUR", "-1.00 EUR"].map(|it| (None, it));
    for (line, extent) in on_lines.map(|(line, it)| (Some(line), it)).into_iter().chain(on_all) {
        let answer = office.correct(INVOICE, credit(line, extent), "Kulanz", "");
        assert_refused(answer, Code::CorrectionRefused, &[]);
    }
    office.assert_settled();
}

#[test]
fn a_preview_shows_what_issuing_would_do_and_keeps_nothing() {
    let office = Office::having_invoiced("30.06");
    office.credit(INVOICE, 1, "10.02", "").unwrap();
    office.issue();
    let correction = credit(Some(1), "10.02 EUR");
    let correct = Correct {
        number: INVOICE.into(),
        correction,
        reason: "Ausfall".into(),
        cause: None,
        key: None,
    };
    let preview =
        office.books.preview_correction(&office.on("2026-10-05").caller(), &correct).unwrap();
    let gross = [preview.standing.billed, preview.standing.credited, preview.standing.remaining]
        .map(|it| it.gross.to_string());
    assert_eq!(gross, ["35.77", "11.92", "11.92"]);
    assert_eq!((preview.vat_month, preview.pages.len()), (Some(month("2026-10")), 1));
    let postings =
        preview.draft.postings.iter().map(|it| format!("{} {}", it.account, it.debit - it.credit));
    assert_eq!(postings.collect::<Vec<_>>(), ["10001 -11.93", "8400 10.02", "1776 1.91"]);
    office.assert_settled();
    office.books.correct(&office.caller(), &correct).unwrap();
    assert_eq!(totals(&office.bill_one()), totals(&preview.draft.document));
}

fn adjust(office: &Office, event: &str, by: i32, key: Option<&str>) -> Result<Adjusted> {
    let (event_id, reason, key) = (event.into(), "miscounted".into(), key.map(Into::into));
    let adjust = Adjust { event_id, source: None, account: None, by: by.into(), reason, key };
    office.books.adjust(&office.caller(), &adjust)
}

#[test]
fn an_adjustment_by_hand_drafts_its_correction_once() {
    let office = Office::having_invoiced(100);
    let first = adjust(&office, "e1", -30, None).unwrap();
    let note = "Bisher berechnet: 100,00 EUR für 100. Geschuldet: 70,00 EUR für 70. Grund: berichtigte Nutzung.";
    let line = &first.drafts[0].lines[0];
    assert_eq!((&*line.quantity, line.note.as_deref()), ("30", Some(note)));
    assert!(adjust(office.on("2026-09-04"), "e1", -30, None).unwrap().already_done);
    assert_eq!(office.billed(), ["2026-08 credit_note 30.00"]);

    adjust(&office, "e1", 5, Some("ticket")).unwrap();
    assert_refused(adjust(&office, "e1", 6, Some("ticket")), Code::CorrectionRefused, &["key"]);
    assert_refused(adjust(&office, &first.event_id, 1, None), Code::CorrectionRefused, &["e1"]);
    assert_refused(adjust(&office, "e9", 1, None), Code::NotFound, &["e9"]);
    assert_refused(adjust(&office, "e1", 0, None), Code::InvalidRequest, &["zero"]);
    assert_eq!(office.billed(), ["2026-08 follow_up 5.00"]);
    office.import([calls("e1", 3).sent_by("backup").on("08-20")]);
    assert_refused(adjust(&office, "e1", 1, None), Code::CorrectionRefused, &["backup", "gateway"]);
}

#[test]
fn an_adjustment_by_hand_reaches_a_quantity_in_a_property() {
    let office = Office::with(&company_with("quantity_from = 'minutes'"));
    office.import([calls("e1", 0).without("quantity").property("minutes", 40)]);
    adjust(&office, "e1", -15, None).unwrap();
    assert_eq!(office.billed(), ["2026-08 invoice 25.00"]);
}

#[test]
fn a_difference_says_why_in_the_customers_language() {
    let office = Office::having(&german("acme", 10001, "language = 'en'"));
    office.import([calls("e1", 1000)]);
    office.bill();
    let note = || office.bill_one().lines[0].note.clone().unwrap();
    let late = office.import([calls("e2", 5)]);
    let expected = "Billed so far: 1,000.00 EUR for 1,000. Owed: 1,005.00 EUR for 1,005. Reason: usage reported late.";
    assert_eq!(note(), expected);
    office.withdraw(&late);
    assert!(note().ends_with("usage recorded in error."));
}

#[test]
fn a_dispute_shows_its_note_until_it_is_settled_and_changes_nothing_else() {
    let office = Office::having_invoiced(100);
    let dispute =
        |number, disputed| office.books.dispute(&office.caller(), number, disputed, "by letter");
    for disputed in [true, true, false, true] {
        dispute(INVOICE, disputed).unwrap();
        assert_eq!(office.document(INVOICE).dispute.as_deref(), disputed.then_some("by letter"));
        office.assert_settled();
    }
    office.cancel(INVOICE).unwrap();
    office.issue();
    assert_refused(
        dispute("RK-2026-00001", true),
        Code::InvalidRequest,
        &["not an issued invoice"],
    );
}

#[test]
fn adjusting_a_level_by_hand_redrafts_the_later_months() {
    let office = Office::having(&metric("calls", "time_weighted", ""));
    office.import([calls("e1", 10).at("2026-07-31T22:00:00Z")]);
    office.run();
    adjust(&office, "e1", -4, None).unwrap();
    assert_eq!(office.drafts(), ["acme 2026-08 invoice 6.00", "acme 2026-09 invoice 6.00"]);
    office.assert_checks_pass();
}
