// out: 127.0.0.9:80 false true
// out: [::1]:80 true true
// out: 192.0.2.1:80 false false
// out: 127.0.0.1:8
// out: invalid invalid
// out: not_found
import std.io
import std.net

fn kind<T>(move outcome: Result<T>) -> string { return match outcome { ok(_) => "ok", err(e) => e.kind } }

fn main() {
    for host: string in ["127.0.0.9", "::1", "192.0.2.1"] {
        let address: net.Address = new net.Address(host, 80)
        io.println("{address.to_string()} {address.is_ipv6()} {address.is_loopback()}")
    }
    for found: net.Address in net.Address.resolve("127.0.0.1", 8).expect("resolve") { io.println(found.to_string()) }
    io.println("{kind(net.Address.resolve("", 8))} {kind(net.Address.resolve("::1", 70000))}")
    // A name with a zero byte in it is refused before any resolver is asked.
    io.println(kind(net.Address.resolve("no\0name", 8)))
}
