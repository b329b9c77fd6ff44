//! Turning a draft into an issued document: its parties, number and dates.

use itertools::Itertools;

use crate::calendar::{Day, Period};
use crate::document::{Document, DocumentKind, Issued};
use crate::history::History;
use crate::identifiers;
use crate::party::{Buyer, DirectDebit, Issuer, Party};
use crate::setup::{Customer, Mandate, Seller, Setup, TaxStatus};
use crate::tax::{Tax, TaxCase, VatClass};

/// The error lists what the setup lacks.
pub fn issue(
    mut document: Document,
    number: String,
    issued_on: Day,
    closed_through: Option<Period>,
    setup: &Setup,
    history: &History,
) -> Result<Issued, Vec<String>> {
    let Parties { seller, buyer, direct_debit } = parties(&document, setup, history)?;
    // Another credit on the invoice may have been issued or dropped since this was drafted.
    document.vat = history.vat(&document);
    let own_terms = setup.customers.get(&document.customer).and_then(|c| c.payment_days);
    let days = chrono::Days::new(own_terms.unwrap_or(setup.seller.payment_days).into());
    let due_on = (!document.kind.is_credit()).then(|| issued_on + days);
    let booked_on = booking_day(&document, issued_on, closed_through, history);
    Ok(Issued { document, number, issued_on, booked_on, due_on, seller, buyer, direct_debit })
}

/// August's usage, invoiced on 3 September, is August's revenue and VAT.
pub fn booking_day(
    document: &Document,
    issued_on: Day,
    closed_through: Option<Period>,
    history: &History,
) -> Day {
    let is_open = |day: &Day| Some(Period::of(*day)) > closed_through;
    let corrected = document.corrects.as_ref().and_then(|it| history.invoice(&it.number));
    // The cancellation that this document follows, if nothing has billed its units in between.
    let has_its_units = |other: &&Issued| {
        other
            .document
            .lines
            .iter()
            .any(|line| document.lines.iter().any(|own| own.unit == line.unit))
    };
    let reissued = history.issued.iter().rfind(has_its_units).filter(|last| {
        !document.kind.is_credit()
            && last.document.kind == DocumentKind::Cancellation
            && !last.document.concession
    });
    let in_a_later_month =
        corrected.is_some_and(|invoice| Period::of(invoice.issued_on) < Period::of(issued_on));

    let earlier = match reissued {
        Some(cancellation) => Some(cancellation.booked_on),
        None if document.concession || in_a_later_month => None,
        None => Some(document.period.last_day()),
    };
    let day = earlier.filter(is_open).map_or(issued_on, |day| day.min(issued_on));
    corrected.map_or(day, |invoice| day.max(invoice.booked_on))
}

pub struct Parties {
    seller: Issuer,
    buyer: Buyer,
    direct_debit: Option<DirectDebit>,
}

/// Seller and buyer as the document must name them, or all that keeps it from being a valid
/// e-invoice.
pub fn parties(
    document: &Document,
    setup: &Setup,
    history: &History,
) -> Result<Parties, Vec<String>> {
    let customer = setup.customers.get(&document.customer);
    let customer =
        customer.ok_or_else(|| vec![format!("customer {} is missing", document.customer)])?;
    let mut needs = Needs(Vec::new());
    let seller = needs.seller(&setup.seller);
    needs.taxes(document, setup, customer);
    if document.per_euro.is_none() {
        needs.0.push(format!(
            "an exchange_rate for {} in {} is missing",
            document.currency, document.period
        ));
    }

    let corrected = document.corrects.as_ref().and_then(|it| history.invoice(&it.number));
    // A mixed document has the status of its reverse-charge lines, which need the VAT id.
    let taxed = document.lines.iter().max_by_key(|line| (line.tax.case, line.days.last_day));
    let status =
        customer.status_on(taxed.map_or(document.period.last_day(), |line| line.days.last_day));
    let followed = (taxed.and_then(|line| history.last_charge_of(&line.unit)))
        .or(history.last_charge(|_| true))
        .filter(|_| document.kind == DocumentKind::FollowUp);
    let has_moved = |invoice: &&Issued| {
        Some(&invoice.buyer.party.country) != status.country.as_ref()
            || invoice.buyer.party.vat_id.is_some() && status.vat_id.is_none()
    };
    let buyer = match corrected.or(followed.filter(has_moved)) {
        // It goes to whom the invoice went, at today's e-mail address.
        Some(Issued { buyer, .. }) => {
            let email = customer.email.clone().unwrap_or_else(|| buyer.party.email.clone());
            let party = Party { email, ..buyer.party.clone() };
            Buyer { party, correction_code: customer.correction_code, ..buyer.clone() }
        }
        None => needs.buyer(customer, status),
    };
    let mandate = customer.direct_debit.clone().filter(|_| !document.kind.is_credit());
    let direct_debit = mandate.map(|Mandate { mandate, iban }| DirectDebit {
        creditor_id: needs.field("seller.creditor_id", &setup.seller.creditor_id),
        mandate,
        iban,
    });
    if needs.0.is_empty() { Ok(Parties { seller, buyer, direct_debit }) } else { Err(needs.0) }
}

/// Collects every missing field, so that one look at the draft names them all.
struct Needs(Vec<String>);

impl Needs {
    fn field<T: Clone + Default>(&mut self, key: &str, value: &Option<T>) -> T {
        value.clone().unwrap_or_else(|| {
            self.0.push(format!("{key} is missing"));
            T::default()
        })
    }

    fn taxes(&mut self, document: &Document, setup: &Setup, customer: &Customer) {
        let seller = &setup.seller;
        let unknown =
            document.lines.iter().filter(|line| line.tax == Tax::UNKNOWN).filter_map(|line| {
                let tax = |class| Tax::of(setup, customer, class, line.days.last_day);
                tax(VatClass::Standard).and(tax(VatClass::Reduced)).err()
            });
        self.0.extend(unknown.unique());
        let cases = document.lines.iter().map(|line| line.tax.case).unique().collect_vec();
        if cases.contains(&TaxCase::ReverseCharge) {
            self.field("seller.vat_id", &seller.vat_id);
        }
        if cases.contains(&TaxCase::OutsideEu) {
            // Such an e-invoice must not carry a VAT id, so something else has to name the seller.
            let id = seller.tax_number.clone().or_else(|| seller.register.clone());
            self.field("seller.tax_number or seller.register", &id);
        }
        let stands_alone = |case: &TaxCase| matches!(case, TaxCase::OutsideEu | TaxCase::Oss);
        // OSS is reported by state, and a document names only one.
        let oss = document.lines.iter().filter(|it| it.tax.case == TaxCase::Oss);
        let mut states = oss.map(|line| customer.status_on(line.days.last_day).country);
        let moves = document.corrects.is_none() && !states.all_equal();
        if moves || cases.len() > 1 && cases.iter().any(stands_alone) {
            self.0.push(
                "customer.tax_status changes between this document's lines in a way that one \
                 e-invoice cannot show; let it change on the first of a month"
                    .into(),
            );
        }
    }

    fn seller(&mut self, seller: &Seller) -> Issuer {
        let tax_id = seller.vat_id.clone().or_else(|| seller.tax_number.clone());
        self.field("seller.vat_id or seller.tax_number", &tax_id);
        Issuer {
            party: Party {
                name: self.field("seller.name", &seller.name),
                street: self.field("seller.street", &seller.street),
                postcode: self.field("seller.postcode", &seller.postcode),
                city: self.field("seller.city", &seller.city),
                country: seller.country.clone(),
                email: self.field("seller.email", &seller.email),
                vat_id: seller.vat_id.clone(),
            },
            tax_number: seller.tax_number.clone(),
            register: seller.register.clone(),
            contact: self.field("seller.contact", &seller.contact),
            phone: self.field("seller.phone", &seller.phone),
            iban: self.field("seller.iban", &seller.iban),
            directors: seller.directors.clone(),
            logo: seller.logo.clone(),
        }
    }

    fn buyer(&mut self, customer: &Customer, status: TaxStatus) -> Buyer {
        Buyer {
            business: status.is_business(),
            party: Party {
                name: customer.name.clone(),
                street: self.field("customer.street", &customer.street),
                postcode: self.field("customer.postcode", &customer.postcode),
                city: self.field("customer.city", &customer.city),
                country: status.country.unwrap_or_default(),
                email: self.field("customer.email", &customer.email),
                // An e-invoice has no place for another country's tax id.
                vat_id: status.vat_id.filter(|id| identifiers::vat_id(id).is_ok()),
            },
            reference: customer.leitweg_id.clone().or_else(|| customer.buyer_reference.clone()),
            correction_code: customer.correction_code,
            confirmed_on: status.confirmed_on,
            confirmation: status.confirmation,
            debtor: self.field("customer.debtor or datev.first_debtor", &customer.debtor),
        }
    }
}
