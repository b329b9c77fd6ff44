//! Amounts on the invoice, to the cent.

use crate::harness::*;

/// Acme's August on these plans and contract versions, as issued.
fn invoiced(plans: &str, versions: &[(&str, &str)], usage: Vec<Event>) -> Office {
    let office = Office::open();
    office.set_up(&format!("{plans}{}", contract("acme", versions, ""))).unwrap();
    if !usage.is_empty() {
        office.import(usage);
    }
    office.bill();
    office
}

fn lines(office: &Office) -> Vec<String> {
    office.document(INVOICE).lines.iter().map(|line| line.net.to_string()).collect()
}

#[test]
fn a_line_is_rounded_once_and_its_cancellation_is_the_same() {
    for (quantity, unit_price, expected) in [
        ("300", "0.033333", "10.00 + 1.90 = 11.90"),
        ("278362.5", "0.01110515964", "3091.26 + 587.34 = 3678.60"),
        ("3", "2092.50", "6277.50 + 1192.73 = 7470.23"),
        ("1", "0.025", "0.03 + 0.01 = 0.04"),
    ] {
        let plans = plan("p", &price("calls", unit_price));
        let office = invoiced(&plans, &[("2026-08-01", "p")], vec![calls("e1", quantity)]);
        assert_eq!(totals(&office.document(INVOICE)), expected);
        assert_eq!(totals(&office.cancel(INVOICE).unwrap()), expected);
    }
}

#[test]
fn vat_is_computed_once_on_the_documents_net() {
    let fees = ["a", "b", "c"].map(|code| fee(code, "10.02")).concat();
    let office = invoiced(&plan("p", &fees), &[("2026-08-01", "p")], vec![]);
    assert_eq!(totals(&office.document(INVOICE)), "30.06 + 5.71 = 35.77");
}

#[test]
fn a_fee_is_prorated_by_days_and_a_change_of_plan_bills_no_day_twice() {
    let plans = plan("small", &fee("platform", "100")) + &plan("large", &fee("platform", "200"));
    let office = invoiced(&plans, &[("2026-08-03", "small"), ("2026-08-16", "large")], vec![]);
    assert_eq!(lines(&office), ["41.94", "103.23"]);
}

#[test]
fn tiers_include_their_bound_and_run_on_through_a_change_of_plan() {
    let tiered = |code: &str, unit_price: &str| {
        let first = r#"{ up_to = "100", unit_price = "0.10", flat_fee = "5" }"#;
        let tiers =
            format!("tiers = [{first}, {{ unit_price = {unit_price:?}, flat_fee = \"7\" }}]");
        plan(code, &priced("calls", "graduated", &tiers))
    };
    let plans = tiered("old", "1") + &tiered("new", "2");
    let net = |usage: Vec<Event>| {
        let versions = [("2026-08-01", "old"), ("2026-08-16", "new")];
        invoiced(&plans, &versions, usage).document(INVOICE).net.to_string()
    };
    assert_eq!(net(vec![]), "5.00");
    assert_eq!(net(vec![calls("e1", 100)]), "15.00");
    assert_eq!(net(vec![calls("e1", 60), calls("e2", 50).at("2026-08-15T22:00:00Z")]), "42.00");
}

#[test]
fn usage_that_comes_to_nothing_makes_no_document() {
    let office = invoiced(
        &plan("p", &price("calls", "0.001")),
        &[("2026-08-01", "p")],
        vec![calls("e1", 4)],
    );
    assert_eq!(office.documents().len(), 0);
    office.close("2026-08", None).unwrap();
}
