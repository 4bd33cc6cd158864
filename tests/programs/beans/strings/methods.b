// out: 12 false true true false
// out: true true false
// out: [hell] [hello, world] [] [rld] [hello, world] []
// out: world 104 195 ababab []
// out: some(4) some(8) none some(0) some(12)
// out: [a b] [a ] [  a]
// out: éA-Z Éa-z
// out: a::b::c abc ba
// out: [, a, , b, ] [ab] 1 [a, b]
// out: [a, , b] [a, b] 0 1
// out: [a, é, €, 😀] 4 1
// out: 2 2
// out: 4 8 -1 -1
// out: true false true
// out: -42 7
import std.io

fn main() {
    let s: string = "hello, world"
    io.println("{s.len()} {s.is_empty()} {"".is_empty()} {s.contains("o, w")} {s.contains("x")}")
    io.println("{s.starts_with("hell")} {s.ends_with("world")} {"d".ends_with("world")}")
    io.println("[{s.first(4)}] [{s.first(99)}] [{s.first(-1)}] [{s.last(3)}] [{s.last(99)}] [{s.last(-1)}]")
    io.println("{s.slice(7, 12)} {s.byte_at(0)} {"é".byte_at(0)} {"ab".repeat(3)} [{"ab".repeat(0)}]")
    io.println("{s.find("o")} {s.rfind("o")} {s.find("z")} {s.find("")} {s.rfind("")}")
    io.println("[{" \t a b\r\n".trim()}] [{"  a ".trim_start()}] [{"  a ".trim_end()}]")
    io.println("{"éa-Z".to_upper()} {"ÉA-z".to_lower()}")
    io.println("{"a.b.c".replace(".", "::")} {"abc".replace("", "x")} {"aaa".replace("aa", "b")}")
    io.println("{",a,,b,".split(",")} {"ab".split("")} {"".split(",").len()} {"a--b".split("--")}")
    io.println("{"a\n\nb\n".lines()} {"a\nb".lines()} {"".lines().len()} {"\n".lines().len()}")
    io.println("{"aé€😀".chars()} {"aé€😀".count_chars(0, 10)} {"aé€".count_chars(1, 3)}")
    let broken: string = "€".first(2)
    io.println("{broken.chars().len()} {broken.count_chars(0, 2)}")
    io.println("{s.find_byte(111, 0)} {s.find_byte(111, 5)} {s.find_byte(111, 9)} {s.find_byte(367, 0)}")
    io.println("{s.range_equals(0, 5, "hello")} {s.range_equals(0, 4, "hello")} {s.range_equals(3, 3, "")}")
    io.println("{"x-42y".parse_int_range_or(1, 4, 0)} {"x-42y".parse_int_range_or(0, 4, 7)}")
}
