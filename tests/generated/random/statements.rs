//! Statements and blocks.

use super::generator::{Generator, MAX_NESTING};
use super::syntax::{Form, Node, lines, node};
use super::types::{ARRAY_LENGTH, BOOL, INT, LINK, TEXT, Ty, Type, show};

impl Generator {
    pub fn statements(&mut self, depth: u32) -> Node {
        let count = if self.scope.nesting > MAX_NESTING + 1 { 0 } else { self.rng.usize(1..4) };
        lines((0..count).map(|_| self.statement(depth)))
    }

    fn block(&mut self, depth: u32) -> Node {
        self.nested(|g| g.statements(depth))
    }

    pub fn statement(&mut self, most: u32) -> Node {
        let depth = self.rng.u32(most / 2..=most);
        let deep = u32::from(self.scope.nesting < MAX_NESTING && most > 0);
        let made = self.choose(&[
            (6, &|g| Some(g.binding(depth))),
            (6, &|g| g.assignment(depth)),
            (8, &|g| g.overwrite()),
            (4, &|g| Some(node!(Discard, g.print(depth)))),
            (6, &|g| g.call_statement(depth)),
            (2, &|g| g.movable(depth)),
            (4, &|g| Some(node!(Assign, g.link(depth / 2)?, "", g.expression(LINK, depth)))),
            (2, &|g| g.rotation(depth)),
            (3, &|g| g.start(depth)),
            (3, &|g| g.consume_handle(depth)),
            (3, &|g| g.scope.may_await.then(|| node!(Sleep, g.among(&[0, 0, 1, 2, 5])))),
            (3, &|g| g.early_exit(depth)),
            (2, &|g| g.defer(depth)),
            (deep, &|g| Some(node!(If, g.expression(BOOL, depth), g.block(most), g.block(most)))),
            (deep, &|g| g.matching([Form::Switch, Form::BlockArm], depth, &|g| g.statements(1))),
            (deep, &|g| g.if_present(most)),
            (2 * deep, &|g| g.repetition(most)),
            (2 * deep, &|g| g.sweep(most)),
            (4 * deep, &|g| g.gathering(most)),
            (3 * deep, &|g| g.attempt(most)),
        ]);
        made.unwrap()
    }

    fn binding(&mut self, depth: u32) -> Node {
        let ty = self.any_type();
        let value = self.expression(ty, depth);
        self.bind(ty, value)
    }

    pub fn bind(&mut self, ty: Ty, value: Node) -> Node {
        let (name, is_assignable) = (self.fresh("v"), self.one_in(2));
        self.declare(&name, ty, is_assignable);
        node!(Let, name, self.name(ty), value)
    }

    /// Shows a variable for choice, since a stale one is what a fault in borrowing leaves.
    pub fn print(&mut self, depth: u32) -> Node {
        match self.pick(self.scope.variables.clone()).filter(|_| self.one_in(2)) {
            Some(variable) => node!(Print, show(variable.ty, variable.name.into())),
            None => node!(Print, self.description(depth)),
        }
    }

    /// Makes a list grow and shrink.
    fn rotation(&mut self, depth: u32) -> Option<Node> {
        self.needs(Form::Rotate)?;
        let ty = self.type_where(|it| matches!(it, Type::Array(_)))?;
        let Type::Array(element) = self.types[ty] else { return None };
        let [row, first] = [ty, element].map(|ty| self.expression(ty, depth));
        Some(node!(Rotate, self.fresh("v"), self.name(ty), row, first))
    }

    /// The `return` that fits the function.
    pub fn exit(&mut self, depth: u32) -> Option<Node> {
        let (result, raises) = self.scope.returns?;
        let value = result.map_or("".into(), |ty| self.expression(ty, depth));
        Some(Node::Form(if raises { Form::Succeed } else { Form::Return }, vec![value]))
    }

    fn early_exit(&mut self, depth: u32) -> Option<Node> {
        let exit = self.choose(&[
            (1, &|g| g.exit(depth)),
            (2, &|g| g.scope.may_raise.then(|| node!(Throw, g.expression(TEXT, depth)))),
            (2, &|g| g.scope.in_loop.then(|| node!(Break))),
            (2, &|g| g.scope.in_loop.then(|| node!(Continue))),
        ])?;
        let often = node!(Infix, node!(Infix, self.expression(INT, depth), "&", 3), "==", 1);
        Some(node!(When, if self.one_in(2) { often } else { self.expression(BOOL, depth) }, exit))
    }

    /// Code that runs on the way out of a block.
    fn clean_up(&mut self, make: impl FnOnce(&mut Self) -> Node) -> Node {
        self.apart(|g| {
            (g.scope.returns, g.scope.in_loop, g.scope.may_await) = (None, false, false);
            g.scope.may_raise &= g.is_axle();
            make(g)
        })
    }

    fn defer(&mut self, depth: u32) -> Option<Node> {
        if self.dialect.has(Form::DeferBlock) && self.scope.nesting <= MAX_NESTING {
            return Some(node!(DeferBlock, self.clean_up(|g| g.statements(depth.min(1)))));
        }
        (self.scope.nesting == 0).then(|| node!(Defer, self.clean_up(|g| g.print(depth))))
    }

    fn if_present(&mut self, depth: u32) -> Option<Node> {
        let ty = self.type_where(|it| matches!(it, Type::Nullable(_)))?;
        let Type::Nullable(inner) = self.types[ty] else { return None };
        let (name, subject) = (self.fresh("v"), self.expression(ty, depth));
        let body = self.nested(|g| {
            g.declare(&name, inner, false);
            g.statements(depth)
        });
        Some(node!(IfPresent, name, subject, body))
    }

    fn repetition(&mut self, depth: u32) -> Option<Node> {
        let name = self.fresh("v");
        let body = |g: &mut Self, ty: Ty, turns: usize| {
            g.apart(|g| {
                (g.scope.in_loop, g.scope.repeats) = (true, g.scope.repeats * turns as u32);
                g.declare(&name, ty, false);
                g.statements(depth)
            })
        };
        let array = self.type_where(|it| matches!(it, Type::Array(_))).filter(|_| self.one_in(2));
        if let Some(array) = array
            && let Type::Array(element) = self.types[array]
        {
            let (ty, subject) = (self.name(element), self.expression(array, depth));
            return Some(node!(Each, &name, ty, subject, body(self, element, ARRAY_LENGTH)));
        }
        let turns = self.rng.usize(2..6);
        Some(node!(Count, &name, turns, body(self, INT, turns)))
    }

    fn attempt(&mut self, depth: u32) -> Option<Node> {
        self.needs(Form::Try)?;
        let sets: [&[&str]; 5] =
            [&["Exception"], &["Oops", "Exception"], &["Oops"], &["TimeoutException"], &[]];
        let classes = self.among(&sets[..if self.scope.may_raise { 5 } else { 2 }]);
        let body = self.nested(|g| {
            g.scope.may_raise = true;
            g.statements(depth)
        });
        let catches = classes.iter().map(|class| {
            let name = self.fresh("e");
            let rethrows = self.scope.may_raise && self.one_in(4);
            let last = if rethrows { node!(Rethrow, &name) } else { "".into() };
            node!(Catch, name, class, lines([self.block(1), last]))
        });
        let catches = Node::List("", catches.collect());
        let finally = if classes.is_empty() || self.one_in(3) {
            node!(Finally, self.clean_up(|g| g.statements(1)))
        } else {
            "".into()
        };
        Some(node!(Try, body, catches, finally))
    }
}
