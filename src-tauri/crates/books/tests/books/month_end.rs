//! Closing a month and sending it to DATEV.

use einmal_books::export::Exported;

use crate::harness::*;

fn export(office: &Office, period: &str, folder: &str) -> Result<Exported> {
    office.books.export_datev(&office.caller(), month(period), &office.folder.path().join(folder))
}

fn contents(exported: &Exported) -> Vec<Vec<u8>> {
    exported.files.iter().map(|path| std::fs::read(path).unwrap()).collect()
}

#[test]
fn closing_runs_the_month_and_is_refused_for_what_is_left_unless_there_is_a_reason() {
    for (leftover, cause) in [
        (calls("e2", 5), "draft"),
        (calls("e1", 90), "alert"),
        (calls("e2", 5).of("nobody"), "unassigned"),
    ] {
        let office = Office::having_invoiced(100);
        office.import([leftover]);
        assert_refused(office.close("2026-08", None), Code::CloseRefused, &[cause]);
        assert_refused(office.close("2026-08", Some(" ")), Code::InvalidRequest, &["reason"]);
        office.close("2026-08", Some("the adviser is waiting")).unwrap();
        let entry = office.books.audit_log(None, 1).unwrap().remove(0);
        assert_eq!(
            [entry.actor, entry.action, entry.detail],
            ["anna", "close", "the adviser is waiting"]
        );
    }
}

#[test]
fn no_reason_closes_a_running_month_or_skips_an_open_one() {
    let office = Office::having_invoiced(100);
    office.at("2026-09-30T21:59:59Z");
    assert_refused(office.close("2026-09", Some("early")), Code::CloseRefused, &["not over"]);
    office.at("2026-09-30T22:00:00Z");
    assert_refused(office.close("2026-09", Some("hurry")), Code::CloseRefused, &["2026-08"]);
    for period in ["2026-08", "2026-09", "2026-08"] {
        office.close(period, None).unwrap();
    }
}

#[test]
fn empty_earlier_months_close_with_a_later_one() {
    let office = Office::open();
    office.on("2026-11-03").import([calls("e1", 100).at("2026-10-10T12:00:00Z")]);
    office.bill();
    office.close("2026-10", None).unwrap();
    office.import([calls("e2", 5)]);
    assert_eq!(office.booked_on(&office.bill()[0]), "2026-11-03");
}

#[test]
fn only_a_closed_month_is_exported() {
    let office = Office::having_invoiced(100);
    assert_refused(export(&office, "2026-08", "out"), Code::MonthOpen, &["2026-08"]);
    office.close("2026-08", None).unwrap();
    let exported = export(&office, "2026-08", "out").unwrap();
    let batch = String::from_utf8_lossy(&contents(&exported)[0]).into_owned();
    let rows: Vec<Vec<_>> = batch.lines().skip(2).map(|row| row.split(';').collect()).collect();
    assert_eq!(rows.len(), 1);
    let fields = [0, 1, 6, 7, 8, 9, 10].map(|column| rows[0][column].trim_matches('"'));
    assert_eq!(fields, ["119,00", "S", "10001", "8400", "", "3108", INVOICE]);
}

#[test]
fn a_second_export_is_the_same_byte_for_byte_and_says_when_the_first_was_made() {
    let office = Office::having_invoiced(100);
    office.close("2026-08", None).unwrap();
    let (first, then) = (export(&office, "2026-08", "first").unwrap(), office.caller().now);
    let august = office.balances(Some("2026-08"));

    office.on("2026-09-20").import([adjustment("a1", "e1", -10), calls("e2", 5).of("alpen")]);
    office.set_up(&german("acme", 10001, "").replace("Ring 5", "Markt 1")).unwrap();
    assert_eq!(office.bill().len(), 2);

    let second = export(&office, "2026-08", "second").unwrap();
    assert_eq!((first.first_exported_at, second.first_exported_at), (None, Some(then)));
    assert_eq!((first.files.len(), contents(&first)), (2, contents(&second)));
    assert_eq!(office.balances(Some("2026-08")), august);
}
