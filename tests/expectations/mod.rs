//! Runs a program in every tier mode.
//!
//! A program says what it expects in comments:
//!
//! ```text
//! // out: LINE        the next line of standard output, all of which is compared
//! // err: TEXT        standard error contains TEXT; with none of these it must be empty
//! // exit: N          the exit status, if it is not 0
//! // flags: OPTIONS   more options for `hotframe run`
//! // refuse: TEXT     `hotframe check` fails, and its message contains TEXT
//! // accept:          `hotframe check` passes, and the program is not run
//! ```
//!
//! Every mode must also write the same to standard error, and leave nothing allocated.

mod memcheck;

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use libtest_mimic::Failed;

/// The audit turns the free lists off, so some modes go without it.
const MODES: [&str; 6] = [
    "--jit off --audit-heap",
    "--jit on --carriers 4",
    "--jit-after 0 --audit-heap --carriers 4",
    "--jit-after 0 --carriers 1",
    "--jit-after 1 --audit-heap --carriers 1",
    "--jit-after 3",
];

/// What the programs in `faults/` get as well, to have each tier mode on one carrier and several.
const OTHER_CARRIERS: [&str; 6] = [
    "--jit off --carriers 1",
    "--jit off --carriers 4",
    "--jit on --carriers 1",
    "--jit-after 1 --carriers 4",
    "--jit-after 3 --carriers 1",
    "--jit-after 3 --carriers 4",
];

/// Only a hang takes this long.
const PATIENCE: Duration = Duration::from_secs(120);

pub struct Program {
    pub path: PathBuf,
    text: String,
}

struct Outcome {
    status: Option<i32>,
    stdout: String,
    stderr: String,
}

impl Program {
    /// `None` if the file expects nothing.
    pub fn read(path: PathBuf) -> Option<Self> {
        path.extension().filter(|extension| *extension == "axle" || *extension == "b")?;
        let program =
            Self { text: String::from_utf8_lossy(&fs::read(&path).unwrap()).into(), path };
        let keys = ["out", "err", "exit", "refuse", "accept"];
        keys.iter().any(|key| !program.said(key).is_empty()).then_some(program)
    }

    fn said(&self, key: &str) -> Vec<&str> {
        let lines = self.text.trim_start_matches('\u{feff}').lines();
        let values =
            lines.filter_map(|line| line.strip_prefix("// ")?.strip_prefix(key)?.strip_prefix(':'));
        values.map(|value| value.strip_prefix(' ').unwrap_or(value)).collect()
    }

    pub fn test(&self) -> Result<(), Failed> {
        let refusals = self.said("refuse");
        if !refusals.is_empty() || !self.said("accept").is_empty() {
            return Ok(self.launch(&["check"])?.expect(
                i32::from(!refusals.is_empty()),
                &[],
                &refusals,
            )?);
        }
        let status = self.said("exit").first().map_or(Ok(0), |status| status.parse())?;
        let flags: Vec<&str> =
            self.said("flags").iter().flat_map(|flags| flags.split_whitespace()).collect();
        let mut first_stderr = None;
        for mode in self.modes() {
            let mut mode: Vec<&str> = mode.split(' ').collect();
            if flags.contains(&"--carriers") {
                mode.truncate(
                    mode.iter().position(|&word| word == "--carriers").unwrap_or(mode.len()),
                );
            }
            let in_mode = |error| format!("with {}: {error}", mode.join(" "));
            let outcome = self.launch(&[&["run"], &mode[..], &flags].concat()).map_err(in_mode)?;
            outcome.expect(status, &self.said("out"), &self.said("err")).map_err(in_mode)?;
            let first = first_stderr.get_or_insert_with(|| outcome.stderr.clone());
            if *first != outcome.stderr {
                return Err(in_mode(format!(
                    "the modes differ:\n{first}\nagainst\n{}",
                    outcome.stderr
                ))
                .into());
            }
        }
        Ok(())
    }

    fn modes(&self) -> Vec<&'static str> {
        if memcheck::is_wanted() {
            memcheck::MODES.into()
        } else if self.path.parent().is_some_and(|folder| folder.ends_with("faults")) {
            [MODES, OTHER_CARRIERS].concat()
        } else {
            MODES.into()
        }
    }

    /// Runs `hotframe` in an empty folder.
    fn launch(&self, args: &[&str]) -> Result<Outcome, String> {
        let (folder, captured) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        let [stdout, stderr] = ["out", "err"].map(|name| captured.path().join(name));
        let mut child = memcheck::command()
            .unwrap_or_else(|| Command::new(env!("CARGO_BIN_EXE_hotframe")))
            .args(args)
            .arg(&self.path)
            .current_dir(&folder)
            .stdin(Stdio::null())
            .stdout(File::create(&stdout).unwrap())
            .stderr(File::create(&stderr).unwrap())
            .spawn()
            .unwrap();
        let (started, patience) =
            (Instant::now(), if memcheck::is_wanted() { 10 * PATIENCE } else { PATIENCE });
        while child.try_wait().unwrap().is_none() && started.elapsed() < patience {
            std::thread::sleep(Duration::from_millis(2));
        }
        child.kill().unwrap();
        let status = child.wait().unwrap().code();
        let [stdout, stderr] =
            [stdout, stderr].map(|path| String::from_utf8_lossy(&fs::read(path).unwrap()).into());
        match status {
            None => Err(format!("it crashed, or hung and was killed:\n{stderr}")),
            Some(_) => Ok(Outcome { status, stdout, stderr }),
        }
    }
}

impl Outcome {
    fn expect(&self, status: i32, lines: &[&str], errors: &[&str]) -> Result<(), String> {
        let Self { stdout, stderr, .. } = self;
        let printed: Vec<&str> = stdout.lines().collect();
        if self.status != Some(status) {
            Err(format!("the status is {:?}, not {status}:\n{stdout}{stderr}", self.status))
        } else if printed != lines {
            let at = printed.iter().zip(lines).take_while(|(got, wanted)| got == wanted).count();
            Err(format!(
                "line {} is {:?}, not {:?}, in:\n{stdout}",
                at + 1,
                printed.get(at),
                lines.get(at)
            ))
        } else if let Some(missing) = errors.iter().find(|text| !stderr.contains(**text)) {
            Err(format!("{missing:?} is not in:\n{stderr}"))
        } else if stderr.contains("leak: ") || (errors.is_empty() && !stderr.is_empty()) {
            Err(format!("standard error has:\n{stderr}"))
        } else {
            Ok(())
        }
    }
}
