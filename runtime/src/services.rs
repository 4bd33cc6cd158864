//! The natives that belong to the runtime itself: those that library source waits with, and those
//! that lowering calls by name.

use std::sync::atomic::Ordering;

use crate::clock::{Nanos, nanos_from_millis};
use crate::event_loop::EventLoop;
use crate::frame::flag;
use crate::heap::{Object, Owned, heap_natives};
use crate::native::{AnyObject, Handle, Native, Packed, Suspended};
use crate::{Context, Frame, Site, natives, observe, report, scheduler};

pub fn natives() -> impl Iterator<Item = Native> {
    let for_library = natives![
        claim,
        claim_leading,
        count_leading_settled,
        is_settled,
        has_settled,
        has_one_owner,
        wait,
        wait_for,
        wait_any,
        stop_waiting_any,
        cancel,
        start_now,
        is_only_chain,
        sleep,
        wait_ticket,
        wait_ticket_for,
        report_unconsumed,
        release_packed,
        enter_family,
        adopt_child,
        await_child,
        cancel_child,
    ];
    let for_lowering = natives![
        start_for_await,
        trampoline,
        take_outcome,
        created,
        mark_origin,
        supersede,
        share,
        watch,
        downgrade,
        upgrade,
        lock_object,
        unlock_object,
    ];
    let for_library = for_library.into_iter().chain(crate::collections::natives());
    for_library.chain(for_lowering).chain(heap_natives()).chain(scheduler::natives())
}

fn claim(_: &Context, handle: AnyObject) -> bool {
    Frame::of(handle.0).claim()
}

/// Claims an array's handles, up to the first that is spent or missing, and says how many.
fn claim_leading(_: &Context, handles: AnyObject) -> i32 {
    handles.0.count_leading(|handle| Frame::of(handle).claim())
}

fn count_leading_settled(_: &Context, handles: AnyObject) -> i32 {
    handles.0.count_leading(|handle| Frame::of(handle).is(flag::SETTLED))
}

fn is_settled(cx: &Context, Handle(handle): Handle) -> bool {
    cx.event_loop().has_settled(cx, handle)
}

/// As `is_settled`, but blind to a ticket that is still in the inbox.
fn has_settled(_: &Context, handle: AnyObject) -> bool {
    Frame::of(handle.0).is(flag::SETTLED)
}

/// For an array of handles, lent to a function that waits: whether only its caller's chain can
/// reach it. Lowering never lends such an array from the heap without retaining it.
fn has_one_owner(_: &Context, handles: AnyObject) -> bool {
    handles.0.count() == 1
}

/// Suspends the chain until a claimed handle settles.
fn wait(cx: &Context, Suspended(frame): Suspended, Handle(handle): Handle) {
    cx.event_loop().wait(cx, frame, handle, None);
}

/// As `wait`, for at most `millis`.
fn wait_for(cx: &Context, Suspended(frame): Suspended, Handle(handle): Handle, millis: i64) {
    cx.event_loop().wait(cx, frame, handle, Some(nanos_from_millis(millis)));
}

/// Suspends the chain until one of an array of claimed handles has settled. Every way out
/// of the wait must call `stop_waiting_any` before it does anything else.
fn wait_any(cx: &Context, Suspended(frame): Suspended, handles: AnyObject) {
    // Looking at one ticket drains the inbox, which may settle another that was looked at before.
    let mut has_settled = false;
    handles.0.for_each_child(|handle| {
        has_settled |= Frame::of(handle).is(flag::SETTLED);
        Frame::of(handle).waiter.set(Some(frame));
    });
    if has_settled {
        return cx.event_loop().resume_next(frame);
    }
    cx.event_loop().wait_for_any(cx, frame);
}

fn stop_waiting_any(_: &Context, handles: AnyObject) {
    handles.0.for_each_child(|handle| Frame::of(handle).waiter.set(None));
}

/// Cancels a claimed coroutine, and leaves a ticket alone. True if the caller must `wait` for the
/// clean-up to end.
fn cancel(cx: &Context, Handle(handle): Handle) -> bool {
    cx.event_loop().cancel(cx, handle);
    !handle.is_ticket()
        && !handle.is(flag::SETTLED)
        && !cx.event_loop().unwinds_after_caller(cx, handle)
}

/// Gives a coroutine that was made just now its first step, and starts no other.
fn start_now(cx: &Context, Handle(handle): Handle) {
    cx.event_loop().step_now(cx, handle);
}

fn is_only_chain(cx: &Context) -> bool {
    cx.is_only_chain()
}

/// Suspends the chain if it `is_in_async_fn`, and otherwise parks the task.
fn sleep(cx: &Context, Suspended(frame): Suspended, millis: i64, is_in_async_fn: bool) {
    let duration = nanos_from_millis(millis);
    match is_in_async_fn {
        true => cx.event_loop().sleep(cx, frame, duration),
        false => cx.event_loop().park(cx, frame, None, Some(duration)),
    }
}

/// As `sleep`, until `ticket` settles.
fn wait_ticket(cx: &Context, caller: Suspended, ticket: Handle, is_in_async_fn: bool) {
    suspend_or_park(cx, caller, ticket, None, is_in_async_fn);
}

/// As `wait_ticket`, for at most `millis`.
fn wait_ticket_for(
    cx: &Context,
    caller: Suspended,
    ticket: Handle,
    millis: i64,
    is_in_async_fn: bool,
) {
    suspend_or_park(cx, caller, ticket, Some(nanos_from_millis(millis)), is_in_async_fn);
}

#[inline]
fn suspend_or_park(
    cx: &Context,
    Suspended(frame): Suspended,
    Handle(ticket): Handle,
    timeout: Option<Nanos>,
    is_in_async_fn: bool,
) {
    match is_in_async_fn {
        true => cx.event_loop().wait(cx, frame, ticket, timeout),
        false => cx.event_loop().park(cx, frame, Some(ticket), timeout),
    }
}

/// For an exception that library source has kept for somebody who never came.
fn report_unconsumed(cx: &Context, exception: AnyObject) {
    report::unconsumed(cx, exception.0);
}

/// Drops a boxed word from `pack` that will never be unpacked.
fn release_packed(cx: &Context, Packed(reference): Packed) {
    if let Some(reference) = reference {
        reference.release(cx);
    }
}

fn enter_family(cx: &Context) {
    cx.world.scheduler.has_family.store(true, Ordering::Relaxed);
    cx.event_loop().enter_family();
}

/// `group` is what this returned for the same call's previous child, or zero for its first.
fn adopt_child(cx: &Context, Handle(child): Handle, group: i64) -> i64 {
    cx.event_loop().adopt_child(child, group as u64) as i64
}

/// Polls an unsettled child, and suspends until it settles.
fn await_child(cx: &Context, Suspended(frame): Suspended, Handle(child): Handle) {
    cx.event_loop().await_child(cx, frame, child);
}

fn cancel_child(cx: &Context, Handle(child): Handle) {
    cx.event_loop().cancel_child(cx, child);
}

/// `awaited` is the handle that the caller is about to wait for, or null.
fn start_for_await(cx: &Context, Suspended(frame): Suspended, awaited: Option<AnyObject>) {
    cx.event_loop().start_registered(cx, frame, awaited.map(|handle| Frame::of(handle.0)));
}

fn trampoline(cx: &Context, Suspended(frame): Suspended) {
    EventLoop::trampoline(cx, frame);
}

/// The exception of a settled handle, or zero if its result is now the caller's to read.
fn take_outcome(_: &Context, Handle(handle): Handle) -> u64 {
    handle.clear(flag::HAS_OUTCOME);
    handle.outcome().0
}

/// In an observed run, follows the making of each handle.
fn created(cx: &Context, Handle(handle): Handle, site: u64, is_task: bool) {
    observe::created(cx, handle, Site(site as u32), is_task);
}

fn mark_origin(_: &Context, exception: AnyObject, site: u64) {
    exception.0.mark_origin(Site(site as u32));
}

/// The exception that carries on when a clean-up raises `new` while `old` is unwinding.
fn supersede(cx: &Context, old: Owned, new: Owned) -> u64 {
    let (kept, dropped) = if old.object() == Object::cancellation() {
        if new.object() != old.object() {
            report::unconsumed(cx, new.object());
        }
        (old, new)
    } else {
        (new, old)
    };
    dropped.release(cx);
    kept.object().word()
}

/// False if the reference, which may be null, reaches a `Future`.
fn share(cx: &Context, reference: Option<AnyObject>) -> bool {
    reference.is_none_or(|object| object.0.share(cx))
}

/// Comes before a store that could close a cycle.
fn watch(cx: &Context, object: AnyObject) {
    object.0.watch(cx);
}

fn downgrade(cx: &Context, instance: AnyObject) -> u64 {
    instance.0.downgrade(cx).word()
}

fn upgrade(_: &Context, cell: AnyObject) -> u64 {
    cell.0.upgrade().map_or(0, Object::word)
}

fn lock_object(_: &Context, object: AnyObject) {
    object.0.lock();
}

fn unlock_object(_: &Context, object: AnyObject) {
    object.0.unlock();
}
