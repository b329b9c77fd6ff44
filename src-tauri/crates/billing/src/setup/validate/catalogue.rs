//! Metrics, plans, fees and prices.

use std::time::Duration;

use rust_decimal::Decimal;

use super::Check;
use crate::setup::{Aggregation, Fee, Metric, Model, Plan, Price};

const LONGEST_WINDOW: Duration = Duration::from_secs(3660 * 86_400);

impl Check<'_> {
    pub(super) fn metric(&mut self, metric: &Metric) {
        self.text("name", metric.name.as_ref());
        self.text("name_en", metric.name_en.as_ref());
        let is_unique = metric.aggregation == Aggregation::Unique;
        self.that(
            is_unique == metric.unique_by.is_some(),
            "unique_by",
            || "goes with aggregation = \"unique\", and names the property that is counted",
        );
        let reject_after = metric.reject_after.unwrap_or_default();
        for (key, window) in [("late_window", metric.late_window), ("reject_after", reject_after)] {
            self.that(window <= LONGEST_WINDOW, key, || "must be at most ten years");
        }
    }

    pub(super) fn plan(&mut self, plan: &Plan) {
        self.price_list(plan.minimum, &plan.fees, &plan.prices);
    }

    /// A plan's, or what a contract or one of its versions puts in its place.
    pub(super) fn price_list(&mut self, minimum: Option<Decimal>, fees: &[Fee], prices: &[Price]) {
        self.money("minimum", minimum);
        self.each("fee", fees, ("code", |fee| fee.code.clone()), |check, fee| {
            check.text("name", fee.name.as_ref());
            check.text("name_en", fee.name_en.as_ref());
            check.money("amount", Some(fee.amount));
        });
        self.each("price", prices, ("metric", |price| price.metric.clone()), Self::price);
    }

    fn price(&mut self, price: &Price) {
        let metric = &price.metric;
        self.that(self.next.metrics.contains_key(metric), "metric", || {
            format!("there is no metric \"{metric}\"")
        });
        use Model::{Graduated, Package, Percentage, Standard, Volume};
        let is = |model| price.model == model;
        let tiered = is(Graduated) || is(Volume);
        let given = |present: bool| present.then_some(Decimal::ZERO);
        for (key, value, belongs, needed) in [
            ("unit_price", price.unit_price, is(Standard), true),
            ("tiers", given(!price.tiers.is_empty()), tiered, true),
            ("size", price.size, is(Package), true),
            ("price", price.price, is(Package), true),
            ("free_units", price.free_units, is(Package), false),
            ("round", given(price.round.is_some()), is(Package), false),
            ("percent", price.percent, is(Percentage), true),
            ("fee_per_event", price.fee_per_event, is(Percentage), false),
            ("free_events", given(price.free_events.is_some()), is(Percentage), false),
            ("free_amount", price.free_amount, is(Percentage), false),
            ("event_min", price.event_min, is(Percentage), false),
            ("event_max", price.event_max, is(Percentage), false),
        ] {
            self.that(value.is_some() || !(belongs && needed), key, || "is needed for this model");
            self.that(value.is_none() || belongs, key, || "does not belong to this model");
            match key {
                // Quantities, such as bytes, can be larger than any price.
                "size" | "free_units" => {
                    self.that(value >= given(value.is_some()), key, || "must not be negative")
                }
                _ => self.amount(key, value.unwrap_or_default()),
            }
        }
        self.that(price.size.is_none_or(|size| !size.is_zero()), "size", || "must be above 0");
        self.unit_price(price.unit_price);
        for (key, number) in [
            ("size", price.size),
            ("price", price.price),
            ("free_units", price.free_units),
            ("free_amount", price.free_amount),
        ] {
            self.unambiguous(key, number);
        }
        self.money("minimum", price.minimum);
        self.money("maximum", price.maximum);
        for (key, low, high) in [
            ("maximum", price.minimum, price.maximum),
            ("event_max", price.event_min, price.event_max),
        ] {
            self.that(high.is_none() || low <= high, key, || "must not be below the minimum");
        }
        let aggregation = self.next.metrics.get(metric).map(|metric| metric.aggregation);
        self.that(
            !is(Percentage) || aggregation.is_none_or(|it| it == Aggregation::Sum),
            "model",
            || "percentage needs a metric with aggregation = \"sum\"",
        );
        let mut floor = Decimal::ZERO;
        for (index, tier) in price.tiers.iter().enumerate() {
            self.item("tiers", index, |check| {
                check.amount("unit_price", tier.unit_price);
                check.amount("flat_fee", tier.flat_fee);
                check.unit_price(Some(tier.unit_price));
                check.unambiguous("flat_fee", Some(tier.flat_fee));
                check.unambiguous("up_to", tier.up_to);
                let last = index + 1 == price.tiers.len();
                check.that(
                    tier.up_to.is_none() == last,
                    "up_to",
                    || "is needed on every tier but the last, which has no end",
                );
                check.that(tier.up_to.is_none_or(|up_to| up_to > floor), "up_to", || {
                    format!("must be above {floor}")
                });
            });
            floor = tier.up_to.unwrap_or(floor);
        }
    }
}
