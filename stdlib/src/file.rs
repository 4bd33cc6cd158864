//! Buffered files and standard input. All of it blocks the thread, and can fail.

use std::fs::File;
use std::io::{self, ErrorKind, Read, Write};
use std::os::fd::AsFd;
use std::sync::{Arc, LazyLock, Mutex};

use hotframe_runtime::biased::BiasedLock;
use hotframe_runtime::heap::{Bytes, NewResource, Resource, Str, Text};
use hotframe_runtime::limits::FIRST_OWN_DESCRIPTOR;
use hotframe_runtime::native::Native;
use hotframe_runtime::sync::lock;
use hotframe_runtime::{Context, descriptor, natives, output};
use rustix::io::fcntl_dupfd_cloexec;

use crate::failure::{closed, record, too_long};
use crate::file_handle::FileHandle;
use crate::limits::{MAX_FILE_LINE_BYTES, MAX_WHOLE_BYTES};
use crate::read_buffer::ReadBuffer;
use crate::string::clamped;
use crate::system::os_text;

pub fn natives() -> Vec<Native> {
    natives![
        file_open,
        file_create,
        standard_input,
        file_read,
        file_read_line,
        input_line,
        input_rest,
        file_at_end,
        file_write,
        file_write_bytes,
        file_close,
        file_close_output,
    ]
    .into()
}

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

#[derive(Clone)]
struct Stream(Arc<Halves>);

struct Halves {
    /// Empty once it is closed. Its holder may block.
    open: Mutex<Option<OpenFile>>,
    /// The file's buffer while nobody holds the file, from which most lines come at little cost.
    resting: BiasedLock<ReadBuffer>,
}

impl Resource for Stream {}

struct OpenFile {
    file: Blocking,
    /// Empty except during [`Stream::attempt`], which borrows the resting one.
    buffer: ReadBuffer,
    is_at_start: bool,
}

/// A file that may be a pipe or a terminal, whose other end waits for what has been printed.
struct Blocking(File);

impl Read for Blocking {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        output::flush();
        descriptor::read(self.0.as_fd(), bytes)
    }
}

impl Stream {
    fn new(file: Option<File>) -> Self {
        let open =
            |file| OpenFile { file: Blocking(file), buffer: Default::default(), is_at_start: true };
        let resting = BiasedLock::new(ReadBuffer::default());
        Self(Arc::new(Halves { open: Mutex::new(file.map(open)), resting }))
    }

    fn attempt<T>(
        &self,
        cx: &Context,
        operation: impl FnOnce(&mut OpenFile) -> io::Result<T>,
    ) -> Option<T> {
        let swap = |open: &mut OpenFile| {
            std::mem::swap(&mut open.buffer, &mut self.0.resting.lock(&cx.presence))
        };
        record(lock(&self.0.open).as_mut().ok_or_else(closed).and_then(|open| {
            swap(open);
            let outcome = operation(open);
            swap(open);
            outcome
        }))
    }

    /// At the end, the outcome is that of `at_end`.
    #[inline]
    fn line(&self, cx: &Context, at_end: fn() -> io::Result<Text>) -> Text {
        let whole = self.0.resting.lock(&cx.presence).whole_line(cx, MAX_FILE_LINE_BYTES);
        let line = match whole.transpose() {
            Some(outcome) => record(outcome),
            None => self.attempt(cx, |open| open.line(cx)?.map_or_else(at_end, Ok)),
        };
        line.unwrap_or(Text::EMPTY)
    }
}

impl OpenFile {
    fn line(&mut self, cx: &Context) -> io::Result<Option<Text>> {
        match self.has_text()? {
            true => self.buffer.line(cx, &mut self.file, MAX_FILE_LINE_BYTES),
            false => Ok(None),
        }
    }

    /// Whether any text is left, not counting a byte order mark at the start.
    fn has_text(&mut self) -> io::Result<bool> {
        while self.is_at_start {
            let unread = self.buffer.unread();
            let (is_mark, seen) = (unread.starts_with(BYTE_ORDER_MARK), unread.len());
            if is_mark {
                self.buffer.skip(BYTE_ORDER_MARK.len());
            } else if BYTE_ORDER_MARK.starts_with(unread) {
                if self.buffer.fill_to(seen + 1, &mut self.file)? {
                    continue;
                }
                return Ok(seen > 0);
            }
            self.is_at_start = false;
        }
        self.buffer.fill_to(1, &mut self.file)
    }
}

fn file_open(_: &Context, path: Str) -> NewResource<Stream> {
    output::flush();
    let file = File::open(os_text(&path)).and_then(|file| match file.metadata()?.is_dir() {
        true => Err(ErrorKind::IsADirectory.into()),
        false => Ok(file),
    });
    NewResource(Stream::new(record(file)))
}

fn file_create(_: &Context, path: Str, appends: bool) -> NewResource<FileHandle> {
    let mut options = File::options();
    options.write(true).create(true).append(appends).truncate(!appends);
    NewResource(record(FileHandle::open_for_writing(&path, &options)).unwrap_or_default())
}

/// There is one, so that no reader loses what another has buffered.
static INPUT: LazyLock<Stream> = LazyLock::new(|| {
    let copy_from = |number| fcntl_dupfd_cloexec(io::stdin(), number);
    Stream::new(copy_from(FIRST_OWN_DESCRIPTOR).or_else(|_| copy_from(0)).ok().map(File::from))
});

fn standard_input(_: &Context) -> NewResource<Stream> {
    NewResource(INPUT.clone())
}

/// Gives the number of bytes read, which is zero at the end.
fn file_read(cx: &Context, stream: &Stream, mut bytes: Bytes, from: i64, to: i64) -> i32 {
    let bytes = bytes.as_mut_slice();
    let room = clamped(from, to, bytes.len());
    let read = stream.attempt(cx, |OpenFile { file, buffer, is_at_start }| {
        *is_at_start = false;
        buffer.fill_to(room.len().min(1), file)?;
        buffer.unread().read(&mut bytes[room]).inspect(|&count| buffer.skip(count))
    });
    read.unwrap_or_default() as i32
}

/// Gives the empty string at the end.
fn file_read_line(cx: &Context, stream: &Stream) -> Text {
    stream.line(cx, || Ok(Text::EMPTY))
}

/// At the end, the next line is not found.
fn input_line(cx: &Context) -> Text {
    INPUT.line(cx, || Err(ErrorKind::NotFound.into()))
}

fn input_rest(cx: &Context) -> Text {
    let rest = INPUT.attempt(cx, |OpenFile { file, buffer, .. }| {
        match buffer.fill_to(MAX_WHOLE_BYTES + 1, file)? {
            true => Err(too_long()),
            false => Ok(buffer.take(cx, buffer.unread().len())),
        }
    });
    rest.unwrap_or(Text::EMPTY)
}

fn file_at_end(cx: &Context, stream: &Stream) -> bool {
    stream.attempt(cx, OpenFile::has_text) == Some(false)
}

fn file_write(_: &Context, handle: &FileHandle, text: Str) {
    record(handle.write_with(|mut file| file.write_all(&text)));
}

fn file_write_bytes(_: &Context, handle: &FileHandle, mut bytes: Bytes, from: i64, to: i64) {
    let bytes = bytes.as_mut_slice();
    record(handle.write_with(|mut file| file.write_all(&bytes[clamped(from, to, bytes.len())])));
}

/// Closing a closed file succeeds.
fn file_close_output(_: &Context, handle: &FileHandle) {
    record(handle.close().unwrap_or(Ok(())));
}

/// Cannot fail.
fn file_close(cx: &Context, stream: &Stream) {
    let mut open = lock(&stream.0.open);
    *open = None;
    *stream.0.resting.lock(&cx.presence) = ReadBuffer::default();
}
