//! What a child inherits, and what becomes of its status and output.

use crate::fixture::*;

#[test]
fn a_child_inherits_the_state_that_hotframe_started_with() {
    const REPORT: &str = "ulimit -Sn; ls /proc/self/fd; env --list-signal-handling true 2>&1";
    let fixture = Fixture::from_axle(&format!(
        r#"use std::io::{{FileOpenMode, FileOutputStream, stdin}};
        use std::net::ServerSocket;
        use std::sys::process::ProcessBuilder;
        fn report() ! IOException {{
            new ProcessBuilder("bash").addArg("-c").addArg("{REPORT}").start().waitFor();
        }}
        fn main() ! IOException {{
            let server = new ServerSocket("127.0.0.1", 0);
            let file = new FileOutputStream("open", FileOpenMode::WRITE);
            stdin().readLine();
            report();
            await spawn report();
        }}"#
    ));
    let setup = "ulimit -Sn 200; exec env --ignore-signal=HUP,INT,QUIT --block-signal=USR2";
    let direct = fixture.build_script(&format!("{setup} bash -c '{REPORT}'"), "run");
    let expected = fixture.run_command(direct).stdout;
    assert!(expected.starts_with("200\n") && expected.contains("QUIT"), "{expected}");
    for mode in list_all_modes() {
        let command = fixture.build_script(&format!(r#"{setup} "$@""#), mode);
        fixture.assert_prints(command, &expected.repeat(2));
    }
}

#[test]
fn the_status_is_reported_though_sigchld_was_ignored() {
    let fixture = Fixture::from_axle(
        r#"use std::sys::process::ProcessBuilder;
        fn main() ! IOException {
            println(new ProcessBuilder("sh").addArg("-c").addArg("exit 7").start().waitFor());
        }"#,
    );
    for mode in list_all_modes() {
        let command = fixture.build_script(r#"exec env --ignore-signal=CHLD "$@""#, mode);
        fixture.assert_prints(command, "7\n");
    }
}

#[test]
fn the_output_of_a_closed_or_dropped_process_is_not_buffered() {
    let fixture = Fixture::from_axle(
        r#"use std::io::{BufferedReader, FileInputStream};
        use std::path::Path;
        use std::sys::process::{Process, ProcessBuilder};
        fn startWriter(name : string) : Process ! IOException {
            let script = "head -c 150000000 /dev/zero && mkdir ${name}";
            return new ProcessBuilder("sh").addArg("-c").addArg(script).captureOutput().start();
        }
        fn main() ! Exception {
            let child = startWriter("closed");
            child.close();
            println(child.waitFor());
            startWriter("dropped");
            while (!Path::from("dropped").isDirectory()) { sleep(5); }
            let status = new BufferedReader(new FileInputStream("/proc/self/status"));
            let line = "";
            while (!line.startsWith("VmHWM:")) { line = status.readLine(); }
            println(line.replace("VmHWM:", "").replace("kB", "").trim().toI64() < 120000);
            Path::from("closed").delete();
            Path::from("dropped").delete();
        }"#,
    );
    for mode in [RUN_MODES[0], RUN_MODES[3]] {
        fixture.assert_prints(fixture.build_command(mode), "0\ntrue\n");
    }
}
