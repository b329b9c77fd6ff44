//! Double-entry postings.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::calendar::Day;
use crate::document::{Document, Issued};
use crate::money::{Currency, Money};
use crate::tax::{Tax, TaxCase};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub enum Chart {
    #[default]
    #[serde(rename = "SKR03", alias = "skr03")]
    Skr03,
    #[serde(rename = "SKR04", alias = "skr04")]
    Skr04,
}

/// The ledger's accounts: a standard chart, at the length that the tax adviser uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Accounts {
    pub chart: Chart,
    pub length: u32,
}

/// SKR03 and SKR04 numbers at four digits, and the name.
type Role = (u32, u32, &'static str);

const REVENUE_19: Role = (8400, 4400, "Erlöse 19 % USt");
const REVENUE_EU: Role = (8336, 4336, "Erlöse EU, Reverse Charge");
const REVENUE_7: Role = (8300, 4300, "Erlöse 7 % USt");
const REVENUE_NON_EU: Role = (8338, 4338, "Erlöse Drittland");
const REVENUE_OSS: Role = (8331, 4331, "Erlöse EU, elektronische Dienstleistungen (OSS)");
const REVENUE_SMALL: Role = (8192, 4184, "Erlöse Kleinunternehmer, § 19 UStG");
const VAT_19: Role = (1776, 3806, "Umsatzsteuer 19 %");
const VAT_7: Role = (1771, 3801, "Umsatzsteuer 7 %");
const VAT_OSS: Role = (1728, 3798, "Umsatzsteuer EU (OSS)");

/// The revenue account of a tax case, and its VAT account.
fn roles(case: TaxCase) -> (Role, Option<Role>) {
    match case {
        TaxCase::Domestic => (REVENUE_19, Some(VAT_19)),
        TaxCase::DomesticReduced => (REVENUE_7, Some(VAT_7)),
        TaxCase::ReverseCharge => (REVENUE_EU, None),
        TaxCase::OutsideEu => (REVENUE_NON_EU, None),
        TaxCase::Oss => (REVENUE_OSS, Some(VAT_OSS)),
        TaxCase::SmallBusiness => (REVENUE_SMALL, None),
    }
}

impl Accounts {
    fn number(self, (skr03, skr04, _): Role) -> u32 {
        let short = if self.chart == Chart::Skr03 { skr03 } else { skr04 };
        short * 10_u32.pow(self.length - 4)
    }

    /// The name of a general-ledger account; debtors have none here.
    pub fn name(self, account: u32) -> Option<&'static str> {
        let all = TaxCase::ALL.map(roles).into_iter();
        let mut all = all.flat_map(|(revenue, vat)| [revenue].into_iter().chain(vat));
        all.find(|role| self.number(*role) == account).map(|(.., name)| name)
    }

    /// Debtors have one digit more than other accounts, and start with 1 to 6.
    pub fn debtors(self) -> std::ops::Range<u32> {
        let first = 10_u32.pow(self.length);
        first..7 * first
    }
}

/// Debits `account` with the gross, and credits `contra` with the net and `vat_account` with the
/// VAT. A correction has negative amounts, which swap the sides.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Posting {
    /// Made from the document, so that posting it again meets the unique constraint.
    pub key: String,
    pub booked_on: Day,
    pub account: u32,
    pub contra: u32,
    pub vat_account: Option<u32>,
    pub tax: Tax,
    /// In euros, as is `vat`.
    pub net: Money,
    pub vat: Money,
    pub foreign: Option<Foreign>,
}

/// The gross in the document's own currency.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Foreign {
    pub currency: Currency,
    pub gross: Money,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Leg {
    pub account: u32,
    pub debit: Money,
    pub credit: Money,
}

impl Posting {
    /// One posting for each way in which the document's lines are taxed.
    pub fn of(issued: &Issued, accounts: Accounts) -> Vec<Self> {
        let Document { kind, currency, .. } = &issued.document;
        let shares = issued.document.vat.iter().zip(1..);
        shares
            .filter(|(share, _)| !share.net.is_zero() || !share.amount.is_zero())
            .map(|(share, place)| {
                let (revenue, vat) = roles(share.tax.case);
                let foreign = (*currency != Currency::EUR).then_some(Foreign {
                    currency: *currency,
                    gross: kind.signed(share.net + share.amount),
                });
                Self {
                    key: format!("{}/{place}", issued.number),
                    booked_on: issued.booked_on,
                    account: issued.buyer.debtor,
                    contra: accounts.number(revenue),
                    vat_account: vat.map(|role| accounts.number(role)),
                    tax: share.tax,
                    net: kind.signed(share.net_in_euros),
                    vat: kind.signed(share.amount_in_euros),
                    foreign,
                }
            })
            .collect()
    }

    pub fn gross(&self) -> Money {
        self.net + self.vat
    }

    pub fn legs(&self) -> impl Iterator<Item = Leg> + use<> {
        let vat = self.vat_account.map(|account| (account, -self.vat));
        let debits = [(self.account, self.gross()), (self.contra, -self.net)];
        debits.into_iter().chain(vat).filter(|(_, debit)| !debit.is_zero()).map(
            |(account, debit)| Leg {
                account,
                debit: debit.max(Money::ZERO),
                credit: (-debit).max(Money::ZERO),
            },
        )
    }
}
