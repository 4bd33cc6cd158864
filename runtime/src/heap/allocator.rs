//! A thread's free lists: bounded caches of small blocks, in front of the global allocator.
//!
//! Taking or returning a block is a few instructions, which compiled code inlines. The bound means
//! that a thread which frees what another allocated cannot hoard it.

use std::alloc::{self, Layout};
use std::cell::Cell;
use std::ptr::NonNull;
use std::sync::atomic::{AtomicIsize, Ordering};

use crate::abi::{CLASS_BYTES, MAX_CACHED_BYTES};
use crate::memory;

/// How much each size class may keep: enough to hold the churn of many thousand coroutines.
const CACHE_BYTES: usize = 2 << 20;

static LIVE_BLOCKS: AtomicIsize = AtomicIsize::new(0);

/// How many blocks are allocated. Counted only when the heap is audited.
pub fn live_blocks() -> isize {
    LIVE_BLOCKS.load(Ordering::SeqCst)
}

#[repr(C)]
pub(crate) struct FreeList {
    /// Each free block starts with a pointer to the next.
    pub head: Cell<Option<NonNull<u8>>>,
    /// How many more blocks fit.
    pub room: Cell<usize>,
}

#[repr(C)]
pub(crate) struct Allocator {
    pub lists: [FreeList; MAX_CACHED_BYTES / CLASS_BYTES + 1],
    audited: bool,
}

impl Allocator {
    /// An audited allocator caches nothing, so that a count or a memory checker sees every block.
    pub fn new(audited: bool) -> Self {
        let room =
            |class: usize| if audited { 0 } else { CACHE_BYTES / CLASS_BYTES / class.max(1) };
        let list = |class| FreeList { head: Cell::new(None), room: room(class).into() };
        Self { lists: std::array::from_fn(list), audited }
    }

    #[inline]
    pub fn allocate(&self, bytes: usize) -> NonNull<u8> {
        self.take_cached(bytes)
            .or_else(|| self.allocate_fresh(bytes, false))
            .unwrap_or_else(|| memory::exhausted(bytes))
    }

    /// A large block comes straight from the system, whose pages are zero until they are touched.
    #[inline]
    pub fn try_allocate_zeroed(&self, bytes: usize) -> Option<NonNull<u8>> {
        let Some(block) = self.take_cached(bytes) else {
            return memory::fallibly(|| self.allocate_fresh(bytes, true));
        };
        for offset in (0..bytes).step_by(CLASS_BYTES) {
            // SAFETY: the block's size is `bytes`, rounded up to a class. Being volatile keeps the
            // loop from becoming a call of `memset`, which is slower at these sizes.
            unsafe { block.add(offset).cast::<[u64; 2]>().write_volatile([0; 2]) };
        }
        Some(block)
    }

    #[inline]
    fn take_cached(&self, bytes: usize) -> Option<NonNull<u8>> {
        let list = self.lists.get(class_of(bytes))?;
        let block = list.head.get()?;
        // SAFETY: a cached block starts with the next one.
        list.head.set(unsafe { block.cast().read() });
        list.room.set(list.room.get() + 1);
        Some(block)
    }

    /// The list is empty. It need not have room, since the block is taken at once.
    #[inline]
    pub fn refill(&self, bytes: usize) {
        let (block, list) = (self.allocate(bytes), &self.lists[class_of(bytes)]);
        // SAFETY: the block is ours, and holds a pointer.
        unsafe { block.cast().write(list.head.replace(Some(block))) };
        list.room.set(list.room.get().wrapping_sub(1));
    }

    #[inline(never)]
    fn allocate_fresh(&self, bytes: usize, zeroed: bool) -> Option<NonNull<u8>> {
        let allocate = if zeroed { alloc::alloc_zeroed } else { alloc::alloc };
        // SAFETY: every block holds a header, so the size is not zero.
        let block = NonNull::new(unsafe { allocate(layout(bytes)) })?;
        if self.audited {
            LIVE_BLOCKS.fetch_add(1, Ordering::SeqCst);
        }
        Some(block)
    }

    /// # Safety
    /// `block` was allocated with `bytes` on any thread, and is not used again.
    #[inline(always)]
    pub unsafe fn free(&self, block: NonNull<u8>, bytes: usize) {
        match self.lists.get(class_of(bytes)) {
            Some(list) if list.room.get() > 0 => {
                // SAFETY: the block is ours now, and holds a pointer.
                unsafe { block.cast().write(list.head.replace(Some(block))) };
                list.room.set(list.room.get() - 1);
            }
            // SAFETY: by the caller's promise.
            _ => unsafe { give_back(block, bytes, self.audited) },
        }
    }
}

/// Returns a block to the global allocator.
///
/// # Safety
/// As for [`Allocator::free`].
#[inline(never)]
pub(crate) unsafe fn give_back(block: NonNull<u8>, bytes: usize, audited: bool) {
    // SAFETY: this is the layout that the block was allocated with.
    unsafe { alloc::dealloc(block.as_ptr(), layout(bytes)) };
    if audited {
        LIVE_BLOCKS.fetch_sub(1, Ordering::SeqCst);
    }
}

impl Drop for Allocator {
    fn drop(&mut self) {
        for bytes in (CLASS_BYTES..=MAX_CACHED_BYTES).step_by(CLASS_BYTES) {
            while let Some(block) = self.take_cached(bytes) {
                // SAFETY: the block came from this class's list.
                unsafe { give_back(block, bytes, self.audited) };
            }
        }
    }
}

/// Unlike `div_ceil`, it need not allow for overflow, and is two instructions.
#[inline]
pub(crate) const fn class_of(bytes: usize) -> usize {
    bytes.wrapping_add(CLASS_BYTES - 1) / CLASS_BYTES
}

fn layout(bytes: usize) -> Layout {
    Layout::from_size_align(bytes.next_multiple_of(CLASS_BYTES), align_of::<u64>())
        .unwrap_or_else(|_| memory::exhausted(bytes))
}
