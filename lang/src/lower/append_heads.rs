//! Finds the strings that an assignment may append to, and frees them of temporary owners.
//!
//! In `let old = self.text; self.text = old + t`, the local keeps the string from growing in place.
//! Releasing a string runs no code, so the last use of such a local becomes a move.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::mono::{Expr, ExprKind, LocalId, Program, Statement, Type, TypeId, Types};

/// Bounds the search from each concatenation, so that it is linear in the size of a function.
const MAX_CHAIN_LENGTH: usize = 8;

type Locals = FxHashSet<LocalId>;

pub fn move_last_uses(program: &mut Program) {
    for id in program.functions.keys() {
        let locals = find_temporary_owners(program, &program.functions[id].body);
        if !locals.is_empty() {
            insert_moves(&mut program.functions[id].body, &locals, &mut Locals::default());
        }
    }
}

/// Splits off the first non-empty piece of a concatenation, unless it is a literal or a native's
/// result, which no place holds.
pub fn split_head(pieces: &[Expr]) -> Option<(&Expr, &[Expr])> {
    let (head, tails) = pieces.split_first()?;
    match &head.kind {
        ExprKind::Str(bytes) if bytes.is_empty() => split_head(tails),
        ExprKind::Str(_) | ExprKind::Native(..) => None,
        _ => Some((head, tails)),
    }
}

/// Whether `expr` may yield a string that is in the local, field or element that `target` is part
/// of. A wrong answer costs only time.
pub fn may_alias(expr: &Expr, target: &Expr) -> bool {
    let mut may_alias = false;
    expr.walk(&mut |inner| {
        may_alias |= match (&inner.kind, &target.place_root().kind) {
            (ExprKind::Local(read), ExprKind::Local(written)) => read == written,
            (ExprKind::Field(_, read), ExprKind::Field(_, written)) => read == written,
            (ExprKind::Current | ExprKind::Move(_), _)
            | (ExprKind::Element(..), ExprKind::Element(..))
            | (ExprKind::Call(..), ExprKind::Field(..) | ExprKind::Element(..)) => true,
            _ => false,
        };
    });
    may_alias
}

/// The immutable locals through which a string passes from the target of an assignment to the head
/// of a concatenation in its value.
fn find_temporary_owners(program: &Program, body: &Expr) -> Locals {
    let mut appends = Vec::new();
    body.walk(&mut |expr| {
        let ExprKind::Assign { place, value } = &expr.kind else { return };
        if holds_only_strings(&program.types, place.ty) {
            value.walk(&mut |inner| {
                if let ExprKind::Concat(pieces) = &inner.kind {
                    appends.extend(split_head(pieces).map(|(head, _)| (&**place, head)));
                }
            });
        }
    });
    let mut owners = Locals::default();
    if appends.is_empty() {
        return owners;
    }
    let initialisers = collect_movable_locals(program, body);
    for (target, head) in appends {
        let (mut pending, mut chain, mut reaches_target) = (vec![head], Locals::default(), false);
        while let Some(expr) = pending.pop().filter(|_| chain.len() <= MAX_CHAIN_LENGTH) {
            for_each_local(expr, |local| {
                if let Some(initialiser) = initialisers.get(&local).filter(|_| chain.insert(local))
                {
                    reaches_target |= may_alias(initialiser, target);
                    pending.push(initialiser);
                }
            });
        }
        if reaches_target {
            owners.extend(chain);
        }
    }
    owners
}

/// The initialiser of each immutable local that holds only strings, and that no `defer` reads.
fn collect_movable_locals<'a>(program: &Program, body: &'a Expr) -> FxHashMap<LocalId, &'a Expr> {
    let (mut initialisers, mut excluded) = (FxHashMap::default(), Vec::new());
    body.walk(&mut |expr| {
        program.for_each_write(expr, |place| {
            if let ExprKind::Local(local) = place.place_root().kind {
                excluded.push(local);
            }
        });
        let ExprKind::Block(block) = &expr.kind else { return };
        for statement in &block.statements {
            match statement {
                Statement::Let(local, value) if holds_only_strings(&program.types, value.ty) => {
                    initialisers.insert(*local, value);
                }
                Statement::Defer(code) | Statement::DeferFirst(code) => {
                    for_each_local(code, |local| excluded.push(local));
                }
                _ => {}
            }
        }
    });
    excluded.iter().for_each(|local| _ = initialisers.remove(local));
    initialisers
}

/// Whether `ty` contains a string, and no other reference.
fn holds_only_strings(types: &Types, ty: TypeId) -> bool {
    let (mut pending, mut has_string) = (vec![ty], false);
    while let Some(ty) = pending.pop() {
        match &types[ty] {
            Type::Bool | Type::Number(_) => {}
            Type::Str => has_string = true,
            Type::Record(fields) => pending.extend(fields),
            Type::Union(cases) => pending.extend(cases.iter().flatten()),
            Type::Array(_) | Type::Class(_) | Type::Future(_) | Type::Resource => return false,
        }
    }
    has_string
}

fn for_each_local(expr: &Expr, mut visit: impl FnMut(LocalId)) {
    expr.walk(&mut |inner| {
        if let ExprKind::Local(local) = inner.kind {
            visit(local);
        }
    });
}

/// A backward liveness pass. `live` has those of `locals` that may be read after `expr`, and gains
/// those that `expr` reads. A jump is treated as falling through, which only keeps more alive.
fn insert_moves(expr: &mut Expr, locals: &Locals, live: &mut Locals) {
    match &mut expr.kind {
        ExprKind::Local(local) => {
            if locals.contains(local) && live.insert(*local) {
                expr.kind = ExprKind::Move(expr.clone().into());
            }
        }
        ExprKind::Block(block) => {
            block.value.iter_mut().for_each(|value| insert_moves(value, locals, live));
            for statement in block.statements.iter_mut().rev() {
                match statement {
                    Statement::Let(local, value) => {
                        live.remove(local);
                        insert_moves(value, locals, live);
                    }
                    Statement::Expr(code) => insert_moves(code, locals, live),
                    Statement::Defer(_) | Statement::DeferFirst(_) => {}
                }
            }
        }
        ExprKind::Loop(code) => {
            // The next iteration may read any local that is declared outside the loop.
            live.extend(collect_free_locals(code).intersection(locals));
            insert_moves(code, locals, live);
        }
        ExprKind::If(..) | ExprKind::Switch { .. } => {
            let (mut children, live_after) = (expr.collect_children_mut(), live.clone());
            for arm in children.drain(1..) {
                let mut live_in_arm = live_after.clone();
                insert_moves(arm, locals, &mut live_in_arm);
                live.extend(live_in_arm);
            }
            insert_moves(children[0], locals, live);
        }
        _ => {
            let children = expr.collect_children_mut().into_iter();
            children.rev().for_each(|child| insert_moves(child, locals, live));
        }
    }
}

/// The locals that `code` reads and does not declare.
fn collect_free_locals(code: &Expr) -> Locals {
    let mut free = Locals::default();
    for_each_local(code, |local| _ = free.insert(local));
    code.walk(&mut |expr| {
        let ExprKind::Block(block) = &expr.kind else { return };
        for statement in &block.statements {
            if let Statement::Let(local, _) = statement {
                free.remove(local);
            }
        }
    });
    free
}
