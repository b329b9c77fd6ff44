//! What scripts and terminals rely on: exit codes, errors, and harmless output.

use serde_json::json;

use crate::office::{Office, answer, event, pick, printed};

#[test]
fn a_refusal_exits_1_with_a_code_and_a_message() {
    let office = Office::invoiced();
    for (line, code) in [
        ("--books missing.einmal periods", "no_books"),
        ("--books setup.toml periods", "not_books"),
        ("setup apply events.jsonl", "invalid_setup"),
        ("import events missing.csv", "file"),
        ("documents show RE-0", "not_found"),
        ("alerts confirm alert_0 --cause retry", "not_found"),
        ("finalize --date 2099-01-01", "invalid_date"),
        ("credit RE-2026-00001 --line 1 --amount 99.01 --reason goodwill", "correction_refused"),
        ("credit RE-2026-00001 --line 1 --amount -1 --reason goodwill", "correction_refused"),
        ("credit RE-2026-00001 --percent 101 --reason goodwill", "correction_refused"),
        ("adjust evt_0 --by -1 --reason recount", "not_found"),
        ("dispute RE-0 --note objects", "not_found"),
        ("export pdf RE-0 --out pdf", "not_found"),
        ("close 2026-09", "close_refused"),
        ("export datev 2026-08 --out datev", "month_open"),
    ] {
        let error = &office.json(line, 1)["error"];
        assert_eq!(error["code"], code, "{line}");
        let first_line = error["message"].as_str().unwrap().lines().next().unwrap();
        let (shown, told) = office.text(line, 1);
        assert!(shown.is_empty() && told.starts_with(&format!("error: {first_line}")), "{told}");
    }
    assert!(!office.path("missing.einmal").exists());
}

#[test]
fn wrong_usage_exits_2() {
    let office = Office::empty();
    for line in [
        "bill",
        "run 2026-13",
        "finalize --date 2026-02-30",
        "credit RE-1 --line 1 --amount 1.005 --reason goodwill",
        "credit RE-1 --reason goodwill",
        "credit RE-1 --quantity 1 --reason goodwill",
        "credit RE-1 --amount 1 --percent 10 --reason goodwill",
        "adjust evt_1 --by 1.250 --reason recount",
        "export xrechnung RE-1 --syntax edi --out xml",
        "alerts confirm alert_0 --cause luck",
        "setup apply setup.toml --retroactive",
        "export xrechnung --out xml",
        "import events events.jsonl --column colour=Farbe",
        "--books a --books b init",
        "--books a init --books b",
    ] {
        assert_eq!(office.text(line, 2).0, "");
    }
}

#[test]
fn a_failed_check_exits_3() {
    let office = Office::invoiced();
    let damage = "INSERT INTO postings SELECT key || 'x', number, month, body FROM postings";
    office.probe().execute(damage).unwrap();
    let checks = pick(&office.json("check", 3), "name ok");
    assert!(checks.as_array().unwrap().contains(&json!(["document_postings", false])), "{checks}");
    assert!(office.text("check 2026-08", 3).0.contains("FAILED"));
}

#[test]
fn the_option_outranks_the_variable() {
    let office = Office::empty();
    for (line, file) in
        [("--json init", "named.einmal"), ("--json init --books given.einmal", "given.einmal")]
    {
        let child = office.command(line).env("EINMAL_BOOKS", "named.einmal").spawn().unwrap();
        assert!(answer(child, 0)["books"].as_str().unwrap().ends_with(file));
    }
    assert!(!office.path("books.einmal").exists());
}

#[test]
fn amounts_line_up_on_the_right() {
    let (table, hint) = Office::invoiced().text("periods", 0);
    let end_of = |text: &str| table.lines().find_map(|line| line.find(text)).unwrap() + text.len();
    assert_eq!(end_of("Billed"), end_of("150.10"));
    assert_eq!(end_of("Billed"), end_of(" 0.00"));
    assert_eq!(hint, "Next: einmal close 2026-08\n");
}

#[test]
fn users_text_cannot_steer_the_terminal() {
    let office = Office::invoiced();
    let hostile = "\u{1b}[2J\u{9b}31m\u{202e}\r\nx";
    let rejected = event("e2", "acc_4821", 7).replace(":7", &format!(":{}", json!(hostile)));
    let name = format!("{hostile}.jsonl");
    office.write(&name, &[event("e1", "\u{202e}\u{9b}", 1), rejected].join("\n"));
    for (line, exit) in [
        (format!("import events {name}"), 3),
        (format!("credit RE-2026-00001 --line 1 --amount 1 --reason {hostile}"), 0),
        (format!("documents show {hostile}"), 1),
        (format!("run {hostile}"), 2),
        ("deliveries list".into(), 0),
        ("--json deliveries list".into(), 0),
        ("log".into(), 0),
    ] {
        let (shown, told) =
            printed(office.command(&line).env("CLICOLOR_FORCE", "1").output().unwrap(), exit);
        let all = shown + &told;
        assert!(all.contains("\\u009b31m\\u202e"), "{line:?}: {all:?}");
        assert!(all.chars().all(|it| it == '\n' || !it.is_control()), "{line:?}: {all:?}");
    }
    assert_eq!(office.json("deliveries list", 0)[0]["name"], name);
}

#[test]
fn a_closed_pipe_keeps_the_exit_code() {
    let office = Office::set_up();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut import = office.command("import events events.jsonl");
    let status = import.stdout(writer.try_clone().unwrap()).stderr(writer).status().unwrap();
    assert_eq!(status.code(), Some(3));
}
