//! Lowers one function, with whatever is inlined into it.

mod append;
mod calls;
mod cleanup;
mod concat;
mod control;
mod data;
mod emit;
mod expr;
mod locking;
mod observing;
mod places;
mod value;
mod value_arrays;
mod waits;

use std::collections::VecDeque;
use std::rc::Rc;

use cranelift_entity::{EntitySet, PrimaryMap};
use rustc_hash::FxHashMap;

use super::layout::{Layouts, Leaf};
use super::tables::{Summary, Tables};
use super::{Analysis, fold, starts};
use crate::mono::{self, Callee, ParamMode, TypeId};
use crate::number::Number;
use crate::tree::{self, BOOL, BlockId, Exit, Expr, LocalId, REFERENCE, SiteId, StateKind};
use append::DeferredAppend;
use cleanup::{Cleanup, Destination};
use locking::ObjectLock;
use places::Place;
use value::{Hold, Value};

/// Control does not come out of the expression that was being lowered.
struct Diverged;
type Flow<T> = Result<T, Diverged>;

struct Body<'a, 't> {
    analysis: &'a Analysis<'a>,
    layouts: &'a Layouts,
    tables: &'t mut Tables<'a>,
    function: tree::Function,
    /// The block being filled.
    block: BlockId,
    /// Whether new blocks are on a rare path.
    cold: bool,
    /// How many loops that block is in.
    open_loops: u32,
    /// The locals that are assigned more than once in their scope.
    variables: EntitySet<LocalId>,
    /// Holds the exception on its way from a raise to a handler.
    exception: LocalId,
    /// What must happen on the way out of the scopes that are open, innermost last.
    cleanups: Vec<Cleanup<'a>>,
    /// Whether the clean-ups may include some that go ahead of the others, and have yet to run.
    has_first_defers: bool,
    destinations: Vec<Destination>,
    /// The function's own activation, then one for each inlined call so far.
    activations: Vec<Activation>,
    activation: usize,
    /// The places of the assignments being lowered, innermost last.
    assigning: Vec<Place>,
    /// The concatenations that leave their last step to an enclosing assignment.
    deferred_appends: Vec<DeferredAppend<'a>>,
    /// The lock that the code being emitted may hold.
    held_lock: Option<ObjectLock>,
    /// The last few instances that have been made, whose class is thus known.
    made: VecDeque<(Expr, mono::ClassId)>,
    /// How deep this call is in its recursion.
    depth: Option<LocalId>,
    /// Whether an `async fn` is on the caller's chain.
    async_flag: Option<LocalId>,
    /// The blocks that may register a coroutine.
    registering: EntitySet<BlockId>,
    /// The declaration of the function that a profile charges this code to.
    marked: SiteId,
}

/// One copy of a source function's body.
struct Activation {
    function: mono::FunctionId,
    summary: Rc<Summary>,
    inlined_at: Option<SiteId>,
    /// It, or something that it is inlined into, is the user's code.
    is_visible: bool,
    /// It, or something that it is inlined into, is an `async fn`.
    is_in_async_fn: bool,
    /// How many times its recursion has been unrolled to reach it.
    unrolled: u32,
    bindings: FxHashMap<mono::LocalId, Value>,
    /// Indices of destinations.
    labels: FxHashMap<mono::Label, usize>,
    returns_to: usize,
}

pub fn lower<'a>(
    analysis: &'a Analysis<'a>,
    tables: &mut Tables<'a>,
    id: mono::FunctionId,
) -> tree::Function {
    let source = &analysis.subject.program.functions[id];
    let summary = tables.summary(id);
    let name = (!source.hidden).then(|| source.name.as_str().into());
    let site = tree::Site { span: source.span, function: name, inlined_at: None };
    let entry = BlockId::from_u32(0);
    let function = tree::Function {
        name: source.name.clone(),
        site: tables.sites.push(site),
        is_async: source.is_async,
        hidden: source.hidden,
        params: 0,
        locals: PrimaryMap::new(),
        results: Vec::new(),
        result_references: Vec::new(),
        blocks: PrimaryMap::new(),
        entry,
        states: PrimaryMap::new(),
        frame_slots: 0,
        loops: PrimaryMap::new(),
    };
    let mut body = Body {
        analysis,
        layouts: analysis.subject.layouts,
        tables,
        marked: function.site,
        function,
        block: entry,
        cold: false,
        open_loops: 0,
        variables: EntitySet::new(),
        exception: LocalId::from_u32(0),
        cleanups: Vec::new(),
        has_first_defers: false,
        destinations: Vec::new(),
        activations: vec![Activation::new(id, summary, None, !source.hidden)],
        activation: 0,
        assigning: Vec::new(),
        deferred_appends: Vec::new(),
        held_lock: None,
        made: VecDeque::new(),
        depth: None,
        async_flag: None,
        registering: EntitySet::new(),
    };
    body.new_block();
    body.whole_function(id);
    body.stand_for_plain_main(id);
    starts::elide_needless_starts(&mut body.function, &body.registering);
    body.function
}

impl Activation {
    fn new(
        function: mono::FunctionId,
        summary: Rc<Summary>,
        inlined_at: Option<SiteId>,
        is_visible: bool,
    ) -> Self {
        let (bindings, labels) = Default::default();
        Self {
            function,
            summary,
            inlined_at,
            is_visible,
            is_in_async_fn: false,
            unrolled: 0,
            bindings,
            labels,
            returns_to: 0,
        }
    }
}

impl<'a> Body<'a, '_> {
    fn program(&self) -> &'a mono::Program {
        self.analysis.subject.program
    }

    fn leaves(&self, ty: TypeId) -> &'a [Leaf] {
        self.layouts.leaves(ty)
    }

    fn here(&self) -> &Activation {
        &self.activations[self.activation]
    }

    fn here_mut(&mut self) -> &mut Activation {
        &mut self.activations[self.activation]
    }

    /// The source function whose code is being lowered, which may be an inlined one.
    fn source(&self) -> &'a mono::Function {
        &self.program().functions[self.here().function]
    }

    fn whole_function(&mut self, id: mono::FunctionId) {
        let source = self.source();
        let params: Vec<Value> = (source.locals.iter().take(source.params.len()))
            .map(|(local, declared)| self.declare(local, declared.ty))
            .collect();
        let facts = self.analysis.facts(Callee::Function(id));
        self.depth = facts.takes_depth.then(|| self.new_local(Number::I64, "depth"));
        self.async_flag = facts.takes_async_flag.then(|| self.new_local(BOOL, "is_in_async_fn"));
        self.here_mut().is_in_async_fn = source.is_async && !facts.is_task_root;
        self.function.params = self.function.locals.len();
        self.exception = self.new_local(REFERENCE, "exception");

        let result = self.leaves(source.result);
        let written_through =
            params.iter().zip(&source.params).filter(|(_, mode)| **mode == ParamMode::InOut);
        let written_through: Vec<Expr> =
            written_through.flat_map(|(param, _)| param.parts.clone()).collect();
        let extra = written_through.iter().map(|part| part.ty(&self.function.locals));
        self.function.results = result.iter().map(|leaf| leaf.number()).chain(extra).collect();
        self.function.result_references =
            (0..result.len()).filter(|&at| result[at].is_reference()).collect();

        let raise = self.cold_block();
        let results = value::zeroes(result).into_iter().chain(written_through.clone()).collect();
        self.function.blocks[raise].exit =
            Exit::Return { results, exception: Some(Expr::Local(self.exception)) };
        self.push_handler(raise);

        let outcome = self.returning(source.result, |body| {
            for ((local, &mode), param) in source.locals.keys().zip(&source.params).zip(params) {
                body.adopt_parameter(local, mode, param);
            }
            body.prologue(id);
        });
        if let Ok(value) = outcome {
            let results = self.take(value).into_iter().chain(written_through).collect();
            self.end_block(Exit::Return { results, exception: None });
        }
    }

    /// An `async fn` owns all its arguments, since it may outlive its caller.
    fn adopt_parameter(&mut self, local: mono::LocalId, mode: ParamMode, param: Value) {
        match mode {
            ParamMode::InOut => {}
            ParamMode::Lent if !self.source().is_async => {
                if param.hold == Hold::VARIABLE {
                    self.retain(&param);
                    self.push_drop(&param, true);
                }
            }
            ParamMode::Lent | ParamMode::Moved => {
                self.push_drop(&param, param.hold == Hold::VARIABLE);
            }
        }
        self.here_mut().bindings.insert(local, param);
    }

    fn prologue(&mut self, id: mono::FunctionId) {
        let (site, start) = (self.function.site, self.new_block());
        let mut enter = Exit::Jump(start);
        if self.function.is_async {
            let unstarted = self.new_state(StateKind::Unstarted, site, start);
            if self.analysis.subject.observed && !self.function.hidden {
                enter = Exit::Wait(unstarted, self.tables.service("trampoline"), Vec::new());
            }
        }
        self.end_block(enter);
        self.block = start;
        self.mark_function();
        self.guard_recursion(id);
        if id == self.program().entry && self.analysis.crossing.has_threads {
            self.service(None, "share", vec![Expr::Statics]);
        }
    }

    /// Unassigned locals for a source local.
    fn declare(&mut self, local: mono::LocalId, ty: TypeId) -> Value {
        let name = &self.source().locals[local].name;
        let is_variable = self.here().summary.variables.contains(local);
        let parts = self.leaves(ty).iter().map(|leaf| {
            let part = self.new_local(leaf.number(), name);
            if is_variable {
                self.variables.insert(part);
            }
            Expr::Local(part)
        });
        Value {
            parts: parts.collect(),
            ty,
            hold: if is_variable { Hold::VARIABLE } else { Hold::LENT },
        }
    }

    /// The depth argument for a callee that takes one.
    fn depth_for(&self, callee: Callee) -> Option<Expr> {
        let theirs = self.analysis.facts(callee);
        let ours = self.analysis.facts(Callee::Function(self.activations[0].function));
        theirs.takes_depth.then(|| match self.depth {
            Some(depth) if theirs.recursion == ours.recursion => fold::binary(
                crate::number::BinaryOp::Add,
                Number::I64,
                Expr::Local(depth),
                fold::int(1),
            ),
            _ => fold::int(0),
        })
    }
}
