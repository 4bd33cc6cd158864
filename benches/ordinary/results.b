// Chains of Option and Result, by combinators and by `?`. Usage: results.b ORDERS
import std.io
import std.os

enum Refusal { unknown, too_dear }

fn price_of(item: int) -> Option<int> {
    if item % 11 == 0 { return none }
    return some(item % 1000)
}

fn discount_on(item: int) -> Option<int> {
    return price_of(item + 1)
        .filter(fn(price: int) -> bool { return price > 100 })
        .map(fn(price: int) -> int { return price / 10 })
}

fn quote(item: int) -> Result<int, Refusal> {
    return match price_of(item) {
        some(price) => ok(price * 2 - discount_on(item).or(0))
        none => err(Refusal.unknown)
    }
}

fn approve(amount: int) -> Result<int, Refusal> {
    if amount > 1800 { return err(Refusal.too_dear) }
    return ok(amount + 5)
}

fn bill(order: int) -> Result<int, Refusal> {
    let first: int = quote(order).and_then(approve)?
    let second: int = approve(quote(order + 3)?)?
    return ok(first + second)
}

fn main() {
    var takings: int = 0
    var unknown: int = 0
    for order: int in 0..os.args()[0].to_int().expect("ORDERS") {
        match bill(order) {
            ok(amount) => { takings += amount }
            err(refusal) => {
                if refusal == Refusal.unknown { unknown += 1 }
            }
        }
    }
    io.println("{takings} {unknown}")
}
