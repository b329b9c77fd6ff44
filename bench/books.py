"""Benches of the commands that work on books."""

import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from . import inputs
from .inputs import CUSTOMERS, MONTH
from .measure import EINMAL, Row, Run, expect, size_of, timed

# A sheet holds about a million rows at most, and people save far fewer.
WORKBOOK_ROWS = 200_000
# Up to this many rows an import is so short that one timing of it says little.
SHORT_RACE, ROUNDS = 1_000_000, 5


@dataclass(frozen=True)
class Books:
    folder: Path

    def command(self, line: str) -> list[str]:
        return [EINMAL, "--books", str(self.folder / "books.einmal"), "--json", *line.split()]

    def __call__(self, line: str, *more: object) -> Run:
        return timed(*self.command(line), *more)

    def row(self, what: str, count: int, unit: str, run: Run, note: str = "") -> Row:
        return Row(what, count, unit, run.seconds, run.peak_bytes, size_of(self.folder), note)

    def take_in(self, rows: int, ending: str = "jsonl") -> Run:
        run = self("import events", inputs.usage(rows, ending))
        accepted = run.answer["accepted"]
        expect(accepted == inputs.distinct(rows), f"{accepted} of {rows} rows were accepted")
        return run


@dataclass
class Lab:
    scratch: Path
    sizes: list[int]
    seconds: int
    invoices: int
    filled: dict[int, Books] = field(default_factory=dict)

    def folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.scratch))

    def file(self, name: str, text: str) -> Path:
        path = self.scratch / name
        path.write_text(text)
        return path

    def new_books(self, setup: str) -> Books:
        books = Books(self.folder())
        books("init")
        books("setup apply", self.file("setup.toml", setup))
        return books

    def imported(self, rows: int) -> Books:
        if rows not in self.filled:
            books = self.new_books(inputs.setup())
            books.take_in(rows)
            self.filled[rows] = books
        return self.filled[rows]

    @contextmanager
    def books(self, rows: int = 0) -> Iterator[Books]:
        """Books of their own, into which this many rows have been imported."""
        books = Books(self.folder()) if rows else self.new_books(inputs.setup())
        if rows:
            shutil.copytree(self.imported(rows).folder, books.folder, dirs_exist_ok=True)
            # Or the first commit that is measured would wait for the copy to reach the disk.
            os.sync()
        yield books
        shutil.rmtree(books.folder)


def importing(lab: Lab) -> Iterator[Row]:
    for rows in lab.sizes:
        rounds = [race(lab, rows) for _ in range(ROUNDS if rows <= SHORT_RACE else 1)]
        ours, theirs = (
            sorted(side, key=lambda row: row.seconds)[len(rounds) // 2]
            for side in zip(*rounds, strict=True)
        )
        note = f"{theirs.seconds / ours.seconds:.2f} times DuckDB's rate"
        yield replace(ours, note=note + (f"; medians of {ROUNDS}" if len(rounds) > 1 else ""))
        yield theirs


def race(lab: Lab, rows: int) -> tuple[Row, Row]:
    usage, duck = inputs.usage(rows), Books(lab.folder())
    with lab.books() as books:
        level_ground(usage)
        ours = books.take_in(rows)
        row = books.row("import", rows, "rows", ours)
    level_ground(usage)
    script = Path(__file__).with_name("duck.py")
    theirs = timed(sys.executable, script, duck.folder / "events.duckdb", usage)
    accepted, theirs = theirs.answer["accepted"], replace(theirs, seconds=theirs.answer["seconds"])
    expect(accepted == ours.answer["accepted"], f"DuckDB accepted {accepted}")
    their_row = duck.row("DuckDB, same file", rows, "rows", theirs, f"both accept {accepted:,}")
    shutil.rmtree(duck.folder)
    return row, their_row


def level_ground(file: Path) -> None:
    """Or whoever goes first would fetch the file from the disk, and pay for earlier writes."""
    os.sync()
    with file.open("rb") as source:
        while source.read(1 << 24):
            pass


def month_end(lab: Lab) -> Iterator[Row]:
    for rows in lab.sizes:
        events = inputs.distinct(rows)
        with lab.books(rows) as books:
            first = books(f"run {MONTH}")
            expect(first.answer["drafts"] == CUSTOMERS, f"the run gave {first.answer}")
            yield books.row("run, first", events, "events", first)
            books("import events", lab.file("one.jsonl", inputs.one_more_event()))
            yield books.row(
                "run, after one more event", events + 1, "events", books(f"run {MONTH}")
            )

            finalize = books(f"finalize {MONTH} --date 2026-09-03")
            expect(len(finalize.answer["issued"]) == CUSTOMERS, "not every invoice was issued")
            yield books.row("finalize", CUSTOMERS, "invoices", finalize)
            yield books.row("check", events + 1, "events", books("check"))
            yield books.row("close", events + 1, "events", books(f"close {MONTH}"))
            for name, line in (("xrechnung", f"--period {MONTH}"), ("datev", MONTH)):
                out = lab.folder()
                export = books(f"export {name} {line} --out", out)
                yield Books(out).row(
                    f"export {name}", CUSTOMERS, "invoices", export, "size of the files"
                )


def formats(lab: Lab) -> Iterator[Row]:
    for ending in inputs.FORMATS:
        rows = min(lab.sizes[0], WORKBOOK_ROWS) if ending == "xlsx" else lab.sizes[0]
        note = f"a file of {inputs.usage(rows, ending).stat().st_size / 1e6:,.0f} MB"
        with lab.books() as books:
            yield books.row(f"import .{ending}", rows, "rows", books.take_in(rows, ending), note)
