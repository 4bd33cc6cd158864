"""An absent value is None and a refusal is a string, which is faster than to raise."""

import sys


def price_of(item: int) -> int | None:
    return item % 1000 if item % 11 else None


def discount_on(item: int) -> int | None:
    price = price_of(item + 1)
    return price // 10 if price is not None and price > 100 else None


def quote(item: int) -> int | str:
    price = price_of(item)
    return "unknown" if price is None else price * 2 - (discount_on(item) or 0)


def approve(amount: int | str) -> int | str:
    if isinstance(amount, int):
        return "too dear" if amount > 1800 else amount + 5
    return amount


def bill(order: int) -> int | str:
    first = approve(quote(order))
    if isinstance(first, int):
        second = approve(quote(order + 3))
        return first + second if isinstance(second, int) else second
    return first


def main(orders: int) -> None:
    takings = unknown = 0
    for order in range(orders):
        outcome = bill(order)
        if isinstance(outcome, int):
            takings += outcome
        elif outcome == "unknown":
            unknown += 1
    print(takings, unknown)


main(int(sys.argv[1]))
