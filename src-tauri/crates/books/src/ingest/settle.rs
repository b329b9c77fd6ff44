//! Gives each event of a delivery its outcome, by claiming its key.

use einmal_billing::Text;
use einmal_billing::calendar::Instant;
use einmal_billing::event::DEFAULT_SOURCE;
use einmal_billing::usage::Position;
use foldhash::{HashMap, HashSet};
use itertools::Itertools;
use roaring::RoaringBitmap;

use super::claim::{Adjustment, Admission, Claim};
use super::{Counts, Outcome, ReadOptions, RejectedRow, save_rejections};
use crate::audit::{self, Action};
use crate::events::{self, Records};
use crate::store::{Bulk, Db, Json, Packed};
use crate::{Caller, Result, decisions};

/// Sorted claims, and the first of each key bound for the insert.
pub struct Keys {
    claims: Vec<Claim>,
    bids: Bulk,
}

impl Keys {
    pub fn bind(delivery: u32, claims: Vec<Claim>) -> Result<Self> {
        let bids = leaders(&claims).filter(|claim| !claim.too_old);
        let rows = bids.map(|it| (it.id.as_str(), it.origin, it.checksum, it.position(delivery)));
        Ok(Self { bids: Bulk::of(rows)?, claims })
    }
}

fn leaders(claims: &[Claim]) -> impl Iterator<Item = &Claim> {
    claims.chunk_by(Claim::has_key_of).map(|same_key| &same_key[0])
}

/// The event that has a key.
#[derive(Clone, Copy)]
struct Holder {
    position: Position,
    checksum: u64,
}

#[derive(Default)]
struct SourceTally {
    counts: Counts,
    delay_sum: u64,
    delay_max: u32,
}

pub struct Settlement {
    delivery: u32,
    adjustments: Vec<Adjustment>,
    seen: u64,
    /// Rows come in the order of their keys, which suits a plain bit set.
    accepted: fixedbitset::FixedBitSet,
    /// Each with its original.
    repeats: Vec<(Position, u32)>,
    mismatches: Vec<(Position, u32)>,
    conflicts: Vec<(Position, u32)>,
    too_old: Vec<u32>,
    sources: HashMap<Text, SourceTally>,
}

impl Settlement {
    pub fn new(delivery: u32, adjustments: Vec<Adjustment>) -> Self {
        Self {
            delivery,
            adjustments,
            seen: 0,
            accepted: fixedbitset::FixedBitSet::new(),
            repeats: Vec::new(),
            mismatches: Vec::new(),
            conflicts: Vec::new(),
            too_old: Vec::new(),
            sources: HashMap::default(),
        }
    }

    pub fn seen(&self) -> u64 {
        self.seen
    }

    fn at(&self, row: u32) -> Position {
        Position { delivery: self.delivery, row }
    }

    fn tally(&mut self, source: &Text) -> &mut SourceTally {
        self.sources.entry(source.clone()).or_default()
    }

    /// Inserts first and looks only at what the unique constraint turned away. A key that holds
    /// its own position was claimed by this very import, before it was killed.
    pub fn claim(&mut self, db: &mut Db, mut keys: Keys) -> Result<()> {
        self.seen += keys.claims.len() as u64;
        if keys.claims.iter().any(|claim| claim.account_origin.is_some()) {
            keys = self.settle_account_keys(db, keys.claims)?;
        }
        let Keys { claims, bids } = keys;
        let inserted = db.execute_bulk("INSERT OR IGNORE INTO event_keys {rows}", bids)?;
        let all_new = inserted == leaders(&claims).count() as u64;
        let holders = if all_new {
            HashMap::default()
        } else {
            self.holders(db, leaders(&claims).map(|claim| (claim, claim.origin)))?
        };
        for same_key in claims.chunk_by(Claim::has_key_of) {
            let leader = &same_key[0];
            let own = Holder { position: self.at(leader.row), checksum: leader.checksum };
            let holder = holders.get(&leader.row).copied().or((!leader.too_old).then_some(own));
            same_key.iter().for_each(|claim| self.judge(claim, holder));
        }
        Ok(())
    }

    /// Settles the claims whose id has a key of its own in their account, and gives the rest.
    fn settle_account_keys(&mut self, db: &mut Db, mut claims: Vec<Claim>) -> Result<Keys> {
        let scoped = claims.iter().filter_map(|claim| Some((claim, claim.account_origin?)));
        let holders = self.holders(db, scoped)?;
        claims.retain(|claim| {
            holders.get(&claim.row).map(|holder| self.judge(claim, Some(*holder))).is_none()
        });
        Keys::bind(self.delivery, claims)
    }

    /// By the row of the claim. One that holds the key itself is left out.
    fn holders<'c>(
        &self,
        db: &mut Db,
        keys: impl Iterator<Item = (&'c Claim, i64)>,
    ) -> Result<HashMap<u32, Holder>> {
        let sql = "SELECT c.column3, position, checksum FROM ({rows}) AS c
                   CROSS JOIN event_keys ON event_id = c.column1 AND origin = c.column2
                   WHERE position <> c.column3";
        let rows = keys.map(|(claim, origin)| (claim.id.as_str(), origin, self.at(claim.row)));
        let found = db.all_for::<(Position, _, _), _>(sql, rows)?.into_iter();
        Ok(found.map(|(at, position, checksum)| (at.row, Holder { position, checksum })).collect())
    }

    fn judge(&mut self, claim: &Claim, holder: Option<Holder>) {
        match holder {
            Some(holder) if holder.position == self.at(claim.row) => {
                self.accepted.grow_and_insert(claim.row as usize);
                let tally = self.tally(&claim.source);
                tally.counts.accepted += 1;
                tally.counts.late += u64::from(claim.late);
                tally.delay_sum += u64::from(claim.delay);
                tally.delay_max = tally.delay_max.max(claim.delay);
            }
            Some(holder) if holder.checksum == claim.checksum => {
                self.repeats.push((holder.position, claim.row));
                self.tally(&claim.source).counts.repeats += 1;
            }
            Some(holder) if !claim.too_old => self.mismatches.push((holder.position, claim.row)),
            _ => {
                self.too_old.push(claim.row);
                self.tally(&claim.source).counts.rejected += 1;
            }
        }
    }

    /// Compares the events whose checksums differ. Most are conflicts.
    fn compare(&mut self, db: &mut Db, admission: &Admission, received_at: Instant) -> Result<()> {
        let confirmed = confirmed_versions(db)?;
        let mut rebid = admission.claims(received_at);
        let mut mismatches = std::mem::take(&mut self.mismatches);
        mismatches.sort_unstable_by_key(|(_, row)| *row);
        for mismatches in mismatches.chunks(100_000) {
            let both = mismatches.iter().flat_map(|&(holder, row)| [holder, self.at(row)]);
            let records = Records::load(db, both)?;
            let mut second_bids = Vec::new();
            for &(holder, row) in mismatches {
                let (first, event) = (records.event(holder)?, records.event(self.at(row))?);
                if let Some(origin) =
                    event.account_origin().filter(|_| event.account != first.account)
                {
                    let bid = rebid(row, event.clone());
                    second_bids.push(Claim {
                        origin: origin.cast_signed(),
                        account_origin: None,
                        ..bid
                    });
                } else if admission.setup.is_same_usage(first, event)
                    || confirmed.contains(&(holder, event.checksum()))
                {
                    self.repeats.push((holder, row));
                    self.tally(&event.source).counts.repeats += 1;
                } else {
                    self.conflicts.push((holder, row));
                    self.tally(&event.source).counts.conflicts += 1;
                }
            }
            self.claim_all(db, second_bids)?;
        }
        Ok(())
    }

    pub fn claim_all(&mut self, db: &mut Db, mut claims: Vec<Claim>) -> Result<()> {
        claims.sort_unstable_by(|a, b| a.order().cmp(&b.order()));
        for chunk in &claims.into_iter().chunks(Bulk::ROWS) {
            self.claim(db, Keys::bind(self.delivery, chunk.collect())?)?;
        }
        Ok(())
    }

    /// Makes the accepted events count, as a new batch.
    pub fn publish(mut self, db: &mut Db, admission: &Admission) -> Result<Published> {
        let sql = "SELECT name, received_at, options FROM deliveries WHERE id = $1";
        let (name, received_at, Json(options)) = db.one(sql, self.delivery)?;
        // A second bid, within the account, can meet a conflict in its turn.
        for _ in 0..2 {
            if !self.mismatches.is_empty() {
                self.compare(db, admission, received_at)?;
            }
        }
        self.conflicts.append(&mut self.mismatches);

        let accepted: RoaringBitmap = self.accepted.ones().map(|row| row as u32).collect();
        let adjustments = self.adjustments.iter().filter(|it| accepted.contains(it.row)).count();
        let batch: u64 = db.one(
            "INSERT INTO batches (delivery, accepted, events, adjustments) VALUES ($1, $2, $3, $4)
             RETURNING id",
            (self.delivery, Packed(&accepted), accepted.len(), adjustments),
        )?;

        self.repeats.sort_unstable();
        let blocks = self.repeats.chunk_by(|a, b| events::block_of(a.0) == events::block_of(b.0));
        let rows = blocks.map(|repeats| (events::block_of(repeats[0].0), batch, Packed(repeats)));
        db.execute_for("INSERT INTO repeats {rows}", rows)?;
        let rows = self.conflicts.iter().map(|&(original, row)| (original, self.at(row)));
        db.execute_for("INSERT OR IGNORE INTO conflicts {rows}", rows)?;
        self.save_adjustments(db, admission)?;
        self.reject_too_old(db)?;
        Ok(Published {
            day: admission.setup.calendar().day(received_at),
            name,
            options,
            settlement: self,
        })
    }

    fn save_adjustments(&mut self, db: &mut Db, admission: &Admission) -> Result<()> {
        let mut adjustments = std::mem::take(&mut self.adjustments);
        let conflicting: HashSet<u32> = self.conflicts.iter().map(|(_, row)| *row).collect();
        adjustments
            .retain(|it| self.accepted.contains(it.row as usize) || conflicting.contains(&it.row));
        let rows =
            adjustments.iter().map(|it| (self.at(it.row), it.id.as_str(), it.corrects.as_str()));
        db.execute_for("INSERT OR IGNORE INTO adjustments {rows}", rows)?;

        adjustments.retain(|it| admission.has_invoices() && !conflicting.contains(&it.row));
        let sql = "SELECT a.column1, position FROM ({rows}) AS a
                   CROSS JOIN event_keys ON event_id = a.column2";
        let names = adjustments.iter().enumerate().map(|(index, it)| (index, it.corrects.as_str()));
        let originals: Vec<(u32, Position)> = db.all_for(sql, names)?;
        let records = Records::load(db, originals.iter().map(|(_, at)| *at))?;
        let mut is_late = admission.lateness();
        let mut late = HashSet::default();
        for (index, at) in originals {
            let (source, original) = (&adjustments[index as usize].source, records.event(at)?);
            if original.source == *source && is_late(original) && late.insert(index) {
                self.tally(source).counts.late += 1;
            }
        }
        Ok(())
    }

    fn reject_too_old(&self, db: &mut Db) -> Result<()> {
        for rows in self.too_old.iter().copied().sorted_unstable().collect_vec().chunks(100_000) {
            let records = Records::load(db, rows.iter().map(|row| self.at(*row)))?;
            let rejected = rows.iter().map(|row| {
                let events::Record { line, event } = records.get(self.at(*row))?;
                let reason = format!(
                    "occurred_at {} is older than the reject_after of the metric {}",
                    event.occurred_at, event.metric
                );
                let (event_id, field) = (Some(event.id.to_string()), Some("occurred_at".into()));
                Ok((self.at(*row), RejectedRow { line: *line, event_id, field, reason }))
            });
            save_rejections(db, rejected.collect::<Result<Vec<_>>>()?)?;
        }
        Ok(())
    }
}

/// A delivery whose batch is written, and whose counts are not yet.
pub struct Published {
    settlement: Settlement,
    name: String,
    options: ReadOptions,
    day: einmal_billing::calendar::Day,
}

impl Published {
    /// For each of the first `rows` rows.
    pub fn outcomes(&self, rows: usize) -> Vec<Outcome> {
        let Settlement { accepted, repeats, conflicts, .. } = &self.settlement;
        let mut outcomes = vec![Outcome::Rejected; rows];
        accepted.ones().for_each(|row| outcomes[row] = Outcome::Accepted);
        repeats.iter().for_each(|(_, row)| outcomes[*row as usize] = Outcome::Repeat);
        conflicts.iter().for_each(|(_, row)| outcomes[*row as usize] = Outcome::Conflict);
        outcomes
    }

    /// Saves the counts by source. Rows that could not be read go to the file's main source.
    pub fn count(&mut self, db: &mut Db, rejected: u64) -> Result<Counts> {
        let settlement = &mut self.settlement;
        let unreadable = rejected - settlement.too_old.len() as u64;
        if unreadable > 0 {
            let main =
                settlement.sources.iter().max_by_key(|(name, it)| (it.counts.accepted, *name));
            let named = self.options.source.as_deref().unwrap_or(DEFAULT_SOURCE);
            let source = main.map_or(named.into(), |(name, _)| name.clone());
            settlement.tally(&source).counts.rejected += unreadable;
        }
        let mut total = Counts::default();
        let rows = settlement.sources.iter().map(|(source, tally)| {
            total += tally.counts;
            let Counts { accepted, repeats, conflicts, rejected, late } = tally.counts;
            let (sum, max) = (tally.delay_sum, tally.delay_max);
            (source.as_str(), self.day, accepted, repeats, conflicts, rejected, late, sum, max)
        });
        let sql = "INSERT INTO source_days {rows} ON CONFLICT (source, day) DO UPDATE SET
                     accepted = accepted + excluded.accepted, repeats = repeats + excluded.repeats,
                     conflicts = conflicts + excluded.conflicts, late = late + excluded.late,
                     rejected = rejected + excluded.rejected, delay_sum = delay_sum + excluded.delay_sum,
                     delay_max = MAX(delay_max, excluded.delay_max)";
        db.execute_for(sql, rows)?;
        let Counts { accepted, repeats, conflicts, rejected, late } = total;
        let row = (settlement.delivery, accepted, repeats, conflicts, rejected, late);
        db.execute("INSERT INTO outcomes VALUES ($1, $2, $3, $4, $5, $6)", row)?;
        Ok(total)
    }

    pub fn accepted(&self) -> u64 {
        self.settlement.accepted.count_ones(..) as u64
    }

    pub fn too_old(&self) -> usize {
        self.settlement.too_old.len()
    }

    /// Saves the counts of a file, and notes its import in the audit log.
    pub fn record(mut self, db: &mut Db, caller: &Caller) -> Result<Counts> {
        let span = events::span(self.settlement.delivery);
        let sql = "SELECT COUNT(*) FROM rejections WHERE position >= $1 AND position < $2";
        let rejected = db.one(sql, (span.start, span.end))?;
        let counts = self.count(db, rejected)?;
        let Counts { accepted, repeats, conflicts, rejected, .. } = counts;
        let detail = format!(
            "{}: {accepted} accepted, {repeats} repeats, {conflicts} conflicts, {rejected} rejected",
            self.name
        );
        let subject = format!("delivery_{}", self.settlement.delivery);
        audit::record(db, caller, [Action::new("import", subject).because(detail)])?;
        Ok(counts)
    }
}

/// The versions that a person let count in place of the first. Sent again, they are repeats.
fn confirmed_versions(db: &mut Db) -> Result<HashSet<(Position, u64)>> {
    let rulings = decisions::on_conflicts(db)?;
    let withdrawn = crate::usage::withdrawn(db)?;
    let cases =
        rulings.iter().filter(|ruling| ruling.is_confirmed()).flat_map(|ruling| &ruling.cases);
    let versions = cases.filter_map(|case| Some((case.kept, *case.others.last()?)));
    let versions = versions.filter(|(_, at)| !withdrawn.contains(&at.delivery)).collect_vec();
    let records = Records::load(db, versions.iter().map(|(_, at)| *at))?;
    versions.into_iter().map(|(first, at)| Ok((first, records.event(at)?.checksum()))).collect()
}
