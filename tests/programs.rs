//! Runs each program under `tests/programs/`. A file that expects nothing is a module of another.

mod expectations;

use std::path::{Path, PathBuf};

use expectations::Program;
use libtest_mimic::{Arguments, Trial};

fn main() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/programs");
    let programs = files(&root).into_iter().filter_map(Program::read);
    let trials = programs.map(|program| {
        let name = program.path.strip_prefix(&root).unwrap().display().to_string();
        Trial::test(name, move || program.test())
    });
    libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit();
}

fn files(path: &Path) -> Vec<PathBuf> {
    let Ok(entries) = path.read_dir() else { return vec![path.into()] };
    let mut files: Vec<_> = entries.flat_map(|entry| files(&entry.unwrap().path())).collect();
    files.sort();
    files
}
