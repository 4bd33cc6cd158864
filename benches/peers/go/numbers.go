// The rows fib, nbody, matrix and sieve.
package main

import (
	"fmt"
	"math"
)

func fib(n int) int {
	if n < 2 {
		return n
	}
	return fib(n-1) + fib(n-2)
}

type body struct{ x, y, z, vx, vy, vz, mass float64 }

func advance(bodies []body) {
	const dt = 0.001
	for i := range bodies {
		a := &bodies[i]
		for j := i + 1; j < len(bodies); j++ {
			b := &bodies[j]
			dx, dy, dz := a.x-b.x, a.y-b.y, a.z-b.z
			squared := dx*dx + dy*dy + dz*dz
			pull := dt / (squared * math.Sqrt(squared))
			a.vx -= dx * b.mass * pull
			a.vy -= dy * b.mass * pull
			a.vz -= dz * b.mass * pull
			b.vx += dx * a.mass * pull
			b.vy += dy * a.mass * pull
			b.vz += dz * a.mass * pull
		}
	}
	for i := range bodies {
		b := &bodies[i]
		b.x += dt * b.vx
		b.y += dt * b.vy
		b.z += dt * b.vz
	}
}

func nbody(count, steps int) {
	bodies := []body{{mass: 1}}
	for i := 1; i < count; i++ {
		orbit := float64(i)
		bodies = append(bodies, body{x: orbit, z: orbit / 50, vy: 1 / math.Sqrt(orbit), mass: 0.00001})
	}
	for range steps {
		advance(bodies)
	}
	for _, b := range bodies {
		fmt.Printf("%.6f %.6f\n", b.x, b.y)
	}
}

func filled(n, step int) [][]float64 {
	rows := make([][]float64, n)
	for i := range rows {
		rows[i] = make([]float64, n)
		for j := range n {
			rows[i][j] = float64((i*step + j) % 17)
		}
	}
	return rows
}

func multiply(a, b [][]float64) [][]float64 {
	product := make([][]float64, len(a))
	for i := range a {
		row := make([]float64, len(a))
		for k, scale := range a[i] {
			for j, cell := range b[k][:len(row)] {
				row[j] += scale * cell
			}
		}
		product[i] = row
	}
	return product
}

func matrix(n int) {
	total := 0.0
	for _, row := range multiply(filled(n, 3), filled(n, 5)) {
		for _, cell := range row {
			total += cell
		}
	}
	fmt.Println(int(total))
}

func countPrimes(limit int) int {
	composite := make([]bool, limit+1)
	primes := 0
	for n := 2; n < len(composite); n++ {
		if !composite[n] {
			primes++
			for multiple := n * n; multiple < len(composite); multiple += n {
				composite[multiple] = true
			}
		}
	}
	return primes
}

func sieve(limit, rounds int) {
	total := 0
	for round := range rounds {
		total += countPrimes(limit + round)
	}
	fmt.Println(total)
}
