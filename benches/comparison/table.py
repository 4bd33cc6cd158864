"""Prints results as Markdown, a row at a time."""

import os
import platform
import re
from pathlib import Path
from statistics import geometric_mean
from typing import NamedTuple

from .contenders import title
from .suites import Ratio, Row, Suite

# A run briefer than this is noisy, so its row gets this many times the runs.
BRIEF_SECONDS = 0.1
BRIEF_FACTOR = 10


class Outcome(NamedTuple):
    # Higher is better.
    speed: float
    text: str


def print_method(versions: list[str], runs: int, by_cpu: bool) -> None:
    models = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    print(f"Processor: {models[0] if models else platform.machine()}, {len(os.sched_getaffinity(0))} cores.")
    print(f"Versions: {', '.join(versions)}.\n")
    print(f"A time is the {'processor' if by_cpu else 'elapsed'} time of a whole process, start-up and compiling")
    print(f"included, and the median of {runs} runs ({runs * BRIEF_FACTOR} in rows under {BRIEF_SECONDS} s).")
    print("Memory is the resident peak of one run before those. A ratio is hotframe's speed over the")
    print("peer's, so under 1 is a loss. Missed targets are bold.")


def print_cells(cells: list[str]) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


class Table:
    def __init__(self, suite: Suite, names: list[str]) -> None:
        self.names = names
        self.subject = suite.subject
        self.columns: dict[Ratio, list[float]] = {ratio: [] for ratio in suite.ratios if set(ratio.peers) & set(names)}
        self.missed = 0
        print(f"\n### {suite.title}\n")
        print_cells(["Row", "Size", *map(title, names), *(f"Against {ratio.title}" for ratio in self.columns)])
        print_cells(["---", "---", *["---:"] * (len(names) + len(self.columns))])

    def add(self, row: Row, outcomes: dict[str, Outcome]) -> None:
        dialect = " (Beans)" if str(row.program).endswith(".b") else ""
        cells = [f"`{row.name}`{dialect}", row.size]
        cells += (outcomes[name].text if name in outcomes else "" for name in self.names)
        for ratio, values in self.columns.items():
            speeds = [outcomes[peer].speed for peer in ratio.peers if peer in outcomes]
            if speeds:
                values.append(outcomes[self.subject].speed / max(speeds))
            cells.append(self.judge(values[-1], row.target or ratio.floor) if speeds else "")
        print_cells(cells)

    def finish(self) -> int:
        """Gives the number of targets missed."""
        if any(ratio.mean and len(values) > 1 for ratio, values in self.columns.items()):
            means = [self.judge(geometric_mean(values), ratio.mean) for ratio, values in self.columns.items()]
            print_cells(["Geometric mean", "", *[""] * len(self.names), *means])
        return self.missed

    def judge(self, value: float, target: float | None) -> str:
        if target is None or value >= target:
            return f"{value:.2f}x"
        self.missed += 1
        return f"**{value:.2f}x**, target {target:.2g}x"
