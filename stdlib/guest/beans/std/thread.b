pub class Thread<T> {
    ending: Resource
    // One once it has been joined or detached.
    is_claimed: Resource
    result: Array<T>

    fn init() {
        self.ending = native.latch_for_thread()
        self.is_claimed = native.atomic_new(0)
        self.result = new Array<T>(1)
    }

    pub fn join() -> T {
        self.detach()
        native.latch_block(self.ending)
        return native.take(self.result[0])
    }

    pub fn detach() {
        if !native.atomic_compare_and_set(self.is_claimed, 0, 1) { native.panic("thread already joined or detached") }
    }
}

pub fn spawn<T>(move body: send fn() -> T) -> Thread<T> {
    let thread: Thread<T> = new Thread<T>()
    native.thread(run(thread.ending, thread.result, move body))
    return thread
}

async fn run<T>(ending: Resource, result: Array<T>, move body: send fn() -> T) {
    finish(result, move body)
    native.latch_count_down(ending)
}

// The closure, with all that it captured, is dropped before a joiner carries on.
fn finish<T>(result: Array<T>, move body: send fn() -> T) { result[0] = body() }
