//! Where the statics live, and when each gets its first value.
//!
//! Each has a turn before `main`. The few that might be used sooner are tested at every use.

use rustc_hash::FxHashMap;

use super::{Instantiator, Item, node};
use crate::check::constants::as_leaf;
use crate::check::symbols::{Code, GlobalId};
use crate::check::types::{Args, Ty};
use crate::mono::{self, Block, Callee, ExprKind, FunctionId, Statement, Type};
use crate::source::Span;
use crate::syntax::ast::Modifier;

/// A static that might be used ahead of its turn.
#[derive(Clone, Copy)]
struct Early {
    global: GlobalId,
    /// The field of a flag, as is `is_set`.
    is_started: usize,
    is_set: usize,
    /// If so, a use cannot start it, since that may be in a destructor.
    may_wait: bool,
}

impl Instantiator<'_, '_> {
    /// A use of a static, and the function that gives its first value.
    pub(super) fn global(&mut self, global: GlobalId, at: Span) -> (mono::Expr, FunctionId) {
        let (field, initialiser) = self.global_slot(global, at);
        (self.static_field(field, at), initialiser)
    }

    /// The field of a static, and its initialiser.
    fn global_slot(&mut self, global: GlobalId, at: Span) -> (usize, FunctionId) {
        if let Some(&known) = self.globals.get(&global) {
            return known;
        }
        let ty = self.cx.global_type(global);
        let field = self.add_static(ty, at);
        let initialiser = self.function(Item::Code(Code::Global(global), Args::default()), at);
        self.globals.insert(global, (field, initialiser));
        (field, initialiser)
    }

    fn add_static(&mut self, ty: Ty, at: Span) -> usize {
        let ty = self.type_id(ty, at);
        let fields = &mut self.classes[self.statics].fields;
        fields.push(ty);
        fields.len() - 1
    }

    fn is_singleton(&self, global: GlobalId) -> bool {
        self.cx.globals[global].decl.modifiers.has(Modifier::Singleton)
    }

    fn static_field(&mut self, field: usize, at: Span) -> mono::Expr {
        let statics = node(ExprKind::Statics, self.types.intern(Type::Class(self.statics)), at);
        node(ExprKind::Field(statics.into(), field), self.classes[self.statics].fields[field], at)
    }

    fn store(&mut self, place: mono::Expr, value: ExprKind, at: Span) -> Statement {
        let (value, void) = (node(value, place.ty, at).into(), self.type_id(Ty::VOID, at));
        Statement::Expr(node(ExprKind::Assign { place: place.into(), value }, void, at))
    }

    fn first_assignment(&mut self, global: GlobalId, at: Span) -> Statement {
        let (field, initialiser) = self.global_slot(global, at);
        let place = self.static_field(field, at);
        self.store(place, ExprKind::Call(Callee::Function(initialiser), Vec::new()), at)
    }

    /// Constants, then the other fields, then the singletons.
    pub(super) fn initialise_statics(&mut self, at: Span) -> Vec<Statement> {
        let mut globals: Vec<_> = self.globals.keys().copied().collect();
        globals.sort_unstable_by_key(|&global| (self.is_singleton(global), global));
        let (mut order, computed): (Vec<_>, Vec<_>) = globals
            .into_iter()
            .partition(|&global| as_leaf(&self.cx.body(Code::Global(global)).value).is_some());
        let mut initialisers: Vec<_> = computed.iter().map(|it| self.globals[it].1).collect();
        let owners = FxHashMap::from_iter(initialisers.iter().copied().zip(computed));
        if !self.cx.rules.starts_statics_in_order {
            initialisers = self.graph.needs_first(&initialisers);
            initialisers.retain(|it| owners.contains_key(it));
        }
        order.extend(initialisers.iter().map(|it| owners[it]));

        let mut early = FxHashMap::default();
        for initialiser in self.graph.needed_early(&initialisers) {
            let (global, may_wait) = (owners[&initialiser], self.may_wait(initialiser));
            let [is_started, is_set] = [(); 2].map(|()| self.add_static(Ty::BOOL, at));
            early.insert(self.globals[&global].0, Early { global, is_started, is_set, may_wait });
        }
        self.test_at_each_use(&early);
        let start = |global| match early.get(&self.globals[&global].0) {
            Some(&early) => self.start_once(early, true, at),
            None => self.first_assignment(global, at),
        };
        order.into_iter().map(start).collect()
    }

    fn may_wait(&self, function: FunctionId) -> bool {
        self.graph.called_from(function).into_iter().any(|id| {
            self.graph.waits(id) || self.functions[id].as_ref().is_some_and(|it| it.is_async)
        })
    }

    /// Makes a use of one of these fields start it or panic, if it is not set yet.
    fn test_at_each_use(&mut self, early: &FxHashMap<usize, Early>) {
        for id in self.functions.keys().filter(|_| !early.is_empty()) {
            let mut function = self.functions[id].take();
            let Some(mono::Function { body, .. }) = &mut function else { continue };
            body.walk_mut(&mut |expr| {
                if let ExprKind::Field(statics, field) = &mut expr.kind
                    && let (ExprKind::Statics, Some(&early)) = (&statics.kind, early.get(field))
                {
                    let statements = vec![self.start_once(early, !early.may_wait, expr.at)];
                    statics.kind =
                        ExprKind::Block(Block { statements, value: Some(statics.clone()) });
                }
            });
            self.functions[id] = function;
        }
    }

    fn start_once(&mut self, early: Early, may_start: bool, at: Span) -> Statement {
        let [is_started, is_set] =
            [early.is_started, early.is_set].map(|flag| self.static_field(flag, at));
        let [void, text] = [Ty::VOID, Ty::STR].map(|ty| self.type_id(ty, at));
        let block = |statements| node(ExprKind::Block(Block { statements, value: None }), void, at);
        let choose = |test: mono::Expr, then: mono::Expr, otherwise: mono::Expr| {
            node(ExprKind::If(test.into(), then.into(), otherwise.into()), void, at)
        };
        let name = &self.cx.globals[early.global].decl.name.text;
        let too_soon = |when: &str| {
            let message = format!("static '{name}' is used before {when}");
            let message = node(ExprKind::Str(message.as_bytes().into()), text, at);
            node(ExprKind::Panic(message.into()), void, at)
        };

        let start = match may_start {
            true => block(vec![
                self.store(is_started.clone(), ExprKind::Const(1), at),
                self.first_assignment(early.global, at),
                self.store(is_set.clone(), ExprKind::Const(1), at),
            ]),
            false => too_soon("it is set, and its initialiser may wait: declare it earlier"),
        };
        let start = choose(is_started, too_soon("its initialiser has finished"), start);
        Statement::Expr(choose(is_set, block(Vec::new()), start))
    }
}
