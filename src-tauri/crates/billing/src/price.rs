//! Price models: from a quantity to the parts of its price.

use rust_decimal::Decimal;

use crate::document::Measure;
use crate::money::Rate;
use crate::setup::{Model, Price, Tier};
use crate::wording;

/// A tier or a flat fee. Each becomes a line, and is rounded by itself.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Part {
    pub key: String,
    pub name: String,
    pub quantity: Decimal,
    pub measure: Measure,
    pub rate: Rate,
}

impl Price {
    /// The price of `total`, less the price of what earlier days of the period have `used`.
    pub fn parts(&self, name: &str, used: Option<Decimal>, total: Decimal) -> Vec<Part> {
        let single = self.unit_price.map(|unit_price| Tier {
            up_to: None,
            unit_price,
            flat_fee: Decimal::ZERO,
        });
        let tiers = match self.model {
            Model::Standard => single.as_slice(),
            Model::Graduated => &self.tiers,
        };
        let mut parts = Vec::new();
        let mut above = Decimal::ZERO;
        for (tier, place) in tiers.iter().zip(1..) {
            let within = |total: Decimal| total.clamp(above, tier.up_to.unwrap_or(Decimal::MAX));
            let reaches = |total: Decimal| place == 1 || total > above;
            let name = wording::tier(name, above, tier.up_to);
            if reaches(total) && !used.is_some_and(reaches) && !tier.flat_fee.is_zero() {
                parts.push(Part {
                    key: format!("flat {place}"),
                    name: wording::flat_fee(&name),
                    quantity: Decimal::ONE,
                    measure: Measure::LumpSum,
                    rate: Rate::each(tier.flat_fee),
                });
            }
            let quantity = (within(total) - within(used.unwrap_or_default())).normalize();
            if !quantity.is_zero() {
                let (key, rate) = (format!("tier {place}"), Rate::each(tier.unit_price));
                parts.push(Part { key, name, quantity, measure: Measure::Units, rate });
            }
            above = tier.up_to.unwrap_or(above);
        }
        parts
    }
}
