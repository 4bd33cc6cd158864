//! The key-value example, spoken to as a Redis client would.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::process::Command;
use std::time::Duration;

use crate::program::{Program, Server, output};

/// Each command in turn, with its reply. A `|` stands for a line end.
const SESSION: &[(&str, &str)] = &[
    ("PING", "+PONG|"),
    ("get name", "$-1|"),
    ("set name Zoë\r\n!", "+OK|"),
    ("GET name", "$7|Zoë|!|"),
    ("set name other NX", "$-1|"),
    ("set name other EX", "-ERR syntax error|"),
    ("incr name", "-ERR value is not an integer or out of range|"),
    ("incrby n 9223372036854775806", ":9223372036854775806|"),
    ("incr n", ":9223372036854775807|"),
    ("incr n", "-ERR increment or decrement would overflow|"),
    ("rpush list b c", ":2|"),
    ("lpush list a", ":3|"),
    ("lrange list -2 99", "*2|$1|b|$1|c|"),
    ("lpop list", "$1|a|"),
    ("rpop list", "$1|c|"),
    ("get list", "-WRONGTYPE Operation against a key holding the wrong kind of value|"),
    ("rpop list", "$1|b|"),
    ("type list", "+none|"),
    ("hset user a 1 b 2 a 3", ":2|"),
    ("hgetall user", "*4|$1|a|$1|3|$1|b|$1|2|"),
    ("keys *e?", "*1|$4|user|"),
    ("keys n*", "*2|$4|name|$1|n|"),
    ("ttl n", ":-1|"),
    ("expire n 100000", ":1|"),
    ("pexpire user -5", ":1|"),
    ("ttl user", ":-2|"),
    ("del n n name absent", ":2|"),
    ("dbsize", ":0|"),
    ("no\r\nsuch a", "-ERR unknown command 'no  such' with 1 arguments|"),
    ("quit", "+OK|"),
];

fn servers() -> Vec<Server> {
    let program = Program::example("key_value/src/main.axle");
    program.commands().map(|mut command| Server::start(command.args(["--port", "0"]))).collect()
}

fn request(command: &str) -> String {
    let words: Vec<_> = command.split(' ').map(|it| format!("${}\r\n{it}\r\n", it.len())).collect();
    format!("*{}\r\n{}", words.len(), words.concat())
}

fn connect(server: &Server) -> TcpStream {
    TcpStream::connect(("127.0.0.1", server.port)).unwrap()
}

/// All that the server says before it hangs up.
fn exchange(mut client: TcpStream, sent: &str) -> String {
    client.write_all(sent.as_bytes()).unwrap();
    let mut replies = String::new();
    client.read_to_string(&mut replies).unwrap();
    replies.replace("\r\n", "|")
}

#[test]
fn a_pipeline_of_commands_gets_its_replies() {
    let (sent, replies): (String, String) =
        SESSION.iter().map(|&(command, reply)| (request(command), reply)).unzip();
    for server in servers() {
        assert_eq!(exchange(connect(&server), &sent), replies);
    }
}

#[test]
fn a_slow_or_wrong_client_holds_nobody_up() {
    for server in servers() {
        let mut slow = connect(&server);
        slow.write_all(b"*2\r\n$3\r\nget\r\n$5\r\nco").unwrap();
        assert_eq!(
            exchange(connect(&server), "*1\r\n$-4\r\n"),
            "-ERR Protocol error: expected a count from 0 to 536870912 after '$'|",
        );
        assert_eq!(exchange(connect(&server), "incr  count\nquit\n"), ":1|+OK|");
        assert_eq!(exchange(slow, "unt\r\nquit\r\n"), "$1|1|+OK|");
    }
}

#[test]
fn a_key_expires() {
    for server in servers() {
        assert_eq!(exchange(connect(&server), "set a 1 px 10\nset b 2\nquit\n"), "+OK|+OK|+OK|");
        std::thread::sleep(Duration::from_millis(20));
        assert_eq!(exchange(connect(&server), "keys *\nquit\n"), "*1|$1|b|+OK|");
    }
}

#[test]
#[ignore = "needs redis-cli"]
fn redis_cli_talks_to_it() {
    for server in servers() {
        for (command, printed) in [("rpush l x y", "2\n"), ("lrange l 0 -1", "x\ny\n")] {
            let mut client = Command::new("redis-cli");
            client.args(["-h", "127.0.0.1", "-p", &server.port.to_string()]);
            client.args(command.split(' ')).env_remove("REDISCLI_AUTH");
            assert_eq!(output(&mut client), printed);
        }
    }
}
