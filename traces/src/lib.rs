//! Scheduler traces and profiles.
//!
//! The runtime emits `tracing` spans and keeps counters, and knows no file format. This crate
//! turns the one into [traces](trace), and either into [profiles](profile).

#![forbid(unsafe_code)]

mod destination;
mod duration;
mod error;
mod event;
mod layer;
mod limits;
mod names;
pub mod profile;
mod subscriber;
pub mod trace;

pub use error::Error;
pub use names::Names;
