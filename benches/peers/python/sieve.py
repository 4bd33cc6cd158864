import sys
from math import isqrt


def count_primes(limit: int) -> int:
    composite = bytearray(limit + 1)
    for n in range(2, isqrt(limit) + 1):
        if not composite[n]:
            composite[n * n :: n] = b"\1" * (limit // n - n + 1)
    return composite.count(0, 2)


first, rounds = map(int, sys.argv[1:])
print(sum(map(count_primes, range(first, first + rounds))))
