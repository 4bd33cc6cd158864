//! Bytes that have been read from a file or socket, and not yet handed to guest code.
//!
//! An operation takes all that it was asked for or nothing, so one that would block can be tried
//! again, or given up, and lose no data.

use std::cell::RefCell;
use std::io::{self, ErrorKind, Read};

use hotframe_runtime::Context;
use hotframe_runtime::heap::Text;

use crate::limits::READ_BYTES;

thread_local! {
    /// Reads land here first, so that an idle connection owns no buffer.
    static LANDING: RefCell<Vec<u8>> = RefCell::new(vec![0; READ_BYTES]);
}

/// Lends room for one read of at most `most` bytes.
pub fn with_landing<T>(most: usize, read: impl FnOnce(&mut [u8]) -> T) -> T {
    LANDING.with_borrow_mut(|landing| read(&mut landing[..most.min(READ_BYTES)]))
}

#[derive(Default)]
pub struct ReadBuffer {
    bytes: Vec<u8>,
    /// How many of them have been handed over.
    taken: usize,
    /// How many of the rest are known to hold no line feed.
    searched: usize,
}

impl ReadBuffer {
    pub fn unread(&self) -> &[u8] {
        &self.bytes[self.taken..]
    }

    pub fn has_whole_line(&self) -> bool {
        memchr::memchr(b'\n', &self.unread()[self.searched..]).is_some()
    }

    pub fn skip(&mut self, count: usize) {
        self.taken += count;
        self.searched = self.searched.saturating_sub(count);
        if self.unread().is_empty() {
            *self = Self::default();
        }
    }

    pub fn take(&mut self, cx: &Context, count: usize) -> Text {
        let text = Text::new(cx, &self.unread()[..count]);
        self.skip(count);
        text
    }

    /// Reads until `count` bytes are unread. False if the source ends first.
    pub fn fill_to(&mut self, count: usize, source: &mut impl Read) -> io::Result<bool> {
        while self.unread().len() < count {
            self.bytes.drain(..std::mem::take(&mut self.taken));
            let outcome = with_landing(READ_BYTES, |landing| {
                source.read(landing).inspect(|&read| self.bytes.extend_from_slice(&landing[..read]))
            });
            match outcome {
                Ok(0) => return Ok(false),
                Err(error) if error.kind() != ErrorKind::Interrupted => return Err(error),
                _ => {}
            }
        }
        Ok(true)
    }

    /// The next line without its LF or CRLF, which the last line may lack. `None` at the end.
    pub fn line(
        &mut self,
        cx: &Context,
        source: &mut impl Read,
        limit: usize,
    ) -> io::Result<Option<Text>> {
        loop {
            if let Some(line) = self.whole_line(cx, limit)? {
                return Ok(Some(line));
            }
            if !self.fill_to(self.searched + 1, source)? {
                return Ok((self.searched > 0).then(|| self.take(cx, self.searched)));
            }
        }
    }

    /// The next line, if its end has been read already.
    #[inline(always)]
    pub fn whole_line(&mut self, cx: &Context, limit: usize) -> io::Result<Option<Text>> {
        let unread = &self.bytes[self.taken..];
        let feed = memchr::memchr(b'\n', &unread[self.searched..]);
        self.searched = feed.map_or(unread.len(), |feed| self.searched + feed);
        if self.searched > limit {
            let cause = format!("a line is longer than {limit} bytes");
            return Err(io::Error::new(ErrorKind::InvalidData, cause));
        }
        if feed.is_none() {
            return Ok(None);
        }
        let line = &unread[..self.searched];
        let line = Text::new(cx, line.strip_suffix(b"\r").unwrap_or(line));
        self.skip(self.searched + 1);
        Ok(Some(line))
    }
}
