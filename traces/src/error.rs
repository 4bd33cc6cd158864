//! What can go wrong.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use hotframe_runtime::output;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot write {}: {source}", path.display())]
    Write { path: PathBuf, source: io::Error },
    #[error("cannot read {}: {source}", path.display())]
    Read { path: PathBuf, source: io::Error },
    #[error("{} is the input, and will not be overwritten", .0.display())]
    OverwritesInput(PathBuf),
    #[error("{} is a program's source, and will not be overwritten", .0.display())]
    OverwritesProgram(PathBuf),
    #[error("{} is given for two outputs", .0.display())]
    WrittenTwice(PathBuf),
    #[error("cannot profile {}: only a .jsonl trace can be read back; record one with `hotframe trace -o FILE.jsonl`", .0.display())]
    PerfettoTrace(PathBuf),
    #[error("{} is not a hotframe trace: it does not begin with a header line", .0.display())]
    NotATrace(PathBuf),
    #[error(
        "{} is a trace of version {version}, newer than the version {} that this hotframe reads; upgrade hotframe",
        path.display(),
        crate::trace::VERSION
    )]
    NewerTrace { path: PathBuf, version: u64 },
    #[error("cannot start a thread: {0}")]
    Thread(io::Error),
    #[error("the program has no `async fn` or task named `{name}`; it has {}", known.join(", "))]
    UnknownFunction { name: String, known: Vec<String> },
}

impl Error {
    pub(crate) fn writing(path: &Path) -> impl Fn(io::Error) -> Self {
        |source| Self::Write { path: path.into(), source }
    }

    pub fn report(&self) {
        // There is nowhere left to report a failure to.
        let _ = output::Stderr.write_all(format!("error: {self}\n").as_bytes());
    }
}

/// The status of a run whose trace or profile is lost. The program's own failure comes first.
pub(crate) fn failing(status: i32) -> i32 {
    if status == 0 { 1 } else { status }
}
