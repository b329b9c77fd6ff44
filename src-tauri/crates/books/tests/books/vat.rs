//! Tax cases, dated status and rates, and other currencies.

use crate::harness::*;

const CONSUMER: &str = "business = false";
const OSS: &str = "vat_scheme = 'oss'";
const TO_AUSTRIA: &str =
    "tax_status = [{ first_day = 2026-09-01, country = 'AT', vat_id = 'ATU99999993' }]";

fn selling(keys: &str, country: &str, customer: &str, entries: &str) -> Office {
    Office::having(
        &[seller(keys), resident("acme", 10001, country, customer), entries.into()].concat(),
    )
}

#[test]
fn each_tax_case_has_its_rate_and_its_accounts_in_both_charts() {
    let (small, business) = ("vat_scheme = 'small_business'", "vat_id = 'ATU99999993'");
    for (keys, country, customer, class, tax, revenue) in [
        ("", "DE", "", "standard", "19.00", [8400, 4400]),
        ("", "DE", "", "reduced", "7.00", [8300, 4300]),
        (OSS, "AT", business, "reduced", "0.00", [8336, 4336]),
        ("", "FR", CONSUMER, "standard", "19.00", [8400, 4400]),
        (OSS, "FI", CONSUMER, "standard", "25.50", [8331, 4331]),
        (OSS, "DE", CONSUMER, "standard", "19.00", [8400, 4400]),
        ("tax_number = '22/815/08154'", "CH", "", "standard", "0.00", [8338, 4338]),
        (small, "DE", "", "standard", "0.00", [8192, 4184]),
        (small, "AT", business, "standard", "0.00", [8336, 4336]),
    ] {
        for (chart, account) in ["SKR03", "SKR04"].into_iter().zip(revenue) {
            let item = one_off("setup", "100", "2026-08-12", &format!("vat = '{class}'"));
            let setup = format!(
                "{}chart = '{chart}'\n{}{item}",
                seller(keys),
                resident("acme", 10001, country, customer)
            );
            let office = Office::with(&setup);
            assert_eq!(office.bill_one().tax.to_string(), tax, "{keys} {country}");
            assert!(office.balances(None).contains(&format!("{account} -100.00")), "{account}");
            office.cancel(INVOICE).unwrap();
            office.issue();
            assert!(office.balances(None).iter().all(|it| it.ends_with(" 0.00")), "{account}");
        }
    }
}

#[test]
fn amounts_that_other_systems_got_wrong_are_right_and_so_are_their_cancellations() {
    let three = ["a", "b", "c"].map(|code| fee(code, "10.10")).concat();
    let rate = "[[vat_rate]]\ncountry = 'LU'\nfirst_day = 2026-09-30\npercent = '15'\n";
    for (country, list, first_day, expected) in [
        ("DK", fee("platform", "200"), "2026-09-02", "193.33 + 48.33 = 241.66"),
        ("FR", price("calls", "0.033333"), "2026-09-01", "10.00 + 2.00 = 12.00"),
        ("LU", three, "2026-09-01", "30.30 + 4.55 = 34.85"),
    ] {
        let office = selling(OSS, country, CONSUMER, &(terms(&list, first_day, "") + rate));
        office.on("2026-10-01").import([calls("e1", 300).on("09-10")]);
        let invoice = office.bill_one();
        assert_eq!((&*totals(&invoice), invoice.vat[0].amount), (expected, invoice.tax));
        assert_eq!(totals(&office.cancel(INVOICE).unwrap()), expected);
    }
}

#[test]
fn consumers_under_oss_go_to_datev_with_their_state_and_rate() {
    let office = selling(OSS, "FR", CONSUMER, &resident("alpen", 10002, "NL", CONSUMER));
    office.import([calls("e1", 100), calls("e2", 100).of("alpen")]);
    office.bill();
    let rows = office.datev_rows("2026-08");
    assert_eq!(rows.len(), 2);
    for (row, [gross, state]) in
        rows.iter().zip([["120,00;", "\"FR\";20,00"], ["121,00;", "\"NL\";21,00"]])
    {
        assert!(
            row.starts_with(gross) && row.contains(state) && row.contains(";8331;\"44\""),
            "{row}"
        );
    }
}

#[test]
fn status_and_rate_go_by_the_day_of_supply_and_differences_keep_those_of_their_invoice() {
    let rate = |day| format!("[[vat_rate]]\ncountry = 'DE'\nfirst_day = {day}\npercent = '16'\n");
    let office = selling("", "DE", TO_AUSTRIA, "");
    office.on("2026-10-01").import([calls("e1", 100), calls("e2", 100).on("09-10")]);
    let taxes = || -> Vec<_> {
        office.bill().iter().map(|it| office.document(it).tax.to_string()).collect()
    };
    assert_eq!(taxes(), ["19.00", "0.00"]);
    office.set_up(&rate("2026-08-01")).unwrap();
    office.import([calls("e3", 10)]);
    assert_eq!(taxes(), ["1.90"]);
    office.import([adjustment("a1", "e1", -20)]);
    assert_eq!(taxes(), ["1.90", "1.90"]);
}

#[test]
fn a_follow_up_keeps_the_tax_and_buyer_of_the_document_that_billed_its_unit() {
    let list = |amount| {
        terms(
            &(fee_every("year", "advance", "licence", amount) + &price("calls", "1")),
            "2026-08-01",
            "",
        )
    };
    let office = selling("", "DE", TO_AUSTRIA, &list("1000"));
    office.import([calls("e1", 100)]);
    assert_eq!(office.billed(), ["2026-08 advance 1000.00", "2026-08 invoice 100.00"]);
    assert_eq!(office.document(INVOICE).tax.to_string(), "0.00");
    office.set_up_retroactively(&list("1100"));
    let follow_up = office.bill_one();
    assert_eq!(totals(&follow_up), "100.00 + 0.00 = 100.00");
    let buyer = office.books.document(&office.caller(), &follow_up.id).unwrap().buyer.unwrap();
    assert_eq!(buyer.party.vat_id.as_deref(), Some("ATU99999993"));
}

#[test]
fn a_follow_up_on_days_before_a_change_of_rate_has_the_old_rate() {
    let rate = "[[vat_rate]]\ncountry = 'DE'\nfirst_day = 2026-08-16\npercent = '16'\n";
    let versions = contract("acme", &[("2026-08-01", "metered"), ("2026-08-16", "p")], "");
    let office = Office::having(&(plan("p", &price("calls", "2")) + &versions + rate));
    office.import([calls("e1", 100), calls("e2", 50).on("08-20")]);
    assert_eq!(totals(&office.bill_one()), "200.00 + 35.00 = 235.00");
    office.import([calls("e3", 10)]);
    assert_eq!(totals(&office.bill_one()), "10.00 + 1.90 = 11.90");
}

#[test]
fn a_discount_is_taxed_like_the_days_that_it_is_for() {
    let rate = "[[vat_rate]]\ncountry = 'DE'\nfirst_day = 2026-08-16\npercent = '16'\n";
    let keys = "discount = [{ percent = '10', first_day = 2026-08-01 }]";
    let versions = contract("acme", &[("2026-08-01", "metered"), ("2026-08-16", "p")], keys);
    let office = Office::having(&(plan("p", &price("calls", "2")) + &versions + rate));
    office.import([calls("e1", 100), calls("e2", 50).on("08-20")]);
    assert_eq!(totals(&office.bill_one()), "180.00 + 31.50 = 211.50");
}

#[test]
fn a_draft_that_would_be_invalid_is_held_and_names_the_field() {
    let moves = "business = false\ntax_status = [{ first_day = 2026-08-20, country = 'NL' }]";
    let debit = "direct_debit = { mandate = 'M-17', iban = 'DE02120300000000202051' }";
    for (keys, country, customer, class, field) in [
        ("", "US", "", "standard", "seller.tax_number or seller.register"),
        ("", "FR", "", "standard", "customer.vat_id"),
        (OSS, "FR", CONSUMER, "reduced", "vat_rate for FR"),
        ("", "DE", "currency = 'USD'", "standard", "exchange_rate for USD in 2026-08"),
        ("", "DE", debit, "standard", "seller.creditor_id"),
        (OSS, "FR", moves, "standard", "customer.tax_status"),
    ] {
        let item = one_off("setup", "100", "2026-08-12", &format!("vat = '{class}'"));
        let office = selling(keys, country, customer, &item);
        office.import([calls("e1", 5)]);
        assert_eq!(office.bill(), NOTHING, "{field}");
        let held = office.issue().held;
        assert!(held[0].reason.contains(field), "{held:?}");
    }
}

#[test]
fn credits_in_dollars_keep_the_rate_and_add_up_to_the_invoice_in_euros_too() {
    let rate =
        |it| format!("[[exchange_rate]]\nmonth = '2026-08'\ncurrency = 'USD'\nper_euro = '{it}'\n");
    let office = selling("", "DE", "currency = 'USD'", &rate("1.1634"));
    office.import([calls("e1", "30.06")]);
    let invoice = office.bill_one();
    assert_eq!(
        (&*totals(&invoice), &*invoice.tax_in_euros.to_string()),
        ("30.06 + 5.71 = 35.77", "4.91")
    );
    assert_eq!(office.balances(None), ["1776 -4.91", "8400 -25.84", "10001 30.75"]);
    office.set_up(&rate("1.25")).unwrap();
    for key in ["a", "b", "c"] {
        assert_eq!(office.credit(INVOICE, 1, "10.02", key).unwrap().per_euro.unwrap(), "1.1634");
    }
    office.issue();
    assert_eq!(office.balances(None), ["1776 0.00", "8400 0.00", "10001 0.00"]);
    office.assert_settled();
}
