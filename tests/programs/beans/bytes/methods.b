// out: 0 ff 0 fe
// out: 0 0 0
// out: 7 7 7 9 7 7 7 9
// out: 34 12 ff ff ff ff 7 80 128 4660 4294967295
// out: -2 -2
// out: 2 1 0 0 0 0 41 42 / 1 0
// out: n=-15;n=
// out: 16 n=-15;n=!
// out: 3421780262 0
// out: true false
// out: 0: 0 in 1
// out: 7f: 127 in 1
// out: 80 1: 128 in 2
// out: ac 2: 300 in 2
// out: ff ff ff ff ff ff ff ff ff 1: -1 in 10
import std.fmt
import std.io

fn show(bytes: Bytes) -> string {
    let values: List<string> = []
    for i: int in 0..bytes.len() { values.push(fmt.hex(bytes.get(i))) }
    return values.join(" ")
}

fn main() {
    let b: Bytes = new Bytes(3)
    b.set(1, 0x1ff)
    b.push(-2)
    b.reserve(100)
    io.println(show(b))
    b.resize(1)
    b.resize(3)
    io.println(show(b))
    b.fill(7)
    b.append(Bytes.filled(1, 9))
    b.append(b)
    io.println(show(b))
    b.put_u16(0, 0x1234)
    b.put_u32(2, -1)
    b.put_u8(7, 0x80)
    io.println("{show(b)} {b.get_u8(7)} {b.get_u16(0)} {b.get_u32(2)}")
    b.put_i64(0, -2)
    io.println("{b.get_i64(0)} {b.get_u64(0)}")
    b.put_u64(0, 258)
    b.copy_from(Bytes.from("AB"), 6)
    b.copy_from(b, 0)
    io.println("{show(b)} / {show(b.slice(1, 3))}")

    let text: Bytes = Bytes.from("n=")
    text.append_int_text(-15)
    text.append_string(";")
    text.append_range(text, 0, 2)
    io.println(text.to_string())
    text.append_i64(33)
    io.println("{text.len()} {text.to_string_until_nul()}")
    io.println("{Bytes.from("123456789").crc32(0, 9)} {text.crc32(2, 2)}")
    io.println("{Bytes.from("ab") == Bytes.from("ab")} {Bytes.from("ab") == Bytes.from("abc")}")

    for value: int in [0, 127, 128, 300, -1] {
        let coded: Bytes = new Bytes(0)
        coded.append_uvarint(value)
        io.println("{show(coded)}: {coded.get_uvarint(0)} in {Bytes.uvarint_size(value)}")
    }
}
