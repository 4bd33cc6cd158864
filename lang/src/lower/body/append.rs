//! Assignments that append to the string which they replace, such as `s += t`, `s = (s ?? "") + t`
//! and `s = c ? s + t : s`. Each takes amortised time in the length of `t`.
//!
//! A string grows in place if it has one reference. So the assigned value is evaluated up to, but
//! not including, the concatenations that produce it, and its temporaries are dropped. Then the
//! target gives up its reference to the first piece, the suffix is appended, and the result is
//! stored. No guest code runs in between, and the target's lock hides that state from other tasks.

use super::locking::ObjectLock;
use super::places::{Access, Place};
use super::value::{Changes, Parts, Value};
use super::{Body, Flow};
use crate::library::NativeType;
use crate::lower::append_heads::{may_alias, split_head};
use crate::lower::fold::{self, NULL};
use crate::lower::layout::Union;
use crate::lower::pinning::is_same;
use crate::mono::{self, ExprKind, Type, TypeId};
use crate::number::{BinaryOp, Comparison, Number};
use crate::tree::{BOOL, Expr, REFERENCE, Statement};

/// An assigned value whose strings still lack their suffixes.
pub struct Append {
    /// `None` if it is the target's own value, which is then read under the target's lock.
    base: Option<Value>,
    suffixes: Vec<Suffix>,
}

struct Suffix {
    /// The index of the string among the leaves of the value.
    leaf: usize,
    /// The type of a string.
    ty: TypeId,
    pieces: Vec<Value>,
    /// If true, there is one piece. While that is null, the leaf may belong to another variant.
    is_optional: bool,
}

/// A concatenation that yields its first piece, and leaves the rest in the local `suffix`.
pub struct DeferredAppend<'a> {
    concat: &'a mono::Expr,
    activation: usize,
    suffix: Expr,
}

impl<'a> Body<'a, '_> {
    /// Evaluates `value` if it may append to a string in `target`, whose place is `place`.
    /// Otherwise emits nothing, and returns `None`.
    pub(super) fn evaluate_append(
        &mut self,
        target: &'a mono::Expr,
        place: &Place,
        value: &'a mono::Expr,
    ) -> Flow<Option<Append>> {
        if let ExprKind::Concat(pieces) = &value.kind
            && let Some((head, tails)) = split_head(pieces)
            && (head.is_place() || may_alias(head, target))
        {
            // Reading the head under the lock keeps racing appenders from retaining each other's
            // string, which would make each of them copy it.
            let is_atomic = matches!(place, Place::Heap(heap) if heap.access == Access::Contended)
                && (matches!(head.kind, ExprKind::Current) || is_same(head, target))
                && tails.iter().all(|tail| self.is_pure(tail));
            let (base, mut pieces) = match is_atomic {
                true => (None, Vec::new()),
                false => self.evaluate_head(head).map(|(base, pieces)| (Some(base), pieces))?,
            };
            pieces.extend(self.evaluate_pieces(tails, Some(Changes::ALL))?);
            let suffix = Suffix { leaf: 0, ty: value.ty, pieces, is_optional: false };
            return Ok(Some(Append { base, suffixes: vec![suffix] }));
        }
        let concats = self.find_result_concats(value);
        if concats.is_empty() || !may_alias(value, target) {
            return Ok(None);
        }
        let (base, suffixes) = self.evaluate_without_suffixes(value, concats)?;
        Ok(Some(Append { base: Some(base), suffixes }))
    }

    /// Evaluates the first piece of a concatenation. Returns its own first piece, and the rest.
    fn evaluate_head(&mut self, head: &'a mono::Expr) -> Flow<(Value, Vec<Value>)> {
        let concats = self.find_result_concats(head);
        let (base, suffixes) = self.evaluate_without_suffixes(head, concats)?;
        Ok((base, suffixes.into_iter().flat_map(|suffix| suffix.pieces).collect()))
    }

    /// Evaluates `expr`, and defers the last step of `concats`, each of which produces a leaf of it.
    fn evaluate_without_suffixes(
        &mut self,
        expr: &'a mono::Expr,
        concats: Vec<(&'a mono::Expr, usize)>,
    ) -> Flow<(Value, Vec<Suffix>)> {
        let (outer_count, mut suffixes) = (self.deferred_appends.len(), Vec::<Suffix>::new());
        for (concat, leaf) in concats {
            let index = suffixes.iter().position(|it| it.leaf == leaf).unwrap_or_else(|| {
                let piece = Value::plain(concat.ty, [self.spill(NULL)]);
                self.push_drop(&piece, true);
                suffixes.push(Suffix {
                    leaf,
                    ty: concat.ty,
                    pieces: vec![piece],
                    is_optional: true,
                });
                suffixes.len() - 1
            });
            let suffix = suffixes[index].pieces[0].parts[0].clone();
            self.deferred_appends.push(DeferredAppend {
                concat,
                activation: self.activation,
                suffix,
            });
        }
        let base = match expr.place_root().kind {
            // The whole value is a temporary that holds another reference to the string.
            ExprKind::Payload { .. } | ExprKind::Move(_) => self.scope(|body| body.value(expr)),
            _ => self.value(expr),
        };
        self.deferred_appends.truncate(outer_count);
        Ok((self.pin(base?, Some(Changes::ALL)), suffixes))
    }

    /// The local for the suffix of `concat`, if an assignment has deferred it.
    pub(super) fn find_deferred_suffix(&self, concat: &mono::Expr) -> Option<Expr> {
        let is_match = |deferred: &&DeferredAppend| {
            std::ptr::eq(deferred.concat, concat) && deferred.activation == self.activation
        };
        self.deferred_appends.iter().find(is_match).map(|deferred| deferred.suffix.clone())
    }

    /// Returns the first of `pieces`, and assigns the others, joined, to the local `suffix`.
    pub(super) fn lower_deferred_concat(
        &mut self,
        pieces: &'a [mono::Expr],
        suffix: Expr,
    ) -> Flow<Value> {
        let (head, tails) = split_head(pieces).expect("a deferred concatenation has a head");
        let (base, mut pieces) = self.evaluate_head(head)?;
        pieces.extend(self.evaluate_pieces(tails, None)?);
        let joined = self.join_pieces(pieces);
        self.assign_locals(&[suffix], [joined].into());
        Ok(base)
    }

    /// The concatenations whose result becomes a leaf of the value of `expr`, with that leaf's index.
    fn find_result_concats(&self, expr: &'a mono::Expr) -> Vec<(&'a mono::Expr, usize)> {
        let mut concats = Vec::new();
        self.collect_result_concats(expr, 0, &mut concats);
        if !concats.is_empty() && has_handler_or_defer(expr) {
            concats.clear();
        }
        concats
    }

    fn collect_result_concats(
        &self,
        expr: &'a mono::Expr,
        first_leaf: usize,
        concats: &mut Vec<(&'a mono::Expr, usize)>,
    ) {
        if !self.layouts.has_references(expr.ty) {
            return;
        }
        let mut visit = |result| self.collect_result_concats(result, first_leaf, concats);
        match &expr.kind {
            ExprKind::Concat(pieces) if split_head(pieces).is_some() => {
                concats.push((expr, first_leaf));
            }
            ExprKind::Block(block) => block.value.as_deref().into_iter().for_each(visit),
            ExprKind::If(_, then, otherwise) => [&**then, otherwise].into_iter().for_each(visit),
            ExprKind::Switch { arms, default, .. } => {
                arms.iter().map(|(_, arm)| arm).chain([&**default]).for_each(visit);
            }
            ExprKind::Labelled(label, code) => {
                visit(code);
                code.walk(&mut |inner| match &inner.kind {
                    ExprKind::Break(target, result) if target == label => visit(result),
                    _ => {}
                });
            }
            ExprKind::Record(fields) => {
                let mut leaf = first_leaf;
                for field in fields {
                    self.collect_result_concats(field, leaf, concats);
                    leaf += self.leaves(field.ty).len();
                }
            }
            ExprKind::Case(case, payloads)
                if let Union::Tagged { cases, .. } = self.layouts.union(expr.ty) =>
            {
                let (mut in_payloads, mut leaf) = (Vec::new(), 0);
                for payload in payloads {
                    self.collect_result_concats(payload, leaf, &mut in_payloads);
                    leaf += self.leaves(payload.ty).len();
                }
                let relocate =
                    |(concat, leaf): (_, usize)| (concat, first_leaf + cases[*case][leaf]);
                concats.extend(in_payloads.into_iter().map(relocate));
            }
            _ => {}
        }
    }

    /// Whether evaluating `expr` neither writes to memory nor synchronises with another task.
    pub(super) fn is_pure(&self, expr: &mono::Expr) -> bool {
        let natives = &self.analysis.subject.library.natives;
        let mut is_pure = true;
        expr.walk(&mut |inner| match &inner.kind {
            ExprKind::Native(id, args) => {
                let is_number =
                    |arg: &mono::Expr| matches!(self.program().types[arg.ty], Type::Number(_));
                let formats_number = natives[*id].result == Some(NativeType::Str)
                    && matches!(&args[..], [arg] if is_number(arg));
                is_pure &= formats_number;
            }
            ExprKind::Assign { .. }
            | ExprKind::Move(_)
            | ExprKind::Call(..)
            | ExprKind::Start(..)
            | ExprKind::Intrinsic(..) => is_pure = false,
            _ => {}
        });
        is_pure
    }

    /// Appends the suffixes, stores the result in `target`, and drops the old value.
    pub(super) fn store_append(&mut self, target: &Place, Append { base, suffixes }: Append) {
        let base = base.map(|base| self.take_frozen(base));
        let old = self.with_exclusive_access(target, |body, target| {
            let mut parts = base.unwrap_or_else(|| match target {
                Place::Heap(heap) => body.load_owned(heap),
                Place::Value(_) => unreachable!("only a contended place is read under a lock"),
            });
            match body.held_lock.clone() {
                Some(lock) => body.append_under_lock(target, &mut parts, &suffixes, lock),
                None => {
                    for suffix in &suffixes {
                        let (stored, head) =
                            (body.load_leaf(target, suffix), parts[suffix.leaf].clone());
                        let is_stored =
                            fold::compare(Comparison::Equal, REFERENCE, stored, head.clone());
                        body.clear_leaf_if(is_stored, target, suffix, head);
                    }
                    body.append_suffixes(&mut parts, &suffixes);
                }
            }
            body.exchange(target, parts)
        });
        self.release(&old, true);
    }

    /// No other task may see a cleared leaf, so the lock is held while there is one. Other tasks
    /// would starve if it were held for every long copy, so a leaf is cleared only to avoid one.
    fn append_under_lock(
        &mut self,
        target: &Place,
        parts: &mut Parts,
        suffixes: &[Suffix],
        ObjectLock { object, is_needed: is_locked }: ObjectLock,
    ) {
        let mut may_unlock = is_locked.clone();
        for suffix in suffixes {
            let strings = suffix.pieces.iter().filter(|piece| self.is_string(piece.ty));
            let added_length = strings.fold(fold::int(0), |sum, piece| {
                let length = Expr::StringLength(piece.parts[0].clone().into());
                fold::binary(BinaryOp::Add, Number::I64, sum, length)
            });
            let (head, is_in_place) =
                (parts[suffix.leaf].clone(), self.spill(fold::boolean(false)));
            self.emit_if_suffix_exists(suffix, |body| {
                let stored = body.load_leaf(target, suffix);
                let args = vec![stored, head.clone(), added_length, is_locked.clone()];
                let result = body.service_value(BOOL, "can_append_in_place", args);
                body.assign_locals(std::slice::from_ref(&is_in_place), [result].into());
            });
            self.clear_leaf_if(is_in_place.clone(), target, suffix, head);
            may_unlock = fold::binary(BinaryOp::And, BOOL, may_unlock, fold::not(is_in_place));
        }
        let lock = ObjectLock { object, is_needed: may_unlock };
        self.emit_unlock(&lock);
        self.append_suffixes(parts, suffixes);
        self.emit_lock(&lock);
    }

    fn append_suffixes(&mut self, parts: &mut Parts, suffixes: &[Suffix]) {
        for suffix in suffixes {
            let head = parts[suffix.leaf].clone();
            if !suffix.is_optional {
                parts[suffix.leaf] = self.append_pieces(head, &suffix.pieces);
                continue;
            }
            let result = self.spill(head.clone());
            self.emit_if_suffix_exists(suffix, |body| {
                let text = body.append_pieces(head, &suffix.pieces);
                body.assign_locals(std::slice::from_ref(&result), [text].into());
            });
            parts[suffix.leaf] = result;
        }
    }

    fn emit_if_suffix_exists(&mut self, suffix: &Suffix, emit: impl FnOnce(&mut Self)) {
        match suffix.is_optional {
            true => self.when(fold::is_not_null(suffix.pieces[0].parts[0].clone()), emit),
            false => emit(self),
        }
    }

    fn load_leaf(&self, target: &Place, suffix: &Suffix) -> Expr {
        match target {
            Place::Value(variable) => variable.parts[suffix.leaf].clone(),
            Place::Heap(heap) => self.loads(heap).remove(suffix.leaf),
        }
    }

    /// Clears the leaf of `target` that holds `head`. The caller owns another reference to `head`.
    fn clear_leaf_if(&mut self, condition: Expr, target: &Place, suffix: &Suffix, head: Expr) {
        self.when(condition, |body| {
            match target.clone().part(suffix.ty, suffix.leaf..suffix.leaf + 1) {
                Place::Value(leaf) => body.assign_locals(&leaf.parts, [NULL].into()),
                Place::Heap(leaf) => body.initialise(&leaf, [NULL].into()),
            }
            body.emit(Statement::Release { object: head, nullable: true });
        });
    }
}

/// Either one could discard the value of a concatenation after its suffix was recorded.
fn has_handler_or_defer(expr: &mono::Expr) -> bool {
    let mut found = false;
    expr.walk(&mut |inner| {
        found |= match &inner.kind {
            ExprKind::Block(block) => block.statements.iter().any(|statement| {
                matches!(statement, mono::Statement::Defer(_) | mono::Statement::DeferFirst(_))
            }),
            kind => matches!(kind, ExprKind::Try(..)),
        };
    });
    found
}
