//! The buffer of one standard stream, and the ways to flush it.

use std::fs::Metadata;
use std::io::{self, ErrorKind, IsTerminal};
use std::os::fd::BorrowedFd;
use std::os::unix::fs::MetadataExt;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Mutex, OnceLock, mpsc};
use std::time::Duration;

use super::exit;
use crate::limits::{HELPER_STACK_BYTES, MAX_OUTPUT_BACKLOG_BYTES};
use crate::scheduler::handoff;
use crate::spin::SpinLock;
use crate::sync::lock;
use crate::workers::{Job, Workers};
use crate::{descriptor, memory};

/// The size of a pipe's buffer on Linux.
const BUFFER_BYTES: usize = 64 << 10;

/// How often a signal handler tries to lock the buffer, which its own thread may hold.
const SIGNAL_LOCK_ATTEMPTS: u32 = 10_000;

pub(super) static STDOUT: Stream = Stream::new(rustix::stdio::stdout(), exit::exit_on_stdout_error);
/// There is nowhere to report its failures to.
pub(super) static STDERR: Stream = Stream::new(rustix::stdio::stderr(), drop);

/// Each stream has at most one background flush at a time, and one flush with a timeout.
static FLUSHERS: Workers = Workers::new(0, 4);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct FileId {
    device: u64,
    inode: u64,
}

impl FileId {
    pub fn of(metadata: &Metadata) -> Self {
        Self { device: metadata.dev(), inode: metadata.ino() }
    }
}

#[derive(Default)]
struct FileInfo {
    id: Option<FileId>,
    /// A regular file has no reader to wait for.
    is_regular: bool,
    is_terminal: bool,
}

pub(super) struct Stream {
    descriptor: BorrowedFd<'static>,
    buffer: SpinLock<Vec<u8>>,
    /// Bytes that have left `buffer` and are not yet written. Its holder may block. Lock it first.
    flush_buffer: Mutex<Vec<u8>>,
    /// Whether either buffer has bytes.
    is_pending: AtomicBool,
    /// Requests for a background flush. It is zero only while none is queued or running.
    flush_requests: AtomicUsize,
    handle_background_result: fn(io::Result<()>),
    /// Set before `is_pending` is cleared, so that an exiting thread cannot miss it.
    first_error: OnceLock<io::Error>,
    file_info: OnceLock<FileInfo>,
}

impl Stream {
    const fn new(
        descriptor: BorrowedFd<'static>,
        handle_background_result: fn(io::Result<()>),
    ) -> Self {
        Self {
            descriptor,
            buffer: SpinLock::new(Vec::new()),
            flush_buffer: Mutex::new(Vec::new()),
            is_pending: AtomicBool::new(false),
            flush_requests: AtomicUsize::new(0),
            handle_background_result,
            first_error: OnceLock::new(),
            file_info: OnceLock::new(),
        }
    }

    #[inline]
    fn get_file_info(&self) -> &FileInfo {
        self.file_info.get_or_init(|| {
            descriptor::get_metadata(self.descriptor).map_or_default(|metadata| FileInfo {
                id: Some(FileId::of(&metadata)),
                is_regular: metadata.is_file(),
                is_terminal: self.descriptor.is_terminal(),
            })
        })
    }

    pub fn get_file_id(&self) -> Option<FileId> {
        self.get_file_info().id
    }

    #[inline]
    pub fn is_terminal(&self) -> bool {
        self.get_file_info().is_terminal
    }

    #[inline]
    pub fn is_pending(&self) -> bool {
        self.is_pending.load(Acquire)
    }

    pub fn get_first_error(&self) -> Option<&io::Error> {
        self.first_error.get()
    }

    pub fn has_background_flush(&self) -> bool {
        self.flush_requests.load(Acquire) != 0
    }

    /// Whether bytes are waiting for the reader to make room. It is async-signal-safe.
    pub fn is_stalled(&self) -> bool {
        self.is_pending() && !descriptor::is_writable(self.descriptor)
    }

    /// Returns whether the buffer is now full.
    #[inline]
    pub fn append(&self, parts: &[&[u8]]) -> bool {
        let mut buffer = self.buffer.lock();
        let bytes = parts.iter().map(|part| part.len()).sum();
        let is_short = buffer.capacity() - buffer.len() < bytes;
        if is_short && memory::fallibly(|| buffer.try_reserve(bytes)).is_err() {
            drop(buffer);
            memory::exhausted(bytes);
        }
        for part in parts {
            match part {
                [byte] => buffer.push(*byte),
                _ => buffer.extend_from_slice(part),
            }
        }
        self.is_pending.store(true, Relaxed);
        buffer.len() >= BUFFER_BYTES
    }

    /// Runs `write`, which may wait for this stream's reader, without stopping other tasks.
    pub fn block_in_place<T>(&self, write: impl FnOnce() -> T) -> T {
        match self.get_file_info().is_regular {
            true => write(),
            false => handoff::block_in_place(self.descriptor, write),
        }
    }

    /// Waits for the reader, unless that would stop other tasks and the backlog has room.
    pub fn flush_as_writer(&'static self) -> io::Result<()> {
        if handoff::is_exhausted() && self.buffer.lock().len() < MAX_OUTPUT_BACKLOG_BYTES {
            self.flush_nonblocking()
        } else {
            self.flush_blocking()
        }
    }

    pub fn flush_blocking(&self) -> io::Result<()> {
        if self.is_pending() { self.block_in_place(|| self.write_pending()) } else { Ok(()) }
    }

    /// Blocks this thread, and its carrier if it has one, until all is written. It allocates nothing.
    pub fn write_pending(&self) -> io::Result<()> {
        if !self.is_pending() {
            return Ok(());
        }
        let result = self.write_buffers(&mut lock(&self.flush_buffer), descriptor::write);
        exit::reraise_if_signalled();
        result
    }

    /// Writes what fits, and leaves the rest to a background thread.
    pub fn flush_nonblocking(&'static self) -> io::Result<()> {
        if self.get_file_info().is_regular {
            return self.write_pending();
        }
        let result = (self.flush_buffer.try_lock())
            .map(|mut bytes| self.write_buffers(&mut bytes, descriptor::write_nonblocking))
            .unwrap_or_else(|_| Err(ErrorKind::WouldBlock.into()));
        exit::reraise_if_signalled();
        match result {
            Err(error) if error.kind() == ErrorKind::WouldBlock => {
                self.flush_in_background();
                Ok(())
            }
            result => result,
        }
    }

    fn flush_in_background(&'static self) {
        if self.flush_requests.fetch_add(1, AcqRel) != 0 {
            return;
        }
        let serve_requests = move || {
            while let request_count @ 1.. = self.flush_requests.load(Acquire) {
                (self.handle_background_result)(self.write_pending());
                let _ = self.flush_requests.compare_exchange(request_count, 0, AcqRel, Acquire);
            }
        };
        if submit_flush(Box::new(serve_requests)).is_err() {
            // A late prompt could hang the program, which is worse than blocking this thread.
            serve_requests();
        }
    }

    /// Waits for the reader for at most `timeout`, and ignores errors.
    pub fn flush_with_timeout(&'static self, timeout: Duration) {
        if !self.is_pending() {
            return;
        }
        let (sender, receiver) = mpsc::channel();
        match submit_flush(Box::new(move || _ = sender.send(self.write_pending()))) {
            Ok(()) => _ = receiver.recv_timeout(timeout),
            Err(_) => _ = self.write_pending(),
        }
    }

    /// Writes what an earlier call left in `flush_buffer`, and then the buffer. Unwritten bytes are
    /// kept after `WouldBlock`, and discarded after any other error.
    fn write_buffers(
        &self,
        flush_buffer: &mut Vec<u8>,
        write: fn(BorrowedFd, &[u8]) -> io::Result<usize>,
    ) -> io::Result<()> {
        let write_all = |bytes: &mut Vec<u8>| {
            let mut unwritten = &bytes[..];
            let result = descriptor::write_all_with(self.descriptor, &mut unwritten, write);
            match &result {
                Err(error) if error.kind() == ErrorKind::WouldBlock => {
                    bytes.drain(..bytes.len() - unwritten.len());
                }
                _ if bytes.capacity() > 4 * BUFFER_BYTES => *bytes = Vec::new(),
                _ => bytes.clear(),
            }
            result
        };
        let result = write_all(flush_buffer).and_then(|()| {
            std::mem::swap(flush_buffer, &mut *self.buffer.lock());
            write_all(flush_buffer)
        });
        if let Err(error) = &result
            && error.kind() != ErrorKind::WouldBlock
        {
            let copy =
                error.raw_os_error().map_or(error.kind().into(), io::Error::from_raw_os_error);
            let _ = self.first_error.set(copy);
        }
        // Only now, so that another thread's flush waits for this one.
        let buffer = self.buffer.lock();
        self.is_pending.store(!buffer.is_empty() || !flush_buffer.is_empty(), Release);
        result
    }

    /// For a signal handler. If no thread is using the buffers, writes them and calls `then` before
    /// any can.
    pub fn try_flush_in_handler(&self, then: impl FnOnce()) {
        // A thread that has just missed the signal may take a moment to be seen leaving the buffer.
        if let Ok(mut flush_buffer) = self.flush_buffer.try_lock()
            && let Some(mut buffer) = (0..SIGNAL_LOCK_ATTEMPTS).find_map(|_| self.buffer.try_lock())
        {
            for bytes in [&mut *flush_buffer, &mut *buffer] {
                let _ = descriptor::write_all(self.descriptor, bytes);
                bytes.clear();
            }
            then();
        }
    }
}

fn submit_flush(job: Job) -> io::Result<()> {
    FLUSHERS.submit(job, |work| {
        let thread = std::thread::Builder::new().name("flush".into());
        thread.stack_size(HELPER_STACK_BYTES).spawn(work).map(drop)
    })
}
