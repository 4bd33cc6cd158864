//! The server of examples/http_server.axle, with its deadlines and limits. Each connection reuses its
//! buffers, so a request allocates nothing.

use std::io::{self, Write};
use std::time::Duration;

use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};
use tokio::time::timeout;

const HOST: &str = "127.0.0.1";
const PATIENCE: Duration = Duration::from_secs(60);
const MAX_HEADERS: usize = 100;
const MAX_BODY_BYTES: usize = 16_000_000;
const BAD_REQUEST: Stop = Stop::Refused("400 Bad Request");

type Client = BufReader<TcpStream>;

enum Stop {
    HungUp,
    Refused(&'static str),
}

impl From<io::Error> for Stop {
    fn from(_: io::Error) -> Stop {
        Stop::HungUp
    }
}

#[derive(Default)]
struct Request {
    line: String,
    path: String,
    body: Vec<u8>,
    is_head: bool,
    keeps_alive: bool,
}

impl Request {
    async fn next_line(&mut self, client: &mut Client) -> Result<(), Stop> {
        self.line.clear();
        if client.read_line(&mut self.line).await? == 0 { Err(Stop::HungUp) } else { Ok(()) }
    }

    async fn read(&mut self, client: &mut Client) -> Result<(), Stop> {
        self.next_line(client).await?;
        let (method, rest) = self.line.trim_end().split_once(' ').ok_or(BAD_REQUEST)?;
        let (target, version) = rest.split_once(' ').ok_or(BAD_REQUEST)?;
        let minor = version.strip_prefix("HTTP/1.").ok_or(BAD_REQUEST)?;
        self.is_head = method == "HEAD";
        self.keeps_alive = minor != "0";
        target.split_once('?').map_or(target, |(path, _)| path).clone_into(&mut self.path);

        let (mut length, mut expects_continue) = (0, false);
        for _ in 0..=MAX_HEADERS {
            self.next_line(client).await?;
            self.line.make_ascii_lowercase();
            let line = self.line.trim_end();
            if line.is_empty() {
                if expects_continue {
                    client.write_all(b"HTTP/1.1 100 Continue\r\n\r\n").await?;
                }
                self.body.resize(length, 0);
                client.read_exact(&mut self.body).await?;
                return Ok(());
            }
            let (name, value) = line.split_once(':').ok_or(BAD_REQUEST)?;
            match (name, value.trim()) {
                ("content-length", value) => length = value.parse().or(Err(BAD_REQUEST))?,
                ("transfer-encoding", _) => return Err(Stop::Refused("411 Length Required")),
                ("expect", value) => expects_continue = value == "100-continue",
                ("connection", value) => {
                    self.keeps_alive = value.contains("keep-alive")
                        || (self.keeps_alive && !value.contains("close"));
                }
                _ => {}
            }
            if length > MAX_BODY_BYTES {
                return Err(Stop::Refused("413 Content Too Large"));
            }
        }
        Err(Stop::Refused("431 Request Header Fields Too Large"))
    }

    fn route(&self) -> (&'static str, &[u8]) {
        match self.path.as_str() {
            "/" => ("200 OK", b"Hello from hotframe\n"),
            "/echo" => ("200 OK", &self.body),
            _ => ("404 Not Found", b"There is no such page\n"),
        }
    }
}

async fn converse(stream: TcpStream) -> io::Result<()> {
    let mut client = BufReader::new(stream);
    let mut request = Request::default();
    let mut response = Vec::new();
    loop {
        let ((status, body), keeps_alive) =
            match timeout(PATIENCE, request.read(&mut client)).await? {
                Ok(()) => (request.route(), request.keeps_alive),
                Err(Stop::Refused(status)) => ((status, [].as_slice()), false),
                Err(Stop::HungUp) => return Ok(()),
            };
        response.clear();
        write!(
            response,
            "HTTP/1.1 {status}\r\nContent-Type: text/plain; charset=utf-8\r\n\
             Content-Length: {}\r\nConnection: {}\r\n\r\n",
            body.len(),
            if keeps_alive { "keep-alive" } else { "close" },
        )?;
        if !request.is_head {
            response.extend_from_slice(body);
        }
        timeout(PATIENCE, client.write_all(&response)).await??;
        if !keeps_alive {
            return Ok(());
        }
    }
}

pub async fn serve(port: u16) -> ! {
    let listener = TcpListener::bind((HOST, port)).await.unwrap();
    println!("listening on {HOST}, port {}", listener.local_addr().unwrap().port());
    loop {
        tokio::spawn(converse(listener.accept().await.unwrap().0));
    }
}
