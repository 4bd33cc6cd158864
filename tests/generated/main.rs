//! Programs that are too repetitive to write out: each is generated, and run in both tiers.

mod concurrent;
mod harness;
mod huge_functions;
mod operators;
mod promotion;
mod random;

use std::process::{Command, Output};

fn run(source: &str, mode: &str) -> Output {
    run_as("generated.axle", source, mode)
}

fn run_as(file: &str, source: &str, mode: &str) -> Output {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(file), source).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_hotframe"));
    command.current_dir(&folder).args(["run", mode, "--audit-heap", file]);
    command.output().unwrap()
}

/// What a program prints: interpreted, compiled from the start, and switching in mid-run.
fn outputs(source: &str) -> impl Iterator<Item = (&'static str, String)> {
    ["--jit=off", "--jit-after=0", "--jit-after=2"].into_iter().map(move |mode| {
        let output = run(source, mode);
        assert!(output.status.success(), "{mode}: {}", String::from_utf8_lossy(&output.stderr));
        (mode, String::from_utf8(output.stdout).unwrap())
    })
}
