import sys


def main(operations: int, keys: int) -> None:
    stock: dict[int, int] = {}
    seed, found = 1, 0
    for i in range(operations):
        seed = (seed * 1103515245 + 12345) & 0x7FFFFFFF
        key = (seed >> 8) % keys * 7
        kind = i % 4
        if kind == 0:
            stock[key] = i & 1023
        elif kind == 1:
            stock.pop(key, None)
        else:
            found += stock.get(key, 0)
    print(len(stock), found, sum(stock) + sum(stock.values()))


main(*map(int, sys.argv[1:]))
