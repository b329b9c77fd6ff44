//! Lineage, both ways: delivery → event → unit → document → posting → export.

use std::collections::{BTreeMap, BTreeSet};

use einmal_billing::assess::Facts;
use einmal_billing::calendar::{Instant, Period};
use einmal_billing::history::History;
use einmal_billing::money::{Currency, Money};
use einmal_billing::setup::Setup;
use einmal_billing::unit::UnitKey;
use einmal_billing::usage::{Position, Readings, Scope};
use foldhash::HashMap;
use itertools::Itertools;
use roaring::RoaringBitmap;
use serde::Serialize;
use ts_rs::TS;

use crate::alerts::{self, Alert};
use crate::documents::{self, DocumentView};
use crate::error::{Error, Result};
use crate::events::{self, EventView};
use crate::ledger::{self, LedgerRow};
use crate::store::{Db, Packed};
use crate::survey::{Reach, Survey};
use crate::{Books, Caller};

/// Events on a page.
pub const PAGE: usize = 100;

#[derive(Clone, Debug, Serialize, TS)]
pub struct Trace {
    pub events: Vec<TracedEvent>,
    pub event_count: usize,
    /// Counted from 1.
    pub page: usize,
    pub pages: usize,
    pub units: Vec<TracedUnit>,
    /// All that have one of the units on a line: drafts and corrections too.
    pub documents: Vec<DocumentView>,
    pub postings: Vec<LedgerRow>,
    pub exports: Vec<TracedExport>,
    pub alerts: Vec<Alert>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct TracedEvent {
    #[serde(flatten)]
    pub event: EventView,
    pub role: EventRole,
    pub unit: UnitKey,
    /// The first issued document that took it into account.
    pub billed_on: Option<String>,
    /// It came after its metric's late window had ended.
    pub after_window: bool,
    /// How often it came again.
    pub repeats: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum EventRole {
    Counted,
    /// A confirmed twin, an event adjusted to zero, or one that cannot be measured.
    NotCounted,
    Adjustment,
    /// Another version of an event, which was refused as a conflict.
    RefusedVersion,
    /// Another version of an event, which a person let count.
    ConfirmedVersion,
    /// The first version of an event, which a confirmed one replaced.
    Replaced,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct TracedUnit {
    pub key: UnitKey,
    pub name: String,
    pub customer: String,
    pub customer_name: String,
    pub period: Period,
    pub currency: Currency,
    /// Its price, before concessions.
    pub owed: Money,
    pub billed: Money,
    pub event_count: usize,
    /// The files and requests that its events came in: the first ten.
    pub deliveries: Vec<TracedDelivery>,
    pub delivery_count: usize,
    pub charges: Vec<TracedCharge>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct TracedDelivery {
    pub id: u32,
    pub name: String,
    pub received_at: Instant,
    pub events: usize,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct TracedCharge {
    /// The id of the document or draft.
    pub document: String,
    /// Negative on a correction.
    pub net: Money,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct TracedExport {
    pub name: String,
    pub month: Period,
    pub at: Instant,
}

/// What an id stands for.
#[derive(Default)]
struct Anchor {
    units: Vec<(Scope, UnitKey)>,
    /// For an event id, only these are shown, with their versions and adjustments.
    events: Option<BTreeSet<Position>>,
}

/// An event of a unit. `of` is the event that it is a version or an adjustment of, or itself.
#[derive(Clone, Copy)]
struct Member {
    occurred_at: Instant,
    of: Position,
    position: Position,
    role: EventRole,
}

impl Books {
    /// From an event id, unit key, document number or id, posting key, or alert id.
    pub fn trace(&self, caller: &Caller, id: &str, page: usize) -> Result<Trace> {
        self.catch_up(caller)?;
        self.store.read(|db| {
            let revision = self.setup.load(db)?;
            let setup = revision.setup.clone();
            let mut survey = Survey::of_folded(db, revision, Reach::Periods(&[]))?;
            let anchor = anchor(db, &survey, id.trim())?;
            let scopes = anchor.units.iter().map(|(scope, _)| scope.clone()).unique().collect_vec();
            survey.extend(db, Reach::Scopes(&scopes))?;
            let found = survey.map(db, caller, &scopes, |facts| {
                let own = anchor.units.iter().filter(|(scope, _)| scope == facts.scope);
                own.map(|(_, key)| unit_of(facts, &survey, key)).collect_vec()
            })?;

            let (mut documents, mut alerts) = (Vec::new(), Vec::new());
            let is_traced = |key: &UnitKey| anchor.units.iter().any(|(_, unit)| unit == key);
            for scope in &scopes {
                let views = documents::in_scope(db, &setup, scope)?.into_iter();
                documents.extend(
                    views.filter(|it| it.lines.iter().any(|line| is_traced(&line.unit_key))),
                );
                let stored = alerts::in_scope(db, scope)?;
                alerts.extend(
                    self.alert_views(db, stored)?.into_iter().filter(|it| is_traced(&it.unit_key)),
                );
            }

            let (mut units, mut members) = (Vec::new(), Vec::new());
            for (mut unit, mut of_unit) in found.into_iter().flatten() {
                describe(db, &mut unit, &of_unit, &documents)?;
                if let Some(named) = &anchor.events {
                    let originals = of_unit.iter().filter(|it| named.contains(&it.position));
                    let originals = originals.map(|it| it.of).collect_vec();
                    of_unit.retain(|member| originals.contains(&member.of));
                }
                members.extend(of_unit.into_iter().map(|member| (member, units.len())));
                units.push(unit);
            }
            members.sort_unstable_by_key(|(it, _)| (it.occurred_at, it.of, it.position));
            let page = page.max(1);
            let shown = members.chunks(PAGE).nth(page - 1).unwrap_or_default();
            let shown = shown.iter().map(|(member, unit)| (*member, &units[*unit])).collect_vec();

            let mut postings = Vec::new();
            for (number, name) in
                documents.iter().filter_map(|it| Some((it.number.as_ref()?, &it.customer_name)))
            {
                postings.extend(ledger::rows(
                    &setup,
                    Some(number),
                    name,
                    &ledger::postings_of(db, number)?,
                ));
            }
            let sql = "SELECT name, month, at FROM exports
                       WHERE month IN ({rows}) AND name LIKE 'EXTF_Buchungsstapel%' ORDER BY name";
            let exports =
                db.all_for(sql, postings.iter().map(|row| Period::of(row.booked_on)).unique())?;
            Ok(Trace {
                events: traced_events(db, &setup, &shown)?,
                event_count: members.len(),
                page,
                pages: members.len().div_ceil(PAGE).max(1),
                units,
                documents,
                postings,
                exports: exports
                    .into_iter()
                    .map(|(name, month, at)| TracedExport { name, month, at })
                    .collect(),
                alerts,
            })
        })
    }
}

fn anchor(db: &mut Db, survey: &Survey, id: &str) -> Result<Anchor> {
    let setup = &survey.setup;
    let posted = db.optional::<String>("SELECT number FROM postings WHERE key = $1", id)?;
    let number = posted.as_deref().unwrap_or(id);
    if let Some(scope) = documents::scope_of(db, number)? {
        let keys = documents::view(db, setup, number)?.lines.into_iter().map(|line| line.unit_key);
        return Ok(Anchor {
            units: keys.unique().map(|key| (scope.clone(), key)).collect(),
            events: None,
        });
    }
    if let Ok(alert) = alerts::load(db, id) {
        let units = alert.units().into_iter().map(|key| (alert.scope.clone(), key));
        return Ok(Anchor { units: units.collect(), events: None });
    }
    let positions = events::with_id(db, id)?;
    if !positions.is_empty() {
        let records = events::Records::load(db, positions.iter().copied())?;
        let mut units = Vec::new();
        for at in &positions {
            let event = survey.billed_as(*at).map_or_else(|| records.event(*at), Ok)?;
            let scope = Scope::of(event, setup);
            units.push((
                scope.clone(),
                UnitKey::usage(&scope.customer, &event.metric, scope.period),
            ));
        }
        return Ok(Anchor {
            units: units.into_iter().unique().collect(),
            events: Some(positions.into_iter().collect()),
        });
    }
    let key = UnitKey::from(id.to_owned());
    let mut scopes =
        key.scopes(setup).ok_or_else(|| Error::not_found("event, unit or document", id))?;
    let mut billing = Vec::new();
    for scope in &scopes {
        let mut lines = documents::in_scope(db, setup, scope)?.into_iter().flat_map(|it| it.lines);
        billing.extend(lines.any(|line| line.unit_key == key).then(|| scope.clone()));
    }
    let scope = billing.pop().unwrap_or_else(|| scopes.remove(0));
    Ok(Anchor { units: vec![(scope, key)], events: None })
}

fn unit_of(facts: &Facts, survey: &Survey, key: &UnitKey) -> (TracedUnit, Vec<Member>) {
    let Facts { setup, scope, .. } = facts;
    let owed = facts.owed().into_iter().find(|owed| owed.unit == *key);
    let members = key.metric().map(|metric| members(facts, survey, &metric)).unwrap_or_default();
    let unpriced = || key.metric().map_or(key.to_string(), |it| setup.metric_name(&it).to_owned());
    let unit = TracedUnit {
        key: key.clone(),
        name: owed.as_ref().map_or_else(unpriced, |owed| owed.name.clone()),
        currency: facts.drafter().currency(&History::new(facts.issued, facts.decisions)),
        customer: scope.customer.clone(),
        customer_name: setup.customer_name(&scope.customer).to_owned(),
        period: scope.period,
        owed: owed.map(|owed| owed.net()).unwrap_or_default(),
        billed: Money::ZERO,
        event_count: members.len(),
        deliveries: Vec::new(),
        delivery_count: 0,
        charges: Vec::new(),
    };
    (unit, members)
}

fn members(facts: &Facts, survey: &Survey, metric: &str) -> Vec<Member> {
    let counted = facts.counted(metric);
    let role = |at| if counted.contains(&at) { EventRole::Counted } else { EventRole::NotCounted };
    let itself = |occurred_at, position, role| Member { occurred_at, of: position, position, role };
    let plain = facts.usage.get(metric).into_iter().flatten().flat_map(Readings::iter);
    let mut members =
        plain.map(|(_, it)| itself(it.occurred_at, it.position, role(it.position))).collect_vec();

    for amended in facts.amendments.amended.iter().filter(|it| it.event.metric == metric) {
        let first = itself(amended.event.occurred_at, amended.position, role(amended.position));
        let attached = |position, role| Member { position, role, ..first };
        let versions = survey.involved.get(&amended.position).map_or(&[][..], |it| &it.versions);
        let counting =
            versions.iter().find(|(_, version)| *version == amended.event).map(|(at, _)| *at);
        members.push(if counting.is_some() {
            attached(first.position, EventRole::Replaced)
        } else {
            first
        });
        members.extend(versions.iter().map(|(at, _)| {
            attached(
                *at,
                if counting == Some(*at) {
                    EventRole::ConfirmedVersion
                } else {
                    EventRole::RefusedVersion
                },
            )
        }));
        members.extend(amended.adjustments.iter().map(|at| attached(*at, EventRole::Adjustment)));
    }
    let orphans = facts.amendments.orphans.iter().filter(|(_, event)| event.metric == metric);
    members
        .extend(orphans.map(|(at, event)| itself(event.occurred_at, *at, EventRole::Adjustment)));
    members
}

/// Adds where the unit's events came from, and where it was charged.
fn describe(
    db: &mut Db,
    unit: &mut TracedUnit,
    members: &[Member],
    documents: &[DocumentView],
) -> Result<()> {
    for document in documents {
        let lines = document.lines.iter().filter(|line| line.unit_key == unit.key);
        if let Some(net) = lines.map(|line| document.kind.signed(line.net)).reduce(|a, b| a + b) {
            unit.charges.push(TracedCharge { document: document.id.clone(), net });
            unit.billed += document.number.as_ref().map_or(Money::ZERO, |_| net);
        }
    }
    let counts: BTreeMap<u32, usize> =
        members.iter().map(|it| it.position.delivery).counts().into_iter().collect();
    let sql = "SELECT id, name, received_at FROM deliveries WHERE id IN ({rows}) ORDER BY id";
    let first = db.all_for(sql, counts.keys().copied().take(10))?.into_iter();
    unit.deliveries = first
        .map(|(id, name, received_at)| TracedDelivery {
            id,
            name,
            received_at,
            events: counts[&id],
        })
        .collect();
    unit.delivery_count = counts.len();
    Ok(())
}

fn traced_events(
    db: &mut Db,
    setup: &Setup,
    members: &[(Member, &TracedUnit)],
) -> Result<Vec<TracedEvent>> {
    let positions = members.iter().map(|(member, _)| member.position).collect_vec();
    let sql = "SELECT delivery, id, accepted FROM batches WHERE delivery IN ({rows})";
    let batches: Vec<(u32, u64, Packed<RoaringBitmap>)> =
        db.all_for(sql, positions.iter().map(|at| at.delivery).unique())?;
    let repeats =
        events::repeats(db, &positions)?.into_iter().map(|(original, _)| original).counts();
    let mut charges = HashMap::<&UnitKey, Vec<(u64, String)>>::default();
    for key in members.iter().map(|(_, unit)| &unit.key).unique() {
        let sql = "SELECT batch, number FROM charges JOIN documents USING (number) WHERE unit = $1 ORDER BY revision";
        charges.insert(key, db.all(sql, key)?);
    }
    let traced =
        EventView::load(db, &positions)?.into_iter().zip(members).map(|(event, (member, unit))| {
            let Position { delivery, row } = member.position;
            let batch =
                batches.iter().find(|(of, _, Packed(rows))| *of == delivery && rows.contains(row));
            let covering = batch
                .and_then(|(_, batch, _)| charges[&unit.key].iter().find(|(saw, _)| saw >= batch));
            let window = setup.metrics.get(&event.metric).map(|metric| metric.late_window);
            let end = setup.calendar().window(unit.period.days()).end;
            TracedEvent {
                role: member.role,
                unit: unit.key.clone(),
                billed_on: covering.map(|(_, number)| number.clone()),
                after_window: window
                    .filter(|it| !it.is_zero())
                    .is_some_and(|window| event.received_at >= end + window),
                repeats: repeats.get(&member.position).copied().unwrap_or(0),
                event,
            }
        });
    Ok(traced.collect())
}
