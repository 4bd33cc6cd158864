//! Random concurrent programs that terminate by construction and check their own invariants.
//!
//! The seed selects the kind of program. `RANDOM_KIND` (`race-free`, `racing` or `one-task`)
//! overrides that choice.

mod axle;
mod beans;
mod builder;
mod cells;
mod oracle;
mod payloads;

use crate::harness::{Dialect, get_setting, indent_source, try_seeds};
use builder::Builder;

/// Few enough to take seconds in a debug build.
const DEFAULT_COUNT: usize = 5;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    RaceFree,
    Racing,
    OneTask,
}

/// Consecutive seeds cycle through these.
const KINDS: [Kind; 5] =
    [Kind::RaceFree, Kind::Racing, Kind::OneTask, Kind::RaceFree, Kind::Racing];

impl std::str::FromStr for Kind {
    type Err = ();

    fn from_str(name: &str) -> Result<Self, ()> {
        match name {
            "race-free" => Ok(Self::RaceFree),
            "racing" => Ok(Self::Racing),
            "one-task" => Ok(Self::OneTask),
            _ => Err(()),
        }
    }
}

struct Program {
    kind: Kind,
    dialect: Dialect,
    source: String,
    /// It races on a list or map, which may panic.
    may_panic: bool,
}

fn generate_program(seed: u64, dialect: Dialect, kind: Kind) -> Program {
    let mut builder = Builder::new(seed, dialect, kind);
    match dialect {
        Dialect::Axle => axle::generate_program(&mut builder),
        Dialect::Beans => beans::generate_program(&mut builder),
    }
    Program { kind, dialect, source: indent_source(&builder.source), may_panic: builder.may_panic }
}

fn try_programs(dialect: Dialect) {
    let selected_kind = get_setting("RANDOM_KIND");
    try_seeds(&format!("concurrent-{}", dialect.extension()), DEFAULT_COUNT, |seed, directory| {
        let kind = selected_kind.unwrap_or(KINDS[seed as usize % KINDS.len()]);
        oracle::check_program(&generate_program(seed, dialect, kind), seed, directory)
    });
}

#[test]
fn axle() {
    try_programs(Dialect::Axle);
}

#[test]
fn beans() {
    try_programs(Dialect::Beans);
}
