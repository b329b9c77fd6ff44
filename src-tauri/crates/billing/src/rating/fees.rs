//! Recurring fees and one-offs.

use chrono::{Datelike, Months};
use itertools::Itertools;
use rust_decimal::Decimal;

use super::overlap::{Pair, Source};
use super::price::Part;
use super::{Item, Owed, Rater};
use crate::calendar::{Day, Days, Period};
use crate::document::Measure;
use crate::money::Rate;
use crate::setup::{Billed, Contract, Every, Fee, OneOff};
use crate::unit::UnitKey;

/// The fee's windows that reach into the period. Monthly ones follow the calendar. The others run
/// from the contract's first day, and a 29th to 31st falls to the month's end and comes back.
fn windows(every: Every, contract_start: Day, period: Period) -> Vec<Days> {
    let length = match every {
        Every::Month => return vec![period.days()],
        Every::Quarter => 3,
        Every::Year => 12,
    };
    let month_number = |day: Day| day.year_ce().1 * 12 + day.month0();
    let current =
        month_number(period.first_day()).saturating_sub(month_number(contract_start)) / length;
    let start = |nth: u32| contract_start + Months::new(nth * length);
    (current.saturating_sub(1)..=current)
        .map(|nth| Days { first_day: start(nth), last_day: start(nth + 1) - chrono::Days::new(1) })
        .filter(|window| window.shared_with(period.days()).is_some())
        .collect()
}

fn part(name: &str, amount: Decimal, days: Days, window: Days, whole: Measure) -> Part {
    let (quantity, measure, per) =
        if days == window { (1, whole, 1) } else { (days.count(), Measure::Days, window.count()) };
    Part::new(
        "fee",
        name.to_owned(),
        quantity.into(),
        measure,
        Rate { price: amount, per: per.into() },
    )
}

impl Rater<'_> {
    pub(super) fn fees(&self, contract: &Contract, settled: &[&Pair]) -> Vec<Owed> {
        let terms = self.setup.terms_of(contract);
        let all =
            terms.iter().flat_map(|term| term.fees().map(move |fee| (fee, term))).collect_vec();
        let kind = |fee: &Fee| (fee.code.clone(), fee.every, fee.billed);
        let mut units = Vec::new();
        for (fee, _) in all.iter().unique_by(|(fee, _)| kind(fee)) {
            let start = contract.first_day().unwrap_or_default();
            for window in windows(fee.every, start, self.scope.period) {
                let versions = all.iter().filter(|(other, _)| kind(other) == kind(fee));
                let slices = versions.filter_map(|(fee, term)| {
                    Some((term.billed_here, (*fee, term.days.shared_with(window)?)))
                });
                let (ours, theirs): (Vec<_>, Vec<_>) =
                    slices.partition(|(billed_here, _)| *billed_here);
                // A quarter or year that began under another system was paid to it in advance. Its
                // months, though, may have run from any day, and end where Einmal takes over.
                let prepaid = fee.billed == Billed::Advance
                    && fee.every != Every::Month
                    && !theirs.is_empty();
                if !prepaid {
                    let ours = ours.into_iter().map(|(_, slice)| slice).collect_vec();
                    units.extend(self.fee(contract, window, &ours, settled));
                }
            }
        }
        units
    }

    /// It is billed in the period of its first day if in advance, else in that of its last.
    fn fee(
        &self,
        contract: &Contract,
        window: Days,
        slices: &[(&Fee, Days)],
        settled: &[&Pair],
    ) -> Option<Owed> {
        let (&(fee, first), &(_, last)) = slices.first().zip(slices.last())?;
        let in_advance = (fee.billed == Billed::Advance).then_some(first.first_day);
        if Period::of(in_advance.unwrap_or(last.last_day)) != self.scope.period {
            return None;
        }
        let name = |fee: &Fee| self.language.name(&fee.code, &fee.name, &fee.name_en).to_owned();
        let unit = UnitKey::fee(&contract.id, fee, Period::of(window.first_day));
        let mut owed = Owed { in_advance, ..Owed::new(unit, &name(fee)) };
        let ceded = self.ceded_days(&Source::Contract(contract.id.clone()), &fee.code, settled);
        for (fee, days) in slices {
            let item = Item { code: &fee.code, vat: fee.vat, contract: Some(contract) };
            let whole = match fee.every {
                Every::Month => Measure::Months,
                Every::Quarter => Measure::Quarters,
                Every::Year => Measure::Years,
            };
            for days in days.without(ceded.iter().copied()) {
                owed.lines.push(self.line(
                    &owed.unit,
                    item,
                    days,
                    part(&name(fee), fee.amount, days, window, whole),
                ));
            }
        }
        Some(owed)
    }

    pub(super) fn one_off(&self, one_off: &OneOff, settled: &[&Pair]) -> Option<Owed> {
        let OneOff { id, code, name, vat, amount, first_day, .. } = one_off;
        if Period::of(*first_day) != self.scope.period {
            return None;
        }
        let mut owed = Owed::new(UnitKey::one_off(id), name.as_ref().unwrap_or(code));
        for days in
            one_off.days().without(self.ceded_days(&Source::OneOff(id.clone()), code, settled))
        {
            let part = part(&owed.name, *amount, days, one_off.days(), Measure::LumpSum);
            owed.lines.push(self.line(
                &owed.unit,
                Item { code, vat: *vat, contract: None },
                days,
                part,
            ));
        }
        Some(owed)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quarters_from_a_31st_fall_to_the_months_end_and_come_back() {
        let periods = "2025-03".parse::<Period>().unwrap().through("2026-03".parse().unwrap());
        let start = "2025-03-31".parse().unwrap();
        let all =
            periods.flat_map(|period| windows(Every::Quarter, start, period)).dedup().collect_vec();
        let starts = all.iter().map(|window| window.first_day.to_string()).collect_vec();
        assert_eq!(starts, ["2025-03-31", "2025-06-30", "2025-09-30", "2025-12-31", "2026-03-31"]);
        assert!(all.windows(2).all(|pair| pair[0].last_day.succ_opt() == Some(pair[1].first_day)));
    }
}
