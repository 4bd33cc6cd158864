//! System calls on descriptors that another process may have made non-blocking, and closing files.
//!
//! Nothing here allocates or takes a lock, so a signal handler may write through it.

use std::fs::{File, Metadata};
use std::io::{self, ErrorKind};
use std::mem::ManuallyDrop;
use std::os::fd::{AsRawFd, BorrowedFd, FromRawFd, IntoRawFd};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::{Errno, retry_on_intr};

/// Repeats `call` until it gives something other than `EAGAIN`, and waits for `events` in between.
fn retry_when_ready(
    descriptor: BorrowedFd,
    events: PollFlags,
    mut call: impl FnMut() -> rustix::io::Result<usize>,
) -> io::Result<usize> {
    loop {
        match retry_on_intr(&mut call) {
            Err(Errno::AGAIN) => {
                retry_on_intr(|| poll(&mut [PollFd::new(&descriptor, events)], None))?
            }
            result => return Ok(result?),
        };
    }
}

/// Blocks even if `descriptor` has `O_NONBLOCK`.
pub fn read(descriptor: BorrowedFd, bytes: &mut [u8]) -> io::Result<usize> {
    retry_when_ready(descriptor, PollFlags::IN, || rustix::io::read(descriptor, &mut *bytes))
}

/// Blocks even if `descriptor` has `O_NONBLOCK`.
pub(crate) fn write(descriptor: BorrowedFd, bytes: &[u8]) -> io::Result<usize> {
    retry_when_ready(descriptor, PollFlags::OUT, || rustix::io::write(descriptor, bytes))
}

/// Never blocks, and leaves `O_NONBLOCK` alone, since other processes share that flag. Gives
/// `WouldBlock` if only a blocking write can make progress, as is always so for a terminal.
pub(crate) fn write_nonblocking(descriptor: BorrowedFd, bytes: &[u8]) -> io::Result<usize> {
    #[cfg(target_os = "linux")]
    {
        const CURRENT_OFFSET: u64 = u64::MAX;
        let (slices, flags) = ([io::IoSlice::new(bytes)], rustix::io::ReadWriteFlags::NOWAIT);
        if let result @ (Ok(_) | Err(Errno::PIPE)) =
            rustix::io::pwritev2(descriptor, &slices, CURRENT_OFFSET, flags)
        {
            return Ok(result?);
        }
    }
    Err(ErrorKind::WouldBlock.into())
}

/// Advances `unwritten` past all that `write` accepts, also if it then fails.
pub(crate) fn write_all_with(
    descriptor: BorrowedFd,
    unwritten: &mut &[u8],
    write: fn(BorrowedFd, &[u8]) -> io::Result<usize>,
) -> io::Result<()> {
    while !unwritten.is_empty() {
        match write(descriptor, unwritten)? {
            0 => return Err(ErrorKind::WriteZero.into()),
            count => *unwritten = &unwritten[count..],
        }
    }
    Ok(())
}

pub(crate) fn write_all(descriptor: BorrowedFd, mut bytes: &[u8]) -> io::Result<()> {
    write_all_with(descriptor, &mut bytes, write)
}

/// Whether a write would make progress or fail, rather than wait.
pub(crate) fn is_writable(descriptor: BorrowedFd) -> bool {
    poll(&mut [PollFd::new(&descriptor, PollFlags::OUT)], Some(&Timespec::default())) != Ok(0)
}

pub(crate) fn get_metadata(descriptor: BorrowedFd) -> io::Result<Metadata> {
    // SAFETY: `descriptor` is open during the call, and the `File` is never dropped.
    ManuallyDrop::new(unsafe { File::from_raw_fd(descriptor.as_raw_fd()) }).metadata()
}

/// Returns the error that dropping `file` would discard. Network file systems and quotas report
/// failed writes only here.
pub fn close(file: File) -> io::Result<()> {
    // SAFETY: the descriptor is owned, and is not used again whether or not the call fails.
    match unsafe { libc::close(file.into_raw_fd()) } {
        0 => Ok(()),
        _ => Err(io::Error::last_os_error()),
    }
}
