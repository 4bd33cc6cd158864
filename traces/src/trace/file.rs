//! A trace's file, which keeps only its newest bytes in the system's cache.
//!
//! A long trace is gigabytes that nobody is reading yet. Caching them all would push out other
//! programs' files, and finding fresh pages is slower than the disk.

use std::fs::File;
use std::io::{self, Write};

use hotframe_runtime::descriptor;

use super::recorder::TraceOutput;
use crate::limits::{CACHED_TRACE_BYTES, TRACE_WRITE_BEHIND_BYTES};

pub struct TraceFile {
    file: File,
    written: u64,
}

impl TraceFile {
    pub fn new(file: File) -> Self {
        Self { file, written: 0 }
    }

    /// Starts writing the newest bytes out, and drops those that have been written since last time.
    fn write_behind(&self) {
        let start = self.written.saturating_sub(CACHED_TRACE_BYTES);
        // It is only advice, which a pipe refuses.
        #[cfg(target_os = "linux")]
        let _ = rustix::fs::fadvise(&self.file, start, None, rustix::fs::Advice::DontNeed);
    }
}

impl TraceOutput for TraceFile {
    fn close(self: Box<Self>) -> io::Result<()> {
        descriptor::close(self.file)
    }
}

impl Write for TraceFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let (before, count) = (self.written, self.file.write(bytes)?);
        self.written += count as u64;
        if before / TRACE_WRITE_BEHIND_BYTES != self.written / TRACE_WRITE_BEHIND_BYTES {
            self.write_behind();
        }
        Ok(count)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}
