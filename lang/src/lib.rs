//! From source text to the one tree that both tiers execute.
//!
//! ```text
//! text --syntax--> syntax tree --check--> mono::Program --lower--> tree::Program
//! ```

#![forbid(unsafe_code)]

mod check;
pub mod diagnostic;
pub mod library;
pub mod limits;
pub mod load;
pub mod lower;
pub mod mono;
pub mod number;
pub mod source;
pub mod syntax;
pub mod tree;

pub use check::{CODES, check, check_library, elaborate};
