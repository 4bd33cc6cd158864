// What the `:` of an interpolation calls.

fn fixed(value: float, places: int) -> string {
    return if value == value { native.f64_fixed(value, places) } else { "nan" }
}

fn pad_left(text: string, width: int) -> string { return "{padding(text, width)}{text}" }
fn pad_right(text: string, width: int) -> string { return "{text}{padding(text, width)}" }

fn padding(text: string, width: int) -> string {
    return if width > text.len() { " ".repeat(width - text.len()) } else { "" }
}
