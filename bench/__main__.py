"""Measures the einmal command, and prints one Markdown table."""

import argparse
import os
import platform
import tempfile
from pathlib import Path

from . import books, documents, server
from .inputs import CACHE
from .measure import EINMAL, Row, table

BENCHES = {
    "import": books.importing,
    "run": books.month_end,
    "documents": documents.documents,
    "formats": books.formats,
    "http": server.http,
}


def main() -> None:
    parser = argparse.ArgumentParser("./dev bench", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(BENCHES))
    parser.add_argument(
        "--sizes",
        type=lambda text: sorted(int(size) for size in text.split(",")),
        default="1000000,10000000",
        help="rows of usage; formats takes the smallest, http the largest (%(default)s)",
    )
    parser.add_argument("--seconds", type=int, default=10, help="of each HTTP load (%(default)s)")
    parser.add_argument(
        "--invoices",
        type=int,
        default=10_000,
        help="that documents issues; it makes a tenth as many PDFs (%(default)s)",
    )
    options = parser.parse_args()
    if unknown := set(options.names) - set(BENCHES):
        parser.error(f"there is no bench {', '.join(unknown)}; choose from {', '.join(BENCHES)}")

    CACHE.mkdir(parents=True, exist_ok=True)
    load = os.getloadavg()[0]
    rows: list[Row] = []
    with tempfile.TemporaryDirectory(dir=CACHE) as scratch:
        lab = books.Lab(Path(scratch), options.sizes, options.seconds, options.invoices)
        try:
            for name in options.names or BENCHES:
                for row in BENCHES[name](lab):
                    rows.append(row)
        finally:
            print(table(rows))
    print(f"\n`{EINMAL}` on {os.cpu_count()} {platform.machine()} cores, load {load:.1f} before.")


main()
