//! Finds twins: events with keys of their own that report the same usage.

use chrono::{TimeDelta, Timelike};
use foldhash::{HashMap, HashSet};
use itertools::Itertools;
use petgraph::unionfind::UnionFind;
use rust_decimal::Decimal;

use super::Position;
use super::tally::Counted;
use crate::alert::Case;
use crate::calendar::Calendar;
use crate::setup::{Metric, TwinTime};

/// Two or more twins. The first is the one that would count.
pub struct Twins<'a>(pub Vec<Counted<'a>>);

impl Twins<'_> {
    pub fn case(&self) -> Case {
        let others = self.0[1..].iter().map(|twin| twin.reading.position).collect();
        Case { kept: self.0[0].reading.position, others, adjustments: Vec::new() }
    }
}

/// `dismissed` are groups that a person judged to be no twins. They come back only with a new
/// member, and then one of them stands for all.
pub fn find<'a>(
    metric: &Metric,
    calendar: Calendar,
    events: &[Counted<'a>],
    dismissed: &[&Case],
) -> Vec<Twins<'a>> {
    let mut pairs = same_id(metric, events);
    if metric.twins != Some(false) {
        pairs.extend(same_content(metric, calendar, events));
    }
    if pairs.is_empty() {
        return Vec::new();
    }
    let mut sets = UnionFind::new(events.len());
    for &(one, other) in &pairs {
        sets.union(one, other);
    }
    let members = pairs.iter().flat_map(|&(one, other)| [one, other]).sorted_unstable().dedup();
    let groups = members.map(|index| (sets.find_mut(index), events[index])).into_group_map();

    let mut judged = HashMap::<Position, Vec<usize>>::default();
    for (index, case) in dismissed.iter().enumerate() {
        case.members().for_each(|member| judged.entry(member).or_default().push(index));
    }
    let open = groups.into_values().filter_map(|mut group| {
        group.sort_unstable_by_key(|twin| std::cmp::Reverse(twin.rank()));
        let mut represented = HashSet::<usize>::default();
        group.retain(|twin| {
            let cases = judged.get(&twin.reading.position).map_or(&[][..], Vec::as_slice);
            let new = !cases.iter().any(|case| represented.contains(case));
            represented.extend(cases);
            new
        });
        (group.len() > 1).then_some(Twins(group))
    });
    open.sorted_unstable_by_key(|twins| twins.0[0].reading.position).collect()
}

fn sent(metric: &Metric, event: &Counted) -> Option<Decimal> {
    metric.quantity(event.reading.quantity, &event.reading.properties)
}

/// The indices of the events that share a key, for each key that several have.
fn sharing<K: Ord + Copy>(events: &[Counted], key: impl Fn(&Counted) -> K) -> Vec<Vec<usize>> {
    let keyed = events.iter().map(key).zip(0..).sorted_unstable().collect_vec();
    let shared = keyed.chunk_by(|a, b| a.0 == b.0).filter(|chunk| chunk.len() > 1);
    shared.map(|chunk| chunk.iter().map(|(_, index)| *index).collect()).collect()
}

/// The same id and quantity from two sources within a minute.
fn same_id(metric: &Metric, events: &[Counted]) -> Vec<(usize, usize)> {
    if events.iter().map(|event| &event.sender.source).all_equal() {
        return Vec::new();
    }
    let mut pairs = Vec::new();
    for namesakes in sharing(events, |event| event.reading.id_digest) {
        let alike = namesakes.into_iter().into_group_map_by(|&index| {
            (&events[index].sender.sub_account, sent(metric, &events[index]))
        });
        for mut group in alike.into_values() {
            group.sort_unstable_by_key(|&index| events[index].reading.occurred_at);
            pairs.extend(group.into_iter().tuple_windows().filter(|&(one, other)| {
                let (one, other) = (&events[one], &events[other]);
                one.sender.source != other.sender.source
                    && other.reading.occurred_at - one.reading.occurred_at <= TimeDelta::minutes(1)
            }));
        }
    }
    pairs
}

/// The same sub-account, time, quantity and properties, as far as the metric lets them matter.
fn same_content(metric: &Metric, calendar: Calendar, events: &[Counted]) -> Vec<(usize, usize)> {
    let has_rules =
        metric.twin_time.is_some() || metric.twin_properties.is_some() || metric.twins.is_some();
    let precision = metric.twin_time.unwrap_or(TwinTime::Exact);
    let mut pairs = Vec::new();
    for mut at_once in sharing(events, |event| moment(event, precision, calendar)) {
        at_once.sort_unstable_by_key(|&index| events[index].reading.position);
        let mut ticks = HashMap::<_, u32>::default();
        let mut first_of = HashMap::default();
        for index in at_once {
            let Counted { sender, reading, .. } = &events[index];
            let quantity = sent(metric, &events[index]);
            let properties = match &metric.twin_properties {
                Some(names) => reading.properties.only(|name| names.iter().any(|n| n == name)),
                None => {
                    reading.properties.only(|name| metric.quantity_from.as_deref() != Some(name))
                }
            };
            // Missing data is no evidence: without what identifies an event, it has no twin.
            let names = metric.twin_properties.iter().flatten();
            if names.into_iter().any(|name| properties.get(name).is_none()) {
                continue;
            }
            // A busy account has many ticks a second. Only another sender's nth tick can be a twin.
            let bare = quantity == Some(Decimal::ONE)
                && properties.is_empty()
                && reading.occurred_at.nanosecond() == 0;
            let nth = (bare && !has_rules)
                .then(|| *ticks.entry(*sender).and_modify(|n| *n += 1).or_default());
            let first =
                *first_of.entry((&sender.sub_account, quantity, properties, nth)).or_insert(index);
            if first != index {
                pairs.push((first, index));
            }
        }
    }
    pairs
}

/// The event's instant, rounded down.
fn moment(event: &Counted, precision: TwinTime, calendar: Calendar) -> (i64, u32) {
    let at = event.reading.occurred_at;
    let seconds = at.timestamp();
    match precision {
        TwinTime::Exact => (seconds, at.nanosecond()),
        TwinTime::Minute => (seconds.div_euclid(60), 0),
        // By the wall clock, as some zones are off by half an hour.
        TwinTime::Hour => {
            (seconds - i64::from(calendar.local(at).num_seconds_from_midnight() % 3600), 0)
        }
        TwinTime::Day => (calendar.day(at).to_epoch_days().into(), 0),
        TwinTime::Any => (0, 0),
    }
}
