import sys
from collections.abc import Callable
from functools import reduce


def compose(first: Callable[[int], int], second: Callable[[int], int]) -> Callable[[int], int]:
    return lambda x: second(first(x))


def play(total: int, turn: int) -> int:
    factor = turn % 7 + 1
    changed = map(compose(lambda x: x + turn, lambda x: x * factor), range(100))
    kept = filter(lambda x: x & 3 != turn & 3, changed)
    return reduce(lambda result, x: (result * factor + x) & 0xFFFFF, kept, total)


print(reduce(play, range(int(sys.argv[1])), 0))
