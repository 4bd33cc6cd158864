//! What the generators of random programs share: dialects, settings, the seed loop and the process
//! runner.

mod dialect;
mod process;
mod seeds;

pub use dialect::{Dialect, indent_source};
pub use process::{PANIC_STATUS, Run};
pub use seeds::try_seeds;

/// Parses the environment variable `name`, if it is set.
pub fn get_setting<T: std::str::FromStr>(name: &str) -> Option<T> {
    let text = std::env::var(name).ok()?;
    Some(text.parse().unwrap_or_else(|_| panic!("invalid value `{text}` for {name}")))
}
