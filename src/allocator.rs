//! The global allocator: mimalloc, with a panic in place of Rust's abort when memory runs out.
//!
//! It is asked for alignment only when a block needs more than it gives anyway. Its aligned calls
//! are slower, and pad a block whose size is not a power of two: one of 160 bytes takes 192.

use std::alloc::{GlobalAlloc, Layout};
use std::ffi::c_void;

use hotframe_runtime::memory;
use libmimalloc_sys::{
    mi_free, mi_malloc, mi_malloc_aligned, mi_realloc, mi_realloc_aligned, mi_zalloc,
    mi_zalloc_aligned,
};

#[global_allocator]
static ALLOCATOR: Mimalloc = Mimalloc;

struct Mimalloc;

/// Every block is aligned for a word.
fn is_plain(layout: Layout) -> bool {
    layout.align() <= align_of::<usize>()
}

#[inline]
fn checked(block: *mut c_void, size: usize) -> *mut u8 {
    if block.is_null() {
        memory::allocation_failed(size);
    }
    block.cast()
}

// SAFETY: each call gives null or a block of the size and alignment asked for, and `mi_free` takes
// any of them on any thread.
unsafe impl GlobalAlloc for Mimalloc {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let (size, align) = (layout.size(), layout.align());
        // SAFETY: a layout's alignment is a power of two.
        let block = unsafe {
            if is_plain(layout) { mi_malloc(size) } else { mi_malloc_aligned(size, align) }
        };
        checked(block, size)
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        let (size, align) = (layout.size(), layout.align());
        // SAFETY: as in `alloc`.
        let block = unsafe {
            if is_plain(layout) { mi_zalloc(size) } else { mi_zalloc_aligned(size, align) }
        };
        checked(block, size)
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: the caller promises a live block of this allocator's.
        let block = unsafe {
            match is_plain(layout) {
                true => mi_realloc(block.cast(), size),
                false => mi_realloc_aligned(block.cast(), size, layout.align()),
            }
        };
        checked(block, size)
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, _: Layout) {
        // SAFETY: as in `realloc`.
        unsafe { mi_free(block.cast()) }
    }
}

/// Start-up scatters its blocks over some 4 MB. Backing those with two huge pages takes a quarter
/// of the time of the 250 page faults that it spares. The rest of the heap keeps small pages.
#[cfg(target_os = "linux")]
pub fn prepare_for_start_up() {
    use std::ffi::c_int;

    const HUGE_PAGE: usize = 2 << 20;
    const MADV_HUGEPAGE: c_int = 14;
    unsafe extern "C" {
        fn madvise(start: *mut c_void, length: usize, advice: c_int) -> c_int;
    }
    // SAFETY: the advice changes no memory, and a system that cannot take it ignores it.
    unsafe {
        // The heap has begun in small pages. This block is never touched, and moves it past them.
        let next = mi_malloc(HUGE_PAGE).wrapping_byte_add(HUGE_PAGE);
        madvise(next.map_addr(|at| at - at % HUGE_PAGE), 2 * HUGE_PAGE, MADV_HUGEPAGE);
    }
}

/// Sets the allocators' options. The loader calls this after mimalloc's own constructor and before
/// the first allocation, which `std` makes before `main`.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[used]
#[unsafe(link_section = ".init_array")]
static CONFIGURE_ALLOCATORS: extern "C" fn() = {
    use std::ffi::{c_int, c_long};

    use hotframe_runtime::limits::{CAPPED_ARENA_BYTES, MIN_CAP_FOR_ARENAS};
    use libmimalloc_sys::{
        mi_option_allow_thp, mi_option_arena_max_object_size, mi_option_arena_reserve,
        mi_option_set,
    };

    const M_ARENA_MAX: c_int = -8;

    unsafe extern "C" {
        safe fn mallopt(option: c_int, value: c_int) -> c_int;
    }

    extern "C" fn configure_allocators() {
        // SAFETY: options are not synchronised, and no other thread exists yet.
        let set_option = |option, value| unsafe { mi_option_set(option, value) };
        // With huge pages, a trivial program would take 20 MB. The `no_thp` feature would disable
        // them with `prctl`, for child processes and for `prepare_for_start_up` too.
        set_option(mi_option_allow_thp, 0);
        // The C library would reserve 64 MiB for each thread's few blocks.
        mallopt(M_ARENA_MAX, 1);
        let Some(cap) = memory::cap() else { return };
        let arena_kib = (CAPPED_ARENA_BYTES >> 10) as c_long;
        set_option(mi_option_arena_reserve, if cap < MIN_CAP_FOR_ARENAS { 0 } else { arena_kib });
        // An arena is never unmapped, so each size that a list grew through would still count.
        set_option(mi_option_arena_max_object_size, arena_kib / 8);
    }
    configure_allocators
};
