// What threads share. A wait here blocks the thread.

pub class Mutex<T> {
    gate: Resource
    value: T

    pub fn init(move value: T) {
        self.gate = native.mutex_new()
        self.value = move value
    }

    pub fn with_lock(body: fn(T)) {
        native.semaphore_acquire_blocking(self.gate)
        body(self.value)
        native.semaphore_release(self.gate)
    }
}

pub class Channel<T> {
    queue: Resource

    pub fn init(capacity: int) { self.queue = native.channel_new(if capacity < 1 { 1 } else { capacity }) }

    fn deinit() {
        self.close()
        for self.receive().is_some() {}
    }

    pub fn send(move value: T) {
        if !native.channel_send_blocking(self.queue, native.pack(move value)) {
            native.panic("send on closed channel")
        }
    }

    pub fn receive() -> Option<T> {
        let word: int = native.channel_receive_blocking(self.queue)
        if native.failed() { return none }
        let value: T = native.unpack(word)
        return some(move value)
    }

    pub fn close() { native.channel_close(self.queue) }
}

pub class AtomicInt {
    word: Resource

    pub fn init(value: int) { self.word = native.atomic_new(value) }
    pub fn load() -> int { return native.atomic_get(self.word) }
    pub fn store(value: int) { native.atomic_set(self.word, value) }
    pub fn add_and_get(amount: int) -> int { return native.atomic_add(self.word, amount) }
}

// Every operation is sequentially consistent, which any order allows.
pub enum MemoryOrder { relaxed, acquire, release, acq_rel, seq_cst }

enum Change { exchange, and, or, xor }

// The word always holds a packed `T`.
pub class Atomic<T> {
    word: Resource

    pub fn init(value: T) { self.word = native.atomic_new(native.pack(value)) }
    pub static fn fence(order: MemoryOrder) { native.atomic_fence() }

    pub fn load(order: MemoryOrder) -> T { return native.unpack(native.atomic_get(self.word)) }
    pub fn store(value: T, order: MemoryOrder) { native.atomic_set(self.word, native.pack(value)) }

    pub fn exchange(value: T, order: MemoryOrder) -> T { return self.fetch(Change.exchange, native.pack(value)) }
    pub fn fetch_add(value: T, order: MemoryOrder) -> T { return self.add(native.pack(value)) }
    pub fn fetch_sub(value: T, order: MemoryOrder) -> T { return self.add(-native.pack(value)) }
    pub fn fetch_and(value: T, order: MemoryOrder) -> T { return self.fetch(Change.and, native.pack(value)) }
    pub fn fetch_or(value: T, order: MemoryOrder) -> T { return self.fetch(Change.or, native.pack(value)) }
    pub fn fetch_xor(value: T, order: MemoryOrder) -> T { return self.fetch(Change.xor, native.pack(value)) }

    pub fn compare_exchange(old: T, value: T, on_success: MemoryOrder, on_failure: MemoryOrder) -> bool {
        return native.atomic_compare_and_set(self.word, native.pack(old), native.pack(value))
    }

    pub fn wait(value: T, order: MemoryOrder) { native.atomic_wait(self.word, native.pack(value), -1) }

    pub fn wait_timeout(value: T, nanos: int, order: MemoryOrder) -> bool {
        return native.atomic_wait(self.word, native.pack(value), if nanos < 0 { 0 } else { nanos })
    }

    pub fn notify_one() -> int { return native.atomic_notify(self.word, 1) }
    pub fn notify_all() -> int { return native.atomic_notify(self.word, 0x7fff_ffff_ffff_ffff) }

    fn add(amount: int) -> T {
        for {
            let old: int = native.atomic_get(self.word)
            let sum: T = native.convert(old + amount)
            if native.atomic_compare_and_set(self.word, old, native.pack(sum)) { return native.unpack(old) }
        }
    }

    fn fetch(change: Change, operand: int) -> T {
        for {
            let old: int = native.atomic_get(self.word)
            let changed: int = match change {
                exchange => operand
                and => old & operand
                or => old | operand
                xor => old ^ operand
            }
            if native.atomic_compare_and_set(self.word, old, changed) { return native.unpack(old) }
        }
    }
}
