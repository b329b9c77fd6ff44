"""Exports the worked example, the demo and a generated matrix, and has the files judged.

Usage: judge_exports.py EINMAL VALIDATORS VERAPDF
"""

import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import matrix_setup
import spread
from arithmetic import judge_arithmetic
from books import Books, Fault, expect
from damage import try_the_judges
from einvoice import read_ubl
from examples import work_the_demo, work_the_example
from exports import Exported, export_datev, export_einvoices
from judges import Judges, judge_embedded_totals
from matrix import work_the_matrix

EINMAL, VALIDATORS, VERAPDF = (Path(argument).resolve() for argument in sys.argv[1:])
JUDGES = Judges(VALIDATORS, VERAPDF)
CUSTOMERS = matrix_setup.customers()
SMALL = [customer for customer in CUSTOMERS if customer.tax_case == "§ 19"]
OTHERS = [customer for customer in CUSTOMERS if customer not in SMALL]
WORK = {
    "matrix": partial(work_the_matrix, vat_scheme="oss", chart="SKR03", customers=OTHERS),
    "small-business": partial(
        work_the_matrix, vat_scheme="small_business", chart="SKR04", customers=SMALL
    ),
    "example": work_the_example,
    "demo": work_the_demo,
}


def judge_books(scratch: Path, name: str) -> list[Exported]:
    books = Books(EINMAL, scratch / name)
    WORK[name](books)
    books("check")
    exported = export_einvoices(books)
    judge_arithmetic(it.versions() for it in exported)
    months = books.closed_months()
    accounts = sum(JUDGES.datev(books, month, export_datev(books, month)) for month in months)
    expect(accounts > 0, True, f"{name} has postings in a closed month")
    print(
        f"{name}: {len(exported)} documents add up, and DATEV equals the ledger "
        f"on {accounts} balances in {len(months)} months"
    )
    return exported


def judge_einvoices(exported: list[Exported], syntax: str) -> None:
    JUDGES.einvoices([it.xml(syntax) for it in exported])
    print(f"check-einvoice passes {len(exported)} documents in {syntax.upper()}")


def judge_pdfs(exported: list[Exported], pool: ThreadPoolExecutor) -> None:
    pdfs = list(pool.map(Exported.export_pdf, exported))
    JUDGES.archival(pdfs)
    for pdf, it in zip(pdfs, exported, strict=True):
        judge_embedded_totals(pdf, read_ubl(it.xml("ubl")))
    print(f"veraPDF passes {len(pdfs)} PDFs as PDF/A-3b, and factur-x reads their totals back")


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(2) as pool:
        matrix, small, example, demo = pool.map(partial(judge_books, Path(scratch)), WORK)
        cells = spread.by_cell(matrix + small, CUSTOMERS)
        try_the_judges(JUDGES, example)
        list(pool.map(partial(judge_einvoices, matrix + small + example + demo), ("ubl", "cii")))
        # A debug build is slow at PDFs, so each cell sends one document.
        sample = [found[n % len(found)] for n, found in enumerate(cells.values())]
        judge_pdfs(sample + example, pool)


if __name__ == "__main__":
    try:
        main()
    except Fault as fault:
        sys.exit(str(fault))
