//! What a contract adds to its units and takes off them: the minimum and discounts.

use itertools::Itertools;
use rust_decimal::Decimal;

use super::price::Part;
use super::{Item, Owed, Rater};
use crate::calendar::Days;
use crate::document::Line;
use crate::money::Money;
use crate::setup::{Contract, Discount};
use crate::tax::{Tax, VatClass};
use crate::unit::UnitKey;

fn lines_of<'o>(owed: &'o Owed, contract: &Contract) -> impl Iterator<Item = &'o Line> {
    owed.lines.iter().filter(|line| line.contract.as_ref() == Some(&contract.id))
}

/// The contract's lines, apart by their tax, as a discount is taxed like what it comes off.
fn by_tax(owed: &Owed, contract: &Contract) -> Vec<Vec<Line>> {
    let taxed = |tax: Tax| lines_of(owed, contract).filter(|it| it.tax == tax).cloned().collect();
    lines_of(owed, contract).map(|line| line.tax).unique().map(taxed).collect()
}

/// Of each charge, by the share of its days that the discount covers.
fn percentage(lines: &[Line], percent: Decimal, covered: Days) -> Money {
    let charges = lines.iter().filter(|line| !line.part.contains("discount"));
    let shares = charges.filter_map(|line| {
        let days = line.days.shared_with(covered)?.count();
        Some(line.net.decimal() * Decimal::from(days) / Decimal::from(line.days.count()))
    });
    // Thirds that add up to half a cent must not fall short of it in the 28th digit.
    Money::rounded((shares.sum::<Decimal>() * percent / Decimal::ONE_HUNDRED).round_dp(12))
}

impl Rater<'_> {
    /// The minimum is what is paid after discounts by percent. One by amount comes off it too.
    pub(super) fn settle(&self, contract: &Contract, units: &mut Vec<Owed>) {
        for (discount, place) in contract.discounts.iter().zip(1..) {
            let Some(percent) = discount.percent else { continue };
            for owed in units.iter_mut() {
                for lines in by_tax(owed, contract) {
                    let amount = percentage(&lines, percent, discount.days());
                    self.deduct(owed, &lines, (discount, place), amount);
                }
            }
        }
        units.extend(self.minimum(contract, units));

        let month = self.scope.period.days();
        for (discount, place) in contract.discounts.iter().zip(1..) {
            let Some(amount) = discount.amount else { continue };
            let terms =
                self.terms.iter().filter(|it| it.contract.id == contract.id && it.billed_here);
            let days: i64 =
                terms.filter_map(|it| it.days.shared_with(discount.days())).map(Days::count).sum();
            let mut left = Money::rounded(amount).share(days, month.count());
            for owed in units.iter_mut() {
                for lines in by_tax(owed, contract) {
                    left -= self.deduct(owed, &lines, (discount, place), left);
                }
            }
        }
    }

    /// Takes up to `most` off these lines of the unit, and tells how much that was.
    fn deduct(
        &self,
        owed: &mut Owed,
        lines: &[Line],
        (discount, place): (&Discount, u32),
        most: Money,
    ) -> Money {
        let amount = most.min(lines.iter().map(|line| line.net).sum());
        let Some(last) = lines.last().filter(|_| amount.is_positive()) else {
            return Money::ZERO;
        };
        let days = lines.iter().fold(last.days, |days, line| days.span(line.days));
        let line = Line {
            part: format!("{} discount {place}", days.first_day),
            name: self.language.discount(discount.name.as_deref(), discount.percent, &owed.name),
            note: None,
            days: days.shared_with(discount.days()).unwrap_or(days),
            ..last.lump_sum(-amount)
        };
        owed.lines.push(line);
        amount
    }

    /// On days where a later contract prices one of its metrics, only that one's minimum holds.
    fn minimum(&self, contract: &Contract, units: &[Owed]) -> Option<Owed> {
        let terms = self.terms.iter().filter(|it| it.contract.id == contract.id && it.billed_here);
        let slices =
            terms.filter_map(|term| Some((term, term.minimum()?))).flat_map(|(term, minimum)| {
                let later = self.terms.iter().filter(|other| {
                    other.contract.rank() > contract.rank()
                        && term.metrics().any(|it| other.price(it).is_some())
                });
                term.days
                    .without(later.map(|other| other.days))
                    .into_iter()
                    .map(move |days| (days, minimum))
            });
        let slices = slices.collect_vec();
        let days = slices.iter().map(|(days, _)| *days).reduce(Days::span)?;
        let by_days: Decimal =
            slices.iter().map(|(days, minimum)| minimum * Decimal::from(days.count())).sum();
        let minimum = Money::rounded(by_days / Decimal::from(self.scope.period.days().count()));

        let usage = units
            .iter()
            .filter(|owed| owed.unit.is_usage())
            .flat_map(|owed| lines_of(owed, contract));
        let charged: Money = usage.map(|line| line.net).sum();
        let mut owed =
            Owed::new(UnitKey::minimum(&contract.id, self.scope.period), self.language.minimum());
        if charged < minimum {
            let part = Part::lump_sum("minimum", owed.name.clone(), minimum - charged);
            let part = part.noting(self.language.shortfall(minimum, charged));
            // It stands in for usage, so it is taxed as the usage is if that is all alike.
            let vat =
                self.metrics().map(|it| it.vat).all_equal_value().unwrap_or(VatClass::Standard);
            owed.lines.push(self.line(
                &owed.unit,
                Item { code: "minimum", vat, contract: Some(contract) },
                days,
                part,
            ));
        }
        Some(owed)
    }
}
