// refuse: no module 'std.http': this package is not supported
// refuse: no module 'std.async'
// refuse: 'decimal' is not supported
// refuse: 'to_decimal' is not supported
// refuse: 'RawPtr' is not supported
// refuse: SIMD types such as 'Simd4f32' are not supported
// refuse: 'size_of' is not supported
// refuse: 'Dir' is not supported
// refuse: has no function 'sqrt'
import std.http // E0102
import std.async // E0111
import std.math

fn main() {
    let price: decimal = 1 // E0206
    let raw: RawPtr<int> = 0 // E0206
    let lanes: Simd4f32 = 0 // E0206
    size_of(1) // E0206
    "1.5".to_decimal() // E0206
    Dir.list(".") // E0206
    math.sqrt(2.0) // E0200
    let task: Future<int> = 0 // E0200
}
