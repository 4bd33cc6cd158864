//! Signals that end a run, and what must be written first.

use std::fs;
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, ExitStatus};

use rustix::process::{Pid, Signal, kill_process};

use crate::fixture::*;

/// It creates `ready` while its output is still buffered, and then spins.
const SPINNING: &str = r#"use std::path::Path;
    async fn main() {
        println("buffered");
        Path::from("ready").mkdirs();
        while (true) {}
    }"#;

const MODES: [&str; 4] = [RUN_MODES[0], RUN_MODES[3], TRACE_MODE, PROFILE_MODE];

#[track_caller]
fn assert_recording_is_complete(fixture: &Fixture, mode: &str) {
    if mode == TRACE_MODE {
        assert!(fixture.read_file("trace.jsonl").contains(r#""event":"end""#));
    } else if mode == PROFILE_MODE {
        serde_json::from_str::<serde_json::Value>(&fixture.read_file("profile.json")).unwrap();
    }
}

#[track_caller]
fn assert_ended_by(status: ExitStatus, signal: i32, mode: &str) {
    match mode.starts_with("run") {
        true => assert_eq!(status.signal(), Some(signal), "{mode}"),
        false => assert_eq!(status.code(), Some(128 + signal), "{mode}"),
    }
}

#[test]
fn each_terminating_signal_flushes_everything() {
    use Signal as S;
    const REAL_TIME_SIGNAL: i32 = 40;
    let signals =
        [S::HUP, S::INT, S::TERM, S::USR1, S::USR2, S::ALARM, S::XCPU, S::ABORT, S::SEGV, S::POWER];
    for signal in signals.map(Signal::as_raw).into_iter().chain([REAL_TIME_SIGNAL]) {
        for mode in MODES {
            let fixture = Fixture::from_axle(SPINNING);
            let script = r#"ulimit -c 0; exec env --default-signal "$@""#;
            let mut running = Running::spawn(fixture.build_script(script, mode), |it| it);
            fixture.wait_for_file("ready");
            // `timeout` and a closing terminal also send two.
            let kill = format!("kill -{signal} {0} {0}", running.0.id());
            assert!(Command::new("bash").args(["-c", &kill]).status().unwrap().success());
            assert_ended_by(running.wait(), signal, mode);
            assert_eq!(fixture.read_file("stdout"), "buffered\n", "{mode}, signal {signal}");
            assert_recording_is_complete(&fixture, mode);
        }
    }
}

#[test]
fn an_ignored_signal_stays_ignored() {
    for mode in MODES {
        let fixture = Fixture::from_axle(SPINNING);
        let command = fixture.build_script(r#"trap '' HUP INT TERM USR1; exec "$@""#, mode);
        let mut running = Running::spawn(command, |command| command);
        fixture.wait_for_file("ready");
        for signal in [Signal::HUP, Signal::INT, Signal::TERM, Signal::USR1] {
            running.send_signal(signal);
        }
        // A handled signal would have come first, since it has a lower number.
        running.send_signal(Signal::VTALARM);
        assert_ended_by(running.wait(), Signal::VTALARM.as_raw(), mode);
    }
}

#[test]
fn a_stalled_reader_loses_no_trace_or_profile() {
    for (mode, script) in [
        (TRACE_MODE, r#"exec "$@""#),
        (PROFILE_MODE, r#"exec "$@""#),
        (PROFILE_MODE, r#"exec "$@" 2>&1"#),
    ] {
        let fixture = Fixture::from_axle(SPINNING);
        let (_reader, writer) = create_full_pipe(false);
        let mut running =
            Running::spawn(fixture.build_script(script, mode), |it| it.stdout(writer));
        fixture.wait_for_file("ready");
        running.send_signal(Signal::TERM);
        assert_ended_by(running.wait(), Signal::TERM.as_raw(), mode);
        assert_recording_is_complete(&fixture, mode);
    }
}

#[test]
fn as_pid_1_sigterm_gives_status_143() {
    const UNSHARE: &str = "unshare --user --map-root-user --pid --fork --kill-child";
    if !Command::new("bash").args(["-c", &format!("{UNSHARE} true")]).status().unwrap().success() {
        return eprintln!("skipped: cannot create a PID namespace");
    }
    for mode in MODES {
        let fixture = Fixture::from_axle(SPINNING);
        let command = fixture.build_script(&format!(r#"exec {UNSHARE} "$@""#), mode);
        let mut running = Running::spawn(command, |command| command);
        fixture.wait_for_file("ready");
        let Ok(children) =
            fs::read_to_string(format!("/proc/{0}/task/{0}/children", running.0.id()))
        else {
            return eprintln!("skipped: /proc does not list children");
        };
        let pid = Pid::from_raw(children.trim().parse().unwrap()).unwrap();
        kill_process(pid, Signal::TERM).unwrap();
        assert_eq!(running.wait().code(), Some(143), "{mode}");
        assert_eq!(fixture.read_file("stdout"), "buffered\n");
        assert_recording_is_complete(&fixture, mode);
    }
}
