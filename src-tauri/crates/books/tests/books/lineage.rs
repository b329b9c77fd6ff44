//! From an event to its export, and back.

use itertools::Itertools;

use crate::harness::*;

#[test]
fn every_id_along_the_chain_leads_to_both_ends() {
    let office = Office::having_invoiced(100);
    office.import([calls("e1", 100), adjustment("a1", "e1", -30), calls("other", 9).of("alpen")]);
    office.bill();
    office.close("2026-08", None).unwrap();
    office.books.export_datev(&office.caller(), month("2026-08"), office.folder.path()).unwrap();

    let trace = |id: &str| office.books.trace(&office.caller(), id, 1);
    let posting = trace(INVOICE).unwrap().postings.remove(0).key.unwrap();
    for id in ["e1", "a1", "usage/acme/calls/2026-08", INVOICE, "RK-2026-00001", &posting] {
        let trace = trace(id).unwrap();
        let events = trace.events.iter().map(|it| {
            let (event, billed_on) = (&it.event, it.billed_on.as_deref().unwrap());
            format!(
                "{} {} from {} on {billed_on}, {} repeats",
                event.event_id,
                name(it.role),
                event.delivery_name,
                it.repeats
            )
        });
        assert_eq!(
            events.sorted().collect_vec(),
            [
                "a1 adjustment from file-3.jsonl on RK-2026-00001, 0 repeats",
                "e1 counted from file-2.jsonl on RE-2026-00001, 1 repeats",
            ],
            "from {id}"
        );
        let units = trace.units.iter().map(|it| format!("{} {} {}", it.key, it.owed, it.billed));
        assert_eq!(units.collect_vec(), ["usage/acme/calls/2026-08 70.00 70.00"]);
        let numbers = trace.documents.iter().filter_map(|it| it.number.as_deref());
        assert_eq!(numbers.collect_vec(), [INVOICE, "RK-2026-00001"]);
        let debtor = trace.postings.iter().filter(|it| it.account == "10001");
        assert_eq!(debtor.map(|it| (it.debit - it.credit).cents()).sum::<i64>(), 8330);
        assert!(trace.exports.iter().any(|it| it.name.starts_with("EXTF_Buchungsstapel")));
    }
    assert_refused(trace("nothing"), Code::NotFound, &["nothing"]);
}

#[test]
fn a_confirmed_twin_is_shown_as_not_counted_with_its_alert() {
    let office = Office::open();
    office.import([calls("e1", 50), calls("e2", 50)]);
    office.run();
    office.confirm();
    let trace = office.books.trace(&office.caller(), "e2", 1).unwrap();
    assert_eq!(
        [name(trace.events[0].role), name(trace.alerts[0].status)],
        ["not_counted", "confirmed"]
    );
}

#[test]
fn long_lists_are_paged_without_loss() {
    let office = Office::open();
    office.import((0..250).map(|n| calls(&format!("e{n}"), n + 2)));
    office.bill();
    let page = |nth: usize| office.books.trace(&office.caller(), INVOICE, nth).unwrap();
    let ids = (1..=page(1).pages).flat_map(|nth| page(nth).events).map(|it| it.event.event_id);
    assert_eq!(ids.counts().into_values().collect_vec(), [1; 250]);
}

#[test]
fn an_events_page_has_every_arrival_as_it_was_written() {
    let office = Office::open();
    let (first, again) = (calls("e1", 100).with("trace", "x"), calls("e1", "100.0"));
    office.import([calls("e0", "unreadable"), first.clone()]);
    office.on("2026-09-05").import([again.clone(), calls("e1", 90)]);
    let story = office.books.event("e1").unwrap().remove(0);
    assert_eq!((story.event.line, story.repeat_count, story.conflicts.len()), (2, 1, 1));
    assert_eq!(story.repeats[0].received_at, office.caller().now);
    for (view, sent) in [(&story.event, first), (&story.repeats[0], again)] {
        assert_eq!(office.books.raw_payload(view.position).unwrap().trim(), sent.to_string());
    }
}
