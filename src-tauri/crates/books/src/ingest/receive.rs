//! Small deliveries, such as HTTP requests: many in one transaction, each answered by row.

use einmal_billing::usage::Position;
use einmal_formats::events::Row;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::claim::{Adjustment, Admission};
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
    /// Answers once all of them are on disk.
    pub fn receive(&self, caller: &Caller, requests: Vec<Request>) -> Result<Vec<Receipt>> {
        self.store.write(|db| {
            let admission = self.admission(db)?;
            let receipts = requests.into_iter().map(|it| receive(db, caller, &admission, it));
            let receipts = receipts.collect::<Result<Vec<_>>>()?;
            if let (Some(first), Some(last)) = (receipts.first(), receipts.last()) {
                let action = Action::new("receive", format!("delivery_{}", first.delivery));
                audit::record(
                    db,
                    caller,
                    [action.because(format!("to delivery_{}", last.delivery))],
                )?;
            }
            Ok(receipts)
        })
    }
}

pub(super) fn receive(
    db: &mut Db,
    caller: &Caller,
    admission: &Admission,
    request: Request,
) -> Result<Receipt> {
    let Request { name, actor, body, options, rows, key } = request;
    let checksum = blake3::hash(&body).to_string();
    let delivery = db.one(
        "INSERT INTO deliveries (is_file, name, received_at, actor, options, bytes, checksum)
         VALUES (0, $1, $2, $3, $4, $5, $6) RETURNING id",
        (name, caller.now, actor, Json(options), body.len(), checksum),
    )?;
    let mut unsaved = Unsaved::default();
    for (row, bytes) in (0..).zip(body.chunks(RAW_BLOCK)) {
        unsaved.add_raw(Position { delivery, row }, bytes)?;
    }

    let mut cutter = Cutter::new(delivery, caller.now, key);
    let mut pieces: Vec<Piece> = rows.into_iter().filter_map(|row| cutter.push(row)).collect();
    pieces.extend(cutter.rest());
    let mut claim = admission.claims(caller.now);
    let (mut ids, mut claims, mut adjustments) = (Vec::new(), Vec::new(), Vec::new());
    for Piece { first, rows, rejected } in pieces {
        unsaved.add_events(first, &postcard::to_stdvec(&rows)?, rejected)?;
        for (row, record) in (first.row..).zip(rows) {
            ids.push(record.as_ref().map(|record| record.event.id.to_string()));
            adjustments
                .extend(record.as_ref().and_then(|record| Adjustment::of(row, &record.event)));
            claims.extend(record.map(|record| claim(row, record.event)));
        }
    }
    unsaved.save(db)?;

    let unreadable = ids.len() - claims.len();
    let mut settlement = Settlement::new(delivery, adjustments);
    settlement.claim_all(db, claims)?;
    let mut published = settlement.publish(db, admission)?;
    let rejected = unreadable + published.too_old();
    let counts = published.count(db, rejected as u64)?;

    let mut reasons =
        if rejected > 0 { rejections(db, delivery, rejected)? } else { vec![] }.into_iter();
    let results =
        published.outcomes(ids.len()).into_iter().zip(ids).map(
            |(outcome, event_id)| match (outcome == Outcome::Rejected)
                .then(|| reasons.next())
                .flatten()
            {
                Some(row) => {
                    RowOutcome { event_id: row.event_id, outcome, reason: Some(row.reason) }
                }
                None => RowOutcome { event_id, outcome, reason: None },
            },
        );
    Ok(Receipt { delivery, counts, results: results.collect() })
}
