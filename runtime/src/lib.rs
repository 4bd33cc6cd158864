//! The heap, frames and scheduler that both tiers run on.
//!
//! The runtime knows no tree and no dialect. It sees a program as an [`Image`]: descriptors with
//! entry pointers, which it calls without asking which tier answers.

pub mod abi;
#[expect(unsafe_code, reason = "a lock")]
pub mod biased;
#[expect(unsafe_code, reason = "code runs between fork and exec")]
pub mod children;
pub mod clock;
mod collections;
mod context;
#[expect(unsafe_code, reason = "`std` cannot close a file and return the error")]
pub mod descriptor;
mod event_loop;
#[expect(unsafe_code, reason = "only its routine says what a frame's slots hold")]
mod frame;
#[expect(unsafe_code, reason = "a signal's handler interrupts anything")]
pub mod handlers;
pub mod heap;
mod image;
mod inbox;
pub mod limits;
#[expect(unsafe_code, reason = "it is threaded through frames")]
mod list;
pub mod membarrier;
pub mod memory;
#[expect(unsafe_code, reason = "a native takes bare words")]
pub mod native;
pub mod observe;
pub mod offload;
pub mod output;
pub mod poller;
pub mod report;
pub mod scheduler;
pub mod services;
#[expect(unsafe_code, reason = "a lock")]
pub mod spin;
pub mod stack;
pub mod sync;
#[expect(unsafe_code, reason = "a task passes from thread to thread")]
mod task;
#[expect(unsafe_code, reason = "any thread may settle one")]
mod ticket;
pub mod waiting;
mod workers;

pub use context::{Context, Settings, World};
pub use event_loop::ChainLock;
pub use frame::Frame;
pub use image::*;
pub use ticket::{Reason, Ticket, Waker};
