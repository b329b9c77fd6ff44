//! Compares the stored records with each other and with the audit log.

use std::collections::BTreeMap;

use einmal_billing::calendar::{Day, Instant, Period};
use einmal_billing::document::Issued;
use einmal_billing::money::Money;
use einmal_billing::numbering::NumberRange;
use einmal_billing::posting::Posting;
use einmal_billing::setup::Setup;
use einmal_billing::unit::UnitKey;
use foldhash::HashMap;
use itertools::Itertools;
use rayon::prelude::*;

use super::Check;
use crate::store::{Db, Json, blob};
use crate::{Result, audit, finalize, setup};

/// Every accepted event has its key, and stands in the usage that runs read.
pub fn events(db: &mut Db) -> Result<Check> {
    let (accepted, keys, unfinished): (u64, u64, bool) = db.one(
        "SELECT (SELECT CAST(COALESCE(SUM(events), 0) AS BIGINT) FROM batches
                 WHERE delivery NOT IN (SELECT delivery FROM withdrawals)),
                (SELECT COUNT(*) FROM event_keys), (SELECT COUNT(*) FROM unfinished_imports)",
        (),
    )?;
    let (folded, cached, under_way): (u64, u64, bool) = db.one(
        "SELECT (SELECT CAST(COALESCE(SUM(events - adjustments), 0) AS BIGINT) FROM batches
                 WHERE id <= (SELECT batch FROM folded)),
                (SELECT CAST(COALESCE(SUM(events), 0) AS BIGINT) FROM usage_blocks),
                (SELECT next_row FROM folded)",
        (),
    )?;
    let mut findings = Vec::new();
    // An import that is under way has claimed keys for events that do not count yet.
    if keys < accepted || keys > accepted && !unfinished {
        findings.push(format!("{accepted} events were accepted, but {keys} keys are on file."));
        findings.extend(deliveries_at_fault(db)?);
    }
    if cached < folded || cached > folded && !under_way {
        findings.push(format!("{folded} events are to be billed, but runs see {cached}."));
    }
    Ok(Check::new("event_keys", "Every accepted event has its key, and is seen by runs", findings))
}

fn deliveries_at_fault(db: &mut Db) -> Result<impl Iterator<Item = String> + use<>> {
    let sql = "SELECT id, name, CAST(SUM(events) AS BIGINT), CAST(SUM(keys) AS BIGINT)
               FROM (SELECT delivery, events, 0 AS keys FROM batches
                     WHERE delivery NOT IN (SELECT delivery FROM withdrawals)
                     UNION ALL SELECT position >> 32, 0, COUNT(*) FROM event_keys GROUP BY 1) AS counted
               JOIN deliveries ON id = delivery
               WHERE id NOT IN (SELECT delivery FROM unfinished_imports)
               GROUP BY id, name HAVING SUM(events) <> SUM(keys) ORDER BY id";
    let rows = db.all::<(u32, String, u64, u64)>(sql, ())?.into_iter();
    Ok(rows.map(|(id, name, events, keys)| {
        format!("Delivery {id} ({name}) has {keys} of its {events} keys.")
    }))
}

/// Number and body, and the period, customer and net that it is filed under.
type DocumentRow = (String, String, Period, String, Money);

/// Documents against their postings and charges, and against what the audit log holds of them.
pub fn documents(db: &mut Db, setup: &Setup, period: Option<Period>) -> Result<[Check; 3]> {
    let sql =
        "SELECT p.number, p.month, p.body FROM postings p LEFT JOIN documents d USING (number)
               WHERE $1 IS NULL OR d.period = $1 OR p.month = $1 ORDER BY key";
    let mut postings = BTreeMap::<String, Vec<(Period, Posting)>>::new();
    for (number, month, Json(posting)) in db.all(sql, period)? {
        postings.entry(number).or_default().push((month, posting));
    }
    let sql = "SELECT number, body, period, customer, net FROM documents
               WHERE $1 IS NULL OR period = $1 OR number IN (SELECT number FROM postings WHERE month = $1)
               ORDER BY place";
    let documents = db.all::<DocumentRow>(sql, period)?;
    let sql = "SELECT number, unit, net FROM charges WHERE number IN ({rows})";
    let charges =
        db.all_for::<(String, UnitKey, Money), _>(sql, documents.iter().map(|it| &it.0))?;
    let mut charges =
        charges.into_iter().map(|(number, unit, net)| (number, (unit, net))).into_group_map();

    let mut altered = altered(db, &documents)?;
    let (mut unposted, mut doubled) = (Vec::new(), Vec::new());
    for (number, body, filed_in, customer, net) in documents {
        let issued: Issued = serde_json::from_str(&body)?;
        let it = &issued.document;
        if (filed_in, &customer, net)
            != (it.period, &it.customer, it.kind.signed(it.net_in_euros()))
        {
            altered.push(format!("{number} is filed under another period, customer or amount."));
        }
        let charged = charges.remove(&number).into_iter().flatten().sorted();
        if charged.ne(issued.document.charges().into_iter().sorted()) {
            altered.push(format!("The charges of {number} differ from its lines."));
        }
        let posted = postings.remove(&number).unwrap_or_default();
        let due = Posting::of(&issued, setup.accounts());
        let gross: Money = posted.iter().map(|(_, posting)| posting.gross()).sum();
        if posted.len() > due.len() {
            doubled.push(format!(
                "{number} has {} postings, and needs {}.",
                posted.len(),
                due.len()
            ));
        }
        if posted.into_iter().ne(due.into_iter().map(|it| (Period::of(it.booked_on), it))) {
            let owed = issued
                .document
                .kind
                .signed(issued.document.net_in_euros() + issued.document.tax_in_euros());
            unposted.push(format!(
                "The postings of {number} differ from it: {gross} is posted for {owed}."
            ));
        }
    }
    unposted
        .extend(postings.keys().map(|number| format!("{number} is posted, but is no document.")));

    let sql = "SELECT at, actor, attempt, existing FROM prevented ORDER BY id DESC";
    let prevented = db.all::<(Instant, String, String, String)>(sql, ())?.into_iter();
    let prevented = prevented.map(|(at, actor, attempt, existing)| {
        format!(
            "{}: a second {attempt} by {actor} was stopped by {existing}.",
            at.format("%F %R UTC")
        )
    });
    Ok([
        Check::new("documents_intact", "Every document is as it was issued", altered),
        Check::new("document_postings", "Every document is posted, to the cent", unposted),
        Check::new("repeated_postings", "Nothing is posted twice", doubled)
            .noting(prevented.collect()),
    ])
}

/// Compares each document and its files with the digests in the audit log.
fn altered(db: &mut Db, documents: &[DocumentRow]) -> Result<Vec<String>> {
    let mut findings = Vec::new();
    for chunk in documents.chunks(1024) {
        let numbers = || chunk.iter().map(|(number, ..)| number);
        let sql = "SELECT number, format, data FROM einvoices WHERE number IN ({rows})";
        let files = db.all_for::<(String, String, Vec<u8>), _>(sql, numbers())?;
        let files: HashMap<_, _> =
            files.iter().map(|(number, format, data)| ((number, format.as_str()), data)).collect();
        let sql = "SELECT subject, action, digest FROM audit_log WHERE subject IN ({rows})";
        let seals = db.all_for::<(String, String, String), _>(sql, numbers())?;
        let seals: HashMap<_, _> = seals
            .iter()
            .map(|(number, action, digest)| ((number, action.as_str()), digest))
            .collect();
        let is_intact = |(number, body, ..): &DocumentRow| {
            let file =
                |format| files.get(&(number, format)).and_then(|data| blob::decompress(data).ok());
            let xml =
                file("ubl").zip(file("cii")).map(|(ubl, cii)| finalize::seal(body, &ubl, &cii));
            let pdf = file("pdf").map(|pdf| audit::digest([pdf.as_slice()]));
            let sealed = |action| seals.get(&(number, action)).copied();
            xml.is_some() && xml.as_ref() == sealed("issue") && pdf.as_ref() == sealed("render")
        };
        let changed = chunk.par_iter().filter(|document| !is_intact(document));
        findings.par_extend(
            changed
                .map(|(number, ..)| format!("{number} or its e-invoice is not as it was issued.")),
        );
    }
    Ok(findings)
}

pub fn numbers(db: &mut Db) -> Result<Check> {
    let sql = "SELECT number_range, sequence, number, issued_on FROM documents ORDER BY number_range, sequence";
    let mut last = HashMap::<String, (u32, Day)>::default();
    let mut findings = Vec::new();
    for (range, sequence, number, day) in db.all::<(String, u32, String, Day)>(sql, ())? {
        let (before, day_before) =
            last.insert(range.clone(), (sequence, day)).unwrap_or((sequence - 1, day));
        let range = NumberRange::like(&range, &number);
        if sequence != before + 1 {
            findings.push(format!("{} is missing before {number}.", range.number(before + 1)));
        }
        if day < day_before {
            findings.push(format!("{number} is dated before {}.", range.number(before)));
        }
    }
    // The first and last of a range leave no gap behind, but the audit log remembers them.
    let sql =
        "SELECT subject FROM audit_log WHERE action = 'issue' EXCEPT SELECT number FROM documents";
    findings.extend(
        db.all::<String>(sql, ())?
            .iter()
            .map(|number| format!("{number} was issued, and is gone.")),
    );
    Ok(Check::new("number_gaps", "Numbers have no gaps", findings))
}

pub fn audit_log(db: &mut Db) -> Result<Check> {
    const PAGE: u32 = 50_000;
    let mut sealed = BTreeMap::<(String, String), String>::new();
    for (key, body) in db.all::<(String, String)>("SELECT key, body FROM decisions", ())? {
        sealed.insert(("decide".into(), key), audit::digest([body.as_bytes()]));
    }
    for revision in db.all::<u64>("SELECT DISTINCT revision FROM setup_entries", ())? {
        sealed
            .insert(("setup".into(), revision.to_string()), setup::revision_digest(db, revision)?);
    }

    let mut findings = Vec::new();
    let last: u64 = db.one("SELECT COALESCE(MAX(id), 0) FROM audit_log", ())?;
    let mut previous = String::new();
    for after in (0..last).step_by(PAGE as usize) {
        for entry in audit::entries(db, after, after + u64::from(PAGE) + 1, PAGE)?.into_iter().rev()
        {
            if entry.hash != entry.hash_after(&previous) {
                findings.push(format!(
                    "The chain breaks at entry {}: it or the one before was changed.",
                    entry.id
                ));
            }
            previous = entry.hash;
            let record = (entry.action, entry.subject);
            if matches!(record.0.as_str(), "decide" | "setup")
                && sealed.remove(&record) != Some(entry.digest)
            {
                findings.push(format!(
                    "The record of entry {} ({} {}) was changed.",
                    entry.id, record.0, record.1
                ));
            }
        }
    }
    findings.extend(
        sealed.keys().map(|(action, subject)| format!("The log lacks {action} {subject}.")),
    );
    Ok(Check::new("audit_log", "The audit log is unbroken", findings))
}
