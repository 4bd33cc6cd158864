import sys


def main() -> None:
    total = 0
    write = sys.stdout.write
    for line in sys.stdin.read().splitlines():
        total += int(line)
        write(f"{line} makes {total}\n")


main()
