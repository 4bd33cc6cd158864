//! What the fuzz targets share. `fuzz/run` builds and starts them, each in an empty folder.

#[path = "../../src/library.rs"]
mod library;
pub mod mutator;
pub mod source;

use std::time::Duration;

use rustix::time::{ClockId, clock_gettime};

/// An input of a few kilobytes that takes longer than this counts as a hang.
const MAX_CPU_TIME: Duration = Duration::from_secs(2);

/// Counts CPU time, since libFuzzer's own time-out also counts the waits on a busy machine.
pub fn without_hanging<T>(job: impl FnOnce() -> T) -> T {
    let now = || Duration::try_from(clock_gettime(ClockId::ThreadCPUTime)).unwrap();
    let start = now();
    let result = job();
    let taken = now() - start;
    assert!(taken < MAX_CPU_TIME, "this input took {taken:?}");
    result
}
