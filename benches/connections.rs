//! Holds 10,000 loopback connections to the example HTTP server, and sends requests on all of them.
//!
//! ```text
//! cargo bench --bench connections
//! ```

mod server;

use std::io::Write;
use std::time::Instant;

use server::{GREETING, Outcome, REQUEST, Server, expect_response};

const CONNECTIONS: usize = 10_000;
const ROUNDS: usize = 20;

fn main() -> Outcome<()> {
    let server = Server::start()?;

    let start = Instant::now();
    let streams = (0..CONNECTIONS).map(|_| server.connect()).collect::<Outcome<Vec<_>>>()?;
    println!("{CONNECTIONS} connections made in {:.0?}", start.elapsed());

    let start = Instant::now();
    for _ in 0..ROUNDS {
        streams.iter().try_for_each(|mut stream| stream.write_all(REQUEST))?;
        streams.iter().try_for_each(|stream| expect_response(stream, GREETING))?;
    }
    let requests = CONNECTIONS * ROUNDS;
    let rate = requests as f64 / start.elapsed().as_secs_f64();
    println!("{requests} requests answered with no error, {rate:.0} a second");

    println!("the server's peak memory was {} kB", server.kilobytes("VmHWM")?);
    Ok(())
}
