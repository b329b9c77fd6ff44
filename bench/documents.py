"""Benches of issuing invoices and of making their PDFs."""

import json
import statistics
from collections.abc import Iterator

from . import inputs
from .books import Books, Lab
from .inputs import MONTH, ROOT
from .measure import Row, Run, expect

LOGO = ROOT / "src-tauri/icons/icon.png"
# About one for each metric and day, to fill the usage statement.
EVENTS_PER_INVOICE = 100
SINGLE_PDFS = 5


def issue(lab: Lab, invoices: int) -> tuple[Books, Run]:
    seller = f"[seller]\nlogo = {json.dumps(str(LOGO))}"
    books = lab.new_books(inputs.setup(invoices).replace("[seller]", seller))
    books("import events", inputs.usage(invoices * EVENTS_PER_INVOICE, customers=invoices))
    books(f"run {MONTH}")
    finalize = books(f"finalize {MONTH} --date 2026-09-03")
    expect(len(finalize.answer["issued"]) == invoices, "not every invoice was issued")
    return books, finalize


def export(lab: Lab, books: Books, line: str, files: int) -> tuple[Books, Run]:
    out = Books(lab.folder())
    run = books(f"export {line} --out", out.folder)
    expect(len(list(out.folder.iterdir())) == files, f"export {line} did not write {files} files")
    return out, run


def documents(lab: Lab) -> Iterator[Row]:
    books, finalize = issue(lab, lab.invoices)
    yield books.row("finalize, with the XML", lab.invoices, "invoices", finalize)
    for syntax in ("ubl", "cii"):
        out, run = export(lab, books, f"xrechnung --period {MONTH} --syntax {syntax}", lab.invoices)
        yield out.row(f"export xrechnung, {syntax.upper()}", lab.invoices, "invoices", run)

    # The books keep a PDF once it is made, so each is timed at its first export.
    numbers = finalize.answer["issued"][:SINGLE_PDFS]
    singles = [export(lab, books, f"pdf {number}", 1) for number in numbers]
    median = statistics.median_low(run.seconds for _, run in singles)
    out, run = next(single for single in singles if single[1].seconds == median)
    note = f"{median * 1000:.0f} ms for the whole command, the median of {len(singles)}"
    yield out.row("export pdf, one alone", 1, "PDF", run, note)

    pdfs = max(1, lab.invoices // 10)
    out, run = export(lab, issue(lab, pdfs)[0], f"pdf --period {MONTH}", pdfs)
    note = f"{run.seconds * 1000 / pdfs:.1f} ms each on all cores, with logo and usage statement"
    yield out.row("export pdf, a period", pdfs, "PDFs", run, note)
