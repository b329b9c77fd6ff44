"""A month of usage and its setup. Values are hashes of row numbers, so the files never vary."""

import hashlib
import json
from pathlib import Path

import duckdb
import xlsxwriter

ROOT = Path(__file__).resolve().parent.parent
CACHE = ROOT / "target/bench"
CUSTOMERS = 5000
METRICS = ["api_requests", "storage_gb", "messages"]
MONTH = "2026-08"

# One row in 50 repeats an earlier one. The times cover August in Berlin, in the order of the rows.
EVENTS = """
    WITH numbered AS (
        SELECT if(row % 50 = 49, (hash(row) % (row + 1))::BIGINT // 50 * 50, row) AS n
        FROM range({rows}) AS rows(row)
    ), hashed AS (SELECT n, md5(n::TEXT) AS id FROM numbered)
    SELECT id::UUID::TEXT AS event_id,
           'c' || ('0x' || id[1:8])::BIGINT % {customers} AS account_id,
           {metrics}[1 + ('0x' || id[9:16])::BIGINT % 3] AS metric,
           1 + ('0x' || id[17:24])::BIGINT % 500 AS quantity,
           strftime(TIMESTAMP '2026-07-31 22:00' + to_milliseconds(n * 2678400000 // {rows}),
                    '%Y-%m-%dT%H:%M:%S.%gZ') AS occurred_at,
           'gateway' AS source
    FROM hashed
"""

AS_GERMAN_EXCEL = """
    SELECT * REPLACE (
        quantity || ',00' AS quantity,
        strftime(occurred_at::TIMESTAMP + INTERVAL 2 HOUR, '%d.%m.%Y %H:%M:%S') AS occurred_at
    ) FROM ({events})
"""

# How DuckDB writes each kind of file.
FORMATS = {
    "jsonl": "FORMAT json",
    "jsonl.gz": "FORMAT json, COMPRESSION gzip",
    "json": "FORMAT json, ARRAY true",
    "csv": "FORMAT csv",
    "csv.gz": "FORMAT csv, COMPRESSION gzip",
    "tsv": "FORMAT csv, DELIMITER '\t'",
    "german.csv": "FORMAT csv, DELIMITER ';'",
    "xlsx": None,
}


def distinct(rows: int) -> int:
    return rows - rows // 50


def usage(rows: int, ending: str = "jsonl", customers: int = CUSTOMERS) -> Path:
    """Cached until this module changes."""
    version = hashlib.sha256(Path(__file__).read_bytes()).hexdigest()[:8]
    path = CACHE / f"usage-{version}-{rows}-{customers}.{ending}"
    if path.exists():
        return path
    events = EVENTS.format(rows=rows, customers=customers, metrics=METRICS)
    if ending == "german.csv":
        events = AS_GERMAN_EXCEL.format(events=events)
    partial = CACHE / "partial"
    with duckdb.connect() as database:
        database.execute("SET enable_progress_bar = false")
        if options := FORMATS[ending]:
            database.execute(f"COPY ({events}) TO ? ({options})", [str(partial)])
        else:
            write_workbook(database.sql(events), partial)
    return partial.rename(path)


def write_workbook(events: duckdb.DuckDBPyRelation, path: Path) -> None:
    with xlsxwriter.Workbook(path) as workbook:
        sheet = workbook.add_worksheet()
        for number, row in enumerate([events.columns, *events.fetchall()]):
            sheet.write_row(number, 0, row)


def setup(customers: int = CUSTOMERS) -> str:
    """The example's seller and plan, with a third metric and many customers."""
    example = (ROOT / "fixtures/example/setup.toml").read_text().partition("[[customer]]")[0]
    messages = """
        [[plan.price]]
        metric = "messages"
        model = "standard"
        unit_price = "0.004"

        [[metric]]
        code = "messages"
        name = "Nachrichten"
        aggregation = "sum"
    """
    entries = (
        f"""
        [[customer]]
        id = "c{n}"
        name = "Kunde {n} GmbH"
        street = "Ringstraße 5"
        postcode = "50667"
        city = "Köln"
        country = "DE"
        email = "c{n}@kunde.example"

        [[contract]]
        id = "c{n}"
        customer = "c{n}"
        versions = [{{ first_day = 2026-08-01, plan = "growth" }}]
        """
        for n in range(customers)
    )
    # Random usage has equal quantities within an hour by chance, which would hold invoices.
    return example.replace('twin_time = "hour"', "") + messages + "".join(entries)


def one_more_event() -> str:
    event = {"event_id": "one-more", "account_id": "c1", "metric": METRICS[0], "quantity": 5000}
    return json.dumps(event | {"occurred_at": f"{MONTH}-15T12:00:00Z"})
