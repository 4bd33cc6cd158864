//! Why the last native that can fail did so.
//!
//! Such a native always records its outcome, and gives a blank result if it failed. Guest code asks
//! straight afterwards, with no wait between that could move it to another thread.

use std::cell::RefCell;
use std::io::{self, ErrorKind};

use hotframe_runtime::heap::Text;
use hotframe_runtime::native::Native;
use hotframe_runtime::{Context, natives};

use crate::limits::MAX_WHOLE_BYTES;

pub fn natives() -> Vec<Native> {
    natives![failed, would_block, was_not_found, failure_text].into()
}

thread_local! {
    static LAST: RefCell<Option<io::Error>> = const { RefCell::new(None) };
}

#[inline]
pub fn record<T>(outcome: io::Result<T>) -> Option<T> {
    LAST.with_borrow_mut(|last| {
        *last = None;
        outcome.map_err(|error| *last = Some(error)).ok()
    })
}

pub fn invalid(cause: impl Into<String>) -> io::Error {
    io::Error::new(ErrorKind::InvalidInput, cause.into())
}

pub fn too_long() -> io::Error {
    io::Error::other(format!(
        "it is longer than the {MAX_WHOLE_BYTES} bytes that one read may give"
    ))
}

#[derive(Debug, thiserror::Error)]
#[error("it is closed")]
pub struct Closed;

pub fn closed() -> io::Error {
    io::Error::other(Closed)
}

pub fn last<T>(describe: impl FnOnce(&io::Error) -> T) -> Option<T> {
    LAST.with_borrow(|last| last.as_ref().map(describe))
}

fn failed(_: &Context) -> bool {
    LAST.with_borrow(Option::is_some)
}

fn would_block(_: &Context) -> bool {
    last_was(ErrorKind::WouldBlock)
}

fn was_not_found(_: &Context) -> bool {
    last_was(ErrorKind::NotFound)
}

fn last_was(kind: ErrorKind) -> bool {
    last(io::Error::kind) == Some(kind)
}

/// The cause, in the operating system's words where it has any.
pub fn describe_error(error: &io::Error) -> String {
    let text = error.to_string();
    text.rsplit_once(" (os error ").map_or(&*text, |(cause, _)| cause).into()
}

fn failure_text(cx: &Context) -> Text {
    Text::new(cx, last(describe_error).unwrap_or_default().as_bytes())
}
