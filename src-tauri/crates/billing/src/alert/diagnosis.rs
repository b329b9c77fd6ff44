//! Says what the evidence of an alert points to.

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::Cause;
use crate::event::Event;
use crate::rating::overlap::{Overlap, Source};
use crate::usage::amend::Dispute;
use crate::usage::tally::Counted;
use crate::usage::twins::Twins;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Level {
    Event,
    Charge,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Diagnosis {
    pub level: Level,
    pub same_key: bool,
    /// Whether the records came in one delivery.
    pub one_run: bool,
    /// One key, or equal in everything. Otherwise the duplicate is only suspected.
    pub proven: bool,
    pub cause: Cause,
    pub text: String,
}

impl Diagnosis {
    pub fn of_conflicts(disputes: &[&Dispute]) -> Self {
        let (adjustments, versions): (Vec<&Dispute>, Vec<_>) =
            disputes.iter().partition(|dispute| dispute.case.others.is_empty());
        let mut sentences = Vec::new();
        if !versions.is_empty() {
            let fields = versions.iter().flat_map(|d| differences(&d.standing, &d.newest));
            sentences.push(format!(
                "{} sent again under the same id, but with another {}. The first version is \
                 billed for now. The sender either meant to correct it, or reuses its ids.",
                counted(versions.len(), "An event was", "events were"),
                fields.unique().join(" and "),
            ));
        }
        if versions.iter().any(|it| {
            it.standing.account != it.newest.account
                || it.standing.occurred_at != it.newest.occurred_at
        }) {
            sentences.push(
                "If both uses were real, dismiss this and import the later one under a new id."
                    .into(),
            );
        }
        if !adjustments.is_empty() {
            sentences.push(format!(
                "{} adjusted after a newer version was confirmed. The adjustment waits, because \
                 it may mend the same fault a second time.",
                counted(adjustments.len(), "An event was", "events were"),
            ));
        }
        let in_one_delivery = |dispute: &&Dispute| {
            dispute.case.in_question().iter().all(|at| at.delivery == dispute.case.kept.delivery)
        };
        Self {
            level: Level::Event,
            same_key: adjustments.is_empty(),
            one_run: disputes.iter().all(in_one_delivery),
            proven: adjustments.is_empty(),
            cause: Cause::ProducerFault,
            text: sentences.join(" "),
        }
    }

    /// Only ever suspected: a customer may well have two of a thing.
    pub fn of_overlap(Overlap { pair, shared }: &Overlap) -> Self {
        let items = shared.iter().map(|it| &it.name).unique().join(", ");
        let days = shared.iter().map(|it| it.days).reduce(crate::calendar::Days::span);
        let days =
            days.map(|it| format!(" from {} to {}", it.first_day, it.last_day)).unwrap_or_default();
        let stays = &pair.stays;
        let (cause, mut text) = match &pair.gives_way {
            Source::Contract(earlier) => (
                Cause::ContractOverlap,
                format!(
                    "The contracts {earlier} and {stays} both cover {items}{days}: {earlier} was \
                     probably not ended when {stays} began."
                ),
            ),
            Source::OneOff(id) => (
                Cause::RuleOverlap,
                format!(
                    "The one-off {id} and a fee of the contract {stays} both cover {items}{days}: \
                     those days were probably entered by hand as well."
                ),
            ),
        };
        if shared.iter().any(|it| it.unit.is_usage()) {
            text += &format!(" Usage on those days is billed once in any case, under {stays}.");
        }
        Self { level: Level::Charge, same_key: false, one_run: true, proven: false, cause, text }
    }

    pub fn of_twins(groups: &[&Twins]) -> Self {
        fn alike<'a, T: PartialEq>(groups: &[&Twins<'a>], of: fn(&Counted<'a>) -> T) -> bool {
            groups.iter().all(|twins| twins.0.iter().map(of).all_equal())
        }
        let one_source = alike(groups, |twin| &twin.sender.source);
        let one_account = alike(groups, |twin| &twin.sender.account);
        let one_id = alike(groups, |twin| twin.reading.id_digest);
        let one_run = alike(groups, |twin| twin.reading.position.delivery);
        let equal = alike(groups, |twin| (twin.reading.occurred_at, &twin.reading.properties));

        let (cause, how, why) = if one_id {
            (Cause::Identity, "by two sources under one id", "one probably forwards the other")
        } else if !one_source {
            (Cause::Identity, "by two sources", "two meters probably measure the same thing")
        } else if !one_account {
            (Cause::Identity, "for two accounts of this customer", "they are probably one account")
        } else if one_run {
            (Cause::Retry, "under different ids", "the sender probably retried with a new id")
        } else {
            let how = "under different ids, in separate deliveries";
            (Cause::Resubmission, how, "it was probably sent again with new ids")
        };
        let mut text = format!("The same usage was reported more than once, {how}: {why}.");
        if groups.len() > 1 {
            text += &format!(" This happened {} times.", groups.len());
        }
        if !equal {
            text += " The records differ in time or properties, so they may be separate uses.";
        }
        let proven = equal && (one_id || one_source && one_account);
        Self { level: Level::Event, same_key: false, one_run, proven, cause, text }
    }
}

fn counted(count: usize, one: &str, many: &str) -> String {
    if count == 1 { one.to_owned() } else { format!("{count} {many}") }
}

fn differences(one: &Event, other: &Event) -> impl Iterator<Item = &'static str> + use<> {
    [
        ("quantity", one.quantity != other.quantity),
        ("time", one.occurred_at != other.occurred_at),
        ("account", one.account != other.account),
        ("metric", one.metric != other.metric),
        ("event to correct", one.corrects != other.corrects),
        ("set of properties", one.properties != other.properties),
    ]
    .into_iter()
    .filter_map(|(field, differs)| differs.then_some(field))
}
