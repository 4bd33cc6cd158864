//! The log analyser example, on files as people save them.

use crate::program::Program;

fn line(client: &str, hour: u32, path: &str, ending: &str) -> String {
    format!("{client} - - [10/Oct/2026:{hour:02}:55:36 +0000] \"GET {path} HTTP/1.1\" {ending}")
}

fn analyser() -> Program {
    let program = Program::example("log_analyser/src/main.axle");
    let busy = line("10.0.0.1", 9, "/?q=1", "200 1024 \"-\" \"curl\"\r\n").repeat(600);
    program.add_file("a.log", format!("\u{feff}{busy}\r\nnonsense\r\n"));
    let failing = line("::1", 23, "/é", "404 -\n").repeat(300);
    program.add_file("b.log", failing + &line("::1", 23, "/", "999 1"));
    program.add_file("c.log", line("10.0.0.2", 9, "/old", "301 0\n").repeat(100));
    program.add_file("empty.log", "");
    program
}

#[test]
fn it_merges_what_each_task_has_counted() {
    let expected = "1000 requests from 3 clients, 600.0 KiB
2 lines skipped, first a.log:602: there is no time

Statuses
      600  60.0%  2xx
      300  30.0%  4xx
      100  10.0%  3xx

Paths
      600  60.0%  /
      300  30.0%  /é

Failing paths
      300  30.0%  /é

Clients
      600  60.0%  10.0.0.1
      300  30.0%  ::1

Hours
      700  09:00  ########################################
      300  23:00  #################
";
    analyser().prints(&["a.log", "empty.log", "--top", "2", "b.log", "c.log"], expected);
}

#[test]
fn it_names_what_is_wrong() {
    let program = analyser();
    for (arguments, status, message) in [
        (["absent.log", "c.log"], 1, "cannot open absent.log"),
        (["c.log", "--top"], 2, "--top needs a value"),
        (["--tip", "1"], 2, "there is no option --tip"),
    ] {
        for mut command in program.commands() {
            let done = command.args(arguments).output().unwrap();
            assert_eq!(done.status.code(), Some(status));
            assert!(done.stderr.starts_with(message.as_bytes()), "{done:?}");
            assert_eq!(done.stdout.starts_with(b"100 requests"), status == 1);
        }
    }
}
