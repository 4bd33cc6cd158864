//! Beans lets a field be assigned after construction, and reading it before that is a panic.
//!
//! A field that is plainly set before anything can see it needs no check. Each other one is
//! *late*, and has a flag beside it.

use rustc_hash::FxHashSet;

use crate::check::Checker;
use crate::check::symbols::TypeDef;
use crate::syntax::ast::{
    Expr, ExprKind, FunctionKind, Modifier, Piece, Stmt, StmtKind, TypeDeclKind,
};

/// Marks the late fields of the classes that the user declares, and of their bases.
pub fn find(checker: &mut Checker) {
    for id in checker.type_defs.keys() {
        let def = &checker.type_defs[id];
        if def.decl.kind != TypeDeclKind::Class || checker.loader[def.site.module].is_library {
            continue;
        }
        let (set, first_other) = plainly_set(def);
        // Until `super.init` runs, what `init` does with `self` may read a base's fields.
        let exposes_bases = first_other.is_some_and(|it| !is_plain_super_call(&set, it));
        let bases = if exposes_bases { checker.class_chain(def.ty) } else { Vec::new() };
        for &(base, _) in bases.iter().skip(1) {
            let set = with_defaults(&checker.type_defs[base]);
            mark_all_but(&set, &mut checker.type_defs[base]);
        }
        mark_all_but(&set, &mut checker.type_defs[id]);
    }
}

fn mark_all_but(set: &FxHashSet<&str>, def: &mut TypeDef) {
    let late = (0..def.fields.len()).filter(|&at| !set.contains(&*def.fields[at].name));
    def.late_fields.extend(late);
    def.late_fields.sort_unstable();
    def.late_fields.dedup();
}

fn with_defaults<'a>(def: &TypeDef<'a>) -> FxHashSet<&'a str> {
    let has_value =
        def.fields.iter().filter(|it| it.value.is_some() || it.modifiers.has(Modifier::Weak));
    has_value.map(|field| &*field.name).collect()
}

/// The fields that are set before `init` does anything else with `self`, and the statement that does.
fn plainly_set<'a>(def: &TypeDef<'a>) -> (FxHashSet<&'a str>, Option<&'a Stmt>) {
    let mut set = with_defaults(def);
    let init = def.decl.members.functions.iter().find(|it| it.kind == FunctionKind::Constructor);
    let body = init.and_then(|it| it.body.as_ref()?.parsed());
    for statement in body.into_iter().flat_map(|it| &it.statements) {
        match &statement.kind {
            StmtKind::Assign { target, op: None, value, .. }
                if let Some(field) = own_field(target)
                    && reads_only(&set, value) =>
            {
                set.insert(field);
            }
            StmtKind::Expr(value) | StmtKind::Let { value: Some(value), .. }
                if reads_only(&set, value) => {}
            _ => return (set, Some(statement)),
        }
    }
    (set, None)
}

fn is_plain_super_call(set: &FxHashSet<&str>, statement: &Stmt) -> bool {
    let StmtKind::Expr(call) = &statement.kind else { return false };
    let ExprKind::Call { callee, args, .. } = &call.kind else { return false };
    field_of("super", callee) == Some("init") && args.iter().all(|arg| reads_only(set, arg))
}

fn own_field(expr: &Expr) -> Option<&str> {
    field_of("self", expr)
}

fn field_of<'a>(owner: &str, expr: &'a Expr) -> Option<&'a str> {
    let ExprKind::Field(object, field) = &expr.kind else { return None };
    object.is_name(owner).then_some(field)
}

/// Whether `expr` plainly does no more with `self` than read these fields.
fn reads_only(fields: &FxHashSet<&str>, expr: &Expr) -> bool {
    use ExprKind::*;
    let holds = |part: &Expr| reads_only(fields, part);
    match &expr.kind {
        _ if let Some(field) = own_field(expr) => fields.contains(field),
        Int(_) | Float(_) | Bool(_) | Str(_) => true,
        Name(name) => !matches!(&**name, "self" | "super"),
        Field(only, _) | Prefix(_, only) | Cast(_, only, _) => holds(only),
        Index(left, right) | Infix(_, left, right) => holds(left) && holds(right),
        Call { callee, args, .. } => {
            own_field(callee).is_none() && holds(callee) && args.iter().all(holds)
        }
        New { args: all, .. } | Array(all) => all.iter().all(holds),
        Map(entries) => entries.is_empty(),
        Interpolation(pieces) => {
            pieces.iter().all(|it| !matches!(it, Piece::Value(value, _) if !holds(value)))
        }
        _ => false,
    }
}
