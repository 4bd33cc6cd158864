//! Names compiled code for Linux's `perf`, if `HOTFRAME_PERF_MAP` is set.

use std::fs::{self, File};
use std::io::Write;

use hotframe_runtime::output;

pub struct PerfMap(File);

impl PerfMap {
    pub fn if_requested() -> Option<Self> {
        std::env::var_os("HOTFRAME_PERF_MAP")?;
        // `perf` looks nowhere else. Anyone can write there, so no existing file is opened.
        let path = format!("/tmp/perf-{}.map", std::process::id());
        let _ = fs::remove_file(&path);
        let file = File::create_new(&path);
        let warn = |error: &_| {
            let warning = format!("warning: cannot create {path}: {error}\n");
            output::eprint_nonblocking(&[warning.as_bytes()]);
        };
        file.inspect_err(warn).ok().map(Self)
    }

    pub fn record(&mut self, start: usize, bytes: usize, name: &str) {
        // A full disk costs the profile some names, which is no reason to stop the program.
        let _ = self.0.write_all(format!("{start:x} {bytes:x} {name}\n").as_bytes());
    }
}
