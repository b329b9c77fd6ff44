//! Takes back a delivery that was imported by mistake.

use std::collections::BTreeMap;
use std::ops::Range;

use einmal_billing::alert::Case;
use einmal_billing::decision::Decision;
use einmal_billing::usage::Position;
use foldhash::HashSet;
use itertools::Itertools;
use roaring::RoaringBitmap;
use serde::Serialize;
use ts_rs::TS;

use super::keys::SortedKeys;
use super::settle::Settlement;
use crate::audit::{self, Action};
use crate::error::{self, Error, Result};
use crate::events::Records;
use crate::store::{Db, Packed};
use crate::{Books, Caller, decisions, events, usage};

#[derive(Clone, Debug, Default, Serialize, TS)]
pub struct Withdrawn {
    /// The delivery, and every other import of the same file.
    pub deliveries: Vec<u32>,
    /// How many events stop counting.
    pub events: u64,
    /// How many of their keys go on counting, because another delivery brought them too.
    pub kept: u64,
}

impl Books {
    /// Its events stay on file and stop counting, and their keys are free again. Periods that were
    /// run are run again, which drafts corrections for the invoices that are issued.
    pub fn withdraw(&self, caller: &Caller, delivery: u32, reason: &str) -> Result<Withdrawn> {
        let reason = error::reason(reason)?;
        let _imports = self.await_imports(caller)?;
        self.store.write(|db| {
            let checksum = db.optional::<String>("SELECT checksum FROM deliveries WHERE id = $1", delivery)?;
            let checksum = checksum.ok_or_else(|| Error::not_found("delivery", delivery))?;
            // The same bytes under other options are other events, such as those of another source.
            let sql = "SELECT id FROM deliveries
                       WHERE checksum = $1 AND options = (SELECT options FROM deliveries WHERE id = $2)
                       EXCEPT SELECT delivery FROM withdrawals";
            let mut withdrawn = Withdrawn { deliveries: db.all(sql, (checksum, delivery))?, ..Withdrawn::default() };
            if !withdrawn.deliveries.contains(&delivery) {
                return Ok(Withdrawn::default());
            }
            let rows = withdrawn.deliveries.iter().map(|id| (*id, caller.now, &caller.actor, reason));
            db.execute_for("INSERT INTO withdrawals {rows}", rows)?;
            let sql = "DELETE FROM event_keys WHERE position >> 32 IN ({rows})";
            withdrawn.events = db.execute_for(sql, withdrawn.deliveries.iter().copied())?;

            let admission = self.admission(db)?;
            for (other, rows) in turned_away_by(db, &withdrawn.deliveries)? {
                let mut sorted = SortedKeys::of(db, &admission, other, |row| rows.contains(row), self.store.folder())?;
                let mut settlement = Settlement::new(other, sorted.adjustments());
                sorted.chunks().try_for_each(|keys| settlement.claim(db, keys?))?;
                withdrawn.kept += settlement.publish(db, &admission)?.accepted();
            }
            carry_over_decisions(db, caller, &withdrawn.deliveries)?;
            let actions = withdrawn.deliveries.iter().map(|id| Action::new("withdraw", format!("delivery_{id}")).because(reason));
            audit::record(db, caller, actions)?;
            let periods = db.all("SELECT period FROM periods_run ORDER BY period", ())?;
            self.run_periods(db, caller, &periods)?;
            Ok(withdrawn)
        })
    }
}

/// The rows of other deliveries that were repeats of these deliveries' events, or in conflict with
/// them. They now bid for their keys again.
fn turned_away_by(db: &mut Db, deliveries: &[u32]) -> Result<BTreeMap<u32, RoaringBitmap>> {
    let mut rows = Vec::<Position>::new();
    for span in deliveries.iter().copied().map(events::span) {
        let sql = "SELECT position FROM conflicts WHERE original >= $1 AND original < $2";
        rows.extend(db.all::<Position>(sql, (span.start, span.end))?);
        let sql = "SELECT delivery, data FROM repeats JOIN batches ON id = batch WHERE block >= $1 AND block < $2";
        for (delivery, Packed(pack)) in
            db.all::<(u32, Packed<Vec<(Position, u32)>>)>(sql, (span.start, span.end))?
        {
            rows.extend(pack.into_iter().map(|(_, row)| Position { delivery, row }));
        }
        rows.extend(repeats_of_versions(db, span)?);
    }
    let withdrawn = usage::withdrawn(db)?;
    let standing = rows.into_iter().filter(|at| !withdrawn.contains(&at.delivery));
    Ok(standing.map(|at| (at.delivery, at.row)).into_grouping_map().collect().into_iter().collect())
}

/// A confirmed version that came again is on file as a repeat of the first version.
fn repeats_of_versions(db: &mut Db, span: Range<Position>) -> Result<Vec<Position>> {
    let sql = "SELECT original, position FROM conflicts WHERE position >= $1 AND position < $2";
    let versions: Vec<(Position, Position)> = db.all(sql, (span.start, span.end))?;
    let originals = versions.iter().map(|(original, _)| *original).unique().collect_vec();
    let repeats = events::repeats(db, &originals)?;
    let records = Records::load(db, versions.iter().chain(&repeats).map(|(_, at)| *at))?;
    let meaning = |&(original, at): &(Position, Position)| -> Result<(Position, u64)> {
        Ok((original, records.event(at)?.checksum()))
    };
    let withdrawn: HashSet<_> = versions.iter().map(meaning).try_collect()?;
    let mut rows = Vec::new();
    for repeat in &repeats {
        rows.extend(withdrawn.contains(&meaning(repeat)?).then_some(repeat.1));
    }
    Ok(rows)
}

/// Where another delivery now holds the very event that a person decided on, the decision is
/// recorded again for that one.
fn carry_over_decisions(db: &mut Db, caller: &Caller, deliveries: &[u32]) -> Result<()> {
    let rulings = decisions::on_events(db)?;
    let cases = rulings.iter().flat_map(|(_, ruling)| &ruling.cases);
    let named = cases.flat_map(|case| case.members().chain(case.adjustments.iter().copied()));
    let gone = named.filter(|at| deliveries.contains(&at.delivery)).unique().collect_vec();
    let records = Records::load(db, gone.iter().copied())?;
    let keys = gone
        .iter()
        .map(|at| records.event(*at).map(|it| (*at, it.id.as_str(), it.origin(), it.checksum())));
    let sql = "SELECT g.column1, position FROM ({rows}) AS g CROSS JOIN event_keys
               ON event_id = g.column2 AND origin = g.column3 AND checksum = g.column4";
    let successors: BTreeMap<Position, Position> =
        db.all_for(sql, keys.collect::<Result<Vec<_>>>()?)?.into_iter().collect();

    for (scope, mut ruling) in rulings {
        ruling.cases.retain_mut(|Case { kept, others, adjustments }| {
            let positions = itertools::chain!([kept], others, adjustments);
            positions.filter_map(|at| successors.get(at).map(|successor| *at = *successor)).count()
                > 0
        });
        if !ruling.cases.is_empty() {
            let key = format!("{} again {}", ruling.alert, decisions::of(db, &scope)?.len() + 1);
            let reason = "carried over from a withdrawn delivery";
            decisions::record(db, caller, &scope, &key, &Decision::Ruling(ruling), reason)?;
        }
    }
    Ok(())
}
