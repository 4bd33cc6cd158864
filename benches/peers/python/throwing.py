import sys


class OutOfStock(Exception):
    pass


class Declined(Exception):
    pass


def reserve(order: int) -> int:
    if order % 32 == 7:
        raise OutOfStock(f"no item {order}")
    return order % 5 + 1


def charge(order: int, quantity: int) -> int:
    if order % 32 == 19:
        raise Declined("card declined")
    return quantity * (order % 100)


def place(order: int) -> int:
    return charge(order, reserve(order)) + 3


def main(orders: int) -> None:
    takings = complaints = declined = 0
    for order in range(orders):
        try:
            takings += place(order)
        except OutOfStock as refusal:
            complaints += len(refusal.args[0])
        except Declined:
            declined += 1
    print(takings, complaints, declined)


main(int(sys.argv[1]))
