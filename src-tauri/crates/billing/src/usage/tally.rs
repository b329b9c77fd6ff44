//! The quantity that each event of a metric counts for.

use std::cmp::Reverse;

use foldhash::{HashMap, HashSet};
use petgraph::unionfind::UnionFind;
use rust_decimal::{Decimal, dec};

use super::amend::Amended;
use super::{Position, Reading, Readings, Sender};
use crate::alert::Case;
use crate::event::Properties;
use crate::setup::{Aggregation, Metric};

/// No single event is this large, so sums cannot overflow.
const LARGEST_QUANTITY: Decimal = dec!(1e15);

/// The amended events of one metric, as readings.
#[derive(Default)]
pub struct Adjusted {
    pub readings: Readings,
    by: HashMap<Position, Decimal>,
}

impl Adjusted {
    pub fn push(&mut self, amended: &Amended) {
        self.readings.push(amended.position, amended.event.clone());
        if !amended.adjustments.is_empty() {
            self.by.insert(amended.position, amended.adjusted_by);
        }
    }
}

#[derive(Clone, Copy)]
pub struct Counted<'a> {
    pub sender: &'a Sender,
    pub reading: &'a Reading,
    /// After the producer's adjustments.
    pub quantity: Decimal,
}

#[derive(Clone, Default)]
pub struct Tally<'a> {
    pub counted: Vec<Counted<'a>>,
    pub without_quantity: Vec<(&'a Sender, &'a Reading)>,
    /// Events that were adjusted to less than nothing. They count as zero.
    pub below_zero: Vec<Position>,
}

impl Metric {
    /// The quantity as it was sent. An unreadable property gives none, never zero.
    pub fn quantity(&self, quantity: Option<Decimal>, properties: &Properties) -> Option<Decimal> {
        match self.quantity_from.as_ref().and_then(|name| properties.get(name)) {
            Some(text) => Decimal::from_str_exact(text)
                .or_else(|_| Decimal::from_scientific(text))
                .ok()
                .filter(|quantity| (Decimal::ZERO..LARGEST_QUANTITY).contains(quantity)),
            None => {
                let only_counts =
                    matches!(self.aggregation, Aggregation::Count | Aggregation::Unique);
                quantity.or(only_counts.then_some(Decimal::ONE))
            }
        }
    }
}

impl<'a> Tally<'a> {
    pub fn of(metric: &Metric, plain: &'a [Readings], adjusted: Option<&'a Adjusted>) -> Self {
        let mut tally = Self::default();
        tally.counted.reserve(plain.iter().map(Readings::len).sum());
        for (sender, reading) in plain.iter().flat_map(Readings::iter) {
            tally.add(metric, sender, reading, None);
        }
        if let Some(Adjusted { readings, by }) = adjusted {
            for (sender, reading) in readings.iter() {
                tally.add(metric, sender, reading, by.get(&reading.position));
            }
        }
        tally
    }

    fn add(
        &mut self,
        metric: &Metric,
        sender: &'a Sender,
        reading: &'a Reading,
        by: Option<&Decimal>,
    ) {
        let measurable =
            metric.unique_by.as_ref().is_none_or(|name| reading.properties.get(name).is_some());
        let Some(sent) =
            metric.quantity(reading.quantity, &reading.properties).filter(|_| measurable)
        else {
            return self.without_quantity.push((sender, reading));
        };
        match by.map(|by| sent + by) {
            None => self.counted.push(Counted { sender, reading, quantity: sent }),
            Some(quantity) if quantity > Decimal::ZERO => {
                self.counted.push(Counted { sender, reading, quantity });
            }
            Some(quantity) if quantity < Decimal::ZERO => self.below_zero.push(reading.position),
            Some(_) => {}
        }
    }

    /// Lets each group of confirmed twins count once, by its largest member.
    pub fn merge(&mut self, groups: &[&Case]) {
        if groups.is_empty() {
            return;
        }
        // Groups from several decisions may share members.
        let mut sets = UnionFind::new(groups.len());
        let mut group_of = HashMap::<Position, usize>::default();
        for (index, group) in groups.iter().enumerate() {
            for member in group.members() {
                sets.union(index, *group_of.entry(member).or_insert(index));
            }
        }
        let mut largest = HashMap::default();
        for counted in &self.counted {
            if let Some(&group) = group_of.get(&counted.reading.position) {
                let best = largest.entry(sets.find_mut(group)).or_insert(counted.rank());
                *best = counted.rank().max(*best);
            }
        }
        let kept: HashSet<Position> = largest.into_values().map(|(_, Reverse(at))| at).collect();
        self.counted.retain(|Counted { reading, .. }| {
            !group_of.contains_key(&reading.position) || kept.contains(&reading.position)
        });
    }
}

impl Counted<'_> {
    /// Among twins the largest counts, and among equals the one that came first.
    pub(super) fn rank(&self) -> (Decimal, Reverse<Position>) {
        (self.quantity, Reverse(self.reading.position))
    }
}
