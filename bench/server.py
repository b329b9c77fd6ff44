"""Benches of `einmal serve`, with wrk as the senders, on loopback."""

import json
import os
import re
import signal
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from . import inputs
from .books import Books, Lab
from .measure import Row, expect, size_of

CLIENTS = 8
LONGEST_LOAD = "15m"


def http(lab: Lab) -> Iterator[Row]:
    most = lab.sizes[-1]
    for rows, state in ((0, "empty books"), (most, f"books of {most:,} rows")):
        for batch, kind in ((1, "single events"), (100, "batches of 100")):
            with lab.books(rows) as books:
                yield under_load(
                    books, f"HTTP, {kind}, {state}", batch, lambda: time.sleep(lab.seconds)
                )

    inputs.usage(most)
    with lab.books() as books:
        what = f"HTTP, single events, during an import of {most:,} rows"
        yield under_load(books, what, 1, lambda: books.take_in(most))


def under_load(books: Books, what: str, batch: int, meanwhile: Callable[[], object]) -> Row:
    token = books("token create bench").answer["token"]
    with process(books.command("serve --listen 127.0.0.1:0")) as server:
        assert server.stdout
        url = json.loads(server.stdout.readline())["url"]
        script = str(Path(__file__).with_name("events.lua"))
        options = f"-t1 -c{CLIENTS} -d{LONGEST_LOAD} --timeout 60s".split()
        with process(["wrk", *options, "-s", script, url, "--", token, str(batch)]) as wrk:
            meanwhile()
            # wrk leaves out requests that are still waiting, and the slowest may be among them.
            time.sleep(1)
            busy = processor_seconds(wrk.pid)
            wrk.send_signal(signal.SIGINT)
            load = json.loads(wrk.communicate()[0].splitlines()[-1])
        peak = peak_bytes(server.pid)
    expect(server.returncode == 0, f"the server exited with {server.returncode}")

    events, seconds = load["requests"] * batch, load["microseconds"] / 1e6
    stored = sum(
        it["total"]["accepted"] for it in books("sources").answer if it["source"] == "http"
    )
    expect(load["failed"] == 0, f"{load['failed']} requests failed")
    expect(0 < events <= stored, f"{events} events were answered, and {stored} stored")
    note = (
        f"median answer {load['median'] / 1000:,.1f} ms, slowest {load['slowest'] / 1000:,.0f} ms; "
        f"wrk used {busy / seconds:.0%} of a core"
    )
    return Row(what, events, "events", seconds, peak, size_of(books.folder), note)


@contextmanager
def process(command: list[str]) -> Iterator[subprocess.Popen[str]]:
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as started:
        try:
            yield started
        finally:
            started.terminate()


def processor_seconds(pid: int) -> float:
    user, system = Path(f"/proc/{pid}/stat").read_text().split()[13:15]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def peak_bytes(pid: int) -> int:
    return 1024 * int(re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[0])
