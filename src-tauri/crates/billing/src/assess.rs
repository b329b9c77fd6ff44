//! One scope from its facts to its alerts and drafts. A run is this function and a save.

use std::collections::BTreeMap;

use foldhash::HashSet;
use itertools::Itertools;

use crate::alert::diagnosis::Diagnosis;
use crate::alert::{AlertKind, Case, Finding};
use crate::decision::{Decision, Ruling};
use crate::document::{Basis, DocumentKind, Issued};
use crate::draft::due::Due;
use crate::draft::{Draft, Drafter, hold};
use crate::history::History;
use crate::money::Money;
use crate::rating::aggregate::in_time;
use crate::rating::overlap::Pair;
use crate::rating::{Gap, Levels, Owed, Rater, Unassigned};
use crate::setup::{Aggregation, Setup};
use crate::usage::amend::{Amended, Amendments, Dispute};
use crate::usage::tally::{Adjusted, Counted, Tally};
use crate::usage::twins::{self, Twins};
use crate::usage::{Position, Readings, Scope};
use crate::{Text, digest};

pub struct Facts<'a> {
    pub setup: &'a Setup,
    pub scope: &'a Scope,
    /// By metric, without the events that `amendments` speaks for.
    pub usage: BTreeMap<Text, Vec<Readings>>,
    pub amendments: &'a Amendments,
    pub decisions: &'a [Decision],
    /// Oldest first.
    pub issued: &'a [Issued],
    pub carried: Levels,
    /// The customer's decisions on overlaps, in this period and those before.
    pub overlaps: Vec<&'a Ruling>,
}

#[derive(Clone, Debug)]
pub struct Assessment {
    pub owed: Vec<Owed>,
    pub findings: Vec<Finding>,
    pub drafts: Vec<Draft>,
    pub unassigned: Vec<Unassigned>,
    /// Events that were adjusted to less than nothing.
    pub below_zero: Vec<Position>,
}

type Tallies<'a> = BTreeMap<&'a str, Tally<'a>>;

impl Facts<'_> {
    pub fn assess(&self) -> Assessment {
        let assessor = Assessor::new(self);
        let adjusted = by_metric(&self.amendments.amended);
        let tallies = assessor.tallies(&adjusted);
        let mut owed = assessor.owed(&tallies);
        assessor.add_statements(&mut owed, &tallies);
        let mut findings = assessor.findings(&tallies, &owed, |_| true);
        findings.retain(|it| it.kind != AlertKind::TwinEvents || !it.at_stake.is_zero());
        Assessment {
            drafts: assessor.drafts(&owed, &findings),
            unassigned: assessor.unassigned(&tallies, &adjusted),
            below_zero: tallies.values().flat_map(|tally| tally.below_zero.clone()).collect(),
            owed,
            findings,
        }
    }

    pub fn owed(&self) -> Vec<Owed> {
        let assessor = Assessor::new(self);
        assessor.owed(&assessor.tallies(&by_metric(&self.amendments.amended)))
    }

    pub fn drafter(&self) -> Drafter<'_> {
        Drafter { setup: self.setup, scope: self.scope }
    }

    /// The last reading of each time-weighted metric that has one, for the next period to start from.
    pub fn closing_levels(&self) -> Levels {
        let (assessor, adjusted) = (Assessor::new(self), by_metric(&self.amendments.amended));
        let levels = assessor.tallies(&adjusted).into_iter().filter_map(|(code, tally)| {
            self.setup
                .metrics
                .get(code)
                .filter(|it| it.aggregation == Aggregation::TimeWeighted)?;
            tally.counted.iter().map(in_time).max().map(|(_, level, _)| (code.into(), level))
        });
        levels.collect()
    }

    /// The positions of the metric's events that count.
    pub fn counted(&self, metric: &str) -> HashSet<Position> {
        let (assessor, adjusted) = (Assessor::new(self), by_metric(&self.amendments.amended));
        let counted = assessor.tallies(&adjusted).remove(metric).unwrap_or_default().counted;
        counted.iter().map(|event| event.reading.position).collect()
    }

    /// The findings if they held only the chosen cases, for deciding those one by one.
    pub fn findings_among(&self, chosen: impl Fn(&Case) -> bool) -> Vec<Finding> {
        let assessor = Assessor::new(self);
        let adjusted = by_metric(&self.amendments.amended);
        let tallies = assessor.tallies(&adjusted);
        assessor.findings(&tallies, &assessor.owed(&tallies), chosen)
    }
}

fn by_metric<'a>(amended: impl IntoIterator<Item = &'a Amended>) -> BTreeMap<&'a str, Adjusted> {
    let mut metrics = BTreeMap::<_, Adjusted>::new();
    for amended in amended {
        metrics.entry(amended.event.metric.as_str()).or_default().push(amended);
    }
    metrics
}

struct Assessor<'a> {
    facts: &'a Facts<'a>,
    rater: Rater<'a>,
    history: History<'a>,
}

impl<'a> Assessor<'a> {
    fn new(facts: &'a Facts) -> Self {
        let history = History::new(facts.issued, facts.decisions);
        Self { facts, rater: Rater::new(facts.setup, facts.scope, &facts.carried), history }
    }

    fn metrics<'t>(
        &'t self,
        adjusted: &'t BTreeMap<&str, Adjusted>,
    ) -> impl Iterator<Item = &'t str> {
        self.facts.usage.keys().map(Text::as_str).merge(adjusted.keys().copied()).dedup()
    }

    fn plain(&self, metric: &str) -> &'a [Readings] {
        self.facts.usage.get(metric).map_or(&[], Vec::as_slice)
    }

    fn tallies<'t>(&'t self, adjusted: &'t BTreeMap<&str, Adjusted>) -> Tallies<'t> {
        let known = self.metrics(adjusted).filter_map(|code| self.facts.setup.metrics.get(code));
        known
            .map(|metric| {
                let code = metric.code.as_str();
                let mut tally = Tally::of(metric, self.plain(code), adjusted.get(code));
                tally.merge(&self.decided_twins(code, true));
                (code, tally)
            })
            .collect()
    }

    fn decided_twins(&self, metric: &str, confirmed: bool) -> Vec<&'a Case> {
        let rulings = self.history.rulings().filter(|ruling| {
            ruling.kind == AlertKind::TwinEvents
                && ruling.metric == metric
                && ruling.is_confirmed() == confirmed
        });
        rulings.flat_map(|ruling| &ruling.cases).collect()
    }

    fn decided_pairs(&self, fits: fn(&Ruling) -> bool) -> Vec<&'a Pair> {
        let rulings = self.facts.overlaps.iter().filter(|ruling| fits(ruling));
        rulings.filter_map(|ruling| ruling.pair.as_ref()).collect()
    }

    fn owed(&self, tallies: &Tallies) -> Vec<Owed> {
        self.rater.owed(tallies, &self.decided_pairs(Ruling::is_confirmed))
    }

    fn add_statements(&self, units: &mut [Owed], tallies: &Tallies) {
        for owed in units {
            let Some(metric) = owed.unit.metric().and_then(|it| self.facts.setup.metrics.get(&it))
            else {
                continue;
            };
            let events = tallies.get(metric.code.as_str()).map_or(&[][..], |it| &it.counted);
            let amended =
                self.facts.amendments.amended.iter().filter(|it| it.event.metric == metric.code);
            let conflicts = self.history.rulings().filter(|it| {
                it.kind == AlertKind::Conflict && it.metric == metric.code && it.is_confirmed()
            });
            let basis = Basis {
                events: events.len(),
                corrections: amended.map(|it| it.adjustments.len()).sum::<usize>()
                    + conflicts.count(),
                confirmed_twins: self.decided_twins(&metric.code, true).len(),
            };
            owed.statement = self.rater.statement(metric, owed, events, basis);
        }
    }

    fn bill(&self, owed: &[Owed]) -> Money {
        let dues = Due::all(owed, &self.history).into_iter();
        dues.map(|due| self.history.after_concessions(&due.owed.unit, due.priced)).sum()
    }

    fn findings(
        &self,
        tallies: &Tallies,
        owed: &[Owed],
        chosen: impl Fn(&Case) -> bool,
    ) -> Vec<Finding> {
        let bill = self.bill(owed);
        [
            self.conflicts(bill, &chosen),
            self.twins(tallies, bill, &chosen),
            self.overlaps(tallies, owed, bill),
        ]
        .concat()
    }

    fn conflicts(&self, bill: Money, chosen: impl Fn(&Case) -> bool) -> Vec<Finding> {
        let Amendments { amended, if_confirmed, disputes, .. } = self.facts.amendments;
        let mut metrics = BTreeMap::<&str, Vec<&Dispute>>::new();
        for dispute in disputes.iter().filter(|dispute| chosen(&dispute.case)) {
            metrics.entry(&dispute.metric).or_default().push(dispute);
        }
        let findings = metrics.into_iter().map(|(metric, disputes)| {
            let touched: HashSet<_> = disputes.iter().flat_map(|d| &d.touches).collect();
            let untouched = amended.iter().filter(|event| !touched.contains(&event.position));
            let replaced = if_confirmed.iter().filter(|event| touched.contains(&event.position));
            let adjusted = by_metric(untouched.chain(replaced));
            let at_stake = bill - self.bill(&self.owed(&self.tallies(&adjusted)));
            let cases = disputes.iter().map(|dispute| dispute.case.clone()).collect();
            let diagnosis = Diagnosis::of_conflicts(&disputes);
            self.finding(AlertKind::Conflict, metric, at_stake, diagnosis, cases)
        });
        findings.collect()
    }

    fn twins(
        &self,
        tallies: &Tallies,
        bill: Money,
        chosen: impl Fn(&Case) -> bool,
    ) -> Vec<Finding> {
        // A euro is at stake in one alert only, so events in conflict wait for that decision.
        let disputes = &self.facts.amendments.disputes;
        let disputed: HashSet<_> = disputes.iter().flat_map(|dispute| &dispute.touches).collect();
        let findings = self.rater.metrics().filter_map(|metric| {
            let code = metric.code.as_str();
            let mut events = std::borrow::Cow::from(&tallies.get(code)?.counted);
            if !disputed.is_empty() {
                events.to_mut().retain(|event| !disputed.contains(&event.reading.position));
            }
            let dismissed = self.decided_twins(code, false);
            let groups = twins::find(metric, self.facts.setup.calendar(), &events, &dismissed);
            let (groups, cases): (Vec<&Twins>, Vec<Case>) = (groups.iter())
                .map(|twins| (twins, twins.case()))
                .filter(|(_, case)| chosen(case))
                .unzip();
            if cases.is_empty() {
                return None;
            }
            let mut merged = tallies.clone();
            merged.get_mut(code)?.merge(&cases.iter().collect_vec());
            let at_stake = bill - self.bill(&self.owed(&merged));
            let diagnosis = Diagnosis::of_twins(&groups);
            Some(self.finding(AlertKind::TwinEvents, code, at_stake, diagnosis, cases))
        });
        findings.collect()
    }

    fn overlaps(&self, tallies: &Tallies, owed: &[Owed], bill: Money) -> Vec<Finding> {
        let overlaps = self.rater.overlaps(owed, &self.decided_pairs(|_| true)).into_iter();
        let findings = overlaps.map(|overlap| {
            let settled = [self.decided_pairs(Ruling::is_confirmed), vec![&overlap.pair]].concat();
            Finding {
                id: digest::id("alert", &(self.facts.scope, &overlap.pair)),
                kind: AlertKind::Overlap,
                currency: self.facts.drafter().currency(&self.history),
                metric: overlap.shared.first().map(|it| it.item.clone()).unwrap_or_default(),
                at_stake: bill - self.bill(&self.rater.owed(tallies, &settled)),
                diagnosis: Diagnosis::of_overlap(&overlap),
                cases: Vec::new(),
                overlap: Some(overlap),
            }
        });
        findings.collect()
    }

    /// The id stays the same until the alert is decided. New evidence then makes a new alert.
    fn finding(
        &self,
        kind: AlertKind,
        metric: &str,
        at_stake: Money,
        diagnosis: Diagnosis,
        cases: Vec<Case>,
    ) -> Finding {
        let decided = self.history.rulings().filter(|it| it.kind == kind && it.metric == metric);
        let id = digest::id("alert", &(self.facts.scope, kind, metric, decided.count()));
        let currency = self.facts.drafter().currency(&self.history);
        Finding {
            id,
            kind,
            currency,
            metric: metric.to_owned(),
            at_stake,
            diagnosis,
            cases,
            overlap: None,
        }
    }

    fn drafts(&self, owed: &[Owed], findings: &[Finding]) -> Vec<Draft> {
        let pending = self.facts.drafter().documents(owed, &self.history);
        let history = History { pending, ..self.history.clone() };
        let drafts = history.pending.iter().map(|document| Draft {
            due_at: match document.kind {
                DocumentKind::Invoice => Some(self.rater.invoice_due_at()),
                _ => document.advance_day().map(|day| self.facts.setup.calendar().start_of(day)),
            },
            holds: hold::holds(document, findings, self.facts, &history),
            document: document.clone(),
        });
        drafts.collect()
    }

    fn unassigned(
        &self,
        tallies: &Tallies,
        adjusted: &BTreeMap<&str, Adjusted>,
    ) -> Vec<Unassigned> {
        let mut gaps = BTreeMap::<(&str, &str, Gap), (u64, Position)>::new();
        let mut note = |account, metric, gap, position| {
            let (events, first) = gaps.entry((account, metric, gap)).or_insert((0, position));
            (*events, *first) = (*events + 1, position.min(*first));
        };
        for metric in self.metrics(adjusted) {
            let gap_of = self.rater.gaps(metric);
            let tally = tallies.get(metric);
            let counted = tally.iter().flat_map(|tally| &tally.counted);
            let counted = counted.map(|&Counted { sender, reading, .. }| ((sender, reading), true));
            let unreadable = tally.iter().flat_map(|tally| &tally.without_quantity);
            let unknown =
                self.plain(metric).iter().chain(adjusted.get(metric).map(|a| &a.readings));
            let unknown = unknown.filter(|_| tally.is_none()).flat_map(Readings::iter);
            let rest = unreadable.copied().chain(unknown).map(|event| (event, false));
            for ((sender, reading), has_quantity) in counted.chain(rest) {
                if let Some(gap) = gap_of(reading.occurred_at, has_quantity) {
                    note(&sender.account, metric, gap, reading.position);
                }
            }
        }
        if self.facts.setup.bills(self.facts.scope.period) {
            for (position, orphan) in &self.facts.amendments.orphans {
                note(&orphan.account, &orphan.metric, Gap::NoOriginal, *position);
            }
            for (_, position, stray) in &self.facts.amendments.strays {
                note(&stray.account, &stray.metric, Gap::IdInUse, *position);
            }
        }
        let unassigned = gaps.into_iter().map(|((account, metric, reason), (events, first))| {
            Unassigned { account: account.into(), metric: metric.into(), reason, events, first }
        });
        unassigned.collect()
    }
}
