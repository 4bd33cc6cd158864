// Go's version of every workload. Usage: peer NAME NUMBER...
package main

import (
	"fmt"
	"os"
	"strconv"
)

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func nextSeed(seed int) int { return (seed*1103515245 + 12345) & 0x7fffffff }

func main() {
	var a []int
	for _, text := range os.Args[2:] {
		a = append(a, must(strconv.Atoi(text)))
	}
	switch name := os.Args[1]; name {
	case "fib":
		fmt.Println(fib(a[0]))
	case "nbody":
		nbody(a[0], a[1])
	case "matrix":
		matrix(a[0])
	case "trees":
		trees(a[0])
	case "closures":
		closures(a[0])
	case "throwing":
		throwing(a[0])
	case "words":
		words(a[0], a[1])
	case "sieve":
		sieve(a[0], a[1])
	case "maps":
		maps(a[0], a[1])
	case "sorting":
		sorting(a[0])
	case "strings":
		tables(a[0], a[1])
	case "shapes":
		shapes(a[0], a[1])
	case "results":
		results(a[0])
	case "lines":
		lines()
	default:
		fmt.Println(runAsync(name, a))
	}
}
