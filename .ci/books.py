"""The einmal command, on books in a folder of their own."""

import json
import subprocess
from pathlib import Path
from typing import Any

Json = dict[str, Any]


class Fault(Exception):
    """Something is not as it should be."""


def expect(found: object, expected: object, what: str) -> None:
    if found != expected:
        raise Fault(f"{what}: found {found}, expected {expected}")


def output(*command: object, exits: tuple[int, ...] = (0,)) -> str:
    words = [str(word) for word in command]
    done = subprocess.run(words, capture_output=True, text=True, check=False)
    if done.returncode not in exits:
        lines = (done.stdout + done.stderr).splitlines()
        complaints = "\n".join(line for line in lines if not line.startswith(("ok ", "PASS ")))
        raise Fault(f"{' '.join(words[:12])} exited with {done.returncode}\n{complaints}")
    return done.stdout


class Books:
    def __init__(self, einmal: Path, folder: Path) -> None:
        folder.mkdir()
        self.einmal, self.folder, self.name = einmal, folder, folder.name

    def __call__(self, line: str, *more: object, exits: tuple[int, ...] = (0,)) -> Any:
        books = self.folder / "books.einmal"
        return json.loads(
            output(self.einmal, "--books", books, "--json", *line.split(), *more, exits=exits)
        )

    def file(self, name: str, text: str) -> Path:
        (self.folder / name).write_text(text, encoding="utf-8")
        return self.folder / name

    def open_alerts(self) -> list[Json]:
        return [alert for alert in self("alerts list") if alert["status"] == "open"]

    def issued(self) -> list[Json]:
        """In the order of their issue."""
        return [document for document in self("documents list") if document["number"]]

    def closed_months(self) -> list[str]:
        closed = (it for it in self("periods") if it["state"] in ("closed", "exported"))
        return sorted(it["period"] for it in closed)
