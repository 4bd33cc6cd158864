import sys
from operator import itemgetter


def main(count: int) -> None:
    players: list[tuple[int, int]] = []
    seed, checksum = 1, 0
    for number in range(count):
        seed = (seed * 1103515245 + 12345) & 0x7FFFFFFF
        players.append((number, (seed >> 8) % 100000))
    # Python sorts by keys, not comparators, and by two fields in two stable passes.
    players.sort(key=itemgetter(0))
    players.sort(key=itemgetter(1), reverse=True)
    for number, _ in players:
        checksum = (checksum * 31 + number) & 0xFFFFF
    print(checksum)


main(int(sys.argv[1]))
