//! The words that a customer reads on a document's lines, in German or English.

use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::document::DocumentKind;
use crate::money::{Currency, Money};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub enum Language {
    #[default]
    #[serde(rename = "de", alias = "DE")]
    German,
    #[serde(rename = "en", alias = "EN")]
    English,
}

/// Why a unit owes another amount than it was billed for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Why {
    Duplicate,
    CorrectedUsage,
    LateUsage,
    WithdrawnUsage,
    ChangedUsage,
    ChangedTerms,
}

/// An amount, and the usage that it is for.
pub(crate) type Priced = (Money, Option<Decimal>);

impl Language {
    pub fn pick<T>(self, german: T, english: T) -> T {
        if self == Self::German { german } else { english }
    }

    /// Never "Gutschrift": in § 14 UStG that word means self-billing.
    pub fn title(self, kind: DocumentKind) -> &'static str {
        match kind {
            DocumentKind::Invoice | DocumentKind::Advance => self.pick("Rechnung", "Invoice"),
            DocumentKind::FollowUp => self.pick("Nachberechnung", "Supplementary invoice"),
            DocumentKind::CreditNote => self.pick("Rechnungskorrektur", "Invoice correction"),
            DocumentKind::Cancellation => self.pick("Stornorechnung", "Cancellation invoice"),
        }
    }

    /// Grouped by thousands, with as many decimals as it has.
    pub fn number(self, number: impl ToString) -> String {
        let plain = number.to_string();
        let (group, point) = self.pick(('.', ","), (',', "."));
        let whole = plain.find('.').unwrap_or(plain.len());
        let mut text = plain.replace('.', point);
        let first_digit = usize::from(plain.starts_with('-'));
        for place in (first_digit + 1..whole.saturating_sub(2)).rev().step_by(3) {
            text.insert(place, group);
        }
        text
    }

    fn quantity(self, quantity: Decimal) -> String {
        self.number(quantity.normalize())
    }

    pub(crate) fn name<'a>(
        self,
        code: &'a str,
        name: &'a Option<String>,
        english: &'a Option<String>,
    ) -> &'a str {
        self.pick(name.as_deref(), english.as_deref().or(name.as_deref())).unwrap_or(code)
    }

    pub(crate) fn tier(self, name: &str, above: Decimal, up_to: Option<Decimal>) -> String {
        let over = (!above.is_zero())
            .then(|| format!("{} {}", self.pick("über", "over"), self.quantity(above)));
        let up_to =
            up_to.map(|up_to| format!("{} {}", self.pick("bis", "up to"), self.quantity(up_to)));
        let bounds: Vec<String> = over.into_iter().chain(up_to).collect();
        if bounds.is_empty() { name.to_owned() } else { format!("{name} ({})", bounds.join(" ")) }
    }

    pub(crate) fn flat_fee(self, tier: &str) -> String {
        format!("{tier}, {}", self.pick("Grundbetrag", "flat fee"))
    }

    pub(crate) fn packages(self, name: &str, size: Decimal) -> String {
        format!("{name} ({} {})", self.pick("Pakete zu", "packages of"), self.quantity(size))
    }

    pub(crate) fn percentage(self, name: &str, percent: Decimal) -> String {
        format!("{name} ({} %)", self.quantity(percent))
    }

    pub(crate) fn usage(self, quantity: Decimal) -> String {
        format!("{}: {}.", self.pick("Nutzung", "Usage"), self.quantity(quantity))
    }

    pub(crate) fn transactions(self, count: usize, volume: Decimal) -> String {
        let (count, volume) = (self.number(count), self.quantity(volume));
        self.pick(
            format!("Vorgänge: {count}. Volumen: {volume}."),
            format!("Transactions: {count}. Volume: {volume}."),
        )
    }

    pub(crate) fn prorated(self, price: Decimal, days: i64, of: i64) -> String {
        let price = self.number(price);
        self.pick(
            format!("Preis {price}, anteilig für {days} von {of} Tagen."),
            format!("Price {price}, prorated for {days} of {of} days."),
        )
    }

    pub(crate) fn floor(self, name: &str, floor: Money) -> String {
        format!(
            "{name}: {} {}",
            self.pick("Aufstockung auf mindestens", "top-up to at least"),
            self.number(floor)
        )
    }

    pub(crate) fn cap(self, name: &str, cap: Money) -> String {
        format!("{name}: {} {}", self.pick("Kappung auf höchstens", "capped at"), self.number(cap))
    }

    pub(crate) fn minimum(self) -> &'static str {
        self.pick("Mindestumsatz", "Minimum commitment")
    }

    pub(crate) fn shortfall(self, minimum: Money, usage: Money) -> String {
        let (minimum, usage) = (self.number(minimum), self.number(usage));
        self.pick(
            format!("Vereinbart: {minimum}. Durch Nutzung erreicht: {usage}."),
            format!("Agreed: {minimum}. Reached by usage: {usage}."),
        )
    }

    pub(crate) fn discount(
        self,
        name: Option<&str>,
        percent: Option<Decimal>,
        item: &str,
    ) -> String {
        let name = name.unwrap_or(self.pick("Rabatt", "Discount"));
        let percent = percent.map(|it| format!(" {} %", self.quantity(it))).unwrap_or_default();
        format!("{name}{percent} {} {item}", self.pick("auf", "on"))
    }

    pub(crate) fn deduction(self, name: &str) -> String {
        format!(
            "{name}: {}",
            self.pick("bereits berechnet oder erlassen", "already billed or waived")
        )
    }

    pub(crate) fn settled_otherwise(self, currency: Currency, amount: Money) -> String {
        let words = self.pick("Anderweitig ausgeglichen", "Settled otherwise");
        format!("{words}: {} {currency}.", self.number(amount))
    }

    pub(crate) fn see(self, numbers: &str) -> String {
        format!("{} {numbers}.", self.pick("Siehe", "See"))
    }

    pub(crate) fn difference(
        self,
        currency: Currency,
        billed: Priced,
        owed: Priced,
        why: Why,
    ) -> String {
        let [billed, owed] = [billed, owed].map(|(amount, usage)| {
            let usage =
                usage.map(|it| format!(" {} {}", self.pick("für", "for"), self.quantity(it)));
            format!("{} {currency}{}", self.number(amount), usage.unwrap_or_default())
        });
        let why = match why {
            Why::Duplicate => self.pick("doppelt erfasst", "recorded twice"),
            Why::CorrectedUsage => self.pick("berichtigte Nutzung", "corrected usage"),
            Why::LateUsage => self.pick("nachgemeldete Nutzung", "usage reported late"),
            Why::WithdrawnUsage => {
                self.pick("irrtümlich erfasste Nutzung", "usage recorded in error")
            }
            Why::ChangedUsage => self.pick("geänderte Nutzung", "changed usage"),
            Why::ChangedTerms => self.pick("geänderte Konditionen", "changed terms"),
        };
        self.pick(
            format!("Bisher berechnet: {billed}. Geschuldet: {owed}. Grund: {why}."),
            format!("Billed so far: {billed}. Owed: {owed}. Reason: {why}."),
        )
    }
}

#[cfg(test)]
mod tests {
    use super::Language::{English, German};

    #[test]
    fn numbers_are_grouped_as_the_reader_expects() {
        for (plain, german) in
            [("0.5", "0,5"), ("-123", "-123"), ("1000", "1.000"), ("-1234567.89", "-1.234.567,89")]
        {
            assert_eq!(German.number(plain), german);
        }
        assert_eq!(English.number("1234567.89"), "1,234,567.89");
    }
}
