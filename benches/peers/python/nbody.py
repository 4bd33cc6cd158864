import sys
from itertools import combinations
from math import sqrt

DT = 0.001


class Body:
    __slots__ = ("mass", "vx", "vy", "vz", "x", "y", "z")

    def __init__(self, orbit: float, speed: float, mass: float) -> None:
        self.x, self.y, self.z = orbit, 0.0, orbit / 50
        self.vx, self.vy, self.vz = 0.0, speed, 0.0
        self.mass = mass


def main(count: int, steps: int) -> None:
    bodies = [Body(0.0, 0.0, 1.0), *(Body(float(i), 1 / sqrt(i), 0.00001) for i in range(1, count))]
    pairs = list(combinations(bodies, 2))
    for _ in range(steps):
        for a, b in pairs:
            dx, dy, dz = a.x - b.x, a.y - b.y, a.z - b.z
            squared = dx * dx + dy * dy + dz * dz
            pull = DT / (squared * sqrt(squared))
            a.vx -= dx * b.mass * pull
            a.vy -= dy * b.mass * pull
            a.vz -= dz * b.mass * pull
            b.vx += dx * a.mass * pull
            b.vy += dy * a.mass * pull
            b.vz += dz * a.mass * pull
        for body in bodies:
            body.x += DT * body.vx
            body.y += DT * body.vy
            body.z += DT * body.vz
    for body in bodies:
        print(f"{body.x:.6f} {body.y:.6f}")


main(*map(int, sys.argv[1:]))
