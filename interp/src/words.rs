//! Scratch words on the native stack.

use std::mem::MaybeUninit;

/// Calls `use_words` with a pointer to `count` zeroed words. A few fixed sizes keep the stack that
/// a deep recursion takes close to what it needs.
#[inline(always)]
pub fn with_words<T>(count: usize, use_words: impl FnOnce(*mut u64) -> T) -> T {
    match count {
        0..=24 => on_stack::<24, T>(24, use_words),
        25..=64 => on_stack::<64, T>(count, use_words),
        65..=144 => on_stack::<144, T>(count, use_words),
        _ => on_heap(count, use_words),
    }
}

#[inline(never)]
fn on_stack<const CAPACITY: usize, T>(count: usize, use_words: impl FnOnce(*mut u64) -> T) -> T {
    let mut words = [MaybeUninit::<u64>::uninit(); CAPACITY];
    words[..count].fill(MaybeUninit::new(0));
    use_words(words.as_mut_ptr().cast())
}

#[inline(never)]
fn on_heap<T>(count: usize, use_words: impl FnOnce(*mut u64) -> T) -> T {
    use_words(vec![0; count].as_mut_ptr())
}
