//! Standard output and standard error.
//!
//! Only a thread that writes to a full stream waits for it. Any other thread calls [`flush`], which
//! leaves what does not fit to a background thread.

mod exit;
mod stream;

use std::fs::Metadata;
use std::io::{self, ErrorKind, Write};

pub use exit::{FAILURE, exit, on_exit};
pub(crate) use exit::{
    exit_for_signal, exit_out_of_memory, flush_and_reraise, flush_before_crash, get_fatal_signal,
    is_stderr_stalled, set_fatal_signal,
};
use stream::{STDERR, STDOUT, Stream};

/// Writes the parts to standard output, with no other thread's output between them.
#[inline]
pub fn print(parts: &[&[u8]]) {
    if STDOUT.append(parts) || STDOUT.is_terminal() || get_fatal_signal().is_some() {
        exit::exit_on_stdout_error(STDOUT.flush_as_writer());
    }
}

pub fn eprint(parts: &[&[u8]]) {
    flush_before_stderr();
    // There is nowhere left to report a failure to.
    let _ = write_stderr(parts);
}

/// For the program's own writes, which end it once nobody reads them.
pub fn eprint_or_exit(parts: &[&[u8]]) {
    flush_before_stderr();
    if write_stderr(parts).is_err_and(|error| error.kind() == ErrorKind::BrokenPipe) {
        exit(exit::BROKEN_PIPE);
    }
}

/// For the runtime's own messages, from a thread that must not wait for a full standard error.
pub fn eprint_nonblocking(parts: &[&[u8]]) {
    flush();
    STDERR.append(parts);
    // There is nowhere left to report a failure to.
    let _ = STDERR.flush_nonblocking();
}

fn write_stderr(parts: &[&[u8]]) -> io::Result<()> {
    STDERR.append(parts);
    STDERR.flush_as_writer()
}

/// Standard error, for exit hooks and for callers that hold a lock which a hook needs. Unlike
/// [`eprint`] it does not flush standard output, and so never calls [`exit`].
pub struct Stderr;

impl Write for Stderr {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        write_stderr(&[bytes]).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Flushes standard output without waiting for its reader. Call this before blocking a thread.
#[inline]
pub fn flush() {
    if STDOUT.is_pending() {
        exit::exit_on_stdout_error(STDOUT.flush_nonblocking());
    }
}

/// Flushes standard output, and waits if it is full. Call this before anything else writes to it.
pub fn flush_blocking() {
    exit::exit_on_stdout_error(STDOUT.flush_blocking());
}

/// Flushes standard output, and waits for it only if standard error is the same file.
pub fn flush_before_stderr() {
    if STDOUT.is_pending() && STDOUT.get_file_id() == STDERR.get_file_id() {
        exit::exit_on_stdout_error(STDOUT.flush_as_writer());
    } else {
        flush();
    }
}

/// The standard stream that a file such as `/dev/stdout` refers to.
#[derive(Clone, Copy)]
pub struct StandardStream(&'static Stream);

impl StandardStream {
    pub fn find(metadata: &Metadata) -> Option<Self> {
        let file_id = Some(stream::FileId::of(metadata));
        [&STDOUT, &STDERR].into_iter().find(|stream| stream.get_file_id() == file_id).map(Self)
    }

    /// Runs `write`, which writes to this stream through another descriptor, after all that has
    /// been printed to it.
    pub fn write_in_order<T>(self, write: impl FnOnce() -> T) -> T {
        if std::ptr::eq(self.0, &STDOUT) {
            flush_blocking();
        } else {
            flush();
        }
        self.0.block_in_place(write)
    }
}
