//! `einmal serve` as a process: its books, its stop, and its death.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::Child;

use serde_json::{Value, json};

use crate::office::{Office, counts, event, pick, signal};

struct Server {
    process: Child,
    address: String,
}

impl Server {
    fn start(office: &Office, options: &str) -> Self {
        let mut process = office.start(&format!("serve --listen 127.0.0.1:0{options}"));
        let mut line = String::new();
        BufReader::new(process.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
        let listening: Value = serde_json::from_str(&line).unwrap();
        Self { process, address: listening["address"].as_str().expect(&line).into() }
    }

    /// Sends all of a request but its body.
    fn begin(&self, token: &str, body: &str, more_headers: &str) -> TcpStream {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        let head = format!(
            "POST /v1/events HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n{more_headers}\
             Authorization: Bearer {token}\r\nContent-Length: {}\r\n\r\n",
            body.len()
        );
        stream.write_all(head.as_bytes()).unwrap();
        stream
    }

    fn send(&self, token: &str, body: &str) -> TcpStream {
        let mut stream = self.begin(token, body, "");
        stream.write_all(body.as_bytes()).unwrap();
        stream
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

/// The status and the body. None, if not a byte was answered.
fn reply(mut stream: TcpStream) -> Option<(u16, Value)> {
    let mut text = String::new();
    let _ = stream.read_to_string(&mut text);
    let body = text.split_once("\r\n\r\n").and_then(|(_, body)| body.parse().ok());
    Some((text.split(' ').nth(1)?.parse().ok()?, body.unwrap_or_default()))
}

fn token(office: &Office, options: &str) -> String {
    office.json(&format!("token create shop{options}"), 0)["token"].as_str().unwrap().into()
}

#[test]
fn a_delivery_whose_answer_died_with_the_server_is_billed_once() {
    let events: Vec<_> = (1..=2000).map(|n| event(&format!("e{n}"), "acc_4821", n)).collect();
    let batch = format!("[{}]", events.join(","));
    let killed_after_commit = |_| {
        let office = Office::set_up();
        let (token, mut probe) = (token(&office, ""), office.probe());
        let mut server = Server::start(&office, "");
        let request = server.send(&token, &batch);
        let committed = "SELECT COUNT(*) FROM outcomes";
        assert!(probe.wait_until(&mut server.process, |probe| probe.number(committed) > 0));
        drop(server);
        reply(request).is_none().then_some((office, token))
    };
    let (office, token) = (0..100).find_map(killed_after_commit).expect("no kill beat the answer");

    let server = Server::start(&office, "");
    let (status, receipt) = reply(server.send(&token, &batch)).unwrap();
    assert_eq!((status, counts(&receipt)), (200, json!([0, 2000, 0, 0, 0])));

    // 2,001,000 calls: 9,000 at 0.02 and 1,991,000 at 0.01, and the fee of 99.00.
    office.json("run 2026-08", 0);
    office.json("finalize --customer acc_4821 --date 2026-09-03", 0);
    assert_eq!(office.json("documents show RE-2026-00001", 0)["document"]["net"], "20189.00");
    assert_eq!(
        pick(&office.json("trace e1", 0)["postings"], "account debit credit"),
        json!([
            ["10001", "24024.91", "0.00"],
            ["8400", "0.00", "20189.00"],
            ["1776", "0.00", "3835.91"]
        ])
    );
    office.json("check", 0);
}

#[test]
fn a_stop_answers_the_request_under_way() {
    let office = Office::set_up();
    let token = token(&office, "");
    for name in ["INT", "TERM"] {
        let mut server = Server::start(&office, "");
        let body = event(name, "acc_4821", 1);
        let mut request = server.begin(&token, &body, "Expect: 100-continue\r\n");
        request.read_exact(&mut [0; "HTTP/1.1 100 Continue\r\n\r\n".len()]).unwrap();

        signal(&server.process, name);
        let mut told = BufReader::new(server.process.stderr.take().unwrap()).lines();
        assert!(told.next().unwrap().unwrap().starts_with("Stopping"));
        request.write_all(body.as_bytes()).unwrap();
        assert_eq!(reply(request).unwrap().1["accepted"], 1);
        assert_eq!(server.process.wait().unwrap().code(), Some(0));
    }
}

#[test]
fn a_token_selects_its_books_until_it_is_revoked() {
    let office = Office::set_up();
    office.json("init --books other.einmal", 0);
    let token = token(&office, " --books other.einmal --source till");
    let server = Server::start(&office, " --books books.einmal --books other.einmal");
    let status = || reply(server.send(&token, &event("e1", "acc_4821", 1))).unwrap().0;

    assert_eq!(status(), 200);
    assert_eq!(pick(&office.json("sources --books other.einmal", 0), "source"), json!([["till"]]));
    assert_eq!(office.json("sources", 0), json!([]));

    office.json("token revoke shop --books other.einmal", 0);
    assert_eq!(status(), 401);
    let listed = office.json("token list --books other.einmal", 0);
    assert!(listed[0]["revoked_at"].is_string() && !listed.to_string().contains(&token));
}

#[test]
fn a_server_that_cannot_start_says_why() {
    let office = Office::set_up();
    let server = Server::start(&office, "");
    let taken = office.json(&format!("serve --listen {}", server.address), 1);
    assert_eq!(taken["error"]["code"], "cannot_listen");
    let unfit =
        office.json("serve --listen 127.0.0.1:0 --tls-cert setup.toml --tls-key setup.toml", 1);
    assert_eq!(unfit["error"]["code"], "invalid_certificate");
}
