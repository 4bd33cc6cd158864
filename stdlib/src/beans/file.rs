//! Files that are read and written at any position, with no buffer. All of it can fail.

use std::fs::{self, File, Metadata, Permissions};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::os::unix::fs::{FileExt, MetadataExt, OpenOptionsExt, PermissionsExt};

use hotframe_runtime::heap::{NewResource, Resource, Str, Text};
use hotframe_runtime::native::Native;
use hotframe_runtime::{Context, natives};

use crate::failure::{closed, invalid, record, too_long};
use crate::file_handle::FileHandle;
use crate::limits::MAX_WHOLE_BYTES;
use crate::system::os_text;

pub fn natives() -> Vec<Native> {
    natives![
        disk_open,
        disk_read,
        disk_read_at,
        disk_write,
        disk_write_at,
        disk_size,
        disk_seek,
        disk_truncate,
        disk_sync,
        disk_copy,
        disk_close,
        path_write,
    ]
    .into()
}

/// The mode of a new file, before the umask.
const DEFAULT_MODE: u32 = 0o666;
/// The bits of a mode that a copy keeps. Set-user-ID and set-group-ID would apply to another owner.
const PERMISSION_BITS: u32 = 0o777;

#[derive(Default)]
struct Disk {
    handle: FileHandle,
    is_append_only: bool,
}

impl Resource for Disk {}

impl Disk {
    fn attempt<T>(&self, operation: impl FnOnce(&File) -> io::Result<T>) -> Option<T> {
        record(self.handle.with_file(operation))
    }
}

fn unsigned(number: i64, what: &str) -> io::Result<u64> {
    u64::try_from(number).map_err(|_| invalid(format!("negative {what} {number}")))
}

fn disk_open(_: &Context, path: Str, mode: Str) -> NewResource<Disk> {
    let open_for_writing = |options: &_| FileHandle::open_for_writing(&path, options);
    let handle = match mode.bytes() {
        b"r" => FileHandle::open_for_reading(&path),
        b"rw" => open_for_writing(File::options().read(true).write(true)),
        b"create" => {
            open_for_writing(File::options().read(true).write(true).create(true).truncate(false))
        }
        b"append" => open_for_writing(File::options().append(true).create(true)),
        _ => Err(invalid(r#"a mode is "r", "rw", "create" or "append""#)),
    };
    let is_append_only = mode.bytes() == b"append";
    NewResource(Disk { handle: record(handle).unwrap_or_default(), is_append_only })
}

fn read_up_to(cx: &Context, source: impl Read, count: i64) -> io::Result<Text> {
    let mut bytes = Vec::new();
    let most = unsigned(count, "count")?.min(MAX_WHOLE_BYTES as u64 + 1);
    match source.take(most).read_to_end(&mut bytes)? {
        ..=MAX_WHOLE_BYTES => Ok(Text::new(cx, &bytes)),
        _ => Err(too_long()),
    }
}

/// Gives fewer bytes only at the end.
fn disk_read(cx: &Context, disk: &Disk, count: i64) -> Text {
    disk.attempt(|file| read_up_to(cx, file, count)).unwrap_or(Text::EMPTY)
}

/// Reads from a position of its own, and leaves the file's alone.
struct ReadAt<'a>(&'a File, u64);

impl Read for ReadAt<'_> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        self.0.read_at(bytes, self.1).inspect(|&count| self.1 += count as u64)
    }
}

fn disk_read_at(cx: &Context, disk: &Disk, position: i64, count: i64) -> Text {
    disk.attempt(|file| read_up_to(cx, ReadAt(file, unsigned(position, "position")?), count))
        .unwrap_or(Text::EMPTY)
}

fn disk_write(_: &Context, disk: &Disk, text: Str) -> i64 {
    record(disk.handle.write_with(|mut file| file.write_all(&text)));
    text.len() as i64
}

fn disk_write_at(_: &Context, disk: &Disk, position: i64, text: Str) -> i64 {
    disk.attempt(|file| match disk.is_append_only {
        // With `O_APPEND`, Linux's pwrite(2) ignores the offset.
        true => Err(invalid(format!("cannot write at position {position} in append mode"))),
        false => file.write_all_at(&text, unsigned(position, "position")?),
    });
    text.len() as i64
}

fn disk_size(_: &Context, disk: &Disk) -> i64 {
    disk.attempt(File::metadata).map_or(0, |metadata| metadata.len() as i64)
}

/// Moves from the start, the present position or the end, for an `origin` of 0, 1 or 2.
fn disk_seek(_: &Context, disk: &Disk, origin: i64, offset: i64) -> i64 {
    let position = disk.attempt(|mut file| match origin {
        0 => file.seek(SeekFrom::Start(unsigned(offset, "position")?)),
        1 => file.seek(SeekFrom::Current(offset)),
        _ => file.seek(SeekFrom::End(offset)),
    });
    position.unwrap_or_default() as i64
}

fn disk_truncate(_: &Context, disk: &Disk, size: i64) -> bool {
    disk.attempt(|file| file.set_len(unsigned(size, "size")?)).is_some()
}

fn disk_sync(_: &Context, disk: &Disk) -> bool {
    disk.attempt(File::sync_all).is_some()
}

fn disk_close(_: &Context, disk: &Disk) -> bool {
    record(disk.handle.close().unwrap_or_else(|| Err(closed()))).is_some()
}

/// Replaces the file's contents with `text`, or appends it.
fn path_write(_: &Context, path: Str, text: Str, appends: bool) -> i64 {
    let mut options = File::options();
    options.write(true).create(true).append(appends).truncate(!appends);
    let handle = FileHandle::open_for_writing(&path, &options);
    record(handle.and_then(|handle| handle.write_and_close(|mut file| file.write_all(&text))));
    text.len() as i64
}

/// Copies a file that has just been opened, and gives its size.
fn disk_copy(_: &Context, source: &Disk, to: Str) -> i64 {
    let identity = |metadata: &Metadata| (metadata.dev(), metadata.ino());
    let copied = source.attempt(|mut source| {
        let metadata = source.metadata()?;
        if fs::metadata(os_text(&to)).is_ok_and(|target| identity(&target) == identity(&metadata)) {
            return Ok(metadata.len());
        }
        // The mode of a pipe or a device says nothing about who may read its data.
        let mode = metadata.is_file().then(|| metadata.mode() & PERMISSION_BITS);
        let mut options = File::options();
        options.write(true).create(true).truncate(false).mode(mode.unwrap_or(DEFAULT_MODE));
        let handle = FileHandle::open_for_writing(&to, &options)?;
        let mode = mode.filter(|_| !handle.is_standard_stream());
        handle.write_and_close(|mut target| {
            truncate_with_mode(target, mode)?;
            io::copy(&mut source, &mut target)
        })
    });
    copied.unwrap_or_default() as i64
}

/// Empties a regular file and gives it `mode`. Neither its old contents nor what is written next are
/// ever more accessible than they were.
fn truncate_with_mode(file: &File, mode: Option<u32>) -> io::Result<()> {
    let metadata = file.metadata()?;
    if !metadata.is_file() {
        return Ok(());
    }
    let old_mode = metadata.mode() & PERMISSION_BITS;
    let mode = mode.unwrap_or(old_mode);
    // First, so that a file whose mode cannot be restricted keeps its contents.
    if old_mode & !mode != 0 {
        file.set_permissions(Permissions::from_mode(old_mode & mode))?;
    }
    file.set_len(0)?;
    if mode & !old_mode != 0 {
        // Only the owner may do this, and for any other writer the stricter mode is safe.
        let _ = file.set_permissions(Permissions::from_mode(mode));
    }
    Ok(())
}
