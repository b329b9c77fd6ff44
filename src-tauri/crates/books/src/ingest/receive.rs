//! Small deliveries, such as HTTP requests: many in one transaction, each answered by row.

use einmal_billing::calendar::Instant;
use einmal_billing::usage::Position;
use einmal_formats::events::Row;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::claim::{Adjustment, Admission, Claim};
use super::settle::Settlement;
use super::stage::{Cutter, Piece, RAW_BLOCK, Unsaved};
use super::{Counts, ReadOptions, rejections};
use crate::audit::{self, Action};
use crate::store::{Db, Json};
use crate::{Books, Caller, Result};

pub struct Request {
    /// Where it came from, such as the endpoint.
    pub name: String,
    /// As the audit log names the sender.
    pub actor: String,
    pub body: Vec<u8>,
    pub options: ReadOptions,
    /// The body as read.
    pub rows: Vec<Row>,
    /// The sender's key for this request. Rows without an id get theirs from it.
    pub key: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Accepted,
    Repeat,
    Conflict,
    Rejected,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct RowOutcome {
    pub event_id: Option<String>,
    pub outcome: Outcome,
    /// Why it was rejected.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub reason: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, TS)]
pub struct Receipt {
    pub delivery: u32,
    #[serde(flatten)]
    pub counts: Counts,
    pub results: Vec<RowOutcome>,
}

impl Books {
    /// Each request comes with its arrival. The audit log gets one entry for them all.
    pub(super) fn receive_group(
        &self,
        db: &mut Db,
        caller: &Caller,
        requests: Vec<(Instant, Request)>,
    ) -> Result<Vec<Receipt>> {
        let admission = self.admission(db)?;
        let receipts = receive_all(db, &admission, requests)?;
        if let (Some(first), Some(last)) = (receipts.first(), receipts.last()) {
            let action = Action::new("receive", format!("delivery_{}", first.delivery));
            audit::record(db, caller, [action.because(format!("to delivery_{}", last.delivery))])?;
        }
        Ok(receipts)
    }

    /// Reads the key table once, in order. Otherwise each of the first requests' events would wait
    /// for a page of its own from the disk.
    pub fn warm_up(&self) -> Result<()> {
        self.store.read(|db| db.one::<u64>("SELECT COUNT(*) FROM event_keys", ()).map(drop))
    }

    /// The events that wait for [`Books::catch_up`]. A delivery that brought none counts as one.
    pub fn backlog(&self) -> Result<u64> {
        // An import catches up at its end, and doing so beside it would double the work.
        if self.store.try_import_lock()?.is_none() {
            return Ok(0);
        }
        let sql = "SELECT CAST(COALESCE(SUM(MAX(events, 1)), 0) AS BIGINT) FROM batches
                   WHERE id > (SELECT batch FROM folded)";
        self.store.read(|db| db.one(sql, ()))
    }
}

pub(crate) fn receive(
    db: &mut Db,
    caller: &Caller,
    admission: &Admission,
    request: Request,
) -> Result<Receipt> {
    Ok(receive_all(db, admission, vec![(caller.now, request)])?.remove(0))
}

/// Stores all requests with the same few statements, and then settles them in their order.
fn receive_all(
    db: &mut Db,
    admission: &Admission,
    requests: Vec<(Instant, Request)>,
) -> Result<Vec<Receipt>> {
    let first: u32 = db.one("SELECT COALESCE(MAX(id), 0) + 1 FROM deliveries", ())?;
    let deliveries = (first..).zip(&requests).map(|(id, (at, request))| {
        let Request { name, actor, body, options, .. } = request;
        (id, false, name, *at, actor, Json(options), body.len(), blake3::hash(body).to_string())
    });
    let sql =
        "INSERT INTO deliveries (id, is_file, name, received_at, actor, options, bytes, checksum)
               {rows}";
    db.execute_for(sql, deliveries)?;

    let mut unsaved = Unsaved::default();
    let staged = (first..)
        .zip(requests)
        .map(|(delivery, (at, request))| Staged::of(delivery, at, request, admission, &mut unsaved))
        .collect::<Result<Vec<_>>>()?;
    unsaved.save(db)?;
    staged.into_iter().map(|staged| staged.settle(db, admission)).collect()
}

/// A request that is cut into blocks, and whose keys are not yet claimed.
#[derive(Default)]
struct Staged {
    delivery: u32,
    /// By row. One that could not be read has none.
    ids: Vec<Option<String>>,
    claims: Vec<Claim>,
    adjustments: Vec<Adjustment>,
}

impl Staged {
    fn of(
        delivery: u32,
        received_at: Instant,
        Request { body, rows, key, .. }: Request,
        admission: &Admission,
        unsaved: &mut Unsaved,
    ) -> Result<Self> {
        let mut next = (Position { delivery, row: 0 }, 1);
        body.chunks(RAW_BLOCK).try_for_each(|bytes| unsaved.add_raw(&mut next, bytes))?;
        let mut cutter = Cutter::new(delivery, received_at, key);
        let mut pieces: Vec<Piece> = rows.into_iter().filter_map(|row| cutter.push(row)).collect();
        pieces.extend(cutter.rest());

        let mut claim = admission.claims(received_at);
        let mut staged = Self { delivery, ..Self::default() };
        for Piece { first, rows, rejected } in pieces {
            unsaved.add_events(first, &postcard::to_stdvec(&rows)?, rejected)?;
            for (row, record) in (first.row..).zip(rows) {
                staged.ids.push(record.as_ref().map(|record| record.event.id.to_string()));
                if let Some(record) = record {
                    staged.adjustments.extend(Adjustment::of(row, &record.event));
                    staged.claims.push(claim(row, record.event));
                }
            }
        }
        Ok(staged)
    }

    fn settle(self, db: &mut Db, admission: &Admission) -> Result<Receipt> {
        let Self { delivery, ids, claims, adjustments } = self;
        let unreadable = ids.len() - claims.len();
        let mut settlement = Settlement::new(delivery, adjustments);
        settlement.claim_all(db, claims)?;
        let mut published = settlement.publish(db, admission)?;
        let rejected = unreadable + published.too_old();
        let counts = published.count(db, rejected as u64)?;

        let reasons = if rejected > 0 { rejections(db, delivery, rejected)? } else { vec![] };
        let mut reasons = reasons.into_iter();
        let results = published.outcomes(ids.len()).into_iter().zip(ids).map(|(outcome, id)| {
            let (event_id, reason) = match outcome {
                Outcome::Rejected => {
                    reasons.next().map_or((id, None), |row| (row.event_id, Some(row.reason)))
                }
                _ => (id, None),
            };
            RowOutcome { event_id, outcome, reason }
        });
        Ok(Receipt { delivery, counts, results: results.collect() })
    }
}
