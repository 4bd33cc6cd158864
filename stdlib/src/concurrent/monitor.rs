//! The locks that `synchronized` takes, by the addresses of their objects.
//!
//! A lock that nothing holds or wants is as good as a new one. So it stays in the table for its
//! object's next turn, or for the next object at that address, until the table needs the room.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock};

use foldhash::fast::FixedState;
use hotframe_runtime::heap::SharedResource;
use hotframe_runtime::native::Native;
use hotframe_runtime::spin::SpinLock;
use hotframe_runtime::{Context, natives};

use super::semaphore::Semaphore;

pub fn natives() -> Vec<Native> {
    natives![monitor_of].into()
}

/// A prime, since addresses come in strides.
const SHARDS: usize = 31;
/// How many idle locks a shard has room for, at the least.
const MIN_ROOM: usize = 64;

#[derive(Default)]
#[repr(align(128))]
struct Shard(SpinLock<HashMap<i64, Arc<Semaphore>, FixedState>>);

/// The caller keeps the object alive for as long as it uses the lock.
fn monitor_of(_: &Context, address: i64) -> SharedResource<Semaphore> {
    static TABLE: LazyLock<[Shard; SHARDS]> = LazyLock::new(Default::default);
    let mut locks = TABLE[address as usize % SHARDS].0.lock();
    if locks.len() == locks.capacity() {
        locks.retain(|_, lock| Arc::strong_count(lock) > 1);
        let room = locks.len().max(MIN_ROOM);
        locks.reserve(room);
    }
    SharedResource(Arc::clone(locks.entry(address).or_insert_with(Semaphore::new_lock)))
}
