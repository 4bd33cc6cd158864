// out: 3 4 one+two
// out: 1 2
// out: 3
// out: 7 7 one+two
// out: is_dir not_found one+two
// out: is_dir not_dir
// out: absent: No such file or directory
import std.fs
import std.io

fn kind<T>(move outcome: Result<T>) -> string { return match outcome { ok(_) => "ok", err(e) => e.kind } }

fn main() {
    io.println("{fs.write("a", "one").or(-1)} {fs.append("a", "+two").or(-1)} {fs.read("a").or("")}")
    io.println("{fs.write_bytes("b", Bytes.from("x")).or(-1)} {fs.append_bytes("b", new Bytes(2)).or(-1)}")
    io.println(fs.read_bytes("b").expect("read").len())
    io.println("{fs.copy("a", "b").or(-1)} {fs.copy("b", "./b").or(-1)} {fs.read("b").or("")}")
    io.println("{kind(fs.copy(".", "b"))} {kind(fs.copy("absent", "b"))} {fs.read("b").or("")}")
    io.println("{kind(fs.read("."))} {kind(fs.write("a/inner", ""))}")
    io.println(fs.read("absent").recover(fn(e: Error) -> string { return e.msg }))
}
