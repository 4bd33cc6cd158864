//! Traces and profiles of runs that end badly, and files that cannot be written.

use std::io::Read;
use std::os::unix::fs::symlink;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};

use crate::scratch::{Scratch, TIERS, row};
use crate::trace::Trace;

/// It ends in `inner`'s second step, which is nested in `main`'s.
fn ending_with(statement: &str) -> Scratch {
    Scratch::new(&format!(
        "use std::concurrent::CountDownLatch;
         async fn first() {{ await Async::sleep(0); }}
         async fn inner(zero : i32) ! Exception {{ println(\"ready\"); eprintln(\"\"); {statement} }}
         async fn main() ! Exception {{ await first(); await inner(0); }}"
    ))
}

fn start(scratch: &Scratch, arguments: &str) -> Child {
    // If the tests run as a background job, the child would inherit an ignored SIGINT.
    let mut command = Command::new("env");
    command.args(["--default-signal=INT", env!("CARGO_BIN_EXE_hotframe")]);
    command.args(arguments.split_whitespace()).current_dir(scratch.path(""));
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    child.stdout.as_mut().unwrap().read_exact(&mut [0; 6]).unwrap();
    child
}

#[test]
fn every_way_out_completes_the_trace_and_the_profile() {
    let endings = [
        ("println(1 / zero);", 3),
        ("throw IOException(\"no\");", 3),
        ("new CountDownLatch(1).waitFor();", 3),
        ("exit(7);", 7),
    ];
    for (statement, status) in endings {
        let scratch = ending_with(statement);
        for tier in TIERS {
            assert_eq!(scratch.run(&format!("trace {tier} -o t.jsonl main.axle")).status, status);
            let trace = Trace::checked(&scratch.read("t.jsonl"));
            assert_eq!((trace.status, trace.all("resume", "inner").len()), (status.into(), 1));
        }
        assert_eq!(scratch.run("trace -o t.json main.axle").status, status);
        assert!(scratch.json("t.json").as_array().unwrap().iter().any(|it| it["name"] == "inner"));
        assert_eq!(scratch.run("profile --json p.json main.axle").status, status);
        assert_eq!(row(&scratch.json("p.json"), "inner")["resumes"], 1);
    }
}

#[test]
fn a_signal_completes_them_whatever_the_program_is_doing() {
    let doings = ["while (true) {}", "while (true) { await first(); }", "sleep(3600000);"];
    for (statement, (signal, status)) in
        doings.into_iter().zip([(Signal::INT, 130), (Signal::TERM, 143)].into_iter().cycle())
    {
        let scratch = ending_with(statement);
        for arguments in
            ["trace --last 999 -o t.jsonl main.axle", "profile --json p.json main.axle"]
        {
            let mut child = start(&scratch, arguments);
            kill_process(Pid::from_child(&child), signal).unwrap();
            assert_eq!(child.wait().unwrap().code().map(i64::from), Some(status), "{arguments}");
        }
        assert_eq!(Trace::checked(&scratch.read("t.jsonl")).status, status);
        assert_eq!(row(&scratch.json("p.json"), "inner")["instances"], 1);
    }
}

#[test]
fn a_killed_run_leaves_what_it_had_done() {
    let scratch = ending_with("sleep(3600000);");
    for (file, sign) in [("t.jsonl", r#""reason":"timer""#), ("t.json", "inner: timer")] {
        let (mut child, begun) =
            (start(&scratch, &format!("trace -o {file} main.axle")), Instant::now());
        while !scratch.read(file).contains(sign) && begun.elapsed().as_secs() < 20 {
            std::thread::sleep(Duration::from_millis(20));
        }
        child.kill().and_then(|()| child.wait()).unwrap();
    }
    assert_eq!(row(&scratch.profile("t.jsonl"), "inner")["resumes"], 1);
    scratch.write("closed.json", scratch.read("t.json") + "]");
    assert!(scratch.json("closed.json").as_array().unwrap().iter().any(|it| it["name"] == "inner"));
}

#[test]
fn a_bad_path_is_refused_before_the_program_starts() {
    let scratch = ending_with("");
    scratch.write("kept.json", "old");
    scratch.write("other.b", "old");
    let refusals = [
        ("trace -o missing/t.jsonl", 1, "cannot write missing/t.jsonl: No such file"),
        ("profile --html missing/p.html", 1, "cannot write missing/p.html: No such file"),
        ("profile --flame .", 1, "cannot write .: Is a directory"),
        ("profile --json main.axle", 1, "main.axle is the input"),
        ("profile --json other.b", 1, "other.b is a program's source"),
        ("profile --json kept.json --html missing/p.html", 1, "cannot write missing/p.html"),
        ("profile --json kept.json --html ./kept.json", 1, "is given for two outputs"),
        ("profile kept.json", 1, "only a .jsonl trace can be read back"),
        ("trace -o t.txt", 2, "must end in .jsonl"),
    ];
    for (arguments, status, message) in refusals {
        let ended = scratch.run(&format!("{arguments} main.axle"));
        assert_eq!((ended.status, &*ended.out), (status, ""), "{arguments}");
        assert!(ended.err.contains(message), "{}", ended.err);
    }
    assert_eq!([scratch.read("kept.json"), scratch.read("other.b")], ["old"; 2]);
    scratch.write("kept.json", "old".repeat(10_000));
    scratch.succeed("profile --json kept.json main.axle");
    assert_eq!(scratch.json("kept.json")["version"], 1);
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_reported() {
    let scratch = ending_with("");
    symlink("/dev/full", scratch.path("full.jsonl")).unwrap();
    for arguments in ["trace -o full.jsonl main.axle", "profile --json full.jsonl main.axle"] {
        let ended = scratch.run(arguments);
        assert_eq!(ended.status, 1);
        assert!(ended.err.contains("cannot write full.jsonl: No space left"), "{}", ended.err);
    }
}

#[test]
fn a_write_that_fails_in_mid_run_lets_the_program_finish() {
    let scratch = ending_with("for (i of 0..20000) { await first(); } println(\"done\");");
    let limited = r#"trap '' XFSZ; ulimit -f 64; exec "$0" trace -o t.jsonl main.axle"#;
    let mut command = Command::new("sh");
    command.args(["-c", limited, env!("CARGO_BIN_EXE_hotframe")]).current_dir(scratch.path(""));
    let done = command.output().unwrap();
    assert_eq!((done.status.code(), &*done.stdout), (Some(1), &b"ready\ndone\n"[..]));
    assert_eq!(String::from_utf8_lossy(&done.stderr).matches("cannot write t.jsonl").count(), 1);
    assert!(scratch.succeed("profile t.jsonl").err.contains("truncated"));
}
