//! Finds the in-out parameters whose places must be in the heap, and moves locals there for them.
//!
//! A local is lent by copying it in and out, which nothing can notice unless a second name reaches
//! it during the call: another parameter, or a closure. Such a parameter is *pinned*.

use cranelift_entity::EntityRef;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::mono::{
    Block, Callee, Expr, ExprKind, Function, FunctionId, Local, LocalId, ParamMode, Program,
    Statement, Type, Types,
};
use crate::number::Number;

pub type Parameter = (Callee, usize);
type Variable = (FunctionId, LocalId);

/// After this, a pinned parameter is given only a place in the heap or another pinned parameter.
pub fn pin(program: &mut Program) -> FxHashSet<Parameter> {
    let (mut pending, mut lenders) = (Vec::new(), FxHashMap::<Parameter, Vec<Variable>>::default());
    for (id, function) in program.functions.iter() {
        function.body.walk(&mut |expr| {
            pending.extend(captured(program, expr).and_then(as_local).map(|local| (id, local)));
            let ExprKind::Call(callee, args) = &expr.kind else { return };
            let lent = args.iter().enumerate();
            let lent = lent.filter(|(at, _)| program.param_mode(*callee, *at) == ParamMode::InOut);
            for (at, place) in lent.clone() {
                let Some(local) = as_local(place.place_root()) else { continue };
                lenders.entry((*callee, at)).or_default().push((id, local));
                if lent.clone().any(|(other, whole)| other != at && is_within(place, whole))
                    || may_become_null(place, &args[at + 1..])
                {
                    pending.push((id, local));
                }
            }
        });
    }
    if pending.is_empty() {
        return FxHashSet::default();
    }

    let mut callees = FxHashMap::<FunctionId, FxHashSet<Callee>>::default();
    for &(method, body) in program.classes.values().flat_map(|class| &class.methods) {
        callees.entry(body).or_default().insert(Callee::Method(method));
    }
    let mut pinned = FxHashSet::default();
    let mut boxed = FxHashMap::<FunctionId, FxHashSet<LocalId>>::default();
    while let Some((id, local)) = pending.pop() {
        if program.functions[id].params.get(local.index()) != Some(&ParamMode::InOut) {
            boxed.entry(id).or_default().insert(local);
            continue;
        }
        for &callee in callees.get(&id).into_iter().flatten().chain([&Callee::Function(id)]) {
            pinned.insert((callee, local.index()));
            pending.extend(lenders.remove(&(callee, local.index())).into_iter().flatten());
        }
    }
    for (id, locals) in boxed {
        move_to_heap(&mut program.functions[id], &locals, &mut program.types);
    }
    pinned
}

/// The in-out variable that `expr` stores in a new closure.
pub fn captured<'a>(program: &Program, expr: &'a Expr) -> Option<&'a Expr> {
    let ExprKind::Assign { place, value } = &expr.kind else { return None };
    let ExprKind::Field(object, field) = &place.kind else { return None };
    let Type::Class(class) = program.types[object.ty] else { return None };
    // A closure's own body reaches its fields through its first parameter.
    let is_new = as_local(object).is_some_and(|local| local.index() > 0);
    (is_new && program.classes[class].aliases.contains(field)).then_some(value)
}

fn as_local(expr: &Expr) -> Option<LocalId> {
    if let ExprKind::Local(local) = expr.kind { Some(local) } else { None }
}

/// Whether two expressions plainly name one place.
pub fn is_same(left: &Expr, right: &Expr) -> bool {
    use ExprKind::{Field, Local, Part, Present, Statics};
    match (&left.kind, &right.kind) {
        (Statics, Statics) => true,
        (Local(left), Local(right)) => left == right,
        (Present(left), Present(right)) => is_same(left, right),
        (Part(left, a), Part(right, b)) | (Field(left, a), Field(right, b)) => {
            a == b && is_same(left, right)
        }
        _ => false,
    }
}

fn is_within(place: &Expr, whole: &Expr) -> bool {
    is_same(place, whole)
        || match &place.kind {
            ExprKind::Part(outer, _) | ExprKind::Present(outer) => is_within(outer, whole),
            _ => false,
        }
}

/// Whether `place` is inside a nullable that one of the `later` arguments assigns.
fn may_become_null(place: &Expr, later: &[Expr]) -> bool {
    match &place.kind {
        ExprKind::Part(outer, _) => may_become_null(outer, later),
        ExprKind::Present(nullable) => later.iter().any(|arg| assigns(arg, nullable)),
        _ => false,
    }
}

fn assigns(code: &Expr, variable: &Expr) -> bool {
    let mut assigns = false;
    code.walk(&mut |expr| {
        assigns |= matches!(&expr.kind, ExprKind::Assign { place, .. } if is_same(place, variable));
    });
    assigns
}

/// Makes each of `locals` the one element of an array.
fn move_to_heap(function: &mut Function, locals: &FxHashSet<LocalId>, types: &mut Types) {
    let index = types.intern(Type::Number(Number::I64));
    let mut arrays = FxHashMap::default();
    for &local in locals {
        let Local { name, ty } = function.locals[local].clone();
        let ty = types.intern(Type::Array(ty));
        arrays.insert(local, (function.locals.push(Local { name, ty }), ty));
    }
    let declare = |local: LocalId, value: Expr| {
        let ((array, ty), at) = (arrays[&local], value.at);
        Statement::Let(array, Expr { kind: ExprKind::Array(vec![value]), ty, at })
    };
    function.body.walk_mut(&mut |expr| match &mut expr.kind {
        ExprKind::Local(local) if let Some(&(array, ty)) = arrays.get(local) => {
            let array = Expr { kind: ExprKind::Local(array), ty, at: expr.at };
            let first = Expr { kind: ExprKind::Const(0), ty: index, at: expr.at };
            expr.kind = ExprKind::Element(array.into(), first.into());
        }
        ExprKind::Block(block) => {
            let statements = block.statements.drain(..).map(|statement| match statement {
                Statement::Let(local, value) if locals.contains(&local) => declare(local, value),
                other => other,
            });
            block.statements = statements.collect();
        }
        _ => {}
    });

    let params = function.locals.iter().take(function.params.len());
    let statements = params.filter(|(param, _)| locals.contains(param)).map(|(param, local)| {
        declare(param, Expr { kind: ExprKind::Local(param), ty: local.ty, at: function.span })
    });
    let block =
        Block { statements: statements.collect(), value: Some(function.body.clone().into()) };
    function.body.kind = ExprKind::Block(block);
}
