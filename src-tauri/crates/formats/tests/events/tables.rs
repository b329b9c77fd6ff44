use einmal_formats::events::{DateOrder, Field, NumberStyle};

use super::*;

const HEADER: &str = "event_id,account_id,metric,occurred_at,quantity,corrects\n";
const GOOD: &str = "e1,a,m,2026-08-24T10:14:03Z,5,\n";

/// A table in which one column varies.
fn column(name: &str, values: &[&str]) -> String {
    let fixed =
        [("event_id", "e"), ("account_id", "a"), ("metric", "m"), ("occurred_at", "2026-08-24")];
    let (names, cells): (Vec<_>, Vec<_>) =
        fixed.into_iter().filter(|(fixed, _)| *fixed != name).unzip();
    let rows: String =
        values.iter().map(|value| format!("{};{value}\n", cells.join(";"))).collect();
    format!("{};{name}\n{rows}", names.join(";"))
}

fn times(read: &Read) -> Vec<String> {
    read.events().iter().map(|event| event.occurred_at.format("%F %R").to_string()).collect()
}

#[test]
fn any_row_of_a_column_settles_its_numbers() {
    assert_eq!(
        read(column("quantity", &["1.234", "7", "2,5", ""])).quantities(),
        ["1234", "7", "2.5", "none"]
    );
    assert_eq!(
        read(column("quantity", &["0.125", "1.234", "1,234"])).quantities(),
        ["0.125", "1.234", "1234"]
    );
}

#[test]
fn a_column_that_shows_no_style_or_both_is_a_question() {
    for values in [&["7", "1.234"][..], &["2,5", "1.234", "2.5"]] {
        let ReadError::AmbiguousNumbers { column, line, value } =
            refused(column("quantity", values))
        else {
            panic!()
        };
        assert_eq!((&*column, line, &*value), ("quantity", 3, "1.234"));
    }
    let comma = Options { numbers: Some(NumberStyle::Comma), ..Options::default() };
    assert_eq!(
        read_with(column("quantity", &["1.234"]), comma.clone()).unwrap().quantities(),
        ["1234"]
    );
    read_with(column("quantity", &["2.5"]), comma).unwrap().assert_rows(&[(2, "decimal mark")]);
}

#[test]
fn dates_are_settled_in_the_same_way() {
    let doubtful = column("occurred_at", &["03/04/2026 12:00"]);
    assert_eq!(refused(&doubtful).code(), "ambiguous_dates");
    let american = Options { dates: Some(DateOrder::MonthFirst), ..Options::default() };
    assert_eq!(times(&read_with(doubtful, american).unwrap()), ["2026-03-04 11:00"]);
    assert_eq!(
        times(&read(column("occurred_at", &["03/04/2026 12:00", "13/04/2026"]))),
        ["2026-04-03 10:00", "2026-04-12 22:00"]
    );
}

#[test]
fn a_change_of_the_clocks_is_never_passed_over_in_silence() {
    read(column("occurred_at", &["29.03.2026 02:30"])).assert_rows(&[(2, "change of the clocks")]);
    let twice = read(column("occurred_at", &["25.10.2026 02:30"]));
    assert_eq!(
        (times(&twice), twice.layout.repeated_hour),
        (vec!["2026-10-25 00:30".into()], true)
    );
}

#[test]
fn a_column_of_zones_counts() {
    let file = "account;metric;Datum;Uhrzeit;Zeitzone\na;m;31.08.2026;23:30;America/New_York\n";
    assert_eq!(times(&read(file)), ["2026-09-01 03:30"]);
}

#[test]
fn ids_stay_text_and_spoilt_ones_are_refused() {
    let ids = ["007", "7", "1.50", "12e45", "123456789012345678901"];
    assert!(read(column("event_id", &ids)).events().iter().map(|event| &event.id).eq(ids));
    read(column("event_id", &["1,23E+17", "1E+17"]))
        .assert_rows(&[(2, "spreadsheet"), (3, "spreadsheet")]);
    read(column("quantity", &["1,23E+12", "2,5E+02"]))
        .assert_rows(&[(2, "spreadsheet"), (3, "ok")]);
}

#[test]
fn properties_are_respelled_only_where_they_are_numbers() {
    let values = |name: &str, written: &[&str]| -> Vec<String> {
        let events = read(column(&format!("properties.{name}"), written)).events();
        events.iter().map(|event| event.properties.get(name).unwrap().into()).collect()
    };
    let written = ["1.234", "1,5", "007", "192.168.100.200", "1.2.3", "1,2,3", "WAHR", "1E-03"];
    assert_eq!(
        values("x", &written),
        ["1234", "1.5", "007", "192.168.100.200", "1.2.3", "1,2,3", "true", "0.001"]
    );
    assert_eq!(values("user_id", &["1.234", "1,5"]), ["1.234", "1,5"]);
    assert_eq!(refused(column("properties.x", &["1.234"])).code(), "ambiguous_numbers");
}

#[test]
fn a_column_that_might_be_the_id_or_quantity_is_asked_about() {
    for (header, field) in
        [("Beleg-Nr.", Field::EventId), ("Amount", Field::Quantity), ("GB", Field::Quantity)]
    {
        let file = format!("account_id,metric,occurred_at,{header}\na,m,2026-08-24,12\n");
        let ReadError::MissingColumns { missing, candidates, .. } = refused(&file) else {
            panic!()
        };
        assert!(missing.contains(&field.name().into()) && candidates.contains(&header.into()));
        let answer = |name: &str| {
            let columns = [(field, name.into())].into();
            read_with(&file, Options { columns, ..Options::default() })
        };
        assert_eq!(answer(header).unwrap().layout.columns[&field], header);
        assert_eq!(answer("no such column").unwrap_err().code(), "missing_columns");
    }
    let none = Options { columns: [(Field::Quantity, String::new())].into(), ..Options::default() };
    assert_eq!(read_with(column("status", &["200"]), none).unwrap().quantities(), ["none"]);
    assert_eq!(
        refused(format!("{}{GOOD}", HEADER.replace("corrects", "Quantity"))).code(),
        "missing_columns"
    );
    assert_eq!(refused(GOOD.repeat(3)).code(), "missing_columns");
}

#[test]
fn slipped_cells_are_rejected() {
    let rows = [
        GOOD.replace(",5,", ",1,5,"),
        GOOD.replace(",a,", ","),
        GOOD.replace('\n', ",,\n"),
        ",,,\n".into(),
    ];
    read(format!("{HEADER}{}", rows.concat())).assert_rows(&[
        (2, "number with a comma"),
        (3, "the row has 5"),
        (4, "ok"),
    ]);
}

#[test]
fn a_stray_quote_swallows_no_rows() {
    let (opens, closes) = (GOOD.replace(",a,", ",\"a,"), GOOD.replace(",a,", ",a\","));
    for last in [GOOD, &closes, &GOOD.replace(",m,", ",\"m\",")] {
        read(format!("{HEADER}{opens}{GOOD}{last}")).assert_rows(&[
            (2, "quotation mark"),
            (3, "ok"),
            (4, "ok"),
        ]);
    }
    read(column("note", &["\"two\nlines\"", "5\" disk"])).assert_rows(&[(2, "ok"), (4, "ok")]);
}

#[test]
fn joined_files_need_the_same_header() {
    read(format!("{HEADER}{GOOD}\u{feff}{HEADER}{GOOD}")).assert_rows(&[(2, "ok"), (4, "ok")]);
    let swapped = HEADER.replace("event_id,account_id", "account_id,event_id");
    assert!(refused(format!("{HEADER}{GOOD}{swapped}{GOOD}")).to_string().contains("second table"));
    assert!(refused(format!("{GOOD}{HEADER}{GOOD}")).to_string().contains("above the header"));
}

#[test]
fn only_a_real_total_is_skipped() {
    let found = read(format!("{HEADER},Total,m,soon,5,\n,Total,m,2026-08-24,5,\nTotal,,,,10,\n"));
    found.assert_rows(&[(2, "not a date"), (3, "ok")]);
    assert_eq!(found.layout.totals, [4]);
}

#[test]
fn the_first_umlaut_may_come_late() {
    let text = format!("{HEADER}{}{}", GOOD.repeat(20_000), GOOD.replace(",a,", ",Müller,"));
    for encoding in [encoding_rs::UTF_8, encoding_rs::WINDOWS_1252] {
        let found = read(encoding.encode(&text).0);
        assert_eq!(found.events()[20_000].account, "Müller");
        assert_eq!(found.layout.encoding.unwrap(), encoding.name());
    }
}

#[test]
fn rejected_rows_are_extracted_as_written() {
    let bad = "e2,\"a\",m,soon,5,\n";
    let extract = extract(format!("Usage\r\n{HEADER}{GOOD}\n{bad}{GOOD}"), &[1]);
    assert_eq!((extract.extension, extract.text), ("csv", format!("{HEADER}{bad}")));
}
