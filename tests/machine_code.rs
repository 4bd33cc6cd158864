//! The ways to see what the compiler made: `dump`, and the map for `perf`.

use std::process::{Command, Stdio};

const PROGRAM: &str = "
    fn depth(n : i64) : i64 { return n == 0 ? 0 : depth(n / 10) + 1; }
    async fn ticks(n : i64) { for (i of 0..n) { await Async::sleep(0); } }
    async fn main() { let handle = ticks(depth(nanoTime())); await handle; }
";

/// The process's id, and what it printed.
fn hotframe(args: &[&str], environment: &[(&str, &str)]) -> (u32, String) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("main.axle"), PROGRAM).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_hotframe"));
    command.current_dir(&folder).args(args).arg("main.axle").env_remove("HOTFRAME_PERF_MAP");
    let child = command.envs(environment.iter().copied()).stdout(Stdio::piped()).spawn().unwrap();
    let (id, output) = (child.id(), child.wait_with_output().unwrap());
    assert!(output.status.success());
    (id, String::from_utf8(output.stdout).unwrap())
}

fn listing(stage: &str, entry: &str) -> String {
    let (_, dump) = hotframe(&["dump", "--stage", stage], &[]);
    let (_, rest) = dump.split_once(&format!("; {entry}\n")).expect("the entry is listed");
    rest.split("\n; ").next().unwrap().into()
}

#[test]
fn a_function_calls_itself_directly_and_divides_by_multiplying() {
    let code = listing("asm", "depth");
    assert!(code.contains("call    depth") && !code.contains("div"), "{code}");
}

#[test]
fn a_resume_that_yields_calls_nothing() {
    let code = listing("clif", "ticks (resume)");
    assert!(code.contains("store") && !code.contains("call"), "{code}");
}

#[test]
fn the_perf_map_names_compiled_functions_only_when_asked() {
    let map_of = |environment| {
        let (id, _) = hotframe(&["run", "--jit-after", "0"], environment);
        let path = format!("/tmp/perf-{id}.map");
        std::fs::read_to_string(&path).inspect(|_| std::fs::remove_file(&path).unwrap()).ok()
    };
    assert_eq!(map_of(&[]), None);
    let map = map_of(&[("HOTFRAME_PERF_MAP", "1")]).unwrap();
    let line = map.lines().find_map(|line| line.strip_suffix(" ticks (resume)")).unwrap();
    let numbers: Vec<_> =
        line.split(' ').map(|hex| u64::from_str_radix(hex, 16).unwrap()).collect();
    assert!(numbers.len() == 2 && !numbers.contains(&0), "{line}");
}
