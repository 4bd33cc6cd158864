//! The process and its environment: full and closed streams, signals, and failing system calls.
#![cfg(target_os = "linux")]

mod children;
mod files;
mod fixture;
mod streams;
mod system_calls;
mod terminating_signals;
