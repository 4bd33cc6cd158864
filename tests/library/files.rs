//! Files and standard streams.

use std::io::Write;
use std::process::Stdio;

use crate::program::{Program, Server, output};

#[test]
fn lines_read_the_same_however_the_file_was_saved() {
    let program = Program::new(
        r#"
        use std::io::{BufferedReader, FileInputStream};
        use std::sys::process::argAt;

        fn main() ! Exception {
            let reader = new BufferedReader(new FileInputStream(argAt(1)));
            while (!reader.atEnd()) { print("[${reader.readLine()}]"); }
            print(reader.readLine());
        }"#,
    );
    // The CRLF of this line straddles two reads.
    let long = "x".repeat((64 << 10) - 1);
    let cases = [
        ("é\n\nb\n", "[é][][b]"),
        ("é\r\n\r\nb\r\n", "[é][][b]"),
        ("\u{feff}é\n\r\nb", "[é][][b]"),
        ("", ""),
        ("\u{feff}", ""),
        ("\u{ff21}\n\u{feff}", "[\u{ff21}][\u{feff}]"),
        (&format!("{long}\r\nb"), &format!("[{long}][b]")),
    ];
    for (contents, expected) in cases {
        program.add_file("input", contents);
        program.prints(&["input"], expected);
    }
}

#[test]
fn files_are_written_read_and_removed() {
    let program = Program::new(
        r#"
        use std::io::{BufferedReader, FileInputStream, FileOpenMode, FileOutputStream};
        use std::path::Path;
        use std::text::bytesToString;

        fn main() ! IOException {
            let folder = Path::from("a/b");
            println("${folder.isDirectory()} ${folder.mkdirs()} ${folder.isDirectory()} ${folder.isFile()}");
            new FileOutputStream("a/b/f", FileOpenMode::WRITE).write("to be overwritten");
            new FileOutputStream("a/b/f", FileOpenMode::WRITE).write("head\n");
            let out = new FileOutputStream("a/b/f", FileOpenMode::APPEND);
            let bytes : i8[] = [45, 120, 121, 122, 45];
            out.writeBytes(bytes, 1, 3);
            out.close();

            let stream = new FileInputStream("a/b/f");
            println(new BufferedReader(stream).readLine());
            let counts = "${stream.readBytes(bytes, 0, 2)} ${stream.readBytes(bytes, 3, 2)} ${stream.readBytes(bytes, 0, 5)}";
            println("${counts} ${bytesToString(bytes, 5)}");

            let file = Path::from("a/b/f");
            println("${file.isFile()} ${folder.delete()} ${file.delete()} ${file.delete()} ${folder.delete()}");
        }"#,
    );
    program.prints(&[], "false true true false\nhead\n2 1 0 xyyz-\ntrue false true false true\n");
}

#[test]
fn failures_name_their_cause_and_path() {
    let program = Program::new(
        r#"
        use std::io::{BufferedReader, FileInputStream, FileOpenMode, FileOutputStream};

        fn main() ! IOException {
            try { new FileInputStream("absent"); } catch e : FileNotFoundException { println(e.message); }
            try { new FileOutputStream("absent/f", FileOpenMode::WRITE); } catch e : IOException { println(e.message); }
            try { new FileInputStream("."); } catch e : IOException { println(e.message); }
            let reader = new BufferedReader(new FileInputStream("main.axle"));
            reader.close();
            reader.close();
            try { reader.readLine(); } catch e : IOException { println(e.message); }
            try { new FileOutputStream("/dev/full", FileOpenMode::APPEND).write("x"); } catch e : IOException { println(e.message); }
        }"#,
    );
    let expected = "cannot open absent: No such file or directory\n\
        cannot open absent/f: No such file or directory\n\
        cannot open .: is a directory\n\
        cannot read main.axle: it is closed\n\
        cannot write to /dev/full: No space left on device\n";
    program.prints(&[], expected);
}

#[test]
fn a_prompt_is_shown_before_input_is_awaited() {
    let program = Program::new(
        r#"
        use std::io::{BufferedReader, stdin};

        fn main() ! IOException {
            println("prompt 1");
            println(stdin().readLine());
            println(new BufferedReader(stdin()).readLine());
        }"#,
    );
    for mut command in program.commands() {
        let mut running = Server::start(command.stdin(Stdio::piped()));
        running.child.stdin.as_mut().unwrap().write_all(b"a\nb\n").unwrap();
        assert_eq!([running.next_line(), running.next_line()], ["a", "b"]);
    }
}

#[test]
fn piping_into_head_ends_quietly() {
    let program = Program::new(r#"fn main() { while (true) { println("again"); } }"#);
    for mut command in program.on_one_carrier_and_several().scripts(r#""$@" | head -1"#) {
        assert_eq!(output(&mut command), "again\n");
    }
}

#[test]
fn piping_standard_error_into_head_ends_it_too_and_loses_no_output() {
    let source = r#"fn main() { println("kept"); while (true) { eprintln("again"); } }"#;
    let script = r#"{ "$@" 2>&1 >out; echo $? >>out; } | head -1; cat out"#;
    for mut command in Program::new(source).on_one_carrier_and_several().scripts(script) {
        assert_eq!(output(&mut command), "again\nkept\n141\n");
    }
}
