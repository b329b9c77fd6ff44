"""Exports the worked example and the demo, and has outside validators judge the files.

Usage: judge_exports.py EINMAL VALIDATORS
"""

import json
import subprocess
import sys
import tempfile
from decimal import Decimal
from pathlib import Path
from typing import Any

EXAMPLE = Path(__file__).resolve().parent.parent / "fixtures/example"
EINMAL, VALIDATORS = (Path(argument).resolve() for argument in sys.argv[1:])


def output(*command: object, exits: tuple[int, ...] = (0,)) -> str:
    words = [str(word) for word in command]
    done = subprocess.run(words, capture_output=True, text=True, check=False)
    if done.returncode not in exits:
        sys.exit(f"{' '.join(words)} exited with {done.returncode}\n{done.stdout}{done.stderr}")
    return done.stdout


class Books:
    def __init__(self, folder: Path) -> None:
        folder.mkdir()
        self.folder = folder

    def __call__(self, line: str, *more: object, exits: tuple[int, ...] = (0,)) -> Any:
        books = self.folder / "books.einmal"
        return json.loads(
            output(EINMAL, "--books", books, "--json", *line.split(), *more, exits=exits)
        )

    def open_alerts(self) -> list[dict[str, Any]]:
        return [alert for alert in self("alerts list") if alert["status"] == "open"]


def work_the_example(books: Books) -> None:
    books("init")
    books("setup apply", EXAMPLE / "setup.toml")
    books("import events", EXAMPLE / "events.jsonl", exits=(3,))
    books("run 2026-08")
    books("finalize 2026-08 --date 2026-09-03", exits=(3,))
    verdicts = {"conflict": "dismiss --reason checked", "twin_events": "confirm --cause identity"}
    for alert in books.open_alerts():
        books(f"alerts {verdicts[alert['kind']]}", alert["id"])
    books("finalize 2026-08 --date 2026-09-03")
    books("import events", EXAMPLE / "events-later.jsonl")
    books("run 2026-08")
    books("finalize 2026-08 --date 2026-09-10")
    books("close 2026-08")

    # The second credit's VAT is a cent more than DATEV would take out of its gross.
    for key in ("first", "second"):
        books("credit RE-2026-00002 --line 1 --amount 10.02 --reason Kulanz --key", key)
        books("finalize 2026-08 --date 2026-09-15")
    for invoice in ("RE-2026-00001", "RE-2026-00002"):
        books("cancel --reason Irrtum", invoice)
    books("finalize 2026-08 --date 2026-09-20")
    books("run 2026-09")
    books("finalize 2026-09 --date 2026-10-05")
    books("close 2026-09")


def work_the_demo(books: Books) -> None:
    books("init --demo")
    for alert in books.open_alerts():
        books("alerts confirm --cause retry", alert["id"])
    books("finalize", exits=(0, 3))
    for period in reversed(books("periods")):
        if period["state"] == "open":
            books("close --reason judged", period["period"])


def judge_einvoices(books: Books) -> None:
    folder = books.folder / "xrechnung"
    issued = [document for document in books("documents list") if document["number"]]
    for period in {document["period"] for document in issued}:
        books("export xrechnung --period", period, "--out", folder)
    if not issued or {file.stem for file in folder.iterdir()} != {it["number"] for it in issued}:
        sys.exit(f"{books.folder.name}: the e-invoices are not those of the issued documents")
    output(VALIDATORS / "einvoice/check-einvoice", "--strict", folder)
    kinds = ", ".join(sorted({document["kind"] for document in issued}))
    print(f"{books.folder.name}: {len(issued)} e-invoices pass ({kinds})")


def judge_datev(books: Books) -> None:
    check = VALIDATORS / "datev/check-datev"
    months = [it["period"] for it in books("periods") if it["state"] in ("closed", "exported")]
    if not any(books("ledger balances --month", month) for month in months):
        sys.exit(f"{books.folder.name}: no closed month has postings")
    for month in sorted(months):
        files = books("export datev", month, "--out", books.folder / month)["files"]
        rows = output(check, "--strict", "--split-vat", *files).splitlines()
        datev = balances([row.split("\t") for row in rows if "\t" in row][1:])
        ledger = balances(
            [[it["account"], it["balance"]] for it in books("ledger balances --month", month)]
        )
        if datev != ledger:
            sys.exit(f"{books.folder.name}, {month}: DATEV books {datev}, the ledger has {ledger}")
        print(f"{books.folder.name}, {month}: DATEV equals the ledger on {len(ledger)} accounts")


def balances(rows: list[list[str]]) -> dict[str, Decimal]:
    return {account: Decimal(amount) for account, amount in rows if Decimal(amount)}


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        for name, work in (("example", work_the_example), ("demo", work_the_demo)):
            books = Books(Path(scratch, name))
            work(books)
            books("check")
            judge_einvoices(books)
            judge_datev(books)


if __name__ == "__main__":
    main()
