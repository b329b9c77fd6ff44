//! Issuing: the next number, the charges, the e-invoice and the postings, in one transaction.

use einmal_billing::assess::Assessment;
use einmal_billing::calendar::{Day, Instant, Period};
use einmal_billing::decision::Decision;
use einmal_billing::document::{Document, DocumentKind, Issued};
use einmal_billing::draft::Draft;
use einmal_billing::history::History;
use einmal_billing::issue;
use einmal_billing::numbering::NumberRange;
use einmal_billing::posting::Posting;
use einmal_billing::setup::Setup;
use einmal_billing::unit::UnitKey;
use einmal_billing::usage::Scope;
use einmal_formats::xrechnung;
use foldhash::HashMap;
use itertools::Itertools;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::audit::{self, Action};
use crate::error::{Code, Error, Result};
use crate::export::Format;
use crate::store::{Db, Json, Name, blob};
use crate::survey::Reach;
use crate::{Books, Caller, Stage, alerts, close};

/// Every field narrows the drafts that are issued.
#[derive(Clone, Debug, Default, Deserialize, TS)]
#[serde(default)]
#[ts(optional_fields)]
pub struct Finalize {
    pub period: Option<Period>,
    pub customer: Option<String>,
    pub draft: Option<String>,
    /// The issue date; today if there is none.
    pub date: Option<Day>,
}

#[derive(Clone, Debug, Default, Serialize, TS)]
pub struct Finalized {
    /// Their numbers.
    pub issued: Vec<String>,
    pub held: Vec<Held>,
    /// How many drafts still wait for their period or its late window to end.
    pub not_due: usize,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct Held {
    pub id: String,
    pub customer: String,
    pub reason: String,
}

impl Books {
    /// Held and stale drafts are skipped, and never stop the others.
    pub fn finalize(&self, caller: &Caller, request: &Finalize) -> Result<Finalized> {
        let _imports = self.await_imports(caller)?;
        self.store.write(|db| {
            let setup = self.setup(db)?;
            let today = setup.calendar().day(caller.now);
            let issued_on = request.date.unwrap_or(today);
            if issued_on > today {
                return Err(bad_date(issued_on, "is in the future"));
            }
            let end_of_day = setup.calendar().start_of(issued_on + chrono::Days::new(1));
            let is_due = |at: Instant| at <= caller.now && at < end_of_day;
            let (due, waiting): (Vec<_>, Vec<_>) = (chosen_drafts(db, caller, &setup, request)?
                .into_iter())
            .partition(|(draft, _)| draft.due_at.is_none_or(is_due));

            let by_scope = due.into_iter().chunk_by(|(draft, _)| draft.document.scope());
            let (scopes, drafts): (Vec<Scope>, Vec<Vec<_>>) =
                by_scope.into_iter().map(|(scope, drafts)| (scope, drafts.collect())).unzip();
            let survey = self.survey(db, caller, Reach::Scopes(&scopes))?;
            let facts = survey.map(db, caller, &scopes, |facts| {
                // While the facts are those of the last run, so are the drafts.
                let fresh = survey.has_changed(facts.scope).then(|| facts.assess());
                (fresh, facts.issued.to_vec(), facts.decisions.to_vec())
            })?;

            let mut desk = Desk::open(db, &setup, issued_on)?;
            let mut reassessed = Vec::new();
            for ((scope, drafts), (fresh, issued, decisions)) in
                scopes.iter().zip(drafts).zip(facts)
            {
                desk.issue_scope(drafts, fresh.as_ref(), issued, &decisions)?;
                reassessed.extend(fresh.map(|assessment| (scope, assessment)));
            }
            alerts::save(db, caller, &setup, &reassessed)?;
            save(db, caller, &setup, &desk.issued)?;
            let issued = desk.issued.into_iter().map(|it| it.issued.number).collect();
            Ok(Finalized { issued, held: desk.held, not_due: waiting.len() })
        })
    }
}

fn bad_date(day: Day, why: &str) -> Error {
    Error::new(Code::InvalidDate, format!("The issue date {day} {why}."))
        .next("Nothing was issued.")
}

/// Each with its run.
fn chosen_drafts(
    db: &mut Db,
    caller: &Caller,
    setup: &Setup,
    request: &Finalize,
) -> Result<Vec<(Draft, u64)>> {
    let customer = request.customer.as_deref().map(|account| setup.owner(account));
    if let Some(unknown) = customer.filter(|id| !setup.customers.contains_key(*id)) {
        return Err(Error::not_found("customer", unknown));
    }
    let sql = "SELECT body, run FROM drafts
               WHERE ($1 IS NULL OR period = $1) AND ($2 IS NULL OR customer = $2) AND ($3 IS NULL OR id = $3)
               ORDER BY period, customer, place";
    let drafts = db.all(sql, (request.period, customer, request.draft.as_ref()))?;
    if let Some(id) = request.draft.as_ref().filter(|_| drafts.is_empty()) {
        let number = db.optional::<String>("SELECT number FROM documents WHERE id = $1", id)?;
        audit::prevented(
            db,
            caller,
            "issue",
            &number.ok_or_else(|| Error::not_found("draft", id))?,
        )?;
    }
    Ok(drafts.into_iter().map(|(Json(draft), run)| (draft, run)).collect())
}

struct Numbered {
    issued: Issued,
    range: NumberRange,
    sequence: u32,
    run: u64,
}

/// Hands out the numbers of one day.
struct Desk<'a> {
    setup: &'a Setup,
    issued_on: Day,
    closed_through: Option<Period>,
    /// The last number of each range, with its date.
    ranges: HashMap<String, (u32, Day)>,
    issued: Vec<Numbered>,
    held: Vec<Held>,
}

impl<'a> Desk<'a> {
    fn open(db: &mut Db, setup: &'a Setup, issued_on: Day) -> Result<Self> {
        let mut ranges = HashMap::default();
        for range in DocumentKind::ALL.map(|kind| NumberRange::of(kind, issued_on, setup)) {
            let sql = "SELECT sequence, issued_on FROM documents WHERE number_range = $1
                       ORDER BY sequence DESC LIMIT 1";
            ranges.extend(db.optional(sql, &range.name)?.map(|last| (range.name, last)));
        }
        let closed_through = close::closed_through(db)?;
        Ok(Self { setup, issued_on, closed_through, ranges, issued: Vec::new(), held: Vec::new() })
    }

    fn issue_scope(
        &mut self,
        drafts: Vec<(Draft, u64)>,
        fresh: Option<&Assessment>,
        mut issued: Vec<Issued>,
        decisions: &[Decision],
    ) -> Result<()> {
        for (draft, run) in drafts {
            let (id, customer) = (draft.document.id.clone(), draft.document.customer.clone());
            let same = |now: &&Draft| now.document.bills_as(&draft.document);
            let reason = match fresh.map_or(Some(&draft), |fresh| fresh.drafts.iter().find(same)) {
                None => "The draft is stale: a run would now draft something else. Run its period again.".into(),
                Some(Draft { holds, .. }) if !holds.is_empty() => holds.iter().join(" "),
                Some(current) => {
 let numbered = self.issue(current.document.clone(), run, &History::new(&issued, decisions))?;
                    issued.push(numbered.issued.clone());
                    self.issued.push(numbered);
                    continue;
                }
            };
            self.held.push(Held { id, customer, reason });
        }
        Ok(())
    }

    fn issue(&mut self, document: Document, run: u64, history: &History) -> Result<Numbered> {
        let day = self.issued_on;
        let range = NumberRange::of(document.kind, day, self.setup);
        let (last, last_day) =
            self.ranges.get(&range.name).copied().unwrap_or((range.first - 1, day));
        if Some(Period::of(day)) <= self.closed_through {
            return Err(bad_date(day, "is in a closed month"));
        } else if day < last_day {
            return Err(bad_date(
                day,
                &format!("is before {last_day}, the date of {}", range.number(last)),
            ));
        } else if let Some(later) = history.issued.iter().find(|earlier| earlier.issued_on > day) {
            return Err(bad_date(
                day,
                &format!("is before {}, the date of {}", later.issued_on, later.number),
            ));
        }
        let sequence = last + 1;
        let issued = issue::issue(
            document,
            range.number(sequence),
            day,
            self.closed_through,
            self.setup,
            history,
        )
        .map_err(|missing| Error::new(Code::MissingSetup, missing.join("; ")))?;
        self.ranges.insert(range.name.clone(), (sequence, day));
        Ok(Numbered { issued, range, sequence, run })
    }
}

/// What the audit log holds of a document.
pub(crate) fn seal(body: &str, ubl: &[u8], cii: &[u8]) -> String {
    audit::digest([body.as_bytes(), ubl, cii])
}

fn save(db: &mut Db, caller: &Caller, setup: &Setup, all: &[Numbered]) -> Result<()> {
    let batch: u64 = db.one("SELECT batch FROM folded", ())?;
    for (documents, done) in all.chunks(1024).zip((0..).step_by(1024)) {
        caller.progress(Stage::Issuing, done, all.len() as u64)?;
        let written = documents.par_iter().map(|Numbered { issued, .. }| {
            let (body, number) = (serde_json::to_string(issued)?, &issued.number);
            let (ubl, cii) = (xrechnung::ubl(issued), xrechnung::cii(issued));
            let action = Action::new("issue", number).sealing(seal(&body, &ubl, &cii));
            let row = |format, xml| blob::compress(xml).map(|data| (number, Name(format), data));
            Ok((body, ([row(Format::Ubl, &ubl)?, row(Format::Cii, &cii)?], action)))
        });
        let (bodies, (einvoices, actions)): (Vec<_>, (Vec<_>, Vec<_>)) =
            written.collect::<Result<Vec<_>>>()?.into_iter().unzip();
        let rows = documents.iter().zip(bodies).map(
            |(Numbered { issued, range, sequence, run }, body)| {
                let Issued { document: it, number, issued_on, .. } = issued;
                let (kind, net) = (Name(it.kind), it.kind.signed(it.net_in_euros()));
                (
                    &it.id,
                    number,
                    &range.name,
                    *sequence,
                    kind,
                    it.period,
                    &it.customer,
                    *issued_on,
                    net,
                    *run,
                    batch,
                    body,
                )
            },
        );
        let sql =
            "INSERT INTO documents (id, number, number_range, sequence, kind, period, customer,
                                          issued_on, net, run, batch, body) {rows}";
        db.execute_for(sql, rows)?;
        db.execute_for("INSERT INTO einvoices {rows}", einvoices.into_iter().flatten())?;
        save_charges(db, documents)?;
        let postings = documents.iter().flat_map(|Numbered { issued, .. }| {
            let postings = Posting::of(issued, setup.accounts()).into_iter();
            postings.map(|it| (it.key.clone(), &issued.number, Period::of(it.booked_on), Json(it)))
        });
        db.execute_for("INSERT INTO postings {rows}", postings)?;
        let ids = documents.iter().map(|it| &it.issued.document.id);
        db.execute_for("DELETE FROM drafts WHERE id IN ({rows})", ids)?;
        audit::record(db, caller, actions)?;
    }
    Ok(())
}

fn save_charges(db: &mut Db, documents: &[Numbered]) -> Result<()> {
    let units = documents.iter().flat_map(|it| &it.issued.document.lines).map(|line| &line.unit);
    let sql = "SELECT unit, MAX(revision) FROM charges WHERE unit IN ({rows}) GROUP BY unit";
    let mut revisions: HashMap<UnitKey, u32> =
        db.all_for(sql, units.unique())?.into_iter().collect();
    let mut rows = Vec::new();
    for Numbered { issued, run, .. } in documents {
        for (unit, net) in issued.document.charges() {
            let revision = revisions.entry(unit.clone()).or_default();
            *revision += 1;
            rows.push((
                unit.to_string(),
                *revision,
                &issued.number,
                issued.document.period,
                *run,
                net,
            ));
        }
    }
    db.execute_for("INSERT INTO charges {rows}", rows).map(drop)
}
