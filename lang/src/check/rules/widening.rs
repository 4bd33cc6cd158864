//! Which numbers convert without `as`.

use crate::number::Number;

/// Integers widen within one signedness, and `f32` widens to `f64`.
pub fn within_one_kind(from: Number, to: Number) -> bool {
    from.is_float() == to.is_float()
        && from.is_signed() == to.is_signed()
        && from.bits() <= to.bits()
}
