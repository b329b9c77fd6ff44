//! A worked month, from usage events to the exports. The files are in `fixtures/example`.

use serde_json::{Value, json};

use crate::office::{Office, counts, pick};

const AMOUNTS: &str = "customer kind status net tax gross";

#[test]
fn the_worked_month_gives_its_figures() {
    work_the_month(|office, line, exit| office.json(line, exit));
}

#[test]
fn every_step_can_be_run_twice() {
    work_the_month(|office, line, exit| {
        let (first, second) = (office.json(line, exit), office.json(line, exit));
        for nothing_new in ["accepted", "issued", "changed"] {
            let again = second.get(nothing_new);
            assert!(again.is_none_or(|it| *it == 0 || *it == json!([])), "{line}: {second}");
        }
        first
    });
}

fn work_the_month(step: impl Fn(&Office, &str, i32) -> Value) {
    let office = Office::empty();
    let step = |line: &str, exit| step(&office, line, exit);
    let documents = || office.json("documents list --period 2026-08", 0);
    step("init", 0);
    step("setup apply setup.toml", 0);

    assert_eq!(counts(&step("import events events.jsonl", 3)), json!([7, 1, 1, 1, 0]));
    let september = &office.json("trace evt_7", 0)["units"];
    assert_eq!(pick(september, "key"), json!([["usage/acc_5100/api_requests/2026-09"]]));

    assert_eq!(pick(&step("run 2026-08", 0), "drafts open_alerts unassigned"), json!([2, 2, 0]));
    let alerts = office.json("alerts list --period 2026-08", 0);
    assert_eq!(
        pick(&alerts, "kind status customer at_stake events"),
        json!([
            ["twin_events", "open", "acc_4821", "50.00", ["evt_5"]],
            ["conflict", "open", "acc_4821", "5.00", ["evt_2"]],
        ])
    );

    let first = step("finalize 2026-08 --date 2026-09-03", 3);
    assert_eq!(first["issued"], json!(["RE-2026-00001"]));
    assert_eq!(pick(&first["held"], "customer"), json!([["acc_4821"]]));
    let austrian = &documents()[0];
    assert_eq!(
        pick(austrian, AMOUNTS),
        json!(["acc_5100", "invoice", "issued", "91.10", "0.00", "91.10"])
    );
    assert_eq!(austrian["vat"][0]["tax"]["case"], "reverse_charge");
    assert_eq!(
        pick(&austrian["lines"], "item quantity net"),
        json!([
            ["platform", "16", "51.10"],
            ["api_requests", "1000", "0.00"],
            ["api_requests", "2000", "40.00"]
        ])
    );

    let [twins, conflict] = [0, 1].map(|n| alerts[n]["id"].as_str().unwrap());
    step(&format!("alerts dismiss {conflict} --reason checked"), 0);
    step(&format!("alerts confirm {twins} --cause identity"), 0);
    assert_eq!(step("finalize 2026-08 --date 2026-09-03", 0)["issued"], json!(["RE-2026-00002"]));
    let german = &documents()[1];
    assert_eq!(
        pick(german, AMOUNTS),
        json!(["acc_4821", "invoice", "issued", "351.30", "66.75", "418.05"])
    );
    assert_eq!(
        pick(&german["lines"], "item quantity net"),
        json!([
            ["platform", "1", "99.00"],
            ["api_requests", "1000", "0.00"],
            ["api_requests", "9000", "180.00"],
            ["api_requests", "2230", "22.30"],
            ["storage_gb", "400", "50.00"],
        ])
    );

    assert_eq!(counts(&step("import events events-later.jsonl", 0)), json!([2, 0, 0, 0, 2]));
    assert_eq!(step("run 2026-08", 0)["drafts"], 2);
    assert_eq!(
        pick(&documents(), AMOUNTS).as_array().unwrap()[2..],
        [
            json!(["acc_4821", "credit_note", "draft", "37.70", "7.16", "44.86"]),
            json!(["acc_5100", "follow_up", "draft", "10.00", "0.00", "10.00"]),
        ]
    );

    step("finalize 2026-08 --date 2026-09-10", 0);
    assert_eq!(
        pick(&documents(), "gross issued_on booked_on corrects"),
        json!([
            ["91.10", "2026-09-03", "2026-08-31", null],
            ["418.05", "2026-09-03", "2026-08-31", null],
            ["44.86", "2026-09-10", "2026-08-31", "RE-2026-00002"],
            ["10.00", "2026-09-10", "2026-08-31", null],
        ])
    );

    step("check", 0);
    step("close 2026-08", 0);
    let datev = step("export datev 2026-08 --out datev", 0);
    let [batch, debtors] = [0, 1].map(|n| datev["files"][n].as_str().unwrap());
    assert!(batch.starts_with("datev/EXTF_Buchungsstapel_"), "{batch}");
    assert!(debtors.starts_with("datev/EXTF_Debitoren_"), "{debtors}");
    let batch = office.read(batch);
    let booked: Vec<_> = batch.lines().skip(2).map(|row| row.split(';').next().unwrap()).collect();
    assert_eq!(booked, ["91,10", "418,05", "44,86", "10,00"]);
    let mut balances = pick(&office.json("ledger balances --month 2026-08", 0), "account balance");
    balances.as_array_mut().unwrap().sort_by_key(Value::to_string);
    assert_eq!(
        balances,
        json!([
            ["10001", "373.19"],
            ["10002", "101.10"],
            ["1776", "-59.59"],
            ["8336", "-101.10"],
            ["8400", "-313.60"]
        ])
    );

    step("export xrechnung --period 2026-08 --syntax ubl --out xml", 0);
    assert_eq!(office.path("xml").read_dir().unwrap().count(), 4);
    let credit_note =
        office.read(&format!("xml/{}.xml", documents()[2]["number"].as_str().unwrap()));
    assert!(credit_note.contains("<cbc:CreditNoteTypeCode>381<"));
    assert!(credit_note.contains("<cbc:ID>RE-2026-00002<"));
}
