//! Lowers the checked program to the tree that both tiers execute.
//!
//! This is where the language's meaning is fixed: the order of evaluation, each retain and
//! release, the clean-ups on each way out of a scope, and the states of each frame. Small
//! functions are inlined on the way, where their arguments can be borrowed instead of counted.

mod append_heads;
mod body;
mod classes;
mod components;
mod crossing;
mod cycles;
mod facts;
mod fields;
mod fold;
mod layout;
mod lending;
mod liveness;
mod peephole;
mod pinning;
mod starts;
mod tables;
mod threading;
mod tidy;

use cranelift_entity::PrimaryMap;

use crate::diagnostic::Diagnostic;
use crate::library::Library;
use crate::limits::{MAX_LIVE_VALUES, MAX_RESULT_WORDS, MAX_STATES};
use crate::source::Span;
use crate::{mono, tree};
use classes::Hierarchy;
use crossing::Crossing;
use cycles::Cycles;
use facts::{CallGraph, Facts, Subject};
use fields::Fields;
use layout::Layouts;
use tables::Tables;

/// A function is past a limit that only lowering can measure.
const TOO_LARGE: &str = "E0900";

/// What the whole program shows, before any function is lowered.
struct Analysis<'a> {
    subject: Subject<'a>,
    calls: CallGraph,
    crossing: Crossing,
    fields: Fields,
    cycles: Cycles,
}

impl Analysis<'_> {
    fn facts(&self, callee: mono::Callee) -> &Facts {
        self.calls.of(self.subject, callee)
    }
}

/// What a program is lowered for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Run,
    /// Each activation of a user's `async fn` has a frame, and is entered by the loop.
    Trace,
    /// As for a trace, and the code marks which of the user's functions it is in.
    Profile,
    /// As for a run, but keeping the user's functions that are inlined at every call.
    Dump,
}

impl Purpose {
    pub fn is_observed(self) -> bool {
        matches!(self, Self::Trace | Self::Profile)
    }
}

pub fn lower(
    mut program: mono::Program,
    library: &Library,
    purpose: Purpose,
) -> Result<tree::Program, Diagnostic> {
    lending::lend_in_place(&mut program);
    append_heads::move_last_uses(&mut program);
    let program = &program;
    let (observed, profiled) = (purpose.is_observed(), purpose == Purpose::Profile);
    let (layouts, hierarchy) = (&Layouts::new(program), &Hierarchy::new(program));
    let subject = Subject { program, library, layouts, hierarchy, observed, profiled };
    let fields = Fields::new(subject);
    let analysis = Analysis {
        subject,
        calls: CallGraph::new(subject),
        crossing: Crossing::new(program, hierarchy),
        cycles: Cycles::new(subject, &fields),
        fields,
    };

    let mut tables = Tables::new(subject, &analysis.cycles, &analysis.crossing);
    let entry = tables.function(program.entry);
    for (id, function) in program.functions.iter() {
        if purpose == Purpose::Dump && !function.hidden {
            tables.function(id);
        }
    }
    let mut functions = PrimaryMap::new();
    while let Some(&source) = tables.wanted.get(functions.next_key()) {
        let mut function = body::lower(&analysis, &mut tables, source);
        function.site = tables.copied_for[functions.next_key()].unwrap_or(function.site);
        tidy::tidy(&mut function);
        function.blocks.values_mut().for_each(peephole::simplify);
        lay_out_within_limits(&mut function, program.functions[source].span)?;
        functions.push(function);
    }
    let statics = tables.class_shape(program.statics);
    let Tables { shapes, literals, sites, .. } = tables;
    let lowered = tree::Program { functions, shapes, literals, sites, entry, statics };
    debug_assert_eq!(lowered.verify(), Vec::<String>::new());
    Ok(lowered)
}

fn lay_out_within_limits(function: &mut tree::Function, span: Span) -> Result<(), Diagnostic> {
    let excess = if function.states.len() > MAX_STATES {
        format!("waits in more than {MAX_STATES} places")
    } else if function.results.len() > MAX_RESULT_WORDS {
        format!("gives back more than {MAX_RESULT_WORDS} numbers and references")
    } else if !liveness::lay_out_frame(function) {
        format!("keeps more than {MAX_LIVE_VALUES} values, all told, across its waits and loops")
    } else {
        return Ok(());
    };
    let message = format!("`{}` {excess}", function.name);
    Err(Diagnostic::new(TOO_LARGE, span, message).with_help("split it into several functions"))
}
