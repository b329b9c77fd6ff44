//! Pieces of a setup file. `keys` are further lines of TOML for the entry.

/// Acme in Cologne and Alpen in Innsbruck, who pay 1.00 a call from August 2026 on.
pub fn company() -> String {
    company_with("")
}

/// The same, with further keys on the metric.
pub fn company_with(keys: &str) -> String {
    [
        seller(""),
        metric("calls", "sum", keys),
        plan("metered", &price("calls", "1")),
        german("acme", 10001, r#"aliases = ["acme-old"]"#),
        austrian("alpen", 10002),
        contract("acme", &[("2026-08-01", "metered")], ""),
        contract("alpen", &[("2026-08-01", "metered")], ""),
    ]
    .concat()
}

pub fn seller(keys: &str) -> String {
    format!(
        r#"[seller]
tenant = "nordlicht"
name = "Nordlicht Cloud GmbH"
street = "Hafenstraße 12"
postcode = "20457"
city = "Hamburg"
country = "DE"
vat_id = "DE299999993"
contact = "Buchhaltung"
email = "billing@nordlicht.example"
phone = "+49 40 1234567"
iban = "DE02120300000000202051"
time_zone = "Europe/Berlin"
bill_from = "2026-08"
{keys}
[datev]
consultant = 29098
client = 55003
"#
    )
}

pub fn metric(code: &str, aggregation: &str, keys: &str) -> String {
    format!("[[metric]]\ncode = {code:?}\naggregation = {aggregation:?}\n{keys}\n")
}

pub fn plan(code: &str, fees_and_prices: &str) -> String {
    format!("[[plan]]\ncode = {code:?}\n{fees_and_prices}\n")
}

pub fn fee(code: &str, amount: &str) -> String {
    fee_every("month", "arrears", code, amount)
}

pub fn fee_every(every: &str, billed: &str, code: &str, amount: &str) -> String {
    let terms = format!("every = {every:?}\nbilled = {billed:?}");
    format!("[[plan.fee]]\ncode = {code:?}\namount = {amount:?}\n{terms}\n")
}

pub fn price(metric: &str, unit_price: &str) -> String {
    priced(metric, "standard", &format!("unit_price = {unit_price:?}"))
}

pub fn priced(metric: &str, model: &str, keys: &str) -> String {
    format!("[[plan.price]]\nmetric = {metric:?}\nmodel = {model:?}\n{keys}\n")
}

pub fn german(id: &str, debtor: u32, keys: &str) -> String {
    customer(id, debtor, &format!("postcode = \"50667\"\ncountry = \"DE\"\n{keys}"))
}

pub fn austrian(id: &str, debtor: u32) -> String {
    customer(id, debtor, "postcode = \"6020\"\ncountry = \"AT\"\nvat_id = \"ATU99999993\"")
}

pub fn resident(id: &str, debtor: u32, country: &str, keys: &str) -> String {
    customer(id, debtor, &format!("postcode = \"1000\"\ncountry = {country:?}\n{keys}"))
}

/// Acme's contract for the plan `p`, which has these fees and prices.
pub fn terms(fees_and_prices: &str, first_day: &str, keys: &str) -> String {
    plan("p", fees_and_prices) + &contract("acme", &[(first_day, "p")], keys)
}

pub fn one_off(code: &str, amount: &str, first_day: &str, keys: &str) -> String {
    format!(
        "[[one_off]]\nid = \"o-{code}\"\ncustomer = \"acme\"\ncode = {code:?}\n\
         amount = {amount:?}\nfirst_day = {first_day}\n{keys}\n"
    )
}

fn customer(id: &str, debtor: u32, keys: &str) -> String {
    format!(
        "[[customer]]\nid = {id:?}\nname = \"{id} GmbH\"\nstreet = \"Ring 5\"\ncity = \"Neustadt\"\n\
         email = \"ap@{id}.example\"\ndebtor = {debtor}\n{keys}\n"
    )
}

/// Each version is a first day and a plan.
pub fn contract(customer: &str, versions: &[(&str, &str)], keys: &str) -> String {
    let versions =
        versions.iter().map(|(day, plan)| format!("{{ first_day = {day}, plan = {plan:?} }}"));
    let versions = versions.collect::<Vec<_>>().join(", ");
    format!(
        "[[contract]]\nid = \"c-{customer}\"\ncustomer = {customer:?}\nversions = [{versions}]\n{keys}\n"
    )
}
