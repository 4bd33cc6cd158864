//! Random well-typed programs that always end. Each must do the same in both tiers, traced or not,
//! and with its functions inlined or not. It must also drop each object once, and use none after.
//!
//! With `RANDOM_THINNING=N`, the runs other than the traced one in each tier are each made for only
//! one program in N.

mod calls;
mod comparison;
mod expressions;
mod functions;
mod gatherings;
mod generator;
mod places;
mod statements;
mod sweeps;
mod syntax;
mod types;

use crate::harness::{Dialect, get_setting, try_seeds};

/// Few enough to take seconds in a debug build.
const DEFAULT_COUNT: usize = 6;

fn try_programs(dialect: Dialect) {
    let thinning = get_setting("RANDOM_THINNING").unwrap_or(1);
    try_seeds(&format!("random-{}", dialect.extension()), DEFAULT_COUNT, |seed, directory| {
        comparison::check(&functions::program(seed, dialect), dialect, seed, thinning, directory)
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
