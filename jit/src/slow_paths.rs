//! The Rust functions that compiled code calls, besides natives.

use hotframe_lang::tree::State;
use hotframe_runtime::heap::Object;
use hotframe_runtime::{Context, Frame, Site, Status, abi};

/// The slow side of an inline fast path. Its arguments go in `Context::results`, which is idle
/// between calls, and its stub keeps every register. So the fast side gives up no register to it.
///
/// The function is passed the context, the first argument, and its caller's frame pointer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SlowPath {
    Retain,
    Release,
    Refill,
    Panic,
}

impl SlowPath {
    pub const ALL: [Self; 4] = [Self::Retain, Self::Release, Self::Refill, Self::Panic];

    pub fn address(self) -> usize {
        match self {
            Self::Retain => retain as *const () as usize,
            Self::Release => abi::release as *const () as usize,
            Self::Refill => abi::refill as *const () as usize,
            Self::Panic => panic as *const () as usize,
        }
    }
}

extern "C" fn retain(_: &Context, object: Object) {
    abi::retain(object);
}

/// A panic's message and count of details, which a function's checks can share. The site and the
/// details follow.
pub const SHARED_PANIC_ARGUMENTS: usize = 2;

/// # Safety
/// As for [`abi::panic`].
unsafe extern "C" fn panic(cx: &Context, message: u64, frame_pointer: usize) -> ! {
    let [_, details, site, first, second] = std::array::from_fn(|index| cx.results[index].get());
    let (site, details) = (Site(site as u32), details as usize);
    // SAFETY: by the caller's promise.
    unsafe { abi::panic(cx, site, frame_pointer, message, details, first as i64, second as i64) }
}

/// # Safety
/// `start` points at `bytes` writable bytes.
pub unsafe extern "C" fn zero(start: *mut u8, bytes: usize) {
    // SAFETY: by the caller's promise.
    unsafe { start.write_bytes(0, bytes) }
}

/// # Safety
/// `frame` and `state` belong to one function, and `locals` has a word for each of its locals.
pub unsafe extern "C" fn save(state: &State, frame: Frame, locals: *const u64) {
    for &(local, slot) in &state.saved {
        // SAFETY: by the caller's promise.
        unsafe { locals.add(local.as_u32() as usize).copy_to(frame.slots().add(slot as usize), 1) };
    }
}

/// # Safety
/// As for [`save`].
pub unsafe extern "C" fn restore(state: &State, frame: Frame, locals: *mut u64) {
    for &(local, slot) in &state.saved {
        // SAFETY: by the caller's promise.
        unsafe { frame.slots().add(slot as usize).copy_to(locals.add(local.as_u32() as usize), 1) };
    }
}

/// The `ResumeEntry` that marks a function without states as compiled.
pub extern "C" fn never_resumed(_: &Context, frame: Frame, _: Status) -> Status {
    unreachable!("{} has no state to resume in", frame.routine().name())
}
