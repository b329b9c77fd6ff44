//! Starting, stopping, TLS, metrics, the description, and life beside imports.

use std::collections::BTreeSet;
use std::net::TcpStream;
use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Arc, Mutex};

use einmal_books::ingest::UsageFile;
use einmal_books::{Code, Stage};
use einmal_server::{Config, Tls};
use serde_json::{Value, json};
use ureq::tls::{Certificate, RootCerts, TlsConfig};

use crate::support::*;

#[test]
fn a_stop_answers_what_was_taken() {
    let company = Company::new();
    let (server, client) = company.serve(config());
    let (waiting, stopping) = company.while_locked(|| {
        let waiting = client.send_off("k", &event("a", 1));
        client.await_under_way(1);
        let stopping = std::thread::spawn(|| server.stop());
        eventually(|| TcpStream::connect(client.address).is_err());
        assert!(!stopping.is_finished());
        (waiting, stopping)
    });
    assert!(rest(waiting).starts_with("HTTP/1.1 200"));
    stopping.join().unwrap();
    assert!(company.has("a"));
}

#[test]
fn beyond_loopback_needs_tls_or_a_proxy() {
    let check = |listen: &str, behind_proxy| {
        let config = Config { listen: listen.parse().unwrap(), behind_proxy, ..Config::default() };
        config.check().err().map(|problem| problem.code)
    };
    for listen in ["0.0.0.0:8787", "[::]:8787", "192.0.2.1:8787"] {
        assert_eq!((check(listen, false), check(listen, true)), (Some(Code::TlsRequired), None));
    }
    assert_eq!(check("[::1]:8787", false), None);
    assert_eq!(Config::default().listen.to_string(), "127.0.0.1:8787");
}

#[test]
fn an_address_in_use_is_an_error() {
    let server = einmal_server::start(Vec::new(), config()).unwrap();
    let taken = Config { listen: server.address(), ..config() };
    assert_eq!(einmal_server::start(Vec::new(), taken).unwrap_err().code, Code::CannotListen);
}

#[test]
fn tls_needs_the_certificates_own_key_and_then_carries_events() {
    let company = Company::new();
    let made = || rcgen::generate_simple_self_signed(["127.0.0.1".into()]).unwrap();
    let (own, other) = (made(), made());
    let file = |name| company.folder.path().join(name);
    let tls = Tls { certificate: file("certificate.pem"), key: file("key.pem") };
    let config = Config { tls: Some(tls.clone()), ..config() };
    let refusal = || einmal_server::start(Vec::new(), config.clone()).unwrap_err().code;
    assert_eq!(refusal(), Code::InvalidCertificate);
    std::fs::write(&tls.certificate, own.cert.pem()).unwrap();
    std::fs::write(&tls.key, other.signing_key.serialize_pem()).unwrap();
    assert_eq!(refusal(), Code::InvalidCertificate);

    std::fs::write(&tls.key, own.signing_key.serialize_pem()).unwrap();
    let (_server, client) = company.serve(config);
    let roots = RootCerts::new_with_certs(&[Certificate::from_der(own.cert.der()).to_owned()]);
    #[expect(deprecated, reason = "the provider that the server has")]
    let ring = tokio_rustls::rustls::crypto::ring::default_provider();
    let trusting = TlsConfig::builder().unversioned_rustls_crypto_provider(ring.into());
    let trusting = trusting.root_certs(roots).build();
    let agent = ureq::Agent::config_builder().tls_config(trusting).proxy(None).build().new_agent();
    let send = |scheme: &str| {
        let request = agent.post(format!("{scheme}://{}/v1/events", client.address));
        let request = request.header("Authorization", format!("Bearer {}", client.token));
        request.send(event(scheme, 1).to_string()).is_ok()
    };
    assert_eq!((send("https"), company.has("https")), (true, true));
    assert_eq!((send("http"), company.has("http")), (false, false));
}

#[test]
fn metrics_count_requests_and_events_and_keep_names_as_text() {
    let company = Company::new();
    let (_server, client) = company.serve(config());
    let token = company.books.create_token(&caller(), r#"a"} 9 \"#, None).unwrap().token;
    let batch = json!([event("a", 1), event("a", 1), event("b", 1)]);
    for _ in 0..2 {
        client.with_token(&token).send_keyed("k", &batch);
    }
    client.with_token("wrong").send(&batch);
    let metrics = client.with_token("").get("/metrics").text;
    for line in [
        r#"einmal_events_total{books="1",outcome="accepted",token="a\"} 9 \\"} 2"#,
        r#"einmal_events_total{books="1",outcome="repeat",token="a\"} 9 \\"} 1"#,
        r#"einmal_requests_total{books="1",endpoint="/v1/events",status="200"} 2"#,
        r#"einmal_requests_total{books="",endpoint="/v1/events",status="401"} 1"#,
        r#"einmal_request_seconds_count{books="1"} 2"#,
    ] {
        assert!(metrics.lines().any(|it| it == line), "{line} is not in {metrics}");
    }
}

#[test]
fn the_description_matches_the_routes_and_the_receipt() {
    let company = Company::new();
    let (_server, client) = company.serve(config());
    let stranger = client.with_token("");
    let description = stranger.get("/openapi.json").json;
    let keys =
        |object: &Value| object.as_object().unwrap().keys().cloned().collect::<BTreeSet<_>>();

    let unknown = stranger.get("/nothing").json["error"]["message"].as_str().unwrap().to_owned();
    let (_, routes) = unknown.trim_end_matches('.').split_once(": ").unwrap();
    assert_eq!(keys(&description["paths"]), routes.split(", ").map(String::from).collect());
    for (path, methods) in description["paths"].as_object().unwrap() {
        let expected = if methods.get("get").is_some() { (200, 405) } else { (405, 401) };
        assert_eq!((stranger.get(path).status, stranger.post(path, &[], "").status), expected);
    }
    let receipt = &description["components"]["schemas"]["Receipt"]["properties"];
    assert_eq!(keys(receipt), keys(&client.send(&event("a", 1)).json));
}

fn usage_file(company: &Company, events: usize) -> [UsageFile; 1] {
    let path = company.folder.path().join("usage.jsonl");
    let lines = (0..events).map(|n| event(&format!("e{n}"), 1).to_string() + "\n");
    std::fs::write(&path, lines.collect::<String>()).unwrap();
    [UsageFile::at(path)]
}

#[test]
fn it_answers_in_every_stage_of_an_import() {
    let company = Company::new();
    let (_server, client) = company.serve(config());
    let answers = Arc::new(Mutex::new(Vec::new()));
    let noted = answers.clone();
    let importer = caller().watched(move |progress| {
        let mut noted = noted.lock().unwrap();
        if noted.iter().all(|(stage, _)| *stage != progress.stage) {
            let of_file = event(&format!("e{}", noted.len()), 1);
            let reply = client.send(&json!([of_file, event(&format!("{:?}", progress.stage), 1)]));
            noted.push((progress.stage, reply.outcomes().join(" ")));
        }
        ControlFlow::Continue(())
    });
    let report = company.reopen().import_events(&importer, &usage_file(&company, 5000)).unwrap();
    let expected = [
        (Stage::Reading, "accepted accepted".into()),
        (Stage::Matching, "repeat accepted".into()),
        (Stage::Sorting, "repeat accepted".into()),
    ];
    assert_eq!(*answers.lock().unwrap(), expected);
    assert_eq!((report.counts.accepted, report.counts.repeats), (4999, 1));
}

#[test]
fn it_finishes_an_abandoned_import() {
    let company = Company::new();
    let dying = caller().watched(|progress| match progress.stage {
        Stage::Matching => resume_unwind(Box::new("killed")),
        _ => ControlFlow::Continue(()),
    });
    let import = || company.reopen().import_events(&dying, &usage_file(&company, 10));
    assert!(catch_unwind(AssertUnwindSafe(import)).is_err());
    assert_eq!(company.deliveries(), 0);
    let _server = company.serve(config());
    eventually(|| company.deliveries() == 1);
}

#[test]
fn it_sorts_what_came_once_it_is_idle() {
    let company = Company::new();
    let (server, client) = company.serve(config());
    client.send(&(0..10_000).map(|n| event(&format!("e{n}"), 1)).collect());
    server.stop();
    assert_eq!(company.books.backlog().unwrap(), 10_000);

    let (server, _) = company.serve(config());
    // Many times, as the backlog reads as none for the moment in which the server looks at it.
    eventually(|| (0..200).all(|_| company.books.backlog().unwrap() == 0));
    server.stop();
    assert_eq!(company.books.backlog().unwrap(), 0);
}
