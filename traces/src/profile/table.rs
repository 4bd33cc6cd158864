//! The profile as a terminal shows it.

use std::cmp::Reverse;
use std::fmt::{self, Display, Formatter};

use super::report::{AwaitSite, Report, Row, SlowStep};
use crate::duration::Brief;
use crate::limits::{MAX_FUNCTIONS_SHOWN, MAX_SITES_SHOWN};
use crate::names::printable;

pub struct Table<'a>(pub &'a Report);

/// A heading that starts with `>` is aligned to the right.
const FUNCTION_HEADINGS: [&str; 10] = [
    "function",
    ">instances",
    ">resumes",
    ">interp",
    ">jit",
    ">running",
    ">longest",
    ">frame",
    ">compiled",
    "waiting",
];
const SITE_HEADINGS: [&str; 5] = ["await site", "in", "for", ">waits", ">waited"];

impl Display for Table<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let Report { program, duration_ns, functions, await_sites, slow_steps, .. } = self.0;
        writeln!(f, "\nprofile of {}, {} in all", printable(program), Brief(*duration_ns))?;
        grid(f, FUNCTION_HEADINGS, functions.iter().map(function_cells), MAX_FUNCTIONS_SHOWN)?;
        grid(f, SITE_HEADINGS, await_sites.iter().map(site_cells), MAX_SITES_SHOWN)?;
        if !slow_steps.is_empty() {
            writeln!(f)?;
        }
        slow_steps.iter().try_for_each(|step| writeln!(f, "{}", printable(&warning(step))))?;
        match self.0.slow_step_count - slow_steps.len() as u64 {
            0 => Ok(()),
            more => writeln!(f, "warning: {more} more steps were slow, but less so"),
        }
    }
}

fn function_cells(row: &Row) -> [String; 10] {
    let if_coroutine = |text: String| if row.instances == 0 { "-".into() } else { text };
    let [instances, resumes, interp, jit] =
        [row.instances, row.resumes, row.resumes_interp, row.resumes_jit]
            .map(|count| if_coroutine(count.to_string()));
    let mut waits: Vec<_> = row.wait_ns_by_reason.iter().collect();
    waits.sort_by_key(|&(_, time)| Reverse(time));
    let waits: Vec<_> =
        waits.iter().map(|&(why, &time)| format!("{why} {}", Brief(time))).collect();
    [
        row.name.clone(),
        instances,
        resumes,
        interp,
        jit,
        Brief(row.run_ns).to_string(),
        if_coroutine(Brief(row.longest_step_ns).to_string()),
        if row.frame_bytes == 0 { "-".into() } else { format!("{} B", row.frame_bytes) },
        row.compiled.map_or("-".into(), |compiled| format!("at {}", Brief(compiled.t))),
        waits.join(", "),
    ]
}

fn site_cells(site: &AwaitSite) -> [String; 5] {
    let AwaitSite { name, at, reason, count, wait_ns } = site;
    [at as &dyn Display, name, reason, count, &Brief(*wait_ns)].map(ToString::to_string)
}

fn warning(SlowStep { name, t, ns, from, to }: &SlowStep) -> String {
    let (from, to) = (from.as_deref().unwrap_or("its start"), to.as_deref().unwrap_or("its end"));
    format!(
        "warning: {name} held its loop for {} at {}, from {from} to {to}",
        Brief(*ns),
        Brief(*t)
    )
}

fn grid<const N: usize>(
    f: &mut Formatter,
    headings: [&str; N],
    rows: impl ExactSizeIterator<Item = [String; N]>,
    limit: usize,
) -> fmt::Result {
    let count = rows.len();
    if count == 0 {
        return Ok(());
    }
    let titles = headings.map(|heading| heading.trim_start_matches('>').to_owned());
    let rows: Vec<_> = [titles].into_iter().chain(rows.take(limit)).collect();
    let width_of = |column: usize| rows.iter().map(|row| row[column].chars().count()).max();
    let widths: [usize; N] = std::array::from_fn(|column| width_of(column).unwrap_or(0));
    writeln!(f)?;
    for row in &rows {
        let cells = row.iter().zip(headings).zip(widths).map(|((cell, heading), width)| {
            let padding = " ".repeat(width - cell.chars().count());
            if heading.starts_with('>') { padding + cell } else { cell.clone() + &padding }
        });
        writeln!(f, "{}", printable(cells.collect::<Vec<_>>().join("  ").trim_end()))?;
    }
    match count.saturating_sub(limit) {
        0 => Ok(()),
        more => writeln!(f, "and {more} more, which --json and --html list"),
    }
}
