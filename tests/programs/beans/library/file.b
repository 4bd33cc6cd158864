// out: false not_found not_found io
// out: 10 10 10 true
// out: 2 234 89 5
// out: 2 6 6789 []
// out: true io true
// out: closed closed closed
// out: 4
// out: 0ab3! io
// out: true false 5
// out: true not_found not_found
import std.io

fn kind<T>(move outcome: Result<T>) -> string { return match outcome { ok(_) => "ok", err(e) => e.kind } }

fn text(move read: Result<Bytes>) -> string { return match read { ok(bytes) => bytes.to_string(), err(e) => e.kind } }

fn main() {
    io.println("{File.exists("log")} {kind(File.open("log", "r"))} {kind(File.open("log", "rw"))} {kind(File.open("log", "w"))}")
    let file: File = File.open("log", "create").expect("create")
    io.println("{file.write(Bytes.from("0123456789")).or(-1)} {file.tell()} {file.size().or(-1)} {file.sync().or(false)}")
    io.println("{file.seek(2)} {text(file.read(3))} {text(file.read_at(8, 100))} {file.tell()}")
    io.println("{file.write_at(1, Bytes.from("ab")).or(-1)} {file.seek_from_end(4)} {text(file.read(1000000000000))} [{text(file.read(1))}]")
    io.println("{file.truncate(4).or(false)} {text(file.read(-1))} {file.close().or(false)}")
    io.println("{kind(file.close())} {text(file.read(1))} {kind(file.size())}")

    io.println(File.open("log", "create").expect("again").size().or(-1))
    File.open("log", "append").expect("append").write(Bytes.from("!"))
    let reader: File = File.open("log", "r").expect("read")
    io.println("{text(reader.read(9))} {kind(reader.write(Bytes.from("x")))}")
    io.println("{File.rename("log", "old").or(false)} {File.exists("log")} {File.size("old").or(-1)}")
    io.println("{File.remove("old").or(false)} {kind(File.remove("old"))} {kind(File.size("old"))}")
}
