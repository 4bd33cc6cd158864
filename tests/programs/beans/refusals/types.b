// refuse: expected 'int', found 'u8'
// refuse: 256 does not fit 'u8'
// refuse: can't put a main.Lamp inside a string yet
// refuse: can't put a main.Size inside a string yet
// refuse: can't put a Map<string, int> inside a string yet
// refuse: can't put a [int; 1] inside a string yet
// refuse: can't put a Bytes inside a string yet
// refuse: can't put a fn(u8, float) inside a string yet
// refuse: can't put a Result<int> inside a string yet
// refuse: can't put a List<main.Lamp> inside a string yet
// refuse: 'main.Lamp' does not meet the bound 'Order'
// refuse: does not cover 'dim(_)'
import std.io

class Lamp {}
struct Size { w: int }
enum Light { off, dim(level: int) }

fn top<T implements Order>(value: T) {}
fn unbounded<T>(a: T, b: T) -> bool { return a < b } // E0303

fn numbers(small: u8, ratio: float) {
    let a: int = small // E0300
    let b: u8 = 256 // E0304
    let c: i8 = -129 // E0304
    let d: int = 1.5 // E0300
    io.println(9223372036854775808) // E0304
    io.println(2 * ratio) // E0300
    io.println(small << a) // E0300
    io.println(true as int) // E0303
    io.println(Light.off < Light.off) // E0303
    io.println("{small:.2}") // E0303
    let e: [int; 2] = [1, 2, 3] // E0300
    let f: [int; 4097] = [] // E0304
    let g: [string; 1] = ["a"] // E0203
}

fn printing(lamp: Lamp, size: Size, ages: Map<string, int>, row: [int; 1], parsed: Result<int>) {
    io.println("{lamp}") // E0309
    io.println("{size}") // E0309
    io.println("{ages}") // E0309
    io.println("{row}") // E0309
    io.println("{new Bytes(0)}") // E0309
    io.println("{numbers}") // E0309
    io.println("{parsed}") // E0309
    io.println([lamp]) // E0309
    [lamp].join(",") // E0309
}

fn bounds(lamp: Lamp) {
    top(lamp) // E0305
    [lamp].sort() // E0305
    let a: Map<fn(), int> = {} // E0305 E0305
    let b: Map<Bytes, int> = {} // E0305
    lamp as? Lamp // E0303
}

fn matches(light: Light, n: int) {
    match light { off => {} } // E0404
    match n { 0 => {} } // E0404
    match light { bright => {}, dim => {} } // E0204 E0405
    let twice: int = 1
    let twice: int = 2 // E0201
}
