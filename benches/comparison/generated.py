"""Inputs and programs that are too long to keep as files."""

from random import Random

GROUPS = 40
FUNCTIONS_PER_GROUP = 25


def numbered_lines(count: int) -> str:
    return "".join(f"{line * 7919 % 100003}\n" for line in range(count))


def warm_functions() -> str:
    """An Axle program that calls each of a thousand different functions once a round."""
    draw = Random(1).randrange
    source = ["use std::sys::process::argAt;"]
    for group in range(GROUPS):
        names = [f"rule{group}_{member}" for member in range(FUNCTIONS_PER_GROUP)]
        source += (
            f"""fn {name}(x : i64) : i64 {{
                for (i of 0..{draw(2, 6)}) {{ x = (x * {draw(3, 99)} + i) & 0xfffff; }}
                if (x % {draw(3, 17)} == 0) {{ return x ^ {draw(1000)}; }}
                return x + (x >> {draw(1, 9)}) + {draw(1000)};
            }}"""
            for name in names
        )
        calls = " ".join(f"x = {name}(x);" for name in names)
        source.append(f"fn group{group}(x : i64) : i64 {{ {calls} return x; }}")
    calls = " ".join(f"x = group{group}(x + round);" for group in range(GROUPS))
    source.append(
        f"""fn main() : void ! Exception {{
            let x : i64 = 1;
            for (round of 0..argAt(1).toI64()) {{ {calls} }}
            println(x);
        }}"""
    )
    return "\n".join(source)
