//! Alerts as they are stored, listed and shown.

use einmal_billing::alert::diagnosis::Diagnosis;
use einmal_billing::alert::{AlertKind, Case, Finding};
use einmal_billing::assess::Assessment;
use einmal_billing::calendar::{Day, Instant, Period};
use einmal_billing::decision::{Decision, Verdict};
use einmal_billing::money::{Currency, Money};
use einmal_billing::rating::overlap::{Overlap, Source};
use einmal_billing::setup::Setup;
use einmal_billing::unit::UnitKey;
use einmal_billing::usage::{Position, Scope};
use foldhash::HashMap;
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::documents::{self, DocumentView};
use crate::error::{Error, Result};
use crate::events::{EventView, Records};
use crate::store::{Db, Json, Name};
use crate::{Books, Caller};

/// An alert shows this many events. Its decision covers them all.
const SHOWN: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum AlertStatus {
    Open,
    Confirmed,
    Dismissed,
    /// Its evidence went away.
    Gone,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct Alert {
    pub id: String,
    pub kind: AlertKind,
    pub status: AlertStatus,
    pub customer: String,
    pub customer_name: String,
    pub period: Period,
    /// The metric or, in an overlap, the first item that both sides charge for.
    pub metric: String,
    pub metric_name: String,
    pub unit_key: UnitKey,
    pub overlap: Option<Overlap>,
    pub currency: Currency,
    /// The net that confirming takes off the bill. It can be negative.
    pub at_stake: Money,
    /// The ids of the first surplus or conflicting events.
    pub events: Vec<String>,
    pub event_count: usize,
    /// The numbers of the issued documents that bill its unit.
    pub documents: Vec<String>,
    pub diagnosis: String,
    pub diagnosis_detail: Diagnosis,
    /// To pass back with a decision, which is refused if the evidence has changed since.
    pub evidence: String,
    pub raised_at: Instant,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct AlertDetail {
    pub alert: Alert,
    /// The first groups of twins, or events in conflict.
    pub groups: Vec<AlertGroup>,
    pub group_count: usize,
    /// The two sides of an overlap: the one that would give way, then the one that stays.
    pub sides: Vec<Side>,
    pub decision: Option<AlertDecision>,
    /// The drafts and issued documents that have its unit on a line.
    pub documents: Vec<DocumentView>,
}

/// The records to show side by side.
#[derive(Clone, Debug, Serialize, TS)]
pub struct AlertGroup {
    /// The twin that goes on counting, or the first version of the event in conflict.
    pub first: EventView,
    /// The surplus twins, the refused versions with the newest last, or adjustments that wait.
    pub others: Vec<EventView>,
}

/// A contract or one-off, as the setup has it now.
#[derive(Clone, Debug, Serialize, TS)]
pub struct Side {
    pub source: Source,
    /// The contract's plans, or the one-off's name.
    pub name: String,
    pub first_day: Day,
    pub last_day: Option<Day>,
    pub order_number: Option<String>,
}

impl Side {
    fn of(source: Source, setup: &Setup) -> Option<Self> {
        let (name, first_day, last_day, order_number) = match &source {
            Source::Contract(id) => {
                let contract = setup.contracts.get(id)?;
                let plans = contract.versions.iter().filter_map(|it| setup.plans.get(&it.plan));
                let name = plans
                    .map(|plan| plan.name.as_ref().unwrap_or(&plan.code))
                    .dedup()
                    .join(", then ");
                (name, contract.first_day()?, contract.last_day, contract.order_number.clone())
            }
            Source::OneOff(id) => {
                let it = setup.one_offs.get(id)?;
                (
                    it.name.clone().unwrap_or_else(|| it.code.clone()),
                    it.first_day,
                    Some(it.days().last_day),
                    None,
                )
            }
        };
        Some(Self { source, name, first_day, last_day, order_number })
    }
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct AlertDecision {
    pub verdict: Verdict,
    pub at: Instant,
    pub actor: String,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Body {
    pub kind: AlertKind,
    pub metric: String,
    pub evidence: String,
    at_stake: Money,
    currency: Currency,
    overlap: Option<Overlap>,
    diagnosis: Diagnosis,
    cases: Vec<Case>,
    case_count: usize,
    events: Vec<String>,
    event_count: usize,
}

pub(crate) struct Stored {
    pub id: String,
    pub scope: Scope,
    pub status: AlertStatus,
    raised_at: Instant,
    pub body: Body,
}

impl Stored {
    pub fn units(&self) -> Vec<UnitKey> {
        match &self.body.overlap {
            Some(overlap) => overlap.shared.iter().map(|it| it.unit.clone()).unique().collect(),
            None => {
                vec![UnitKey::usage(&self.scope.customer, &self.body.metric, self.scope.period)]
            }
        }
    }
}

type Row = (String, Period, String, Name<AlertStatus>, Money, Instant, Json<Body>);

impl From<Row> for Stored {
    fn from((id, period, customer, Name(status), _, raised_at, Json(body)): Row) -> Self {
        Self { id, scope: Scope { period, customer }, status, raised_at, body }
    }
}

pub(crate) fn load(db: &mut Db, id: &str) -> Result<Stored> {
    let row = db.optional::<Row>("SELECT * FROM alerts WHERE id = $1", id)?;
    row.map(Stored::from).ok_or_else(|| Error::not_found("alert", id))
}

pub(crate) fn in_scope(db: &mut Db, scope: &Scope) -> Result<Vec<Stored>> {
    let sql = "SELECT * FROM alerts WHERE period = $1 AND customer = $2 ORDER BY raised_at, id";
    Ok(db.all::<Row>(sql, (scope.period, &scope.customer))?.into_iter().map(Stored::from).collect())
}

fn shown(finding: &Finding) -> impl Iterator<Item = Position> {
    finding.cases.iter().flat_map(Case::in_question).copied().take(SHOWN)
}

/// Opens or updates an alert for each finding. An open alert that was not found again is gone.
pub(crate) fn save(
    db: &mut Db,
    caller: &Caller,
    setup: &Setup,
    assessed: &[(&Scope, Assessment)],
) -> Result<()> {
    let scopes = assessed.iter().map(|(scope, _)| (scope.period, &scope.customer));
    let sql = "UPDATE alerts SET status = 'gone' WHERE rowid IN (SELECT a.rowid FROM ({rows}) AS s
               CROSS JOIN alerts a ON period = s.column1 AND customer = s.column2 AND status = 'open')";
    db.execute_for(sql, scopes)?;
    let findings =
        assessed.iter().flat_map(|(scope, it)| it.findings.iter().map(move |f| (*scope, f)));
    write(db, caller, setup, &findings.collect_vec(), AlertStatus::Open)
}

pub(crate) fn write(
    db: &mut Db,
    caller: &Caller,
    setup: &Setup,
    findings: &[(&Scope, &Finding)],
    status: AlertStatus,
) -> Result<()> {
    let records = Records::load(db, findings.iter().flat_map(|(_, finding)| shown(finding)))?;
    let rows = findings.iter().map(|(scope, finding)| {
        let ids = shown(finding).map(|at| Ok(records.event(at)?.id.to_string()));
        let cases = finding.cases.iter().take(SHOWN).map(|case| {
            let newest = |all: &[Position]| all[all.len().saturating_sub(SHOWN)..].to_vec();
            Case {
                kept: case.kept,
                others: newest(&case.others),
                adjustments: newest(&case.adjustments),
            }
        });
        let body = Body {
            kind: finding.kind,
            metric: finding.metric.clone(),
            evidence: finding.evidence(),
            at_stake: finding.at_stake,
            currency: finding.currency,
            overlap: finding.overlap.clone(),
            diagnosis: finding.diagnosis.clone(),
            cases: cases.collect(),
            case_count: finding.cases.len(),
            events: ids.collect::<Result<Vec<_>>>()?.into_iter().dedup().collect(),
            event_count: finding.cases.iter().map(|case| case.in_question().len()).sum(),
        };
        let Scope { period, customer } = scope;
        let rate = setup.per_euro(finding.currency, *period);
        let in_euros = rate.map_or(Money::ZERO, |rate| finding.at_stake.share(1, rate));
        Ok((&finding.id, *period, customer, Name(status), in_euros, caller.now, Json(body)))
    });
    let sql = "INSERT INTO alerts {rows} ON CONFLICT (id) DO UPDATE
               SET status = excluded.status, at_stake = excluded.at_stake, body = excluded.body";
    db.execute_for(sql, rows.collect::<Result<Vec<_>>>()?).map(drop)
}

impl Books {
    /// Open ones first, and among them the most money first.
    pub fn alerts(&self, period: Option<Period>) -> Result<Vec<Alert>> {
        self.store.read(|db| {
            let rows =
                db.all::<Row>("SELECT * FROM alerts WHERE $1 IS NULL OR period = $1", period)?;
            let mut alerts = self.alert_views(db, rows.into_iter().map(Stored::from).collect())?;
            let rank =
                |it: &Alert| (it.status != AlertStatus::Open, -it.at_stake.abs(), it.id.clone());
            alerts.sort_by_cached_key(rank);
            Ok(alerts)
        })
    }

    pub fn alert(&self, id: &str) -> Result<AlertDetail> {
        self.store.read(|db| {
            let mut stored = load(db, id)?;
            let (cases, group_count) =
                (std::mem::take(&mut stored.body.cases), stored.body.case_count);
            let positions = cases
                .iter()
                .flat_map(|it| [it.kept].into_iter().chain(it.in_question().iter().copied()));
            let mut views = EventView::load(db, &positions.collect_vec())?.into_iter();
            let groups = cases.iter().filter_map(|case| {
                let first = views.next()?;
                Some(AlertGroup {
                    first,
                    others: views.by_ref().take(case.in_question().len()).collect(),
                })
            });
            let groups = groups.collect();

            let decision =
                match db.optional("SELECT body, at, actor FROM decisions WHERE key = $1", id)? {
                    Some((Json(Decision::Ruling(ruling)), at, actor)) => {
                        Some(AlertDecision { verdict: ruling.verdict, at, actor })
                    }
                    _ => None,
                };
            let setup = self.setup(db)?;
            let mut documents = documents::in_scope(db, &setup, &stored.scope)?;
            let units = stored.units();
            documents.retain(|it| it.lines.iter().any(|line| units.contains(&line.unit_key)));
            let alert = self.alert_views(db, vec![stored])?.remove(0);
            let pair = alert.overlap.iter().map(|overlap| overlap.pair.clone());
            let sources = pair.flat_map(|pair| [pair.gives_way, Source::Contract(pair.stays)]);
            let sides = sources.filter_map(|source| Side::of(source, &setup)).collect();
            Ok(AlertDetail { alert, groups, group_count, sides, decision, documents })
        })
    }

    pub(crate) fn alert_views(&self, db: &mut Db, stored: Vec<Stored>) -> Result<Vec<Alert>> {
        let setup = self.setup(db)?;
        let units = stored.iter().flat_map(Stored::units).unique().collect_vec();
        let sql = "SELECT unit, number FROM charges WHERE unit IN ({rows}) ORDER BY unit, revision";
        let charges: Vec<(UnitKey, String)> = db.all_for(sql, &units)?;
        let numbers: HashMap<_, _> = charges.into_iter().into_group_map().into_iter().collect();
        let alerts = stored.into_iter().map(|it| Alert {
            documents: it
                .units()
                .iter()
                .flat_map(|unit| numbers.get(unit))
                .flatten()
                .unique()
                .cloned()
                .collect(),
            unit_key: it.units().remove(0),
            customer_name: setup.customer_name(&it.scope.customer).to_owned(),
            metric_name: match it.body.overlap.as_ref().and_then(|overlap| overlap.shared.first()) {
                Some(shared) => shared.name.clone(),
                None => setup.metric_name(&it.body.metric).to_owned(),
            },
            overlap: it.body.overlap,
            currency: it.body.currency,
            id: it.id,
            kind: it.body.kind,
            status: it.status,
            customer: it.scope.customer,
            period: it.scope.period,
            metric: it.body.metric,
            at_stake: it.body.at_stake,
            events: it.body.events,
            event_count: it.body.event_count,
            diagnosis: it.body.diagnosis.text.clone(),
            diagnosis_detail: it.body.diagnosis,
            evidence: it.body.evidence,
            raised_at: it.raised_at,
        });
        Ok(alerts.collect())
    }
}
