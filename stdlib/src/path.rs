//! Asking about paths, and making and removing them. All of it blocks the thread.

use std::fs;

use hotframe_runtime::heap::Str;
use hotframe_runtime::native::Native;
use hotframe_runtime::{Context, natives};

use crate::failure::record;
use crate::system::os_text;

pub fn natives() -> Vec<Native> {
    natives![
        path_exists,
        path_is_file,
        path_is_directory,
        path_size,
        path_make_directories,
        path_rename,
        path_remove,
    ]
    .into()
}

fn path_exists(_: &Context, path: Str) -> bool {
    fs::metadata(os_text(&path)).is_ok()
}

fn path_is_file(_: &Context, path: Str) -> bool {
    fs::metadata(os_text(&path)).is_ok_and(|metadata| metadata.is_file())
}

fn path_is_directory(_: &Context, path: Str) -> bool {
    fs::metadata(os_text(&path)).is_ok_and(|metadata| metadata.is_dir())
}

/// Can fail.
fn path_size(_: &Context, path: Str) -> i64 {
    record(fs::metadata(os_text(&path))).map_or(0, |metadata| metadata.len() as i64)
}

/// Can fail.
fn path_make_directories(_: &Context, path: Str) -> bool {
    record(fs::create_dir_all(os_text(&path))).is_some()
}

/// Can fail.
fn path_rename(_: &Context, from: Str, to: Str) -> bool {
    record(fs::rename(os_text(&from), os_text(&to))).is_some()
}

/// Removes a file, a link or an empty directory. Can fail.
fn path_remove(_: &Context, path: Str) -> bool {
    let path = os_text(&path);
    let removed = fs::symlink_metadata(path).and_then(|metadata| match metadata.is_dir() {
        true => fs::remove_dir(path),
        false => fs::remove_file(path),
    });
    record(removed).is_some()
}
