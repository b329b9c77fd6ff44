//! Outcomes, status codes and idempotency keys on our own endpoint.

use serde_json::{Value, json};

use crate::support::*;

#[test]
fn the_worst_outcome_decides_the_status_and_good_events_are_stored() {
    let company = Company::new();
    let (_server, client) = company.serve(config());

    let first = client.send(&event("a", 250));
    let receipt = json!({
        "delivery": 1, "accepted": 1, "repeats": 0, "conflicts": 0, "rejected": 0, "late": 0,
        "results": [{"event_id": "a", "outcome": "accepted"}],
    });
    assert_eq!((first.status, first.json), (200, receipt));

    let again = client.send(&with(event("a", 0), "quantity", "250.0"));
    assert_eq!((again.status, again.outcomes()), (200, vec!["repeat"]));

    let rejected = client.send(&json!([event("b", -1), event("c", 1), event("c", 1)]));
    assert_eq!(rejected.status, 422);
    assert_eq!(rejected.outcomes(), ["rejected", "accepted", "repeat"]);
    assert_eq!(rejected.json["results"][0]["event_id"], "b");
    assert!(rejected.json["results"][0]["reason"].as_str().unwrap().contains("negative"));

    let conflict = client.send(&json!([event("a", 251), 7, event("b", 1)]));
    assert_eq!(conflict.status, 409);
    assert_eq!(conflict.outcomes(), ["conflict", "rejected", "accepted"]);
    assert_eq!(company.books.event("a").unwrap()[0].event.quantity.as_deref(), Some("250"));
    assert!(company.has("b") && company.has("c"));
}

#[test]
fn a_body_that_is_no_json_is_refused_whole() {
    let company = Company::new();
    let (_server, client) = company.serve(config());
    for body in ["", "{", "a=1", &format!("[{},", event("a", 1))] {
        assert_eq!(client.post("/v1/events", &[], body).refusal(), (400, "unreadable"), "{body}");
    }
    let packed = client.post("/v1/events", &[("Content-Encoding", "gzip")], event("a", 1));
    assert_eq!(packed.refusal(), (415, "unsupported"));
    assert_eq!(company.deliveries(), 0);
    assert_eq!(client.send(&json!([])).status, 200);
}

#[test]
fn a_key_replays_the_first_answer_and_refuses_another_body() {
    let company = Company::new();
    let (_server, client) = company.serve(config());
    let batch = json!([event("a", 1), event("b", -1)]);
    let (first, again) = (client.send_keyed("k", &batch), client.send_keyed("k", &batch));
    assert_eq!(first.outcomes(), ["accepted", "rejected"]);
    assert_eq!((again.status, &again.text), (422, &first.text));
    assert!(!first.headers.contains_key("idempotent-replayed"));
    assert_eq!(again.headers["idempotent-replayed"], "true");

    assert_eq!(client.send_keyed("k", &event("c", 1)).refusal(), (422, "idempotency_key_reused"));
    assert_eq!(client.send_keyed(&"k".repeat(256), &batch).refusal(), (400, "unreadable"));
    assert_eq!(company.deliveries(), 1);
}

#[test]
fn requests_with_one_key_in_one_commit_are_stored_once() {
    let company = Company::new();
    let (_server, client) = company.serve(config());
    client.send_keyed("old", &event("old", 1));
    let requests = [("k", "a"), ("old", "old"), ("other", "b"), ("k", "a"), ("k", "c")];
    let streams = company.while_locked(|| {
        let streams = requests.map(|(key, id)| client.send_off(key, &event(id, 1)));
        client.await_under_way(requests.len());
        streams
    });
    let answers = streams.map(rest);
    for (answer, (_, id)) in answers.iter().zip(requests) {
        let accepted = format!(r#""event_id":"{id}","outcome":"accepted""#);
        assert!(answer.contains(&accepted) || answer.contains("key_reused"), "{answer}");
        assert_eq!(answer.contains(&accepted), company.has(id));
    }
    assert_ne!(company.has("a"), company.has("c"));
    assert_eq!(company.deliveries(), 3);
}

#[test]
fn events_without_an_id_get_theirs_from_the_key_of_their_token() {
    let company = Company::new();
    let (_server, client) = company.serve(config());
    let other = company.books.create_token(&caller(), "other", None).unwrap().token;
    let tick = with(event("", 1), "event_id", Value::Null);
    let twice = json!([tick, tick]);
    for (client, key) in [(&client, "1"), (&client, "2"), (&client.with_token(&other), "1")] {
        assert_eq!(client.send_keyed(key, &twice).outcomes(), ["accepted", "accepted"]);
    }

    company.books.revoke_token(&caller(), "gateway").unwrap();
    let successor = company.books.create_token(&caller(), "gateway", None).unwrap().token;
    let retry = client.with_token(&successor).send_keyed("1", &twice);
    assert_eq!(retry.outcomes(), ["repeat", "repeat"]);
}
