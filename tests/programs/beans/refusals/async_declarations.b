// refuse: async functions cannot take inout parameters
// refuse: extern "C" functions cannot be async
// refuse: feature-gated functions cannot be async yet
// refuse: 'silent' must return int
// refuse: init cannot be async
// refuse: deinit cannot be async
// refuse: async methods cannot return Self yet
// refuse: async instance methods are not available on a unique class
// refuse: 'work' must be async to match the parent declaration
// refuse: 'rest' cannot be async
// refuse: abstract method 'step' cannot be async
// refuse: inout struct method cannot be async
// refuse: main must be 'fn main()'
async fn lends(inout n: int) {} // E0812
extern "C" async fn foreign() -> int // E0812
feature "x" async fn gated() {} // E0812
async fn silent() -> int {} // E0402

class Life {
    async fn init() {} // E0208
    async fn deinit() {} // E0208
    async fn chain() -> Self { return self } // E0812
}

unique class Only {
    async fn wait() {} // E0812
}

interface Worker {
    async fn work()
    fn rest()
}

class Contrary implements Worker {
    fn work() {} // E0501
    async fn rest() {} // E0501
}

abstract class Plan {
    abstract async fn step() // E0812
}

struct Count {
    n: int
    inout async fn bump() {} // E0812
}

async fn main() -> int { return 0 } // E0207
