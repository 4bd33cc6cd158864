//! What the user is told when a program fails, and the chain of calls that goes with it.

use std::fmt::{self, Write};

use crate::heap::Object;
use crate::limits::CHAIN_ENDS_SHOWN;
use crate::output::{self, FAILURE};
use crate::{Context, Frame, Position, Site, StateKind, World};

pub const FUTURE_CROSSED: &str = "a Future cannot be handed to another task";

/// The sites that lead to a frame which has just suspended, as far as frames record them.
pub(crate) fn chain_of_awaits(cx: &Context, frame: Frame) -> Vec<Site> {
    std::iter::once(frame.suspended_at().site).chain(awaits_above(cx)).collect()
}

/// Where each frame waits that is above the one which the loop has resumed.
pub(crate) fn awaits_above(cx: &Context) -> impl Iterator<Item = Site> {
    cx.current.get().into_iter().flat_map(|current| waiters(cx, current))
}

/// Where each frame above a running one waits.
fn waiters(cx: &Context, frame: Frame) -> impl Iterator<Item = Site> {
    // A handle in its first step has no waiter yet. The await that started it is the next one in
    // the ready queue to be starting something.
    let ready = cx.event_loop().ready.iter();
    let mut starters = ready.filter(|frame| frame.suspended_at().kind == StateKind::Starting);
    std::iter::successors(Some(frame), move |inner| {
        inner.waiter.get().or_else(|| starters.next()).filter(|&outer| outer != frame)
    })
    .skip(1)
    .map(|frame| frame.suspended_at().site)
}

/// One line for each call in the user's code, with the middle of a long chain left out.
pub(crate) fn describe_chain(world: &World, sites: &[Site]) -> (Option<Position>, String) {
    let positions = |site: &Site| world.symbols.positions(*site);
    let mut shown: Vec<_> =
        sites.iter().flat_map(positions).take(2 * CHAIN_ENDS_SHOWN + 1).collect();
    let is_cut = shown.len() > 2 * CHAIN_ENDS_SHOWN;
    if is_cut {
        let outermost = sites.iter().rev().flat_map(|site| positions(site).into_iter().rev());
        shown.truncate(CHAIN_ENDS_SHOWN);
        shown.extend(outermost.take(CHAIN_ENDS_SHOWN));
        shown[CHAIN_ENDS_SHOWN..].reverse();
    }
    let mut text = String::new();
    for (index, position) in shown.iter().enumerate() {
        let gap = if is_cut && index == CHAIN_ENDS_SHOWN { "    ...\n" } else { "" };
        let _ = writeln!(text, "{gap}    in {} at {position}", position.function);
    }
    (shown.into_iter().next(), text)
}

pub(crate) fn panic(world: &World, sites: &[Site], message: &str) -> ! {
    let (at, chain) = describe_chain(world, sites);
    fail(format_args!("{}\n{chain}", world.symbols.panic_heading(at.as_ref(), message)))
}

/// A panic that has no position.
pub fn fatal(message: fmt::Arguments) -> ! {
    fail(format_args!("panic: {message}\n"))
}

pub(crate) fn fail(report: fmt::Arguments) -> ! {
    output::eprint(&[report.to_string().as_bytes()]);
    output::exit(FAILURE)
}

fn describe_exception(world: &World, exception: Object) -> String {
    let message = exception.message();
    // Any further lines would be the calls that happened to be inlined.
    let chain = describe_chain(world, exception.origin().as_slice()).1;
    format!(
        "{}: {message}\n{}",
        exception.shape().name,
        chain.split_inclusive('\n').next().unwrap_or("")
    )
}

/// For an exception that is dropped with nobody left to catch it.
pub(crate) fn unconsumed(cx: &Context, exception: Object) {
    if cx.is_auditing.get() {
        return;
    }
    output::eprint(&[b"unhandled exception ", describe_exception(cx.world, exception).as_bytes()]);
}

/// What `main` returned, or a failure if it raised.
pub(crate) fn exit_status(cx: &Context, main: Frame) -> i32 {
    let Some(exception) = main.take_exception() else {
        return main.result_word().map_or(FAILURE, |status| status as i32);
    };
    let description = describe_exception(cx.world, exception.object());
    output::eprint(&[b"uncaught exception ", description.as_bytes()]);
    exception.release(cx);
    FAILURE
}
