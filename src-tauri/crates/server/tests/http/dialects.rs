//! The wire formats of other systems. `tests/sdks` sends them with the official clients.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use crate::support::*;

const TIME: &str = "2026-08-24T10:14:03Z";

fn cloud_event(id: &str, n: i64) -> Value {
    json!({
        "specversion": "1.0", "id": id, "source": "gateway", "type": "api_requests",
        "subject": "acc_4821", "time": TIME, "data": {"quantity": n},
    })
}

fn lago(id: &str, n: i64) -> Value {
    json!({
        "transaction_id": id, "external_subscription_id": "acc_4821", "code": "api_requests",
        "properties": {"quantity": n},
    })
}

fn stripe(id: &str, n: i64) -> Value {
    let payload = json!({"stripe_customer_id": "acc_4821", "value": n.to_string()});
    json!({"identifier": id, "event_name": "api_requests", "payload": payload})
}

fn stripe_form(id: &str, n: i64) -> String {
    format!(
        "identifier={id}&event_name=api_requests&payload[stripe_customer_id]=acc_4821\
         &payload%5Bvalue%5D={n}"
    )
}

fn ingested(id_key: &str, metric_key: &str, id: &str, n: i64) -> Value {
    json!({
        id_key: id, metric_key: "api_requests", "customer_id": "acc_4821", "timestamp": TIME,
        "properties": {"quantity": n},
    })
}

/// Sends an event, its repeat, another version and a negative one. The errors name their cause at
/// the pointer.
fn speaks(path: &str, body: impl Fn(&str, i64) -> String, statuses: [u16; 4], pointer: &str) {
    let company = Company::new();
    let (_server, client) = company.serve(config());
    let replies = [("a", 5), ("a", 5), ("a", 6), ("b", -1)]
        .map(|(id, quantity)| client.post(path, &[], body(id, quantity)));
    assert_eq!(replies.each_ref().map(|reply| reply.status), statuses, "{replies:?}");
    let cause = |reply: &Reply| reply.json.pointer(pointer).unwrap().to_string();
    assert!(["other content", "conflicts"].iter().any(|it| cause(&replies[2]).contains(it)));
    assert!(cause(&replies[3]).contains("negative"));

    let story = company.books.event("a").unwrap().remove(0);
    assert_eq!((story.event.quantity.as_deref(), &*story.event.account), (Some("5"), "acc_4821"));
    assert_eq!((story.repeat_count, story.conflicts.len()), (1, 1));
    assert!(company.books.raw_payload(story.event.position).unwrap().contains("api_requests"));
}

#[test]
fn cloud_events_single_and_in_a_batch() {
    let (path, statuses) = ("/api/v1/events", [204, 204, 409, 400]);
    speaks(path, |id, n| cloud_event(id, n).to_string(), statuses, "/detail");
    speaks(path, |id, n| json!([cloud_event(id, n)]).to_string(), statuses, "/detail");
}

#[test]
fn lago_single_and_in_a_batch() {
    let statuses = [200, 200, 422, 422];
    let one = |id: &str, n| json!({"event": lago(id, n)}).to_string();
    speaks("/api/v1/events", one, statuses, "/error_details");
    let batch = |id: &str, n| json!({"events": [lago("first", 1), lago(id, n)]}).to_string();
    speaks("/api/v1/events/batch", batch, statuses, "/error_details/1");
}

#[test]
fn stripe_as_a_form_as_json_and_as_a_stream() {
    let (statuses, cause) = ([200, 200, 400, 400], "/error/message");
    speaks("/v1/billing/meter_events", stripe_form, statuses, cause);
    speaks("/v2/billing/meter_events", |id, n| stripe(id, n).to_string(), statuses, cause);
    let stream = |id: &str, n| json!({"events": [stripe(id, n)]}).to_string();
    speaks("/v2/billing/meter_event_stream", stream, statuses, cause);
}

#[test]
fn orb_and_metronome() {
    let statuses = [200, 200, 400, 400];
    let orb = |id: &str, n| json!({"events": [ingested("idempotency_key", "event_name", id, n)]});
    speaks("/v1/ingest", |id, n| orb(id, n).to_string(), statuses, "/validation_failed/0");
    let metronome = |id: &str, n| json!([ingested("transaction_id", "event_type", id, n)]);
    speaks("/v1/ingest", |id, n| metronome(id, n).to_string(), statuses, "/message");
}

#[test]
fn stripe_with_basic_authentication_and_a_key_in_place_of_an_id() {
    let company = Company::new();
    let (_server, client) = company.serve(config());
    let basic = format!("Basic {}", BASE64_STANDARD.encode(format!("{}:", company.token)));
    let send = |key, quantity| {
        let headers = [("Authorization", basic.as_str()), ("Idempotency-Key", key)];
        client.with_token("").post("/v1/billing/meter_events", &headers, stripe_form("", quantity))
    };
    let (first, replay, next) = (send("1", 5), send("1", 5), send("2", 5));
    assert_eq!(first.json["payload"], json!({"stripe_customer_id": "acc_4821", "value": "5"}));
    assert_eq!(first.text, replay.text);
    assert_ne!(first.json["identifier"], next.json["identifier"]);
    assert!(company.has(next.json["identifier"].as_str().unwrap()));
    assert_eq!(send("1", 6).json["error"]["type"], "idempotency_error");
}

#[test]
fn a_binary_cloud_event_is_stored_whole_and_equals_the_structured_one() {
    let company = Company::new();
    let (_server, client) = company.serve(config());
    let id = r#"ü","subject":"x"#;
    let headers = [
        ("ce-specversion", "1.0"),
        ("ce-id", "%C3%BC%22,%22subject%22:%22x"),
        ("ce-source", "gateway"),
        ("ce-type", "api_requests"),
        ("ce-subject", "acc_4821"),
        ("ce-time", TIME),
        ("Content-Type", "application/json"),
    ];
    assert_eq!(client.post("/api/v1/events", &headers, r#"{"quantity":5}"#).status, 204);
    assert_eq!(client.post("/api/v1/events", &headers, r#"5,"id":"b""#).status, 400);
    assert_eq!(client.send(&cloud_event(id, 5)).outcomes(), ["repeat"]);

    let raw = company.books.raw_payload(company.books.event(id).unwrap()[0].event.position);
    let whole = with(cloud_event(id, 5), "datacontenttype", "application/json");
    assert_eq!(serde_json::from_str::<Value>(&raw.unwrap()).unwrap(), whole);
}
