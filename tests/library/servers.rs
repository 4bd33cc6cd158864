//! HTTP and HTTPS servers on loopback, for programs to talk to.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::{Arc, Barrier};
use std::thread;

use rustls::pki_types::PrivatePkcs8KeyDer;
use rustls::{ServerConfig, ServerConnection, StreamOwned};

/// How many requests for `/together` must be in flight before any is answered.
pub const TOGETHER: usize = 12;

/// Gives the server's URL.
pub fn http() -> String {
    let together = Barrier::new(TOGETHER);
    format!("http://{}", serve(move |stream| answer(stream, &together)))
}

/// Gives the server's URL, and its self-signed certificate for `name` as PEM.
pub fn https(name: &str) -> (String, String) {
    let identity = rcgen::generate_simple_self_signed([name.to_owned()]).unwrap();
    let key = PrivatePkcs8KeyDer::from(identity.signing_key.serialize_der());
    #[allow(deprecated, reason = "it picks the provider that the client uses")]
    let config = ServerConfig::builder().with_no_client_auth();
    let config = config.with_single_cert(vec![identity.cert.der().clone()], key.into());
    let config = Arc::new(config.unwrap());
    let together = Barrier::new(TOGETHER);
    let address = serve(move |stream| {
        answer(StreamOwned::new(ServerConnection::new(config.clone()).unwrap(), stream), &together)
    });
    (format!("https://{address}"), identity.cert.pem())
}

/// Gives a URL whose port is taken, but refuses connections while the second part lives.
pub fn refusing() -> (String, impl Sized) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let client = TcpStream::connect(listener.local_addr().unwrap()).unwrap();
    (format!("http://{}", client.local_addr().unwrap()), (listener, client))
}

/// Answers each connection on a thread of its own. A client that hangs up early is part of some
/// tests, so an answer may fail.
pub fn serve(answer: impl Fn(TcpStream) -> io::Result<()> + Send + Sync + 'static) -> SocketAddr {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (address, answer) = (listener.local_addr().unwrap(), Arc::new(answer));
    thread::spawn(move || {
        for stream in listener.incoming() {
            let answer = answer.clone();
            thread::spawn(move || answer(stream?));
        }
    });
    address
}

/// The lines of a request, up to its body.
pub fn read_head(stream: impl BufRead) -> Vec<String> {
    stream.lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect()
}

/// Unless the path asks for something else, answers with the method, `X-Note` and body.
fn answer(stream: impl Read + Write, together: &Barrier) -> io::Result<()> {
    let mut stream = BufReader::new(stream);
    let head = read_head(&mut stream);
    let Some((method, rest)) = head.first().and_then(|line| line.split_once(' ')) else {
        return Ok(());
    };
    let header = |name| head.iter().find_map(|line| line.strip_prefix(name));
    let mut body = String::new();
    let length = header("content-length: ").map_or(0, |length| length.parse().unwrap());
    stream.by_ref().take(length).read_to_string(&mut body)?;

    let body = format!("{method}|{}|{body}", header("x-note: ").unwrap_or_default());
    let path = rest.split(' ').next().unwrap();
    let status = match path {
        "/missing" => "404 Not Found",
        "/moved" => "302 Found\r\nLocation: /",
        _ => "200 OK\r\nX-Twice: a\r\nX-Twice: b",
    };
    if path == "/together" {
        together.wait();
    }
    let length = body.len() + usize::from(["/stalled", "/cut"].contains(&path));
    let head = format!("HTTP/1.1 {status}\r\nConnection: close\r\nContent-Length: {length}\r\n");
    if path != "/silent" {
        stream.get_mut().write_all(format!("{head}\r\n{body}").as_bytes())?;
    }
    if ["/silent", "/stalled"].contains(&path) {
        io::copy(&mut stream, &mut io::sink())?;
    }
    Ok(())
}
