//! A delivery's keys in the order of the key table, so that each page of it is written once.

use std::io::{Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::Path;
use std::sync::Mutex;

use einmal_billing::calendar::Instant;
use itertools::Itertools;
use rayon::prelude::*;
use tempfile::SpooledTempFile;

use super::claim::{Adjustment, Admission, Claim};
use super::settle::Keys;
use crate::Result;
use crate::events::{self, Block};
use crate::store::{Bulk, Db, unpoisoned};

/// Blocks that one thread sorts at a time: a quarter of a million keys.
const RUN_BLOCKS: usize = 256;
/// Keys that the merge holds of each run.
const PAGE: usize = 1024;
/// Past this, sorted keys go to a temporary file.
const IN_MEMORY: usize = 64 << 20;

/// Sorted runs of claims, each a list of pages in one file.
pub struct SortedKeys {
    delivery: u32,
    file: Mutex<SpooledTempFile>,
    runs: Vec<Vec<Range<u64>>>,
    len: u64,
    adjustments: Vec<Adjustment>,
}

impl SortedKeys {
    pub fn of(
        db: &mut Db,
        admission: &Admission,
        delivery: u32,
        wanted: impl Fn(u32) -> bool + Sync,
        folder: &Path,
    ) -> Result<Self> {
        let received_at = db.one("SELECT received_at FROM deliveries WHERE id = $1", delivery)?;
        let file = Mutex::new(tempfile::spooled_tempfile_in(IN_MEMORY, folder));
        let mut sorted = Self { delivery, file, runs: Vec::new(), len: 0, adjustments: Vec::new() };
        let firsts = events::blocks_of(db, delivery)?;
        for firsts in firsts.chunks(4 * RUN_BLOCKS) {
            let blocks = events::blocks(db, firsts)?;
            let runs = blocks.par_chunks(RUN_BLOCKS).map(|blocks| {
                let (claims, adjustments) = claims_in(blocks, admission, received_at, &wanted)?;
                Ok((sorted.write_run(&claims)?, claims.len() as u64, adjustments))
            });
            for (pages, len, adjustments) in runs.collect::<Result<Vec<_>>>()? {
                sorted.runs.push(pages);
                sorted.len += len;
                sorted.adjustments.extend(adjustments);
            }
        }
        Ok(sorted)
    }

    fn write_run(&self, claims: &[Claim]) -> Result<Vec<Range<u64>>> {
        // Sorting by the first bytes spares nearly every look at an id on the heap.
        let lead = |claim: &Claim| {
            u128::from_be_bytes(std::array::from_fn(|i| {
                claim.id.as_bytes().get(i).copied().unwrap_or(0)
            }))
        };
        let mut order = claims.iter().map(|claim| (lead(claim), claim)).collect_vec();
        order.sort_unstable_by(|a, b| a.0.cmp(&b.0).then_with(|| a.1.order().cmp(&b.1.order())));
        let pages = order.chunks(PAGE).map(|page| {
            let bytes = postcard::to_stdvec(&page.iter().map(|(_, claim)| claim).collect_vec())?;
            let mut file = unpoisoned(&self.file);
            let start = file.stream_position()?;
            file.write_all(&bytes)?;
            Ok(start..start + bytes.len() as u64)
        });
        pages.collect()
    }

    fn read_page(&self, page: &Range<u64>) -> Result<Vec<Claim>> {
        let mut bytes = vec![0; (page.end - page.start) as usize];
        let mut file = unpoisoned(&self.file);
        file.seek(SeekFrom::Start(page.start))?;
        file.read_exact(&mut bytes)?;
        Ok(postcard::from_bytes(&bytes)?)
    }

    pub fn len(&self) -> u64 {
        self.len
    }

    pub fn adjustments(&mut self) -> Vec<Adjustment> {
        std::mem::take(&mut self.adjustments)
    }

    /// All claims in order, a statement's worth at a time.
    pub fn chunks(&self) -> impl Iterator<Item = Result<Keys>> {
        let runs = self.runs.iter().map(|pages| {
            pages.iter().map(|page| self.read_page(page).map_err(Box::new)).flatten_ok()
        });
        let mut claims = runs.kmerge_by(|a, b| match (a, b) {
            (Ok(a), Ok(b)) => a.order() < b.order(),
            _ => a.is_err(),
        });
        std::iter::from_fn(move || {
            let mut chunk = Vec::<Claim>::with_capacity(Bulk::ROWS + Bulk::ROWS / 8);
            let mut distinct = 0;
            // Full statements are all alike, so one is prepared for them all.
            while distinct < Bulk::ROWS && chunk.len() < 16 * Bulk::ROWS {
                match claims.next() {
                    Some(Ok(claim)) => {
                        distinct +=
                            usize::from(!chunk.last().is_some_and(|last| last.has_key_of(&claim)));
                        chunk.push(claim);
                    }
                    Some(Err(problem)) => return Some(Err(*problem)),
                    None => break,
                }
            }
            (!chunk.is_empty()).then(|| Keys::bind(self.delivery, chunk))
        })
    }
}

fn claims_in(
    blocks: &[Block],
    admission: &Admission,
    received_at: Instant,
    wanted: impl Fn(u32) -> bool,
) -> Result<(Vec<Claim>, Vec<Adjustment>)> {
    let mut claim = admission.claims(received_at);
    let mut claims = Vec::with_capacity(blocks.len() * events::BLOCK_ROWS as usize);
    let mut adjustments = Vec::new();
    for block in blocks {
        for (at, record) in block.records()?.filter(|(at, _)| wanted(at.row)) {
            adjustments.extend(Adjustment::of(at.row, &record.event));
            claims.push(claim(at.row, record.event));
        }
    }
    Ok((claims, adjustments))
}
