//! Opens the files that a trace or a profile goes to, before the program starts.

use std::fs::File;
use std::path::Path;

use hotframe_runtime::poller;

use crate::Error;

/// No file is emptied unless all of them can be written.
pub fn create(paths: &[&Path], input: &Path) -> Result<Vec<File>, Error> {
    let mut files = Vec::new();
    for (index, &path) in paths.iter().enumerate() {
        if are_one_file(path, input) {
            return Err(Error::OverwritesInput(path.into()));
        } else if is_program(path) {
            return Err(Error::OverwritesProgram(path.into()));
        } else if paths[..index].iter().any(|earlier| are_one_file(path, earlier)) {
            return Err(Error::WrittenTwice(path.into()));
        }
        let file = File::options().write(true).create(true).truncate(false).open(path);
        let file = file.map_err(Error::writing(path))?;
        // The program sees which descriptors are free, and may close any of the low ones.
        files.push(poller::aside(|| file.try_clone()).unwrap_or(file));
    }
    for (path, file) in paths.iter().zip(&files).filter(|(path, _)| path.is_file()) {
        file.set_len(0).map_err(Error::writing(path))?;
    }
    Ok(files)
}

/// Whether it is a source file that exists.
pub fn is_program(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    (extension == "axle" || extension == "b") && path.is_file()
}

fn are_one_file(first: &Path, second: &Path) -> bool {
    let real = |path: &Path| path.canonicalize().ok();
    first.is_file() && real(first).is_some_and(|first| Some(first) == real(second))
}
