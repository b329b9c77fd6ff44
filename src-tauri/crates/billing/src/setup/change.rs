//! A change to the setup: it adds and updates by id, and never deletes.

use foldhash::HashSet;
use serde::{Deserialize, Serialize};

use super::{Contract, Customer, Datev, Metric, Mistake, Plan, Seller, Setup, validate};

/// The content of a setup file.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SetupChange {
    pub seller: Option<Seller>,
    pub datev: Option<Datev>,
    pub metric: Vec<Metric>,
    pub plan: Vec<Plan>,
    pub customer: Vec<Customer>,
    pub contract: Vec<Contract>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Entry {
    Seller(Seller),
    Datev(Datev),
    Metric(Metric),
    Plan(Plan),
    Customer(Customer),
    Contract(Contract),
}

impl Entry {
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Seller(_) => "seller",
            Self::Datev(_) => "datev",
            Self::Metric(_) => "metric",
            Self::Plan(_) => "plan",
            Self::Customer(_) => "customer",
            Self::Contract(_) => "contract",
        }
    }

    pub fn id(&self) -> &str {
        match self {
            Self::Seller(_) | Self::Datev(_) => "",
            Self::Metric(Metric { code, .. }) | Self::Plan(Plan { code, .. }) => code,
            Self::Customer(Customer { id, .. }) | Self::Contract(Contract { id, .. }) => id,
        }
    }
}

impl SetupChange {
    fn entries(&self) -> impl Iterator<Item = Entry> {
        itertools::chain!(
            self.seller.clone().map(Entry::Seller),
            self.datev.clone().map(Entry::Datev),
            self.metric.iter().cloned().map(Entry::Metric),
            self.plan.iter().cloned().map(Entry::Plan),
            self.customer.iter().cloned().map(Entry::Customer),
            self.contract.iter().cloned().map(Entry::Contract),
        )
    }

    /// People type these in groups and in either case.
    fn tidy(&mut self) {
        let seller = self.seller.iter_mut();
        let of_seller =
            seller.flat_map(|s| [Some(&mut s.country), s.vat_id.as_mut(), s.iban.as_mut()]);
        let customers = self.customer.iter_mut();
        let of_customers = customers.flat_map(|c| [c.country.as_mut(), c.vat_id.as_mut()]);
        for code in of_seller.chain(of_customers).flatten() {
            code.retain(|letter| !letter.is_whitespace() && !matches!(letter, '.' | '-'));
            code.make_ascii_uppercase();
        }
    }
}

impl Setup {
    /// The setup after the change, and the entries in which it differs from this one.
    pub fn changed_by(&self, mut change: SetupChange) -> Result<(Self, Vec<Entry>), Vec<Mistake>> {
        change.tidy();
        for customer in &mut change.customer {
            let known = self.customers.get(&customer.id);
            customer.debtor = customer.debtor.or(known.and_then(|known| known.debtor));
        }
        let mut next = self.clone().with(change.entries());
        let mistakes = validate::mistakes(&change, &next);
        if !mistakes.is_empty() {
            return Err(mistakes);
        }
        next.assign_debtors();
        let entries = next.entries_unlike(self);
        Ok((next, entries))
    }

    /// Debtor numbers belong to the tax adviser, so none is given without `first_debtor`.
    fn assign_debtors(&mut self) {
        let Some(first) = self.datev.first_debtor else { return };
        let taken: HashSet<u32> = self.customers.values().filter_map(|c| c.debtor).collect();
        let free = (first..self.accounts().debtors().end).filter(|number| !taken.contains(number));
        let without = self.customers.values_mut().filter(|customer| customer.debtor.is_none());
        for (customer, number) in without.zip(free) {
            customer.debtor = Some(number);
        }
    }

    fn entries_unlike(&self, old: &Self) -> Vec<Entry> {
        fn unlike<'a, T: Clone + PartialEq>(
            new: &'a std::collections::BTreeMap<String, T>,
            old: &'a std::collections::BTreeMap<String, T>,
        ) -> impl Iterator<Item = T> + 'a {
            new.iter().filter(|(id, entry)| old.get(*id) != Some(entry)).map(|(_, e)| e.clone())
        }
        itertools::chain!(
            (self.seller != old.seller).then(|| Entry::Seller(self.seller.clone())),
            (self.datev != old.datev).then(|| Entry::Datev(self.datev.clone())),
            unlike(&self.metrics, &old.metrics).map(Entry::Metric),
            unlike(&self.plans, &old.plans).map(Entry::Plan),
            unlike(&self.customers, &old.customers).map(Entry::Customer),
            unlike(&self.contracts, &old.contracts).map(Entry::Contract),
        )
        .collect()
    }
}
