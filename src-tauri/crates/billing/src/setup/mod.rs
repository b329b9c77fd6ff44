//! The company, its price list, its customers and their contracts.

mod catalogue;
mod change;
mod company;
mod customers;
mod terms;
mod validate;

use std::collections::BTreeMap;

use foldhash::HashMap;
use rust_decimal::Decimal;

pub use self::catalogue::*;
pub use self::change::{Entry, SetupChange};
pub use self::company::*;
pub use self::customers::*;
pub use self::terms::Term;
pub use self::validate::{Mistake, Step};
use crate::calendar::{Calendar, Period};
use crate::money::Currency;
use crate::posting::Accounts;

#[derive(Clone, Debug, Default)]
pub struct Setup {
    pub seller: Seller,
    pub datev: Datev,
    pub metrics: BTreeMap<String, Metric>,
    pub plans: BTreeMap<String, Plan>,
    pub customers: BTreeMap<String, Customer>,
    pub contracts: BTreeMap<String, Contract>,
    pub one_offs: BTreeMap<String, OneOff>,
    pub vat_rates: BTreeMap<String, VatRate>,
    pub exchange_rates: BTreeMap<String, ExchangeRate>,
    pub number_schemes: BTreeMap<String, NumberScheme>,
    one_offs_of_customer: HashMap<String, Vec<String>>,
    customer_of_alias: HashMap<String, String>,
    contracts_of_customer: HashMap<String, Vec<String>>,
}

impl Setup {
    /// Later entries replace earlier ones with the same id.
    pub fn with(mut self, entries: impl IntoIterator<Item = Entry>) -> Self {
        for entry in entries {
            let id = entry.id();
            match entry {
                Entry::Seller(seller) => self.seller = seller,
                Entry::Datev(datev) => self.datev = datev,
                Entry::Metric(metric) => drop(self.metrics.insert(id, metric)),
                Entry::Plan(plan) => drop(self.plans.insert(id, plan)),
                Entry::Customer(customer) => drop(self.customers.insert(id, customer)),
                Entry::Contract(contract) => drop(self.contracts.insert(id, contract)),
                Entry::OneOff(one_off) => drop(self.one_offs.insert(id, one_off)),
                Entry::VatRate(rate) => drop(self.vat_rates.insert(id, rate)),
                Entry::ExchangeRate(rate) => drop(self.exchange_rates.insert(id, rate)),
                Entry::NumberScheme(scheme) => drop(self.number_schemes.insert(id, scheme)),
            }
        }
        self.customer_of_alias = (self.customers.values())
            .flat_map(|customer| customer.aliases.iter().map(|a| (a.clone(), customer.id.clone())))
            .collect();
        self.contracts_of_customer = ids_by_customer(&self.contracts, |it| &it.customer);
        self.one_offs_of_customer = ids_by_customer(&self.one_offs, |it| &it.customer);
        self
    }

    pub fn calendar(&self) -> Calendar {
        Calendar(self.seller.time_zone)
    }

    pub fn accounts(&self) -> Accounts {
        Accounts { chart: self.datev.chart, length: self.datev.account_length }
    }

    /// The customer that an account belongs to. An unknown account stands for itself.
    pub fn owner<'a>(&'a self, account: &'a str) -> &'a str {
        self.customer_of_alias.get(account).map_or(account, String::as_str)
    }

    /// The customer's id and its aliases.
    pub fn accounts_of<'a>(&'a self, customer: &'a str) -> impl Iterator<Item = &'a str> {
        let aliases = self.customers.get(customer).into_iter().flat_map(|c| &c.aliases);
        let own = (self.owner(customer) == customer).then_some(customer);
        own.into_iter().chain(aliases.map(String::as_str))
    }

    pub fn customer_name<'a>(&'a self, id: &'a str) -> &'a str {
        self.customers.get(id).map_or(id, |customer| &customer.name)
    }

    pub fn metric_name<'a>(&'a self, code: &'a str) -> &'a str {
        self.metrics.get(code).map_or(code, Metric::name)
    }

    pub fn contracts_of(&self, customer: &str) -> impl Iterator<Item = &Contract> {
        let ids = self.contracts_of_customer.get(customer).into_iter().flatten();
        ids.filter_map(|id| self.contracts.get(id))
    }

    pub fn one_offs_of(&self, customer: &str) -> impl Iterator<Item = &OneOff> {
        let ids = self.one_offs_of_customer.get(customer).into_iter().flatten();
        ids.filter_map(|id| self.one_offs.get(id))
    }

    /// How much of the currency one euro buys in the month.
    pub fn per_euro(&self, currency: Currency, month: Period) -> Option<Decimal> {
        if currency == Currency::EUR {
            return Some(Decimal::ONE);
        }
        self.exchange_rates.get(&format!("{month} {currency}")).map(|rate| rate.per_euro)
    }

    /// The time-weighted metrics, whose level carries from one period into the next.
    pub fn level_metrics(&self) -> impl Iterator<Item = &str> {
        let levels = self.metrics.values().filter(|it| it.aggregation == Aggregation::TimeWeighted);
        levels.map(|metric| metric.code.as_str())
    }

    /// Whether Einmal bills this period, rather than only keeping its usage.
    pub fn bills(&self, period: Period) -> bool {
        self.seller.bill_from.is_some_and(|first| first <= period)
    }
}

fn ids_by_customer<T>(
    entries: &BTreeMap<String, T>,
    customer: fn(&T) -> &String,
) -> HashMap<String, Vec<String>> {
    let mut ids = HashMap::<_, Vec<_>>::default();
    for (id, entry) in entries {
        ids.entry(customer(entry).clone()).or_default().push(id.clone());
    }
    ids
}
