//! Every limit of the library, beside its reason.

use std::time::Duration;

/// The exact decimal form of the smallest `f64` has this many places, so more would all be zeroes.
pub const MAX_DECIMAL_PLACES: usize = 1074;

/// How often a notified waiter may find that a barging caller has taken its lock or permit. Barging
/// is faster, but a loop that releases and acquires again would otherwise always win.
pub const MAX_RETRIES: i64 = 2;

/// The most that one system call reads: enough to make its cost small beside the copying.
pub const READ_BYTES: usize = 64 << 10;

/// A line of a file. It stops a read of something that has no lines while memory is left.
pub const MAX_FILE_LINE_BYTES: usize = 256 << 20;

/// A line from a socket. Every peer can make a server hold this much.
pub const MAX_SOCKET_LINE_BYTES: usize = 16 << 20;

/// An HTTP body, a child's captured output, or one exact read. Each becomes a single string.
pub const MAX_WHOLE_BYTES: usize = 1 << 30;

/// Connections that wait to be accepted. The kernel lowers it to its own maximum.
pub const BACKLOG: i32 = 65_535;

/// A request that has no deadline of its own fails once the server has been silent for this long.
pub const HTTP_SILENCE: Duration = Duration::from_secs(300);

/// Idle HTTP connections kept for reuse, so that a fan-out to one host does not reconnect.
pub const HTTP_IDLE_CONNECTIONS: usize = 32;

/// The stack of a thread that only waits for a child, or drains its output.
pub const MINDER_STACK_BYTES: usize = 128 << 10;

/// A thread that finds a lock taken, or a channel full or empty, yields this often before it sleeps:
/// together, about the cost of being woken.
pub const YIELDS_BEFORE_BLOCKING: u32 = 16;

/// How long a thread leaves a full channel to another sender, in place of each of those yields.
pub const SENDER_NAP: Duration = Duration::from_micros(50);
