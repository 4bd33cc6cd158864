//! Functions and methods, and the program that they make up.

use super::generator::{Generator, Scope, Traits};
use super::syntax::{Dialect, Form, Node, commas, lines, node};
use super::types::{INT, TEXT, Ty, Type};

/// How deep a recursion goes, and how many times its body may call itself.
pub const MAX_DEPTH: u32 = 3;
const MAX_SELF_CALLS: u32 = 2;

const FUNCTION_BUDGET: u32 = 1500;
const EPISODE_BUDGET: u32 = 20_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Lent,
    Moved,
    InOut,
}

#[derive(Clone, Default)]
pub struct Function {
    pub name: String,
    /// Of which it is a method.
    pub class: Option<Ty>,
    pub params: Vec<(Ty, Mode)>,
    pub result: Option<Ty>,
    pub is_async: bool,
    pub raises: bool,
    /// Its first parameter, ahead of `params`, is `depth`.
    pub is_recursive: bool,
    pub cost: u32,
}

pub struct Program {
    pub model: Node,
    pub traits: Traits,
}

pub fn program(seed: u64, dialect: Dialect) -> Program {
    let g = &mut Generator::new(seed, dialect);
    g.invent_types();
    g.statics = (0..g.types.len()).filter(|&ty| matches!(g.types[ty], Type::Nullable(_))).collect();
    g.statics.extend([INT, TEXT]);
    let (mut statics, mut resets) = (Vec::new(), Vec::new());
    for (at, ty) in g.statics.clone().into_iter().enumerate() {
        let blank = if ty > TEXT { node!(Null, ty, g.name(ty)) } else { g.built(ty, 0) };
        statics.push(node!(StaticMember, at, g.name(ty), blank.clone()));
        resets.push(node!(Assign, node!(Static, at), "", blank));
    }

    let mut items: Vec<Node> = g.traits.has_lists.then(|| node!(UseLists)).into_iter().collect();
    let mut methods = vec![[Vec::new(), Vec::new()]; g.types.len()];
    // Most are small: they are quick to compile, and easy to read when they fail.
    let scale = g.among(&[1, 1, 1, 1, 1, 1, 2, 3]);
    for _ in 0..g.rng.u32(scale + 1..=4 * scale) {
        let mut function = g.signature();
        let size = g.among(&[0, 1, 1, 1, 2, 2, 3, 5]);
        let definition = g.define(&mut function, size, FUNCTION_BUDGET);
        function.class.map_or(&mut items, |class| &mut methods[class][0]).push(definition);
        if let Some(class) = function.class.filter(|_| !g.one_in(3)) {
            methods[class][1].push(node!(Override, g.define(&mut function, size, FUNCTION_BUDGET)));
        }
        g.functions.push(function);
    }

    let mut main: Vec<Node> = g.traits.shares.then(|| node!(Crossing)).into_iter().collect();
    for _ in 0..scale.div_ceil(2) {
        let (name, result) = (g.fresh("episode"), Some(INT));
        let mut episode =
            Function { name, result, is_async: true, raises: true, ..Function::default() };
        items.push(g.define(&mut episode, 2 + scale, EPISODE_BUDGET));
        main.extend([(); 2].map(|()| node!(Episode, &episode.name)));
    }

    for (ty, methods) in methods.into_iter().enumerate() {
        let meddling = resets.iter().filter(|_| g.traits.meddles && g.one_in(2));
        let meddling = lines(meddling.cloned());
        items.extend([g.declaration(ty, meddling, methods.map(lines)), g.accessories(ty)]);
    }
    let effect = if g.is_axle() && g.one_in(2) { "" } else { "async " };
    let model = node!(
        Program,
        lines(statics),
        lines(items),
        effect,
        lines(main),
        lines(resets),
        g.traits.has_cycles
    );
    Program { model, traits: g.traits }
}

impl Generator {
    fn signature(&mut self) -> Function {
        let (is_async, raises) = (self.rng.u32(..5) < 2, self.one_in(3));
        let class = self.type_where(|it| matches!(it, Type::Class(_))).filter(|_| self.one_in(3));
        let mut params: Vec<(Ty, Mode)> = Vec::new();
        for _ in 0..self.rng.usize(..4) {
            // An argument is then often the one before, or a part of it.
            let parts =
                params.last().map_or(Vec::new(), |(ty, _)| self.types[*ty].fields().to_vec());
            let parts = parts.into_iter().chain(params.last().map(|(ty, _)| *ty));
            let ty = self.pick(parts).filter(|_| self.one_in(2)).unwrap_or_else(|| self.any_type());
            let may_write_through = match self.dialect {
                Dialect::Axle => matches!(self.types[ty], Type::Struct(_)),
                Dialect::Beans => self.one_in(2) && params.iter().all(|it| it.1 != Mode::InOut),
            };
            let is_in_out = may_write_through && !is_async && !self.one_in(3);
            let mode = self.among(&[Mode::Lent, Mode::Lent, Mode::Lent, Mode::Moved]);
            params.push((ty, if is_in_out { Mode::InOut } else { mode }));
        }
        let is_void = self.one_in(6) && (!raises || self.dialect.has(Form::RaisesOnly));
        // A result that a parameter can supply is often borrowed from it.
        let passed = self.pick(&params).map(|(ty, _)| *ty).filter(|_| self.one_in(3));
        let result = (!is_void).then(|| passed.unwrap_or_else(|| self.any_type()));
        let (name, is_recursive) = (self.fresh("work"), self.one_in(5));
        Function { name, class, params, result, is_async, raises, is_recursive, cost: 0 }
    }

    /// Makes a body of `size` statements, and raises the function's cost to cover it.
    fn define(&mut self, function: &mut Function, size: u32, budget: u32) -> Node {
        let calls = if function.is_recursive { MAX_SELF_CALLS.pow(MAX_DEPTH + 1) } else { 1 };
        self.scope = Scope {
            returns: Some((function.result, function.raises)),
            may_raise: function.raises,
            may_await: function.is_async || (self.is_axle() && self.one_in(5)),
            repeats: 1,
            budget: budget / calls,
            ..Scope::default()
        };
        (self.cost, self.handles, self.recursion) = (0, Vec::new(), None);
        let params = self.parameters(function);

        let mut body = vec![node!(Outliner)];
        if function.is_recursive {
            body.push(node!(When, "depth <= 0", self.exit(0).unwrap()));
            self.recursion = Some((function.clone(), MAX_SELF_CALLS));
        }
        if let Some(&(ty, _)) = self.pick(&function.params) {
            self.stored(ty);
        }
        let depth = 1 + u32::from(size > 2);
        body.extend((0..size).map(|_| self.statement(depth)));
        if function.is_recursive {
            body.extend(self.call_statement(0));
        }
        body.extend(self.exit(depth));
        function.cost = function.cost.max((1 + self.cost) * calls);
        self.recursion = None;

        let result = match (function.result.map(|ty| self.name(ty)), function.raises) {
            (Some(ty), true) => node!(GivesOrRaises, ty),
            (Some(ty), false) => node!(Gives, ty),
            (None, true) => node!(RaisesOnly),
            (None, false) => "".into(),
        };
        let effect = if function.is_async { "async " } else { "" };
        node!(Function, effect, &function.name, params, result, lines(body))
    }

    fn parameters(&mut self, function: &Function) -> Node {
        let mut params = Vec::new();
        if let Some(class) = function.class {
            self.declare("self", class, false);
            params.extend(self.needs(Form::Receiver).map(|()| node!(Receiver)));
        }
        if function.is_recursive {
            self.declare("depth", INT, false);
            params.push(node!(Typed, "depth", "i32"));
        }
        for &(ty, mode) in &function.params {
            let name = self.fresh("v");
            let is_assignable = mode == Mode::InOut || (self.is_axle() && self.one_in(3));
            self.declare(&name, ty, is_assignable);
            self.scope.variables.last_mut().unwrap().is_capturable &=
                mode != Mode::InOut || self.dialect == Dialect::Axle;
            let typed = node!(Typed, name, self.name(ty));
            params.push(match mode {
                Mode::Lent => typed,
                Mode::Moved => node!(MovedParameter, typed),
                Mode::InOut => node!(InOutParameter, typed),
            });
        }
        commas(params)
    }
}
