//! Runs a program in the modes that its kind requires, and checks each outcome.

use std::path::Path;

use fastrand::Rng;

use super::builder::choose_weighted;
use super::{Kind, Program};
use crate::harness::{PANIC_STATUS, Run};

const CARRIER_COUNTS: [u32; 3] = [1, 2, 8];
/// Early promotion has low weights, because compiling costs more than the rest of a run.
const TIER_MODES: [(u32, &str); 7] = [
    (22, "--jit off"),
    (22, "--jit on"),
    (1, "--jit-after 0"),
    (1, "--jit-after 1"),
    (1, "--jit-after 3"),
    (1, "--jit-after 17"),
    (2, "--jit-after 90"),
];
const OBSERVING_COMMANDS: [&str; 2] = ["trace -o t.jsonl", "profile"];
/// The last line that every program prints.
const LAST_LINE: &str = "done\n";
/// The panics that a race on a list or map may cause.
const COLLECTION_PANICS: [&str; 2] = ["concurrent modification", "out of range"];

/// Writes `program` into `directory`, and describes the runs that fail.
pub fn check_program(program: &Program, seed: u64, directory: &Path) -> Result<(), String> {
    let file = format!("program.{}", program.dialect.extension());
    std::fs::write(directory.join(&file), &program.source).unwrap();
    let mut rng = Rng::with_seed(!seed);
    let mut run_program = |command: &str| {
        let tier = choose_weighted(&mut rng, &TIER_MODES);
        let audit = if rng.u32(..3) == 0 { " --audit-heap" } else { "" };
        let is_virtual = program.kind == Kind::OneTask || rng.bool();
        let clock = if is_virtual { " --virtual-time" } else { "" };
        let run = Run::execute(directory, format!("{command} {tier}{audit}{clock} {file}"));
        if is_acceptable(program, &run) { Ok(run) } else { Err(run.describe_exit()) }
    };
    if program.kind == Kind::OneTask {
        let expected = run_program("run")?;
        for command in OBSERVING_COMMANDS {
            let actual = run_program(command)?;
            expected.compare_text(&actual, "output", [&expected.stdout, &actual.stdout])?;
        }
    } else {
        // All are reported, so that a failure on one carrier does not hide another on several.
        let runs = CARRIER_COUNTS.map(|count| run_program(&format!("run --carriers {count}")));
        let failures: Vec<_> = runs.into_iter().filter_map(Result::err).collect();
        if !failures.is_empty() {
            return Err(failures.join("\n"));
        }
    }
    Ok(())
}

fn is_acceptable(program: &Program, run: &Run) -> bool {
    if run.status.success() {
        // `trace` and `profile` report on standard error.
        let is_quiet = run.stderr.is_empty() || !run.command.starts_with("run");
        return is_quiet && run.stdout.ends_with(LAST_LINE);
    }
    let message = run.stderr.lines().next().unwrap_or_default();
    program.may_panic
        && run.status.code() == Some(PANIC_STATUS)
        && COLLECTION_PANICS.iter().any(|cause| message.contains(cause))
}
