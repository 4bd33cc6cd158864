//! Calls, and the making and consuming of handles.

use super::functions::{Function, MAX_DEPTH, Mode};
use super::generator::{Generator, Handle};
use super::syntax::{Form, Node, commas, node};
use super::types::{ARRAY_LENGTH, Ty, show};

impl Generator {
    /// Charges the body for something, if that keeps it within its budget.
    pub fn afford(&mut self, cost: u32) -> Option<()> {
        let total = self.cost + cost * self.scope.repeats;
        (total <= self.scope.budget).then(|| self.cost = total)
    }

    /// A call of some function that fits, with nothing done yet about its waiting or raising.
    fn bare_call(
        &mut self,
        depth: u32,
        fits: impl Fn(&Function) -> bool,
    ) -> Option<(Function, Node)> {
        let recurses = self.one_in(2);
        let (function, levels) = match &mut self.recursion {
            Some((itself, left @ 1..)) if recurses && fits(itself) => {
                *left -= 1;
                (itself.clone(), "depth - 1".into())
            }
            _ => {
                let function = self.pick(self.functions.clone().into_iter().filter(fits))?;
                self.afford(function.cost)?;
                (function, self.rng.u32(1..=MAX_DEPTH).into())
            }
        };
        let receiver = function.class.map(|class| self.expression(class, depth));
        let mut args: Vec<Node> = function.is_recursive.then_some(levels).into_iter().collect();
        for &(ty, mode) in &function.params {
            args.push(match mode {
                Mode::InOut if self.is_axle() => node!(InOutArgument, self.place(ty, depth)?),
                Mode::InOut => node!(InOutArgument, self.variable(ty)?),
                Mode::Lent | Mode::Moved => self.expression(ty, depth),
            });
        }
        let call = node!(Call, &function.name, commas(args));
        Some((function, receiver.into_iter().fold(call, |call, it| node!(Method, it, call))))
    }

    fn may_consume(&self) -> impl Fn(bool) -> bool + use<> {
        let may_raise = self.scope.may_raise || self.dialect.has(Form::Rescue);
        move |raises| may_raise || !raises
    }

    /// The value of a call or await, whose failure is passed on or replaced.
    fn outcome(&mut self, outcome: Node, result: Option<Ty>, raises: bool) -> Node {
        match result {
            _ if !raises => outcome,
            Some(ty)
                if self.dialect.has(Form::Rescue) && (!self.scope.may_raise || self.one_in(2)) =>
            {
                node!(Rescue, outcome, self.expression(ty, 0))
            }
            _ => node!(Propagate, outcome),
        }
    }

    fn call(
        &mut self,
        depth: u32,
        fits: impl Fn(Option<Ty>) -> bool,
    ) -> Option<(Option<Ty>, Node)> {
        let (may_await, may_consume) = (self.scope.may_await, self.may_consume());
        let (function, call) = self.bare_call(depth, |it| {
            fits(it.result) && may_consume(it.raises) && (may_await || !it.is_async)
        })?;
        let call = if function.is_async { node!(Await, call) } else { call };
        Some((function.result, self.outcome(call, function.result, function.raises)))
    }

    pub fn call_giving(&mut self, ty: Ty, depth: u32) -> Option<Node> {
        Some(self.call(depth, |result| result == Some(ty))?.1)
    }

    pub fn call_statement(&mut self, depth: u32) -> Option<Node> {
        let (result, call) = self.call(depth, |_| true)?;
        Some(self.use_up(result, call))
    }

    fn use_up(&mut self, ty: Option<Ty>, value: Node) -> Node {
        match (ty, self.rng.u32(..5)) {
            (Some(ty), 0 | 1) => self.bind(ty, value),
            (Some(ty), 2 | 3) => node!(Discard, node!(Print, show(ty, value))),
            _ => node!(Discard, value),
        }
    }

    /// Makes a handle, which may never be consumed.
    pub fn start(&mut self, depth: u32) -> Option<Node> {
        (self.scope.may_await || self.is_axle()).then_some(())?;
        let (function, call) = self.bare_call(depth, |it| it.is_async && it.result.is_some())?;
        let (name, ty, raises) = (self.fresh("h"), function.result?, function.raises);
        self.handles.push(Handle {
            name: name.clone(),
            ty,
            is_future: true,
            raises,
            nesting: self.scope.nesting,
        });
        let outcome = if raises { node!(OutcomeType, self.name(ty)) } else { self.name(ty) };
        Some(node!(Start, name, outcome, call))
    }

    /// Declares a local that is only ever moved, if it is used at all.
    pub fn movable(&mut self, depth: u32) -> Option<Node> {
        self.needs(Form::Move)?;
        let (name, ty, nesting) = (self.fresh("m"), self.any_type(), self.scope.nesting);
        let value = self.expression(ty, depth);
        self.handles.push(Handle {
            name: name.clone(),
            ty,
            is_future: false,
            raises: false,
            nesting,
        });
        Some(node!(Let, name, self.name(ty), value))
    }

    pub fn moved(&mut self, ty: Ty) -> Option<Node> {
        let at = self.handles.iter().position(|it| !it.is_future && it.ty == ty)?;
        Some(node!(Move, self.handles.remove(at).name))
    }

    pub fn consume_handle(&mut self, depth: u32) -> Option<Node> {
        if self.dialect.has(Form::Cancel) && self.one_in(5) {
            return Some(node!(Cancel, self.handles.pop()?.name));
        }
        let ty = self.awaitable_type()?;
        let value = self.awaited(ty, depth)?;
        Some(self.use_up(Some(ty), value))
    }

    pub fn awaitable_type(&mut self) -> Option<Ty> {
        self.handles.first().map(|handle| handle.ty).or_else(|| {
            self.pick(self.functions.clone().into_iter().filter(|it| it.is_async))?.result
        })
    }

    /// A handle or a call of an `async fn`, and whether it may raise.
    pub fn future(&mut self, ty: Ty, depth: u32) -> Option<(Node, bool)> {
        let may_consume = self.may_consume();
        if let Some(at) =
            self.handles.iter().position(|it| it.is_future && it.ty == ty && may_consume(it.raises))
        {
            let handle = self.handles.remove(at);
            return Some((handle.name.into(), handle.raises));
        }
        let fits = |it: &Function| it.is_async && it.result == Some(ty) && may_consume(it.raises);
        self.bare_call(depth, fits).map(|(function, call)| (call, function.raises))
    }

    pub fn awaited(&mut self, ty: Ty, depth: u32) -> Option<Node> {
        self.scope.may_await.then_some(())?;
        let (first, raises) = self.future(ty, depth)?;
        let forms = [
            Form::Await,
            Form::AwaitAll,
            Form::AwaitAny,
            Form::Timeout,
            Form::Timeout,
            Form::AllWithin,
        ];
        let form = self.among(&forms[..if self.scope.may_raise { 6 } else { 3 }]);
        let limit = Node::from(self.among(&[0, 1, 3, 7]));
        if form == Form::Await || !self.dialect.has(form) {
            return Some(self.outcome(node!(Await, first), Some(ty), raises));
        }
        if form == Form::Timeout {
            return Some(node!(Timeout, first, limit));
        }
        let mut members = vec![first];
        for _ in 0..self.rng.usize(1..ARRAY_LENGTH) {
            members.extend(self.future(ty, depth / 2).map(|(member, _)| member));
        }
        let index = self.rng.usize(..members.len());
        Some(Node::Form(form, vec![commas(members), index.into(), limit]))
    }
}
