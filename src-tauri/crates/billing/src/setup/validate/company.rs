//! The seller, the DATEV settings and the dated tables.

use chrono::Datelike;
use rust_decimal::Decimal;

use super::Check;
use crate::money::Currency;
use crate::numbering::Pattern;
use crate::setup::{Datev, ExchangeRate, NumberScheme, Seller, VatRate};
use crate::{identifiers, tax};

impl Check<'_> {
    pub(super) fn seller(&mut self, seller: &Seller) {
        self.that(seller.country == "DE", "country", || "must be DE: Einmal bills German VAT");
        for (key, text) in [
            ("name", &seller.name),
            ("street", &seller.street),
            ("postcode", &seller.postcode),
            ("city", &seller.city),
            ("contact", &seller.contact),
            ("tax_number", &seller.tax_number),
            ("register", &seller.register),
            ("email", &seller.email),
            ("phone", &seller.phone),
            ("directors", &seller.directors),
        ] {
            self.text(key, text.as_ref());
        }
        self.identifier("vat_id", seller.vat_id.as_ref(), identifiers::vat_id);
        self.identifier("iban", seller.iban.as_ref(), identifiers::iban);
        self.identifier("creditor_id", seller.creditor_id.as_ref(), identifiers::creditor_id);
        self.email(seller.email.as_ref());
        let dialable = |phone: &String| phone.matches(char::is_numeric).count() >= 3;
        self.that(seller.phone.as_ref().is_none_or(dialable), "phone", || "is not a phone number");
        let first = tax::FIRST_YEAR;
        let taxable = seller.bill_from.is_none_or(|period| period.first_day().year() >= first);
        self.that(taxable, "bill_from", || format!("must not be before {first}-01"));
        self.day("usage_from", seller.usage_from);
        self.money("hold_above", seller.hold_above);
    }

    pub(super) fn datev(&mut self, datev: &Datev) {
        for (key, number, range) in [
            ("consultant", datev.consultant, 1001..=9_999_999),
            ("client", datev.client, 1..=99_999),
            ("account_length", Some(datev.account_length), 4..=8),
        ] {
            self.that(number.is_none_or(|number| range.contains(&number)), key, || {
                format!("must be from {} to {}", range.start(), range.end())
            });
        }
        self.that(
            datev.fiscal_year_start_month().is_some(),
            "fiscal_year_start",
            || "must be the first day of a month, such as \"07-01\" for 1 July",
        );
        if self.mistakes.is_empty() {
            self.debtor("first_debtor", datev.first_debtor);
            let debtors = self.next.accounts().debtors();
            let mut numbers = self.next.customers.values().filter_map(|customer| customer.debtor);
            if datev.account_length != Datev::default().account_length {
                self.that(
                    numbers.all(|n| debtors.contains(&n)),
                    "account_length",
                    || "needs debtor numbers that have one digit more",
                );
            }
        }
    }

    pub(super) fn vat_rate(&mut self, rate: &VatRate) {
        self.that(tax::is_member_state(&rate.country), "country", || "must be an EU state");
        self.day("first_day", Some(rate.first_day));
        let plausible = rate.percent >= Decimal::ONE && rate.percent < Decimal::ONE_HUNDRED;
        self.that(
            plausible && rate.percent.scale() <= 2,
            "percent",
            || "must be a percentage such as 19 or 25.5",
        );
    }

    pub(super) fn exchange_rate(&mut self, rate: &ExchangeRate) {
        self.that(rate.currency != Currency::EUR, "currency", || "must not be EUR");
        // The bounds are DATEV's.
        let fits = rate.per_euro < Decimal::from(100_000) && rate.per_euro.scale() <= 6;
        self.that(
            rate.per_euro >= Decimal::new(1, 2) && fits,
            "per_euro",
            || "must be from 0.01 to 99999, with at most six decimals",
        );
        // A forgotten point would book a ten-thousandth of the revenue.
        self.that(
            rate.per_euro.scale() > 0,
            "per_euro",
            || "must have its decimal point, as in 1.1634",
        );
    }

    pub(super) fn number_scheme(&mut self, scheme: &NumberScheme) {
        if let Err(problem) = Pattern::parse(&scheme.pattern) {
            self.that(false, "pattern", || problem);
        }
        let first = scheme.first_number.unwrap_or(1);
        self.that(
            (1..1_000_000_000).contains(&first),
            "first_number",
            || "must be from 1 to 999999999",
        );
        self.that(
            first == 1 || scheme.first_year.is_some(),
            "first_year",
            || "is needed with first_number, which counts only in that year",
        );
    }
}
