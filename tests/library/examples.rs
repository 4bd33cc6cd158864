//! The examples that are one file each.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Command, Stdio};

use crate::program::{Program, Server, output};
use crate::servers;

#[test]
fn curl_talks_to_the_http_server() {
    let program = Program::example("http_server.axle");
    let upload = "é".repeat(1 << 20);
    program.add_file("upload", &upload);
    for mut command in program.commands() {
        let server = Server::start(command.arg("0"));
        let url = |path| format!("http://127.0.0.1:{}{path}", server.port);
        let curl = |arguments: &[&str]| {
            let mut curl = Command::new("curl");
            curl.args(["--disable", "--silent", "--show-error", "--noproxy", "*"]);
            output(curl.args(arguments).current_dir(program.folder()))
        };
        assert_eq!(
            curl(&["-w", "%{http_code} %{num_connects}\n", &url("/?a=b"), &url("/absent")]),
            "Hello from hotframe\n200 1\nThere is no such page\n404 0\n",
        );
        assert!(curl(&["--data-binary", "@upload", &url("/echo")]) == upload);
        assert!(curl(&["--head", &url("/"), &url("/")]).contains("Content-Length: 20\r\n"));
    }
}

#[test]
fn the_http_client_talks_to_the_http_server() {
    let program = Program::example("http_server.axle");
    let server = Server::start(program.commands().next().unwrap().arg("0"));
    let client = Program::new(&format!(
        r#"
        use std::net::HttpClient;

        fn main() ! IOException {{
            for (i of 0..5) {{ print(await HttpClient::postAsync("http://localhost:{}/echo", "${{i}}")); }}
        }}"#,
        server.port
    ));
    client.prints(&[], "01234");
}

#[test]
fn the_http_server_refuses_bad_requests() {
    let program = Program::example("http_server.axle");
    let cases = [
        ("nonsense\r\n", "400"),
        ("POST / HTTP/1.1\r\nContent-Length: -1\r\n", "400"),
        ("POST / HTTP/1.1\r\nContent-Length: 99999999999\r\n", "413"),
        ("POST / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n", "411"),
        (&format!("GET / HTTP/1.1\r\n{}", "A: b\r\n".repeat(101)), "431"),
        ("GET / HTTP/1.0\r\n\r\n", "200"),
    ];
    for mut command in program.commands() {
        let server = Server::start(command.arg("0"));
        for (request, status) in cases {
            let mut stream = TcpStream::connect(("127.0.0.1", server.port)).unwrap();
            stream.write_all(request.as_bytes()).unwrap();
            let mut response = String::new();
            stream.read_to_string(&mut response).unwrap();
            assert!(response.starts_with(&format!("HTTP/1.1 {status} ")), "{request}: {response}");
        }
    }
}

#[test]
fn the_http_server_says_nothing_of_reset_connections() {
    let program = Program::example("http_server.axle");
    let mut command = program.commands().next().unwrap();
    let mut server = Server::start(command.arg("0").stderr(Stdio::piped()));
    for _ in 0..20 {
        let mut stream = TcpStream::connect(("127.0.0.1", server.port)).unwrap();
        stream.write_all(b"GET / HTTP/1.1\r\n\r\n").unwrap();
        // Closing with the response unread resets the connection.
        stream.peek(&mut [0]).unwrap();
    }
    let errors = server.child.stderr.take().unwrap();
    drop(server);
    assert_eq!(std::io::read_to_string(errors).unwrap(), "");
}

#[test]
fn the_chat_server_relays_lines() {
    let hear = |member: &mut BufReader<TcpStream>| member.lines().next().unwrap().unwrap();
    for mut command in Program::example("chat_server.axle").commands() {
        let server = Server::start(command.arg("0"));
        let [mut ada, mut bob] = [("Ada", 0), ("Bob", 1)].map(|(name, others)| {
            let stream = TcpStream::connect(("127.0.0.1", server.port)).unwrap();
            let mut member = BufReader::new(stream);
            assert_eq!(hear(&mut member), "What is your name?");
            write!(member.get_mut(), "{name}\r\n").unwrap();
            assert_eq!(hear(&mut member), format!("Welcome, {name}. Others here: {others}."));
            member
        });
        assert_eq!(hear(&mut ada), "* Bob has joined");
        writeln!(ada.get_mut(), "hello").unwrap();
        assert_eq!(hear(&mut bob), "Ada: hello");
        drop(bob);
        assert_eq!(hear(&mut ada), "* Bob has left");
    }
}

#[test]
fn the_health_check_reports_each_url() {
    let (url, (refusing, _port)) = (servers::http(), servers::refusing());
    for mut command in Program::example("health_check.axle").commands() {
        let urls = ["/", "/silent", "/missing"].map(|path| format!("{url}{path}"));
        let done = command.arg("1000").args(urls).arg(&refusing).output().unwrap();
        let printed = String::from_utf8(done.stdout).unwrap();
        let lines: Vec<_> =
            printed.lines().map(|line| line.split(" in ").next().unwrap()).collect();
        let expected = [
            &format!("up    {url}/: status 200"),
            &format!("down  cannot GET {url}/silent: timed out"),
            &format!("down  {url}/missing: status 404"),
            &format!("down  cannot GET {refusing}: Connection refused"),
            "1 of 4 are up",
        ];
        assert_eq!((&lines[..], done.status.code()), (&expected[..], Some(1)));
    }
}

#[test]
fn the_line_counter_adds_up_files() {
    let program = Program::example("line_count.axle");
    program.add_file("long", "a line\n\n".repeat(10_000));
    program.add_file("short", "one\r\ntwo");
    program.prints(&["long", "short"], "   20000 long\n       2 short\n   20002 total\n");
}
