// The methods of numbers.

extend i8, i16, i32, i64, u8, u16, u32, u64 {
    pub fn abs() -> Self { return if self < 0 { 0 - self } else { self } }
}

extend f32, f64 {
    pub fn abs() -> Self { return native.abs(self) }
    pub fn round() -> int { return native.f64_round(self as float) as int }
}

// IEEE 754's totalOrder, which sorts use: -nan < -inf < -0.0 < 0.0 < inf < nan.
fn precedes(a: f64, b: f64) -> bool { return to_ordered_bits(a) < to_ordered_bits(b) }

// A negative float's magnitude bits are inverted, so that the results compare as integers.
fn to_ordered_bits(value: f64) -> int {
    let bits: int = native.float_bits(value)
    return bits ^ ((bits >> 63) & 0x7fff_ffff_ffff_ffff)
}
