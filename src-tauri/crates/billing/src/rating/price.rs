//! Price models: from a quantity to the parts of its price.

use rust_decimal::Decimal;

use crate::document::Measure;
use crate::money::{Money, Rate};
use crate::setup::{Model, Price, Round, Tier};
use crate::wording::Language;

/// A tier, a flat fee or the like. Each becomes a line, and is rounded by itself.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Part {
    pub key: String,
    pub name: String,
    pub note: Option<String>,
    pub quantity: Decimal,
    pub measure: Measure,
    pub rate: Rate,
}

impl Part {
    pub fn new(
        key: impl Into<String>,
        name: String,
        quantity: Decimal,
        measure: Measure,
        rate: Rate,
    ) -> Self {
        Self { key: key.into(), name, note: None, quantity: quantity.normalize(), measure, rate }
    }

    /// A negative amount becomes a negative quantity, as prices are never negative.
    pub fn lump_sum(key: impl Into<String>, name: String, net: Money) -> Self {
        let quantity = if net.is_negative() { Decimal::NEGATIVE_ONE } else { Decimal::ONE };
        Self::new(key, name, quantity, Measure::LumpSum, Rate::each(net.abs().decimal()))
    }

    pub fn noting(self, note: String) -> Self {
        let note = self.note.map_or(note.clone(), |earlier| format!("{earlier} {note}"));
        Self { note: Some(note), ..self }
    }

    pub fn net(&self) -> Money {
        self.rate.times(self.quantity)
    }
}

/// A period's usage up to some day.
#[derive(Clone, Copy, Debug)]
pub struct Used<'a> {
    pub total: Decimal,
    /// Each event's quantity, in the order of time. Only `percentage` needs them.
    pub events: &'a [Decimal],
}

impl Price {
    /// Whether a later version can owe its price of the total, less its price of what came before.
    pub(super) fn runs_on(&self) -> bool {
        self.model != Model::Volume && self.minimum.is_none() && self.maximum.is_none()
    }

    /// The price of `used`, less the price of what earlier days of the period used.
    pub(super) fn parts(
        &self,
        name: &str,
        language: Language,
        before: Option<Used>,
        used: Used,
    ) -> Vec<Part> {
        let mut parts = match self.model {
            Model::Standard | Model::Graduated | Model::Volume => {
                self.tier_parts(name, language, before.map(|it| it.total), used.total)
            }
            Model::Package => self.package_part(name, language, before, used).into_iter().collect(),
            Model::Percentage => {
                self.percentage_part(name, language, before, used).into_iter().collect()
            }
        };
        parts.retain(|part| !part.quantity.is_zero());
        parts
    }

    fn tier_parts(
        &self,
        name: &str,
        language: Language,
        before: Option<Decimal>,
        total: Decimal,
    ) -> Vec<Part> {
        let single = self.unit_price.map(|unit_price| Tier {
            up_to: None,
            unit_price,
            flat_fee: Decimal::ZERO,
        });
        let mut parts = Vec::new();
        let mut above = Decimal::ZERO;
        for (tier, place) in single.iter().chain(&self.tiers).zip(1..) {
            let top = tier.up_to.unwrap_or(Decimal::MAX);
            let reaches = |total: Decimal| place == 1 || total > above;
            let (quantity, has_flat_fee) = if self.model == Model::Volume {
                let holds = reaches(total) && total <= top;
                (if holds { total } else { Decimal::ZERO }, holds)
            } else {
                let earlier = before.unwrap_or_default().clamp(above, top);
                (total.clamp(above, top) - earlier, reaches(total) && !before.is_some_and(reaches))
            };
            let name = language.tier(name, above, tier.up_to);
            if has_flat_fee && !tier.flat_fee.is_zero() {
                let (name, rate) = (language.flat_fee(&name), Rate::each(tier.flat_fee));
                parts.push(Part::new(
                    format!("flat {place}"),
                    name,
                    Decimal::ONE,
                    Measure::LumpSum,
                    rate,
                ));
            }
            parts.push(Part::new(
                format!("tier {place}"),
                name,
                quantity,
                Measure::Units,
                Rate::each(tier.unit_price),
            ));
            above = top;
        }
        parts
    }

    fn package_part(
        &self,
        name: &str,
        language: Language,
        before: Option<Used>,
        used: Used,
    ) -> Option<Part> {
        let (size, price) = self.size.zip(self.price)?;
        let packages = |used: Used| {
            let charged = (used.total - self.free_units.unwrap_or_default()).max(Decimal::ZERO);
            let exact = charged.checked_div(size).unwrap_or(Decimal::MAX);
            if self.round == Some(Round::Down) { exact.floor() } else { exact.ceil() }
        };
        let quantity = packages(used) - before.map_or(Decimal::ZERO, packages);
        let part = Part::new(
            "packages",
            language.packages(name, size),
            quantity,
            Measure::Units,
            Rate::each(price),
        );
        Some(part.noting(language.usage(used.total)))
    }

    fn percentage_part(
        &self,
        name: &str,
        language: Language,
        before: Option<Used>,
        used: Used,
    ) -> Option<Part> {
        let percent = self.percent?;
        let earlier = before.map_or(0, |it| it.events.len());
        let events = used.events.get(earlier..).filter(|events| !events.is_empty())?;
        let cost = self
            .event_costs(percent, used.events)
            .skip(earlier)
            .fold(Decimal::ZERO, Decimal::saturating_add);
        let part =
            Part::lump_sum("percentage", language.percentage(name, percent), Money::rounded(cost));
        Some(part.noting(language.transactions(events.len(), events.iter().sum())))
    }

    /// Leading events are free until the free events or the free amount run out. The one that
    /// crosses the free amount pays on the excess, plus the full fee.
    fn event_costs(&self, percent: Decimal, events: &[Decimal]) -> impl Iterator<Item = Decimal> {
        let has_allowance = self.free_events.is_some() || self.free_amount.is_some();
        let mut free_events = if has_allowance { self.free_events.unwrap_or(u64::MAX) } else { 0 };
        let mut free_amount = self.free_amount.unwrap_or(Decimal::MAX);
        events.iter().map(move |&quantity| {
            let free = if free_events > 0 { free_amount.min(quantity) } else { Decimal::ZERO };
            if free_events > 0 && free == quantity {
                (free_events, free_amount) = (free_events - 1, free_amount - free);
                return Decimal::ZERO;
            }
            free_events = 0;
            let cost = (quantity - free) * percent / Decimal::ONE_HUNDRED
                + self.fee_per_event.unwrap_or_default();
            cost.max(self.event_min.unwrap_or_default()).min(self.event_max.unwrap_or(Decimal::MAX))
        })
    }
}
