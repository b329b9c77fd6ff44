//! The caches that a run reads: usage by account, metric and period, and the few events that
//! adjustments and conflicts involve. Both can be made again from the batches.

use std::collections::BTreeMap;

use einmal_billing::calendar::Calendar;
use einmal_billing::event::Event;
use einmal_billing::usage::amend::Involved;
use einmal_billing::usage::{Position, Readings, Series};
use foldhash::{HashMap, HashSet};
use itertools::Itertools;
use rayon::prelude::*;
use roaring::RoaringBitmap;

use crate::events::{self, BLOCK_ROWS, Block, Records};
use crate::store::{Db, Packed, Store, blob};
use crate::{Caller, Result, Stage};

/// One thread's share of a step: about a million events, which bounds the memory.
const SHARE: usize = 1024;

/// The accepted events that the caches do not hold yet.
pub struct Tail {
    after: u64,
    through: u64,
    /// By delivery.
    accepted: BTreeMap<u32, RoaringBitmap>,
}

impl Tail {
    pub fn load(db: &mut Db) -> Result<Self> {
        let after = db.one("SELECT batch FROM folded", ())?;
        let mut tail = Self { after, through: after, accepted: BTreeMap::new() };
        let sql = "SELECT id, delivery, accepted FROM batches WHERE id > $1";
        for (batch, delivery, Packed::<RoaringBitmap>(rows)) in db.all::<(u64, _, _)>(sql, after)? {
            tail.through = batch.max(tail.through);
            *tail.accepted.entry(delivery).or_default() |= rows;
        }
        Ok(tail)
    }

    pub fn is_empty(&self) -> bool {
        self.after == self.through
    }

    pub fn events(&self) -> u64 {
        self.accepted.values().map(RoaringBitmap::len).sum()
    }

    /// In steps, each a list of blocks for each thread.
    fn steps(&self) -> Vec<Vec<Vec<Position>>> {
        let blocks = self.accepted.iter().flat_map(|(&delivery, rows)| {
            let firsts = rows.iter().map(|row| row - row % BLOCK_ROWS).dedup();
            firsts.map(move |row| Position { delivery, row })
        });
        // A request's block is a tenth of a file's at most.
        let is_small = |at: &Position| self.accepted[&at.delivery].len() <= 100;
        let mut weight = 0;
        let shares = blocks.chunk_by(|at| {
            weight += if is_small(at) { 1 } else { 10 };
            weight / (10 * SHARE)
        });
        let shares = shares.into_iter().map(|(_, share)| share.collect_vec()).collect_vec();
        shares.chunks(2).map(<[_]>::to_vec).collect()
    }

    fn sort(&self, blocks: &[Block], calendar: Calendar) -> Result<Vec<(Series, usize, Vec<u8>)>> {
        let mut usage = HashMap::<Series, Readings>::default();
        let mut periods = calendar.periods();
        for block in blocks {
            let accepted = &self.accepted[&block.first.delivery];
            for (at, record) in block.records()? {
                if accepted.contains(at.row) && record.event.corrects.is_none() {
                    let series = Series::of(&record.event, &mut periods);
                    usage.entry(series).or_default().push(at, record.event);
                }
            }
        }
        let usage = usage.into_iter().sorted_unstable_by(|a, b| a.0.cmp(&b.0));
        usage
            .map(|(series, readings)| Ok((series, readings.len(), blob::pack(&readings)?)))
            .collect()
    }

    fn sort_step(
        &self,
        db: &mut Db,
        step: &[Vec<Position>],
        calendar: Calendar,
    ) -> Result<Vec<(Series, usize, Vec<u8>)>> {
        let shares: Vec<_> = step.iter().map(|share| events::blocks(db, share)).try_collect()?;
        let sorted = shares.into_par_iter().map(|blocks| self.sort(&blocks, calendar));
        Ok(sorted.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
    }

    fn finish(&self, db: &mut Db) -> Result<()> {
        involve(db)?;
        db.execute("UPDATE folded SET batch = $1", self.through).map(drop)
    }
}

fn save(db: &mut Db, blocks: Vec<(Series, usize, Vec<u8>)>) -> Result<()> {
    let rows = blocks.into_iter().map(|(Series { period, account, metric }, events, data)| {
        (period, account.to_string(), metric.to_string(), events, data)
    });
    db.execute_for("INSERT INTO usage_blocks (period, account, metric, events, data) {rows}", rows)
        .map(drop)
}

/// Brings the caches up to the last batch, within the caller's transaction.
pub fn fold(db: &mut Db, caller: &Caller, calendar: Calendar) -> Result<()> {
    let tail = Tail::load(db)?;
    if tail.is_empty() {
        return Ok(());
    }
    let steps = tail.steps();
    for (done, step) in steps.iter().enumerate() {
        caller.inform(
            Stage::Sorting,
            tail.events() * done as u64 / steps.len() as u64,
            tail.events(),
        );
        let blocks = tail.sort_step(db, step, calendar)?;
        save(db, blocks)?;
    }
    tail.finish(db)
}

/// As [`fold`], but sorts without the write lock, so that other writers wait only for the save.
pub fn fold_aside(store: &Store, caller: &Caller, calendar: Calendar) -> Result<()> {
    let tail = store.read(Tail::load)?;
    if tail.is_empty() {
        return Ok(());
    }
    let steps = tail.steps();
    let mut blocks = Vec::new();
    for (done, step) in steps.iter().enumerate() {
        caller.inform(
            Stage::Sorting,
            tail.events() * done as u64 / steps.len() as u64,
            tail.events(),
        );
        blocks.extend(store.read(|db| tail.sort_step(db, step, calendar))?);
    }
    store.write(|db| {
        // A run may have folded the tail in the meantime.
        if db.one::<u64>("SELECT batch FROM folded", ())? != tail.after {
            return Ok(());
        }
        save(db, blocks)?;
        tail.finish(db)
    })
}

/// Copies the events that are newly involved. A key counts only once its file has a batch.
fn involve(db: &mut Db) -> Result<()> {
    let missing: Vec<(Position, Position)> = db.all(
        "SELECT original, position FROM (
           SELECT original, position FROM conflicts
           UNION SELECT original, original FROM conflicts
           UNION SELECT k.position, k.position
                 FROM adjustments a CROSS JOIN event_keys k ON k.event_id = a.corrects
           UNION SELECT k.position, k.position
                 FROM adjustments a CROSS JOIN event_keys k
                   ON k.event_id = a.event_id AND k.position = a.position
           EXCEPT SELECT original, position FROM involved_events
         ) AS wanted
         WHERE original >> 32 NOT IN (SELECT delivery FROM unfinished_imports)",
        (),
    )?;
    for missing in missing.chunks(100_000) {
        let records = Records::load(db, missing.iter().map(|(_, at)| *at))?;
        let rows = missing
            .iter()
            .map(|&(original, at)| Ok((original, at, postcard::to_stdvec(records.event(at)?)?)));
        db.execute_for("INSERT INTO involved_events {rows}", rows.collect::<Result<Vec<_>>>()?)?;
    }
    Ok(())
}

pub fn withdrawn(db: &mut Db) -> Result<HashSet<u32>> {
    Ok(db.all("SELECT delivery FROM withdrawals", ())?.into_iter().collect())
}

pub fn involved(db: &mut Db, withdrawn: &HashSet<u32>) -> Result<BTreeMap<Position, Involved>> {
    // An original sorts before its versions, even before those that stand earlier in the books.
    let sql = "SELECT original, position, event FROM involved_events
               ORDER BY original, position <> original, position";
    let mut involved = BTreeMap::<Position, Involved>::new();
    for (original, at, event) in db.all::<(Position, Position, Vec<u8>)>(sql, ())? {
        if withdrawn.contains(&original.delivery) || withdrawn.contains(&at.delivery) {
            continue;
        }
        let event: Event = postcard::from_bytes(&event)?;
        match involved.get_mut(&original) {
            Some(involved) => involved.versions.push((at, event)),
            None => {
                drop(involved.insert(original, Involved { first: event, versions: Vec::new() }))
            }
        }
    }
    Ok(involved)
}
