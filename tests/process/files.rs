//! Errors of close(2), modes of copies, and positions of writes.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

use crate::fixture::*;

const FAIL_CLOSE: &str = "FAIL_CLOSE=over_quota";
const CLOSE_ERROR: &str = "cannot close over_quota: Disk quota exceeded";

fn create_axle_writer(statements: &str) -> Fixture {
    Fixture::from_axle(&format!(
        r#"use std::io::{{FileOpenMode, FileOutputStream}};
        fn closeFile(file : FileOutputStream) {{ defer file.close(); }}
        fn main() ! IOException {{
            let file = new FileOutputStream("over_quota", FileOpenMode::WRITE);
            file.write("data");
            {statements}
        }}"#
    ))
}

fn create_beans_writer(statements: &str) -> Fixture {
    Fixture::from_beans(&format!(
        r#"import std.fs
        import std.io
        import std.os
        fn print_result<T>(result: Result<T>) {{
            match result {{
                ok(value) => io.println("ok"),
                err(error) => io.println("{{error.kind}} {{error.msg}}"),
            }}
        }}
        fn main() {{
            {statements}
        }}"#
    ))
}

#[test]
fn closing_a_written_file_reports_the_error_to_the_program() {
    let axle = create_axle_writer(
        "try { closeFile(file); } catch e : IOException { println(e.message); } file.close();",
    );
    let beans = create_beans_writer(
        r#"let file: File = File.open("over_quota", "create").expect("open")
        print_result(file.close())
        print_result(fs.write("over_quota", "data"))
        print_result(fs.append("over_quota", "data"))
        print_result(fs.write_bytes("over_quota", Bytes.from("data")))
        print_result(fs.copy("main.b", "over_quota"))
        print_result(fs.copy("over_quota", "copy"))"#,
    );
    let beans_expected = "io over_quota: Disk quota exceeded\n".repeat(5) + "ok\n";
    for mode in list_all_modes() {
        axle.assert_prints(
            axle.build_faulty_command(mode, FAIL_CLOSE),
            &format!("{CLOSE_ERROR}\n"),
        );
        beans.assert_prints(beans.build_faulty_command(mode, FAIL_CLOSE), &beans_expected);
    }
}

#[test]
fn an_unhandled_close_error_fails_the_run() {
    let open = r#"let file: File = File.open("over_quota", "append").expect("open")"#;
    let cases = [
        (create_axle_writer("closeFile(file);"), 3),
        (create_axle_writer(""), 3),
        (create_axle_writer("exit(0);"), 3),
        (create_axle_writer("exit(7);"), 7),
        (create_beans_writer(open), 3),
        (create_beans_writer(&format!("{open}\nos.exit(0)")), 3),
    ];
    for (fixture, status) in cases {
        for mode in list_all_modes() {
            let outcome = fixture.run_command(fixture.build_faulty_command(mode, FAIL_CLOSE));
            assert_eq!(
                outcome.stderr.matches(CLOSE_ERROR).count(),
                1,
                "{mode}: {}",
                outcome.stderr
            );
            assert_eq!(outcome.status, Some(status), "{mode}");
        }
        assert!(fixture.read_file("trace.jsonl").contains(&format!(r#""status":{status}"#)));
    }
}

#[test]
fn a_close_error_of_a_trace_or_profile_fails_the_run() {
    let fixture = Fixture::from_axle("fn main() {}");
    for mode in ["trace -o over_quota.jsonl", "profile --json over_quota.json"] {
        let outcome = fixture.run_command(fixture.build_faulty_command(mode, FAIL_CLOSE));
        assert!(outcome.stderr.contains("Disk quota exceeded"), "{}", outcome.stderr);
        assert_eq!(outcome.status, Some(1));
    }
}

#[test]
fn a_copy_has_the_mode_of_its_source() {
    let cases = [
        (0o600, None, 0o600),
        (0o600, Some(0o644), 0o600),
        (0o775, None, 0o775),
        (0o640, Some(0o606), 0o640),
        (0o400, None, 0o400),
        (0o4755, None, 0o755),
    ];
    for (source_mode, target_mode, expected_mode) in cases {
        for mode in [RUN_MODES[0], RUN_MODES[3]] {
            let fixture = create_beans_writer(r#"print_result(fs.copy("source", "target"))"#);
            let create_file = |name, text, file_mode| {
                fs::write(fixture.get_path(name), text).unwrap();
                fs::set_permissions(fixture.get_path(name), Permissions::from_mode(file_mode))
                    .unwrap();
            };
            create_file("source", "secret", source_mode);
            if let Some(target_mode) = target_mode {
                create_file("target", "longer old contents", target_mode);
            }
            fixture.assert_prints(fixture.build_script(r#"umask 022; exec "$@""#, mode), "ok\n");
            let permissions = fs::metadata(fixture.get_path("target")).unwrap().permissions();
            assert_eq!(permissions.mode() & 0o7777, expected_mode, "from {source_mode:o}");
            assert_eq!(fixture.read_file("target"), "secret");
        }
    }
}

#[test]
fn write_at_fails_in_append_mode() {
    let fixture = create_beans_writer(
        r#"fs.write("log", "abc")
        print_result(File.open("log", "append").expect("open").write_at(1, Bytes.from("X")))
        print_result(File.open("log", "rw").expect("open").write_at(1, Bytes.from("Y")))"#,
    );
    for mode in RUN_MODES {
        let expected = "io log: cannot write at position 1 in append mode\nok\n";
        fixture.assert_prints(fixture.build_command(mode), expected);
        assert_eq!(fixture.read_file("log"), "aYc");
    }
}
