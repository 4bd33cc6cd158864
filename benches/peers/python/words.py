import sys


def main(words: int, distinct: int) -> None:
    counts: dict[str, int] = {}
    seed = 1
    for _ in range(words):
        seed = (seed * 1103515245 + 12345) & 0x7FFFFFFF
        word = f"word{(seed >> 8) % distinct}"
        counts[word] = counts.get(word, 0) + 1
    print(len(counts), max(counts.values(), default=0))


main(*map(int, sys.argv[1:]))
