//! The copy that a copy-on-write array makes before a write.

use super::Object;
use crate::native::{AnyObject, Native};
use crate::{Context, natives};

/// The natives that lowering calls by name.
pub(crate) fn natives() -> [Native; 1] {
    natives![copy_value_array]
}

/// Returns null if memory is exhausted.
fn copy_value_array(cx: &Context, array: AnyObject) -> u64 {
    let array = array.0;
    let Some(copy) = Object::array(cx, array.shape(), array.length()) else { return 0 };
    let byte_count = array.length() * array.shape().bytes as usize;
    // SAFETY: both arrays have `byte_count` bytes of elements. Lowering writes to a value array only
    // through its sole reference, and the caller has exclusive access to a place that holds one.
    unsafe { array.payload().copy_to_nonoverlapping(copy.payload(), byte_count) };
    copy.for_each_child(Object::retain);
    copy.word()
}
