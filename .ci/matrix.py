"""Takes each generated customer through every kind of document."""

import json
from collections.abc import Iterator
from decimal import Decimal

import tomli_w
from books import Books, Json, expect
from matrix_setup import Customer, setup


def work_the_matrix(books: Books, vat_scheme: str, chart: str, customers: list[Customer]) -> None:
    def bill(name: str, events: list[Json], day: str) -> None:
        books("import events", books.file(name, "\n".join(map(json.dumps, events))))
        expect(books("run 2026-08")["unassigned"], 0, "unassigned events")
        books("finalize 2026-08 --date", day)

    books("init")
    books(
        "setup apply", books.file("setup.toml", tomli_w.dumps(setup(vat_scheme, chart, customers)))
    )
    bill("usage.jsonl", [it for each in customers for it in usage(each)], "2026-09-03")
    bill("late.jsonl", [it for each in customers for it in late_usage(each)], "2026-09-07")
    bill("mended.jsonl", [adjustment(each) for each in customers[::2]], "2026-09-09")
    books("close 2026-08")

    invoices = {it["customer"]: it for it in books.issued() if it["kind"] == "invoice"}
    for customer in customers:
        invoice = invoices[customer.id]
        books("credit --reason Kulanz", invoice["number"], *credit(customer, invoice).split())
    books("finalize --date 2026-09-15")
    for invoice in invoices.values():
        books("cancel --reason Irrtum", invoice["number"])
    books("finalize --date 2026-09-20")
    books("close 2026-09")


def events(customer: Customer, name: str, days: range, least: int) -> Iterator[Json]:
    dice = customer.dice(name)
    for metric in [customer.metric, "calls"] if customer.has_both_rates else [customer.metric]:
        for day in days:
            thousandths = dice.randint(least * 1000, least * 2000) * customer.scale
            yield {
                "event_id": f"{customer.id}-{metric}-{name}-{day}",
                "account_id": customer.id,
                "metric": metric,
                "quantity": str(Decimal(thousandths + 1).scaleb(-3)),
                "occurred_at": f"2026-08-{day}T10:00:00Z",
            }


def usage(customer: Customer) -> Iterator[Json]:
    return events(customer, "usage", range(10, 31, 5), 900)


def late_usage(customer: Customer) -> Iterator[Json]:
    """Enough to pass any floor or minimum."""
    return events(customer, "late", range(27, 28), 200_000)


def adjustment(customer: Customer) -> Json:
    """Takes back a part of the late usage."""
    event = next(late_usage(customer))
    less = {"corrects": event["event_id"], "quantity": -12_345 * customer.scale}
    return event | less | {"event_id": f"{customer.id}-adjustment"}


def credit(customer: Customer, invoice: Json) -> str:
    """The arguments of one of the ways to credit. The first line is a fee."""
    half = Decimal(invoice["lines"][0]["quantity"]) / 2
    ways = ["--percent 7.5", "--amount 10.02"]
    if not customer.has_both_rates:
        extents = ("", "--percent 33", f"--quantity {half}", "--amount 0.03")
        ways += [f"--line 1 {extent}" for extent in extents]
    return customer.dice("credit").choice(ways)
