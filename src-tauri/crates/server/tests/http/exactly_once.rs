//! However usage arrives, the quantities, documents and postings are the same.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use einmal_books::Books;
use einmal_books::finalize::Finalize;
use serde_json::{Value, json};

use crate::support::*;

/// Bills August, and gives the customer's documents and what they add up to in the ledger.
fn bill(books: &Books) -> Value {
    let august = Some("2026-08".parse().unwrap());
    books.run(&caller(), august).unwrap();
    let customer = Some("acc_4821".into());
    let request = Finalize { period: august, customer, draft: None, date: None };
    books.finalize(&caller(), &request).unwrap();
    assert!(books.check(&caller(), august).unwrap().iter().all(|check| value(check)["ok"] == true));

    let issued = books.documents(august).unwrap().into_iter().filter(|it| it.number.is_some());
    let mut documents: Vec<Value> = issued
        .map(|document| {
            let document = value(document);
            let lines = document["lines"].as_array().unwrap().iter();
            let usage = lines.filter(|line| line["item"] == "api_requests");
            let calls =
                usage.map(|line| line["quantity"].as_str().unwrap().parse::<i64>().unwrap());
            json!([document["kind"], calls.sum::<i64>(), document["net"], document["gross"]])
        })
        .collect();
    documents.sort_by_key(|document| document[0] != "invoice");
    let balances = books.balances(august).unwrap().into_iter();
    let ledger: Value = balances.map(|it| (it.account, value(it.balance))).collect();
    json!({"documents": documents, "ledger": ledger})
}

/// The fee of 99, 9,000 calls at 0.02 and 2,000 at 0.01.
fn bill_of_12000() -> Value {
    json!({
        "documents": [["invoice", 12_000, "299.00", "355.81"]],
        "ledger": {"10001": "355.81", "8400": "-299.00", "1776": "-56.81"},
    })
}

#[test]
fn one_message_ten_times_at_once() {
    let company = Company::new();
    let (_server, client) = company.serve(config());
    let replies = client.ten_at_once(|client| client.send(&event("a", 12_000)));
    assert!(replies.iter().all(|reply| reply.status == 200));
    let count = |outcome| replies.iter().filter(|reply| reply.outcomes() == [outcome]).count();
    assert_eq!((count("accepted"), count("repeat")), (1, 9));
    assert_eq!(bill(&company.books), bill_of_12000());
}

#[test]
fn one_key_ten_times_at_once() {
    let company = Company::new();
    let (_server, client) = company.serve(config());
    let replies = client.ten_at_once(|client| client.send_keyed("k", &event("", 12_000)));
    assert!(replies.iter().all(|reply| reply.status == 200 && reply.text == replies[0].text));
    assert_eq!(company.deliveries(), 1);
    assert_eq!(bill(&company.books), bill_of_12000());
}

#[test]
fn a_correction_before_its_original() {
    let company = Company::new();
    let (_server, client) = company.serve(config());
    let earlier = with(event("early", 2000), "occurred_at", "2026-08-02T08:00:00Z");
    for event in [with(event("fix", -3000), "corrects", "a"), event("a", 13_000), earlier] {
        assert_eq!(client.send(&event).outcomes(), ["accepted"]);
    }
    assert_eq!(bill(&company.books), bill_of_12000());
}

#[test]
fn a_correction_after_the_invoice_is_final() {
    let company = Company::new();
    let (_server, client) = company.serve(config());
    client.send(&event("a", 12_000));
    assert_eq!(bill(&company.books), bill_of_12000());

    let correction = with(event("fix", -3000), "corrects", "a");
    assert_eq!(client.send(&correction).json["late"], 1);
    let corrected = json!({
        "documents": [
            ["invoice", 12_000, "299.00", "355.81"],
            ["credit_note", 3000, "40.00", "47.60"],
        ],
        "ledger": {"10001": "308.21", "8400": "-259.00", "1776": "-49.21"},
    });
    assert_eq!(bill(&company.books), corrected);

    let again = client.send(&json!([event("a", 12_000), correction]));
    assert_eq!(again.outcomes(), ["repeat", "repeat"]);
    assert_eq!(bill(&company.books), corrected);
}

const KILLED: &str = "exactly_once::a_server_killed_before_its_answer_arrived";
const BOOKS_TO_SERVE: &str = "EINMAL_TEST_BOOKS_TO_SERVE";

/// The test starts itself a second time, to have a server that it can kill.
#[test]
fn a_server_killed_before_its_answer_arrived() {
    if let Some(path) = std::env::var_os(BOOKS_TO_SERVE) {
        let books = Books::open(path.as_ref()).unwrap();
        let server = einmal_server::start(vec![books.into()], config()).unwrap();
        eprintln!("{}", server.address());
        // Ends with the parent, should that fail before it kills.
        std::io::stdin().lines().next();
        return;
    }
    let company = Company::new();
    let mut child = Command::new(std::env::current_exe().unwrap())
        .args([KILLED, "--exact", "--nocapture"])
        .env(BOOKS_TO_SERVE, company.books.path())
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let address = BufReader::new(child.stderr.take().unwrap()).lines().next().unwrap().unwrap();
    let client = Client { address: address.parse().unwrap(), token: company.token.clone() };
    let _unread = client.send_off("k", &event("a", 12_000));
    eventually(|| company.has("a"));
    child.kill().unwrap();
    child.wait().unwrap();

    let (_server, client) = company.serve(config());
    assert_eq!(client.send_keyed("k", &event("a", 12_000)).outcomes(), ["accepted"]);
    assert_eq!(client.send(&event("a", 12_000)).outcomes(), ["repeat"]);
    assert_eq!(bill(&company.books), bill_of_12000());
}
