//! Loads the facts of many scopes in a few queries, and tells which have changed.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use einmal_billing::assess::Facts;
use einmal_billing::calendar::Period;
use einmal_billing::decision::{Decision, Ruling};
use einmal_billing::document::Issued;
use einmal_billing::event::Event;
use einmal_billing::rating::Levels;
use einmal_billing::setup::Setup;
use einmal_billing::usage::amend::{self, Amendments, Involved};
use einmal_billing::usage::{Position, Readings, Scope};
use einmal_billing::{Text, digest};
use foldhash::{HashMap, HashSet};
use itertools::Itertools;
use rayon::prelude::*;

use crate::setup::Revision;
use crate::store::{Db, Json, blob};
use crate::{Books, Caller, Result, Stage, decisions, run, usage};

/// Scopes are loaded together up to this many events, which bounds the memory.
const EVENTS_AT_ONCE: u64 = 1_000_000;
const SCOPES_AT_ONCE: usize = 1000;

#[derive(Clone, Copy)]
pub enum Reach<'a> {
    Periods(&'a [Period]),
    Scopes(&'a [Scope]),
}

/// How much there is of each kind of fact. All of them only grow.
#[derive(Clone, Copy, Default)]
struct Extent {
    events: u64,
    decisions: u64,
    documents: u64,
    /// The fingerprint when the scope was last assessed.
    assessed: Option<u64>,
}

pub struct Survey {
    pub setup: Arc<Setup>,
    revision: u64,
    /// The scopes that it reaches.
    scopes: BTreeSet<Scope>,
    /// The periods that it knows the extents of. With levels, those before its reach are among them.
    periods: BTreeSet<Period>,
    extents: HashMap<Scope, Extent>,
    overlaps: std::collections::HashMap<String, Vec<(Period, Ruling)>>,
    amendments: HashMap<Scope, Amendments>,
    untouched: Amendments,
    pub involved: BTreeMap<Position, Involved>,
    replaced: HashSet<Position>,
    withdrawn: HashSet<u32>,
}

impl Books {
    /// Lets a reader see all usage that has come.
    pub fn catch_up(&self, caller: &Caller) -> Result<()> {
        self.finish_abandoned_imports(caller)?;
        usage::fold_aside(&self.store, caller, self.store.read(|db| self.setup(db))?.calendar())
    }

    pub(crate) fn survey(&self, db: &mut Db, caller: &Caller, reach: Reach) -> Result<Survey> {
        let revision = self.setup.load(db)?;
        Survey::take(db, caller, revision, reach)
    }
}

impl Survey {
    /// Folds new usage first, so it needs a write transaction.
    pub fn take(db: &mut Db, caller: &Caller, revision: Revision, reach: Reach) -> Result<Self> {
        usage::fold(db, caller, revision.setup.calendar())?;
        Self::of_folded(db, revision, reach)
    }

    /// Leaves out usage that has not been folded.
    pub fn of_folded(db: &mut Db, revision: Revision, reach: Reach) -> Result<Self> {
        let withdrawn = usage::withdrawn(db)?;
        let involved = usage::involved(db, &withdrawn)?;
        let rulings = decisions::on_conflicts(db)?;
        let mut survey = Self {
            amendments: amend::by_scope(&involved, &rulings, &revision.setup),
            untouched: Amendments::default(),
            replaced: involved.keys().copied().collect(),
            involved,
            withdrawn,
            scopes: BTreeSet::new(),
            periods: BTreeSet::new(),
            extents: HashMap::default(),
            overlaps: decisions::on_overlaps(db)?,
            revision: revision.number,
            setup: revision.setup,
        };
        survey.extend(db, reach)?;
        Ok(survey)
    }

    pub fn extend(&mut self, db: &mut Db, reach: Reach) -> Result<()> {
        let mut periods: BTreeSet<Period> = match reach {
            Reach::Periods(periods) => periods.iter().copied().collect(),
            Reach::Scopes(scopes) => scopes.iter().map(|scope| scope.period).collect(),
        };
        if let Some(&last) = periods.last().filter(|_| self.has_levels()) {
            periods.extend(run::known_periods(db)?.range(..last));
            periods.extend(self.amended_periods().filter(|period| *period < last));
        }
        for period in periods {
            if self.periods.insert(period) {
                self.add_period(db, period)?;
            }
        }
        match reach {
            Reach::Periods(periods) => {
                self.scopes
                    .extend(self.extents.keys().filter(|it| periods.contains(&it.period)).cloned());
            }
            Reach::Scopes(scopes) => self.scopes.extend(scopes.iter().cloned()),
        }
        Ok(())
    }

    fn has_levels(&self) -> bool {
        self.setup.level_metrics().next().is_some()
    }

    /// The customer's scopes that a level can be carried from, the latest first.
    fn before(&self, scope: &Scope) -> impl Iterator<Item = Scope> {
        let periods = self.periods.range(..scope.period).rev().filter(|_| self.has_levels());
        let scopes = periods.map(|&period| Scope { period, customer: scope.customer.clone() });
        scopes.filter(|it| self.extent(it).events > 0 || self.amendments.contains_key(it))
    }

    fn overlaps(&self, scope: &Scope) -> Vec<&Ruling> {
        let rulings = self.overlaps.get(&scope.customer).into_iter().flatten();
        rulings.filter(|(from, _)| *from <= scope.period).map(|(_, ruling)| ruling).collect()
    }

    fn add_period(&mut self, db: &mut Db, period: Period) -> Result<()> {
        let Self { setup, extents, amendments, .. } = self;
        let mut add = |customer: &str, change: &dyn Fn(&mut Extent)| {
            change(extents.entry(Scope { period, customer: customer.to_owned() }).or_default());
        };
        let sql = "SELECT account, CAST(SUM(events) AS BIGINT) FROM usage_blocks
                   WHERE period = $1 GROUP BY account";
        for (account, events) in db.all::<(Text, u64)>(sql, period)? {
            add(setup.owner(&account), &|extent| extent.events += events);
        }
        let sql = "SELECT customer, COUNT(*) FROM decisions WHERE period = $1 GROUP BY customer";
        for (customer, count) in db.all::<(Text, u64)>(sql, period)? {
            add(&customer, &|extent| extent.decisions = count);
        }
        let sql = "SELECT customer, COUNT(*) FROM documents WHERE period = $1 GROUP BY customer";
        for (customer, count) in db.all::<(Text, u64)>(sql, period)? {
            add(&customer, &|extent| extent.documents = count);
        }
        let sql = "SELECT customer, fingerprint FROM assessments WHERE period = $1";
        for (customer, fingerprint) in db.all::<(Text, u64)>(sql, period)? {
            add(&customer, &|extent| extent.assessed = Some(fingerprint));
        }
        let billed = setup.customers.keys().filter(|customer| setup.has_business(customer, period));
        let amended = amendments.keys().filter(|s| s.period == period).map(|s| &s.customer);
        billed.chain(amended).for_each(|customer| add(customer, &|_| ()));
        Ok(())
    }

    pub fn scopes(&self) -> impl Iterator<Item = &Scope> {
        self.scopes.iter()
    }

    /// The scopes whose facts are not those that their drafts and alerts were made from.
    pub fn changed(&self) -> impl Iterator<Item = &Scope> {
        self.scopes().filter(|scope| self.has_changed(scope))
    }

    pub fn has_changed(&self, scope: &Scope) -> bool {
        self.extent(scope).assessed != Some(self.fingerprint(scope))
    }

    /// The event under which an amended event or an adjustment is billed.
    pub fn billed_as(&self, at: Position) -> Option<&Event> {
        let mut amended = self.amendments.values().flat_map(|scope| &scope.amended);
        amended.find(|it| it.position == at || it.adjustments.contains(&at)).map(|it| &it.event)
    }

    /// The periods that adjustments and conflicts fall in.
    pub fn amended_periods(&self) -> impl Iterator<Item = Period> {
        self.amendments.keys().map(|scope| scope.period)
    }

    /// Where the alerts lie that decide on refused usage within its reach.
    pub fn homes_of_strays(&self) -> Vec<Scope> {
        let amendments = self.scopes().filter_map(|scope| self.amendments.get(scope));
        amendments.flat_map(|it| &it.strays).map(|(home, ..)| home.clone()).unique().collect()
    }

    pub fn has_documents(&self, scope: &Scope) -> bool {
        self.extent(scope).documents > 0
    }

    fn extent(&self, scope: &Scope) -> Extent {
        self.extents.get(scope).copied().unwrap_or_default()
    }

    pub fn fingerprint(&self, scope: &Scope) -> u64 {
        let usage = |scope: &Scope| {
            let Extent { events, decisions, .. } = self.extent(scope);
            (events, decisions, self.amendments.get(scope))
        };
        let earlier = self.before(scope).map(|scope| usage(&scope)).collect_vec();
        let rules = (env!("CARGO_PKG_VERSION"), self.revision, self.withdrawn.len());
        let history = (self.extent(scope).documents, self.overlaps(scope).len());
        digest::short(&(rules, usage(scope), earlier, history))
    }

    /// Goes back period by period until each scope has the last reading of each metric it prices.
    fn carried(&self, db: &mut Db, scopes: &[&Scope]) -> Result<Vec<Levels>> {
        let mut carried = vec![Levels::new(); scopes.len()];
        let lacks = |scope: &Scope, levels: &Levels| {
            let mut lacking =
                self.setup.level_metrics().filter(|metric| !levels.contains_key(*metric));
            lacking.any(|it| {
                self.setup
                    .terms(&scope.customer, scope.period)
                    .iter()
                    .any(|t| t.price(it).is_some())
            })
        };
        for back in 0.. {
            let open =
                scopes.iter().enumerate().filter(|(index, scope)| lacks(scope, &carried[*index]));
            let (indices, earlier): (Vec<usize>, Vec<Scope>) = open
                .filter_map(|(index, scope)| Some((index, self.before(scope).nth(back)?)))
                .unzip();
            if earlier.is_empty() {
                break;
            }
            let mut found = Vec::new();
            for chunk in self.chunks(&earlier.iter().collect_vec()) {
                found.extend(self.apply(db, chunk, vec![Levels::new(); chunk.len()], &|it| {
                    it.closing_levels()
                })?);
            }
            for (index, mut levels) in indices.into_iter().zip(found) {
                levels.append(&mut carried[index]);
                carried[index] = levels;
            }
        }
        Ok(carried)
    }

    /// Applies a rule to the facts of each scope, on all cores. The answers keep their order.
    pub fn map<'s, T: Send>(
        &self,
        db: &mut Db,
        caller: &Caller,
        scopes: impl IntoIterator<Item = &'s Scope>,
        rule: impl Fn(&Facts) -> T + Sync,
    ) -> Result<Vec<T>> {
        let scopes = scopes.into_iter().collect_vec();
        let mut answers = Vec::with_capacity(scopes.len());
        for chunk in self.chunks(&scopes) {
            caller.progress(Stage::Pricing, answers.len() as u64, scopes.len() as u64)?;
            let carried = self.carried(db, chunk)?;
            answers.extend(self.apply(db, chunk, carried, &rule)?);
        }
        Ok(answers)
    }

    fn chunks<'c, 's>(&self, mut rest: &'c [&'s Scope]) -> impl Iterator<Item = &'c [&'s Scope]> {
        std::iter::from_fn(move || {
            let mut events = 0;
            let fitting = rest.iter().take(SCOPES_AT_ONCE).take_while_inclusive(|scope| {
                events += self.extent(scope).events;
                events < EVENTS_AT_ONCE
            });
            rest.split_off(..fitting.count()).filter(|chunk| !chunk.is_empty())
        })
    }

    fn apply<T: Send>(
        &self,
        db: &mut Db,
        scopes: &[&Scope],
        carried: Vec<Levels>,
        rule: &(impl Fn(&Facts) -> T + Sync),
    ) -> Result<Vec<T>> {
        let stored = self.load(db, scopes)?;
        let ruled = scopes.par_iter().zip(stored).zip(carried).map(|((scope, stored), carried)| {
            let mut usage = BTreeMap::<Text, Vec<Readings>>::new();
            for (metric, data) in stored.usage {
                usage.entry(metric).or_default().extend(self.plain_readings(&data)?);
            }
            Ok(rule(&Facts {
                setup: &self.setup,
                scope,
                usage,
                amendments: self.amendments.get(*scope).unwrap_or(&self.untouched),
                decisions: &stored.decisions,
                issued: &stored.issued,
                carried,
                overlaps: self.overlaps(scope),
            }))
        });
        ruled.collect()
    }

    fn plain_readings(&self, data: &[u8]) -> Result<Vec<Readings>> {
        let mut parts: Vec<Readings> = blob::unpack(data)?;
        if !self.replaced.is_empty() || !self.withdrawn.is_empty() {
            let is_plain = |at: Position| {
                !self.replaced.contains(&at) && !self.withdrawn.contains(&at.delivery)
            };
            parts.iter_mut().for_each(|readings| readings.retain(is_plain));
        }
        Ok(parts)
    }

    fn load(&self, db: &mut Db, scopes: &[&Scope]) -> Result<Vec<Stored>> {
        let mut stored = scopes.iter().map(|_| Stored::default()).collect_vec();
        let having = |count: fn(Extent) -> u64| {
            scopes.iter().zip(0_u32..).filter(move |(scope, _)| count(self.extent(scope)) > 0)
        };
        let accounts = having(|extent| extent.events).flat_map(|(scope, index)| {
            self.setup
                .accounts_of(&scope.customer)
                .map(move |account| (index, scope.period, account))
        });
        let sql = "SELECT s.column1, metric, data FROM ({rows}) AS s
                   CROSS JOIN usage_blocks ON period = s.column2 AND account = s.column3";
        for (index, metric, data) in db.all_for::<(u32, _, _), _>(sql, accounts)? {
            stored[index as usize].usage.push((metric, data));
        }
        let keys =
            |count| having(count).map(|(scope, index)| (index, scope.period, &scope.customer));
        let sql = "SELECT s.column1, body FROM ({rows}) AS s
                   CROSS JOIN decisions ON period = s.column2 AND customer = s.column3 ORDER BY id";
        for (index, Json(decision)) in db.all_for::<(u32, _), _>(sql, keys(|it| it.decisions))? {
            stored[index as usize].decisions.push(decision);
        }
        let sql = "SELECT s.column1, body FROM ({rows}) AS s
                   CROSS JOIN documents ON period = s.column2 AND customer = s.column3 ORDER BY place";
        for (index, Json(issued)) in db.all_for::<(u32, _), _>(sql, keys(|it| it.documents))? {
            stored[index as usize].issued.push(issued);
        }
        Ok(stored)
    }
}

#[derive(Default)]
struct Stored {
    usage: Vec<(Text, Vec<u8>)>,
    decisions: Vec<Decision>,
    issued: Vec<Issued>,
}
