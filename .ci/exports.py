"""The files that the command writes for issued documents and closed months."""

from dataclasses import dataclass
from pathlib import Path

from books import Books, Json, expect
from einvoice import EInvoice, read_cii, read_ubl


@dataclass(frozen=True)
class Exported:
    books: Books
    document: Json

    def xml(self, syntax: str) -> Path:
        return self.books.folder / syntax / f"{self.document['number']}.xml"

    def versions(self) -> tuple[Json, EInvoice, EInvoice]:
        return self.document, read_ubl(self.xml("ubl")), read_cii(self.xml("cii"))

    def export_pdf(self) -> Path:
        answer = self.books(
            "export pdf", self.document["number"], "--out", self.books.folder / "pdf"
        )
        return Path(answer["files"][0])


def export_einvoices(books: Books) -> list[Exported]:
    issued = books.issued()
    expect(bool(issued), True, f"{books.name} has issued documents")
    for syntax in ("ubl", "cii"):
        folder = books.folder / syntax
        for period in {document["period"] for document in issued}:
            books("export xrechnung --period", period, "--syntax", syntax, "--out", folder)
        apart = {file.stem for file in folder.iterdir()} ^ {it["number"] for it in issued}
        expect(apart, set(), f"{books.name}, numbers with only a file or only a document")
    return [Exported(books, document) for document in issued]


def export_datev(books: Books, month: str) -> list[Path]:
    answer = books("export datev", month, "--out", books.folder / month)
    return [Path(file) for file in answer["files"]]
