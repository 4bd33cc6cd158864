//! Runs programs under valgrind, when `MEMCHECK` names a binary to check.

use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;

/// Each tier, with the free lists off.
pub const MODES: [&str; 2] = ["--jit off --audit-heap", "--jit-after 0 --audit-heap --carriers 4"];

const OPTIONS: [&str; 7] = [
    "--quiet",
    "--error-exitcode=99",
    "--leak-check=full",
    "--show-leak-kinds=definite",
    "--errors-for-leak-kinds=definite",
    concat!("--suppressions=", env!("CARGO_MANIFEST_DIR"), "/tests/expectations/memcheck.supp"),
    // Threads take turns under valgrind, and by default one that spins keeps its turn.
    "--fair-sched=yes",
];

static BINARY: LazyLock<Option<PathBuf>> = LazyLock::new(|| {
    let binary = std::path::absolute(std::env::var_os("MEMCHECK")?).unwrap();
    // This asks mimalloc to describe itself.
    let probe = Command::new(&binary).arg("--version").env("MIMALLOC_VERBOSE", "1").output();
    assert!(
        probe.expect("MEMCHECK names no binary").stderr.is_empty(),
        "mimalloc hides blocks from valgrind: build with `--features system-allocator`"
    );
    Some(binary)
});

pub fn is_wanted() -> bool {
    BINARY.is_some()
}

pub fn command() -> Option<Command> {
    let mut valgrind = Command::new("valgrind");
    valgrind.args(OPTIONS).arg(BINARY.as_ref()?);
    Some(valgrind)
}
