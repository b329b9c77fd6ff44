"""The worked example and the demo, each taken through to closed months."""

from pathlib import Path

from books import Books

EXAMPLE = Path(__file__).resolve().parent.parent / "fixtures/example"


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
