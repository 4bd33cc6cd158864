//! An unbuffered file that never loses an error of close(2).
//!
//! [`FileHandle::close`] returns the error. If a file that was opened for writing is only dropped,
//! or is still open at exit, the error goes to standard error and the exit status is not 0.

use std::collections::BTreeMap;
use std::fs::{File, OpenOptions};
use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, Once};

use hotframe_runtime::descriptor;
use hotframe_runtime::heap::Resource;
use hotframe_runtime::output::{self, StandardStream};
use hotframe_runtime::sync::lock;

use crate::failure::{closed, describe_error};
use crate::system::os_text;

/// The files that were opened for writing and not yet dropped, in the order of opening.
static WRITABLE_FILES: Mutex<BTreeMap<u64, Arc<SharedFile>>> = Mutex::new(BTreeMap::new());
static NEXT_ID: AtomicU64 = AtomicU64::new(0);
static HAS_CLOSE_FAILED: AtomicBool = AtomicBool::new(false);

/// The default is a closed file.
#[derive(Default)]
pub struct FileHandle {
    shared: Arc<SharedFile>,
    /// Its key in [`WRITABLE_FILES`], if it was opened for writing.
    id: Option<u64>,
    standard_stream: Option<StandardStream>,
}

impl Resource for FileHandle {}

#[derive(Default)]
struct SharedFile {
    /// `None` once it is closed. Its holder may block.
    file: Mutex<Option<File>>,
    path: String,
}

impl FileHandle {
    pub fn open_for_reading(path: &[u8]) -> io::Result<Self> {
        let shared = SharedFile::new(open_file(path, File::options().read(true))?, path);
        Ok(Self { shared, id: None, standard_stream: None })
    }

    pub fn open_for_writing(path: &[u8], options: &OpenOptions) -> io::Result<Self> {
        static EXIT_HOOK: Once = Once::new();
        EXIT_HOOK.call_once(|| output::on_exit(close_files_at_exit));
        let file = open_file(path, options)?;
        let standard_stream = StandardStream::find(&file.metadata()?);
        let (shared, id) = (SharedFile::new(file, path), NEXT_ID.fetch_add(1, Relaxed));
        lock(&WRITABLE_FILES).insert(id, shared.clone());
        Ok(Self { shared, id: Some(id), standard_stream })
    }

    pub fn is_standard_stream(&self) -> bool {
        self.standard_stream.is_some()
    }

    pub fn with_file<T>(&self, operation: impl FnOnce(&File) -> io::Result<T>) -> io::Result<T> {
        // The file may be a pipe or a terminal, whose other end waits for what has been printed.
        output::flush();
        lock(&self.shared.file).as_ref().ok_or_else(closed).and_then(operation)
    }

    pub fn write_with<T>(&self, write: impl FnOnce(&File) -> io::Result<T>) -> io::Result<T> {
        match self.standard_stream {
            Some(stream) => stream.write_in_order(|| self.with_file(write)),
            None => self.with_file(write),
        }
    }

    /// Returns the first error.
    pub fn write_and_close<T>(self, write: impl FnOnce(&File) -> io::Result<T>) -> io::Result<T> {
        let (written, closed) = (self.write_with(write), self.close().transpose());
        written.and_then(|value| closed.map(|_| value))
    }

    /// Returns `None` if the file was closed already.
    pub fn close(&self) -> Option<io::Result<()>> {
        let file = lock(&self.shared.file).take()?;
        // A file that was only read has no data to lose.
        Some(if self.id.is_some() { descriptor::close(file) } else { Ok(()) })
    }
}

impl Drop for FileHandle {
    fn drop(&mut self) {
        let Some(id) = self.id else { return };
        if let Some(Err(error)) = self.close() {
            HAS_CLOSE_FAILED.store(true, Relaxed);
            output::eprint(&[self.shared.format_close_error(&error).as_bytes()]);
        }
        lock(&WRITABLE_FILES).remove(&id);
    }
}

impl SharedFile {
    fn new(file: File, path: &[u8]) -> Arc<Self> {
        Arc::new(Self { file: Mutex::new(Some(file)), path: String::from_utf8_lossy(path).into() })
    }

    fn format_close_error(&self, error: &io::Error) -> String {
        format!("error: cannot close {}: {}\n", self.path, describe_error(error))
    }
}

fn open_file(path: &[u8], options: &OpenOptions) -> io::Result<File> {
    // Opening a named pipe waits for its other end.
    output::flush();
    options.open(os_text(path))
}

fn close_files_at_exit(status: i32) -> i32 {
    let files = std::mem::take(&mut *lock(&WRITABLE_FILES));
    for shared in files.into_values() {
        // A thread that is still writing may be blocked for ever, and its file is incomplete anyway.
        let Ok(mut file) = shared.file.try_lock() else { continue };
        if let Some(Err(error)) = file.take().map(descriptor::close) {
            HAS_CLOSE_FAILED.store(true, Relaxed);
            let _ = output::Stderr.write_all(shared.format_close_error(&error).as_bytes());
        }
        // The lock stays held, so that a thread which is still running never sees the file closed.
        std::mem::forget(file);
    }
    // The parent sees only the low byte.
    if HAS_CLOSE_FAILED.load(Relaxed) && status as u8 == 0 { output::FAILURE } else { status }
}
