"""Makes sure that the matrix has every cell filled, going by what its files say."""

import itertools
import re
from collections import Counter
from collections.abc import Callable

from books import expect
from einvoice import EInvoice, read_ubl
from exports import Exported
from matrix_setup import BUYERS, MODELS, Customer

LEAST_DOCUMENTS = 500
KINDS = ["invoice", "advance", "follow_up", "credit_note", "cancellation"]
TRAITS: dict[str, Callable[[EInvoice], object]] = {
    "as 381": lambda it: it.type_code == "381",
    "as 384": lambda it: it.type_code == "384",
    "in another currency": lambda it: it.currency != "EUR",
    "in German": lambda it: any(line.name.startswith("Aufrufe") for line in it.lines),
    "in English": lambda it: any(line.name.startswith("Calls") for line in it.lines),
    "by direct debit": lambda it: it.payment_means == "59",
    "with a Leitweg-ID": lambda it: it.buyer_reference.startswith("04011000-"),
    "to a Greek name": lambda it: re.search("[\u0370-\u03ff]", it.buyer),
    "to a Cyrillic name": lambda it: re.search("[\u0400-\u04ff]", it.buyer),
    "with a tiny price": lambda it: any(0 < x.price * 10_000 < x.base for x in it.lines),
    "with a deduction": lambda it: it.type_code == "380" and any(x.net < 0 for x in it.lines),
}

Cell = tuple[str, str, str]


def tax_case(it: EInvoice) -> str:
    rates = sorted((share.rate for share in it.shares), reverse=True)
    if untaxed := {"AE": "reverse charge", "O": "outside the EU", "E": "§ 19"}.get(rates[0][0]):
        return untaxed
    case = " and ".join(f"{percent.normalize():f} %" for _, percent in rates)
    return case if it.buyer_country == "DE" or case in BUYERS else "OSS"


def by_cell(matrix: list[Exported], customers: list[Customer]) -> dict[Cell, list[Exported]]:
    models = {customer.id: customer.model for customer in customers}
    cells: dict[Cell, list[Exported]] = {it: [] for it in itertools.product(KINDS, BUYERS, MODELS)}
    traits: Counter[str] = Counter()
    for it in matrix:
        invoice = read_ubl(it.xml("ubl"))
        cells[it.document["kind"], tax_case(invoice), models[it.document["customer"]]].append(it)
        traits.update(name for name, has in TRAITS.items() if has(invoice))

    expect([cell for cell, found in cells.items() if not found], [], "empty cells")
    expect([name for name in TRAITS if not traits[name]], [], "traits that no document has")
    expect(len(matrix) >= LEAST_DOCUMENTS, True, f"{len(matrix)} documents are enough")
    print(f"matrix: {len(matrix)} documents in {len(cells)} cells of kind, tax case and model")
    print("matrix:", ", ".join(f"{traits[name]} {name}" for name in TRAITS))
    return cells
