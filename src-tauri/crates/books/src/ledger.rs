//! Postings and balances.

use std::collections::BTreeMap;

use einmal_billing::calendar::{Day, Period};
use einmal_billing::money::Money;
use einmal_billing::posting::{Leg, Posting};
use einmal_billing::setup::Setup;
use foldhash::HashMap;
use serde::Serialize;
use ts_rs::TS;

use crate::store::{Db, Json};
use crate::{Books, Result};

/// The movements of an account.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
pub struct Balance {
    pub account: String,
    pub name: String,
    pub debit: Money,
    pub credit: Money,
    /// Debit less credit.
    pub balance: Money,
}

/// One side of a posting.
#[derive(Clone, Debug, Serialize, TS)]
pub struct LedgerRow {
    /// The posting's key. A draft's postings have none yet.
    pub key: Option<String>,
    pub document: Option<String>,
    pub booked_on: Day,
    pub account: String,
    pub name: String,
    pub debit: Money,
    pub credit: Money,
}

pub(crate) fn postings_of(db: &mut Db, number: &str) -> Result<Vec<Posting>> {
    let rows = db.all("SELECT body FROM postings WHERE number = $1 ORDER BY key", number)?;
    Ok(rows.into_iter().map(|Json(posting)| posting).collect())
}

pub(crate) fn rows(
    setup: &Setup,
    number: Option<&str>,
    debtor: &str,
    postings: &[Posting],
) -> Vec<LedgerRow> {
    let rows = postings.iter().flat_map(|posting| {
        posting.legs().map(|Leg { account, debit, credit }| LedgerRow {
            key: number.map(|_| posting.key.clone()),
            document: number.map(str::to_owned),
            booked_on: posting.booked_on,
            account: account.to_string(),
            name: setup.accounts().name(account).unwrap_or(debtor).to_owned(),
            debit,
            credit,
        })
    });
    rows.collect()
}

impl Books {
    /// Of one month, or of all time. Debtors are listed one by one.
    pub fn balances(&self, month: Option<Period>) -> Result<Vec<Balance>> {
        self.store.read(|db| {
            let sql = "SELECT body FROM postings WHERE month BETWEEN COALESCE($1, '') AND COALESCE($1, '9')";
            let mut accounts = BTreeMap::<u32, (Money, Money)>::new();
            for leg in db.all::<Json<Posting>>(sql, month)?.iter().flat_map(|it| it.0.legs()) {
                let (debit, credit) = accounts.entry(leg.account).or_default();
                *debit += leg.debit;
                *credit += leg.credit;
            }
            let setup = self.setup(db)?;
            let customers = setup.customers.values();
            let debtors: HashMap<_, _> = customers.filter_map(|c| Some((c.debtor?, c.name.as_str()))).collect();
            let balances = accounts.into_iter().map(|(account, (debit, credit))| {
                let name = setup.accounts().name(account).or(debtors.get(&account).copied());
                let (account, name) = (account.to_string(), name.unwrap_or_default().to_owned());
                Balance { account, name, debit, credit, balance: debit - credit }
            });
            Ok(balances.collect())
        })
    }
}
