"""The yardstick: DuckDB loads a file of events under their key. Usage: duck.py DATABASE FILE"""

import json
import sys
import time

import duckdb

COLUMNS = {
    "event_id": "TEXT",
    "account_id": "TEXT",
    "metric": "TEXT",
    "quantity": "DECIMAL(18, 6)",
    "occurred_at": "TIMESTAMP",
    "source": "TEXT",
}

# Starting Python is no part of DuckDB's work, so this script keeps its own time.
began = time.perf_counter()
with duckdb.connect(sys.argv[1]) as database:
    columns = ", ".join(f"{name} {kind}" for name, kind in COLUMNS.items())
    database.execute("SET enable_progress_bar = false")
    database.execute(f"CREATE TABLE events ({columns}, PRIMARY KEY (source, event_id))")
    database.execute(
        f"""INSERT INTO events FROM read_json(?, format = 'newline_delimited', columns = {COLUMNS})
            ON CONFLICT DO NOTHING""",
        [sys.argv[2]],
    )
    [(accepted,)] = database.sql("SELECT count(*) FROM events").fetchall()
print(json.dumps({"accepted": accepted, "seconds": time.perf_counter() - began}))
