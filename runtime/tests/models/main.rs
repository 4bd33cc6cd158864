//! Checks the biased lock, wait queues and channels with loom. The runtime's own source is compiled
//! here over loom's primitives, with stand-ins for tasks and the scheduler.

#[expect(unsafe_code, reason = "a lock")]
#[path = "../../src/biased.rs"]
mod biased;
#[expect(dead_code, reason = "only signal handlers use `try_lock`")]
#[expect(unsafe_code, reason = "a lock")]
#[path = "../../src/spin.rs"]
mod spin;
mod sync;
mod waiting;

mod biased_lock;
mod channels;

use std::sync::Arc;

use loom::thread::{JoinHandle, spawn};

mod limits {
    /// The second acquisition in a row gets the bias, so that a model reaches it.
    pub const STREAK_FOR_BIAS: u32 = 1;
}

/// Loom has no asymmetric fences, so both are the fence that the pair stands for.
mod membarrier {
    use loom::sync::atomic::{Ordering, fence};

    pub fn is_available() -> bool {
        true
    }

    pub fn light_fence() {
        fence(Ordering::SeqCst);
    }

    pub use light_fence as heavy_fence;
}

#[derive(Default)]
pub struct Context {
    presence: biased::Presence,
}

fn check_model(preemption_bound: usize, model: impl Fn() + Send + Sync + 'static) {
    let mut builder = loom::model::Builder::new();
    builder.preemption_bound = Some(preemption_bound);
    builder.check(model);
}

/// Runs `run` on another thread, with a context of its own.
fn spawn_with<T: 'static, R: 'static>(
    shared: &Arc<T>,
    run: impl FnOnce(&Context, &Arc<T>) -> R + 'static,
) -> JoinHandle<R> {
    let shared = Arc::clone(shared);
    spawn(move || run(&Context::default(), &shared))
}
