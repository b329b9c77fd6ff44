//! Takes back a delivery that was imported by mistake.

use std::collections::BTreeMap;
use std::ops::Range;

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
use crate::{Books, Caller, events, usage};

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
