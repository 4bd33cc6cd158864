import sys


class Square:
    def __init__(self, side: int) -> None:
        self.side = side

    def area(self, scale: int) -> int:
        return self.side * self.side * scale


class Rectangle:
    def __init__(self, width: int, height: int) -> None:
        self.width, self.height = width, height

    def area(self, scale: int) -> int:
        return self.width * self.height * scale


class Circle:
    def __init__(self, radius: int) -> None:
        self.radius = radius

    def area(self, scale: int) -> int:
        return self.radius * self.radius * scale * 22 // 7


def main(count: int, rounds: int) -> None:
    shapes: list[Square | Rectangle | Circle] = []
    seed, total = 1, 0
    for i in range(count):
        seed = (seed * 1103515245 + 12345) & 0x7FFFFFFF
        kind = (seed >> 8) % 3
        shapes.append(Square(i % 10) if kind == 0 else Rectangle(i % 10, i % 7) if kind == 1 else Circle(i % 10))
    for turn in range(rounds):
        scale = turn & 7
        for shape in shapes:
            total += shape.area(scale)
    print(total)


main(*map(int, sys.argv[1:]))
