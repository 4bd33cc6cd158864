//! The standard libraries of hotframe: guest source, and the Rust natives under it.
//!
//! Natives know no dialect. They count in bytes, and never raise: guest code checks their
//! arguments, and asks `failure.rs` why one failed. Anything that waits or is generic is guest
//! source, so that it is compiled and inlined with the program.

mod beans;
mod code_points;
mod concurrent;
mod connecting;
mod failure;
mod file;
mod file_handle;
mod guest;
mod hash;
mod http;
mod job;
mod limits;
mod lookup;
mod number;
mod path;
mod process;
mod read_buffer;
mod socket;
mod string;
mod system;

use hotframe_runtime::native::Native;

pub use guest::{AXLE_MODULES, BEANS_MODULES, PUBLIC_AXLE_MODULES, axle_module, beans_module};

pub fn natives() -> impl Iterator<Item = Native> {
    [
        beans::natives,
        code_points::natives,
        concurrent::natives,
        failure::natives,
        file::natives,
        hash::natives,
        http::natives,
        job::natives,
        lookup::natives,
        number::natives,
        path::natives,
        process::natives,
        socket::natives,
        string::natives,
        system::natives,
    ]
    .into_iter()
    .flat_map(|natives| natives())
}
