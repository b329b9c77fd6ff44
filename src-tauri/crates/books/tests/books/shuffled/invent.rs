//! Makes up a company and its usage from a seed, and writes both as their users would.

use std::ops::RangeInclusive;

use chrono::{FixedOffset, TimeDelta, TimeZone, Utc};
use einmal_books::billing::calendar::Instant;
use fastrand::Rng;
use itertools::Itertools;

use super::model::*;
use crate::harness::{self as write, Event};

/// The clocks go back in the middle one.
pub const MONTHS: RangeInclusive<u32> = 9..=11;

pub fn company(rng: &mut Rng) -> Model {
    let metrics = [
        ("calls", Aggregation::Sum),
        ("storage", Aggregation::Sum),
        ("logins", Aggregation::Count),
    ];
    let metrics = metrics.map(|(code, aggregation)| Metric {
        code,
        aggregation,
        confirms_conflicts: rng.u8(..3) > 0,
        confirms_twins: rng.u8(..3) > 0,
    });
    let plans = (0..3).map(|_| Plan {
        monthly_fee: rng.i64(1..30_000),
        prices: metrics.iter().map(|metric| price(rng, metric)).collect(),
    });
    let plans = plans.collect();
    let customers = [("acme", 19), ("alpen", 0), ("birke", 19)].map(|(id, vat_percent)| {
        let start = (*MONTHS.start(), if rng.bool() { 1 } else { rng.u32(2..20) });
        let changes = (0..rng.u8(..3)).map(|_| (rng.u32(MONTHS), rng.u32(1..=30)));
        let days = changes.filter(|day| *day > start).chain([start]).sorted().dedup();
        let first_plan = rng.usize(..3);
        Customer { id, vat_percent, versions: days.zip((first_plan..).map(|n| n % 3)).collect() }
    });
    let (metrics, customers) = (metrics.into(), customers.into());
    Model { metrics, plans, customers, files: Vec::new(), concessions: Amounts::new() }
}

fn price(rng: &mut Rng, metric: &Metric) -> Price {
    // Free tiers, prices that make half cents, and odd ones.
    let unit_price = |rng: &mut Rng| [0, 125_000, 5_000, rng.i64(1..3_000_000)][rng.usize(..4)];
    if rng.u8(..3) == 0 {
        return Price::Standard(unit_price(rng));
    }
    let step = match metric.aggregation {
        Aggregation::Sum => 50 * ONE * rng.i64(1..5),
        Aggregation::Count => ONE,
    };
    let tiers = [Some(step), Some(3 * step), None].map(|up_to| Tier {
        up_to,
        unit_price: unit_price(rng),
        flat_fee: if rng.u8(..3) == 0 { rng.i64(1..2000) } else { 0 },
    });
    Price::Graduated(tiers.into())
}

/// Often the first or the last second of a month or of a contract version.
fn moment(rng: &mut Rng, customer: &Customer) -> Moment {
    let month = rng.u32(MONTHS);
    let (change, _) = customer.versions[rng.usize(..customer.versions.len())];
    let ((month, day), second) = match rng.u8(..8) {
        0 => ((month, 1), 0),
        1 => ((month, days_in(month)), 86_399),
        2 => (change, 0),
        3 => ((change.0, (change.1 - 1).max(1)), 86_399),
        _ => ((month, rng.u32(1..=days_in(month))), rng.u32(..86_400)),
    };
    let (month, day) = (month, day).max(customer.versions[0].0);
    Moment { month, day, second }
}

/// Every row that the senders will ever send, once.
pub fn usage(rng: &mut Rng, model: &Model) -> Vec<Row> {
    let mut rows = Vec::new();
    for job in 0..60 {
        let metric = rng.usize(..model.metrics.len());
        let version = |rng: &mut Rng| {
            let customer = rng.usize(..model.customers.len());
            let quantity = match model.metrics[metric].aggregation {
                Aggregation::Sum if rng.bool() => 50 * ONE * rng.i64(1..4),
                Aggregation::Sum => rng.i64(1..200 * ONE),
                Aggregation::Count => ONE,
            };
            let (id, at) = (format!("e{job}"), moment(rng, &model.customers[customer]));
            let (source, by_alias) = ("gateway", rng.bool());
            Row { source, id, customer, by_alias, metric, at, quantity, job, corrects: None }
        };
        let event = version(rng);
        let mut originals = vec![event.clone()];
        match rng.u8(..8) {
            0 => rows.push(Row { by_alias: event.by_alias, ..version(rng) }),
            1 => rows.extend((0..rng.u8(1..3)).map(|_| {
                let quantity = event.quantity + rng.i64(1..90) * ONE;
                Row { quantity, ..event.clone() }
            })),
            2 | 3 => originals.extend((0..rng.u8(1..4)).map(|nth| Row {
                id: format!("e{job}-twin{nth}"),
                source: if rng.bool() { "gateway" } else { "backup" },
                by_alias: rng.bool(),
                ..event.clone()
            })),
            _ => {}
        }
        for original in &originals {
            rows.extend(adjustments(rng, model, original));
        }
        rows.extend(originals);
    }
    rows
}

/// Up, down, to zero and below, with an account and a time of their own that must not matter.
fn adjustments(rng: &mut Rng, model: &Model, original: &Row) -> Vec<Row> {
    let mut rows = Vec::new();
    for nth in 0..rng.u8(..6).saturating_sub(3) {
        let whole = original.quantity;
        let quantity =
            [-whole, -whole - ONE, -rng.i64(1..=whole), rng.i64(1..=whole)][rng.usize(..4)];
        let customer = rng.usize(..model.customers.len());
        let adjustment = Row {
            id: format!("{}-fix{nth}", original.id),
            corrects: Some(original.id.clone()),
            at: moment(rng, &model.customers[customer]),
            customer,
            quantity,
            ..original.clone()
        };
        if rng.u8(..8) == 0 {
            rows.push(Row { quantity: quantity * 2, ..adjustment.clone() });
        }
        rows.push(adjustment);
    }
    rows
}

fn decimal(number: i64, places: u32) -> String {
    let (sign, unit) = (if number < 0 { "-" } else { "" }, 10_i64.pow(places));
    format!("{sign}{}.{:02$}", number.abs() / unit, number.abs() % unit, places as usize)
}

pub fn setup(model: &Model) -> String {
    let mut toml = write::seller("");
    for metric in &model.metrics {
        let aggregation = match metric.aggregation {
            Aggregation::Sum => "sum",
            Aggregation::Count => "count",
        };
        toml += &write::metric(metric.code, aggregation, r#"late_window = "48h""#);
    }
    for (nth, plan) in model.plans.iter().enumerate() {
        let prices =
            model.metrics.iter().zip(&plan.prices).map(|(it, price)| written(it.code, price));
        let fee = write::fee("platform", &decimal(plan.monthly_fee, 2));
        toml += &write::plan(&format!("plan{nth}"), &(fee + &prices.collect::<String>()));
    }
    for (Customer { id, vat_percent, versions }, debtor) in model.customers.iter().zip(10001..) {
        toml += &match vat_percent {
            0 => write::austrian(id, debtor),
            _ => write::german(id, debtor, ""),
        };
        toml += &format!("aliases = [\"{id}-old\"]\n");
        let versions = versions.iter().map(|((month, day), plan)| {
            (format!("2026-{month:02}-{day:02}"), format!("plan{plan}"))
        });
        let versions = versions.collect_vec();
        let versions = versions.iter().map(|(day, plan)| (&**day, &**plan)).collect_vec();
        toml += &write::contract(id, &versions, "last_day = 2026-11-30");
    }
    toml
}

fn written(metric: &str, price: &Price) -> String {
    match price {
        Price::Standard(price) => write::price(metric, &decimal(*price, 6)),
        Price::Graduated(tiers) => {
            let mut tiers = tiers.iter().map(|tier| {
                let bound = tier.up_to.map(|bound| format!("up_to = \"{}\", ", bound / ONE));
                let (price, fee) = (decimal(tier.unit_price, 6), decimal(tier.flat_fee, 2));
                format!(
                    "{{ {}unit_price = {price:?}, flat_fee = {fee:?} }}",
                    bound.unwrap_or_default()
                )
            });
            write::priced(metric, "graduated", &format!("tiers = [{}]", tiers.join(", ")))
        }
    }
}

pub fn instant(at: Moment) -> Instant {
    let summer = at < Moment { month: 10, day: 25, second: 3 * 3600 };
    let midnight = Utc.with_ymd_and_hms(2026, at.month, at.day, 0, 0, 0).unwrap();
    midnight + TimeDelta::seconds(at.second.into()) - TimeDelta::hours(if summer { 2 } else { 1 })
}

/// Each time in another zone and spelling, which must not change its meaning.
pub fn event(rng: &mut Rng, model: &Model, row: &Row) -> Event {
    let zone = FixedOffset::east_opt(rng.i32(-8..=8) * 1800).unwrap();
    let quantity = decimal(row.quantity, 3) + if rng.bool() { "0" } else { "" };
    let alias = if row.by_alias { "-old" } else { "" };
    let event = write::calls(&row.id, quantity)
        .of(&format!("{}{alias}", model.customers[row.customer].id))
        .at(&instant(row.at).with_timezone(&zone).to_rfc3339())
        .sent_by(row.source)
        .with("metric", model.metrics[row.metric].code)
        .with("attempt", rng.u32(..))
        .property("job", row.job);
    row.corrects.iter().fold(event, |event, original| event.with("corrects", original))
}
