"""Shows that each judge can fail: it must refuse a good file in which one thing was changed."""

from collections.abc import Callable
from pathlib import Path

from arithmetic import judge_arithmetic
from books import Fault
from einvoice import read_cii, read_ubl
from exports import Exported, export_datev
from judges import Judges, judge_embedded_totals
from pypdf import PdfWriter


def refuses(judge: str, complaint: str, verdict: Callable[[], object]) -> None:
    try:
        verdict()
    except Fault as fault:
        if complaint not in str(fault):
            raise
        print(f"{judge} refuses a damaged file ({complaint})")
    else:
        raise Fault(f"{judge} passes a damaged file")


def damaged(file: Path, old: str, new: str) -> Path:
    copy = file.parent.parent / "damaged" / file.parent.name / file.name
    copy.parent.mkdir(parents=True, exist_ok=True)
    copy.write_bytes(file.read_bytes().replace(old.encode(), new.encode()))
    return copy


def try_the_judges(judges: Judges, example: list[Exported]) -> None:
    """The example's second invoice has 400 units at 0.125, and a gross of 418.05."""
    it = example[1]
    document, ubl, _ = it.versions()

    wrong_gross = damaged(it.xml("ubl"), ">418.05<", ">418.06<")
    refuses("check-einvoice", "BR-CO-15", lambda: judges.einvoices([wrong_gross]))

    # The line is now a cent off, which the official rules allow.
    wrong = [damaged(it.xml(syntax), ">0.125<", ">0.12502<") for syntax in ("ubl", "cii")]
    versions = document, read_ubl(wrong[0]), read_cii(wrong[1])
    refuses("the arithmetic", "line 5", lambda: judge_arithmetic([versions]))

    pdf = it.export_pdf()
    writer = PdfWriter(clone_from=pdf, keep_initial_header=True)
    writer.xmp_metadata = None
    writer.write(bare := pdf.with_name("bare.pdf"))
    refuses("veraPDF", "FAIL", lambda: judges.archival([bare]))

    writer = PdfWriter(clone_from=pdf)
    (attachment,) = writer.attachment_list
    attachment.content = attachment.content.replace(b">418.05<", b">418.06<")
    writer.write(altered := pdf.with_name("altered.pdf"))
    refuses("factur-x", "totals", lambda: judge_embedded_totals(altered, ubl))

    batch, debtors = export_datev(it.books, "2026-08")
    files = [damaged(batch, "418,05", "418,06"), debtors]
    refuses("the DATEV check", "balances", lambda: judges.datev(it.books, "2026-08", files))
