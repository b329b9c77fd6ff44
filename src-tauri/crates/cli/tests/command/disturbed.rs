//! Import, run and finalize end in the same books, however they are raced or killed.

use std::os::unix::process::ExitStatusExt;
use std::sync::LazyLock;
use std::time::Duration;

use fastrand::Rng;
use serde_json::{Value, json};

use crate::office::{Office, Probe, answer, pick, signal};

const CUSTOMERS: u32 = 100;
const EVENTS: u32 = 20_000;
const STEPS: [&str; 3] =
    ["import events usage.jsonl", "run 2026-08", "finalize 2026-08 --date 2026-09-03"];

/// Books with many customers, and a file of their usage with 2 % repeats.
fn company() -> Office {
    let office = Office::set_up();
    let customer = |n| {
        format!(
            r#"[[customer]]
            id = "c{n}"
            name = "Kunde {n}"
            street = "Weg 1"
            postcode = "50667"
            city = "Köln"
            country = "DE"
            email = "c{n}@kunde.example"
            [[contract]]
            id = "c{n}"
            customer = "c{n}"
            versions = [{{ first_day = 2026-08-01, plan = "growth" }}]
            "#
        )
    };
    office.write("customers.toml", &(0..CUSTOMERS).map(customer).collect::<String>());
    office.json("setup apply customers.toml", 0);

    let mut random = Rng::with_seed(1);
    let event = |n: u32| {
        let (id, account, quantity) =
            (random.u128(..), random.u32(..CUSTOMERS), random.u32(1..500));
        let at = 1_785_600_000 + 60 * n;
        format!(
            r#"{{"event_id":"{id:x}","account_id":"c{account}","metric":"api_requests","quantity":{quantity},"occurred_at":{at}}}"#
        )
    };
    let mut rows: Vec<_> = (0..EVENTS).map(event).collect();
    rows.extend_from_within(..EVENTS as usize / 50);
    random.shuffle(&mut rows);
    office.write("usage.jsonl", &rows.join("\n"));
    office
}

/// All that counts. Which run and which delivery made it may differ.
fn contents(office: &Office) -> Vec<Vec<String>> {
    office.json("check", 0);
    let mut probe = office.probe();
    assert_eq!(probe.number("SELECT SUM(accepted) FROM outcomes"), i64::from(EVENTS));
    let tables = [
        "SELECT concat_ws(' ', event_id, origin, checksum) FROM event_keys ORDER BY 1",
        "SELECT concat_ws(' ', number, body) FROM documents ORDER BY place",
        "SELECT concat_ws(' ', number, hex(data)) FROM einvoices ORDER BY 1",
        "SELECT concat_ws(' ', unit, revision, number, net) FROM charges ORDER BY 1",
        "SELECT concat_ws(' ', key, body) FROM postings ORDER BY 1",
        "SELECT id FROM drafts UNION SELECT id FROM alerts",
        "SELECT concat(delivery) FROM unfinished_imports",
    ];
    tables.map(|sql| probe.texts(sql)).into()
}

fn finish(office: &Office, first_step: usize) -> Vec<Vec<String>> {
    STEPS[first_step..].iter().for_each(|step| drop(office.json(step, 0)));
    contents(office)
}

static UNDISTURBED: LazyLock<Vec<Vec<String>>> = LazyLock::new(|| finish(&company(), 0));

#[test]
fn five_at_once_do_the_work_once() {
    let office = company();
    let [imports, runs, finalized] =
        STEPS.map(|step| [(); 5].map(|()| office.start(step)).map(|child| answer(child, 0)));

    let accepted: u64 = imports.iter().map(|it| it["accepted"].as_u64().unwrap()).sum();
    assert_eq!(accepted, u64::from(EVENTS));
    let invoices = CUSTOMERS + 2;
    assert!(runs.iter().all(|run| run["drafts"] == invoices));
    let issued: Vec<Value> =
        finalized.iter().flat_map(|it| it["issued"].as_array().unwrap().clone()).collect();
    assert_eq!(issued, (1..=invoices).map(|n| format!("RE-2026-{n:05}")).collect::<Vec<_>>());
    assert!(contents(&office) == *UNDISTURBED);
}

/// A part of a command's work, told by what the database holds while it lasts.
struct Phase {
    name: &'static str,
    step: usize,
    lasts_while: &'static str,
}

const READING: Phase = Phase {
    name: "reading",
    step: 0,
    lasts_while: "SELECT COUNT(*) FROM deliveries WHERE checksum IS NULL",
};

#[test]
fn an_import_can_be_killed_in_every_phase() {
    let stored = "SELECT COUNT(checksum) AND NOT EXISTS (SELECT 1 FROM event_keys) FROM deliveries";
    let claiming = "SELECT EXISTS (SELECT 1 FROM event_keys) AND COUNT(*) FROM unfinished_imports";
    let folding = "SELECT COUNT(*) FROM batches, folded WHERE id > batch";
    let office = company();
    kill_within(&office, &READING, 1);
    for (name, lasts_while) in
        [("sorting keys", stored), ("claiming keys", claiming), ("sorting usage", folding)]
    {
        kill_within(&office, &Phase { name, step: 0, lasts_while }, 1);
    }
}

#[test]
fn run_and_finalize_can_be_killed_within_their_transactions() {
    let office = company();
    let running = "SELECT COUNT(*) = 0 FROM runs";
    let issuing = "SELECT COUNT(*) = 0 FROM documents";
    for (step, name, lasts_while) in [(1, "running", running), (2, "issuing", issuing)] {
        office.json(STEPS[step - 1], 0);
        kill_within(&office, &Phase { name, step, lasts_while }, 3);
    }
}

/// Kills the command at random moments after the phase has begun, each time on a copy of the books,
/// until enough kills have landed within it. The books must come out right after every kill.
fn kill_within(start: &Office, phase: &Phase, kills: u32) {
    let mut random = Rng::with_seed(phase.name.bytes().map(u64::from).sum());
    let (mut landed, mut longest_wait) = (0, 150_000);
    for _ in 0..kills + 12 {
        let office = start.copy();
        let mut probe = office.probe();
        let mut child = office.start(STEPS[phase.step]);
        // Run and finalize show nothing before they commit, except that they hold the write lock.
        let begun = |probe: &mut Probe| {
            probe.number(phase.lasts_while) > 0 && (phase.step == 0 || probe.meets_a_writer())
        };
        let seen = probe.wait_until(&mut child, begun);
        drop(probe);
        let wait = random.u64(..=longest_wait);
        std::thread::sleep(Duration::from_micros(wait));
        child.kill().unwrap();
        let killed = child.wait().unwrap().signal() == Some(9);

        // A copy, so that the next command meets the files as the kill left them.
        let within = seen && killed && office.copy().probe().number(phase.lasts_while) > 0;
        println!("{}, after {wait} µs: killed {killed}, within the phase {within}", phase.name);
        if killed {
            assert!(finish(&office, phase.step) == *UNDISTURBED, "killed in {}", phase.name);
        }
        if within {
            landed += 1;
        } else {
            longest_wait = wait / 2;
        }
        if landed == kills {
            return;
        }
    }
    panic!("only {landed} of {kills} kills landed in {}", phase.name);
}

#[test]
fn ctrl_c_while_reading_imports_nothing() {
    let office = company();
    office.write("long.jsonl", &(office.read("usage.jsonl") + "\n").repeat(10));
    // With standard input among the files, the command listens for Ctrl+C from the start.
    let mut import = office.start("import events long.jsonl -");
    let mut probe = office.probe();
    assert!(probe.wait_until(&mut import, |probe| probe.number(READING.lasts_while) > 0));
    signal(&import, "INT");
    assert_eq!(pick(&answer(import, 1)["error"], "code"), json!(["cancelled"]));
    assert_eq!(probe.number("SELECT COUNT(*) FROM deliveries"), 0);
}
