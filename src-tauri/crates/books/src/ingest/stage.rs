//! Stores a delivery as it came and in canonical form. Nothing of it counts yet.

use std::fs::File;
use std::io::Read;
use std::ops::{ControlFlow, Range};
use std::sync::mpsc;

use einmal_billing::calendar::Instant;
use einmal_billing::setup::Setup;
use einmal_billing::usage::Position;
use einmal_formats::events::{self as reader, Context, Layout, Rejection, Row};
use foldhash::HashMap;

use super::{ReadOptions, RejectedRow, UsageFile, save_rejections};
use crate::error::{Code, Error, Result};
use crate::events::{self, BLOCK_ROWS, Record, Rows};
use crate::store::{Db, Json, Store, blob};
use crate::{Caller, Stage};

/// Each decompresses alone.
pub const RAW_BLOCK: usize = 256 << 10;

/// Blocks are written in transactions of about this many bytes.
const COMMIT_BYTES: usize = 8 << 20;

pub fn context(setup: &Setup, now: Instant, options: ReadOptions) -> Context {
    Context { calendar: setup.calendar(), now, tenant: setup.seller.tenant.clone(), options }
}

/// Cuts the rows of a delivery into blocks, and gives ids to those that have none.
pub struct Cutter {
    next: Position,
    now: Instant,
    /// Sets equal rows apart from those of another request.
    request_key: Option<String>,
    equal_rows: HashMap<u128, u32>,
    rows: Rows,
    rejected: Vec<(Position, RejectedRow)>,
}

pub struct Piece {
    pub first: Position,
    pub rows: Rows,
    pub rejected: Vec<(Position, RejectedRow)>,
}

impl Cutter {
    pub fn new(delivery: u32, now: Instant, request_key: Option<String>) -> Self {
        let next = Position { delivery, row: 0 };
        Self {
            next,
            now,
            request_key,
            equal_rows: HashMap::default(),
            rows: vec![],
            rejected: vec![],
        }
    }

    /// Gives a block whenever one is full.
    pub fn push(&mut self, Row { line, event }: Row) -> Option<Piece> {
        let event = event.and_then(|mut event| {
            if event.lies_ahead_of(self.now) {
                return Err(Rejection {
                    event_id: Some(event.id.to_string()).filter(|id| !id.is_empty()),
                    field: Some("occurred_at".into()),
                    reason: format!(
                        "occurred_at {} is over a day in the future",
                        event.occurred_at
                    ),
                });
            }
            if event.id.is_empty() {
                let likeness = match &self.request_key {
                    Some(key) => einmal_billing::digest::long(key),
                    None => event.likeness(),
                };
                let nth = self.equal_rows.entry(likeness).or_default();
                *nth += 1;
                event.id = format!("{likeness:032x}-{nth}").into();
            }
            Ok(event)
        });
        self.rows.push(match event {
            Ok(event) => Some(Record { line, event }),
            Err(Rejection { event_id, field, reason }) => {
                self.rejected.push((self.next, RejectedRow { line, event_id, field, reason }));
                None
            }
        });
        self.next.row += 1;
        if self.rows.len() == BLOCK_ROWS as usize { self.rest() } else { None }
    }

    pub fn rest(&mut self) -> Option<Piece> {
        let first = Position { row: self.next.row - self.rows.len() as u32, ..self.next };
        let rows = std::mem::replace(&mut self.rows, Vec::with_capacity(BLOCK_ROWS as usize));
        (!rows.is_empty()).then(|| Piece {
            first,
            rows,
            rejected: std::mem::take(&mut self.rejected),
        })
    }
}

/// Blocks on their way into the books.
#[derive(Default)]
pub struct Unsaved {
    raw: Vec<(Position, u64, Vec<u8>)>,
    events: Vec<(Position, Vec<u8>)>,
    rejected: Vec<(Position, RejectedRow)>,
    bytes: usize,
}

impl Unsaved {
    /// Moves `next` and `line` on to the following block.
    pub fn add_raw(&mut self, (next, line): &mut (Position, u64), bytes: &[u8]) -> Result<()> {
        let data = blob::compress(bytes)?;
        self.bytes += data.len();
        self.raw.push((*next, *line, data));
        next.row += 1;
        *line += memchr::memchr_iter(b'\n', bytes).count() as u64;
        Ok(())
    }

    pub fn add_events(
        &mut self,
        first: Position,
        encoded: &[u8],
        rejected: Vec<(Position, RejectedRow)>,
    ) -> Result<()> {
        let data = blob::compress(encoded)?;
        self.bytes += data.len() + 100 * rejected.len();
        self.events.push((first, data));
        self.rejected.extend(rejected);
        Ok(())
    }

    pub fn save(&mut self, db: &mut Db) -> Result<()> {
        let Self { raw, events, rejected, .. } = std::mem::take(self);
        db.execute_for("INSERT INTO raw_blocks {rows}", raw)?;
        db.execute_for("INSERT INTO event_blocks {rows}", events)?;
        save_rejections(db, rejected)
    }

    fn save_if_full(&mut self, store: &Store) -> Result<()> {
        if self.bytes < COMMIT_BYTES { Ok(()) } else { store.write(|db| self.save(db)) }
    }
}

/// Stores the files, and marks them complete only once all have been read.
pub fn files(
    store: &Store,
    caller: &Caller,
    setup: &Setup,
    files: &[UsageFile],
) -> Result<Vec<(u32, Layout)>> {
    let stamp = |file: &UsageFile| {
        let metadata = file.path.metadata().map_err(|problem| Error::file(&file.path, problem))?;
        Ok((metadata.len(), metadata.modified().ok()))
    };
    let stamps = files.iter().map(stamp).collect::<Result<Vec<_>>>()?;
    let total = stamps.iter().map(|(bytes, _)| bytes).sum();

    let (mut staged, mut seals, mut done) = (Vec::new(), Vec::new(), 0);
    for (file, before) in files.iter().zip(stamps) {
        let delivery = store.write(|db| {
            let sql = "INSERT INTO deliveries (is_file, name, received_at, actor, options)
                       VALUES (1, $1, $2, $3, $4) RETURNING id";
            let id = db.one(sql, (file.name(), caller.now, &caller.actor, Json(&file.options)))?;
            db.execute("INSERT INTO unfinished_imports VALUES ($1)", id).map(|_| id)
        })?;
        let context = context(setup, caller.now, file.options.clone());
        let progress = |read| caller.progress(Stage::Reading, done + read, total);
        let (layout, checksum) = store_file(store, file, delivery, &context, progress)?;
        if stamp(file)? != before {
            let cause = format!("{} changed while it was being read.", file.name());
            return Err(
                Error::new(Code::UnreadableFile, cause).next("Import it once it is complete.")
            );
        }
        done += before.0;
        seals.push((before.0, checksum, delivery));
        staged.push((delivery, layout));
    }
    store.write(|db| {
        let sql = "UPDATE deliveries SET bytes = $1, checksum = $2 WHERE id = $3";
        files.iter().try_for_each(|file| super::sources::remember(db, &file.options))?;
        seals.into_iter().try_for_each(|seal| db.execute(sql, seal).map(drop))
    })?;
    Ok(staged)
}

/// This thread parses. Another compresses and writes, and keeps the raw bytes in step.
fn store_file(
    store: &Store,
    file: &UsageFile,
    delivery: u32,
    context: &Context,
    progress: impl Fn(u64) -> Result<()>,
) -> Result<(Layout, String)> {
    let mut raw = RawCopy::open(file, delivery)?;
    let (sender, receiver) = mpsc::sync_channel::<(Position, Vec<u8>, Vec<_>, u64)>(64);
    std::thread::scope(|threads| {
        let writer = threads.spawn(move || {
            let mut unsaved = Unsaved::default();
            for (first, encoded, rejected, read) in receiver {
                unsaved.add_events(first, &encoded, rejected)?;
                raw.copy_until(read, &mut unsaved, store)?;
                unsaved.save_if_full(store)?;
            }
            Ok::<_, Error>((raw, unsaved))
        });
        let send = move |Piece { first, rows, rejected }, read| -> Result<()> {
            let encoded = postcard::to_stdvec(&rows)?;
            // If the writer has failed, its own error is the one that is reported.
            sender.send((first, encoded, rejected, read)).map_err(Error::damaged)?;
            progress(read)
        };
        let layout = parse(file, Cutter::new(delivery, context.now, None), context, send);
        let (mut raw, mut unsaved) =
            writer.join().unwrap_or_else(|p| std::panic::resume_unwind(p))?;
        let layout = layout?;
        raw.copy_until(u64::MAX, &mut unsaved, store)?;
        store.write(|db| unsaved.save(db))?;
        Ok((layout, raw.hasher.finalize().to_string()))
    })
}

fn parse(
    file: &UsageFile,
    mut cutter: Cutter,
    context: &Context,
    send: impl Fn(Piece, u64) -> Result<()>,
) -> Result<Layout> {
    let mut sent = Ok(());
    let layout = reader::read_file(&file.path, context, |row, read| {
        if let Some(piece) = cutter.push(row) {
            sent = send(piece, read);
        }
        if sent.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    sent?;
    let layout = layout.map_err(|problem| Error::unreadable(&file.name(), &problem))?;
    cutter.rest().map_or(Ok(()), |piece| send(piece, 0))?;
    Ok(layout)
}

struct RawCopy {
    file: File,
    next: (Position, u64),
    hasher: blake3::Hasher,
    block: Vec<u8>,
}

impl RawCopy {
    fn open(file: &UsageFile, delivery: u32) -> Result<Self> {
        Ok(Self {
            file: File::open(&file.path).map_err(|problem| Error::file(&file.path, problem))?,
            next: (Position { delivery, row: 0 }, 1),
            hasher: blake3::Hasher::new(),
            block: Vec::with_capacity(RAW_BLOCK),
        })
    }

    fn copy_until(&mut self, offset: u64, unsaved: &mut Unsaved, store: &Store) -> Result<()> {
        while self.hasher.count() < offset {
            self.block.clear();
            if (&self.file).take(RAW_BLOCK as u64).read_to_end(&mut self.block)? == 0 {
                break;
            }
            self.hasher.update(&self.block);
            unsaved.add_raw(&mut self.next, &self.block)?;
            unsaved.save_if_full(store)?;
        }
        Ok(())
    }
}

/// Removes what was stored of files that were never read to their end.
pub fn clear_incomplete(db: &mut Db) -> Result<()> {
    let sql =
        "SELECT id FROM unfinished_imports JOIN deliveries ON id = delivery WHERE checksum IS NULL";
    for delivery in db.all::<u32>(sql, ())? {
        let Range { start, end } = events::span(delivery);
        for sql in [
            "DELETE FROM raw_blocks WHERE position >= $1 AND position < $2",
            "DELETE FROM event_blocks WHERE position >= $1 AND position < $2",
            "DELETE FROM rejections WHERE position >= $1 AND position < $2",
        ] {
            db.execute(sql, (start, end))?;
        }
        db.execute("DELETE FROM deliveries WHERE id = $1", delivery)?;
        db.execute("DELETE FROM unfinished_imports WHERE delivery = $1", delivery)?;
    }
    Ok(())
}
