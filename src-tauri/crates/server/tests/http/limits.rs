use std::net::TcpStream;
use std::time::Duration;

use einmal_server::{Limits, MAX_BATCH, MAX_BODY};
use serde_json::{Value, json};

use crate::support::*;

#[test]
fn a_body_past_the_limit_is_refused_however_it_is_sent() {
    let company = Company::new();
    let (_server, client) = company.serve(config());
    let announced = client.begin(&format!("Content-Length: {}", MAX_BODY + 1), "");
    assert!(rest(announced).starts_with("HTTP/1.1 413"));

    let blank = " ".repeat(2 * MAX_BODY);
    assert_eq!(client.post("/v1/events", &[], &blank).refusal(), (413, "too_large"));
    let chunks = format!("{:x}\r\n{blank}\r\n0\r\n\r\n", blank.len());
    assert!(rest(client.begin("Transfer-Encoding: chunked", &chunks)).starts_with("HTTP/1.1 413"));
    assert_eq!(company.deliveries(), 0);
}

#[test]
fn a_batch_may_reach_the_limit_and_not_pass_it() {
    let company = Company::new();
    let (_server, client) = company.serve(config());
    let batch = |events| (0..events).map(|n| event(&format!("e{n}"), 1)).collect::<Value>();
    let tiny = json!(vec![0; MAX_BATCH + 1]);
    for body in [batch(MAX_BATCH + 1), json!({"events": batch(MAX_BATCH + 1)}), tiny] {
        assert_eq!(client.send(&body).refusal(), (413, "too_large"));
    }
    assert_eq!(client.send(&batch(MAX_BATCH)).json["accepted"], MAX_BATCH);
}

#[test]
fn deep_nesting_and_long_fields_reject_only_their_event() {
    let company = Company::new();
    let (_server, client) = company.serve(config());
    let deep = (0..20).fold(json!(1), |inner, _| json!({"a": inner}));
    let batch =
        [with(event("a", 1), "properties", deep), event(&"b".repeat(256), 1), event("c", 1)];
    assert_eq!(client.send(&json!(batch)).outcomes(), ["rejected", "rejected", "accepted"]);
    let abyss = "[".repeat(100_000) + &"]".repeat(100_000);
    assert_eq!(client.post("/v1/events", &[], abyss).outcomes(), ["rejected"]);
}

#[test]
fn a_full_queue_asks_to_come_again() {
    let company = Company::new();
    let (_server, client) = company.serve(limited(Limits { queue: 2, ..Limits::default() }));
    let waiting = company.while_locked(|| {
        let waiting = ["a", "b"].map(|id| client.send_off(id, &event(id, 1)));
        client.await_under_way(2);
        let full = client.send(&event("c", 1));
        assert_eq!(full.refusal(), (503, "busy"));
        assert_eq!(full.headers["retry-after"], "1");
        waiting
    });
    assert!(waiting.map(rest).iter().all(|answer| answer.starts_with("HTTP/1.1 200")));
    assert_eq!(client.send(&event("c", 1)).outcomes(), ["accepted"]);
}

#[test]
fn a_request_gives_up_on_locked_books_and_is_not_stored_later() {
    let company = Company::new();
    let limits = Limits { wait_for_books: Duration::from_millis(50), ..Limits::default() };
    let (server, client) = company.serve(limited(limits));
    company.while_locked(|| assert_eq!(client.send(&event("a", 1)).refusal(), (503, "busy")));
    client.await_under_way(0);
    server.stop();
    assert_eq!(company.deliveries(), 0);
}

#[test]
fn stalled_clients_are_let_go() {
    let company = Company::new();
    let limits = Limits { wait_for_client: Duration::from_millis(500), ..Limits::default() };
    let (_server, client) = company.serve(limited(limits));
    let silent = TcpStream::connect(client.address).unwrap();
    assert!(rest(client.begin("Content-Length: 100", "[")).starts_with("HTTP/1.1 408"));
    assert_eq!(rest(silent), "");
}
