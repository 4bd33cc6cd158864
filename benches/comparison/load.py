"""Puts each HTTP server under wrk. Servers are started here, on loopback, and stopped afterwards."""

import os
import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from statistics import median
from tempfile import TemporaryFile

from .contenders import BENCHES, ENVIRONMENT, Command, Contenders, output_of
from .suites import Row
from .table import Outcome

HOST = "127.0.0.1"
WARM_UP_SECONDS = 1
# A server ends by itself this long after its load should have, even if this script is killed.
GRACE_SECONDS = 30
MILLISECONDS = {"us": 0.001, "ms": 1, "s": 1000}
# Method, path and body, then the status and body that every server must answer with.
EXCHANGES = [
    ("GET", "/", None, 200, b"Hello from hotframe\n"),
    ("POST", "/echo?x=1", b"ping", 200, b"ping"),
    ("GET", "/missing", None, 404, b"There is no such page\n"),
]


@contextmanager
def serving(name: str, command: Command, seconds: int) -> Iterator[int]:
    """Starts a server on a free port, which it prints, and gives that port."""
    bounded: Command = ["timeout", str(seconds + GRACE_SECONDS), *command, "0"]
    # A server may log the connections that wrk resets as it ends.
    with (
        TemporaryFile("w+") as log,
        subprocess.Popen(bounded, env=ENVIRONMENT, stdout=subprocess.PIPE, stderr=log, text=True) as server,
    ):
        try:
            assert server.stdout
            announced = re.fullmatch(rf"listening on {re.escape(HOST)}, port (\d+)\n", server.stdout.readline())
            if not announced:
                log.seek(0)
                sys.exit(f"the {name} server did not start:\n{log.read()}")
            yield int(announced[1])
        finally:
            server.terminate()


def check_pages(name: str, port: int) -> None:
    with closing(HTTPConnection(HOST, port, timeout=GRACE_SECONDS)) as client:
        for method, path, body, status, page in EXCHANGES:
            client.request(method, path, body)
            response = client.getresponse()
            if (answer := (response.status, response.read())) != (status, page):
                sys.exit(f"the {name} server answered {path} with {answer}")


def wrk(name: str, port: int, connections: int, seconds: int) -> tuple[float, float]:
    """Requests a second, and the 99th percentile of latency in milliseconds."""
    load = ["wrk", "-t1", f"-c{connections}", f"-d{seconds}s", "--latency", f"http://{HOST}:{port}/"]
    # Left free, wrk and the server are sometimes kept on one core for a whole run, which halves it.
    report = output_of(["taskset", "-c", str(max(os.sched_getaffinity(0))), *load])
    if "Non-2xx" in report or "Socket errors" in report:
        sys.exit(f"the {name} server failed some requests:\n{report}")
    [rate] = re.findall(r"Requests/sec: *([\d.]+)", report)
    [(latency, unit)] = re.findall(r" 99% +([\d.]+)(\w+)", report)
    return float(rate), float(latency) * MILLISECONDS[unit]


def measure(contenders: Contenders, names: list[str], row: Row, runs: int) -> dict[str, Outcome]:
    connections, seconds = map(int, row.size.split())
    samples: dict[str, list[tuple[float, float]]] = {name: [] for name in names}
    for name in names * runs:
        with serving(name, contenders.command(name, row, BENCHES / str(row.program)), seconds) as port:
            check_pages(name, port)
            wrk(name, port, connections, WARM_UP_SECONDS)
            samples[name].append(wrk(name, port, connections, seconds))
    outcomes: dict[str, Outcome] = {}
    for name, taken in samples.items():
        rate, latency = map(median, zip(*taken))
        outcomes[name] = Outcome(rate, f"{rate:,.0f} a second, p99 {latency:.2f} ms")
    return outcomes
