//! What we, other billing systems and people call the parts of an event.
//!
//! Names here are plain: in lower case, without spaces or punctuation.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Field {
    EventId,
    AccountId,
    Metric,
    Quantity,
    OccurredAt,
    Source,
    SubAccount,
    TenantId,
    Corrects,
}

/// Whose names a file or request uses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Shape {
    #[default]
    Einmal,
    CloudEvents,
    Lago,
    Stripe,
    Orb,
    Metronome,
}

/// Groups of names, the surest first. Two columns from one group are a question for the user.
type Names = &'static [&'static [&'static str]];

impl Field {
    pub const ALL: [Self; 9] = [
        Self::EventId,
        Self::AccountId,
        Self::Metric,
        Self::Quantity,
        Self::OccurredAt,
        Self::Source,
        Self::SubAccount,
        Self::TenantId,
        Self::Corrects,
    ];

    pub const REQUIRED: [Self; 3] = [Self::AccountId, Self::Metric, Self::OccurredAt];

    pub fn name(self) -> &'static str {
        match self {
            Self::EventId => "event_id",
            Self::AccountId => "account_id",
            Self::Metric => "metric",
            Self::Quantity => "quantity",
            Self::OccurredAt => "occurred_at",
            Self::Source => "source",
            Self::SubAccount => "sub_account",
            Self::TenantId => "tenant_id",
            Self::Corrects => "corrects",
        }
    }

    /// `amount`, `value` and `created_at` are absent on purpose: they may be money, or the day
    /// on which a row was stored.
    fn names(self) -> Names {
        match self {
            Self::EventId => &[
                &["eventid"],
                &["idempotencykey", "eventuuid", "ereignisid", "transactionid", "identifier"],
                &["id", "uuid"],
            ],
            Self::AccountId => &[
                &["accountid"],
                &[
                    "account",
                    "customerid",
                    "externalcustomerid",
                    "kundennummer",
                    "kundennr",
                    "kundenid",
                ],
                &["customer", "kunde"],
            ],
            Self::Metric => &[
                &["metric"],
                &["metriccode", "metricname", "meter", "metrik"],
                &["eventname", "eventtype"],
            ],
            Self::Quantity => &[&["quantity"], &["qty", "menge", "anzahl", "verbrauch"]],
            Self::OccurredAt => &[
                &["occurredat"],
                &[
                    "timestamp",
                    "eventtime",
                    "eventtimestamp",
                    "datetime",
                    "zeitpunkt",
                    "zeitstempel",
                ],
                DAY,
                &["time", "zeit"],
            ],
            Self::Source => &[&["source"], &["quelle"]],
            Self::SubAccount => &[&["subaccount"], &["subaccountid", "unterkonto"]],
            Self::TenantId => &[&["tenantid"]],
            Self::Corrects => &[&["corrects"], &["correctseventid", "korrigiert"]],
        }
    }

    /// Whether a column of unknown meaning might be this field, so that ignoring it is a risk.
    pub(super) fn might_be(self, name: &str) -> bool {
        const IDS: [&str; 9] =
            ["id", "key", "nr", "nummer", "number", "ref", "reference", "referenz", "kennung"];
        const OTHERS: [&str; 7] =
            ["user", "account", "customer", "kunde", "project", "paid", "valid"];
        const QUANTITIES: [&str; 11] = [
            "quant",
            "qty",
            "menge",
            "anzahl",
            "verbrauch",
            "amount",
            "value",
            "units",
            "usage",
            "volume",
            "wert",
        ];
        match self {
            Self::EventId => {
                let is_id = IDS.iter().any(|end| name.ends_with(end));
                is_id && !OTHERS.iter().any(|other| name.contains(other))
                    || matches!(name, "event" | "eventno" | "ereignis")
            }
            Self::Quantity => {
                QUANTITIES.iter().any(|word| name.contains(word))
                    || name.ends_with("count") && !name.ends_with("account")
            }
            _ => false,
        }
    }
}

impl std::str::FromStr for Field {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        Self::ALL.into_iter().find(|field| field.name() == name).ok_or_else(|| {
            format!("\"{name}\" is none of the fields {}", Self::ALL.map(Self::name).join(", "))
        })
    }
}

pub(super) const DAY: &[&str] = &["date", "datum", "day", "tag", "eventdate", "usagedate"];
pub(super) const TIME_OF_DAY: &[&str] = &["time", "uhrzeit", "zeit", "timeofday"];
pub(super) const ZONE: &[&str] = &["timezone", "tz", "zeitzone"];

impl Shape {
    pub(super) fn of(has: impl Fn(&str) -> bool, has_payload: bool) -> Self {
        let all = |names: &[&str]| names.iter().all(|name| has(name));
        if all(&["accountid", "metric"]) {
            Self::Einmal
        } else if has("specversion") || all(&["id", "type", "subject"]) {
            Self::CloudEvents
        } else if all(&["externalsubscriptionid", "code"]) {
            Self::Lago
        } else if has("eventname") && has_payload && !has("customerid") && !has("accountid") {
            Self::Stripe
        } else if all(&["idempotencykey", "eventname"])
            && (has("customerid") || has("externalcustomerid"))
        {
            Self::Orb
        } else if all(&["transactionid", "eventtype", "customerid"]) {
            Self::Metronome
        } else {
            Self::Einmal
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Einmal => "Einmal",
            Self::CloudEvents => "CloudEvents",
            Self::Lago => "Lago",
            Self::Stripe => "Stripe",
            Self::Orb => "Orb",
            Self::Metronome => "Metronome",
        }
    }

    pub(super) fn names(self, field: Field) -> Names {
        match (self, field) {
            (Self::CloudEvents, Field::EventId) => &[&["id"]],
            (Self::CloudEvents, Field::AccountId) => &[&["subject"]],
            (Self::CloudEvents, Field::Metric) => &[&["type"]],
            (Self::CloudEvents, Field::OccurredAt) => &[&["time"]],
            (Self::Lago | Self::Metronome, Field::EventId) => &[&["transactionid"]],
            (Self::Lago, Field::AccountId) => &[&["externalsubscriptionid"]],
            (Self::Lago, Field::Metric) => &[&["code"]],
            (Self::Lago, Field::SubAccount)
            | (Self::Stripe, Field::AccountId | Field::Quantity) => &[],
            (Self::Orb, Field::AccountId) => &[&["externalcustomerid"], &["customerid"]],
            _ => field.names(),
        }
    }

    /// The key that holds the properties.
    pub(super) fn container(self) -> &'static str {
        match self {
            Self::CloudEvents => "data",
            Self::Stripe => "payload",
            _ => "properties",
        }
    }

    /// The properties that are fields to us.
    pub(super) fn lifted(self) -> &'static [(Field, &'static str)] {
        match self {
            Self::Einmal => &[],
            Self::Stripe => &[(Field::AccountId, "stripe_customer_id"), (Field::Quantity, "value")],
            _ => &[(Field::Quantity, "quantity")],
        }
    }

    /// Whether its senders may leave the time of an event to the receiver.
    pub(super) fn times_on_arrival(self) -> bool {
        matches!(self, Self::CloudEvents | Self::Lago | Self::Stripe)
    }
}

/// Whether any shape has a field of this name.
pub(super) fn is_field(name: &str) -> bool {
    let is_in = |shape: Shape, field| shape.names(field).iter().any(|group| group.contains(&name));
    let shapes = [Shape::Einmal, Shape::CloudEvents, Shape::Lago];
    shapes.into_iter().any(|shape| Field::ALL.into_iter().any(|field| is_in(shape, field)))
}
