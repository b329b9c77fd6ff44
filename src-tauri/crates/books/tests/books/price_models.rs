//! The price models, against results that other billing systems publish in their tests and manuals.

use itertools::Itertools;

use crate::harness::*;

/// Whose result it is, the model, its keys, and for each month of usage its events and its net.
type Case = (&'static str, &'static str, &'static str, &'static [(&'static str, &'static str)]);

/// Tiers are written `up_to unit_price flat_fee`, with `/` between them. Other keys are in pairs.
#[rustfmt::skip]
const CASES: &[Case] = &[
    ("Lago", "standard", "unit_price 5.12345", &[("10", "51.23")]),
    ("OpenMeter", "standard", "unit_price 10 minimum 100", &[("", "100.00")]),
    ("Lago", "graduated", "10 10 2/20 5 3/- 5 3", &[("", "2.00"), ("10", "102.00"), ("12", "115.00")]),
    ("Lago", "graduated", "0.1 10 0/1 5 0/- 2 0", &[("0.05", "0.50")]),
    ("Lago", "graduated", "10 0.01 200/20 0.02 300/- 0.03 400", &[("11", "500.12")]),
    ("Lago", "graduated", "1000 0.01 200/10000 0.02 300/- 0.03 400", &[("5050", "591.00")]),
    ("OpenMeter", "graduated", "5 0 100/10 0 50/15 10 0/- 5 0", &[("", "100.00"), ("5.001", "150.00"), ("22", "235.00")]),
    ("Flexprice", "graduated", "5 0 0/10 2 0/- 3 0", &[("10", "10.00")]),
    ("Flexprice", "graduated", "5 0 1/10 1 2/- 2 0", &[("3", "1.00"), ("12", "12.00")]),
    ("Kill Bill", "graduated", "10 1.5 0/110 1 0/- 0.5 0", &[("111", "115.50")]),
    ("Lago", "volume", "100 2 10/200 1 0/- 0.5 50", &[("", "10.00"), ("100.5", "100.50"), ("200", "200.00")]),
    ("Lago", "volume", "10000 0.0010 10/50000 0.0008 10/100000 0.0006 10/- 0.0004 10", &[("65000", "49.00")]),
    ("Stripe", "volume", "5 7 0/10 6.5 0/- 6 0", &[("6", "39.00")]),
    ("OpenMeter", "volume", "5 0 100/10 0 150/15 10 0/- 5 0", &[("15", "150.00")]),
    ("OpenMeter", "volume", "5 0 100/10 0 150/15 10 0/- 5 0/minimum 150", &[("5", "150.00")]),
    ("Meteroid", "volume", "99 1 0/199 0.5 0/- 0.25 0", &[("150", "75.00")]),
    ("Lago", "package", "size 10 price 100 free_units 10 round up", &[("121", "1200.00")]),
    ("OpenMeter", "package", "size 10 price 15 free_units 0 round up", &[("", "0.00")]),
    ("Flexprice", "package", "size 100 price 1 free_units 0 round up", &[("250", "3.00")]),
    ("Lago", "percentage", "percent 1.3 fee_per_event 2", &[("50 100 250 400", "18.40")]),
    ("Lago", "percentage", "percent 1.3 fee_per_event 2 free_events 3", &[("50 100 250 400", "7.20")]),
    ("Lago", "percentage", "percent 2.9", &[("4", "0.12")]),
    ("Lago", "percentage", "percent 2.99 event_min 1.75 event_max 12 fee_per_event 2", &[("10 80 10000", "18.69")]),
    ("Lago", "percentage", "percent 2.99 event_min 1.75 event_max 12 free_amount 30", &[("10 80 10000", "13.79")]),
    ("by hand", "package", "size 10 price 5 round down", &[("9", "0.00"), ("29", "10.00")]),
    ("by hand", "percentage", "percent 10 fee_per_event 1 free_events 2 free_amount 50", &[("10 10 10", "2.00"), ("40 40", "4.00"), ("50 10", "2.00")]),
    ("by hand", "standard", "unit_price 1 minimum 10 maximum 50", &[("4", "10.00"), ("30", "30.00"), ("80", "50.00")]),
];

fn keys(short: &str) -> String {
    let parts = short.split('/').map(|part| part.split(' ').collect_vec());
    let (tiers, pairs): (Vec<_>, Vec<_>) = parts.partition(|words| words.len() == 3);
    let tiers = tiers.iter().map(|tier| {
        let bound = if tier[0] == "-" { String::new() } else { format!("up_to = '{}', ", tier[0]) };
        format!("{{ {bound}unit_price = '{}', flat_fee = '{}' }}", tier[1], tier[2])
    });
    let tiers = Some(tiers.format(", ").to_string()).filter(|it| !it.is_empty());
    let pairs = pairs.into_iter().flatten().tuples().map(|(key, value)| match key {
        "free_events" => format!("{key} = {value}"),
        _ => format!("{key} = '{value}'"),
    });
    pairs.chain(tiers.map(|it| format!("tiers = [{it}]"))).join("\n")
}

#[test]
fn every_model_comes_to_the_known_result() {
    let (mut setup, mut usage, mut expected) = (String::new(), Vec::new(), Vec::new());
    for (origin, model, short, months) in CASES {
        for (quantities, net) in *months {
            let debtor = 20001 + expected.len() as u32;
            let id = format!("k{debtor}");
            setup += &plan(&id, &priced("calls", model, &keys(short)));
            setup += &(german(&id, debtor, "")
                + &contract(&id, &[("2026-08-01", &id)], "last_day = 2026-08-31"));
            usage.extend(quantities.split_whitespace().zip(10..).map(|(quantity, day)| {
                calls(&format!("{id}-{day}"), quantity).of(&id).on(&format!("08-{day}"))
            }));
            expected.push((id, *net, format!("{origin}: {model} {short} for {quantities}")));
        }
    }
    let office = Office::having(&setup);
    office.import(usage.into_iter().rev());
    office.bill();
    let documents = office.documents();
    for (id, net, case) in expected {
        let invoice = documents.iter().find(|it| it.customer == id && it.number.is_some());
        assert_eq!(invoice.map(|it| it.net).unwrap_or_default().to_string(), net, "{case}");
    }
    office.assert_settled();
}
