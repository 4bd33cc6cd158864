//! The kinds of client. Each function is one visit, and fails only if the server does wrong.

use std::io::{self, ErrorKind, Write};
use std::net::{Shutdown, TcpStream};
use std::time::Duration;

use fastrand::Rng;

use crate::server::{GREETING, Outcome, REQUEST, Server, expect_response};

pub const REQUESTS_PER_VISIT: usize = 20;

fn echo_request(body: &[u8]) -> Vec<u8> {
    let head = format!("POST /echo HTTP/1.1\r\nContent-Length: {}\r\n\r\n", body.len());
    [head.as_bytes(), body].concat()
}

/// Of up to 64 KiB, and mostly far less.
fn noise(rng: &mut Rng) -> Vec<u8> {
    let longest = 1 << rng.u32(1..=16);
    let mut bytes = vec![0; rng.usize(1..=longest)];
    rng.fill(&mut bytes);
    bytes
}

fn part_of_a_request(rng: &mut Rng) -> Vec<u8> {
    let mut request = if rng.bool() { REQUEST.to_vec() } else { echo_request(&noise(rng)) };
    request.truncate(rng.usize(..request.len()));
    request
}

/// Sends each request in two pieces, and checks each response.
pub fn behave(server: &Server, rng: &mut Rng) -> Outcome<()> {
    let mut stream = server.connect()?;
    stream.set_nodelay(true)?;
    for _ in 0..REQUESTS_PER_VISIT {
        let (request, body) = if rng.u8(..4) == 0 {
            let body = noise(rng).escape_ascii().to_string().into_bytes();
            (echo_request(&body), body)
        } else {
            (REQUEST.to_vec(), GREETING.to_vec())
        };
        let (start, rest) = request.split_at(rng.usize(..request.len()));
        stream.write_all(start)?;
        stream.write_all(rest)?;
        expect_response(&stream, &body)?;
    }
    Ok(())
}

/// Resets the connection in the middle of a request, or with the response on its way.
pub fn reset(server: &Server, rng: &mut Rng) -> Outcome<()> {
    let mut stream = server.connect()?;
    stream.write_all(&if rng.bool() {
        part_of_a_request(rng)
    } else {
        echo_request(&noise(rng))
    })?;
    std::thread::sleep(Duration::from_micros(rng.u64(..200)));
    Ok(rustix::net::sockopt::set_socket_linger(&stream, Some(Duration::ZERO))?)
}

pub fn send_rubbish(server: &Server, rng: &mut Rng) -> Outcome<()> {
    let rubbish = match rng.u32(..2000) {
        // Longer than a line may be.
        0 => vec![b'a'; 17 << 20],
        1..200 => format!("GET / HTTP/1.1\r\n{}", "a: b\r\n".repeat(200)).into_bytes(),
        200..400 => {
            let length = rng.i128(..) >> rng.u32(..128);
            format!("POST /echo HTTP/1.1\r\nContent-Length: {length}\r\n\r\nshort").into_bytes()
        }
        400..1200 => {
            let mut request = echo_request(&noise(rng));
            for _ in 0..3 {
                let at = rng.usize(..request.len().min(REQUEST.len() * 2));
                request[at] = rng.u8(..);
            }
            request
        }
        _ => noise(rng),
    };
    let mut stream = server.connect()?;
    // The server need not listen to the end.
    let _ = stream.write_all(&rubbish).and_then(|()| stream.shutdown(Shutdown::Write));
    expect_hang_up(stream)
}

/// Goes quiet in the middle of a request or, now and then, stops taking its responses.
pub fn stall(server: &Server, rng: &mut Rng) -> Outcome<TcpStream> {
    let mut stream = server.connect()?;
    if rng.u8(..50) > 0 {
        stream.write_all(&part_of_a_request(rng))?;
    } else {
        let request = echo_request(&[b'a'; 64 << 10]);
        stream.set_write_timeout(Some(Duration::from_millis(50)))?;
        while stream.write(&request).is_ok_and(|written| written == request.len()) {}
    }
    Ok(stream)
}

pub fn expect_hang_up(mut stream: TcpStream) -> Outcome<()> {
    match io::copy(&mut stream, &mut io::sink()) {
        Err(error) if error.kind() != ErrorKind::ConnectionReset => {
            Err(format!("the server did not hang up: {error}").into())
        }
        _ => Ok(()),
    }
}
