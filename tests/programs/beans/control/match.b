// out: zero;unit;few;some;some;many;
// out: 0 12 5
// out: 6 true false
// out: 41
// out: yes
// out: two-ish
// out: tall 2
// out: 200
import std.io

enum Shape {
    dot
    circle(radius: float)
    rect(w: float, h: float)

    fn area() -> float {
        return match self {
            dot => 0,
            circle(r) => r * r * 3,
            rect(w: float, h: float) => w * h,
        }
    }
}

enum Expr {
    number(value: int)
    sum(left: Expr, right: Expr)
}

fn value(e: Expr) -> int {
    match e {
        number(number) => { return number }
        sum(a, b) => { return value(a) + value(b) }
    }
}

fn class_of(n: int) -> string {
    return match n {
        0 => "zero"
        -1 | 1 => "unit"
        2..5 => "few"
        3..=9 => "some"
        _ => "many"
    }
}

fn main() {
    for n: int in [0, -1, 4, 5, 9, 10] { io.print("{class_of(n)};") }
    io.println("")
    io.println("{Shape.dot.area()} {Shape.circle(2).area()} {Shape.rect(2, 2.5).area()}")
    let e: Expr = Expr.sum(Expr.number(1), Expr.sum(Expr.number(2), Expr.number(3)))
    io.println("{value(e)} {e == e} {e == Expr.number(6)}")
    io.println(1 + match "b" { "a" => 10, "b" | "c" => 20, _ => 30 } * if true { 2 } else { 3 })
    io.println(match 1 < 2 { true => "yes", false => "no" })
    io.println(match 2.5 { 1.0 => "one", 2.0..3.0 => "two-ish", _ => "other" })
    match Shape.rect(1, 2) {
        dot | circle(_) => io.println("round"),
        rect(_, h) => io.println("tall {h}"),
    }
    let n: u8 = match some(3) { some(_) => 200, none => panic("gone") }
    io.println(n)
}
