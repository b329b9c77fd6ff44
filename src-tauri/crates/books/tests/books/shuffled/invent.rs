//! Makes up a company and its usage from a seed, and writes both as their users would.

use std::ops::RangeInclusive;

use chrono::{FixedOffset, TimeDelta, TimeZone, Utc};
use einmal_books::billing::calendar::Instant;
use fastrand::Rng;
use itertools::Itertools;

use super::model::*;
use super::tariff::*;
use crate::harness::{self as write, Event};

/// The clocks go back in the middle one.
pub const MONTHS: RangeInclusive<u32> = 9..=11;

/// The one metric with the reduced rate of VAT.
pub const REDUCED: &str = "users";

pub fn company(rng: &mut Rng) -> Model {
    let metrics = [
        ("calls", Aggregation::Sum),
        ("payments", Aggregation::Sum),
        ("logins", Aggregation::Count),
        ("peak", Aggregation::Max),
        ("seats", Aggregation::Latest),
        (REDUCED, Aggregation::Unique),
        ("storage", Aggregation::TimeWeighted),
    ];
    let metrics = metrics.map(|(code, aggregation)| Metric {
        code,
        aggregation,
        confirms_conflicts: rng.u8(..3) > 0,
        confirms_twins: rng.u8(..3) > 0,
    });
    let plans = (0..3).map(|_| plan(rng, &metrics)).collect();
    let customers = [("acme", true, false), ("alpen", false, false), ("birke", true, true)];
    let customers = customers.map(|(id, pays_vat, has_minimum)| {
        let start = (*MONTHS.start(), if rng.bool() { 1 } else { rng.u32(2..20) });
        Customer {
            id,
            pays_vat,
            versions: versions(rng, start),
            minimum: has_minimum.then(|| minimum(rng)),
            discount: discount(rng),
        }
    });
    Model { metrics: metrics.into(), plans, customers: customers.into(), ..Model::default() }
}

/// Changes a plan or a contract, whatever has been billed.
pub fn renegotiate(rng: &mut Rng, model: &mut Model) {
    let (nth, customer) = (rng.usize(..3), &mut model.customers[rng.usize(..3)]);
    match rng.u8(..4) {
        0 => model.plans[nth] = plan(rng, &model.metrics),
        1 => customer.versions = versions(rng, customer.versions[0].0),
        2 if customer.minimum.is_some() => customer.minimum = Some(minimum(rng)),
        _ => customer.discount = discount(rng),
    }
}

fn minimum(rng: &mut Rng) -> i64 {
    rng.i64(1..90_000)
}

fn date(rng: &mut Rng) -> Date {
    (rng.u32(MONTHS), rng.u32(1..=30))
}

fn versions(rng: &mut Rng, start: Date) -> Vec<(Date, usize)> {
    let changes = (0..rng.u8(..3)).map(|_| date(rng));
    let days = changes.filter(|day| *day > start).chain([start]).sorted().dedup();
    days.zip((rng.usize(..3)..).map(|n| n % 3)).collect()
}

fn discount(rng: &mut Rng) -> Option<Discount> {
    let (a, b) = (date(rng), date(rng));
    let off = if rng.bool() { Off::Percent(rng.i64(1..=20) * 5) } else { Off::Cents(minimum(rng)) };
    (rng.u8(..4) > 0).then_some(Discount { off, first: a.min(b), last: a.max(b) })
}

fn plan(rng: &mut Rng, metrics: &[Metric]) -> Plan {
    Plan {
        fees: FEES.map(|_| rng.i64(1..30_000)),
        prices: metrics.iter().map(|metric| price(rng, metric)).collect(),
    }
}

fn price(rng: &mut Rng, metric: &Metric) -> Price {
    // Free tiers, prices that make half cents, and odd ones.
    let unit_price = |rng: &mut Rng| [0, 125_000, 5_000, rng.i64(1..3_000_000)][rng.usize(..4)];
    let step = match metric.aggregation {
        Aggregation::Count | Aggregation::Unique => ONE,
        _ => 50 * ONE * rng.i64(1..5),
    };
    let tiers = [Some(step), Some(3 * step), None].map(|up_to| Tier {
        up_to,
        unit_price: unit_price(rng),
        flat_fee: if rng.u8(..3) == 0 { rng.i64(1..2000) } else { 0 },
    });
    let formula = match rng.u8(..5) {
        0 | 1 if metric.code == "payments" => Formula::Percentage {
            basis_points: rng.i64(1..900),
            fee: rng.i64(0..50),
            free_events: rng.usize(..2),
        },
        0 => Formula::Standard(unit_price(rng)),
        1 => Formula::Package { size: step, cents: rng.i64(1..2000) },
        2 => Formula::Volume(tiers.into()),
        _ => Formula::Graduated(tiers.into()),
    };
    let floor = (rng.u8(..8) == 0).then(|| rng.i64(1..3000));
    Price { formula, floor, cap: (rng.u8(..8) == 0).then(|| rng.i64(3000..9000)) }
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
    for job in 0..80 {
        let metric = rng.usize(..model.metrics.len());
        let version = |rng: &mut Rng| {
            let customer = rng.usize(..model.customers.len());
            let quantity = match model.metrics[metric].aggregation {
                Aggregation::Count | Aggregation::Unique => ONE,
                _ if rng.bool() => 50 * ONE * rng.i64(1..4),
                _ => rng.i64(1..200 * ONE),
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

fn iso((month, day): Date) -> String {
    format!("2026-{month:02}-{day:02}")
}

/// A line of TOML, if there is an amount.
fn amount(key: &str, cents: Option<i64>) -> String {
    cents.map(|cents| format!("{key} = {:?}\n", decimal(cents, 2))).unwrap_or_default()
}

pub fn setup(model: &Model) -> String {
    let mut toml = write::seller("");
    for metric in &model.metrics {
        let (aggregation, keys) = match metric.aggregation {
            Aggregation::Sum => ("sum", ""),
            Aggregation::Count => ("count", ""),
            Aggregation::Max => ("max", ""),
            Aggregation::Latest => ("latest", ""),
            Aggregation::Unique => ("unique", "unique_by = 'user'\nvat = 'reduced'"),
            Aggregation::TimeWeighted => ("time_weighted", ""),
        };
        toml += &write::metric(metric.code, aggregation, &format!("late_window = '48h'\n{keys}"));
    }
    for (nth, plan) in model.plans.iter().enumerate() {
        let prices =
            model.metrics.iter().zip(&plan.prices).map(|(it, price)| written(it.code, price));
        let fees = FEES.iter().zip(plan.fees).map(|((code, every, billed), cents)| {
            write::fee_every(every, billed, code, &decimal(cents, 2))
        });
        toml += &write::plan(&format!("plan{nth}"), &fees.chain(prices).collect::<String>());
    }
    for (customer, debtor) in model.customers.iter().zip(10001..) {
        let Customer { id, pays_vat, versions, minimum, discount } = customer;
        toml +=
            &if *pays_vat { write::german(id, debtor, "") } else { write::austrian(id, debtor) };
        toml += &format!("aliases = [\"{id}-old\"]\n");
        let versions = versions.iter().map(|(day, plan)| (iso(*day), format!("plan{plan}")));
        let versions = versions.collect_vec();
        let versions = versions.iter().map(|(day, plan)| (&**day, &**plan)).collect_vec();
        toml += &write::contract(id, &versions, &format!("last_day = {}", iso(END)));
        toml += &amount("minimum", *minimum);
        if let Some(Discount { off, first, last }) = *discount {
            let (first, last) = (iso(first), iso(last));
            toml += &format!("[[contract.discount]]\nfirst_day = {first}\nlast_day = {last}\n");
            toml += &match off {
                Off::Percent(percent) => format!("percent = '{percent}'\n"),
                Off::Cents(cents) => amount("amount", Some(cents)),
            };
        }
    }
    toml
}

fn written(metric: &str, price: &Price) -> String {
    let tiers = |tiers: &[Tier]| {
        let mut tiers = tiers.iter().map(|tier| {
            let bound = tier.up_to.map(|bound| format!("up_to = '{}', ", bound / ONE));
            let (price, fee) = (decimal(tier.unit_price, 6), decimal(tier.flat_fee, 2));
            format!("{{ {}unit_price = {price:?}, flat_fee = {fee:?} }}", bound.unwrap_or_default())
        });
        format!("tiers = [{}]", tiers.join(", "))
    };
    let (model, keys) = match &price.formula {
        Formula::Standard(price) => ("standard", format!("unit_price = {:?}", decimal(*price, 6))),
        Formula::Graduated(all) => ("graduated", tiers(all)),
        Formula::Volume(all) => ("volume", tiers(all)),
        Formula::Package { size, cents } => {
            ("package", format!("size = '{}'\n{}", size / ONE, amount("price", Some(*cents))))
        }
        Formula::Percentage { basis_points, fee, free_events } => {
            let keys =
                amount("percent", Some(*basis_points)) + &amount("fee_per_event", Some(*fee));
            ("percentage", format!("{keys}free_events = {free_events}"))
        }
    };
    write::priced(metric, model, &keys)
        + &amount("minimum", price.floor)
        + &amount("maximum", price.cap)
}

pub fn instant(at: Moment) -> Instant {
    let summer = at < Moment { month: 10, day: 25, second: 3 * 3600 };
    let midnight = Utc.with_ymd_and_hms(2026, at.month, at.day, 0, 0, 0).unwrap();
    midnight + TimeDelta::seconds(at.second.into()) - TimeDelta::hours(if summer { 2 } else { 1 })
}

/// Each time in another zone and spelling, which must not change its meaning.
pub fn event(rng: &mut Rng, model: &Model, row: &Row) -> Event {
    let zone = FixedOffset::east_opt(rng.i32(-8..=8) * 1800).unwrap();
    let quantity = decimal(row.quantity, 6) + if rng.bool() { "0" } else { "" };
    let alias = if row.by_alias { "-old" } else { "" };
    let event = write::calls(&row.id, quantity)
        .of(&format!("{}{alias}", model.customers[row.customer].id))
        .at(&instant(row.at).with_timezone(&zone).to_rfc3339())
        .sent_by(row.source)
        .with("metric", model.metrics[row.metric].code)
        .with("attempt", rng.u32(..))
        .property("job", row.job)
        .property("user", row.job % USERS);
    row.corrects.iter().fold(event, |event, original| event.with("corrects", original))
}
