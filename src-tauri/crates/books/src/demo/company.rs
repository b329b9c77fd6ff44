//! The demo's setup and usage, as the files that a company would bring.

use std::fmt::Write;

use einmal_billing::calendar::{Day, Instant, Period};
use itertools::Itertools;
use serde_json::{Value, json};

const COMPANY: &str = include_str!("company.toml");
const CUSTOMERS: &str = include_str!("customers.txt");

/// The customer whose route plans were reported by two sources.
const BILLED_TWICE: &str = "rheinfrisch";

/// Dollars for a euro, in each of the demo's months.
const DOLLAR_RATES: [&str; 5] = ["1.1634", "1.1702", "1.1588", "1.1655", "1.1719"];

/// From this rule on, equal route plans within an hour are twins.
pub const TWIN_RULE: &str = r#"
    [[metric]]
    code = "route_plans"
    name = "Tourenplanungen"
    name_en = "Route plans"
    aggregation = "sum"
    twin_time = "hour"
"#;

struct Customer {
    /// Id, name, street, postcode, city, country and VAT id.
    fields: [&'static str; 7],
    has_fleet: bool,
    first_day: Day,
    size: u32,
}

pub struct Company {
    first_month: Period,
    customers: Vec<Customer>,
    random: fastrand::Rng,
}

impl Company {
    pub fn new(first_month: Period) -> Self {
        let mut random = fastrand::Rng::with_seed(4821);
        let rows = CUSTOMERS.lines().filter_map(|line| line.split('|').collect_array());
        let customers = rows.zip(0..).map(|(fields, place): (_, u64)| {
            let has_fleet = place % 3 == 2;
            // Every ninth customer joins along the way.
            let joins = chrono::Days::new(if place % 9 == 7 { 11 + 2 * place } else { 0 });
            let size = if has_fleet { random.u32(8..30) } else { random.u32(1..6) };
            Customer { fields, has_fleet, first_day: first_month.first_day() + joins, size }
        });
        Self { first_month, customers: customers.collect(), random }
    }

    pub fn setup(&self) -> String {
        let mut toml = format!("{COMPANY}bill_from = \"{}\"\n", self.first_month);
        let months = std::iter::successors(Some(self.first_month), |month| Some(month.next()));
        for (month, rate) in months.zip(DOLLAR_RATES) {
            let _ = writeln!(
                toml,
                "[[exchange_rate]]
                 month = '{month}'
                 currency = 'USD'
                 per_euro = '{rate}'"
            );
        }
        for Customer { fields, has_fleet, first_day, .. } in &self.customers {
            let [id, name, street, postcode, city, country, vat_id] = fields;
            let vat_id =
                if vat_id.is_empty() { String::new() } else { format!("vat_id = '{vat_id}'") };
            let abroad = if *country == "US" { "currency = 'USD'\nlanguage = 'en'" } else { "" };
            let terms = self.negotiated(id);
            let plan = if *has_fleet { "fleet" } else { "start" };
            let _ = writeln!(
                toml,
                "[[customer]]
                 id = '{id}'
                 name = '{name}'
                 street = '{street}'
                 postcode = '{postcode}'
                 city = '{city}'
                 country = '{country}'
                 email = 'kreditoren@{id}.example'
                 {vat_id}
                 {abroad}
                 [[contract]]
                 id = 'v-{id}'
                 customer = '{id}'
                 versions = [{{ first_day = {first_day}, plan = '{plan}' }}]
                 {terms}"
            );
        }
        toml
    }

    /// What this customer's contract has beyond its plan.
    fn negotiated(&self, customer: &str) -> String {
        let (first_day, last_day) =
            (self.first_month.first_day(), self.first_month.next().next().last_day());
        match customer {
            "foerde" => "fee = [{ code = 'sla', name = 'Verfügbarkeitsgarantie 99,9 %', \
                         amount = '2400.00', every = 'year', billed = 'advance' }]"
                .into(),
            "alsterkurier" => "minimum = '1200.00'".into(),
            "kornblum" => format!(
                "discount = [{{ name = 'Einführungsrabatt', percent = '10', \
                 first_day = {first_day}, last_day = {last_day} }}]"
            ),
            "lakeshore" => "order_number = 'PO-20418'".into(),
            _ => String::new(),
        }
    }

    /// One customer moves to the larger plan on the 22nd, but its old contract runs to month end.
    pub fn upgrade(&self, month: Period) -> String {
        let (since, until) = (self.first_month.first_day(), month.last_day());
        format!(
            "[[contract]]
             id = 'v-spreerad'
             customer = 'spreerad'
             versions = [{{ first_day = {since}, plan = 'start' }}]
             last_day = {until}
             [[contract]]
             id = 'v-spreerad-flotte'
             customer = 'spreerad'
             order_number = 'B-4471'
             versions = [{{ first_day = {month}-22, plan = 'fleet' }}]"
        )
    }

    /// Each customer's daily totals, of which the gateway sends a few again.
    pub fn usage(&mut self, days: impl Iterator<Item = Day>) -> Vec<Value> {
        let mut events = Vec::new();
        for (day, customer) in days.cartesian_product(&self.customers) {
            let is_weekend = chrono::Datelike::weekday(&day).number_from_monday() > 5;
            let busy = customer.size * if is_weekend { 3 } else { 10 };
            let meters = [
                ("api_requests", "api-gateway", 17, busy * self.random.u32(120..190)),
                ("route_plans", "planner", 4, busy * self.random.u32(70..130) / 100),
                ("storage_gb", "archive", 1, customer.size * 40 + self.random.u32(0..25)),
            ];
            for (metric, source, hour, quantity) in
                meters.into_iter().filter(|_| day >= customer.first_day)
            {
                let at = format!(
                    "{day}T{hour:02}:{:02}:{:02}Z",
                    self.random.u8(..20),
                    self.random.u8(..60)
                );
                let event = json!({
                    "event_id": format!("evt_{:012x}", self.random.u64(..1 << 48)),
                    "account_id": customer.fields[0],
                    "metric": metric,
                    "quantity": quantity,
                    "occurred_at": at,
                    "source": source,
                });
                let is_retried = source == "api-gateway" && self.random.u8(..100) < 4;
                events.extend(is_retried.then(|| event.clone()));
                events.push(event);
            }
        }
        events
    }

    /// For a week, the old planner reported one customer's route plans beside the new one.
    pub fn twins_among(&mut self, events: &[Value]) -> Vec<Value> {
        let plans = events
            .iter()
            .filter(|it| it["account_id"] == BILLED_TWICE && it["source"] == "planner");
        let twins = plans.skip(9).take(7).filter_map(|event| {
            let at: Instant = event["occurred_at"].as_str()?.parse().ok()?;
            let mut twin = event.clone();
            twin["event_id"] = format!("plan-{}", self.random.u32(700_000..800_000)).into();
            twin["source"] = "planner-legacy".into();
            twin["occurred_at"] = json!(at + chrono::TimeDelta::seconds(self.random.i64(60..600)));
            Some(twin)
        });
        twins.collect()
    }
}

/// The customer's first API total among the events, changed by `change`.
pub fn resent(events: &[Value], customer: &str, change: impl Fn(&mut Value, i64)) -> Option<Value> {
    let mut event = events
        .iter()
        .find(|it| it["account_id"] == customer && it["source"] == "api-gateway")?
        .clone();
    let quantity = event["quantity"].as_i64()?;
    change(&mut event, quantity);
    Some(event)
}
