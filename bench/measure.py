"""Timing a process, and the table of results."""

import json
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

EINMAL = os.environ["EINMAL"]


@dataclass(frozen=True)
class Run:
    seconds: float
    peak_bytes: int
    answer: Any


@dataclass(frozen=True)
class Row:
    what: str
    count: int
    unit: str
    seconds: float
    peak_bytes: int
    disk_bytes: int
    note: str = ""


def timed(*command: object) -> Run:
    """Runs a command that prints JSON. GNU time reads its memory without adding this process's."""
    words = [str(word) for word in command]
    print(" ".join(words), file=sys.stderr)
    with tempfile.NamedTemporaryFile("r") as memory:
        began = time.perf_counter()
        done = subprocess.run(
            ["time", "-f", "%M", "-o", memory.name, *words], capture_output=True, text=True
        )
        seconds = time.perf_counter() - began
        expect(
            done.returncode == 0,
            f"exit {done.returncode}: {done.stdout[:2000]}{done.stderr[:2000]}",
        )
        return Run(seconds, int(memory.read()) * 1024, json.loads(done.stdout))


def expect(holds: bool, otherwise: str) -> None:
    if not holds:
        sys.exit(f"The bench is void: {otherwise}")


def size_of(folder: Path) -> int:
    return sum(file.stat().st_size for file in folder.rglob("*") if file.is_file())


def table(rows: list[Row]) -> str:
    lines = [
        "| What | Amount | Time | Per second | Peak memory | On disk | Note |",
        "| --- | ---: | ---: | ---: | ---: | ---: | --- |",
    ]
    lines += [
        f"| {row.what} | {row.count:,} {row.unit} | {row.seconds:.2f} s "
        f"| {row.count / row.seconds:,.0f} | {row.peak_bytes / 1e6:,.0f} MB "
        f"| {row.disk_bytes / 1e6:,.1f} MB | {row.note} |"
        for row in rows
    ]
    return "\n".join(lines)
