//! The model's prices: from a customer's usage to the month's bill, in whole numbers.

use itertools::Itertools;

use super::model::{Model, Moment, ONE, Row, days_in, rounded, share};

/// A month and a day of 2026.
pub type Date = (u32, u32);

/// Every contract begins in September and ends here, within its first quarter.
pub const END: Date = (11, 30);
pub const USERS: usize = 5;
pub const FEES: [(&str, &str, &str); 3] = [
    ("platform", "month", "arrears"),
    ("support", "quarter", "advance"),
    ("licence", "year", "arrears"),
];
/// A cent, as a price.
const CENT: i64 = 10_000;

#[derive(Clone, Copy)]
pub enum Aggregation {
    Sum,
    Count,
    Max,
    Latest,
    Unique,
    TimeWeighted,
}

pub struct Price {
    pub formula: Formula,
    pub floor: Option<i64>,
    pub cap: Option<i64>,
}

pub enum Formula {
    Standard(i64),
    Graduated(Vec<Tier>),
    Volume(Vec<Tier>),
    Package { size: i64, cents: i64 },
    Percentage { basis_points: i64, fee: i64, free_events: usize },
}

pub struct Tier {
    pub up_to: Option<i64>,
    pub unit_price: i64,
    pub flat_fee: i64,
}

pub struct Plan {
    /// In the order of [`FEES`].
    pub fees: [i64; 3],
    /// One for each metric.
    pub prices: Vec<Price>,
}

pub struct Customer {
    pub id: &'static str,
    pub pays_vat: bool,
    /// The day from which each plan holds.
    pub versions: Vec<(Date, usize)>,
    pub minimum: Option<i64>,
    pub discount: Option<Discount>,
}

#[derive(Clone, Copy)]
pub struct Discount {
    pub off: Off,
    pub first: Date,
    pub last: Date,
}

#[derive(Clone, Copy)]
pub enum Off {
    Percent(i64),
    Cents(i64),
}

/// Days of the year, without the last.
#[derive(Clone, Copy)]
struct Span(i64, i64);

impl Span {
    fn of(first: Date, last: Date) -> Self {
        Self(ordinal(first), ordinal(last) + 1)
    }

    fn within(self, other: Self) -> Self {
        Self(self.0.max(other.0), self.1.min(other.1))
    }

    fn days(self) -> i64 {
        (self.1 - self.0).max(0)
    }
}

fn ordinal((month, day): Date) -> i64 {
    ((1..month).map(days_in).sum::<u32>() + day).into()
}

/// Seconds that have really passed, for those on the clock. It goes back on 25 October.
fn elapsed(day: i64, second: u32) -> i64 {
    let winter = (day, second) >= (ordinal((10, 25)), 3 * 3600);
    day * 86_400 + i64::from(second) + if winter { 3600 } else { 0 }
}

fn day_of(at: Moment) -> i64 {
    ordinal((at.month, at.day))
}

/// An aggregate, and the quantities behind it in the order of time.
struct Used(i64, Vec<i64>);

impl Aggregation {
    /// `events` are in the order of time, and of all months.
    fn over(self, span: Span, events: &[(&Row, i64)]) -> Used {
        let within = events.iter().filter(|it| (span.0..span.1).contains(&day_of(it.0.at)));
        let quantities = within.clone().map(|it| it.1).collect_vec();
        let total = match self {
            Self::Sum => quantities.iter().sum(),
            Self::Count => quantities.len() as i64 * ONE,
            Self::Max => quantities.iter().copied().max().unwrap_or(0),
            Self::Latest => quantities.last().copied().unwrap_or(0),
            Self::Unique => within.unique_by(|it| it.0.job % USERS).count() as i64 * ONE,
            Self::TimeWeighted => {
                let (start, end) = (elapsed(span.0, 0), elapsed(span.1, 0));
                let (mut level, mut area) = (0, 0);
                for (row, reading) in events {
                    let from = elapsed(day_of(row.at), row.at.second).clamp(start, end);
                    area += (reading - level) * (end - from);
                    level = *reading;
                }
                share(area, 1, end - start)
            }
        };
        Used(total, quantities)
    }
}

impl Formula {
    /// The quantity and price of each line, for the usage between two running totals.
    fn lines(&self, start: Option<&Used>, end: &Used) -> Vec<(i64, i64)> {
        let (from, to) = (start.map_or(0, |it| it.0), end.0);
        match self {
            Self::Standard(price) => vec![(to - from, *price)],
            Self::Graduated(tiers) => {
                let (mut floor, mut lines) = (0, Vec::new());
                for tier in tiers {
                    let ceiling = tier.up_to.unwrap_or(i64::MAX);
                    let reaches = |used: &Used| floor == 0 || used.0 > floor;
                    let quantity = to.clamp(floor, ceiling) - from.clamp(floor, ceiling);
                    lines.push((quantity, tier.unit_price));
                    if reaches(end) && !start.is_some_and(reaches) {
                        lines.push((ONE, tier.flat_fee * CENT));
                    }
                    floor = ceiling;
                }
                lines
            }
            Self::Volume(tiers) => {
                let tier = tiers.iter().find(|it| it.up_to.is_none_or(|top| to <= top)).unwrap();
                vec![(to, tier.unit_price), (ONE, tier.flat_fee * CENT)]
            }
            Self::Package { size, cents } => {
                let begun = |total: i64| (total + size - 1) / size;
                vec![((begun(to) - begun(from)) * ONE, cents * CENT)]
            }
            Self::Percentage { basis_points, fee, free_events } => {
                let paid = end.1.iter().skip(start.map_or(0, |it| it.1.len()).max(*free_events));
                let cents =
                    paid.clone().count() as i64 * fee + share(paid.sum(), *basis_points, 100 * ONE);
                vec![(ONE, cents * CENT)]
            }
        }
    }
}

/// Cents, and the days that they are for.
type Charges = Vec<(i64, Span)>;

fn total(charges: &Charges) -> i64 {
    charges.iter().map(|it| it.0).sum()
}

fn usage_charges(
    aggregation: Aggregation,
    slices: &[(Span, &Price)],
    events: &[(&Row, i64)],
    month: i64,
) -> Charges {
    let all = Span(slices[0].0.0, slices[slices.len() - 1].0.1);
    let adds_up = matches!(aggregation, Aggregation::Sum | Aggregation::Count);
    let is_plain =
        |it: &Price| it.floor.or(it.cap).is_none() && !matches!(it.formula, Formula::Volume(_));
    let runs_on = adds_up && slices.iter().all(|it| is_plain(it.1));
    let until = |day| aggregation.over(Span(all.0, day), events);
    let charges = slices.iter().map(|&(span, price)| {
        let (lines, days, of) = if runs_on {
            let start = (span.0 > all.0).then(|| until(span.0));
            (price.formula.lines(start.as_ref(), &until(span.1)), 1, 1)
        } else {
            let of = if adds_up { all.days() } else { month };
            (price.formula.lines(None, &until(all.1)), span.days(), of)
        };
        let net: i64 = lines.iter().map(|it| share(it.0, it.1 * days, ONE * CENT * of)).sum();
        let bound = |bound: Option<i64>, or| bound.map_or(or, |it| share(it, span.days(), month));
        (net.clamp(bound(price.floor, 0), bound(price.cap, i64::MAX)), span)
    });
    charges.collect()
}

impl Discount {
    fn percentage_of(self, charges: &Charges) -> i64 {
        let Off::Percent(percent) = self.off else { return 0 };
        let common: i64 = charges.iter().map(|it| it.1.days()).product();
        let covered = charges.iter().map(|(cents, span)| {
            cents * span.within(Span::of(self.first, self.last)).days() * (common / span.days())
        });
        rounded((covered.sum::<i64>() * percent).into(), (common * 100).into())
    }
}

impl Customer {
    fn slices<'a>(&self, model: &'a Model, window: Span) -> Vec<(Span, &'a Plan)> {
        let starts = self.versions.iter().map(|it| ordinal(it.0)).chain([ordinal(END) + 1]);
        let spans = starts.tuple_windows().map(|(first, end)| Span(first, end).within(window));
        let plans = self.versions.iter().map(|it| &model.plans[it.1]);
        spans.zip(plans).filter(|it| it.0.days() > 0).collect()
    }

    /// Cents by item.
    pub fn bill(
        &self,
        model: &Model,
        month: u32,
        usage: &[(&Row, i64)],
    ) -> Vec<(&'static str, i64)> {
        let (period, start) = (Span::of((month, 1), (month, days_in(month))), self.versions[0].0);
        let discounted = |charges: Charges| {
            total(&charges) - self.discount.map_or(0, |it| it.percentage_of(&charges))
        };
        let first_days = |days| Span(ordinal(start), ordinal(start) + days);
        let windows = [(period, month), (first_days(91), start.0), (first_days(365), END.0)];
        let mut bill = Vec::new();
        for (nth, (window, _)) in windows.into_iter().enumerate().filter(|it| it.1.1 == month) {
            let slices = self.slices(model, window).into_iter();
            let charges = slices
                .map(|(span, plan)| (share(plan.fees[nth], span.days(), window.days()), span));
            bill.push((FEES[nth].0, discounted(charges.collect())));
        }

        let (slices, mut used) = (self.slices(model, period), 0);
        for (nth, metric) in model.metrics.iter().enumerate() {
            let events = usage.iter().filter(|it| it.0.metric == nth).copied();
            let events = events.sorted_by_key(|(row, quantity)| (row.at, *quantity)).collect_vec();
            let prices = slices.iter().map(|(span, plan)| (*span, &plan.prices[nth])).collect_vec();
            let net =
                discounted(usage_charges(metric.aggregation, &prices, &events, period.days()));
            bill.push((metric.code, net));
            used += net;
        }
        let running = Span::of(start, END).within(period);
        let minimum = share(self.minimum.unwrap_or(0), running.days(), period.days());
        bill.push(("minimum", (minimum - used).max(0)));

        if let Some(Discount { off: Off::Cents(cents), first, last }) = self.discount {
            let mut left =
                share(cents, running.within(Span::of(first, last)).days(), period.days());
            for (_, net) in &mut bill {
                let off = left.min(*net);
                (*net, left) = (*net - off, left - off);
            }
        }
        bill
    }
}
