//! What is owed, worked out from scratch in whole numbers. It uses nothing of the product.
//!
//! Quantities are thousandths, prices are millionths of a euro, and amounts are cents.

use std::collections::BTreeMap;

pub const ONE: i64 = 1000;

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

#[derive(Clone, Copy)]
pub enum Aggregation {
    Sum,
    Count,
}

pub enum Price {
    Standard(i64),
    Graduated(Vec<Tier>),
}

pub struct Tier {
    pub up_to: Option<i64>,
    pub unit_price: i64,
    pub flat_fee: i64,
}

pub struct Plan {
    pub monthly_fee: i64,
    /// One for each metric.
    pub prices: Vec<Price>,
}

pub struct Customer {
    pub id: &'static str,
    pub vat_percent: i64,
    /// The month and day from which each plan holds.
    pub versions: Vec<((u32, u32), usize)>,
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

/// Cents by customer, month and item. Zeros are left out.
pub type Amounts = BTreeMap<(String, u32, String), i64>;

/// A version in conflict that comes again is in none of these: it is a repeat once it is confirmed.
#[derive(Debug, Default)]
pub struct Outcomes {
    pub accepted: u64,
    pub repeats: u64,
    pub conflicts: u64,
}

pub struct Model {
    pub metrics: Vec<Metric>,
    pub plans: Vec<Plan>,
    pub customers: Vec<Customer>,
    /// The rows that were not rejected, of the files that were not withdrawn.
    pub files: Vec<Vec<Row>>,
    pub concessions: Amounts,
}

/// Halves go away from zero.
pub fn rounded(numerator: i64, denominator: i64) -> i64 {
    numerator.signum() * ((2 * numerator.abs() + denominator) / (2 * denominator))
}

impl Price {
    /// What the usage between two running totals costs. The month's first slice has no start.
    fn between(&self, start: Option<i64>, end: i64) -> i64 {
        let line = |quantity: i64, price: i64| rounded(quantity * price, ONE * 10_000);
        match self {
            Self::Standard(price) => line(end - start.unwrap_or(0), *price),
            Self::Graduated(tiers) => {
                let (mut floor, mut cents) = (0, 0);
                for tier in tiers {
                    let ceiling = tier.up_to.unwrap_or(i64::MAX);
                    let within = |total: i64| total.clamp(floor, ceiling);
                    let reaches = |total: i64| floor == 0 || total > floor;
                    cents += line(within(end) - within(start.unwrap_or(0)), tier.unit_price);
                    if reaches(end) && !start.is_some_and(reaches) {
                        cents += tier.flat_fee;
                    }
                    floor = ceiling;
                }
                cents
            }
        }
    }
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
    fn standing(&self) -> Vec<&Row> {
        let mut keys = BTreeMap::<_, Vec<&Row>>::new();
        for row in self.files.iter().flatten() {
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

    pub fn owed(&self, months: impl Iterator<Item = u32>) -> Amounts {
        let (usage, mut owed) = (self.usage(), Amounts::new());
        for month in months {
            for (who, customer) in self.customers.iter().enumerate() {
                let mut add = |item: &str, cents: i64| {
                    *owed.entry((customer.id.into(), month, item.into())).or_default() += cents;
                };
                let version_on =
                    |day: u32| customer.versions.iter().rposition(|it| it.0 <= (month, day));
                let mut totals = vec![None; self.metrics.len()];
                for (version, (_, plan)) in customer.versions.iter().enumerate() {
                    let holds = |day: &u32| version_on(*day) == Some(version);
                    let days = (1..=days_in(month)).filter(holds).count() as i64;
                    if days == 0 {
                        continue;
                    }
                    let plan = &self.plans[*plan];
                    add("platform", rounded(plan.monthly_fee * days, days_in(month).into()));
                    for (what, metric) in self.metrics.iter().enumerate() {
                        let events = usage.iter().filter(|(it, _)| {
                            (it.customer, it.metric, it.at.month) == (who, what, month)
                                && holds(&it.at.day)
                        });
                        let used: i64 = match metric.aggregation {
                            Aggregation::Sum => events.map(|(_, quantity)| quantity).sum(),
                            Aggregation::Count => events.count() as i64 * ONE,
                        };
                        let end = totals[what].unwrap_or(0) + used;
                        add(metric.code, plan.prices[what].between(totals[what].replace(end), end));
                    }
                }
            }
        }
        for (unit, cents) in &self.concessions {
            *owed.entry(unit.clone()).or_default() -= cents;
        }
        owed.retain(|_, cents| *cents > 0);
        owed
    }
}
