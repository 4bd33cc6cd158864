//! `hotframe trace` and `hotframe profile`, as a user runs them.

mod endings;
mod events;
mod perfetto;
mod profiles;
mod scratch;
mod trace;
mod transparency;
