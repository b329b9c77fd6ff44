use einmal_formats::events::{Field, read_form, read_json};

use super::*;

const GOOD: &str =
    r#"{"event_id":"e1","account_id":"a","metric":"m","occurred_at":"2026-08-24T10:14:03Z"}"#;

fn with(members: &str) -> String {
    GOOD.replace('}', &format!(",{members}}}"))
}

fn request(body: &str) -> Read {
    let rows = read_json(body.as_bytes(), &context(Options::default())).expect("a JSON body");
    Read { rows, layout: Layout::default() }
}

#[test]
fn numbers_keep_every_digit() {
    let written =
        ["1234567890.123456789", "2.5e2", "\"1.234\"", "1E-7", "null", "\"\"", "0", "-0.0"];
    let file = written.map(|number| with(&format!("\"quantity\":{number}"))).join("\n");
    assert_eq!(
        read(file).quantities(),
        ["1234567890.123456789", "250", "1.234", "0.0000001", "none", "none", "0", "0"]
    );
}

#[test]
fn each_rule_rejects_its_row_alone() {
    let deep = format!("\"properties\":{}1{}", "{\"a\":".repeat(12), "}".repeat(12));
    let cases = [
        (with(r#""tenant_id":"other""#), "not these books' tenant"),
        (with(r#""quantity":-1"#), "negative"),
        (with(r#""corrects":"e0""#), "a correction needs one"),
        (with(r#""corrects":"e1","quantity":1"#), "the event itself"),
        (with(r#""quantity":1e15"#), "too large"),
        (with(r#""quantity":"1,5""#), "decimal mark"),
        (with(r#""quantity":true"#), "not a number"),
        (with(r#""quantity":0.12345678901234567890123456789012"#), "28 digits"),
        (with(r#""quantity":1,"quantity":2"#), "given twice"),
        (with(r#""quantit\u0079":1,"quantity":null"#), "given twice"),
        (with(r#""properties":{"a.b":1,"a":{"b":2}}"#), "given twice"),
        (with(r#""properties":{"a":1},"properties":{"b":1}"#), "given twice"),
        (with(r#""properties":{"a":"\u0000"}"#), "NUL"),
        (with(r#""properties":7"#), "not a JSON object"),
        (with(r#""amount":5"#), "unclear whether \"amount\""),
        (with(&deep), "nest over 8"),
        (with(&format!("\"properties\":{{\"a\":{:?}}}", [1; 201])), "over 200 properties"),
        (with(&format!("\"note\":\"{}\"", "x".repeat(200_000))), "longer than 64 KB"),
        (GOOD.replace("e1", "e\\u0000"), "control character"),
        (GOOD.replace("e1", "\\ud800"), "no character"),
        (GOOD.replace("e1", &"é".repeat(128)), "255 bytes"),
        (GOOD.replace("\"e1\"", "1.23e17"), "whole number"),
        (GOOD.replace("event_id", "evt_id"), "unclear whether \"evt_id\""),
        (GOOD.replace("2026", "1999"), "outside the years"),
        (GOOD.replace("2026-08-24T", "03/04/2026 "), "day or the month first"),
        (GOOD.replace("\"a\"", "null"), "account_id is missing"),
        (GOOD.replace("\"2026-08-24T10:14:03Z\"", "null"), "occurred_at is missing"),
        (GOOD[..40].into(), "breaks off"),
        (GOOD.replace('}', ",\"properties\":"), "breaks off"),
        (format!("{GOOD},\"quantity\":5}}"), "malformed"),
        ("[INFO] started".into(), "not a JSON object"),
    ];
    for (row, reason) in cases {
        read(format!("{GOOD}\n{row}\n\n{GOOD}")).assert_rows(&[(1, "ok"), (2, reason), (4, "ok")]);
    }
    let adjustment = with(r#""tenant_id":"acme","corrects":"e0","quantity":-20,"attempt":2"#);
    assert_eq!(read(adjustment).quantities(), ["-20"]);
}

#[test]
fn a_rejection_names_event_and_field() {
    let rows = read(GOOD.replace('{', "{\"quantity\":\"many\",")).rows;
    let rejection = rows[0].event.clone().unwrap_err();
    assert_eq!(
        (rejection.event_id.as_deref(), rejection.field.as_deref()),
        (Some("e1"), Some("quantity"))
    );
}

#[test]
fn a_bad_item_spoils_neither_an_array_nor_pretty_printed_neighbours() {
    let (bad, long) =
        (with("\"quantity\":NaN"), with(&format!("\"a\":\"{}\"", "]".repeat(200_000))));
    read(format!("[\n{GOOD},\n{bad},null,\n{long},{GOOD}\n]")).assert_rows(&[
        (2, "ok"),
        (3, "malformed"),
        (3, "not a JSON object"),
        (4, "longer"),
        (4, "ok"),
    ]);
    let pretty = |row: &str| row.replace(',', ",\n  ").replace('{', "{\n  ").replace('}', "\n}\n");
    read([GOOD, &bad, GOOD].map(pretty).concat()).assert_rows(&[
        (1, "ok"),
        (7, "malformed"),
        (14, "ok"),
    ]);
    read(format!("Z\"}}\n{GOOD}{GOOD}")).assert_rows(&[
        (1, "not a JSON object"),
        (2, "ok"),
        (2, "ok"),
    ]);
}

#[test]
fn a_list_that_is_cut_off_or_qualified_from_outside_is_refused() {
    for cut in [format!("[{GOOD},{GOOD}"), format!("[{GOOD},"), format!("{{\"events\":[{GOOD}]")] {
        assert_eq!(refused(cut).code(), "damaged_file");
    }
    assert_eq!(
        refused(format!("{{\"events\":[{GOOD}],\"source\":\"x\"}}")).code(),
        "unrecognised_file"
    );
    assert_eq!(
        refused(format!("{{\"source\":\"x\",\"events\":[{GOOD}]}}")).code(),
        "missing_columns"
    );
}

#[test]
fn one_bad_byte_does_not_change_the_encoding_of_the_rest() {
    let umlaut = GOOD.replace("e1", "ü");
    let latin = encoding_rs::WINDOWS_1252.encode(&umlaut).0;
    let found = read([&latin[..], b"\n", umlaut.as_bytes()].concat());
    found.assert_rows(&[(1, "not UTF-8"), (2, "ok")]);
    assert_eq!(found.rows[1].event.as_ref().unwrap().id, "ü");
}

#[test]
fn unknown_keys_are_a_question_that_options_answer() {
    let file = r#"{"org":"a","metric":"m","at":1790000000123,"properties":{"n":2,"k":"x"}}"#;
    assert_eq!(refused(file).code(), "missing_columns");
    let columns =
        [(Field::AccountId, "org"), (Field::OccurredAt, "at"), (Field::Quantity, "properties.n")];
    let columns = columns.map(|(field, name)| (field, name.into())).into();
    let found =
        read_with(file, Options { columns, source: Some("crm".into()), ..Options::default() })
            .unwrap();
    let event = &found.events()[0];
    assert_eq!([&event.id, &event.account, &event.source], ["", "a", "crm"]);
    assert_eq!((found.quantities(), event.properties.get("n")), (vec!["2".into()], None));
    assert!(found.layout.missing_ids);
}

#[test]
fn only_requests_of_some_shapes_are_timed_on_arrival() {
    let cloud = r#"{"specversion":"1.0","id":"1","source":"s","type":"m","subject":"a"}"#;
    let lago = r#"{"event":{"transaction_id":"1","external_subscription_id":"a","code":"m"}}"#;
    for body in [cloud, lago] {
        let event = &request(body).events()[0];
        assert!(event.timed_on_arrival && event.occurred_at == context(Options::default()).now);
        read(body).assert_rows(&[(1, "is missing")]);
    }
    request(r#"[{"account_id":"a","metric":"m"}]"#).assert_rows(&[(1, "occurred_at is missing")]);
    request(r#"{"events":[]}"#).assert_rows(&[]);
    assert!(read_json(&GOOD.as_bytes()[..40], &context(Options::default())).is_err());
}

#[test]
fn a_form_is_the_same_event_as_its_json() {
    let form = "identifier=007&timestamp=1785752043&event_name=api_requests&payload%5Bvalue%5D=250\
                &payload[stripe_customer_id]=acc_4821&payload[city]=M%C3%BCnchen&payload[load][peak]=1.5";
    let event =
        |form: &str| read_form(form.as_bytes(), &context(Options::default())).unwrap().event;
    assert_eq!(event(form).unwrap(), read(sample("clean.jsonl")).events()[0]);
    assert!(event(&form.replace("timestamp", "other")).unwrap().timed_on_arrival);
    assert!(event(&format!("{form}&payload[value]=1")).unwrap_err().reason.contains("twice"));
}
