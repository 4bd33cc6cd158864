// Workloads on threads. Usage: threads.b NAME NUMBER...
import std.io
import std.os
import std.thread

unique class Counter implements Send {
    value: int = 0
}

fn join_all(workers: List<Thread<int>>) -> int {
    var total: int = 0
    for worker: Thread<int> in workers {
        total += worker.join()
    }
    return total
}

fn churn(start: int, steps: int) -> int {
    var acc: int = start
    for i: int in 0..steps {
        acc = (acc * 31 + i) & 0xfffff
    }
    return acc
}

fn threads(count: int, rounds: int, steps: int) -> int {
    var total: int = 0
    for round: int in 0..rounds {
        let workers: List<Thread<int>> = []
        for id: int in 0..count {
            workers.push(thread.spawn(fn() -> int { return churn(round + id, steps) }))
        }
        total += join_all(workers)
    }
    return total
}

fn mutex(count: int, steps: int) -> int {
    let guarded: Mutex<Counter> = new Mutex(new Counter())
    let workers: List<Thread<int>> = []
    for id: int in 0..count {
        workers.push(thread.spawn(fn() -> int {
            for i: int in 0..steps {
                guarded.with_lock(fn(counter: Counter) { counter.value += i & 7 })
            }
            return id
        }))
    }
    var total: int = join_all(workers)
    guarded.with_lock(fn(counter: Counter) { total += counter.value })
    return total
}

fn channel(count: int, steps: int, capacity: int) -> int {
    let queue: Channel<int> = new Channel(capacity)
    let workers: List<Thread<int>> = []
    for id: int in 0..count {
        workers.push(thread.spawn(fn() -> int {
            for i: int in 0..steps {
                queue.send(i)
            }
            return id
        }))
    }
    var total: int = 0
    for i: int in 0..count * steps {
        total += queue.receive().expect("the channel stays open")
    }
    return total + join_all(workers)
}

fn number(position: int) -> int {
    return os.args()[position].to_int().expect("a number")
}

fn main() {
    match os.args()[0] {
        "threads" => { io.println(threads(number(1), number(2), number(3))) }
        "mutex" => { io.println(mutex(number(1), number(2))) }
        "channel" => { io.println(channel(number(1), number(2), number(3))) }
        _ => { panic("unknown workload {os.args()[0]}") }
    }
}
