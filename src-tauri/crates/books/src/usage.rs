//! The caches that a run reads: usage by account, metric and period, and the few events that
//! adjustments and conflicts involve. Both can be made again from the batches.

use std::collections::BTreeMap;

use einmal_billing::calendar::Calendar;
use einmal_billing::event::Event;
use einmal_billing::usage::amend::Involved;
use einmal_billing::usage::{Position, Readings, Series, Sorter};
use foldhash::HashSet;
use itertools::Itertools;
use rayon::prelude::*;
use roaring::RoaringBitmap;

use crate::events::{self, Record, Records};
use crate::store::{Db, Packed, Store, blob};
use crate::{Caller, Result, Stage};

/// Events that are sorted and saved together, which bounds the memory and the wait of other writers.
const STEP_EVENTS: u64 = 1_500_000;
const STEP_BATCHES: u32 = 20_000;

/// The caches hold all batches through `batch`, and the rows of the next one before `row`.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Folded {
    batch: u64,
    row: u32,
}

impl Folded {
    fn load(db: &mut Db) -> Result<Self> {
        db.one("SELECT batch, next_row FROM folded", ()).map(|(batch, row)| Self { batch, row })
    }
}

/// The next accepted events that the caches lack, sorted and packed.
struct Step {
    from: Folded,
    to: Folded,
    is_last: bool,
    blocks: Vec<(Series, usize, Vec<u8>)>,
}

impl Step {
    fn next(db: &mut Db, caller: &Caller, calendar: Calendar) -> Result<Option<Self>> {
        let from = Folded::load(db)?;
        let sql = "SELECT id, delivery, accepted FROM batches WHERE id > $1 ORDER BY id LIMIT $2";
        let batches: Vec<(u64, u32, Packed<RoaringBitmap>)> =
            db.all(sql, (from.batch, STEP_BATCHES))?;
        let Some((_, _, Packed(first))) = batches.first() else { return Ok(None) };
        caller.inform(Stage::Sorting, first.range_cardinality(..from.row), first.len());

        let (mut to, mut room) = (from, STEP_EVENTS);
        let mut accepted = BTreeMap::<u32, RoaringBitmap>::new();
        for (batch, delivery, Packed(mut rows)) in batches {
            rows.remove_range(..to.row);
            let beyond = rows.select(room as u32);
            rows.remove_range(beyond.unwrap_or(u32::MAX)..);
            room -= rows.len();
            *accepted.entry(delivery).or_default() |= rows;
            match beyond {
                None => to = Folded { batch, row: 0 },
                Some(row) => {
                    to.row = row;
                    break;
                }
            }
        }
        let is_last = db.one::<u64>("SELECT MAX(id) FROM batches", ())? == to.batch;
        Ok(Some(Self { from, to, is_last, blocks: sort(db, &accepted, calendar)? }))
    }

    /// Does nothing if another process has been quicker.
    fn save(self, db: &mut Db) -> Result<()> {
        if Folded::load(db)? != self.from {
            return Ok(());
        }
        let rows =
            self.blocks.into_iter().map(|(Series { period, account, metric }, events, data)| {
                (period, account.to_string(), metric.to_string(), events, data)
            });
        db.execute_for(
            "INSERT INTO usage_blocks (period, account, metric, events, data) {rows}",
            rows,
        )?;
        if self.is_last {
            involve(db)?;
        }
        db.execute("UPDATE folded SET batch = $1, next_row = $2", (self.to.batch, self.to.row))
            .map(drop)
    }
}

/// One block for each series, with how many events it holds.
fn sort(
    db: &mut Db,
    accepted: &BTreeMap<u32, RoaringBitmap>,
    calendar: Calendar,
) -> Result<Vec<(Series, usize, Vec<u8>)>> {
    let firsts = accepted.iter().flat_map(|(&delivery, rows)| {
        rows.iter().map(move |row| events::block_of(Position { delivery, row })).dedup()
    });
    let blocks = events::blocks(db, &firsts.collect_vec())?;
    let share = blocks.len().div_ceil(rayon::current_num_threads()).max(1);
    let shares = blocks.into_par_iter().chunks(share).map(|blocks| {
        let (mut sorter, mut periods) = (Sorter::default(), calendar.periods());
        for block in blocks {
            let accepted = &accepted[&block.first.delivery];
            for (at, Record { event, .. }) in block.records()? {
                if accepted.contains(at.row) && event.corrects.is_none() {
                    sorter.push(periods(event.occurred_at), at, event);
                }
            }
        }
        Ok(sorter.into_series())
    });
    let mut usage = BTreeMap::<Series, Vec<Readings>>::new();
    for (series, readings) in shares.collect::<Result<Vec<_>>>()?.into_iter().flatten() {
        usage.entry(series).or_default().push(readings);
    }
    let packed = usage.into_par_iter().map(|(series, parts)| {
        Ok((series, parts.iter().map(Readings::len).sum(), blob::pack(&parts)?))
    });
    packed.collect()
}

/// Brings the caches up to the last batch, within the caller's transaction.
pub fn fold(db: &mut Db, caller: &Caller, calendar: Calendar) -> Result<()> {
    while let Some(step) = Step::next(db, caller, calendar)? {
        step.save(db)?;
    }
    Ok(())
}

/// As [`fold`], but sorts without the write lock, so that other writers wait only for each save.
pub fn fold_aside(store: &Store, caller: &Caller, calendar: Calendar) -> Result<()> {
    while let Some(step) = store.read(|db| Step::next(db, caller, calendar))? {
        // A busy server would never let the loop end by itself.
        let is_last = step.is_last;
        store.write(|db| step.save(db))?;
        if is_last {
            break;
        }
    }
    Ok(())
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
