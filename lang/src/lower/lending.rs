//! Makes an in-out parameter an alias of the field or element that it is given.
//!
//! A copy that was written back would hide, and then undo, whatever else changes that place during
//! the call. So the call goes to a copy of the callee, which takes the object that holds the place
//! and works on it there. So do copies of its closures. Only locals that nothing else can reach stay
//! in-out arguments: see [`super::pinning`].

use cranelift_entity::EntityRef;
use rustc_hash::{FxHashMap, FxHashSet};

use super::pinning::{Parameter, captured, is_same, pin};
use crate::mono::{
    Block, Callee, ClassId, Expr, ExprKind, Function, FunctionId, Local, LocalId, ParamMode,
    Program, Statement, Type, TypeId,
};

/// How a parameter leads to a place.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Route {
    param: usize,
    /// An instance, or a record of an array and an index.
    holder: TypeId,
    /// Each step, with the type that it gives.
    steps: Vec<(Step, TypeId)>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Step {
    Field(usize),
    /// With the types of the array and the index.
    Element([TypeId; 2]),
    Part(usize),
    Present,
}

struct Lender<'a> {
    program: &'a mut Program,
    copies: FxHashMap<(Callee, Route), Callee>,
    pinned: FxHashSet<Parameter>,
}

pub fn lend_in_place(program: &mut Program) {
    let mut lender = Lender { pinned: pin(program), program, copies: FxHashMap::default() };
    // The copies join the end, and may pass their places on.
    let (mut id, mut never_run) = (FunctionId::new(0), Vec::new());
    while let Some(function) = lender.program.functions.get(id) {
        let mut lends = false;
        function.body.walk(&mut |expr| lends |= lender.lent_from_heap(expr).is_some());
        if lender.is_only_copied(id) {
            never_run.push(id);
        } else if lends {
            let mut body = function.body.clone();
            body.walk_mut(&mut |expr| lender.redirect(id, expr));
            lender.program.functions[id].body = body;
        }
        id = FunctionId::new(id.index() + 1);
    }
    for id in never_run {
        let (body, ty) = (&mut program.functions[id].body, program.types.intern(Type::Str));
        let message = Expr { kind: ExprKind::Str(b"unreachable"[..].into()), ty, at: body.at };
        body.kind = ExprKind::Panic(message.into());
    }
}

impl Lender<'_> {
    /// Whether a function has a variable that must be in the heap, and does not know where yet.
    fn is_only_copied(&self, id: FunctionId) -> bool {
        let program = &*self.program;
        let Function { params, locals, .. } = &program.functions[id];
        let first = locals.values().next().map(|local| &program.types[local.ty]);
        (0..params.len()).any(|param| self.pinned.contains(&(Callee::Function(id), param)))
            || matches!(first, Some(&Type::Class(class)) if !program.classes[class].aliases.is_empty())
    }

    /// The first argument of a call that is a place in the heap.
    fn lent_from_heap(&self, call: &Expr) -> Option<usize> {
        let ExprKind::Call(callee, args) = &call.kind else { return None };
        args.iter().enumerate().position(|(index, arg)| {
            matches!(arg.place_root().kind, ExprKind::Field(..) | ExprKind::Element(..))
                && self.program.param_mode(*callee, index) == ParamMode::InOut
        })
    }

    /// Puts the call in a block that evaluates its arguments as far as the place, and checks that.
    fn redirect(&mut self, caller: FunctionId, call: &mut Expr) {
        let Some(param) = self.lent_from_heap(call) else { return };
        let ExprKind::Call(callee, args) = &mut call.kind else { return };
        let mut statements = Vec::new();
        for (index, arg) in args[..param].iter_mut().enumerate() {
            let mode = self.program.param_mode(*callee, index);
            if mode != ParamMode::InOut {
                self.hoist(caller, arg, &mut statements);
            }
            if mode == ParamMode::Moved {
                arg.kind = ExprKind::Move(arg.clone().into());
            }
        }
        let (mut steps, place) = (Vec::new(), &mut args[param]);
        let holder = self.take_apart(caller, place, &mut steps, &mut statements);
        let route = Route { param, holder: holder.ty, steps };
        statements.push(Statement::Expr(std::mem::replace(place, holder)));
        *callee = self.copy(*callee, &route);
        let mut value = Expr { kind: std::mem::replace(&mut call.kind, ExprKind::Zero), ..*call };
        self.redirect(caller, &mut value);
        call.kind = ExprKind::Block(Block { statements, value: Some(value.into()) });
    }

    /// Replaces an expression with a local that holds its value.
    fn hoist(&mut self, caller: FunctionId, expr: &mut Expr, statements: &mut Vec<Statement>) {
        let local = Local { name: String::new(), ty: expr.ty };
        let local = self.program.functions[caller].locals.push(local);
        let read = Expr { kind: ExprKind::Local(local), ..*expr };
        statements.push(Statement::Let(local, std::mem::replace(expr, read)));
    }

    /// Hoists a place's operands, notes the steps from them to it, and gives its holder.
    fn take_apart(
        &mut self,
        caller: FunctionId,
        place: &mut Expr,
        steps: &mut Vec<(Step, TypeId)>,
        statements: &mut Vec<Statement>,
    ) -> Expr {
        let (holder, step) = match &mut place.kind {
            ExprKind::Part(record, index) => {
                (self.take_apart(caller, record, steps, statements), Step::Part(*index))
            }
            ExprKind::Present(nullable) => {
                (self.take_apart(caller, nullable, steps, statements), Step::Present)
            }
            ExprKind::Field(object, index) => {
                self.hoist(caller, object, statements);
                ((**object).clone(), Step::Field(*index))
            }
            ExprKind::Element(array, index) => {
                self.hoist(caller, array, statements);
                self.hoist(caller, index, statements);
                let types = [array.ty, index.ty];
                let kind = ExprKind::Record(vec![(**array).clone(), (**index).clone()]);
                let ty = self.program.types.intern(Type::Record(types.into()));
                (Expr { kind, ty, at: place.at }, Step::Element(types))
            }
            _ => unreachable!("the place is in the heap"),
        };
        steps.push((step, place.ty));
        holder
    }

    fn copy(&mut self, callee: Callee, route: &Route) -> Callee {
        if let Some(&copy) = self.copies.get(&(callee, route.clone())) {
            return copy;
        }
        let copy = match callee {
            Callee::Function(id) => {
                let (mut copy, param) =
                    (self.program.functions[id].clone(), LocalId::new(route.param));
                (copy.params[route.param], copy.locals[param].ty) = (ParamMode::Lent, route.holder);
                let holder = Expr { kind: ExprKind::Local(param), ty: route.holder, at: copy.span };
                self.reroute(&mut copy, &holder, route);
                let others = (0..copy.params.len()).filter(|&other| other != route.param);
                let pinned = others.filter(|&other| self.pinned.contains(&(callee, other)));
                let (pinned, copy): (Vec<_>, _) =
                    (pinned.collect(), Callee::Function(self.program.functions.push(copy)));
                self.pinned.extend(pinned.into_iter().map(|other| (copy, other)));
                copy
            }
            Callee::Method(id) => {
                let mut copy = self.program.methods[id].clone();
                copy.params[route.param] = (route.holder, ParamMode::Lent);
                let copy = self.program.methods.push(copy);
                for class in self.program.classes.keys() {
                    let methods = &self.program.classes[class].methods;
                    if let Some(&(_, body)) = methods.iter().find(|(method, _)| *method == id)
                        && let Callee::Function(body) = self.copy(Callee::Function(body), route)
                    {
                        self.program.classes[class].methods.push((copy, body));
                    }
                }
                Callee::Method(copy)
            }
        };
        self.copies.insert((callee, route.clone()), copy);
        copy
    }

    /// Replaces each use of the variable that now has `holder` in it with the place that it leads to.
    fn reroute(&mut self, function: &mut Function, holder: &Expr, route: &Route) {
        let mut captures = Vec::new();
        function.body.walk(&mut |expr| {
            if captured(self.program, expr).is_some_and(|variable| is_same(variable, holder))
                && let ExprKind::Assign { place, .. } = &expr.kind
            {
                captures.push((**place).clone());
            }
        });
        function.body.walk_mut(&mut |expr| match &mut expr.kind {
            ExprKind::Assign { place, value } if captures.iter().any(|it| is_same(it, place)) => {
                (place.ty, **value) = (holder.ty, holder.clone());
            }
            _ => route.follow(expr, holder),
        });
        for place in captures {
            if let ExprKind::Field(closure, field) = place.kind
                && let Type::Class(class) = self.program.types[closure.ty]
            {
                let copy = self.copy_closure(class, field, route);
                self.replace_class(function, class, copy);
            }
        }
    }

    /// A closure like `class`, whose `field` has the holder of a place.
    fn copy_closure(&mut self, class: ClassId, field: usize, route: &Route) -> ClassId {
        let mut copy = self.program.classes[class].clone();
        copy.fields[field] = route.holder;
        copy.aliases.retain(|&alias| alias != field);
        let mut body = self.program.functions[copy.methods[0].1].clone();
        let copy = self.program.classes.push(copy);
        self.replace_class(&mut body, class, copy);

        let (this, at) = (LocalId::new(0), body.span);
        let this = Expr { kind: ExprKind::Local(this), ty: body.locals[this].ty, at };
        self.reroute(&mut body, &Step::Field(field).take(this, route.holder), route);
        self.program.classes[copy].methods[0].1 = self.program.functions.push(body);
        copy
    }

    fn replace_class(&mut self, function: &mut Function, old: ClassId, new: ClassId) {
        let [from, to] = [old, new].map(|class| self.program.types.intern(Type::Class(class)));
        function.locals.values_mut().filter(|it| it.ty == from).for_each(|it| it.ty = to);
        function.body.walk_mut(&mut |expr| {
            if expr.ty == from {
                expr.ty = to;
                if let ExprKind::New(class) = &mut expr.kind {
                    *class = new;
                }
            }
        });
    }
}

impl Route {
    fn follow(&self, expr: &mut Expr, holder: &Expr) {
        if is_same(expr, holder) {
            let holder = Expr { at: expr.at, ..holder.clone() };
            *expr = self.steps.iter().fold(holder, |from, &(step, ty)| step.take(from, ty));
        }
    }
}

impl Step {
    fn take(self, from: Expr, ty: TypeId) -> Expr {
        let at = from.at;
        let kind = match self {
            Self::Field(index) => ExprKind::Field(from.into(), index),
            Self::Part(index) => ExprKind::Part(from.into(), index),
            Self::Present => ExprKind::Present(from.into()),
            Self::Element(types) => {
                let [array, index] = [0, 1].map(|at| Self::Part(at).take(from.clone(), types[at]));
                ExprKind::Element(array.into(), index.into())
            }
        };
        Expr { kind, ty, at }
    }
}
