// The rows throwing and results. Go returns errors in both, which is far faster than to panic.
package main

import (
	"errors"
	"fmt"
	"strconv"
)

var (
	errDeclined = errors.New("card declined")
	errUnknown  = errors.New("unknown")
	errTooDear  = errors.New("too dear")
)

type outOfStock struct{ message string }

func (e *outOfStock) Error() string { return e.message }

func reserve(order int) (int, error) {
	if order%32 == 7 {
		return 0, &outOfStock{"no item " + strconv.Itoa(order)}
	}
	return order%5 + 1, nil
}

func charge(order, quantity int) (int, error) {
	if order%32 == 19 {
		return 0, errDeclined
	}
	return quantity * (order % 100), nil
}

func place(order int) (int, error) {
	quantity, err := reserve(order)
	if err != nil {
		return 0, err
	}
	amount, err := charge(order, quantity)
	return amount + 3, err
}

func throwing(orders int) {
	takings, complaints, declined := 0, 0, 0
	for order := range orders {
		amount, err := place(order)
		switch err := err.(type) {
		case nil:
			takings += amount
		case *outOfStock:
			complaints += len(err.message)
		default:
			declined++
		}
	}
	fmt.Println(takings, complaints, declined)
}

func priceOf(item int) (int, bool) {
	if item%11 == 0 {
		return 0, false
	}
	return item % 1000, true
}

func discountOn(item int) int {
	if price, known := priceOf(item + 1); known && price > 100 {
		return price / 10
	}
	return 0
}

func quote(item int) (int, error) {
	price, known := priceOf(item)
	if !known {
		return 0, errUnknown
	}
	return price*2 - discountOn(item), nil
}

func approve(amount int, err error) (int, error) {
	if err == nil && amount > 1800 {
		return 0, errTooDear
	}
	return amount + 5, err
}

func bill(order int) (int, error) {
	first, err := approve(quote(order))
	if err != nil {
		return 0, err
	}
	second, err := approve(quote(order + 3))
	return first + second, err
}

func results(orders int) {
	takings, unknown := 0, 0
	for order := range orders {
		if amount, err := bill(order); err == nil {
			takings += amount
		} else if err == errUnknown {
			unknown++
		}
	}
	fmt.Println(takings, unknown)
}
