// The rows trees, words, maps and sorting.
package main

import (
	"fmt"
	"runtime/debug"
	"slices"
	"strconv"
)

type node struct{ left, right *node }

func grow(depth int) *node {
	if depth == 0 {
		return &node{}
	}
	return &node{grow(depth - 1), grow(depth - 1)}
}

func (n *node) count() int {
	if n.left == nil || n.right == nil {
		return 1
	}
	return 1 + n.left.count() + n.right.count()
}

func trees(deepest int) {
	// The usual setting for a program that does little but allocate.
	debug.SetGCPercent(400)
	kept := grow(deepest)
	for depth := 4; depth <= deepest; depth += 4 {
		nodes := 0
		for range 1 << (deepest - depth + 4) {
			nodes += grow(depth).count()
		}
		fmt.Printf("depth %d: %d\n", depth, nodes)
	}
	fmt.Println("kept:", kept.count())
}

func words(count, distinct int) {
	counts := map[string]int{}
	seed, most := 1, 0
	for range count {
		seed = nextSeed(seed)
		counts["word"+strconv.Itoa((seed>>8)%distinct)]++
	}
	for _, count := range counts {
		most = max(most, count)
	}
	fmt.Println(len(counts), most)
}

func maps(operations, keys int) {
	stock := map[int]int{}
	seed, found, held := 1, 0, 0
	for i := range operations {
		seed = nextSeed(seed)
		key := (seed >> 8) % keys * 7
		switch i % 4 {
		case 0:
			stock[key] = i & 1023
		case 1:
			delete(stock, key)
		default:
			found += stock[key]
		}
	}
	for key, amount := range stock {
		held += key + amount
	}
	fmt.Println(len(stock), found, held)
}

type player struct{ id, score int }

func sorting(count int) {
	players := make([]player, count)
	seed, checksum := 1, 0
	for id := range players {
		seed = nextSeed(seed)
		players[id] = player{id, (seed >> 8) % 100000}
	}
	slices.SortFunc(players, func(a, b player) int {
		if a.score != b.score {
			return b.score - a.score
		}
		return a.id - b.id
	})
	for _, p := range players {
		checksum = mix(checksum, p.id)
	}
	fmt.Println(checksum)
}
