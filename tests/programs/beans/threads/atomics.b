// out: 6001 184
// out: 127 -128 126
// out: 12 8 11
// out: false
// out: true
import std.io
import std.thread

fn main() {
    let count: AtomicInt = new AtomicInt(5)
    count.store(count.load() - 5)
    let bits: Atomic<u8> = new Atomic<u8>(0)
    let workers: List<Thread<int>> = []
    for i: int in 0..3 {
        workers.push(thread.spawn(fn() -> int {
            for turn: int in 0..1000 {
                count.add_and_get(2)
                bits.fetch_add(1, MemoryOrder.relaxed)
            }
            return 0
        }))
    }
    for worker: Thread<int> in workers { worker.join() }
    io.println("{count.add_and_get(1)} {bits.load(MemoryOrder.acquire)}")

    let small: Atomic<i8> = new Atomic<i8>(127)
    io.println("{small.fetch_add(1, MemoryOrder.seq_cst)} {small.fetch_sub(2, MemoryOrder.acq_rel)} {small.exchange(12, MemoryOrder.release)}")
    io.println("{small.fetch_and(10, MemoryOrder.relaxed)} {small.fetch_or(3, MemoryOrder.relaxed)} {small.fetch_xor(-1, MemoryOrder.relaxed)}")
    io.println(small.compare_exchange(0, 1, MemoryOrder.seq_cst, MemoryOrder.relaxed))
    io.println(small.compare_exchange(-12, 1, MemoryOrder.seq_cst, MemoryOrder.relaxed))
    Atomic.fence(MemoryOrder.seq_cst)
}
