import sys


def build(rows: int, turn: int) -> str:
    return "\n".join([f"item{row},{row * 7 + turn},shelf {row % 13}" for row in range(rows)])


def tally(table: str) -> int:
    total = 0
    for line in table.split("\n"):
        item, amount, shelf = line.split(",")
        total += int(amount)
        if shelf.endswith("7"):
            total += len(item.upper().replace("ITEM", "#"))
    return total


size, rounds = map(int, sys.argv[1:])
print(sum(tally(build(size, turn)) for turn in range(rounds)))
