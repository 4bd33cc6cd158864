//! Times, as people read them.

use std::fmt;

use hotframe_runtime::clock::Nanos;

/// Shows three digits and a unit.
pub struct Brief(pub Nanos);

impl fmt::Display for Brief {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (scale, unit) = match self.0 {
            ..1000 => return write!(f, "{} ns", self.0),
            1000..999_500 => (1e3, "µs"),
            999_500..999_500_000 => (1e6, "ms"),
            _ => (1e9, "s"),
        };
        let value = self.0 as f64 / scale;
        let decimals = usize::from(value < 9.995) + usize::from(value < 99.95);
        write!(f, "{value:.decimals$} {unit}")
    }
}

#[cfg(test)]
mod tests {
    use super::Brief;

    #[test]
    fn rounding_up_moves_to_the_next_unit() {
        let shown =
            [999, 1000, 9_996, 999_499, 999_500, 3_600_000_000_000].map(|ns| Brief(ns).to_string());
        assert_eq!(shown, ["999 ns", "1.00 µs", "10.0 µs", "999 µs", "1.00 ms", "3600 s"]);
    }
}
