//! What happened and what is owed, worked out from scratch in whole numbers. It uses nothing of the product.
//!
//! Quantities are millionths, prices are millionths of a euro, and amounts are cents.

use std::collections::BTreeMap;

use super::tariff::{Aggregation, Customer, Plan};

pub const ONE: i64 = 1_000_000;

/// A moment of 2026 on the clock in Berlin.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Moment {
    pub month: u32,
    pub day: u32,
    pub second: u32,
}

pub fn days_in(month: u32) -> u32 {
    [31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31][month as usize - 1]
}

pub struct Metric {
    pub code: &'static str,
    pub aggregation: Aggregation,
    /// The accountant decides all of a metric's alerts alike, so that the model need not know
    /// when she looked.
    pub confirms_conflicts: bool,
    pub confirms_twins: bool,
}

/// Rows are equal if they have the same key and meaning.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Row {
    pub source: &'static str,
    pub id: String,
    pub customer: usize,
    pub by_alias: bool,
    pub metric: usize,
    pub at: Moment,
    pub quantity: i64,
    /// A property, which only twins share.
    pub job: usize,
    pub corrects: Option<String>,
}

/// A customer, a month and an item.
pub type Unit = (String, u32, String);
pub type Amounts = BTreeMap<Unit, i64>;

/// A version in conflict that comes again is in none of these: it is a repeat once it is confirmed.
#[derive(Debug, Default)]
pub struct Outcomes {
    pub accepted: u64,
    pub repeats: u64,
    pub conflicts: u64,
}

#[derive(Default)]
pub struct Model {
    pub metrics: Vec<Metric>,
    pub plans: Vec<Plan>,
    pub customers: Vec<Customer>,
    /// The rows that were not rejected, of the files that were not withdrawn.
    pub files: Vec<Vec<Row>>,
    /// The accountant's own adjustments.
    pub by_hand: Vec<Row>,
    /// Less what was offset.
    pub concessions: Amounts,
    /// The concessions that are credit notes.
    pub manual_credits: Amounts,
    pub waived_charges: Amounts,
    pub waived_credits: Amounts,
}

/// Halves go away from zero.
pub fn rounded(numerator: i128, denominator: i128) -> i64 {
    let nearest = (2 * numerator.abs() + denominator) / (2 * denominator);
    (numerator.signum() * nearest).try_into().unwrap()
}

pub fn share(amount: i64, part: i64, whole: i64) -> i64 {
    rounded(i128::from(amount) * i128::from(part), whole.into())
}

impl Model {
    pub fn deliver(&mut self, rows: Vec<Row>) -> Outcomes {
        let mut outcomes = Outcomes::default();
        for (place, row) in rows.iter().enumerate() {
            let earlier = self.files.iter().flatten().chain(&rows[..place]);
            let mut versions = earlier.filter(|it| (it.source, &it.id) == (row.source, &row.id));
            let may_be_confirmed = self.metrics[row.metric].confirms_conflicts;
            match versions.next() {
                None => outcomes.accepted += 1,
                Some(first) if first == row => outcomes.repeats += 1,
                Some(_) if may_be_confirmed && versions.any(|it| it == row) => {}
                Some(_) => outcomes.conflicts += 1,
            }
        }
        self.files.push(rows);
        outcomes
    }

    /// Of each key, the version that counts.
    pub fn standing(&self) -> Vec<&Row> {
        let mut keys = BTreeMap::<_, Vec<&Row>>::new();
        for row in self.files.iter().flatten().chain(&self.by_hand) {
            let versions = keys.entry((row.source, &row.id)).or_default();
            if !versions.contains(&row) {
                versions.push(row);
            }
        }
        let standing = keys.values().map(|versions| {
            let confirmed = self.metrics[versions[0].metric].confirms_conflicts;
            versions[if confirmed { versions.len() - 1 } else { 0 }]
        });
        standing.collect()
    }

    /// The events that happened, each with its quantity after adjustments.
    fn usage(&self) -> Vec<(&Row, i64)> {
        let standing = self.standing();
        let mut groups = BTreeMap::new();
        for event in standing.iter().filter(|row| row.corrects.is_none()) {
            let adjusts = |row: &&&Row| {
                row.source == event.source && row.corrects.as_ref() == Some(&event.id)
            };
            let adjustments: i64 = standing.iter().filter(adjusts).map(|row| row.quantity).sum();
            let stands_alone = (!self.metrics[event.metric].confirms_twins).then_some(&event.id);
            let alike = (event.customer, event.metric, event.at, event.quantity, event.job);
            let largest = groups.entry((alike, stands_alone)).or_insert((*event, 0));
            largest.1 = (event.quantity + adjustments).max(largest.1);
        }
        groups.into_values().filter(|(_, quantity)| *quantity > 0).collect()
    }

    /// Before concessions.
    pub fn priced(&self, months: impl Iterator<Item = u32>) -> Amounts {
        let (usage, mut priced) = (self.usage(), Amounts::new());
        for month in months {
            for (who, customer) in self.customers.iter().enumerate() {
                let own: Vec<_> = usage.iter().filter(|it| it.0.customer == who).copied().collect();
                for (item, cents) in customer.bill(self, month, &own) {
                    priced.insert((customer.id.into(), month, item.into()), cents);
                }
            }
        }
        priced
    }

    /// What a run drafts for a unit that is not netted against a minimum.
    pub fn difference(&self, unit: &Unit, priced: i64, issued: i64) -> i64 {
        let difference = (priced - of(&self.concessions, unit)).max(0) - issued;
        difference
            - difference.clamp(of(&self.waived_credits, unit), of(&self.waived_charges, unit))
    }
}

pub fn of(amounts: &Amounts, unit: &Unit) -> i64 {
    amounts.get(unit).copied().unwrap_or(0)
}
