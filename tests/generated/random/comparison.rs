//! Runs one program in several ways that must agree.

use std::fs;
use std::path::Path;

use super::functions::Program;
use super::syntax::{Dialect, Obfuscation};
use crate::harness::{PANIC_STATUS, Run};

const PROMOTIONS: [u32; 8] = [0, 0, 1, 2, 3, 5, 9, 17];
const STEPS: [&str; 5] = ["create", "resume", "suspend", "finish", "wake"];
/// The fields of an event that depend on the tier, the clock or the allocator.
const INCIDENTAL: [&str; 4] = ["t\"", "thread\"", "tier\"", "frame\""];
const TRACE: &str = "trace.jsonl";

struct ObservedRun {
    process: Run,
    /// Empty unless it was traced.
    events: String,
}

/// Writes the program into `directory`, and says how it fails there, if it does. Every program is traced
/// in both tiers. Each of the other runs is made for one program in `thinning`.
pub fn check(
    program: &Program,
    dialect: Dialect,
    seed: u64,
    thinning: u64,
    directory: &Path,
) -> Result<(), String> {
    let save = |name: &str, obfuscation| {
        let name = format!("{name}.{}", dialect.extension());
        fs::write(directory.join(&name), dialect.print(&program.model, obfuscation)).unwrap();
        name
    };
    let mut rng = fastrand::Rng::with_seed(!seed);
    let traits = program.traits;
    let is_strict = rng.bool() && !traits.meddles && !traits.has_weak_links;
    let [early, late] =
        [(); 2].map(|()| format!("--jit-after {}", rng.choice(PROMOTIONS).unwrap()));
    let mut is_drawn = || rng.u64(..thinning) == 0;
    let plain = save("plain", Obfuscation::None);
    let run = |options: &str, file: &str| ObservedRun::new(directory, options, file);

    let first = run(&format!("trace -o {TRACE} --jit off"), &plain);
    let has_panicked = traits.may_panic
        && first.process.status.code() == Some(PANIC_STATUS)
        && ["by zero", "out of range"].iter().any(|cause| first.process.stderr.contains(cause));
    if !first.process.status.success() && !has_panicked {
        return Err(first.process.describe_exit());
    }
    let [made, resumed, suspended, finished, _] = STEPS.map(|step| first.count(step));
    if made == 0 || !has_panicked && (made != finished || resumed != suspended + finished) {
        return Err(format!(
            "`{}` does not balance its coroutines and resumes",
            first.process.command
        ));
    }
    let behaves_alike = |other: &ObservedRun| {
        first.agrees(other, "status", |run| run.process.status.to_string())?;
        first.agrees(other, "output", |run| run.output(!traits.has_cycles))?;
        first.agrees(other, "errors", |run| run.process.stderr.clone())
    };

    let promoted = run(&format!("trace -o {TRACE} {early}"), &plain);
    behaves_alike(&promoted)?;
    first.agrees(&promoted, "events", |run| run.events.clone())?;
    for tier in ["--jit off", &late].into_iter().filter(|_| is_drawn()) {
        behaves_alike(&run(&format!("run {tier}"), &plain))?;
    }
    // A bounds check that lowering wrongly leaves out shows only against this run.
    if is_drawn() || traits.may_panic {
        let obfuscation = if is_strict { Obfuscation::Strict } else { Obfuscation::Outlined };
        let obfuscated = run("run --jit off", &save("obfuscated", obfuscation));
        first.agrees(&obfuscated, "status", |run| run.process.status.to_string())?;
        first.agrees(&obfuscated, "output", |run| run.output(!traits.has_cycles && !is_strict))?;
    }
    Ok(())
}

impl ObservedRun {
    fn new(directory: &Path, options: &str, file: &str) -> Self {
        let command = format!("{options} --audit-heap --virtual-time {file}");
        let process = Run::execute(directory, command);
        let trace = fs::read(directory.join(TRACE)).unwrap_or_default();
        _ = fs::remove_file(directory.join(TRACE));
        let events = String::from_utf8_lossy(&trace).lines().filter_map(step).collect();
        Self { process, events }
    }

    fn count(&self, step: &str) -> usize {
        self.events.lines().filter(|event| event.starts_with(step)).count()
    }

    fn output(&self, with_drops: bool) -> String {
        let lines = self.process.stdout.split_inclusive('\n');
        lines.filter(|line| with_drops || !line.starts_with("drop ")).collect()
    }

    fn agrees(
        &self,
        other: &Self,
        what: &str,
        view: impl Fn(&Self) -> String,
    ) -> Result<(), String> {
        self.process.compare_text(&other.process, what, [&view(self), &view(other)])
    }
}

/// An event from its name on, without what is incidental. Parsing the JSON would cost more than the run.
fn step(line: &str) -> Option<String> {
    let (_, event) = line.trim_end_matches('}').split_once("\"event\":\"")?;
    let fields =
        event.split(",\"").filter(|it| !INCIDENTAL.iter().any(|name| it.starts_with(name)));
    let is_step = STEPS.iter().any(|step| event.starts_with(step));
    is_step.then(|| fields.flat_map(|field| [field, " "]).chain(["\n"]).collect())
}
