//! The checker reports each error once, in the right place, and reports nothing else.
//!
//! Each line in the folders of refusals that should get errors ends in their codes.

use std::fs;
use std::path::Path;
use std::process::Command;

const REFUSALS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/programs/refusals");
const BEANS_REFUSALS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/programs/beans/refusals");

fn check(folder: impl AsRef<Path>, file: &str) -> String {
    let mut command = Command::new(env!("CARGO_BIN_EXE_hotframe"));
    let output = command.args(["check", file]).current_dir(folder).output().unwrap();
    assert_eq!(output.status.code(), Some(i32::from(!output.stderr.is_empty())));
    String::from_utf8(output.stderr).unwrap()
}

fn check_text(text: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("main.axle"), text).unwrap();
    check(&folder, "main.axle")
}

/// The line and code of each error.
fn reported<'r>(report: &'r str, file: &str) -> Vec<(usize, &'r str)> {
    let lines: Vec<_> = report.lines().collect();
    let errors = lines.windows(2).filter(|pair| pair[0].starts_with("[E")).map(|pair| {
        let position = pair[1].split_once(file).unwrap().1;
        (position.split(':').nth(1).unwrap().parse().unwrap(), &pair[0][1..6])
    });
    errors.collect()
}

#[test]
fn each_marked_line_gets_its_error_and_no_other_line_gets_one() {
    let entries = [REFUSALS, BEANS_REFUSALS].into_iter().flat_map(|it| fs::read_dir(it).unwrap());
    for entry in entries.map(Result::unwrap) {
        let (file, text) = (entry.file_name(), fs::read_to_string(entry.path()).unwrap());
        let file = file.to_str().unwrap();
        let marks = text
            .lines()
            .zip(1..)
            .filter_map(|(line, number)| Some((number, &line[line.rfind(" // E0")? + 4..])))
            .flat_map(|(number, codes)| codes.split(' ').map(move |code| (number, code)));
        let report = check(entry.path().parent().unwrap(), file);
        assert_eq!(reported(&report, file), marks.collect::<Vec<_>>(), "{report}");
    }
}

#[test]
fn every_benchmark_passes_the_check() {
    let (mut paths, mut checked) = (vec![Path::new(env!("CARGO_MANIFEST_DIR")).join("benches")], 0);
    while let Some(path) = paths.pop() {
        if path.is_dir() {
            paths.extend(fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()));
        } else if path.extension().is_some_and(|it| it == "axle" || it == "b") {
            assert_eq!(check(".", path.to_str().unwrap()), "");
            checked += 1;
        }
    }
    assert!(checked > 0);
}

#[test]
fn habits_of_syntax_get_their_fixes() {
    for (body, fix) in [
        ("if n > 0 {}", "goes in brackets"),
        ("if (n = 0) {}", "`==` compares"),
        ("loop { break; }", "while (true)"),
        ("++n;", "`n++;`"),
        ("i32 n = 0;", "let n : i32"),
        ("println!(1);", "leave out the `!`"),
    ] {
        let report = check_text(&format!("fn main() {{ {body} }}"));
        assert!(report.contains(fix) && report.matches("[E0").count() == 1, "{report}");
    }
}

#[test]
fn text_in_single_quotes_is_reported_at_its_quote() {
    let directory = tempfile::tempdir().unwrap();
    for (file, interpolation) in [("main.axle", "${"), ("main.b", "{")] {
        let literals = [r#"'"'"#, r#"'\"'"#, r#"'say "a'"#, "'{'", "'/*'", r"'\''", "'a'"];
        let embedded = literals.map(|literal| format!(r#""a {interpolation}f({literal})}} b""#));
        for argument in embedded.iter().map(String::as_str).chain(literals).chain([r#"'""#]) {
            let line = format!("fn main() {{ f({argument}); }}");
            fs::write(directory.path().join(file), &line).unwrap();
            let report = check(&directory, file);
            let position = format!("{file}:1:{} ", line.find('\'').unwrap() + 1);
            assert!(report.contains(&position) && report.contains("single quotes"), "{report}");
            assert_eq!(report.matches("[E0").count(), 1, "{report}");
        }
    }
}

#[test]
fn errors_read_well() {
    insta::assert_snapshot!(check(REFUSALS, "names.axle") + &check(REFUSALS, "waiting_drop.axle"));
}

#[test]
fn the_manual_gives_each_code_its_meaning() {
    let manual = include_str!("../docs/errors.md");
    for (code, meaning) in hotframe_lang::CODES {
        assert!(manual.contains(&format!("| {code} | {meaning} |")), "{code}");
    }
}

#[test]
fn slips_get_their_fixes() {
    insta::assert_snapshot!(check(REFUSALS, "habits.axle") + &check(REFUSALS, "async.axle"));
}

#[test]
fn a_dump_shows_frames_and_states() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_hotframe"));
    command.args(["dump", "--stage", "states", "two_waits.axle"]);
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/programs/control");
    let dump = String::from_utf8(command.current_dir(folder).output().unwrap().stdout).unwrap();
    let greet = dump.split("\n\n").find(|function| function.starts_with("async fn greet"));
    insta::assert_snapshot!(greet.unwrap());
}

#[test]
fn declarations_that_stack_up_without_end_are_refused() {
    let repeated = |line: &dyn Fn(usize, usize) -> String| -> String {
        (0..3000).map(|n| line(n, n + 1) + "\n").collect()
    };
    let doubling = repeated(&|n, next| format!("let t{next} = (t{n}, t{n});"));
    for text in [
        repeated(&|n, next| format!("const C{n} = C{next};")) + "const C3000 = 1;",
        repeated(&|n, next| format!("class C{next} : C{n} {{}}")) + "class C0 {}",
        repeated(&|n, next| format!("struct S{n} {{ s : S{next}; }}")) + "struct S3000 {}",
        format!("fn main() {{ let t0 = 1; {doubling} }}"),
        (0..40)
            .map(|n| format!("struct S{n} {{ a : S{0}[1]; b : S{0}[1]; }}", n + 1))
            .collect::<String>()
            + "struct S40 {} fn main() { new S0[1]; }",
        "fn f(a : i32[f], b : i32[f]) {}".into(),
        "struct S { a : i32[(S {}).a.length]; }".into(),
        "enum E { A(i32[E::A]) }".into(),
    ] {
        assert!(check_text(&text).contains("[E0601]"), "{}", &text[..40]);
    }
}

#[test]
fn a_panic_lists_only_functions_that_were_written() {
    let folder = tempfile::tempdir().unwrap();
    let text = "use std::concurrent::Thread;
        fn divide(n : i32) : i32 { return 1 / n; }
        fn apply(f : (i32) => i32) : i32 { return f(0); }
        fn main() { Thread::run(apply, divide).join(); }";
    fs::write(folder.path().join("main.axle"), text).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_hotframe"));
    let output = command.args(["run", "main.axle"]).current_dir(&folder).output().unwrap();
    let report = String::from_utf8(output.stderr).unwrap();
    let callers = report.lines().filter_map(|line| line.trim().strip_prefix("in "));
    let names: Vec<_> = callers.filter_map(|line| line.split(' ').next()).collect();
    assert_eq!(names, ["divide", "apply"], "{report}");
}
