//! Credits, cancellations, adjustments and disputes.

use serde_json::{Value, json};

use crate::office::{Office, event, pick};

/// RE-2026-00001 has the fee of 99.00, then 1,000 free requests, then 2,000 at 0.02.
fn invoiced_with_usage() -> Office {
    let office = Office::set_up();
    office.write("usage.jsonl", &event("e1", "acc_4821", 3000));
    office.json("import events usage.jsonl", 0);
    office.json("run 2026-08", 0);
    office.json("finalize --date 2026-09-03", 0);
    office
}

#[test]
fn corrections_are_drafted_once() {
    let office = Office::invoiced();
    let credit = "credit RE-2026-00001 --line 1 --amount 10.02 --reason goodwill";
    let draft = office.json(credit, 0);
    assert_eq!(
        pick(&draft, "kind status net gross"),
        json!(["credit_note", "draft", "10.02", "11.92"])
    );
    assert_eq!(office.json(credit, 0)["id"], draft["id"]);
    let discard = format!("drafts discard {} --reason mistake", draft["id"].as_str().unwrap());
    assert_eq!(office.json(&discard, 0), Value::Null);

    let cancellation = office.json("cancel RE-2026-00001 --reason address --reissue", 0);
    assert_eq!(pick(&cancellation, "kind gross"), json!(["cancellation", "117.81"]));
    office.json("finalize --date 2026-09-04", 0);
    assert_eq!(office.json("run 2026-08", 0)["drafts"], 1);
}

#[test]
fn a_credit_takes_a_line_a_quantity_or_a_percentage() {
    let invoiced = invoiced_with_usage();
    for (extent, net, tax) in [
        ("--line 1", "99.00", "18.81"),
        ("--line 3 --quantity 500", "10.00", "1.90"),
        ("--line 3 --percent 12.5", "5.00", "0.95"),
        ("--percent 10", "13.90", "2.64"),
        ("--amount 120", "120.00", "22.80"),
    ] {
        let line = format!("credit RE-2026-00001 {extent} --reason goodwill");
        let draft = invoiced.copy().json(&line, 0);
        assert_eq!(
            pick(&draft, "net tax corrects"),
            json!([net, tax, "RE-2026-00001"]),
            "{extent}"
        );
    }
}

#[test]
fn a_preview_shows_what_would_remain_and_drafts_nothing() {
    let office = invoiced_with_usage();
    office.json("credit RE-2026-00001 --line 1 --reason goodwill", 0);
    office.json("finalize --date 2026-09-04", 0);
    let before = office.json("documents list", 0);

    let credit = "credit RE-2026-00001 --line 3 --quantity 500 --reason outage --preview";
    let preview = office.json(credit, 0);
    assert_eq!(
        pick(&pick(&preview, "billed credited remaining"), "net gross"),
        json!([["139.00", "165.41"], ["99.00", "117.81"], ["30.00", "35.70"]])
    );
    assert_eq!(preview["draft"]["document"]["gross"], "11.90");
    let (shown, _) = office.text(credit, 0);
    assert!(shown.lines().any(|it| it.contains("Would remain") && it.contains("35.70")), "{shown}");
    assert!(shown.contains("8400"), "{shown}");

    let cancellation = office.json("cancel RE-2026-00001 --reason mistake --preview", 0);
    assert_eq!(cancellation["remaining"]["gross"], "0.00");
    assert_eq!(office.json("documents list", 0), before);
}

#[test]
fn an_adjustment_drafts_its_difference_once() {
    let office = invoiced_with_usage();
    for already_done in [false, true] {
        let adjusted = office.json("adjust e1 --by -500 --reason recount", 0);
        assert_eq!(adjusted["already_done"], already_done);
        assert_eq!(pick(&adjusted["drafts"], "kind net"), json!([["credit_note", "10.00"]]));
    }
    let raised = office.json("adjust e1 --by 750 --reason recount", 0);
    assert_eq!(pick(&raised["drafts"], "kind net"), json!([["follow_up", "5.00"]]));
}

#[test]
fn a_dispute_shows_until_it_is_settled() {
    let office = Office::invoiced();
    let disputed = office.json("dispute RE-2026-00001 --note objects", 0);
    assert_eq!(pick(&disputed, "status dispute gross"), json!(["issued", "objects", "117.81"]));
    assert!(office.text("documents list", 0).0.contains("disputed"));

    office.json("dispute RE-2026-00001 --note agreed --settled", 0);
    assert_eq!(pick(&office.json("documents list", 0), "dispute"), json!([[null], [null]]));
}
