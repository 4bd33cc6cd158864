//! Source as people save it, and what is not source at all.

use crate::program::Program;

const AXLE: &str = "// Café.
fn main() {
    let names = [\"naïve\"];
    /* One line,
       and another. */
    println(names[0]);
    println(\"é\" + names[1]);
}
";

const BEANS: &str = "// Café.
import std.io

fn main() {
    let names: List<string> = [\"naïve\"]
    io.println(names[0])
    io.println(\"é{names[1]}\")
}
";

/// Each way to save `clean`, with the lines and the columns by which that moves its statements.
fn savings(clean: &str) -> [(String, i32, i32); 7] {
    let script = format!("#!/usr/bin/env hotframe\n{clean}");
    [
        (clean.into(), 0, 0),
        (clean.trim_end().into(), 0, 0),
        (clean.replace('\n', "\r\n"), 0, 0),
        (format!("\u{feff}{clean}"), 0, 0),
        (clean.replace("    ", "\t"), 0, -3),
        (format!("\u{feff}{}", script.replace('\n', "\r\n")), 1, 0),
        (script, 1, 0),
    ]
}

/// The status, standard output and standard error in each tier mode.
fn endings(program: &Program) -> impl Iterator<Item = (i32, String, String)> {
    program.commands().map(|mut command| {
        let done = command.output().unwrap();
        let [out, err] = [done.stdout, done.stderr].map(|text| String::from_utf8(text).unwrap());
        (done.status.code().unwrap(), out, err)
    })
}

#[track_caller]
fn is_refused(program: &Program, cause: &str) {
    let (status, _, err) = endings(program).next().unwrap();
    assert!(status == 1 && err.contains(cause), "{cause:?} is not in {err}");
}

#[test]
fn a_program_runs_the_same_however_it_was_saved() {
    // Columns count bytes, and a panic points at the `[`.
    let (name, bracket) = (20, 25);
    for (file, clean) in [("main.axle", AXLE), ("main.b", BEANS)] {
        for (text, lines, columns) in savings(clean) {
            let at = |column| format!("{file}:{}:{}", 7 + lines, column + columns);
            for (status, out, err) in endings(&Program::named(file, &text)) {
                assert_eq!((status, &*out), (3, "naïve\n"), "{text:?}: {err}");
                assert!(err.contains(&at(bracket)), "{text:?}: {err}");
            }
            is_refused(&Program::named(file, &text.replace("names[1]", "gone")), &at(name));
        }
    }
}

#[test]
fn a_byte_order_mark_takes_no_column() {
    is_refused(&Program::new("\u{feff}fn main() { gone(); }"), "main.axle:1:13");
}

#[test]
fn what_cannot_be_source_is_refused_with_its_cause() {
    for (file, clean) in [("main.axle", AXLE), ("main.b", BEANS)] {
        let program = Program::named(file, "");
        let utf_16 = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        for (bytes, cause) in [
            (utf_16, "line 1 is not UTF-8"),
            (b"\n// Caf\xe9.\n".to_vec(), "line 2 is not UTF-8"),
            (clean.replace('\n', "\r").into(), "line 1 ends in a carriage return alone"),
            (b"\r\n// Hides:\rfn main() {}\n".to_vec(), "line 2 ends in a carriage return alone"),
        ] {
            program.add_file(file, bytes);
            is_refused(&program, cause);
        }
        let path = program.folder().join(file);
        std::fs::remove_file(&path).and_then(|()| std::fs::create_dir(path)).unwrap();
        is_refused(&program, "it is a folder");
    }
    is_refused(&Program::named("main.txt", AXLE), "its extension must be `.axle` or `.b`");
}
