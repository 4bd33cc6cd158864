//! Executable memory that is refused, and errors of accept(2).

use rustix::io::Errno;

use crate::fixture::*;

/// As in `inject_faults.c`.
const UNSUPPORTED_STATUS: i32 = 77;

#[test]
fn a_program_is_interpreted_if_executable_memory_is_refused() {
    let fixture = Fixture::from_axle(
        "fn square(n : i64) : i64 { return n * n; }
        fn sumSquares() : i64 {
            let total : i64 = 0;
            for (i of 0..10000) { total += square(i); }
            return total;
        }
        fn main() { let task = spawn sumSquares(); println(sumSquares() + await task); }",
    );
    let modes = [
        ("run --jit off", 0),
        ("run --jit-after 0 --carriers 1", 1),
        ("run --jit-after 3 --carriers 4", 1),
        ("trace -o trace.jsonl --jit-after 3", 1),
        ("profile --jit-after 3", 1),
    ];
    for fault in ["DENY_EXEC=mprotect", "DENY_EXEC=mdwe"] {
        for (mode, note_count) in modes {
            let outcome = fixture.run_command(fixture.build_faulty_command(mode, fault));
            if outcome.status == Some(UNSUPPORTED_STATUS) {
                return eprintln!("skipped: the kernel has no PR_SET_MDWE");
            }
            assert_eq!((outcome.status, &*outcome.stdout), (Some(0), "666566670000\n"), "{mode}");
            assert_eq!(outcome.stderr.matches("note: ").count(), note_count, "{}", outcome.stderr);
        }
    }
}

fn create_acceptor() -> Fixture {
    Fixture::from_axle(
        r#"use std::net::{ServerSocket, Socket};
        fn main() ! IOException {
            let server = new ServerSocket("127.0.0.1", 0);
            let client = new Socket("127.0.0.1", server.port());
            client.connect();
            try { server.accept(); println("accepted"); } catch e : IOException { println("failed"); }
        }"#,
    )
}

#[test]
fn accept_retries_the_errors_of_a_pending_connection() {
    use Errno as E;
    let errors = [
        E::CONNABORTED,
        E::INTR,
        E::PERM,
        E::NETDOWN,
        E::PROTO,
        E::NOPROTOOPT,
        E::HOSTDOWN,
        E::NONET,
        E::HOSTUNREACH,
        E::OPNOTSUPP,
        E::NETUNREACH,
        E::TIMEDOUT,
    ];
    let fault = format!("FAIL_ACCEPT={}", errors.map(|it| it.raw_os_error().to_string()).join(","));
    let fixture = create_acceptor();
    for mode in RUN_MODES {
        fixture.assert_prints(fixture.build_faulty_command(mode, &fault), "accepted\n");
    }
}

#[test]
fn accept_fails_on_a_datagram_socket() {
    let fixture = Fixture::from_beans(
        r#"import std.io
        import std.net
        import std.sock
        fn main() {
            let socket: net.UdpSocket = net.UdpSocket.bind("127.0.0.1", 0).expect("bind")
            io.println(sock.accept(socket.poll_handle(), 0).is_ok())
        }"#,
    );
    for mode in RUN_MODES {
        fixture.assert_prints(fixture.build_command(mode), "false\n");
    }
}

#[test]
fn accept_raises_a_permanent_error() {
    let fixture = create_acceptor();
    for fault in ["DENY_ACCEPT=1", &format!("FAIL_ACCEPT={}", Errno::MFILE.raw_os_error())] {
        for mode in RUN_MODES {
            fixture.assert_prints(fixture.build_faulty_command(mode, fault), "failed\n");
        }
    }
}
