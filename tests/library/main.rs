//! The library against real files, pipes, children and loopback servers, in every tier mode.

mod beans;
mod collection_races;
mod crawler;
mod examples;
mod files;
mod http;
mod key_value;
mod log_analyser;
mod long_runs;
mod processes;
mod program;
mod servers;
mod sockets;
mod source_files;
