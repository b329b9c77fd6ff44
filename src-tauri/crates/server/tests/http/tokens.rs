use einmal_books::Code;
use serde_json::json;

use crate::support::*;

#[test]
fn only_a_valid_token_may_send() {
    let company = Company::new();
    let (_server, client) = company.serve(config());
    for token in ["", "einmal_0", &company.token[..40]] {
        let reply = client.with_token(token).send(&event("a", 1));
        assert_eq!(reply.refusal(), (401, "unauthorized"));
        assert_eq!(reply.headers["www-authenticate"], "Bearer");
    }
    assert_eq!(client.with_token("").get("/healthz").status, 200);
    assert_eq!(company.deliveries(), 0);
}

#[test]
fn a_revocation_by_anyone_holds_at_once_even_for_a_request_under_way() {
    let company = Company::new();
    let (_server, client) = company.serve(config());
    assert_eq!(client.send_keyed("k", &event("a", 1)).status, 200);
    let body = event("b", 1).to_string();
    let mut slow = client.begin(&format!("Content-Length: {}", body.len()), "");
    client.await_under_way(1);

    company.reopen().revoke_token(&caller(), "gateway").unwrap();
    assert_eq!(client.send_keyed("k", &event("a", 1)).status, 401);
    std::io::Write::write_all(&mut slow, body.as_bytes()).unwrap();
    assert!(rest(slow).starts_with("HTTP/1.1 401"));
    assert!(!company.has("b"));
}

#[test]
fn tokens_are_named_once_listed_and_logged() {
    let company = Company::new();
    let create = |name| company.books.create_token(&caller(), name, None).err().map(|it| it.code);
    assert_eq!(create("gateway"), Some(Code::TokenExists));
    assert_eq!([" ", "a\nb"].map(create), [Some(Code::InvalidRequest); 2]);
    let revoke = |name| company.books.revoke_token(&caller(), name).err().map(|it| it.code);
    assert_eq!(["gateway", "gateway", "nobody"].map(revoke), [None, None, Some(Code::NotFound)]);
    assert_eq!(create("gateway"), None);

    let tokens = company.books.tokens().unwrap();
    assert_eq!(tokens.iter().map(|it| it.revoked_at.is_some()).collect::<Vec<_>>(), [true, false]);
    let log = company.books.audit_log(None, 3).unwrap();
    let actions: Vec<_> = log.iter().map(|entry| entry.action.as_str()).collect();
    assert_eq!(actions, ["create_token", "revoke_token", "create_token"]);
}

#[test]
fn a_tied_token_gives_its_source_and_rejects_any_other() {
    let company = Company::new();
    let (_server, client) = company.serve(config());
    let tied = company.books.create_token(&caller(), "cdn", Some("edge")).unwrap().token;
    let from = |id, source| with(event(id, 1), "source", source);
    let batch = json!([event("a", 1), from("b", "edge"), from("c", "core"), from("d", "default")]);
    let reply = client.with_token(&tied).send(&batch);
    assert_eq!(reply.outcomes(), ["accepted", "accepted", "rejected", "rejected"]);
    assert_eq!(company.books.event("a").unwrap()[0].event.source, "edge");
}

#[test]
fn the_token_selects_the_books_and_their_metrics() {
    let (one, two) = (Company::new(), Company::new());
    let config = einmal_server::Config { behind_proxy: true, ..config() };
    let server = einmal_server::start(vec![one.books.clone(), two.books.clone()], config).unwrap();
    let first = Client { address: server.address(), token: one.token.clone() };
    let second = first.with_token(&two.token);

    assert_eq!(first.send_keyed("k", &event("a", 1)).outcomes(), ["accepted"]);
    assert_eq!(second.send_keyed("k", &event("a", 2)).outcomes(), ["accepted"]);
    let quantity = |it: &Company| it.books.event("a").unwrap().remove(0).event.quantity.unwrap();
    assert_eq!([&one, &two].map(quantity), ["1", "2"]);
    assert_eq!(first.send(&with(event("b", 1), "tenant_id", "südlicht")).outcomes(), ["rejected"]);

    assert_eq!(first.with_token("").get("/metrics").status, 401);
    let metrics = second.get("/metrics").text;
    assert!(metrics.contains("einmal_events_total{books=\"2\""), "{metrics}");
    assert!(!metrics.contains("books=\"1\""), "{metrics}");
}

#[test]
fn the_books_hold_no_token() {
    let company = Company::new();
    let (server, client) = company.serve(config());
    let path = format!("/v1/events?key={}", company.token);
    assert_eq!(client.post(&path, &[("Idempotency-Key", "k")], event("a", 1)).status, 200);
    server.stop();

    let files = std::fs::read_dir(company.folder.path()).unwrap();
    let bytes: Vec<u8> = files.flat_map(|it| std::fs::read(it.unwrap().path()).unwrap()).collect();
    let holds = |text: &str| bytes.windows(text.len()).any(|part| part == text.as_bytes());
    assert!(holds("token gateway"));
    assert!(!holds(company.token.trim_start_matches("einmal_")));
}
