//! What tasks share to work together. Each operation is a loop in guest code: it tries, and if it
//! cannot go ahead it parks its task or waits on a ticket, and tries again.

mod atomic;
mod channel;
mod latch;
mod monitor;
mod semaphore;

use hotframe_runtime::native::Native;

pub fn natives() -> Vec<Native> {
    [atomic::natives, channel::natives, latch::natives, monitor::natives, semaphore::natives]
        .into_iter()
        .flat_map(|natives| natives())
        .collect()
}
