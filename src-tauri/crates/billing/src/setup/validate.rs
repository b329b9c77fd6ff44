//! Finds what is wrong in a setup change, and says under which key.

use std::time::Duration;

use chrono::Datelike;
use foldhash::{HashMap, HashSet};
use itertools::Itertools;
use rust_decimal::{Decimal, dec};

use super::*;
use crate::calendar::{Day, YEARS};
use crate::tax;

const LONGEST_ID: usize = 255;
const LONGEST_WINDOW: Duration = Duration::from_secs(3660 * 86_400);
const HIGHEST_PRICE: Decimal = dec!(1_000_000_000);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mistake {
    pub path: Vec<Step>,
    pub message: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step {
    Key(String),
    Index(usize),
}

/// `next` is the setup with the change in it.
pub(super) fn mistakes(change: &SetupChange, next: &Setup) -> Vec<Mistake> {
    let mut check = Check { next, path: Vec::new(), mistakes: Vec::new() };
    if let Some(datev) = &change.datev {
        check.under(Step::Key("datev".into()), |check| check.datev(datev));
        if !check.mistakes.is_empty() {
            return check.mistakes;
        }
    }
    if let Some(seller) = &change.seller {
        check.under(Step::Key("seller".into()), |check| check.seller(seller));
    }
    let claims = Claims::of(next);
    check.each("metric", &change.metric, ("code", |m| &m.code), Check::metric);
    check.each("plan", &change.plan, ("code", |p| &p.code), Check::plan);
    check.each("customer", &change.customer, ("id", |c| &c.id), |c, it| c.customer(it, &claims));
    check.each("contract", &change.contract, ("id", |c| &c.id), Check::contract);
    check.mistakes
}

/// The customers that lay claim to each account and each debtor number.
struct Claims<'a> {
    accounts: HashMap<&'a str, Vec<&'a str>>,
    debtors: HashMap<u32, Vec<&'a str>>,
}

impl<'a> Claims<'a> {
    fn of(setup: &'a Setup) -> Self {
        let mut claims = Self { accounts: HashMap::default(), debtors: HashMap::default() };
        for customer in setup.customers.values() {
            for account in customer.aliases.iter().chain([&customer.id]) {
                claims.accounts.entry(account).or_default().push(&customer.id);
            }
            if let Some(debtor) = customer.debtor {
                claims.debtors.entry(debtor).or_default().push(&customer.id);
            }
        }
        claims
    }
}

struct Check<'a> {
    next: &'a Setup,
    path: Vec<Step>,
    mistakes: Vec<Mistake>,
}

impl Check<'_> {
    fn under(&mut self, step: Step, check: impl FnOnce(&mut Self)) {
        self.path.push(step);
        check(self);
        self.path.pop();
    }

    fn item(&mut self, key: &str, index: usize, check: impl FnOnce(&mut Self)) {
        self.under(Step::Key(key.into()), |list| list.under(Step::Index(index), check));
    }

    /// Checks a list whose entries each need an id of their own.
    fn each<T>(
        &mut self,
        key: &str,
        entries: &[T],
        (id_key, id_of): (&str, fn(&T) -> &String),
        check_entry: impl Fn(&mut Self, &T),
    ) {
        let mut seen = HashSet::default();
        for (index, entry) in entries.iter().enumerate() {
            self.item(key, index, |check| {
                let id = id_of(entry);
                check.id(id_key, id);
                check.that(seen.insert(id), id_key, || format!("\"{id}\" is given twice"));
                check_entry(check, entry);
            });
        }
    }

    fn that<M: Into<String>>(&mut self, holds: bool, key: &str, message: impl FnOnce() -> M) {
        if !holds {
            let path = self.path.iter().cloned().chain([Step::Key(key.into())]).collect();
            self.mistakes.push(Mistake { path, message: message().into() });
        }
    }

    fn id(&mut self, key: &str, id: &str) {
        let plain = id.trim() == id && !id.contains(char::is_control);
        self.that(plain && (1..=LONGEST_ID).contains(&id.len()), key, || {
            format!("must have 1 to {LONGEST_ID} bytes, with no space at either end")
        });
    }

    fn text(&mut self, key: &str, text: Option<&String>) {
        let visible = text.is_none_or(|text| text.contains(char::is_alphanumeric));
        self.that(visible, key, || "must have a letter or a digit");
    }

    fn amount(&mut self, key: &str, amount: Decimal) {
        self.that((Decimal::ZERO..HIGHEST_PRICE).contains(&amount), key, || {
            format!("must be at least 0 and below {HIGHEST_PRICE}")
        });
    }

    fn day(&mut self, key: &str, day: Option<Day>) {
        self.that(day.is_none_or(|day| YEARS.contains(&day.year())), key, || {
            format!("must lie in the years {} to {}", YEARS.start, YEARS.end - 1)
        });
    }

    fn email(&mut self, email: Option<&String>) {
        let valid = |email: &String| {
            let domain = email.split_once('@').filter(|(name, _)| !name.is_empty());
            domain.is_some_and(|(_, domain)| domain.contains('.') && !domain.contains('@'))
                && !email.contains(char::is_whitespace)
        };
        self.that(email.is_none_or(valid), "email", || "is not an e-mail address");
    }

    fn vat_id(&mut self, vat_id: Option<&String>) {
        self.that(
            vat_id.is_none_or(|id| tax::is_vat_id(id)),
            "vat_id",
            || "is not a VAT id; write it with its country, such as DE123456789",
        );
    }

    fn debtor(&mut self, key: &str, number: Option<u32>) {
        let debtors = self.next.accounts().debtors();
        self.that(number.is_none_or(|number| debtors.contains(&number)), key, || {
            format!("must be a debtor number from {} to {}", debtors.start, debtors.end - 1)
        });
    }

    fn seller(&mut self, seller: &Seller) {
        self.that(seller.country == "DE", "country", || "must be DE: Einmal bills German VAT");
        for (key, text) in [
            ("name", &seller.name),
            ("street", &seller.street),
            ("postcode", &seller.postcode),
            ("city", &seller.city),
            ("contact", &seller.contact),
            ("tax_number", &seller.tax_number),
            ("register", &seller.register),
        ] {
            self.text(key, text.as_ref());
        }
        self.vat_id(seller.vat_id.as_ref());
        self.email(seller.email.as_ref());
        let dialable = |phone: &String| phone.matches(char::is_numeric).count() >= 3;
        self.that(seller.phone.as_ref().is_none_or(dialable), "phone", || "is not a phone number");
        if let Some(Err(problem)) = seller.iban.as_deref().map(str::parse::<iban::Iban>) {
            self.that(false, "iban", || format!("is not an IBAN: {problem}"));
        }
        let first = tax::FIRST_YEAR;
        let taxable = seller.bill_from.is_none_or(|period| period.first_day().year() >= first);
        self.that(taxable, "bill_from", || format!("must not be before {first}-01"));
        self.day("usage_from", seller.usage_from);
        self.amount("hold_above", seller.hold_above.unwrap_or_default());
    }

    fn datev(&mut self, datev: &Datev) {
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

    fn metric(&mut self, metric: &Metric) {
        self.text("name", metric.name.as_ref());
        let reject_after = metric.reject_after.unwrap_or_default();
        for (key, window) in [("late_window", metric.late_window), ("reject_after", reject_after)] {
            self.that(window <= LONGEST_WINDOW, key, || "must be at most ten years");
        }
    }

    fn plan(&mut self, plan: &Plan) {
        self.each("fee", &plan.fees, ("code", |fee| &fee.code), |check, fee| {
            check.text("name", fee.name.as_ref());
            check.amount("amount", fee.amount);
            check.that(fee.amount.scale() <= 2, "amount", || "must have at most two decimals");
        });
        self.each("price", &plan.prices, ("metric", |price| &price.metric), Self::price);
    }

    fn price(&mut self, price: &Price) {
        let metric = &price.metric;
        self.that(self.next.metrics.contains_key(metric), "metric", || {
            format!("there is no metric \"{metric}\"")
        });
        let tiered = price.model == Model::Graduated;
        for (key, given, needed) in [
            ("unit_price", price.unit_price.is_some(), !tiered),
            ("tiers", !price.tiers.is_empty(), tiered),
        ] {
            self.that(given || !needed, key, || "is needed for this model");
            self.that(needed || !given, key, || "does not belong to this model");
        }
        self.amount("unit_price", price.unit_price.unwrap_or_default());
        let mut floor = Decimal::ZERO;
        for (index, tier) in price.tiers.iter().enumerate() {
            self.item("tiers", index, |check| {
                check.amount("unit_price", tier.unit_price);
                check.amount("flat_fee", tier.flat_fee);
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

    fn customer(&mut self, customer: &Customer, claims: &Claims) {
        for (key, text) in [
            ("name", Some(&customer.name)),
            ("street", customer.street.as_ref()),
            ("postcode", customer.postcode.as_ref()),
            ("city", customer.city.as_ref()),
        ] {
            self.text(key, text);
        }
        let country = customer.country.as_deref().map(isocountry::CountryCode::for_alpha2);
        self.that(
            !matches!(country, Some(Err(_))),
            "country",
            || "must be a two-letter country code, such as DE",
        );
        self.vat_id(customer.vat_id.as_ref());
        self.email(customer.email.as_ref());
        self.debtor("debtor", customer.debtor);

        let mut alone = |key: &str, what: &str, claimants: Option<&Vec<&str>>| {
            if let Some(other) = claimants.into_iter().flatten().find(|id| **id != customer.id) {
                self.that(false, key, || format!("{what} belongs to the customer \"{other}\""));
            }
        };
        alone("id", &customer.id, claims.accounts.get(customer.id.as_str()));
        for alias in &customer.aliases {
            alone("aliases", alias, claims.accounts.get(alias.as_str()));
        }
        if let Some(debtor) = customer.debtor {
            alone("debtor", &debtor.to_string(), claims.debtors.get(&debtor));
        }
        let mut accounts = customer.aliases.iter().chain([&customer.id]);
        self.that(accounts.all_unique(), "aliases", || "name an account twice");
        customer.aliases.iter().for_each(|alias| self.id("aliases", alias));
    }

    fn contract(&mut self, contract: &Contract) {
        let customer = &contract.customer;
        self.that(self.next.customers.contains_key(customer), "customer", || {
            format!("there is no customer with the id \"{customer}\"")
        });
        self.that(!contract.versions.is_empty(), "versions", || "needs at least one version");
        let mut latest = None;
        for (index, Version { first_day, plan }) in contract.versions.iter().enumerate() {
            self.item("versions", index, |check| {
                check.that(check.next.plans.contains_key(plan), "plan", || {
                    format!("there is no plan \"{plan}\"")
                });
                check.day("first_day", Some(*first_day));
                check.that(
                    latest.replace(*first_day) < Some(*first_day),
                    "first_day",
                    || "must be after the first day of the version before",
                );
            });
        }
        self.day("last_day", contract.last_day);
        self.day("bill_from", contract.bill_from);
        self.that(
            contract.last_day.is_none() || contract.last_day >= latest,
            "last_day",
            || "must not be before the first day of the last version",
        );
    }
}
