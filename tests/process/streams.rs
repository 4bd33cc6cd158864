//! Standard streams that are full, non-blocking or closed.

use std::fs;
use std::io::{self, Read, Write};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::process::Stdio;

use crate::fixture::*;

/// Once the file `full` exists, a task that never prints uses a timer, a socket, a file and a child,
/// runs `last_statement`, and creates `served`.
fn create_server(start_writers: &str, last_statement: &str) -> Fixture {
    Fixture::from_axle(&format!(
        r#"use std::concurrent::Thread;
        use std::io::{{BufferedReader, FileInputStream, FileOpenMode, FileOutputStream}};
        use std::net::{{ServerSocket, Socket}};
        use std::path::Path;
        use std::sys::process::ProcessBuilder;
        fn printLines(count : i32) {{ for (i of 0..count) {{ println("x".repeat(99)); }} }}
        fn eprintLines(count : i32) {{ for (i of 0..count) {{ eprintln("x".repeat(99)); }} }}
        fn writeLines(count : i32) ! IOException {{
            let file = new FileOutputStream("/dev/stdout", FileOpenMode::APPEND);
            for (i of 0..count) {{ file.write("x".repeat(99) + "\n"); }}
        }}
        fn echoLine(server : ServerSocket) ! IOException {{
            let peer = server.accept();
            peer.write(peer.read(100));
        }}
        fn serveRequests() ! IOException {{
            while (!Path::from("full").isDirectory()) {{ sleep(1); }}
            let server = new ServerSocket("127.0.0.1", 0);
            let echo = spawn echoLine(server);
            let client = new Socket("127.0.0.1", server.port());
            client.connect();
            client.write(new BufferedReader(new FileInputStream("main.axle")).readLine() + "\n");
            client.readLine();
            await echo;
            new ProcessBuilder("true").captureOutput().start().waitFor();
            {last_statement}
            new FileOutputStream("served", FileOpenMode::WRITE).write("");
        }}
        fn main() ! IOException {{
            let server = spawn serveRequests();
            {start_writers}
            await server;
        }}"#
    ))
}

/// Returns what the writers wrote, all of which is read only after the server has finished.
fn serve_while_full(fixture: &Fixture, mode: &str, is_stderr: bool) -> String {
    let (reader, writer) = io::pipe().unwrap();
    let copy = writer.try_clone().unwrap();
    let mut running = Running::spawn(fixture.build_command(mode), |command| match is_stderr {
        true => command.stderr(copy),
        false => command.stdout(copy),
    });
    wait_until_full(writer);
    fs::create_dir(fixture.get_path("full")).unwrap();
    fixture.wait_for_file("served");
    let text = read_text(reader);
    assert!(running.wait().success(), "{mode}");
    text
}

fn count_written_lines(text: &str) -> usize {
    text.lines().filter(|line| *line == "x".repeat(99)).count()
}

#[test]
fn a_full_stdout_stops_only_its_writers() {
    let writers = [
        "printLines(3000);",
        "await spawn printLines(3000);",
        "Thread::run(printLines, 3000).join();",
        "await spawn writeLines(3000);",
    ];
    for start_writers in writers {
        for mode in list_all_modes() {
            let fixture = create_server(start_writers, r#"eprintln("logged");"#);
            assert_eq!(count_written_lines(&serve_while_full(&fixture, mode, false)), 3000);
            assert!(fixture.read_file("stderr").starts_with("logged\n"), "{mode}");
        }
    }
}

#[test]
fn a_full_stderr_stops_only_its_writers() {
    for start_writers in ["eprintLines(3000);", "await spawn eprintLines(3000);"] {
        for mode in list_all_modes() {
            let fixture = create_server(start_writers, r#"println("printed");"#);
            assert_eq!(count_written_lines(&serve_while_full(&fixture, mode, true)), 3000);
            assert_eq!(fixture.read_file("stdout"), "printed\n", "{mode}");
        }
    }
}

#[test]
fn a_full_socket_stops_only_its_writers() {
    for mode in RUN_MODES {
        let fixture = create_server("await spawn printLines(30000);", "");
        let (reader, writer) = UnixStream::pair().unwrap();
        let copy = OwnedFd::from(writer.try_clone().unwrap());
        let mut running = Running::spawn(fixture.build_command(mode), |it| it.stdout(copy));
        wait_until_full(writer);
        fs::create_dir(fixture.get_path("full")).unwrap();
        fixture.wait_for_file("served");
        assert_eq!(count_written_lines(&read_text(reader)), 30000);
        assert!(running.wait().success(), "{mode}");
    }
}

#[test]
fn blocked_writers_use_a_bounded_number_of_threads_which_then_retire() {
    let source = r#"use std::concurrent::CountDownLatch;
        use std::path::Path;
        fn printLines(started : CountDownLatch) {
            started.countDown();
            for (i of 0..10) { println("x".repeat(99)); }
        }
        fn main() {
            let started = new CountDownLatch(1000);
            let writers = new Future<void>[1000];
            for (i of 0..1000) { writers[i] = spawn printLines(started); }
            started.waitFor();
            Path::from("started").mkdirs();
            await all writers;
            while (!Path::from("counted").isDirectory()) { sleep(1); }
        }"#;
    for mode in RUN_MODES {
        let fixture = Fixture::from_axle(source);
        let (mut reader, writer) = io::pipe().unwrap();
        let mut running = Running::spawn(fixture.build_command(mode), |it| it.stdout(writer));
        fixture.wait_for_file("started");
        assert!(running.count_threads() < 280, "{mode}: {}", running.count_threads());
        reader.read_exact(&mut vec![0; 1_000_000]).unwrap();
        wait_until("threads to retire", || running.count_threads() < 12);
        fs::create_dir(fixture.get_path("counted")).unwrap();
        assert_eq!(read_text(reader), "");
        assert!(running.wait().success());
    }
}

#[test]
fn a_prompt_that_does_not_fit_appears_once_there_is_room() {
    let source = r#"import std.io
        import std.fs
        fn main() {
            io.print("name? ")
            fs.write("prompted", "")
            io.println(io.read_line().or("none"))
        }"#;
    for mode in list_all_modes() {
        let fixture = Fixture::from_beans(source);
        let (mut reader, writer) = create_full_pipe(false);
        let command = fixture.build_command(mode);
        let mut running = Running::spawn(command, |it| it.stdout(writer).stdin(Stdio::piped()));
        fixture.wait_for_file("prompted");
        let mut received = Vec::new();
        while !received.ends_with(b"name? ") {
            let mut chunk = [0; 4096];
            let count = reader.read(&mut chunk).unwrap();
            assert_ne!(count, 0);
            received.extend(&chunk[..count]);
        }
        running.0.stdin.take().unwrap().write_all(b"Ada\n").unwrap();
        assert_eq!(read_text(reader), "Ada\n");
    }
}

#[test]
fn writers_of_one_full_pipe_keep_their_order() {
    let fixture = Fixture::from_axle(
        r#"use std::io::{FileOpenMode, FileOutputStream};
        use std::sys::process::ProcessBuilder;
        fn main() ! IOException {
            for (i of 0..3) {
                println("x".repeat(60000));
                eprintln("stderr");
                println("y".repeat(60000));
                new FileOutputStream("/dev/stdout", FileOpenMode::APPEND).write("file\n");
                println("z".repeat(60000));
                new ProcessBuilder("echo").addArg("child").start().waitFor();
            }
        }"#,
    );
    let [x, y, z] = ["x", "y", "z"].map(|letter| letter.repeat(60000));
    for mode in RUN_MODES {
        let (reader, writer) = create_full_pipe(false);
        let command = fixture.build_script(r#"exec "$@" 2>&1"#, mode);
        let _running = Running::spawn(command, |command| command.stdout(writer));
        assert!(read_text(reader) == format!("{x}\nstderr\n{y}\nfile\n{z}\nchild\n").repeat(3));
    }
}

/// Whether the process has ended, or one of its threads is in poll(2) with no timeout.
fn is_polling_or_ended(running: &mut Running) -> bool {
    let is_polling = |thread: fs::DirEntry| {
        fs::read_to_string(thread.path().join("wchan")).is_ok_and(|function| {
            function.contains("poll_schedule") || function.contains("sys_poll")
        })
    };
    running.0.try_wait().unwrap().is_some()
        || fs::read_dir(format!("/proc/{}/task", running.0.id())).unwrap().flatten().any(is_polling)
}

/// Gives the process time to meet `EAGAIN`. Not every kernel shows that, so this never fails.
fn wait_for_poll(running: &mut Running) {
    let mut attempts = 0..500;
    wait_until("poll", || attempts.next().is_none() || is_polling_or_ended(running));
}

#[test]
fn every_writer_waits_for_a_nonblocking_stream() {
    let print = r#"fn main() { for (i of 0..2000) { println("x".repeat(99)); } println("end"); }"#;
    let eprint = r#"fn main() { eprintln("x".repeat(200000)); eprintln("end"); }"#;
    let overflow =
        "fn recurse(n : i64) : i64 { return recurse(n + 1) + 1; } fn main() { recurse(0); }";
    let cases = [
        ("run --jit off", print, 0, "x\nend\n"),
        ("run --jit-after 0", print, 0, "x\nend\n"),
        ("run --jit off", eprint, 0, "x\nend\n"),
        ("run --jit-after 0", eprint, 0, "x\nend\n"),
        ("run", r#"fn main() { assert(false, "failed"); }"#, 3, "failed"),
        ("run", overflow, 3, "stack overflow"),
        ("check", "fn main() { missing(); }", 1, "`missing`"),
        ("dump --stage states", "fn main() {}", 0, "fn main"),
        ("trace", "async fn main() { await Async::sleep(0); }", 0, "finish"),
        ("profile", "async fn main() { await Async::sleep(0); }", 0, "resumes"),
        ("trace -o missing/trace.jsonl", "fn main() {}", 1, "cannot write"),
        ("--help", "", 0, "Usage:"),
        ("--unknown", "", 2, "Usage:"),
    ];
    for (mode, source, status, expected) in cases {
        let fixture = Fixture::from_axle(source);
        let (reader, writer) = create_full_pipe(true);
        let command = fixture.build_script(r#"exec "$@" 2>&1"#, mode);
        let mut running = Running::spawn(command, |command| command.stdout(writer));
        wait_for_poll(&mut running);
        let text = read_text(reader);
        assert!(text.contains(expected), "{mode}: {text}");
        assert_eq!(running.wait().code(), Some(status), "{mode}");
    }
}

#[test]
fn a_read_waits_for_a_nonblocking_stdin() {
    let fixtures = [
        Fixture::from_axle(
            "use std::io::stdin; fn main() ! IOException { println(stdin().readLine()); }",
        ),
        Fixture::from_beans("import std.io\nfn main() { io.print(io.read_all()) }"),
    ];
    for fixture in fixtures {
        for mode in RUN_MODES {
            let (reader, mut writer) = UnixStream::pair().unwrap();
            reader.set_nonblocking(true).unwrap();
            let command = fixture.build_command(mode);
            let mut running = Running::spawn(command, |it| it.stdin(OwnedFd::from(reader)));
            wait_for_poll(&mut running);
            writer.write_all(b"late\n").unwrap();
            drop(writer);
            assert!(running.wait().success());
            assert_eq!(fixture.read_file("stdout"), "late\n");
        }
    }
}

#[test]
fn a_closed_stdout_gives_status_141() {
    let fixtures = [
        Fixture::from_axle(r#"fn main() { println("only"); }"#),
        Fixture::from_axle(r#"fn main() { println("first"); sleep(3600000); }"#),
        Fixture::from_axle(
            r#"fn log() { while (true) { println(1); } } fn main() { await spawn log(); }"#,
        ),
        Fixture::from_beans("import std.io\nfn main() { for true { io.println(1) } }"),
    ];
    for fixture in fixtures {
        for mode in list_all_modes().chain(["dump --stage states"]) {
            // Unlike closing a pipe, this also applies to copies in other tests' children.
            let (writer, _reader) = UnixStream::pair().unwrap();
            writer.shutdown(std::net::Shutdown::Write).unwrap();
            let command = fixture.build_command(mode);
            let status = Running::spawn(command, |it| it.stdout(OwnedFd::from(writer))).wait();
            assert_eq!(status.code(), Some(141), "{mode}: {}", fixture.read_file("stderr"));
        }
        assert!(fixture.read_file("trace.jsonl").contains(r#""status":141"#));
    }
}
