//! Starts the example HTTP server on loopback, and talks to it. `HOTFRAME` can name another binary.

use std::error::Error;
use std::io::{BufRead, BufReader, Read};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

pub const REQUEST: &[u8] = b"GET / HTTP/1.1\r\nHost: localhost\r\n\r\n";
pub const GREETING: &[u8] = b"Hello from hotframe\n";

const PATIENCE: Duration = Duration::from_secs(30);

pub type Outcome<T> = Result<T, Box<dyn Error + Send + Sync>>;

/// It is killed when dropped.
pub struct Server {
    pub child: Child,
    port: u16,
}

impl Server {
    pub fn start() -> Outcome<Self> {
        let maximum = getrlimit(Resource::Nofile).maximum;
        setrlimit(Resource::Nofile, Rlimit { current: maximum, maximum })?;
        let binary = std::env::var_os("HOTFRAME").unwrap_or(env!("CARGO_BIN_EXE_hotframe").into());
        let child = Command::new(binary)
            .args(["run", concat!(env!("CARGO_MANIFEST_DIR"), "/examples/http_server.axle"), "0"])
            .stdout(Stdio::piped())
            .spawn()?;
        let (mut server, mut banner) = (Self { child, port: 0 }, String::new());
        BufReader::new(server.child.stdout.as_mut().ok_or("the server has no output")?)
            .read_line(&mut banner)?;
        server.port =
            banner.split_whitespace().last().ok_or("the server did not start")?.parse()?;
        Ok(server)
    }

    pub fn connect(&self) -> Outcome<TcpStream> {
        let stream = TcpStream::connect(("127.0.0.1", self.port))?;
        stream.set_read_timeout(Some(PATIENCE))?;
        Ok(stream)
    }

    /// One of the sizes in `/proc/PID/status`.
    pub fn kilobytes(&self, name: &str) -> Outcome<usize> {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.child.id()))?;
        let line = status.lines().find(|line| line.starts_with(name));
        Ok(line
            .and_then(|it| it.split_whitespace().nth(1))
            .ok_or("the server has died")?
            .parse()?)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

/// Reads a response, which must be a success with just this body.
pub fn expect_response(mut stream: &TcpStream, body: &[u8]) -> Outcome<()> {
    let (mut response, mut length) = (vec![0; 256 + body.len()], 0);
    loop {
        let read = stream.read(&mut response[length..])?;
        length += read;
        let head = response[..length].strip_suffix(body).unwrap_or_default();
        if head.starts_with(b"HTTP/1.1 200 OK\r\n") && head.ends_with(b"\r\n\r\n") {
            return Ok(());
        }
        if read == 0 {
            return Err(format!("bad response: {}", response[..length].escape_ascii()).into());
        }
    }
}
