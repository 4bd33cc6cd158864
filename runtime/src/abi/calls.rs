//! The calls between the runtime and the tiers, each way, and the chain of them on the native stack.

use std::cell::Cell;
use std::sync::atomic::Ordering;

use crate::heap::{Object, Shape, Str};
use crate::{CallEntry, Context, LoopEntry, Routine, Site, Status, report};

impl Routine {
    /// # Safety
    /// `args` fit the routine's parameters, and `caller` is as [`CallEntry`] says.
    #[inline]
    pub unsafe fn call(&'static self, cx: &Context, args: &[u64], caller: usize) -> Status {
        // SAFETY: the field always holds a `CallEntry`; the rest is the caller's promise.
        unsafe {
            let entry =
                std::mem::transmute::<*mut (), CallEntry>(self.call.load(Ordering::Acquire));
            entry(cx, self, args.as_ptr(), caller)
        }
    }

    /// The compiled code that can take over at the head of a loop, once there is some.
    #[inline(always)]
    pub fn loop_entry(&self, index: usize) -> Option<LoopEntry> {
        let entry = self.loops[index].load(Ordering::Acquire);
        // SAFETY: the field holds a `LoopEntry` or null.
        unsafe { std::mem::transmute::<*mut (), Option<LoopEntry>>(entry) }
    }
}

/// An uninitialised block.
pub extern "C" fn allocate(cx: &Context, bytes: usize) -> *mut u8 {
    cx.allocator.allocate(bytes).as_ptr()
}

/// Puts one block on an empty free list, for the caller to take at once.
pub extern "C" fn refill(cx: &Context, bytes: usize) {
    cx.allocator.refill(bytes);
}

pub extern "C" fn new_array(cx: &Context, shape: &'static Shape, length: usize) -> Option<Object> {
    Object::array(cx, shape, length)
}

pub extern "C" fn retain(object: Object) {
    object.retain();
}

/// # Safety
/// As for [`Object::release`].
pub unsafe extern "C" fn release(cx: &Context, object: Object) {
    // SAFETY: by the caller's promise.
    unsafe { object.release(cx) }
}

/// Ends the program. Each `{}` in the first `details` of `message` stands for `first`, then
/// `second`. `frame_pointer` is that of the compiled function that panics, else zero.
///
/// # Safety
/// `message` is a string, and `frame_pointer` is as described.
pub unsafe extern "C" fn panic(
    cx: &Context,
    site: Site,
    frame_pointer: usize,
    message: u64,
    details: usize,
    first: i64,
    second: i64,
) -> ! {
    // SAFETY: by the caller's promise.
    let mut message = String::from_utf8_lossy(&unsafe { Str::from_word(message) }).into_owned();
    for detail in [first, second].iter().take(details) {
        message = message.replacen("{}", &detail.to_string(), 1);
    }
    // SAFETY: by the caller's promise.
    report::panic(cx.world, &unsafe { chain_of_calls(cx, site, frame_pointer) }, &message)
}

/// An interpreted call on the native stack. Compiled calls are found by their frame pointers.
pub struct Activation {
    /// The call that it is making; `None` once compiled code has taken it over.
    pub site: Cell<Option<Site>>,
    /// As in [`CallEntry`].
    pub caller: usize,
    pub outer: *const Activation,
}

/// The sites that lead to `site`, innermost first: the native stack, then the awaits above it.
///
/// # Safety
/// `frame_pointer` is that of the running compiled function, or zero in the interpreter.
unsafe fn chain_of_calls(cx: &Context, site: Site, frame_pointer: usize) -> Vec<Site> {
    let mut sites = vec![site];
    let walk_compiled = |sites: &mut Vec<Site>, mut frame_pointer: usize| {
        while let Some(compiler) = cx.world.compiler.filter(|_| frame_pointer != 0) {
            // SAFETY: compiled functions and stubs keep their caller's frame pointer and return
            // address at their own, and the walk stops at the first caller that is not compiled.
            let [outer, address] = unsafe { *std::ptr::with_exposed_provenance(frame_pointer) };
            let Some(site) = compiler.site_at(address) else { return };
            sites.push(site);
            frame_pointer = outer;
        }
    };
    walk_compiled(&mut sites, frame_pointer);
    let mut activation = cx.activation.get();
    // SAFETY: an activation is unlinked before its call returns.
    while let Some(interpreted) = unsafe { activation.as_ref() } {
        sites.extend(interpreted.site.get());
        walk_compiled(&mut sites, interpreted.caller);
        activation = interpreted.outer;
    }
    sites.extend(report::awaits_above(cx));
    sites
}
