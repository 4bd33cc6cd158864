import library.format
import std.math

pub fn pad_left(text: string, width: int) -> string { return format.pad_left(text, width) }
pub fn pad_right(text: string, width: int) -> string { return format.pad_right(text, width) }
pub fn float(value: f64, places: int) -> string { return format.fixed(value, math.clamp(places, 0, 100)) }
pub fn hex(value: int) -> string { return native.hex_text(value) }
pub fn binary(value: int) -> string { return native.binary_text(value) }

pub fn group_digits(value: int, separator: string) -> string {
    if -1000 < value && value < 1000 { return "{value}" }
    let group: string = "{1000 + (value % 1000).abs()}"
    return "{group_digits(value / 1000, separator)}{separator}{group.last(3)}"
}
