//! Runs a program in a temporary directory, with a timeout on every wait.

use std::fs;
use std::io::{self, PipeReader, PipeWriter, Read};
use std::os::fd::AsFd;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, Signal, kill_process};
use tempfile::TempDir;

/// Both tiers, each on one carrier and on several.
pub const RUN_MODES: [&str; 4] = [
    "run --jit off --carriers 1",
    "run --jit off --carriers 4",
    "run --jit-after 0 --carriers 1",
    "run --jit-after 0 --carriers 4",
];
pub const TRACE_MODE: &str = "trace -o trace.jsonl --carriers 1";
pub const PROFILE_MODE: &str = "profile --json profile.json --carriers 1";

/// Only a hang takes this long.
const TIMEOUT: Duration = Duration::from_secs(30);

pub fn list_all_modes() -> impl Iterator<Item = &'static str> {
    RUN_MODES.into_iter().chain([TRACE_MODE, PROFILE_MODE])
}

pub struct Fixture {
    directory: TempDir,
    file_name: &'static str,
}

pub struct Outcome {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Fixture {
    pub fn from_axle(source: &str) -> Self {
        Self::new("main.axle", source)
    }

    pub fn from_beans(source: &str) -> Self {
        Self::new("main.b", source)
    }

    fn new(file_name: &'static str, source: &str) -> Self {
        let fixture = Self { directory: TempDir::new().unwrap(), file_name };
        fs::write(fixture.get_path(file_name), source).unwrap();
        fixture
    }

    pub fn get_path(&self, name: &str) -> PathBuf {
        self.directory.path().join(name)
    }

    pub fn read_file(&self, name: &str) -> String {
        fs::read_to_string(self.get_path(name)).unwrap()
    }

    #[track_caller]
    pub fn wait_for_file(&self, name: &str) {
        wait_until(name, || self.get_path(name).exists());
    }

    pub fn build_command(&self, mode: &str) -> Command {
        self.build_script(r#"exec "$@""#, mode)
    }

    /// In `script`, `"$@"` runs the program. The output goes to the files `stdout` and `stderr`.
    pub fn build_script(&self, script: &str, mode: &str) -> Command {
        let create_file = |name| fs::File::create(self.get_path(name)).unwrap();
        let mut command = Command::new("bash");
        command.args(["-c", script, "bash", env!("CARGO_BIN_EXE_hotframe")]);
        command.args(mode.split(' ')).arg(self.file_name).current_dir(&self.directory);
        command.stdin(Stdio::null()).stdout(create_file("stdout")).stderr(create_file("stderr"));
        command
    }

    /// Sets one of the variables that `inject_faults.c` lists.
    pub fn build_faulty_command(&self, mode: &str, fault: &str) -> Command {
        static LIBRARY: LazyLock<PathBuf> = LazyLock::new(compile_fault_library);
        let mut command =
            self.build_script(&format!(r#"LD_PRELOAD=$LIBRARY {fault} exec "$@""#), mode);
        command.env("LIBRARY", &*LIBRARY);
        command
    }

    #[track_caller]
    pub fn run_command(&self, command: Command) -> Outcome {
        let status = Running::spawn(command, |command| command).wait().code();
        Outcome { status, stdout: self.read_file("stdout"), stderr: self.read_file("stderr") }
    }

    #[track_caller]
    pub fn assert_prints(&self, command: Command, expected: &str) {
        let description = format!("{command:?}");
        let Outcome { status, stdout, stderr } = self.run_command(command);
        assert_eq!((status, &*stdout), (Some(0), expected), "{description}: {stderr}");
    }
}

fn compile_fault_library() -> PathBuf {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/process/inject_faults.c");
    let library = Path::new(env!("CARGO_TARGET_TMPDIR")).join("inject_faults.so");
    // Another test process may be using the library, so it is replaced by a rename.
    let temporary = library.with_extension(std::process::id().to_string());
    let mut compiler = Command::new("cc");
    compiler.args(["-shared", "-fPIC", "-o"]).arg(&temporary).arg(source);
    assert!(compiler.status().unwrap().success());
    fs::rename(temporary, &library).unwrap();
    library
}

/// It is killed when dropped.
pub struct Running(pub Child);

impl Running {
    /// Drops `command`, and so this process's copies of the streams that `redirect` gives it.
    pub fn spawn(
        mut command: Command,
        redirect: impl FnOnce(&mut Command) -> &mut Command,
    ) -> Self {
        Self(redirect(&mut command).spawn().unwrap())
    }

    pub fn send_signal(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.0), signal).unwrap();
    }

    pub fn count_threads(&self) -> usize {
        fs::read_dir(format!("/proc/{}/task", self.0.id())).unwrap().count()
    }

    #[track_caller]
    pub fn wait(&mut self) -> ExitStatus {
        wait_until("exit", || self.0.try_wait().unwrap().is_some());
        self.0.wait().unwrap()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

#[track_caller]
pub fn wait_until(description: &str, mut condition: impl FnMut() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(start.elapsed() < TIMEOUT, "timed out waiting for {description}");
        std::thread::sleep(Duration::from_millis(2));
    }
}

#[track_caller]
pub fn wait_until_full(writer: impl AsFd) {
    let is_full = || poll(&mut [PollFd::new(&writer, PollFlags::OUT)], Some(&Timespec::default()));
    wait_until("a full stream", || is_full() == Ok(0));
}

/// Fills the pipe with NUL bytes, which [`read_text`] skips.
pub fn create_full_pipe(is_nonblocking: bool) -> (PipeReader, PipeWriter) {
    let (reader, writer) = io::pipe().unwrap();
    rustix::io::ioctl_fionbio(&writer, true).unwrap();
    while rustix::io::write(&writer, &[0; 4096]).is_ok() {}
    rustix::io::ioctl_fionbio(&writer, is_nonblocking).unwrap();
    (reader, writer)
}

pub fn read_text(mut reader: impl Read) -> String {
    let mut text = String::new();
    reader.read_to_string(&mut text).unwrap();
    text.trim_start_matches('\0').into()
}
