pub fn clamp(value: int, least: int, most: int) -> int {
    return if value < least { least } else if value > most { most } else { value }
}

pub fn gcd(a: int, b: int) -> int { return if b == 0 { a.abs() } else { gcd(b, a % b) } }
