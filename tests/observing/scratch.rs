//! A folder to run the command in.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

use crate::trace::Trace;

pub const TIERS: [&str; 3] = ["--jit off", "--jit-after 0", "--jit-after 3"];

/// It holds a program, as `main.axle` or `main.b`.
pub struct Scratch {
    folder: TempDir,
    file: String,
}

pub struct Ended {
    pub status: i32,
    pub out: String,
    pub err: String,
}

pub fn fixture(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/observing").join(path)
}

impl Scratch {
    pub fn new(source: &str) -> Self {
        Self::in_dialect("axle", source)
    }

    pub fn of(program: &str) -> Self {
        let source = fs::read_to_string(fixture("programs").join(program)).unwrap();
        Self::in_dialect(program.rsplit('.').next().unwrap(), &source)
    }

    fn in_dialect(extension: &str, source: &str) -> Self {
        let scratch = Self { folder: TempDir::new().unwrap(), file: format!("main.{extension}") };
        scratch.write(&scratch.file, source);
        scratch
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn json(&self, name: &str) -> Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_hotframe"));
        command.args(arguments.split_whitespace()).current_dir(&self.folder);
        command
    }

    pub fn run(&self, arguments: &str) -> Ended {
        let done = self.command(arguments).output().unwrap();
        let [out, err] = [done.stdout, done.stderr].map(|text| String::from_utf8(text).unwrap());
        Ended { status: done.status.code().expect("no signal ended it"), out, err }
    }

    #[track_caller]
    pub fn succeed(&self, arguments: &str) -> Ended {
        let ended = self.run(arguments);
        assert_eq!(ended.status, 0, "{arguments}: {}", ended.err);
        ended
    }

    /// It stays in `t.jsonl`.
    #[track_caller]
    pub fn trace(&self, options: &str) -> Trace {
        self.succeed(&format!("trace -o t.jsonl {options} {}", self.file));
        Trace::checked(&self.read("t.jsonl"))
    }

    #[track_caller]
    pub fn profile(&self, arguments: &str) -> Value {
        self.succeed(&format!("profile --json p.json {arguments}"));
        self.json("p.json")
    }
}

#[track_caller]
pub fn row<'a>(profile: &'a Value, function: &str) -> &'a Value {
    let mut rows = profile["functions"].as_array().unwrap().iter();
    rows.find(|row| row["fn"] == function).unwrap_or_else(|| panic!("no {function} in {profile}"))
}
