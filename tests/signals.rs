//! What signals do to a live program.

use std::io::{BufRead, BufReader, Read, Write};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, Stdio};

use rustix::process::{Pid, Signal, kill_process};
use tempfile::TempDir;

/// Its tasks are parked or yielding by the time it prints `ready`.
const WAITS: &str = r#"use std::concurrent::{AtomicBoolean, CountDownLatch};
use std::io::{BufferedReader, stdin};
fn parked(latch : CountDownLatch) { latch.waitFor(); }
async fn dozing() { await Async::sleep(3600000); }
async fn busy(stop : AtomicBoolean) {
    dozing();
    while (!stop.get()) { await Async::sleep(0); }
}
fn main() ! IOException {
    let latch = new CountDownLatch(1);
    let stop = new AtomicBoolean();
    let tasks : Future<void>[] = [spawn parked(latch), spawn parked(latch), spawn busy(stop)];
    sleep(200);
    println("ready");
    new BufferedReader(stdin()).readLine();
    latch.countDown();
    stop.set(true);
    await all tasks;
    println("carried on");
}
"#;

struct Running {
    child: Child,
    folder: TempDir,
}

impl Running {
    /// Returns once the program has printed `ready`.
    fn start(command: &[&str], source: &str) -> Self {
        let folder = TempDir::new().unwrap();
        std::fs::write(folder.path().join("live.axle"), source).unwrap();
        // If the tests run as a background job, the child would inherit an ignored SIGINT.
        let mut child = Command::new("env")
            .args(["--default-signal=INT", env!("CARGO_BIN_EXE_hotframe")])
            .args(command)
            .arg("live.axle")
            .current_dir(&folder)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let mut line = [0; 6];
        child.stdout.as_mut().unwrap().read_exact(&mut line).unwrap();
        assert_eq!(&line, b"ready\n");
        Self { child, folder }
    }

    fn signal(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.child), signal).unwrap();
    }

    /// Sends SIGQUIT, lets the program end, and gives all that it wrote to standard error.
    fn list_and_carry_on(mut self) -> String {
        self.signal(Signal::QUIT);
        let mut errors = BufReader::new(self.child.stderr.take().unwrap());
        let mut list = String::new();
        errors.read_line(&mut list).unwrap();
        self.child.stdin.take().unwrap().write_all(b"\n").unwrap();
        errors.read_to_string(&mut list).unwrap();
        let mut rest = String::new();
        self.child.stdout.take().unwrap().read_to_string(&mut rest).unwrap();
        assert_eq!(rest, "carried on\n");
        assert!(self.child.wait().unwrap().success());
        list
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[test]
fn sigquit_lists_who_waits_and_the_program_carries_on() {
    for carriers in ["1", "3"] {
        let list = Running::start(&["run", "--carriers", carriers], WAITS).list_and_carry_on();
        for expected in [
            "main is running\n",
            "2 tasks are waiting for a latch\n    in parked at live.axle:3:",
            "a coroutine is waiting for a timer\n    in dozing at live.axle:4:",
        ] {
            assert!(list.contains(expected), "{expected:?} is not in {list}");
        }
    }
}

#[test]
fn sigquit_is_answered_before_anything_has_waited() {
    let source = r#"use std::io::{BufferedReader, stdin};
        fn main() ! IOException {
            println("ready");
            new BufferedReader(stdin()).readLine();
            println("carried on");
        }"#;
    let list = Running::start(&["run"], source).list_and_carry_on();
    assert_eq!(list, "who waits where:\n  main is running\n");
}

#[test]
fn sigterm_loses_no_output() {
    let source = r#"use std::path::Path;
        fn main() ! IOException {
            println("ready");
            sleep(1);
            println("buffered");
            Path::from("printed").mkdirs();
            while (true) {}
        }"#;
    let mut running = Running::start(&["run"], source);
    while !running.folder.path().join("printed").exists() {
        std::thread::yield_now();
    }
    running.signal(Signal::TERM);
    let mut rest = String::new();
    running.child.stdout.take().unwrap().read_to_string(&mut rest).unwrap();
    assert_eq!(rest, "buffered\n");
    assert_eq!(running.child.wait().unwrap().signal(), Some(Signal::TERM.as_raw()));
}

#[test]
fn sigterm_ends_a_program_whose_reader_has_stalled() {
    let source = r#"fn main() { print("ready\n" + "x".repeat(10000000)); }"#;
    let mut running = Running::start(&["run"], source);
    running.signal(Signal::TERM);
    assert_eq!(running.child.wait().unwrap().signal(), Some(Signal::TERM.as_raw()));
}

#[test]
fn sigint_and_sigterm_finish_the_trace() {
    let source = r#"fn main() { println("ready"); sleep(3600000); }"#;
    for (signal, status) in [(Signal::INT, 130), (Signal::TERM, 143)] {
        let mut running = Running::start(&["trace", "-o", "live.jsonl"], source);
        running.signal(signal);
        assert_eq!(running.child.wait().unwrap().code(), Some(status));
        let trace = std::fs::read_to_string(running.folder.path().join("live.jsonl")).unwrap();
        assert!(trace.lines().last().unwrap().contains(r#""event":"end""#), "{trace}");
    }
}
