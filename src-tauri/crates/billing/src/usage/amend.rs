//! Applies adjustments and decided conflicts to the events that they name.
//!
//! Both can cross accounts and periods, so this is done for all books at once, over the few
//! events that are involved. The result replaces those events' plain readings.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::{HashMap, HashSet};
use itertools::Itertools;
use rust_decimal::Decimal;
use serde::Serialize;

use super::{Position, Scope};
use crate::alert::{AlertKind, Case};
use crate::decision::Ruling;
use crate::event::Event;
use crate::setup::Setup;

/// An accepted event that is an adjustment, is named by one, or has met a conflict.
#[derive(Clone, Debug)]
pub struct Involved {
    pub first: Event,
    /// The versions that were refused, oldest first.
    pub versions: Vec<(Position, Event)>,
}

/// The version of an event that counts, with its adjustments.
#[derive(Clone, Debug, Serialize)]
pub struct Amended {
    pub position: Position,
    pub event: Event,
    pub adjustments: Vec<Position>,
    pub adjusted_by: Decimal,
}

/// A conflict that nobody has decided.
#[derive(Clone, Debug, Serialize)]
pub struct Dispute {
    pub metric: String,
    pub case: Case,
    pub standing: Event,
    pub newest: Event,
    /// The events that confirming would change.
    pub touches: BTreeSet<Position>,
}

/// What touches the usage of one scope.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Amendments {
    pub amended: Vec<Amended>,
    /// As `amended`, were every dispute confirmed.
    pub if_confirmed: Vec<Amended>,
    pub disputes: Vec<Dispute>,
    /// Refused versions that lie here, while their event and its alert lie in that other scope.
    pub strays: Vec<(Scope, Position, Event)>,
    /// Adjustments of an event that is not on file, or of another adjustment.
    pub orphans: Vec<(Position, Event)>,
}

pub fn by_scope(
    involved: &BTreeMap<Position, Involved>,
    rulings: &[Ruling],
    setup: &Setup,
) -> HashMap<Scope, Amendments> {
    let mut verdicts = Verdicts::default();
    for ruling in rulings.iter().filter(|ruling| ruling.kind == AlertKind::Conflict) {
        ruling.cases.iter().for_each(|case| verdicts.record(case, ruling.is_confirmed()));
    }
    let now = Resolution::of(involved, &verdicts);
    let cases = now.open_cases(involved, &verdicts);
    cases.iter().for_each(|case| verdicts.record(case, true));
    let confirmed = Resolution::of(involved, &verdicts);

    let mut scopes = HashMap::<Scope, Amendments>::default();
    for case in cases {
        let key = case.kept;
        let target = |resolution: &Resolution| resolution.targets.get(&key).copied();
        let billed_as = now.current[&target(&now).unwrap_or(key)];
        let newest = case.adjustments.last().filter(|_| case.others.is_empty());
        let home = Scope::of(billed_as, setup);
        let versions = involved[&key]
            .versions
            .iter()
            .filter(|(at, it)| case.others.contains(at) && it.corrects.is_none());
        for (at, version) in versions {
            let scope = Scope::of(version, setup);
            if scope != home {
                scopes.entry(scope).or_default().strays.push((home.clone(), *at, version.clone()));
            }
        }
        let dispute = Dispute {
            metric: billed_as.metric.to_string(),
            standing: now.current[&key].clone(),
            newest: newest.map_or(confirmed.current[&key], |last| now.current[last]).clone(),
            touches: [Some(key), target(&now), target(&confirmed)].into_iter().flatten().collect(),
            case,
        };
        scopes.entry(home).or_default().disputes.push(dispute);
    }
    for amended in confirmed.amended.into_values() {
        if let Some(scope) = scopes.get_mut(&Scope::of(&amended.event, setup)) {
            scope.if_confirmed.push(amended);
        }
    }
    for position in now.orphans {
        let event = now.current[&position];
        scopes.entry(Scope::of(event, setup)).or_default().orphans.push((position, event.clone()));
    }
    for amended in now.amended.into_values() {
        scopes.entry(Scope::of(&amended.event, setup)).or_default().amended.push(amended);
    }
    scopes
}

#[derive(Default)]
struct Verdicts {
    /// The confirmed versions of each event, in the order of the decisions.
    counting: HashMap<Position, Vec<Position>>,
    /// Adjustments that apply although their event was replaced.
    admitted: HashSet<Position>,
    decided: HashSet<Position>,
}

impl Verdicts {
    fn record(&mut self, case: &Case, confirmed: bool) {
        self.decided.extend(if case.others.is_empty() { &case.adjustments } else { &case.others });
        if confirmed {
            self.admitted.extend(&case.adjustments);
            self.counting.entry(case.kept).or_default().extend(case.others.last());
        }
    }

    fn replacement<'a>(&self, key: Position, involved: &'a Involved) -> Option<&'a Event> {
        // A confirmed version is gone if its file was withdrawn.
        self.counting.get(&key)?.iter().rev().find_map(|confirmed| {
            involved.versions.iter().find(|(at, _)| at == confirmed).map(|(_, event)| event)
        })
    }
}

struct Resolution<'a> {
    current: BTreeMap<Position, &'a Event>,
    amended: BTreeMap<Position, Amended>,
    /// The event that each adjustment names.
    targets: HashMap<Position, Position>,
    /// Adjustments that came after their event was replaced. They may mend the same fault again.
    waiting: BTreeMap<Position, Vec<Position>>,
    orphans: Vec<Position>,
}

impl<'a> Resolution<'a> {
    fn of(involved: &'a BTreeMap<Position, Involved>, verdicts: &Verdicts) -> Self {
        let current: BTreeMap<_, _> = (involved.iter())
            .map(|(key, it)| (*key, verdicts.replacement(*key, it).unwrap_or(&it.first)))
            .collect();
        let by_id = (current.iter())
            .map(|(key, event)| ((event.source.as_str(), event.id.as_str()), (*key, *event)))
            .into_group_map();
        let mut amended: BTreeMap<_, _> = (current.iter())
            .filter(|(_, event)| event.corrects.is_none())
            .map(|(&position, &event)| {
                let (event, adjustments) = (event.clone(), Vec::new());
                (position, Amended { position, event, adjustments, adjusted_by: Decimal::ZERO })
            })
            .collect();

        let (mut targets, mut orphans) = (HashMap::default(), Vec::new());
        let mut waiting = BTreeMap::<_, Vec<_>>::new();
        for (&position, adjustment) in &current {
            let Some(named) = &adjustment.corrects else { continue };
            let namesakes = by_id.get(&(adjustment.source.as_str(), named.as_str()));
            let key = namesakes.and_then(|namesakes| original_among(namesakes, adjustment));
            let Some(original) = key.and_then(|key| amended.get_mut(&key)) else {
                orphans.push(position);
                continue;
            };
            let key = original.position;
            targets.insert(position, key);
            let replaced = verdicts.replacement(key, &involved[&key]).is_some();
            if !replaced || verdicts.admitted.contains(&position) {
                original.adjustments.push(position);
                original.adjusted_by += adjustment.quantity.unwrap_or_default();
            } else if !verdicts.decided.contains(&position) {
                waiting.entry(key).or_default().push(position);
            }
        }
        Self { current, amended, targets, waiting, orphans }
    }

    fn open_cases(
        &self,
        involved: &BTreeMap<Position, Involved>,
        verdicts: &Verdicts,
    ) -> Vec<Case> {
        let versions = involved.iter().filter_map(|(&kept, involved)| {
            // A version that was sent again is no new evidence.
            let distinct = involved.versions.iter().unique_by(|(_, event)| event.checksum());
            let others = distinct.map(|(at, _)| *at).filter(|at| !verdicts.decided.contains(at));
            let others = others.collect_vec();
            let applied = self.amended.get(&kept).map(|amended| amended.adjustments.clone());
            let adjustments = applied.unwrap_or_default();
            (!others.is_empty()).then_some(Case { kept, others, adjustments })
        });
        let adjustments = (self.waiting.iter()).map(|(&kept, waiting)| Case {
            kept,
            others: Vec::new(),
            adjustments: waiting.clone(),
        });
        versions.chain(adjustments).collect()
    }
}

/// An adjustment that names no sub-account fits the only event with that id, or that of its account.
fn original_among(namesakes: &[(Position, &Event)], adjustment: &Event) -> Option<Position> {
    let only = |fits: &dyn Fn(&Event) -> bool| {
        namesakes.iter().filter(|(_, event)| fits(event)).exactly_one().ok().map(|(key, _)| *key)
    };
    let exact = only(&|event| event.sub_account == adjustment.sub_account);
    if adjustment.sub_account.is_empty() {
        exact.or_else(|| only(&|_| true)).or_else(|| only(&|e| e.account == adjustment.account))
    } else {
        exact
    }
}
