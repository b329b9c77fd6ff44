//! The table reader alone: cells, numbers and times.

use std::ops::ControlFlow;

use einmal_billing::calendar::Calendar;
use einmal_formats::table::time::{Placed, Written};
use einmal_formats::table::{Fit, NumberStyle, Readings, Table, number};

#[test]
fn cells_come_back_as_the_csv_library_wrote_them() {
    let mut random = fastrand::Rng::with_seed(3);
    let pieces = ["a", "ü", "\"", ",", ";", "\t", " ", "1", "\n", "\r\n"];
    for separator in *b",;\t|" {
        // Line breaks in one column only: rows of mostly breaks and separators are taken for
        // the work of a stray quote.
        let mut cell = |column: usize| {
            let choice = pieces.len() - if column == 3 { 0 } else { 2 };
            format!("<{}>", (0..3).map(|_| pieces[random.usize(..choice)]).collect::<String>())
        };
        let rows: Vec<Vec<String>> = (0..2000).map(|_| (0..8).map(&mut cell).collect()).collect();
        let file = tempfile::NamedTempFile::new().unwrap();
        let mut writer = csv::WriterBuilder::new().delimiter(separator).from_path(&file).unwrap();
        writer.write_record("number b c d e f g h".split(' ')).unwrap();
        rows.iter().for_each(|row| writer.write_record(row).unwrap());
        drop(writer);

        let fit = |names: &[String]| if names[0] == "number" { Fit::Fully } else { Fit::Partly(0) };
        let table = Table::open(file.path(), None, fit).unwrap();
        let mut found = Vec::<Vec<String>>::new();
        table
            .read(|record| {
                assert_eq!(record.fault, None);
                found.push(record.cells.iter().map(|cell| cell.text.to_string()).collect());
                Ok(ControlFlow::Continue(()))
            })
            .unwrap();
        assert_eq!((table.separator(), found), (Some(separator.into()), rows));
    }
}

#[test]
fn a_number_tells_its_style_if_it_can() {
    use NumberStyle::{Comma, Point};
    use rust_decimal::dec;
    let cases = [
        ("-12", Readings::Plain(dec!(-12))),
        ("1 234", Readings::Plain(dec!(1234))),
        ("1.234", Readings::Either(dec!(1.234), dec!(1234))),
        ("-1,000", Readings::Either(dec!(-1000), dec!(-1))),
        ("0.234", Readings::Only(Point, dec!(0.234))),
        ("1234.567", Readings::Only(Point, dec!(1234.567))),
        ("1'234.50", Readings::Only(Point, dec!(1234.5))),
        ("1.234.567", Readings::Only(Comma, dec!(1234567))),
        ("\u{2212}1.234,5", Readings::Only(Comma, dec!(-1234.5))),
        ("2,5E+02", Readings::Only(Comma, dec!(250))),
    ];
    for (text, readings) in cases {
        assert_eq!(number::read(text), readings, "{text}");
    }
    for text in
        ["", "-", ".", "1.23.4", "1,2.3", "12 kg", "5%", "1_000", "--1", "NaN", "1e99", "1e-99"]
    {
        assert_eq!(number::read(text), Readings::None, "{text}");
    }
}

#[test]
fn a_time_is_the_same_however_it_is_spelled() {
    let place =
        |text| Some(Written::read(text).in_style(None)?.place(Calendar(chrono_tz::Europe::Berlin)));
    let spellings = [
        "2026-08-31T21:30:00Z",
        "2026-08-31t21:30:00.000z",
        "2026-08-31 21:30:00+00",
        "2026-08-31 21:30:00 UTC",
        "2026-08-31 21:30:00 +0000 UTC",
        "2026-08-31T16:00:00-05:30",
        "2026-08-31T23:30+02:00[Europe/Berlin]",
        "2026-08-31 22:30 Europe/London",
        "2026/8/31 23:30",
        "20260831T213000Z",
        "20260831233000",
        "31.08.2026 23:30",
        "31.8.26, 23:30 Uhr",
        "31.08.2026 23:30:00 MESZ",
        "8/31/2026 11:30 PM",
        "31-Aug-26 23:30",
        "31. August 2026 23:30",
        "Aug 31, 2026, 11:30:00 PM",
        "Mon, 31 Aug 2026 21:30:00 GMT",
        "1788211800",
        "1788211800,0",
        "1788211800000",
        "1788211800000000",
        "1788211800000000000",
    ];
    for text in spellings {
        assert_eq!(
            place(text),
            Some(Placed::Once("2026-08-31T21:30:00Z".parse().unwrap())),
            "{text}"
        );
    }
    assert_eq!(place("1788211800.25"), place("2026-08-31T21:30:00.250Z"));
    assert_eq!(place("8/31/2026 12:05 AM"), place("2026-08-31 00:05"));
    let unreadable = [
        "",
        "46265",
        "1,78821E+12",
        "2026-02-30",
        "31.08.",
        "26-08-24",
        "2026-08-31 24:00",
        "30:00.0",
        "2026-08-31 21:30 CST",
        "2026-08-31 13:30 PM",
        "2026-08-31T21:30:00+25:00",
        "2026-08",
    ];
    for text in unreadable {
        assert_eq!(place(text), None, "{text}");
    }
}
