//! Goes past each limit, under caps on memory and processor time, and expects a clear error.

mod memory;
mod running;
mod source;

use std::process::Command;

const TIERS: [&str; 2] = ["--jit=off", "--jit-after=0"];

/// Enough for a build without optimisation. A run that took longer would end in a signal.
const CPU_SECONDS: u32 = 30;

/// A cap in MiB, and the option of `ulimit` that sets it.
#[derive(Clone, Copy, Debug)]
struct Cap(&'static str, u64);

const fn address_space(mebibytes: u64) -> Cap {
    Cap("-v", mebibytes)
}

#[derive(Debug)]
struct Ending {
    status: Option<i32>,
    stdout: String,
    stderr: String,
}

/// Runs `hotframe` in a folder that holds the source, under the name of the last argument.
fn run(Cap(option, mebibytes): Cap, arguments: &[&str], source: &str) -> Ending {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(arguments.last().unwrap()), source).unwrap();
    let script =
        format!("ulimit {option} {} && ulimit -t {CPU_SECONDS} && exec \"$@\"", mebibytes << 10);
    let mut shell = Command::new("sh");
    shell.args(["-c", &script, "sh", env!("CARGO_BIN_EXE_hotframe")]).args(arguments);
    let output = shell.current_dir(&folder).output().unwrap();
    let [stdout, stderr] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Ending { status: output.status.code(), stdout, stderr }
}

#[track_caller]
fn prints(cap: Cap, file: &str, source: &str, expected: &str) {
    for tier in TIERS.into_iter().chain(["--jit=on"]) {
        let ending = run(cap, &["run", "--carriers=16", tier, file], source);
        assert!(
            ending.status == Some(0) && ending.stdout == expected,
            "{cap:?} {tier}: {ending:?}"
        );
    }
}

/// The program must print `before` first, and that must not be lost.
#[track_caller]
fn panics(cap: Cap, file: &str, source: &str, message: &str) {
    for tier in TIERS {
        let ending = run(cap, &["run", tier, file], source);
        let Ending { status, stdout, stderr } = &ending;
        assert!(
            *status == Some(3)
                && stdout == "before\n"
                && stderr.contains("panic")
                && stderr.contains(message),
            "{cap:?} {tier}: {ending:?}\n{source:.1000}"
        );
    }
}

#[track_caller]
fn axle_panics(cap: Cap, items: &str, body: &str, message: &str) {
    let source = format!("{items}\nfn main() : void {{ println(\"before\"); {body} }}");
    panics(cap, "main.axle", &source, message);
}

#[track_caller]
fn beans_panics(cap: Cap, items: &str, body: &str, message: &str) {
    let source =
        format!("import std.io\n{items}\nfn main() {{\nio.println(\"before\")\n{body}\n}}");
    panics(cap, "main.b", &source, message);
}

fn each(count: usize, text: impl Fn(usize) -> String) -> String {
    (0..count).map(text).collect()
}
