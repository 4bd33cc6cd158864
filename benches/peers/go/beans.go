// The rows of Beans' children and threads. Goroutines stand in for both.
package main

import (
	"net"
	"sync"
)

func fork(depth, label int) int {
	if depth == 0 {
		return label
	}
	// The parent takes one half itself, which saves a goroutine.
	var left int
	var done sync.WaitGroup
	done.Add(1)
	go func() {
		left = fork(depth-1, label*2)
		done.Done()
	}()
	right := fork(depth-1, label*2+1)
	done.Wait()
	return (left*2 + right) & 0xfffff
}

func children(depth, rounds int) int {
	total := 0
	for round := range rounds {
		total += fork(depth, round)
	}
	return total
}

func rally(stream net.Conn, serves bool, rounds int) int {
	ball := []byte{0}
	total := 0
	for range rounds {
		if serves {
			must(stream.Write(ball))
		}
		must(stream.Read(ball))
		total += int(ball[0])
		ball[0]++
		if !serves {
			must(stream.Write(ball))
		}
	}
	return total
}

func pingpong(rounds int) int {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	ends := []net.Conn{must(net.Dial("tcp", listener.Addr().String())), must(listener.Accept())}
	return gather(2, func(id int) int { return rally(ends[id], id == 0, rounds) })
}

func threads(count, rounds, steps int) int {
	total := 0
	for round := range rounds {
		total += gather(count, func(id int) int {
			acc := round + id
			for i := range steps {
				acc = mix(acc, i)
			}
			return acc
		})
	}
	return total
}

func mutex(count, steps int) int {
	var lock sync.Mutex
	counter := 0
	ids := gather(count, func(id int) int {
		for i := range steps {
			lock.Lock()
			counter += i & 7
			lock.Unlock()
		}
		return id
	})
	return ids + counter
}

func channel(count, steps, capacity int) int {
	queue := make(chan int, capacity)
	total := 0
	for id := range count {
		total += id
		go func() {
			for i := range steps {
				queue <- i
			}
		}()
	}
	for range count * steps {
		total += <-queue
	}
	return total
}
