// refuse: `size_of` and `align_of` are not supported
fn main() {
    let bytes: int = size_of([u8; 4]) // E0102
}
