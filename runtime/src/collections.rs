//! The natives under both libraries' lists and hash tables.
//!
//! A collection that several tasks can reach is locked for each operation, so a race cannot break
//! its invariants. The library holds a lock only while none of the program's code can run: it
//! drops removed values, and calls comparators, after unlocking.
//!
//! The lock order is table, list, object. A table compares keys, which may contain lists.

use crate::heap::{Object, Text};
use crate::native::{AnyObject, Native};
use crate::spin::RawSpinLock;
use crate::{Context, natives};

pub(crate) fn natives() -> impl Iterator<Item = Native> {
    natives![
        lock_list,
        unlock_list,
        lock_table,
        unlock_table,
        describe_sharing,
        move_element,
        move_elements,
        reorder_elements,
    ]
    .into_iter()
}

const STRIPE_COUNT: usize = 128;

#[repr(align(128))]
struct Stripe(RawSpinLock);

/// Collections share locks by address.
struct StripedLocks([Stripe; STRIPE_COUNT]);

impl StripedLocks {
    const fn new() -> Self {
        Self([const { Stripe(RawSpinLock::new()) }; STRIPE_COUNT])
    }

    fn get(&self, collection: Object) -> &RawSpinLock {
        // Threads allocate at equal offsets in their own pages, so the high bits must count too.
        let hash = collection.word().wrapping_mul(0x9e37_79b9_7f4a_7c15);
        &self.0[(hash >> (u64::BITS - STRIPE_COUNT.ilog2())) as usize].0
    }
}

static LIST_LOCKS: StripedLocks = StripedLocks::new();
static TABLE_LOCKS: StripedLocks = StripedLocks::new();

fn lock_list(_: &Context, list: AnyObject) {
    LIST_LOCKS.get(list.0).lock();
}

fn unlock_list(_: &Context, list: AnyObject) {
    LIST_LOCKS.get(list.0).unlock();
}

fn lock_table(_: &Context, table: AnyObject) {
    TABLE_LOCKS.get(table.0).lock();
}

fn unlock_table(_: &Context, table: AnyObject) {
    TABLE_LOCKS.get(table.0).unlock();
}

/// A second line for a panic's message if `collection` is shared, and otherwise the empty string.
fn describe_sharing(cx: &Context, collection: AnyObject) -> Text {
    const NOTE: &str = "\nnote: the collection is shared between tasks or threads, \
        so concurrent modification may be the cause";
    if collection.0.is_shared() { Text::new(cx, NOTE.as_bytes()) } else { Text::EMPTY }
}

fn move_element(_: &Context, array: AnyObject, from: i64, to: i64) {
    array.0.move_element(from as usize, to as usize);
}

/// Moves `count` elements from `source[from..]` to `target[to..]`. `target` is a new array.
fn move_elements(
    _: &Context,
    source: AnyObject,
    from: i64,
    target: AnyObject,
    to: i64,
    count: i64,
) {
    source.0.move_elements_to(from as usize, target.0, to as usize, count as usize);
}

/// Ends a sort: `original` is a copy of the list from before it, and `sorted` is its result.
fn reorder_elements(
    _: &Context,
    array: AnyObject,
    from: i64,
    count: i64,
    original: AnyObject,
    sorted: AnyObject,
) {
    let (from, count) = (from as usize, count as usize);
    if !array.0.compare_and_swap_elements(from, count, original.0, sorted.0) {
        array.0.reorder_like(from, count, sorted.0);
    }
}
