-- Amounts are cents: of euros, except on charges. Instants are RFC 3339 in UTC, periods are 2026-08.
-- A position is an event's delivery times 2^32, plus its row.
-- guards.rs makes the tables that are records append-only.

-- Setup -----------------------------------------------------------------------------------------

CREATE TABLE setup_entries (
  revision BIGINT NOT NULL,
  kind TEXT NOT NULL,
  id TEXT NOT NULL,
  body TEXT NOT NULL,
  PRIMARY KEY (revision, kind, id)
);

-- Logos, which documents name by their digest.
CREATE TABLE images (digest TEXT PRIMARY KEY, data BLOB NOT NULL);

-- Usage -----------------------------------------------------------------------------------------

-- A file or request. It is complete once it has a checksum, and counts once it has a batch.
CREATE TABLE deliveries (
  id INTEGER PRIMARY KEY,
  is_file BIGINT NOT NULL,
  name TEXT NOT NULL,
  received_at TEXT NOT NULL,
  actor TEXT NOT NULL,
  options TEXT NOT NULL,
  bytes BIGINT,
  checksum TEXT
);

CREATE INDEX files ON deliveries (id) WHERE is_file = 1;

CREATE TABLE column_mappings (source TEXT PRIMARY KEY, columns TEXT NOT NULL);

-- The files that are being imported, or were when their import was killed.
CREATE TABLE unfinished_imports (delivery INTEGER PRIMARY KEY);

-- A delivery's bytes as received. Its position counts blocks, not rows; `line` is the one it starts in.
CREATE TABLE raw_blocks (position INTEGER PRIMARY KEY, line BIGINT NOT NULL, data BLOB NOT NULL);

-- A delivery's rows in canonical form. These are the record; raw bytes are never billed.
CREATE TABLE event_blocks (position INTEGER PRIMARY KEY, data BLOB NOT NULL);

-- The id comes first, so that a search needs no source. The origin is a digest of source and
-- sub-account.
CREATE TABLE event_keys (
  event_id TEXT NOT NULL,
  origin BIGINT NOT NULL,
  checksum BIGINT NOT NULL,
  position BIGINT NOT NULL,
  PRIMARY KEY (event_id, origin)
) WITHOUT ROWID;

-- The rows of a delivery that were accepted, numbered in the order in which they came to count.
CREATE TABLE batches (
  id INTEGER PRIMARY KEY,
  delivery BIGINT NOT NULL,
  accepted BLOB NOT NULL,
  events BIGINT NOT NULL,
  adjustments BIGINT NOT NULL
);
CREATE INDEX batches_by_delivery ON batches (delivery);

CREATE TABLE outcomes (
  delivery INTEGER PRIMARY KEY,
  accepted BIGINT NOT NULL,
  repeats BIGINT NOT NULL,
  conflicts BIGINT NOT NULL,
  rejected BIGINT NOT NULL,
  late BIGINT NOT NULL
);

-- Running totals by the day of arrival. Delays are in seconds.
CREATE TABLE source_days (
  source TEXT NOT NULL,
  day TEXT NOT NULL,
  accepted BIGINT NOT NULL,
  repeats BIGINT NOT NULL,
  conflicts BIGINT NOT NULL,
  rejected BIGINT NOT NULL,
  late BIGINT NOT NULL,
  delay_sum BIGINT NOT NULL,
  delay_max BIGINT NOT NULL,
  PRIMARY KEY (source, day)
) WITHOUT ROWID;

CREATE TABLE rejections (
  position INTEGER PRIMARY KEY,
  line BIGINT NOT NULL,
  event_id TEXT,
  field TEXT,
  reason TEXT NOT NULL
);

-- The repeats of one batch whose originals lie in one event block.
CREATE TABLE repeats (
  block BIGINT NOT NULL,
  batch BIGINT NOT NULL,
  data BLOB NOT NULL,
  PRIMARY KEY (block, batch)
);

CREATE TABLE conflicts (
  original BIGINT NOT NULL,
  position BIGINT NOT NULL,
  PRIMARY KEY (original, position)
) WITHOUT ROWID;

-- Accepted and conflicting events that name another. That one may not have arrived yet.
CREATE TABLE adjustments (
  position INTEGER PRIMARY KEY,
  event_id TEXT NOT NULL,
  corrects TEXT NOT NULL
);

CREATE TABLE withdrawals (
  delivery INTEGER PRIMARY KEY,
  at TEXT NOT NULL,
  actor TEXT NOT NULL,
  reason TEXT NOT NULL
);

-- Caches of the above, in the order in which a run reads --------------------------------------------

CREATE TABLE usage_blocks (
  id INTEGER PRIMARY KEY,
  period TEXT NOT NULL,
  account TEXT NOT NULL,
  metric TEXT NOT NULL,
  events BIGINT NOT NULL,
  data BLOB NOT NULL
);
CREATE INDEX usage_by_account ON usage_blocks (period, account, events);

-- The events that adjustments and conflicts involve. One with a key of its own is its own original.
CREATE TABLE involved_events (
  original BIGINT NOT NULL,
  position BIGINT NOT NULL,
  event BLOB NOT NULL,
  PRIMARY KEY (original, position)
) WITHOUT ROWID;

-- The last batch that the caches hold whole, and how far into the next they reach.
CREATE TABLE folded (batch BIGINT NOT NULL, next_row BIGINT NOT NULL);
INSERT INTO folded VALUES (0, 0);

-- Runs ------------------------------------------------------------------------------------------

CREATE TABLE runs (id INTEGER PRIMARY KEY, at TEXT NOT NULL, actor TEXT NOT NULL);

-- `saw` stands for the usage and setup at the period's last run.
CREATE TABLE periods_run (period TEXT PRIMARY KEY, saw BIGINT NOT NULL);

-- The fingerprint covers all facts of the scope. While it holds, drafts and alerts are current.
CREATE TABLE assessments (
  period TEXT NOT NULL,
  customer TEXT NOT NULL,
  fingerprint BIGINT NOT NULL,
  unassigned_events BIGINT NOT NULL,
  unassigned TEXT NOT NULL,
  PRIMARY KEY (period, customer)
) WITHOUT ROWID;

CREATE TABLE drafts (
  id TEXT PRIMARY KEY,
  period TEXT NOT NULL,
  customer TEXT NOT NULL,
  place BIGINT NOT NULL,
  run BIGINT NOT NULL,
  net BIGINT NOT NULL,
  held BIGINT NOT NULL,
  due_at TEXT,
  body TEXT NOT NULL
);
CREATE INDEX drafts_by_scope ON drafts (period, customer, held, net, due_at);

CREATE TABLE alerts (
  id TEXT PRIMARY KEY,
  period TEXT NOT NULL,
  customer TEXT NOT NULL,
  status TEXT NOT NULL,
  at_stake BIGINT NOT NULL,
  raised_at TEXT NOT NULL,
  body TEXT NOT NULL
);
CREATE INDEX alerts_by_scope ON alerts (period, customer, status, at_stake);

CREATE TABLE decisions (
  id INTEGER PRIMARY KEY,
  key TEXT NOT NULL UNIQUE,
  kind TEXT NOT NULL,
  period TEXT NOT NULL,
  customer TEXT NOT NULL,
  at TEXT NOT NULL,
  actor TEXT NOT NULL,
  body TEXT NOT NULL
);
CREATE INDEX decisions_by_scope ON decisions (period, customer);
CREATE INDEX decisions_by_kind ON decisions (kind);

-- Issued documents and the ledger -----------------------------------------------------------------

-- `batch` is the last batch that the document saw: an event belongs to the first that covers it.
CREATE TABLE documents (
  place INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  number TEXT NOT NULL UNIQUE,
  number_range TEXT NOT NULL,
  sequence BIGINT NOT NULL,
  kind TEXT NOT NULL,
  period TEXT NOT NULL,
  customer TEXT NOT NULL,
  issued_on TEXT NOT NULL,
  net BIGINT NOT NULL,
  run BIGINT NOT NULL,
  batch BIGINT NOT NULL,
  body TEXT NOT NULL,
  UNIQUE (number_range, sequence)
);
CREATE INDEX documents_by_scope ON documents (period, customer, kind, net);

CREATE INDEX cancellations ON documents (place) WHERE kind = 'cancellation';

-- UBL and CII are written with the document, and the PDF at its first export.
CREATE TABLE einvoices (
  number TEXT NOT NULL,
  format TEXT NOT NULL,
  data BLOB NOT NULL,
  PRIMARY KEY (number, format)
);

CREATE TABLE charges (
  unit TEXT NOT NULL,
  revision BIGINT NOT NULL,
  number TEXT NOT NULL,
  period TEXT NOT NULL,
  run BIGINT NOT NULL,
  net BIGINT NOT NULL,
  PRIMARY KEY (unit, revision),
  UNIQUE (number, unit)
);

CREATE TABLE postings (
  key TEXT PRIMARY KEY,
  number TEXT NOT NULL,
  month TEXT NOT NULL,
  body TEXT NOT NULL
);
CREATE INDEX postings_by_month ON postings (month);
CREATE INDEX postings_by_document ON postings (number);

-- Every month up to the latest here is closed.
CREATE TABLE closings (month TEXT PRIMARY KEY, at TEXT NOT NULL, actor TEXT NOT NULL, reason TEXT);

CREATE TABLE exports (
  month TEXT NOT NULL,
  name TEXT NOT NULL,
  at TEXT NOT NULL,
  actor TEXT NOT NULL,
  data BLOB NOT NULL,
  PRIMARY KEY (month, name)
);

-- Attempts to do a thing twice, each with the record that stopped it.
CREATE TABLE prevented (
  id INTEGER PRIMARY KEY,
  at TEXT NOT NULL,
  actor TEXT NOT NULL,
  attempt TEXT NOT NULL,
  existing TEXT NOT NULL
);

-- `digest` is that of the record which the action added. `hash` chains each entry to the last.
CREATE TABLE audit_log (
  id INTEGER PRIMARY KEY,
  at TEXT NOT NULL,
  actor TEXT NOT NULL,
  action TEXT NOT NULL,
  subject TEXT NOT NULL,
  detail TEXT NOT NULL,
  digest TEXT NOT NULL,
  hash TEXT NOT NULL
);
CREATE INDEX audit_log_by_subject ON audit_log (subject);

-- The server ------------------------------------------------------------------------------------

CREATE TABLE tokens (
  id INTEGER PRIMARY KEY,
  name TEXT NOT NULL,
  source TEXT,
  hash TEXT NOT NULL UNIQUE,
  created_at TEXT NOT NULL,
  revoked_at TEXT
);
CREATE UNIQUE INDEX valid_tokens ON tokens (name) WHERE revoked_at IS NULL;

-- The first answer to a request with a key. `key` and `request` are digests.
CREATE TABLE idempotency_keys (
  token BIGINT NOT NULL,
  key TEXT NOT NULL,
  request TEXT NOT NULL,
  received_at TEXT NOT NULL,
  answer BLOB NOT NULL,
  PRIMARY KEY (token, key)
);
