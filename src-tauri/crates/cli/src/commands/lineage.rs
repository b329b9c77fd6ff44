//! Where a figure comes from, and who did what.

use std::fmt::Display;

use einmal_books::deliveries::EventStory;
use einmal_books::{EventView, Result};
use serde::Serialize;

use super::{Desk, alerts, documents, ledger};
use crate::args::Paging;
use crate::output::Column::{Left, Right};
use crate::output::{Exit, Page, or_blank, row, time, words};

pub fn trace(desk: &Desk, id: &str, page: usize) -> Result<Exit> {
    let trace = desk.call(|books, caller| books.trace(caller, id, page))?;
    desk.out.answer(&trace, |page| {
        page.heading(format_args!(
            "Events: {}, page {} of {}",
            trace.event_count, trace.page, trace.pages
        ));
        events(page, trace.events.iter().map(|it| (words(it.role), &it.event)));
        page.heading("Units");
        page.table(
            [Left("Unit"), Right("Events"), Right("Owed"), Right("Billed")],
            trace.units.iter().map(|it| row![it.key, it.event_count, it.owed, it.billed]),
        );
        page.heading("Documents");
        documents::table(page, &trace.documents);
        page.heading("Postings");
        ledger::postings(page, &trace.postings);
        if !trace.exports.is_empty() {
            page.heading("Exports");
            let exports = trace.exports.iter().map(|it| row![it.name, it.month, time(it.at)]);
            page.table([Left("File"), Left("Month"), Left("Written")], exports);
        }
        if !trace.alerts.is_empty() {
            page.heading("Alerts");
            alerts::table(page, &trace.alerts);
        }
        if trace.page < trace.pages {
            page.next(format_args!("add --page {} for more events", trace.page + 1));
        }
    })
}

pub fn event(desk: &Desk, id: &str) -> Result<Exit> {
    #[derive(Serialize)]
    struct Story {
        #[serde(flatten)]
        story: EventStory,
        raw_payload: String,
    }

    let with_payload = |story: EventStory| {
        Ok(Story { raw_payload: desk.books.raw_payload(story.event.position)?, story })
    };
    let stories =
        desk.books.event(id)?.into_iter().map(with_payload).collect::<Result<Vec<_>>>()?;
    desk.out.answer(&stories, |page| {
        for Story { story, raw_payload } in &stories {
            let EventView { source, received_at, checksum, .. } = &story.event;
            page.heading(format_args!("{id} from {source}, accepted at {}", time(*received_at)));
            page.line(format_args!("Checksum {checksum}, repeats: {}", story.repeat_count));
            page.heading("As it was sent");
            raw_payload.lines().for_each(|line| page.line(line));
            page.heading("Arrivals");
            let arrivals = [
                ("accepted", std::slice::from_ref(&story.event)),
                ("repeat", &story.repeats),
                ("conflict", &story.conflicts),
                ("adjustment", &story.adjustments),
            ];
            events(
                page,
                arrivals.iter().flat_map(|(role, all)| all.iter().map(move |it| (role, it))),
            );
        }
    })
}

pub fn log(desk: &Desk, paging: &Paging) -> Result<Exit> {
    let entries = desk.books.audit_log(paging.before.map(u64::from), paging.limit)?;
    desk.out.answer(&entries, |page| {
        page.table(
            [
                Right("Id"),
                Left("When"),
                Left("Who"),
                Left("Action"),
                Left("Subject"),
                Left("Detail"),
            ],
            entries
                .iter()
                .map(|it| row![it.id, time(it.at), it.actor, it.action, it.subject, it.detail]),
        );
        if let Some(last) = entries.last().filter(|last| last.id > 1) {
            page.next(format_args!("einmal log --before {}", last.id));
        }
    })
}

/// Each event with the part that it plays.
pub fn events<'a>(page: &mut Page, events: impl Iterator<Item = (impl Display, &'a EventView)>) {
    page.table(
        [
            Left("Event"),
            Left("Role"),
            Left("Source"),
            Left("Account"),
            Left("Metric"),
            Left("Occurred"),
            Right("Quantity"),
            Left("Came in"),
        ],
        events.map(|(role, it)| {
            let place = format!("{}, line {}", it.delivery_name, it.line);
            row![
                it.event_id,
                role,
                it.source,
                it.account,
                it.metric,
                time(it.occurred_at),
                or_blank(it.quantity.as_ref()),
                place
            ]
        }),
    );
}
