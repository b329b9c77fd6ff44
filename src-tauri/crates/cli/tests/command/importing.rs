//! The ways of handing files to `import events`.

use std::fs::File;

use serde_json::json;

use crate::office::{Office, answer, counts, event, pick};

#[test]
fn a_rejected_row_is_named_and_can_be_saved() {
    let office = Office::set_up();
    let (_, told) = office.text("import events events.jsonl", 3);
    assert!(told.contains("events.jsonl, line 10, field quantity: rejected"), "{told}");
    assert!(told.contains("\"attempt\""), "{told}");

    let rejected = office.json("deliveries rejected 1", 0);
    assert_eq!(pick(&rejected, "line event_id field"), json!([[10, "evt_8", "quantity"]]));
    let saved = office.json("deliveries rejected 1 --out mend", 0);
    office.write(
        "mended.jsonl",
        &office.read(saved["files"][0].as_str().unwrap()).replace("many", "5"),
    );
    assert_eq!(counts(&office.json("import events mended.jsonl", 0)), json!([1, 0, 0, 0, 0]));
}

#[test]
fn standard_input_is_a_file_like_any_other() {
    let office = Office::set_up();
    let mut piped = office.command("--json import events -");
    let report =
        answer(piped.stdin(File::open(office.path("events.jsonl")).unwrap()).spawn().unwrap(), 3);
    assert_eq!(counts(&report), json!([7, 1, 1, 1, 0]));
    assert_eq!(report["files"][0]["name"], "standard input");
    assert_eq!(office.json("import events events.jsonl", 3)["accepted"], 0);
    let first_line = office.read("events.jsonl").lines().next().unwrap().to_owned();
    assert_eq!(
        office.json("event evt_1", 0)[0]["raw_payload"].as_str().unwrap().trim(),
        first_line
    );
}

#[test]
fn a_folder_gives_its_usage_files_in_order_and_names_the_rest() {
    let office = Office::set_up();
    office.write("in/b.JSONL", &event("b", "acc_4821", 1));
    office.write("in/a/z.json", &event("a", "acc_4821", 2));
    for other in ["in/notes.pdf", "in/.DS_Store", "in/~$open.xlsx", "none/notes.pdf"] {
        office.write(other, "no usage");
    }
    let (_, told) = office.text("import events in", 0);
    assert_eq!(told.matches("skipped").count(), 1, "{told}");
    assert!(told.contains("notes.pdf"), "{told}");
    let deliveries = office.json("deliveries list", 0);
    assert_eq!(pick(&deliveries, "name accepted"), json!([["b.JSONL", 1], ["a/z.json", 1]]));
    assert_eq!(office.json("import events none", 1)["error"]["code"], "file");
}

#[test]
fn each_question_names_the_option_that_answers_it() {
    let office = Office::set_up();
    office.write("usage.csv", "event_id;Wer;metric;quantity;occurred_at\ne1;acc_4821;api_requests;1.234;03/08/2026 10:00\n");
    let mut line = "import events usage.csv".to_owned();
    let mut answers = vec![" --column account_id=Wer", " --decimal comma", " --dates day-first"];
    while !answers.is_empty() {
        let (_, told) = office.text(&line, 1);
        let named = answers.iter().position(|it| told.contains(it.trim_end_matches("Wer")));
        line += answers.remove(named.expect(&told));
    }
    assert_eq!(office.json(&format!("{line} --preview"), 0)[0]["counts"]["accepted"], 1);
    assert_eq!(office.json("deliveries list", 0), json!([]));

    office.json(&format!("{line} --source shop"), 0);
    assert_eq!(
        pick(&office.json("event e1", 0)[0]["event"], "source quantity occurred_at"),
        json!(["shop", "1234", "2026-08-03T08:00:00Z"])
    );
}

#[test]
fn a_withdrawn_file_stops_counting() {
    let office = Office::set_up();
    office.write("stray.jsonl", &event("e1", "nobody", 5));
    office.json("import events stray.jsonl", 0);
    assert_eq!(office.json("run 2026-08", 0)["unassigned"], 1);
    assert_eq!(pick(&office.json("unassigned", 0), "account events"), json!([["nobody", 1]]));
    assert_eq!(office.json("deliveries withdraw 1 --reason mistake", 0)["events"], 1);
    assert_eq!(office.json("unassigned", 0), json!([]));
}
