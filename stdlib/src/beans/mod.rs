//! The natives that only Beans' library needs.

mod bytes;
mod descriptor;
mod error_kind;
mod file;
mod poll;
mod socket;
mod text;

use hotframe_runtime::native::Native;

pub fn natives() -> Vec<Native> {
    [
        bytes::natives,
        descriptor::natives,
        error_kind::natives,
        file::natives,
        poll::natives,
        socket::natives,
        text::natives,
    ]
    .into_iter()
    .flat_map(|natives| natives())
    .collect()
}
