"""Programs by others that judge the exported files."""

import logging
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

import facturx
from books import Books, Fault, expect, output
from einvoice import EInvoice

logging.getLogger("factur-x").setLevel(logging.ERROR)


@dataclass(frozen=True)
class Judges:
    validators: Path
    verapdf: Path

    def einvoices(self, files: list[Path]) -> None:
        report = output(self.validators / "einvoice/check-einvoice", "--strict", *files)
        expect(report.splitlines()[-1], f"{len(files)} passed, 0 failed", "check-einvoice")

    def archival(self, files: list[Path]) -> None:
        report = output(self.verapdf, "--flavour", "3b", "--format", "text", *files)
        passed = [line for line in report.splitlines() if line.startswith("PASS ")]
        expect(len(passed), len(files), "PDFs that veraPDF passes")

    def datev(self, books: Books, month: str, files: list[Path]) -> int:
        """Returns the number of accounts on which DATEV would equal the ledger."""
        check = self.validators / "datev/check-datev"
        rows = output(check, "--strict", "--split-vat", *files).splitlines()
        datev = balances([row.split("\t") for row in rows if "\t" in row][1:])
        ledger = books("ledger balances --month", month)
        ledger = balances([[it["account"], it["balance"]] for it in ledger])
        apart = sorted(datev.items() ^ ledger.items())
        expect(apart, [], f"{books.name}, {month}: balances in only one of DATEV and the ledger")
        return len(ledger)


def balances(rows: list[list[str]]) -> dict[str, Decimal]:
    return {account: Decimal(amount) for account, amount in rows if Decimal(amount)}


def judge_embedded_totals(pdf: Path, it: EInvoice) -> None:
    # The Schematron option would call a server.
    checks = {"check_xsd": False, "check_schematron": False}
    _, xml = facturx.get_xml_from_pdf(pdf.read_bytes(), **checks)
    if not xml:
        raise Fault(f"{pdf.name}: factur-x finds no e-invoice")
    terms = facturx.parse_ubl_cii_xml(xml, **checks)
    expect([terms["BT-1"], terms["BT-5"]], [it.number, it.currency], f"{pdf.name}, by factur-x")
    found = [Decimal(terms[term]) for term in ("BT-109", "BT-110", "BT-112", "BT-115")]
    expected = [it.net, it.tax[it.currency], it.gross, it.due]
    expect(found, expected, f"{pdf.name}, totals by factur-x")
