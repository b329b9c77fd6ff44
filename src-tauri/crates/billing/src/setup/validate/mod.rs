//! Finds what is wrong in a setup change, and says under which key.

mod catalogue;
mod company;
mod customers;

use chrono::Datelike;
use foldhash::HashSet;
use rust_decimal::{Decimal, dec};

use self::customers::Claims;
use super::*;
use crate::calendar::{Day, YEARS};
use crate::money;

const LONGEST_ID: usize = 255;
const LONGEST_TEXT: usize = 200;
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
    check.each("metric", &change.metric, ("code", |it| it.code.clone()), Check::metric);
    check.each("plan", &change.plan, ("code", |it| it.code.clone()), Check::plan);
    check.each("customer", &change.customer, ("id", |it| it.id.clone()), |c, it| {
        c.customer(it, &claims)
    });
    check.each("contract", &change.contract, ("id", |it| it.id.clone()), Check::contract);
    check.each("one_off", &change.one_off, ("id", |it| it.id.clone()), Check::one_off);
    check.each("vat_rate", &change.vat_rate, ("first_day", VatRate::id), Check::vat_rate);
    let (rates, schemes) = (&change.exchange_rate, &change.number_scheme);
    check.each("exchange_rate", rates, ("month", ExchangeRate::id), Check::exchange_rate);
    check.each("number_scheme", schemes, ("kind", NumberScheme::id), Check::number_scheme);
    check.mistakes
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
        (id_key, id_of): (&str, fn(&T) -> String),
        check_entry: impl Fn(&mut Self, &T),
    ) {
        let mut seen = HashSet::default();
        for (index, entry) in entries.iter().enumerate() {
            self.item(key, index, |check| {
                let id = id_of(entry);
                check.id(id_key, &id);
                check.that(seen.insert(id.clone()), id_key, || format!("\"{id}\" is given twice"));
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
        let fits = text.is_none_or(|text| text.chars().count() <= LONGEST_TEXT);
        self.that(fits, key, || format!("must have at most {LONGEST_TEXT} characters"));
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

    /// `check` is one of [`crate::identifiers`].
    fn identifier(
        &mut self,
        key: &str,
        id: Option<&String>,
        check: fn(&str) -> Result<(), String>,
    ) {
        if let Some(Err(problem)) = id.map(|id| check(id)) {
            self.that(false, key, || problem);
        }
    }

    fn unambiguous(&mut self, key: &str, number: Option<Decimal>) {
        if let Some(number) = number.filter(|number| money::looks_grouped(*number)) {
            self.that(false, key, || money::two_readings(number));
        }
    }

    /// A price such as 1.125 is usual, but nobody writes the last zero of 1.200 for a fraction.
    fn unit_price(&mut self, price: Option<Decimal>) {
        self.unambiguous("unit_price", price.filter(|price| price.normalize().scale() < 3));
    }

    /// An amount that stands on a line as it is.
    fn money(&mut self, key: &str, amount: Option<Decimal>) {
        self.amount(key, amount.unwrap_or_default());
        let in_cents = amount.is_none_or(|amount| amount.scale() <= 2);
        self.that(in_cents, key, || "must have at most two decimals");
    }

    fn days(&mut self, first_day: Day, last_day: Option<Day>) {
        self.day("first_day", Some(first_day));
        self.day("last_day", last_day);
        let in_order = last_day.is_none_or(|last_day| first_day <= last_day);
        self.that(in_order, "last_day", || "must not be before first_day");
    }

    fn debtor(&mut self, key: &str, number: Option<u32>) {
        let debtors = self.next.accounts().debtors();
        self.that(number.is_none_or(|number| debtors.contains(&number)), key, || {
            format!("must be a debtor number from {} to {}", debtors.start, debtors.end - 1)
        });
    }
}
