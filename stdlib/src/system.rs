//! The process itself: its output, clocks, arguments and environment.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;

use hotframe_runtime::heap::{Str, Text};
use hotframe_runtime::native::Native;
use hotframe_runtime::{Context, natives, output};

use crate::failure::record;

pub fn natives() -> Vec<Native> {
    natives![
        print,
        eprint,
        exit,
        monotonic_nanos,
        wall_nanos,
        argument_count,
        argument,
        variable,
        cpu_count,
    ]
    .into()
}

pub fn os_text(text: &[u8]) -> &OsStr {
    OsStr::from_bytes(text)
}

fn print(_: &Context, text: Str, end: Str) {
    output::print(&[&text, &end]);
}

fn eprint(_: &Context, text: Str, end: Str) {
    output::eprint_or_exit(&[&text, &end]);
}

fn exit(_: &Context, status: i64) {
    output::exit(status as i32);
}

fn monotonic_nanos(cx: &Context) -> i64 {
    cx.world.clock.read() as i64
}

fn wall_nanos(cx: &Context) -> i64 {
    cx.world.clock.read_wall().as_nanos() as i64
}

/// Counts the program's own path.
fn argument_count(cx: &Context) -> i32 {
    cx.world.settings.arguments.len() as i32
}

fn argument(cx: &Context, index: i64) -> Text {
    let argument = cx.world.settings.arguments.get(index as usize);
    argument.map_or(Text::EMPTY, |argument| Text::new(cx, argument.as_bytes()))
}

/// Fails if the environment has no such variable.
fn variable(cx: &Context, name: Str) -> Text {
    let value = std::env::var_os(os_text(&name));
    record(value.ok_or(std::io::ErrorKind::NotFound.into()))
        .map_or(Text::EMPTY, |value| Text::new(cx, value.as_bytes()))
}

fn cpu_count(_: &Context) -> i32 {
    std::thread::available_parallelism().map_or(1, |count| count.get() as i32)
}
