//! The flame graph: chains of awaits, as wide as their time running.

use std::io::{self, Write};

use inferno::flamegraph;

use super::report::Report;
use crate::names::printable;

/// In a folded stack a semicolon parts the names, a blank line or one that opens with `#` is
/// skipped, and a number before the count is a second count.
fn folded(name: &str) -> String {
    let name = printable(name).replace(';', "\u{fffd}");
    let last_word = name.split_whitespace().next_back();
    let is_misread = name.trim_start().starts_with('#')
        || last_word.is_none_or(|word| word.chars().all(|c| c.is_ascii_digit() || c == '.'));
    if is_misread { format!("'{name}'") } else { name }
}

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let mut paths = vec![String::new()];
    let mut lines = Vec::new();
    for stack in &report.stacks[1..] {
        let separator = if stack.outer == 0 { "" } else { ";" };
        let path = format!("{}{separator}{}", paths[stack.outer], folded(&stack.name));
        lines.push(format!("{path} {}", stack.run_ns.max(1)));
        paths.push(path);
    }
    if lines.is_empty() {
        lines.push("(nothing ran) 1".into());
    }
    let mut options = flamegraph::Options::default();
    options.title = format!("Time running in {}", printable(&report.program));
    options.count_name = "ns".into();
    options.deterministic = true;
    flamegraph::from_lines(&mut options, lines.iter().map(String::as_str), out)
}
