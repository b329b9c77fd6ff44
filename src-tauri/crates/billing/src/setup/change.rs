//! A change to the setup: it adds and updates by id, and never deletes.

use foldhash::HashSet;
use serde::{Deserialize, Serialize};

use super::*;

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
    pub one_off: Vec<OneOff>,
    pub vat_rate: Vec<VatRate>,
    pub exchange_rate: Vec<ExchangeRate>,
    pub number_scheme: Vec<NumberScheme>,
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
    OneOff(OneOff),
    VatRate(VatRate),
    ExchangeRate(ExchangeRate),
    NumberScheme(NumberScheme),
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
            Self::OneOff(_) => "one_off",
            Self::VatRate(_) => "vat_rate",
            Self::ExchangeRate(_) => "exchange_rate",
            Self::NumberScheme(_) => "number_scheme",
        }
    }

    pub fn id(&self) -> String {
        match self {
            Self::Seller(_) | Self::Datev(_) => String::new(),
            Self::Metric(Metric { code, .. }) | Self::Plan(Plan { code, .. }) => code.clone(),
            Self::Customer(Customer { id, .. })
            | Self::Contract(Contract { id, .. })
            | Self::OneOff(OneOff { id, .. }) => id.clone(),
            Self::VatRate(rate) => rate.id(),
            Self::ExchangeRate(rate) => rate.id(),
            Self::NumberScheme(scheme) => scheme.id(),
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
            self.one_off.iter().cloned().map(Entry::OneOff),
            self.vat_rate.iter().cloned().map(Entry::VatRate),
            self.exchange_rate.iter().cloned().map(Entry::ExchangeRate),
            self.number_scheme.iter().cloned().map(Entry::NumberScheme),
        )
    }

    /// People type these in either case, and the codes in groups.
    fn tidy(&mut self) {
        for Metric { quantity_from, unique_by, twin_properties, .. } in &mut self.metric {
            let names =
                itertools::chain!(quantity_from, unique_by, twin_properties.iter_mut().flatten());
            names.for_each(|name| *name = name.to_lowercase());
        }
        let mut codes: Vec<&mut String> =
            self.vat_rate.iter_mut().map(|it| &mut it.country).collect();
        if let Some(Seller { country, vat_id, iban, creditor_id, .. }) = &mut self.seller {
            codes.extend(itertools::chain!([country], vat_id, iban, creditor_id));
        }
        for Customer { country, vat_id, direct_debit, tax_status, .. } in &mut self.customer {
            let iban = direct_debit.iter_mut().map(|mandate| &mut mandate.iban);
            let later = tax_status.iter_mut().flat_map(|it| [&mut it.country, &mut it.vat_id]);
            codes.extend(itertools::chain!(country, vat_id, iban, later.flatten()));
        }
        for code in codes {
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
            unlike(&self.one_offs, &old.one_offs).map(Entry::OneOff),
            unlike(&self.vat_rates, &old.vat_rates).map(Entry::VatRate),
            unlike(&self.exchange_rates, &old.exchange_rates).map(Entry::ExchangeRate),
            unlike(&self.number_schemes, &old.number_schemes).map(Entry::NumberScheme),
        )
        .collect()
    }
}
