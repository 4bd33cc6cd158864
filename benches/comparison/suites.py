"""What is measured, at what size, against whom, and to what target."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from . import generated


@dataclass(frozen=True)
class Row:
    name: str
    # A path under benches/, or a function that writes the source.
    program: str | Callable[[], str]
    size: str
    peers: tuple[str, ...]
    # Replaces the suite's floor.
    target: float | None = None
    # Whether the program holds several workloads, and takes the row's name before its size.
    is_named: bool = False
    # Makes standard input from the size.
    feed: Callable[[int], str] | None = None


@dataclass(frozen=True)
class Ratio:
    """A column that sets hotframe against the best of some peers."""

    title: str
    peers: tuple[str, ...]
    floor: float | None = None
    mean: float | None = None


@dataclass(frozen=True)
class Suite:
    name: str
    title: str
    rows: list[Row]
    ratios: list[Ratio]
    subject: str = "hotframe"
    is_served: bool = False


JAVASCRIPT = ("node", "bun")
GO = ("go",)
WITH_TASKS = ("go", "dotnet", "tokio")
WITH_LOOP = (*JAVASCRIPT, *WITH_TASKS)
WITH_COROUTINES = ("luajit", *WITH_LOOP)
BOTH_TIERS = ("jit-off", "jit-after-0")

COROUTINES = "async/coroutines.axle"
TASKS = "async/tasks.axle"

ASYNC = [
    Row("hello", COROUTINES, "", (*JAVASCRIPT, "dotnet"), 4),
    # Ahead-of-time Rust is bound by the arithmetic here, so the target is to match it.
    Row("calls", COROUTINES, "100000000", WITH_COROUTINES, 0.85),
    Row("ring", COROUTINES, "1000 20000", WITH_COROUTINES, 4),
    Row("deep", COROUTINES, "1000 3000 16", WITH_COROUTINES, 1.5),
    Row("tree", COROUTINES, "1000000 20", WITH_LOOP, 1.5),
    Row("timers", COROUTINES, "500000 4", WITH_LOOP, 3),
    Row("deadlines", COROUTINES, "1000 3000", WITH_LOOP, 3),
    Row("spawn", TASKS, "1000000 3", WITH_TASKS, 2),
    Row("pipeline", TASKS, "8 1000000 16", WITH_TASKS, 2),
]

BEANS = [
    Row("children", "async/children.b", "12 150", GO),
    Row("pingpong", "async/pingpong.b", "40000", GO),
    Row("threads", "async/threads.b", "4 1000 100000", GO, is_named=True),
    Row("mutex", "async/threads.b", "4 4000000", GO, is_named=True),
    Row("channel", "async/threads.b", "4 2000000 64", GO, is_named=True),
]

# Each program's short, medium and long size. Medium suits interpreters, and long suits compilers.
SHORT, MEDIUM, LONG = range(3)
ORDINARY = {
    "fib.axle": ("18", "32", "39"),
    "nbody.axle": ("5 100", "5 60000", "5 4000000"),
    "matrix.axle": ("16", "220", "900"),
    "trees.axle": ("6", "14", "17"),
    "closures.axle": ("20", "15000", "600000"),
    "throwing.axle": ("3000", "1500000", "40000000"),
    "words.axle": ("1000 100", "1000000 50000", "5000000 50000"),
    "sieve.b": ("3000 1", "1000000 3", "1000000 150"),
    "maps.b": ("2000 200", "1500000 100000", "12000000 100000"),
    "sorting.b": ("300", "300000", "2000000"),
    "strings.b": ("100 5", "1000 500", "1000 2000"),
    "shapes.b": ("100 30", "1000 4000", "1000 150000"),
    "results.b": ("1000", "500000", "50000000"),
    "lines.b": ("1000", "1000000", "1000000"),
}
WARM = ("10", "1500", "30000")


def ordinary(length: int, peers: tuple[str, ...]) -> list[Row]:
    feeds = {"lines.b": generated.numbered_lines}
    return [
        Row(file.partition(".")[0], f"ordinary/{file}", sizes[length], peers, feed=feeds.get(file))
        for file, sizes in ORDINARY.items()
    ]


def tiers(name: str, length: int, peers: tuple[str, ...]) -> Suite:
    rows = [*ordinary(length, peers), Row("warm", generated.warm_functions, WARM[length], peers)]
    # At most a tenth slower.
    ratio = Ratio("best tier", peers, floor=1 / 1.1)
    return Suite(name, f"The default mode against one tier alone: {name} runs", rows, [ratio])


SUITES = [
    Suite(
        "async",
        "Coroutines and tasks",
        [replace(row, is_named=True) for row in ASYNC],
        [Ratio("fastest peer", WITH_COROUTINES)],
    ),
    Suite("beans", "Children, readiness and threads in Beans", BEANS, [Ratio("Go", GO)]),
    Suite(
        "http",
        "The example HTTP server under wrk, by connections and seconds of load",
        [Row("http_server", "../examples/http_server.axle", "64 4", (*JAVASCRIPT, "tokio"))],
        [Ratio("Tokio", ("tokio",), floor=0.95), Ratio("Node or Bun", JAVASCRIPT, floor=1.3)],
        is_served=True,
    ),
    Suite(
        "ordinary",
        "Ordinary programs",
        ordinary(LONG, (*JAVASCRIPT, *GO)),
        [Ratio("Node or Bun", JAVASCRIPT, mean=1.3), Ratio("Go", GO, floor=0.6, mean=0.9)],
    ),
    Suite(
        "interpreter",
        "The interpreter alone",
        ordinary(MEDIUM, ("python",)),
        [Ratio("CPython", ("python",), mean=2)],
        subject="jit-off",
    ),
    tiers("short", SHORT, BOTH_TIERS),
    tiers("medium", MEDIUM, BOTH_TIERS),
    # The interpreter would take minutes here, and is never the better tier.
    tiers("long", LONG, ("jit-after-0",)),
]
