//! Waiting for something that other tasks provide: a message, a permit or a ready descriptor.
//!
//! 1. A waiter is only notified that a retry may succeed, and is handed nothing. So one that is
//!    cancelled has taken nothing, and need only pass its notification on.
//! 2. A queue owns its entries, and is reached only by `&mut`, from the lock of its source. A
//!    waiter holds just a key, which finds nothing once the entry has left the queue.
//! 3. A notified coroutine may be unable to run, since its task is parked or busy. The
//!    notification then goes to another waiter as well: see `queue.rs`.

mod channel;
mod list;
mod queue;
mod waiter;

pub use channel::{Channel, ReceiveError, Side};
pub use list::{WaitKey, WaitList};
pub use queue::{WaitQueue, WaitSource};
pub use waiter::{Waiter, skip_wait};

use crate::scheduler::schedule_recheck;
