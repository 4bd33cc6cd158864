//! Beans programs that need arguments, input or a client.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpStream};

use crate::program::{Program, Server, output};

#[test]
fn the_echo_server_serves_clients_side_by_side() {
    for mut command in Program::example("echo_server.b").commands() {
        let mut server = Server::start(command.args(["0", "3"]));
        let clients = [(); 3].map(|()| TcpStream::connect(("127.0.0.1", server.port)).unwrap());
        // The last to connect is answered while the others are still silent.
        for mut client in clients.into_iter().rev() {
            client.write_all(b"anyone there?").unwrap();
            client.shutdown(Shutdown::Write).unwrap();
            let mut echoed = String::new();
            client.read_to_string(&mut echoed).unwrap();
            assert_eq!(echoed, "anyone there?");
        }
        assert_eq!(server.next_line(), "echoed 39 bytes");
        assert!(server.child.wait().unwrap().success());
    }
}

#[test]
fn the_word_counter_adds_up_files() {
    let program = Program::example("word_count.b");
    program.add_file("long", "to be or not to be\n".repeat(1000));
    program.add_file("short", "Or\r\nelse");
    let expected = "   2000 be\n   2000 to\n   1001 or\n   1000 not\n      1 else\n";
    program.prints(&["long", "short"], expected);
}

#[test]
fn the_word_counter_splits_on_white_space_and_folds_case() {
    let program = Program::example("word_count.b");
    program.add_file("clean", "école straße οδος école\nécole straße\n");
    program.add_file(
        "mixed",
        "\u{feff}ÉCOLE\tSTRASSE\u{a0}ΟΔΟΣ\u{3000}École\r\n\x0bécole\u{2028}Straße\r",
    );
    for name in ["clean", "mixed"] {
        program.prints(&[name], "      3 école\n      2 strasse\n      1 οδοσ\n");
    }
}

#[test]
fn input_arguments_and_the_environment_arrive() {
    let source = r#"
        import std.io
        import std.net
        import std.os

        async fn main() {
            let is_ready: bool = await net.readable(0)
            io.println("{is_ready} {os.args()} {os.env("GREETING")}")
            io.println("{io.read_line()} {io.read_line()} [{io.read_all()}] {io.read_line()}")
        }"#;
    let script = r#"printf 'one\r\n\nthe\nrest' | GREETING=hi "$@" a 'b c'"#;
    for mut command in Program::named("main.b", source).scripts(script) {
        let expected = "true [a, b c] some(hi)\nsome(one) some() [the\nrest] none\n";
        assert_eq!(output(&mut command), expected);
    }
}

#[test]
fn lines_are_the_same_however_the_file_was_saved() {
    let source = r#"
        import std.fs
        import std.io

        fn main() { io.println(fs.read("text").expect("read").lines()) }"#;
    let program = Program::named("main.b", source);
    for text in ["é\n\nb\n", "é\r\n\r\nb\r\n", "\u{feff}é\n\r\nb"] {
        program.add_file("text", text);
        program.prints(&[], "[é, , b]\n");
    }
}

#[test]
fn a_full_folder_and_a_protected_file_have_their_kinds() {
    let source = r#"
        import std.fs
        import std.io

        fn kind<T>(move outcome: Result<T>) -> string {
            return match outcome { ok(_) => "ok", err(e) => e.kind }
        }

        fn main() {
            io.println("{kind(File.remove("full"))} {kind(fs.write("full/protected", ""))}")
        }"#;
    let script = r#"mkdir -p full && install -m 400 /dev/null full/protected
        # The superuser may write to any file, until it gives that up.
        [ "$(id -u)" != 0 ] || set -- setpriv --bounding-set=-dac_override "$@"
        exec "$@""#;
    for mut command in Program::named("main.b", source).scripts(script) {
        assert_eq!(output(&mut command), "not_empty permission\n");
    }
}
