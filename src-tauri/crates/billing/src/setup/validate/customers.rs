//! Customers, contracts and one-offs.

use foldhash::HashMap;
use itertools::Itertools;
use rust_decimal::Decimal;

use super::{Check, Step};
use crate::calendar::Day;
use crate::setup::{Contract, Customer, Discount, OneOff, Setup, TaxStatus, Version};
use crate::{identifiers, tax};

/// The customers that lay claim to each account and each debtor number.
pub(super) struct Claims<'a> {
    accounts: HashMap<&'a str, Vec<&'a str>>,
    debtors: HashMap<u32, Vec<&'a str>>,
}

impl<'a> Claims<'a> {
    pub fn of(setup: &'a Setup) -> Self {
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

impl Check<'_> {
    pub(super) fn customer(&mut self, customer: &Customer, claims: &Claims) {
        for (key, text) in [
            ("name", Some(&customer.name)),
            ("street", customer.street.as_ref()),
            ("postcode", customer.postcode.as_ref()),
            ("city", customer.city.as_ref()),
        ] {
            self.text(key, text);
        }
        self.tax_status(&customer.status_on(Day::MIN));
        let mut latest = None;
        for (index, TaxStatus { first_day, .. }) in customer.tax_status.iter().enumerate() {
            self.item("tax_status", index, |check| {
                check.tax_status(&customer.status_on(*first_day));
                check.later_than(&mut latest, *first_day);
            });
        }
        self.identifier("leitweg_id", customer.leitweg_id.as_ref(), identifiers::leitweg_id);
        if let Some(debit) = &customer.direct_debit {
            self.under(Step::Key("direct_debit".into()), |check| {
                check.identifier("iban", Some(&debit.iban), identifiers::iban);
                check.identifier("mandate", Some(&debit.mandate), identifiers::mandate);
            });
        }
        let contracts = self.next.contracts_of(&customer.id);
        contracts
            .flat_map(|it| &it.versions)
            .for_each(|it| self.same_currency("currency", it, &customer.id));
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

    fn tax_status(&mut self, status: &TaxStatus) {
        let country = status.country.as_deref();
        let unknown = country.is_some_and(|it| isocountry::CountryCode::for_alpha2(it).is_err());
        self.that(!unknown, "country", || "must be a two-letter country code, such as DE");
        // Other countries' tax ids have no common form, and stand on no invoice.
        if country.is_none_or(tax::is_member_state) {
            self.identifier("vat_id", status.vat_id.as_ref(), identifiers::vat_id);
        }
        self.day("confirmed_on", status.confirmed_on);
    }

    fn later_than(&mut self, latest: &mut Option<Day>, first_day: Day) {
        self.day("first_day", Some(first_day));
        self.that(
            latest.replace(first_day) < Some(first_day),
            "first_day",
            || "must be after the first day of the entry before",
        );
    }

    fn known_customer(&mut self, id: &str) {
        self.that(self.next.customers.contains_key(id), "customer", || {
            format!("there is no customer with the id \"{id}\"")
        });
    }

    fn same_currency(&mut self, key: &str, version: &Version, customer: &str) {
        let of_plan = self.next.plans.get(&version.plan).and_then(|plan| plan.currency);
        let of_customer = self.next.customers.get(customer).map(|customer| customer.currency);
        if let Some((plan, customer)) = of_plan.zip(of_customer) {
            self.that(plan == customer, key, || {
                format!(
                    "the plan \"{}\" is in {plan}, and the customer pays in {customer}",
                    version.plan
                )
            });
        }
    }

    pub(super) fn contract(&mut self, contract: &Contract) {
        self.known_customer(&contract.customer);
        self.text("order_number", contract.order_number.as_ref());
        self.price_list(contract.minimum, &contract.fees, &contract.prices);
        self.that(!contract.versions.is_empty(), "versions", || "needs at least one version");
        let mut latest = None;
        for (index, version) in contract.versions.iter().enumerate() {
            self.item("versions", index, |check| {
                check.that(check.next.plans.contains_key(&version.plan), "plan", || {
                    format!("there is no plan \"{}\"", version.plan)
                });
                check.same_currency("plan", version, &contract.customer);
                check.later_than(&mut latest, version.first_day);
                check.price_list(version.minimum, &version.fees, &version.prices);
            });
        }
        self.day("last_day", contract.last_day);
        self.day("bill_from", contract.bill_from);
        self.that(
            contract.last_day.is_none() || contract.last_day >= latest,
            "last_day",
            || "must not be before the first day of the last version",
        );
        for (index, discount) in contract.discounts.iter().enumerate() {
            self.item("discount", index, |check| check.discount(discount));
        }
    }

    fn discount(&mut self, Discount { name, percent, amount, first_day, last_day }: &Discount) {
        self.text("name", name.as_ref());
        self.that(
            percent.is_some() != amount.is_some(),
            "percent",
            || "give it or amount, and not both",
        );
        let share = Decimal::ZERO..=Decimal::ONE_HUNDRED;
        self.that(
            percent.is_none_or(|it| share.contains(&it)),
            "percent",
            || "must be from 0 to 100",
        );
        self.money("amount", *amount);
        self.days(*first_day, *last_day);
    }

    pub(super) fn one_off(&mut self, one_off: &OneOff) {
        self.known_customer(&one_off.customer);
        self.id("code", &one_off.code);
        self.text("name", one_off.name.as_ref());
        self.money("amount", Some(one_off.amount));
        self.days(one_off.first_day, one_off.last_day);
    }
}
