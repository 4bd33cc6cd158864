import sys
from operator import mul


def filled(n: int, step: int) -> list[list[float]]:
    return [[float((i * step + j) % 17) for j in range(n)] for i in range(n)]


def multiply(a: list[list[float]], b: list[list[float]]) -> list[list[float]]:
    columns = list(zip(*b))
    return [[sum(map(mul, row, column)) for column in columns] for row in a]


size = int(sys.argv[1])
print(int(sum(map(sum, multiply(filled(size, 3), filled(size, 5))))))
