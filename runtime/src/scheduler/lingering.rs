//! Looking for work a little longer before sleeping, for as long as that pays.
//!
//! It does not pay when the thread that would provide the work needs this very core. So each time
//! it fails, the thread skips twice as many chances before it tries again.

use std::cell::Cell;

use crate::World;
use crate::clock::Nanos;

/// About what sleeping and being woken would cost.
const LINGER_TIME: Nanos = 30_000;
/// Pauses between two looks, which would otherwise slow the thread that is being looked at.
const PAUSES: u32 = 16;
const MAX_SKIPS: u32 = 64;

thread_local! {
    /// How many chances the last failure cost, and how many of those are left.
    static SKIPS: Cell<(u32, u32)> = const { Cell::new((0, 0)) };
}

pub(super) fn linger<T>(world: &World, look: impl Fn() -> Option<T>) -> Option<T> {
    let may_come = || world.scheduler.idle.others_are_awake();
    let found = look();
    if found.is_some() || !may_come() {
        return found;
    }
    let (penalty, left) = SKIPS.get();
    if left > 0 {
        SKIPS.set((penalty, left - 1));
        return None;
    }
    let start = world.clock.real();
    while may_come() && world.clock.real() - start < LINGER_TIME {
        (0..PAUSES).for_each(|_| std::hint::spin_loop());
        if let Some(found) = look() {
            SKIPS.set((0, 0));
            return Some(found);
        }
    }
    let penalty = (2 * penalty).clamp(1, MAX_SKIPS);
    SKIPS.set((penalty, penalty));
    None
}
