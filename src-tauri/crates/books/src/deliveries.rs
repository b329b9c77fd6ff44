//! What came in: the deliveries, their rejected rows, and the story of one event.

use std::io::Write;
use std::path::{Path, PathBuf};

use einmal_billing::calendar::Instant;
use einmal_billing::usage::Position;
use einmal_formats::events::{self as reader, Extract};
use itertools::Itertools;
use serde::Serialize;
use ts_rs::TS;

use crate::error::{Code, Error, Result};
use crate::events::{self, EventView, Record, Records};
use crate::ingest::{self, Counts, RejectedRow};
use crate::store::{Db, Json, blob};
use crate::{Books, usage};

/// An event's page lists this many of its repeats: the first ones.
const REPEATS_SHOWN: usize = 1000;

#[derive(Clone, Debug, Serialize, TS)]
pub struct Delivery {
    pub id: u32,
    pub name: String,
    pub received_at: Instant,
    pub actor: String,
    pub bytes: u64,
    /// BLAKE3, of the bytes as received.
    pub checksum: String,
    #[serde(flatten)]
    pub counts: Counts,
    /// The reason, if it was withdrawn.
    pub withdrawn: Option<String>,
}

#[derive(Clone, Debug, Serialize, TS)]
pub struct EventStory {
    /// As it was first accepted.
    pub event: EventView,
    pub repeat_count: usize,
    pub repeats: Vec<EventView>,
    /// Other versions under the same key.
    pub conflicts: Vec<EventView>,
    pub adjustments: Vec<EventView>,
}

impl Books {
    /// The newest before the given one, the newest first. Requests can be left out.
    pub fn deliveries(
        &self,
        before: Option<u32>,
        files_only: bool,
        limit: u32,
    ) -> Result<Vec<Delivery>> {
        // The files are few among the requests, and have an index of their own.
        let sql = "SELECT d.id, name, received_at, d.actor, bytes, checksum, reason
                   FROM deliveries d LEFT JOIN withdrawals ON delivery = d.id
                   WHERE d.id IN (SELECT id FROM deliveries WHERE is_file = 1 AND id < $1
                                  UNION SELECT * FROM (SELECT id FROM deliveries WHERE $2 = 0 AND id < $1
                                                       ORDER BY id DESC LIMIT $3) AS newest
                                  EXCEPT SELECT delivery FROM unfinished_imports)
                   ORDER BY d.id DESC LIMIT $3";
        self.store.read(|db| {
            let rows = db.all(sql, (before.unwrap_or(u32::MAX), files_only, limit))?.into_iter();
            rows.map(|(id, name, received_at, actor, bytes, checksum, withdrawn)| {
                Ok(Delivery {
                    id,
                    name,
                    received_at,
                    actor,
                    bytes,
                    checksum,
                    counts: counts(db, id)?,
                    withdrawn,
                })
            })
            .collect()
        })
    }

    pub fn rejections(&self, delivery: u32, limit: usize) -> Result<Vec<RejectedRow>> {
        self.store.read(|db| ingest::rejections(db, delivery, limit))
    }

    /// Writes the rejected rows as their sender wrote them, to be mended and imported again.
    pub fn save_rejected_rows(&self, delivery: u32, folder: &Path) -> Result<PathBuf> {
        let span = events::span(delivery);
        let sql = "SELECT position FROM rejections WHERE position >= $1 AND position < $2 ORDER BY position";
        let rejected: Vec<Position> = self.store.read(|db| db.all(sql, (span.start, span.end)))?;
        if rejected.is_empty() {
            return Err(Error::new(
                Code::NotFound,
                format!("Delivery {delivery} has no rejected rows."),
            ));
        }
        let Extract { extension, text } =
            self.extract(delivery, &rejected.iter().map(|at| at.row).collect_vec())?;
        std::fs::create_dir_all(folder).map_err(|problem| Error::file(folder, problem))?;
        // Never over an earlier copy, which may have been mended since.
        let names = (1..).map(|n| if n == 1 { String::new() } else { format!("-{n}") });
        let mut paths =
            names.map(|nth| folder.join(format!("rejected-{delivery}{nth}.{extension}")));
        let path = paths.find(|path| !path.exists()).unwrap_or_default();
        // With the mark, Excel reads the table as UTF-8.
        let mark = if extension == "csv" { "\u{feff}" } else { "" };
        std::fs::write(&path, format!("{mark}{text}"))
            .map_err(|problem| Error::file(&path, problem))?;
        Ok(path)
    }

    /// One for each source and sub-account that has the id.
    pub fn event(&self, id: &str) -> Result<Vec<EventStory>> {
        self.store.read(|db| {
            let positions = events::with_id(db, id)?;
            if positions.is_empty() {
                return Err(Error::not_found("event", id));
            }
            let withdrawn = usage::withdrawn(db)?;
            let stories = EventView::load(db, &positions)?.into_iter().map(|event| {
                let repeats = events::repeats(db, &[event.position])?;
                let shown = repeats.iter().map(|(_, at)| *at).take(REPEATS_SHOWN).collect_vec();
                let conflicts =
                    db.all("SELECT position FROM conflicts WHERE original = $1", event.position)?;
                let mut naming: Vec<Position> =
                    db.all("SELECT position FROM adjustments WHERE corrects = $1", id)?;
                naming.retain(|at| !withdrawn.contains(&at.delivery));
                let mut adjustments = EventView::load(db, &naming)?;
                adjustments.retain(|adjustment| adjustment.source == event.source);
                Ok(EventStory {
                    repeat_count: repeats.len(),
                    repeats: EventView::load(db, &shown)?,
                    conflicts: EventView::load(db, &conflicts)?,
                    adjustments,
                    event,
                })
            });
            stories.collect()
        })
    }

    /// The row as its sender wrote it; in all but a large file, a table's comes with its header.
    pub fn raw_payload(&self, at: Position) -> Result<String> {
        let line = self.store.read(|db| line_of_large_file(db, at))?;
        line.map_or_else(|| Ok(self.extract(at.delivery, &[at.row])?.text), Ok)
    }

    /// Reads the stored bytes again, for showing only.
    fn extract(&self, delivery: u32, rows: &[u32]) -> Result<Extract> {
        let mut copy = tempfile::NamedTempFile::new_in(self.store.folder())?;
        let (name, is_file, context) = self.store.read(|db| {
            let sql = "SELECT name, is_file, received_at, options FROM deliveries WHERE id = $1";
            let found = db.optional::<(String, bool, _, _)>(sql, delivery)?;
            let (name, is_file, received_at, Json(options)) = found.ok_or_else(|| Error::not_found("delivery", delivery))?;
            let (mut next, end) = (events::span(delivery).start, events::span(delivery).end);
            let sql = "SELECT data FROM raw_blocks WHERE position >= $1 AND position < $2 ORDER BY position LIMIT 64";
            while let blocks @ [_, ..] = &db.all::<Vec<u8>>(sql, (next, end))?[..] {
                blocks.iter().try_for_each(|block| Ok::<_, Error>(copy.write_all(&blob::decompress(block)?)?))?;
                next.row += blocks.len() as u32;
            }
            Ok((name, is_file, ingest::context(&*self.setup(db)?, received_at, options)))
        })?;
        match reader::extract(copy.path(), &context, rows) {
            Ok(extract) => Ok(extract),
            // A form is one event, and no file format.
            Err(_) if !is_file => {
                let text = String::from_utf8_lossy(&std::fs::read(copy.path())?).into_owned();
                Ok(Extract { extension: "txt", text })
            }
            Err(problem) => Err(Error::unreadable(&name, &problem)),
        }
    }
}

/// Spares reading gigabytes again, where the event plainly stands on one line of text.
fn line_of_large_file(db: &mut Db, at: Position) -> Result<Option<String>> {
    const LARGE: u64 = 8 << 20;
    if db.optional::<u64>("SELECT bytes FROM deliveries WHERE id = $1", at.delivery)? < Some(LARGE)
    {
        return Ok(None);
    }
    let (records, span) = (Records::load(db, [at])?, events::span(at.delivery));
    let Record { line, event } = records.get(at)?;
    let sql = "SELECT line, data FROM raw_blocks WHERE position < $2 AND position >= COALESCE(
                 (SELECT MAX(position) FROM raw_blocks WHERE position >= $1 AND position < $2 AND line < $3), $1)
               ORDER BY position LIMIT 2";
    let blocks: Vec<(u64, Vec<u8>)> = db.all(sql, (span.start, span.end, *line))?;
    let bytes =
        blocks.iter().map(|(_, data)| blob::decompress(data)).collect::<Result<Vec<_>>>()?.concat();
    let skipped = blocks.first().map_or(0, |(first, _)| line.saturating_sub(*first));
    let text = bytes
        .split(|byte| *byte == b'\n')
        .nth(skipped as usize)
        .and_then(|it| str::from_utf8(it).ok());
    let is_whole = |text: &&str| {
        let is_balanced = text.matches('"').count().is_multiple_of(2)
            && text.matches('{').count() == text.matches('}').count();
        text.len() <= reader::MAX_ROW && is_balanced && text.contains(event.account.as_str())
    };
    Ok(text.filter(is_whole).map(|text| format!("{}\n", text.trim_end())))
}

fn counts(db: &mut Db, delivery: u32) -> Result<Counts> {
    let sql =
        "SELECT accepted, repeats, conflicts, rejected, late FROM outcomes WHERE delivery = $1";
    let (accepted, repeats, conflicts, rejected, late) = db.one(sql, delivery)?;
    Ok(Counts { accepted, repeats, conflicts, rejected, late })
}
