//! Whether the arms of a `match` cover every value, by Maranget's usefulness algorithm.

use super::Typer;
use crate::check::types::{Head, Ty, range_of};
use crate::check::{Checker, codes};
use crate::limits::{MAX_COVERAGE_DEPTH, MAX_COVERAGE_STEPS};
use crate::source::Span;

/// The values that a pattern matches.
pub enum Shape {
    Any,
    /// Integers or bools, both ends included.
    Range(i128, i128),
    /// A variant, a tuple as case 0, or null and not null as cases 0 and 1.
    Case(usize, Vec<Shape>),
    Either(Vec<Shape>),
    /// Some values out of too many to list.
    Opaque,
}

impl Shape {
    /// The integers or cases that it matches, if it looks no further than that.
    pub fn words(&self) -> Option<Vec<u64>> {
        match self {
            Self::Range(first, last) if first == last => Some(vec![*first as u64]),
            Self::Case(case, parts) if parts.iter().all(Self::is_any) => Some(vec![*case as u64]),
            Self::Either(all) => {
                Some(all.iter().map(Self::words).collect::<Option<Vec<_>>>()?.concat())
            }
            _ => None,
        }
    }

    fn is_any(&self) -> bool {
        matches!(self, Self::Any)
    }
}

/// One shape for each value that is still to be looked at, the next one last.
type Row<'s> = Vec<&'s Shape>;

/// A value for each column that no row matches, the next one last.
type Gap = Vec<String>;

struct TooComplex;

struct Search<'c, 'a> {
    cx: &'c mut Checker<'a>,
    steps: usize,
    depth: usize,
}

impl Typer<'_, '_> {
    pub(super) fn check_coverage(&mut self, shapes: Vec<&Shape>, ty: Ty, at: Span) {
        if self.cx.types.has_error(ty) {
            return;
        }
        let rows = shapes.into_iter().map(|shape| vec![shape]).collect();
        let (code, message) = match (Search { cx: self.cx, steps: 0, depth: 0 }).gap(rows, &[ty]) {
            Ok(None) => return,
            Ok(Some(gap)) => {
                (codes::NOT_EXHAUSTIVE, format!("this `match` does not cover `{}`", gap[0]))
            }
            Err(TooComplex) => (codes::PAST_LIMIT, "this `match` is too complex to check".into()),
        };
        self.cx.error(code, at, message);
        self.cx.help("add an arm for it, or end with `_ => ..`");
    }
}

impl Search<'_, '_> {
    fn gap(&mut self, rows: Vec<Row>, types: &[Ty]) -> Result<Option<Gap>, TooComplex> {
        if rows.iter().any(|row| row.iter().all(|shape| shape.is_any())) {
            return Ok(None);
        }
        let Some((&ty, rest)) = types.split_last().filter(|_| !rows.is_empty()) else {
            return Ok(Some(vec!["_".into(); types.len()]));
        };
        self.steps += rows.len() * types.len();
        if self.steps > MAX_COVERAGE_STEPS || self.depth == MAX_COVERAGE_DEPTH {
            return Err(TooComplex);
        }
        let mut split = Vec::new();
        for mut row in rows {
            let mut heads = Vec::from_iter(row.pop());
            while let Some(head) = heads.pop() {
                match head {
                    Shape::Either(all) => heads.extend(all),
                    _ => split.push((head, row.clone())),
                }
            }
        }
        self.depth += 1;
        let gap = if split.iter().any(|(head, _)| matches!(head, Shape::Case(..))) {
            self.gap_in_cases(&split, ty, rest)
        } else {
            self.gap_in_ranges(&split, ty, rest)
        };
        self.depth -= 1;
        gap
    }

    fn gap_in_cases(
        &mut self,
        rows: &[(&Shape, Row)],
        ty: Ty,
        rest: &[Ty],
    ) -> Result<Option<Gap>, TooComplex> {
        let cases = self.cx.cases(ty);
        let mut by_case: Vec<Vec<Row>> = vec![Vec::new(); cases.len()];
        for (head, row) in rows {
            match head {
                Shape::Case(case, parts) => {
                    by_case[*case].push(row.iter().copied().chain(parts.iter().rev()).collect())
                }
                Shape::Any => by_case.iter_mut().zip(&cases).for_each(|(rows, parts)| {
                    rows.push(
                        row.iter().copied().chain(parts.iter().map(|_| &Shape::Any)).collect(),
                    );
                }),
                _ => {}
            }
        }
        for (case, (rows, parts)) in by_case.into_iter().zip(cases).enumerate() {
            let types: Vec<_> = rest.iter().chain(parts.iter().rev()).copied().collect();
            if let Some(mut gap) = self.gap(rows, &types)? {
                let parts: Vec<_> = gap.drain(rest.len()..).rev().collect();
                gap.push(self.show_case(ty, case, parts.join(", ")));
                return Ok(Some(gap));
            }
        }
        Ok(None)
    }

    fn show_case(&self, ty: Ty, case: usize, parts: String) -> String {
        match (self.cx.types.head(ty), self.cx.variants_of(ty).get(case)) {
            (Head::Named(def), Some(variant)) => {
                let (owner, name) = (&self.cx.type_defs[def].decl.name.text, &variant.name.text);
                let name = if self.cx.rules.has_outcomes {
                    name.to_string()
                } else {
                    format!("{owner}::{name}")
                };
                if parts.is_empty() { name } else { format!("{name}({parts})") }
            }
            (Head::Nullable, _) if case == 0 => "null".into(),
            (Head::Nullable, _) => parts,
            _ => format!("({parts})"),
        }
    }

    /// Tries one value from each stretch in which no range starts or ends.
    fn gap_in_ranges(
        &mut self,
        rows: &[(&Shape, Row)],
        ty: Ty,
        rest: &[Ty],
    ) -> Result<Option<Gap>, TooComplex> {
        let (least, greatest) = ty.integer().map_or((0, 1), range_of);
        let ends = rows.iter().flat_map(|(head, _)| match head {
            Shape::Range(first, last) => vec![Some(*first), Some(last + 1)],
            _ => Vec::new(),
        });
        let mut values: Vec<_> = ends.filter(|&end| end <= Some(greatest)).collect();
        // `None` is any value, for a column that no range tests.
        values.push((!values.is_empty() || ty == Ty::BOOL).then_some(least));
        values.sort_unstable();
        values.dedup();
        for value in values {
            self.steps += rows.len();
            let matching = rows.iter().filter(|(head, _)| match head {
                Shape::Range(first, last) => value.is_some_and(|it| (*first..=*last).contains(&it)),
                _ => head.is_any(),
            });
            if let Some(mut gap) = self.gap(matching.map(|(_, row)| row.clone()).collect(), rest)? {
                gap.push(match value {
                    Some(value) if ty == Ty::BOOL => (value == 1).to_string(),
                    Some(value) => value.to_string(),
                    None => "_".into(),
                });
                return Ok(Some(gap));
            }
        }
        Ok(None)
    }
}
