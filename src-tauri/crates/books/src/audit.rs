//! The audit log: who did what, when and why, in a chain of hashes.

use einmal_billing::calendar::Instant;
use serde::Serialize;
use ts_rs::TS;

use crate::store::Db;
use crate::{Books, Caller, Result};

#[derive(Clone, Debug, Serialize, TS)]
pub struct AuditEntry {
    pub id: u64,
    pub at: Instant,
    pub actor: String,
    pub action: String,
    pub subject: String,
    pub detail: String,
    /// Of the record that the action added, if a check compares the two.
    pub digest: String,
    pub hash: String,
}

impl AuditEntry {
    pub(crate) fn hash_after(&self, previous: &str) -> String {
        let (id, at) = (self.id.to_string(), self.at.timestamp_millis().to_string());
        let Self { actor, action, subject, detail, digest: record, .. } = self;
        digest([previous, &id, &at, actor, action, subject, detail, record].map(str::as_bytes))
    }
}

pub(crate) fn digest<'a>(parts: impl IntoIterator<Item = &'a [u8]>) -> String {
    let mut hasher = blake3::Hasher::new();
    for part in parts {
        hasher.update(&(part.len() as u64).to_le_bytes()).update(part);
    }
    hasher.finalize().to_string()
}

pub(crate) struct Action {
    action: String,
    subject: String,
    detail: String,
    digest: String,
}

impl Action {
    pub fn new(action: impl Into<String>, subject: impl ToString) -> Self {
        let (action, subject) = (action.into(), subject.to_string());
        Self { action, subject, detail: String::new(), digest: String::new() }
    }

    pub fn because(self, detail: impl Into<String>) -> Self {
        Self { detail: detail.into(), ..self }
    }

    pub fn sealing(self, digest: String) -> Self {
        Self { digest, ..self }
    }
}

pub(crate) fn record(
    db: &mut Db,
    caller: &Caller,
    actions: impl IntoIterator<Item = Action>,
) -> Result<()> {
    let last = db.optional("SELECT id, hash FROM audit_log ORDER BY id DESC LIMIT 1", ())?;
    let (mut id, mut hash): (u64, String) = last.unwrap_or_default();
    let rows = actions.into_iter().map(|Action { action, subject, detail, digest }| {
        id += 1;
        let (at, actor) = (caller.now, caller.actor.clone());
        let it = AuditEntry { id, at, actor, action, subject, detail, digest, hash: String::new() };
        hash = it.hash_after(&hash);
        (id, at, it.actor, it.action, it.subject, it.detail, it.digest, hash.clone())
    });
    db.execute_for("INSERT INTO audit_log {rows}", rows).map(drop)
}

/// Notes an attempt to do a thing twice, with the record that stopped it.
pub(crate) fn prevented(db: &mut Db, caller: &Caller, attempt: &str, existing: &str) -> Result<()> {
    let sql = "INSERT INTO prevented (at, actor, attempt, existing) VALUES ($1, $2, $3, $4)";
    db.execute(sql, (caller.now, &caller.actor, attempt, existing)).map(drop)
}

/// The entries after one id and before another, the newest first if there are too many.
pub(crate) fn entries(db: &mut Db, after: u64, before: u64, limit: u32) -> Result<Vec<AuditEntry>> {
    let sql = "SELECT id, at, actor, action, subject, detail, digest, hash FROM audit_log
               WHERE id > $1 AND id < $2 ORDER BY id DESC LIMIT $3";
    let rows = db.all(sql, (after, before, limit))?.into_iter();
    let entries = rows.map(|(id, at, actor, action, subject, detail, digest, hash)| AuditEntry {
        id,
        at,
        actor,
        action,
        subject,
        detail,
        digest,
        hash,
    });
    Ok(entries.collect())
}

impl Books {
    /// The newest entries before the given one, the newest first.
    pub fn audit_log(&self, before: Option<u64>, limit: u32) -> Result<Vec<AuditEntry>> {
        self.store.read(|db| entries(db, 0, before.unwrap_or(i64::MAX as u64), limit))
    }
}
