// out: 11
// out: 0
// out: 1 2 1
// out: <8>
// out: 42 method field 1
// out: 1 2
// out: 6 7 100
// out: 4
import std.io

class Button {
    on_press: fn(int) -> int
    label: fn() -> string = fn() -> string { return "field" }
    presses: int = 0

    fn init(on_press: fn(int) -> int) { self.on_press = on_press }
    fn label() -> string { return "method" }
    fn counter() -> fn() { return fn() { self.presses += 1 } }
}

fn double(n: int) -> int { return n * 2 }

fn counter() -> fn() -> int {
    var count: int = 0
    return fn() -> int {
        count += 1
        return count
    }
}

fn compose<A, B, C>(f: fn(A) -> B, g: fn(B) -> C) -> fn(A) -> C {
    return fn(a: A) -> C { return g(f(a)) }
}

fn logger() -> fn(int) -> int {
    let log: List<int> = []
    return fn(n: int) move(log) -> int {
        log.push(n)
        return log.len()
    }
}

fn main() {
    var bias: int = 1
    let add: fn(int) -> int = fn(x: int) -> int { return x + bias }
    bias = 10
    io.println(add(1))
    let reset: fn() = fn() { bias = 0 }
    reset()
    io.println(bias)
    let next: fn() -> int = counter()
    io.println("{next()} {next()} {counter()()}")
    io.println(compose(double, fn(n: int) -> string { return "<{n}>" })(4))
    let button: Button = new Button(double)
    let field: fn() -> string = button.label
    button.counter()()
    io.println("{button.on_press(21)} {button.label()} {field()} {button.presses}")
    let log: fn(int) -> int = logger()
    io.println("{log(5)} {log(6)}")
    var total: int = 5
    let own: send fn() -> int = fn() move(total) -> int {
        total += 1
        return total
    }
    total = 100
    io.println("{own()} {own()} {total}")
    let named: send fn(int) -> int = double
    io.println(named(2))
}
