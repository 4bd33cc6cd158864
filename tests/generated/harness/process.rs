//! Runs `hotframe`, or the build that `RANDOM_BINARY` names, and compares runs. A process is killed
//! after `RANDOM_TIMEOUT` seconds.

use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};

use super::get_setting;

pub const PANIC_STATUS: i32 = 3;
/// Only a hang takes this long.
const DEFAULT_TIMEOUT_SECONDS: f64 = 60.0;
const POLL_INTERVAL: Duration = Duration::from_millis(100);

pub struct Run {
    pub command: String,
    pub status: ExitStatus,
    pub has_timed_out: bool,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    /// `command` has the arguments, separated by spaces.
    pub fn execute(directory: &Path, command: String) -> Self {
        let binary = std::env::var_os("RANDOM_BINARY");
        let child = Command::new(binary.unwrap_or(env!("CARGO_BIN_EXE_hotframe").into()))
            .args(command.split_whitespace())
            .current_dir(directory)
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let (pid, (sender, receiver)) = (Pid::from_child(&child), mpsc::channel());
        std::thread::spawn(move || sender.send(child.wait_with_output().unwrap()));
        let timeout_seconds = get_setting("RANDOM_TIMEOUT").unwrap_or(DEFAULT_TIMEOUT_SECONDS);
        // Counts intervals, so that time for which this process is stopped does not count.
        let output = (0..(timeout_seconds / POLL_INTERVAL.as_secs_f64()).ceil() as u64)
            .find_map(|_| receiver.recv_timeout(POLL_INTERVAL).ok());
        let has_timed_out = output.is_none();
        let output = output.unwrap_or_else(|| {
            _ = kill_process(pid, Signal::KILL);
            receiver.recv().unwrap()
        });
        let [stdout, stderr] = [output.stdout, output.stderr]
            .map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        Self { command, status: output.status, has_timed_out, stdout, stderr }
    }

    pub fn describe_exit(&self) -> String {
        let outcome = if self.has_timed_out { "a timeout".into() } else { self.status.to_string() };
        format!("`{}` ends with {outcome}:\n{}", self.command, self.stderr)
    }

    /// Reports the first line in which `texts`, the `subject` of `self` and of `other`, differ.
    pub fn compare_text(
        &self,
        other: &Self,
        subject: &str,
        texts: [&str; 2],
    ) -> Result<(), String> {
        let [expected, actual] = texts;
        if expected == actual {
            return Ok(());
        }
        let index = expected.lines().zip(actual.lines()).take_while(|(a, b)| a == b).count();
        let [expected, actual] = texts.map(|text| text.lines().nth(index).unwrap_or("nothing"));
        Err(format!(
            "line {} of the {subject} differs:\n`{}` gives {expected}\n`{}` gives {actual}\n{}",
            index + 1,
            self.command,
            other.command,
            other.stderr
        ))
    }
}
