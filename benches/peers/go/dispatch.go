// The rows closures and shapes.
package main

import "fmt"

func compose(first, second func(int) int) func(int) int {
	return func(x int) int { return second(first(x)) }
}

func mapped(items []int, change func(int) int) []int {
	changed := make([]int, len(items))
	for i, item := range items {
		changed[i] = change(item)
	}
	return changed
}

func filtered(items []int, keeps func(int) bool) []int {
	kept := make([]int, 0, len(items))
	for _, item := range items {
		if keeps(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

func fold(items []int, result int, combine func(int, int) int) int {
	for _, item := range items {
		result = combine(result, item)
	}
	return result
}

func closures(rounds int) {
	numbers := make([]int, 100)
	for i := range numbers {
		numbers[i] = i
	}
	total := 0
	for round := range rounds {
		factor := round%7 + 1
		change := compose(func(x int) int { return x + round }, func(x int) int { return x * factor })
		kept := filtered(mapped(numbers, change), func(x int) bool { return x&3 != round&3 })
		total = fold(kept, total, func(sum, x int) int { return (sum*factor + x) & 0xfffff })
	}
	fmt.Println(total)
}

type shape interface{ area(scale int) int }
type square struct{ side int }
type rectangle struct{ width, height int }
type circle struct{ radius int }

func (s *square) area(scale int) int    { return s.side * s.side * scale }
func (r *rectangle) area(scale int) int { return r.width * r.height * scale }
func (c *circle) area(scale int) int    { return c.radius * c.radius * scale * 22 / 7 }

func shapes(count, rounds int) {
	all := make([]shape, count)
	seed, total := 1, 0
	for i := range all {
		seed = nextSeed(seed)
		switch (seed >> 8) % 3 {
		case 0:
			all[i] = &square{i % 10}
		case 1:
			all[i] = &rectangle{i % 10, i % 7}
		default:
			all[i] = &circle{i % 10}
		}
	}
	for round := range rounds {
		for _, s := range all {
			total += s.area(round & 7)
		}
	}
	fmt.Println(total)
}
