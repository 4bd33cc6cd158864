//! Sockets, against peers on loopback.

use std::io::{self, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::Stdio;
use std::thread;

use crate::program::{Program, Server, output};

#[test]
fn talks_to_a_server_over_ipv4_and_ipv6() {
    let program = Program::new(
        r#"
        use std::net::Socket;
        use std::sys::process::argAt;

        async fn main() ! Exception {
            let socket = new Socket(argAt(1), argAt(2).toI32());
            await socket.connectAsync();
            await socket.writeAsync("one\r\n");
            socket.write("two");
            socket.shutdownWrite();
            println("${await socket.readLineAsync() ?? ""} ${socket.readExact(3)} ${socket.peerAddress()}");
        }"#,
    );
    // Not every machine has IPv6.
    for listener in [TcpListener::bind("[::1]:0").ok(), TcpListener::bind("127.0.0.1:0").ok()] {
        let Some(listener) = listener else { continue };
        let address = listener.local_addr().unwrap();
        thread::spawn(move || {
            for stream in listener.incoming().map(Result::unwrap) {
                io::copy(&mut &stream, &mut &stream).unwrap();
            }
        });
        let (host, port) = (address.ip().to_string(), address.port().to_string());
        program.prints(&[&host, &port], &format!("one two {address}\n"));
    }
}

#[test]
fn accept_raises_while_descriptors_are_out_and_works_after() {
    let program = Program::new(
        r#"
        use std::collections::ArrayList;
        use std::io::stdin;
        use std::net::{ServerSocket, Socket};

        fn main() ! IOException {
            let input = stdin();
            let server = new ServerSocket("127.0.0.1", 0);
            println(server.port());
            input.readLine();
            let held = new ArrayList<Socket>();
            try {
                while (true) { held.add(server.accept()); }
            } catch e : IOException {
                println(e.message);
            }
            held.clear();
            while (true) { server.accept().write("served"); }
        }"#,
    );
    for mut command in program.on_one_carrier_and_several().scripts(r#"ulimit -n 32 && exec "$@""#)
    {
        let mut server = Server::start(command.stdin(Stdio::piped()));
        let port = server.port;
        // All are queued first, so no later edge can hide a stall.
        let connect = |_| TcpStream::connect(("127.0.0.1", port)).unwrap();
        let clients: Vec<_> = (0..40).map(connect).collect();
        writeln!(server.child.stdin.take().unwrap()).unwrap();

        let expected = format!("cannot accept on 127.0.0.1:{port}: Too many open files");
        assert_eq!(server.next_line(), expected);
        let mut reply = String::new();
        clients.last().unwrap().read_to_string(&mut reply).unwrap();
        assert_eq!(reply, "served");
    }
}

#[test]
fn the_soft_descriptor_limit_is_raised() {
    let program = Program::new(
        r#"
        use std::net::ServerSocket;

        fn main() ! IOException {
            let servers : ServerSocket[100];
            for (i of 0..100) { servers[i] = new ServerSocket("127.0.0.1", 0); }
            println("open");
        }"#,
    );
    for mut command in program.scripts(r#"ulimit -S -n 32 && exec "$@""#) {
        assert_eq!(output(&mut command), "open\n");
    }
}

#[test]
fn a_read_that_stops_short_does_not_hide_what_is_behind_it() {
    let program = Program::new(
        r#"
        use std::io::stdin;
        use std::net::ServerSocket;

        fn main() ! Exception {
            let server = new ServerSocket("127.0.0.1", 0);
            println(server.port());
            let ended = server.accept();
            let urgent = server.accept();
            stdin().readLine();
            // The poller learns of everything before the first read.
            sleep(1);
            println(ended.read(100) + "|" + ended.readAsync(100).timeout(20000) + "|");
            println(urgent.readExactAsync(6).timeout(20000));
        }"#,
    );
    for mut command in program.commands() {
        let mut server = Server::start(command.stdin(Stdio::piped()));
        let connect = || TcpStream::connect(("127.0.0.1", server.port)).unwrap();
        connect().write_all(b"last").unwrap();
        let mut urgent = connect();
        urgent.set_nodelay(true).unwrap();
        rustix::net::send(&urgent, b"one!", rustix::net::SendFlags::OOB).unwrap();
        urgent.write_all(b"two").unwrap();
        writeln!(server.child.stdin.take().unwrap()).unwrap();
        assert_eq!([server.next_line(), server.next_line()], ["last||", "onetwo"]);
    }
}
