//! The two source languages, and the layout that is common to both.

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    Axle,
    Beans,
}

impl Dialect {
    pub fn extension(self) -> &'static str {
        ["axle", "b"][self as usize]
    }
}

/// Indents `source` by the braces that start or end its lines, and removes empty lines.
pub fn indent_source(source: &str) -> String {
    let (mut indented, mut depth) = (String::new(), 0);
    for line in source.lines().map(str::trim).filter(|line| !line.is_empty()) {
        depth -= usize::from(line.starts_with('}'));
        indented.extend(["    ".repeat(depth).as_str(), line, "\n"]);
        depth += usize::from(line.ends_with('{'));
    }
    indented
}
