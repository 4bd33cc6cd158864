//! The last failure, as the `kind` of an `Error`.

use std::io::{self, ErrorKind};

use hotframe_runtime::heap::Text;
use hotframe_runtime::native::Native;
use hotframe_runtime::{Context, natives};

use crate::failure::{self, Closed};

pub fn natives() -> Vec<Native> {
    natives![file_error_kind, socket_error_kind].into()
}

fn file_error_kind(cx: &Context) -> Text {
    last_kind(cx, of_file)
}

fn socket_error_kind(cx: &Context) -> Text {
    last_kind(cx, of_socket)
}

fn last_kind(cx: &Context, kind: fn(&io::Error) -> &'static str) -> Text {
    Text::new(cx, failure::last(kind).unwrap_or_default().as_bytes())
}

fn of_file(error: &io::Error) -> &'static str {
    match error.kind() {
        ErrorKind::AlreadyExists => "exists",
        ErrorKind::IsADirectory => "is_dir",
        ErrorKind::NotADirectory => "not_dir",
        ErrorKind::DirectoryNotEmpty => "not_empty",
        _ => of_either(error),
    }
}

fn of_socket(error: &io::Error) -> &'static str {
    match error.kind() {
        ErrorKind::ConnectionRefused => "refused",
        ErrorKind::AddrInUse => "in_use",
        ErrorKind::TimedOut | ErrorKind::WouldBlock => "timeout",
        ErrorKind::ConnectionReset | ErrorKind::ConnectionAborted | ErrorKind::BrokenPipe => {
            "reset"
        }
        ErrorKind::HostUnreachable | ErrorKind::NetworkUnreachable => "unreachable",
        ErrorKind::UnexpectedEof => "eof",
        ErrorKind::InvalidInput if error.raw_os_error().is_none() => "invalid",
        _ => of_either(error),
    }
}

fn of_either(error: &io::Error) -> &'static str {
    match error.kind() {
        ErrorKind::NotFound => "not_found",
        ErrorKind::PermissionDenied => "permission",
        _ if error.get_ref().is_some_and(|cause| cause.is::<Closed>()) => "closed",
        _ => "io",
    }
}

#[cfg(test)]
mod tests {
    use rustix::io::Errno;

    use super::*;

    /// Only some file systems give the first, and loopback gives none of the others.
    #[test]
    fn failures_that_no_test_program_can_bring_about() {
        assert_eq!(of_file(&Errno::EXIST.into()), "exists");
        assert_eq!(of_socket(&Errno::HOSTUNREACH.into()), "unreachable");
        assert_eq!(of_socket(&Errno::NETUNREACH.into()), "unreachable");
        assert_eq!(of_socket(&Errno::PERM.into()), "permission");
    }
}
