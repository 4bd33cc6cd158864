//! Host names to addresses, by the system's resolver.

use std::io::{self, ErrorKind};
use std::net::{IpAddr, SocketAddr, ToSocketAddrs};

use hotframe_runtime::heap::{NewResource, Str, Text};
use hotframe_runtime::native::Native;
use hotframe_runtime::{Context, natives};

use crate::failure::invalid;
use crate::job::Job;

pub fn natives() -> Vec<Native> {
    natives![lookup, lookup_count, lookup_host].into()
}

/// A job that finds a host's addresses.
fn lookup(_: &Context, host: Str, port: i64) -> NewResource<Job> {
    let host = String::from_utf8_lossy(&host).into_owned();
    match host.parse::<IpAddr>() {
        Ok(_) => Job::done(resolve(&host, port)),
        Err(_) => Job::new(move || resolve(&host, port)),
    }
}

/// IPv4 comes first. Blocks, unless the host is written as an address.
pub fn resolve(host: &str, port: i64) -> io::Result<Vec<SocketAddr>> {
    let port = u16::try_from(port).map_err(|_| invalid("a port lies between 0 and 65535"))?;
    let found = (host, port).to_socket_addrs();
    let mut addresses: Vec<_> =
        found.map_err(|error| io::Error::new(ErrorKind::NotFound, error.to_string()))?.collect();
    addresses.sort_by_key(SocketAddr::is_ipv6);
    Ok(addresses)
}

/// One of the addresses that a lookup found.
pub fn address(lookup: &Job, index: i32) -> io::Result<SocketAddr> {
    let found = lookup.result::<Vec<SocketAddr>>().and_then(|found| found.get(index as usize));
    found.copied().ok_or_else(|| invalid("the host has no address"))
}

fn lookup_count(_: &Context, lookup: &Job) -> i32 {
    lookup.result::<Vec<SocketAddr>>().map_or(0, |found| found.len() as i32)
}

/// An address without its port.
fn lookup_host(cx: &Context, lookup: &Job, index: i32) -> Text {
    address(lookup, index)
        .map_or(Text::EMPTY, |found| Text::new(cx, found.ip().to_string().as_bytes()))
}
