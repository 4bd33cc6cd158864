"""Times whole processes that take turns, and checks that they print the same."""

import os
import random
import resource
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from .contenders import BENCHES, ENVIRONMENT, Command, Contenders
from .suites import Row
from .table import BRIEF_FACTOR, BRIEF_SECONDS, Outcome


def children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


class Trial:
    """The files of one row. The first run's output is the answer that every other must give."""

    def __init__(self, row: Row, folder: Path) -> None:
        self.row = row
        self.folder = folder
        self.answer: bytes | None = None
        self.input = folder / "input"
        self.input.write_text(row.feed(int(row.size)) if row.feed else "")
        if isinstance(row.program, str):
            self.program = BENCHES / row.program
        else:
            self.program = folder / f"{row.name}.axle"
            self.program.write_text(row.program())

    def seconds(self, name: str, command: Command, by_cpu: bool = False) -> float:
        clock = children_cpu if by_cpu else time.perf_counter
        output, errors = self.folder / "output", self.folder / "errors"
        with self.input.open("rb") as stdin, output.open("wb") as stdout, errors.open("wb") as stderr:
            start = clock()
            status = subprocess.call(command, stdin=stdin, stdout=stdout, stderr=stderr, env=ENVIRONMENT)
            seconds = clock() - start
        if status:
            sys.exit(f"{self.row.name}: {name} ended with status {status}:\n{errors.read_text()}")
        printed = output.read_bytes()
        if self.answer is None:
            self.answer = printed
        if printed != self.answer:
            same = len(os.path.commonprefix([printed, self.answer]))
            near = slice(max(0, same - 40), same + 40)
            sys.exit(f"{self.row.name}: {name} printed {printed[near]!r}, not {self.answer[near]!r}")
        return seconds

    def megabytes(self, name: str, command: Command) -> float:
        # A child of ours would inherit Python's own peak, and GNU time is small.
        report = self.folder / "memory"
        self.seconds(name, ["time", "-f", "%M", "-o", report, *command])
        return int(report.read_text()) / 1024


def measure(contenders: Contenders, names: list[str], row: Row, runs: int, by_cpu: bool) -> dict[str, Outcome]:
    with TemporaryDirectory() as folder:
        trial = Trial(row, Path(folder))
        commands = {name: [*contenders.command(name, row, trial.program), *row.size.split()] for name in names}
        memory = {name: trial.megabytes(name, command) for name, command in commands.items()}
        turns: list[dict[str, float]] = []
        while len(turns) < runs * (BRIEF_FACTOR if turns and max(turns[0].values()) < BRIEF_SECONDS else 1):
            # In a fresh order, since a brief run is slowed by whichever heavy one came before it.
            order = random.sample(names, len(names))
            turns.append({name: trial.seconds(name, commands[name], by_cpu) for name in order})
    medians = {name: median(turn[name] for turn in turns) for name in names}
    return {
        name: Outcome(1 / seconds, f"{seconds * 1000:,.{1 if seconds < 0.1 else 0}f} ms, {memory[name]:,.0f} MB")
        for name, seconds in medians.items()
    }
