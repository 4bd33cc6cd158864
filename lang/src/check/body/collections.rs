//! Beans' lists and maps, in terms of its library: their literals, indexing and loops.

use super::Typer;
use crate::check::codes;
use crate::check::typed::{Expr, Op, count_up, go_on_while, repeat};
use crate::check::types::{Head, Ty};
use crate::mono::Label;
use crate::number::{BinaryOp, Comparison};
use crate::source::Span;
use crate::syntax::ast;

impl<'a> Typer<'_, 'a> {
    fn is_map(&self, ty: Ty) -> bool {
        matches!(self.cx.library_name(ty), Some("Map" | "OrderedMap" | "Entries"))
    }

    /// Types a literal's element. The first one shows `ty`, if the place has not.
    fn literal_part(&mut self, written: &'a ast::Expr, ty: &mut Ty) -> Expr {
        let value = self.expr(written, *ty);
        if !self.cx.types.is_known(*ty) {
            *ty = value.ty;
        }
        self.require_owned(written, value.ty);
        self.coerce(value, *ty)
    }

    fn untyped_literal(&mut self, hint: Ty, at: Span) -> Expr {
        if hint != Ty::ERROR {
            self.cx.error(
                codes::CANNOT_INFER,
                at,
                "nothing here shows what this empty literal holds",
            );
            self.cx.help("put it in a variable of a `List` or `Map` type first");
        }
        Expr::error(at)
    }

    /// `[a, b]`: an array if its place asks for one, and otherwise a list.
    pub(super) fn list_literal(&mut self, elements: &'a [ast::Expr], hint: Ty, at: Span) -> Expr {
        let wanted = self.cx.held_by("List", hint).or(self.cx.types.element(hint));
        let mut ty = wanted.unwrap_or(if hint == Ty::ERROR { hint } else { Ty::UNKNOWN });
        let values: Vec<_> = elements.iter().map(|it| self.literal_part(it, &mut ty)).collect();
        let count = values.len();
        if !self.cx.types.is_known(ty) || ty == Ty::ERROR {
            return self.untyped_literal(ty, at);
        } else if let Head::ValueArray(_) = self.cx.types.head(hint) {
            let array = self.cx.types.make(Head::ValueArray(count as u32), &[ty]);
            return Expr::new(Op::Array, values, array, at);
        }
        let items = Expr::new(Op::Array, values, self.cx.types.make(Head::Array, &[ty]), at);
        let list = self.cx.builtin("List", &[ty]);
        self.cx.new_builtin(list, vec![items, Expr::word(count as u64, Ty::I64, at)], at)
    }

    pub(super) fn map_literal(
        &mut self,
        entries: &'a [(ast::Expr, ast::Expr)],
        hint: Ty,
        at: Span,
    ) -> Expr {
        let fallback = if hint == Ty::ERROR { hint } else { Ty::UNKNOWN };
        let wanted = if self.is_map(hint) { hint } else { self.cx.builtin("Map", &[fallback; 2]) };
        let mut types = self.cx.types.args(wanted).to_vec();
        let entries = entries.iter().map(|(key, value)| {
            [self.literal_part(key, &mut types[0]), self.literal_part(value, &mut types[1])]
        });
        let entries: Vec<_> = entries.collect();
        let ty = self.cx.types.make(self.cx.types.head(wanted), &types);
        let (Some(def), true) = (self.cx.types.definition(ty), self.cx.types.is_known(ty)) else {
            return self.untyped_literal(hint, at);
        };
        if ty != hint {
            let generics = self.cx.type_defs[def].site.generics.clone();
            self.cx.require_bounds(&generics, &types.into(), at);
        }
        let (mut statements, empty) = (Vec::new(), self.cx.new_builtin(ty, Vec::new(), at));
        let map = self.builder.keep(empty, &mut statements);
        for [key, value] in entries {
            statements.push(self.cx.call_on("set", [map.clone(), key, value], at));
        }
        Expr::block(statements, map)
    }

    /// The type of what goes in the brackets after a list or map.
    pub(super) fn key_type(&self, ty: Ty) -> Option<Ty> {
        let key = self.is_map(ty).then(|| self.cx.types.args(ty)[0]);
        key.or(self.cx.held_by("List", ty).map(|_| Ty::I64))
    }

    /// `xs[i] = value`, given the read `xs[i]`.
    pub(super) fn set_index(
        &mut self,
        read: Expr,
        is_compound: bool,
        value: &'a ast::Expr,
    ) -> Expr {
        let (mut operands, value) = (read.args, self.expect_owned(value, read.ty));
        if is_compound {
            let message = "a list or map index has no compound assignment";
            self.cx.error(codes::NOT_ASSIGNABLE, read.span, message);
            self.cx.help("write it out, as in `xs[i] = xs[i] + 1`");
        }
        operands.push(value);
        self.cx.call_on("set_index", operands, read.at)
    }

    /// Loops over a list, which may change meanwhile.
    pub(super) fn walk_list(
        &mut self,
        pattern: &'a ast::Pattern,
        list: Expr,
        body: &'a ast::Block,
        (exit, at): (Label, Span),
    ) -> Expr {
        let mut statements = Vec::new();
        let index = self.builder.keep(Expr::word(0, Ty::I64, at), &mut statements);
        let length = self.cx.call_on("len", [list.clone()], at);
        let item = self.cx.call_on("index", [list, index.clone()], at);
        let turn = self.turn_with(pattern, item, body);
        Expr::block(statements, count_up(index, length, exit, turn))
    }

    pub(super) fn walk_map(
        &mut self,
        [key, value]: &'a [ast::Pattern; 2],
        mut map: Expr,
        body: &'a ast::Block,
        (exit, at): (Label, Span),
    ) -> Expr {
        if !self.is_map(map.ty) {
            let describe =
                |ty: &str| format!("only a loop over a map has two bindings, not `{ty}`");
            map = self.reject(codes::BAD_OPERAND, &map, describe);
        } else if self.frame.is_async {
            let message = "direct map iteration is not supported in async functions yet";
            self.cx.error(codes::BAD_AWAIT, map.span, message);
            self.cx.help("loop over its `keys()`, or move the loop to a synchronous function");
        }
        let (mut statements, mut bindings) = (Vec::new(), Vec::new());
        let word = |value: i64| Expr::word(value as u64, Ty::I64, at);
        let version = self.cx.call_on("version", [map.clone()], at);
        let version = self.builder.keep(version, &mut statements);
        let cursor = self.builder.keep(word(-1), &mut statements);
        let from = cursor.clone().binary(BinaryOp::Add, word(1));
        let next = self.cx.call_on("next_entry", [map.clone(), from, version.clone()], at);
        let [found_key, found_value] = ["key_at", "value_at"]
            .map(|it| self.cx.call_on(it, [map.clone(), cursor.clone(), version.clone()], at));
        self.bind(key, found_key, &mut bindings);
        let steps = vec![
            cursor.clone().assign(next),
            go_on_while(cursor.compare(Comparison::GreaterOrEqual, word(0)), exit),
            Expr::block(bindings, self.turn_with(value, found_value, body)),
        ];
        Expr::block(statements, repeat(steps, exit, at))
    }
}
