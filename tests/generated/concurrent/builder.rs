//! The state of one program under construction, and the random choices that both dialects make.

use fastrand::Rng;

use super::Kind;
use crate::harness::Dialect;

/// Bounds how often one statement runs, and so the time of a run.
const MAX_EXECUTION_COUNT: u32 = 600;
/// Only a statement that runs at most this often may wait in real time or start a thread.
const MAX_SLOW_EXECUTION_COUNT: u32 = 4;

pub struct Builder {
    pub rng: Rng,
    pub dialect: Dialect,
    pub kind: Kind,
    pub source: String,
    pub may_panic: bool,
    /// Statics outlive `main`, so their objects cannot be counted at its end.
    pub has_static_cells: bool,
    next_id: u32,
}

impl Builder {
    pub fn new(seed: u64, dialect: Dialect, kind: Kind) -> Self {
        let (rng, source) = (Rng::with_seed(seed), String::new());
        Self { rng, dialect, kind, source, may_panic: false, has_static_cells: false, next_id: 0 }
    }

    /// Adds a top-level declaration.
    pub fn declare(&mut self, declaration: &str) {
        self.source.extend([declaration, "\n"]);
    }

    /// Returns a number that makes a name unique.
    pub fn allocate_id(&mut self) -> u32 {
        self.next_id += 1;
        self.next_id
    }

    pub fn select_dialect<T>(&self, axle: T, beans: T) -> T {
        if self.dialect == Dialect::Axle { axle } else { beans }
    }

    pub fn choose<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.rng.usize(..options.len())].clone()
    }

    pub fn is_one_in(&mut self, denominator: u32) -> bool {
        self.rng.u32(..denominator) == 0
    }

    /// Disables some options and amplifies others (swarm testing), so that a program repeats a few
    /// operations often enough for them to overlap.
    pub fn randomize_weights<T: Copy>(&mut self, options: &[(u32, T)]) -> Vec<(u32, T)> {
        options
            .iter()
            .map(|&(weight, option)| (weight * self.choose(&[0, 0, 1, 1, 4]), option))
            .collect()
    }

    /// Chooses the iteration count of a loop that itself runs `execution_count` times.
    pub fn choose_iteration_count(&mut self, execution_count: u32) -> u32 {
        self.choose(&[2, 3, 5, 12, 40]).min(MAX_EXECUTION_COUNT / execution_count).max(1)
    }

    /// Chooses the milliseconds of a sleep or timeout that runs `execution_count` times.
    pub fn choose_delay(&mut self, execution_count: u32) -> u32 {
        match self.kind {
            Kind::OneTask => self.choose(&[0, 0, 1, 1, 2, 3, 5, 50]),
            _ => u32::from(is_infrequent(execution_count) && self.rng.bool()),
        }
    }
}

pub fn is_infrequent(execution_count: u32) -> bool {
    execution_count <= MAX_SLOW_EXECUTION_COUNT
}

/// Returns the first option if every weight is zero.
pub fn choose_weighted<T: Copy>(rng: &mut Rng, options: &[(u32, T)]) -> T {
    let expanded = options.iter().flat_map(|&(weight, option)| (0..weight).map(move |_| option));
    rng.choice(expanded.collect::<Vec<_>>()).unwrap_or(options[0].1)
}
