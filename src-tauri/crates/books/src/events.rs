//! Stored events, found by their position.

use std::collections::BTreeMap;
use std::ops::Range;

use einmal_billing::calendar::Instant;
use einmal_billing::event::Event;
use einmal_billing::usage::Position;
use foldhash::HashMap;
use itertools::Itertools;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::error::{Error, Result};
use crate::store::{Db, Packed, blob};

/// Small enough that finding one event is quick, and large enough to compress well.
pub const BLOCK_ROWS: u32 = 1024;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Record {
    /// In its file.
    pub line: u64,
    pub event: Event,
}

/// The rows of a block. One that could not be read holds no record.
pub type Rows = Vec<Option<Record>>;

/// A block as it is stored, so that it can be unpacked on any thread.
pub struct Block {
    pub first: Position,
    data: Vec<u8>,
}

impl Block {
    pub fn records(&self) -> Result<impl Iterator<Item = (Position, Record)> + use<>> {
        let Position { delivery, row } = self.first;
        let rows = (row..).zip(blob::unpack::<Rows>(&self.data)?);
        Ok(rows.filter_map(move |(row, record)| Some((Position { delivery, row }, record?))))
    }
}

pub fn block_of(at: Position) -> Position {
    Position { row: at.row - at.row % BLOCK_ROWS, ..at }
}

/// The positions that a delivery can have.
pub fn span(delivery: u32) -> Range<Position> {
    Position { delivery, row: 0 }..Position { delivery: delivery + 1, row: 0 }
}

pub fn blocks_of(db: &mut Db, delivery: u32) -> Result<Vec<Position>> {
    let Range { start, end } = span(delivery);
    db.all("SELECT position FROM event_blocks WHERE position >= $1 AND position < $2", (start, end))
}

/// In the order of their positions.
pub fn blocks(db: &mut Db, firsts: &[Position]) -> Result<Vec<Block>> {
    let sql =
        "SELECT position, data FROM event_blocks WHERE position IN ({rows}) ORDER BY position";
    let blocks = db.all_for(sql, firsts.iter().copied())?;
    if blocks.len() != firsts.len() {
        return Err(Error::damaged("a block of events is missing"));
    }
    Ok(blocks.into_iter().map(|(first, data)| Block { first, data }).collect())
}

/// The accepted events with this id, from any source.
pub fn with_id(db: &mut Db, id: &str) -> Result<Vec<Position>> {
    let sql = "SELECT position FROM event_keys WHERE event_id = $1
               AND position >> 32 NOT IN (SELECT delivery FROM unfinished_imports) ORDER BY position";
    db.all(sql, id)
}

/// Each later arrival of these events with the same meaning: the original, then the repeat.
pub fn repeats(db: &mut Db, originals: &[Position]) -> Result<Vec<(Position, Position)>> {
    let sql = "SELECT delivery, data FROM repeats JOIN batches ON id = batch
               WHERE block IN ({rows}) ORDER BY batch";
    let blocks = originals.iter().copied().map(block_of).unique();
    let packs = db.all_for::<(u32, Packed<Vec<(Position, u32)>>), _>(sql, blocks)?.into_iter();
    let repeats = packs.flat_map(|(delivery, Packed(pack))| {
        pack.into_iter().map(move |(original, row)| (original, Position { delivery, row }))
    });
    Ok(repeats.filter(|(original, _)| originals.contains(original)).collect())
}

/// The records at the positions that were asked for.
pub struct Records(HashMap<Position, Record>);

impl Records {
    pub fn load(db: &mut Db, positions: impl IntoIterator<Item = Position>) -> Result<Self> {
        let wanted = positions.into_iter().sorted_unstable().dedup().collect_vec();
        let firsts = wanted.iter().copied().map(block_of).dedup().collect_vec();
        let mut records = HashMap::default();
        for firsts in firsts.chunks(512) {
            let found = blocks(db, firsts)?.into_par_iter().map(|block| {
                Ok(block
                    .records()?
                    .filter(|(at, _)| wanted.binary_search(at).is_ok())
                    .collect_vec())
            });
            records.extend(found.collect::<Result<Vec<_>>>()?.into_iter().flatten());
        }
        Ok(Self(records))
    }

    pub fn get(&self, at: Position) -> Result<&Record> {
        self.0.get(&at).ok_or_else(|| Error::damaged("an event is missing"))
    }

    pub fn event(&self, at: Position) -> Result<&Event> {
        Ok(&self.get(at)?.event)
    }
}

/// An event as people see it, with where and when it came.
#[derive(Clone, Debug, Serialize, TS)]
pub struct EventView {
    pub event_id: String,
    pub source: String,
    pub sub_account: Option<String>,
    pub account: String,
    pub metric: String,
    pub occurred_at: Instant,
    pub quantity: Option<String>,
    pub corrects: Option<String>,
    pub properties: BTreeMap<String, String>,
    /// Of its meaning.
    pub checksum: String,
    pub position: Position,
    pub delivery_name: String,
    pub line: u64,
    pub received_at: Instant,
}

impl EventView {
    /// In the order of the positions given.
    pub(crate) fn load(db: &mut Db, positions: &[Position]) -> Result<Vec<Self>> {
        let records = Records::load(db, positions.iter().copied())?;
        let sql = "SELECT id, name, received_at FROM deliveries WHERE id IN ({rows})";
        let deliveries = db.all_for(sql, positions.iter().map(|at| at.delivery).unique())?;
        let deliveries: HashMap<u32, (String, Instant)> =
            deliveries.into_iter().map(|(id, name, at)| (id, (name, at))).collect();
        let views = positions.iter().map(|&position| {
            let Record { line, event } = records.get(position)?;
            let delivery = deliveries.get(&position.delivery).cloned();
            let (delivery_name, received_at) =
                delivery.ok_or_else(|| Error::damaged("a delivery is missing"))?;
            Ok(Self {
                event_id: event.id.to_string(),
                source: event.source.to_string(),
                sub_account: Some(event.sub_account.to_string()).filter(|it| !it.is_empty()),
                account: event.account.to_string(),
                metric: event.metric.to_string(),
                occurred_at: event.occurred_at,
                quantity: event.quantity.map(|quantity| quantity.normalize().to_string()),
                corrects: event.corrects.as_ref().map(ToString::to_string),
                properties: event.properties.iter().map(|(k, v)| (k.into(), v.into())).collect(),
                checksum: format!("{:016x}", event.checksum()),
                position,
                delivery_name,
                line: *line,
                received_at,
            })
        });
        views.collect()
    }
}
