import gc
import sys

Tree = tuple["Tree | None", "Tree | None"]


def grow(depth: int) -> Tree:
    return (grow(depth - 1), grow(depth - 1)) if depth else (None, None)


def count(tree: Tree) -> int:
    left, right = tree
    return 1 if left is None or right is None else 1 + count(left) + count(right)


def main(deepest: int) -> None:
    gc.disable()
    kept = grow(deepest)
    for depth in range(4, deepest + 1, 4):
        nodes = sum(count(grow(depth)) for _ in range(1 << (deepest - depth + 4)))
        print(f"depth {depth}: {nodes}")
    print(f"kept: {count(kept)}")


main(int(sys.argv[1]))
