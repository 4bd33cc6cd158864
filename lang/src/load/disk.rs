//! Reading source files, and finding the manifests above them.

use std::fs::File;
use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};

use crate::diagnostic::Diagnostic;
use crate::limits::MAX_SOURCE_BYTES;
use crate::syntax::code;

pub fn read(path: &Path) -> Result<String, Box<Diagnostic>> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MAX_SOURCE_BYTES + 1).read_to_end(&mut bytes))
        .map_err(|error| match error.kind() {
            ErrorKind::NotFound => unreadable(path, "no such file"),
            ErrorKind::IsADirectory => unreadable(path, "it is a folder, not a source file"),
            _ => unreadable(path, error),
        })?;
    if bytes.len() as u64 > MAX_SOURCE_BYTES {
        let limit = MAX_SOURCE_BYTES >> 20;
        return Err(unreadable(path, format!("it is larger than the limit of {limit} MiB")));
    }
    let flawed = |before: &[u8], flaw| {
        unreadable(path, format!("line {} {flaw}", before.split(|&byte| byte == b'\n').count()))
    };
    let text = String::from_utf8(bytes).map_err(|error| {
        let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        flawed(valid, "is not UTF-8 text; save the file as UTF-8")
    })?;
    // An editor shows a new line there, but a comment would run on and hide it.
    let goes_on = |at: usize| !matches!(text.as_bytes().get(at + 1), None | Some(b'\r' | b'\n'));
    if let Some((at, _)) = text.match_indices('\r').find(|&(at, _)| goes_on(at)) {
        let flaw = "ends in a carriage return alone; save the file with LF or CRLF line ends";
        return Err(flawed(&text.as_bytes()[..at], flaw));
    }
    Ok(text)
}

pub fn unreadable(path: &Path, cause: impl std::fmt::Display) -> Box<Diagnostic> {
    let message = format!("cannot read `{}`: {cause}", path.display());
    Box::new(Diagnostic::new(code::UNREADABLE, None, message))
}

/// A file's path from the root, with the links in its folder resolved: one name for one module.
pub fn locate(path: &Path) -> PathBuf {
    let folder = Path::new(".").join(folder_of(path));
    folder.canonicalize().unwrap_or(folder).join(path.file_name().unwrap_or_default())
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

/// A location as messages show it: from the current folder, if it is inside that.
pub fn shorten(location: &Path) -> &Path {
    let inside = std::env::current_dir().ok().and_then(|here| location.strip_prefix(here).ok());
    inside.unwrap_or(location)
}

/// The nearest file called `name` in `folder` or above it.
pub fn nearest(folder: &Path, name: &str) -> Option<PathBuf> {
    folder.ancestors().map(|folder| folder.join(name)).find(|manifest| manifest.is_file())
}

/// The folder that a manifest in `base` means by `relative`. It must hold a manifest too.
pub fn dependency(base: &Path, relative: &str, manifest: &str) -> Result<PathBuf, String> {
    match base.join(relative).canonicalize() {
        Ok(folder) if folder.join(manifest).is_file() => Ok(folder),
        Ok(_) => Err(format!("the dependency at `{relative}` has no `{manifest}`")),
        Err(error) => Err(format!("cannot find the dependency at `{relative}`: {error}")),
    }
}

/// The names that lead from `root` to `location`.
pub fn names_below<'p>(root: &Path, location: &'p Path) -> Option<Vec<&'p str>> {
    location.strip_prefix(root).ok()?.iter().map(|name| name.to_str()).collect()
}
