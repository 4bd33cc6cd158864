//! Runs programs as a user would.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use tempfile::TempDir;

const MODES: [&str; 5] =
    ["--jit=off", "--jit=on", "--jit-after=0", "--jit-after=1", "--jit-after=3"];

/// A program in a scratch folder, which is where it runs.
pub struct Program {
    folder: TempDir,
    entry: PathBuf,
    carriers: &'static [&'static str],
}

impl Program {
    pub fn new(source: &str) -> Self {
        Self::named("main.axle", source)
    }

    pub fn named(name: &str, source: &str) -> Self {
        let program = Self::at(name.into());
        program.add_file(name, source);
        program
    }

    pub fn example(name: &str) -> Self {
        Self::at(Path::new(env!("CARGO_MANIFEST_DIR")).join("examples").join(name))
    }

    fn at(entry: PathBuf) -> Self {
        Self { folder: TempDir::new().unwrap(), entry, carriers: &["4"] }
    }

    pub fn on_one_carrier_and_several(self) -> Self {
        Self { carriers: &["1", "4"], ..self }
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    pub fn add_file(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::write(self.folder().join(name), contents).unwrap();
    }

    /// A command for each tier mode.
    pub fn commands(&self) -> impl Iterator<Item = Command> {
        self.scripts(r#"exec "$@""#)
    }

    /// As `commands`, for a shell script in which `"$@"` runs the program.
    pub fn scripts(&self, script: &str) -> impl Iterator<Item = Command> {
        let modes = self
            .carriers
            .iter()
            .flat_map(|carriers| MODES.map(|mode| [mode, "--carriers", carriers]));
        modes.map(move |mode| {
            let mut command = Command::new("sh");
            command.args(["-c", script, "sh", env!("CARGO_BIN_EXE_hotframe"), "run"]);
            command.args(mode).arg("--audit-heap").arg(&self.entry).current_dir(self.folder());
            command
        })
    }

    #[track_caller]
    pub fn prints(&self, arguments: &[&str], expected: &str) {
        for mut command in self.commands() {
            assert_eq!(output(command.args(arguments)), expected, "{command:?}");
        }
    }
}

/// What a command prints. It must succeed, with nothing on standard error.
#[track_caller]
pub fn output(command: &mut Command) -> String {
    let done = command.output().unwrap();
    assert!(done.status.success() && done.stderr.is_empty(), "{command:?}: {done:?}");
    String::from_utf8(done.stdout).unwrap()
}

/// A running program whose first line of output ends in its port. It is killed when dropped.
pub struct Server {
    pub child: Child,
    pub port: u16,
}

impl Server {
    pub fn start(command: &mut Command) -> Self {
        let child = command.stdout(Stdio::piped()).spawn().unwrap();
        let mut server = Self { child, port: 0 };
        server.port = server.next_line().rsplit(' ').next().unwrap().parse().unwrap();
        server
    }

    pub fn next_line(&mut self) -> String {
        let unbuffered = BufReader::with_capacity(1, self.child.stdout.as_mut().unwrap());
        unbuffered.lines().next().expect("the program has ended").unwrap()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).unwrap();
    }
}
