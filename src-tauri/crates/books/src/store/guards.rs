//! Triggers by which the database itself refuses to change a record.

const ALWAYS: &str = "1";

/// A file that was never read to its end is cleared away; nothing of it has counted.
const UNLESS_INCOMPLETE: &str = "NOT EXISTS (SELECT 1 FROM deliveries
    WHERE id = OLD.position >> 32 AND checksum IS NULL)";

/// Each table of records, with the conditions under which an update and a delete are refused.
const RECORDS: &[(&str, &str, &str)] = &[
    ("setup_entries", ALWAYS, ALWAYS),
    ("images", ALWAYS, ALWAYS),
    ("deliveries", "OLD.checksum IS NOT NULL", "OLD.checksum IS NOT NULL"),
    ("raw_blocks", ALWAYS, UNLESS_INCOMPLETE),
    ("event_blocks", ALWAYS, UNLESS_INCOMPLETE),
    ("rejections", ALWAYS, UNLESS_INCOMPLETE),
    // A withdrawn file keeps its events and frees their keys.
    ("event_keys", ALWAYS, "OLD.position >> 32 NOT IN (SELECT delivery FROM withdrawals)"),
    ("batches", ALWAYS, ALWAYS),
    ("outcomes", ALWAYS, ALWAYS),
    ("repeats", ALWAYS, ALWAYS),
    ("conflicts", ALWAYS, ALWAYS),
    ("adjustments", ALWAYS, ALWAYS),
    ("withdrawals", ALWAYS, ALWAYS),
    ("runs", ALWAYS, ALWAYS),
    ("alerts", "OLD.status IN ('confirmed', 'dismissed')", ALWAYS),
    ("decisions", ALWAYS, ALWAYS),
    ("documents", ALWAYS, ALWAYS),
    ("einvoices", ALWAYS, ALWAYS),
    ("charges", ALWAYS, ALWAYS),
    ("postings", ALWAYS, ALWAYS),
    ("closings", ALWAYS, ALWAYS),
    ("exports", ALWAYS, ALWAYS),
    ("prevented", ALWAYS, ALWAYS),
    ("audit_log", ALWAYS, ALWAYS),
    // The one change that a token takes is its revocation.
    ("tokens", "OLD.revoked_at IS NOT NULL OR NEW.revoked_at IS NULL", ALWAYS),
    ("idempotency_keys", ALWAYS, ALWAYS),
];

const CLOSED_MONTHS: &str = "
    CREATE TRIGGER postings_in_closed_month BEFORE INSERT ON postings
    WHEN NEW.month <= (SELECT MAX(month) FROM closings)
    BEGIN SELECT RAISE(ABORT, 'a closed month takes no more postings'); END;";

pub fn sql() -> String {
    let triggers = RECORDS.iter().flat_map(|(table, update, delete)| {
        [("update", update), ("delete", delete)].map(|(change, condition)| {
            format!(
                "CREATE TRIGGER {table}_no_{change} BEFORE {change} ON {table} WHEN {condition}
                 BEGIN SELECT RAISE(ABORT, '{table} is append-only'); END;"
            )
        })
    });
    triggers.chain([CLOSED_MONTHS.to_owned()]).collect()
}
