// The sieve of Eratosthenes. Usage: sieve.b LIMIT ROUNDS
import std.io
import std.os

fn count_primes(limit: int) -> int {
    let composite: Bytes = new Bytes(limit + 1)
    var primes: int = 0
    for n: int in 2..=limit {
        if composite.get(n) == 0 {
            primes += 1
            var multiple: int = n * n
            for multiple <= limit {
                composite.set(multiple, 1)
                multiple += n
            }
        }
    }
    return primes
}

fn main() {
    let limit: int = os.args()[0].to_int().expect("LIMIT")
    let rounds: int = os.args()[1].to_int().expect("ROUNDS")
    var total: int = 0
    for round: int in 0..rounds {
        total += count_primes(limit + round)
    }
    io.println(total)
}
