//! Fields and elements.

use super::Typer;
use crate::check::codes;
use crate::check::hierarchy::FoundField;
use crate::check::typed::{Expr, Op};
use crate::check::types::{Head, Ty};
use crate::source::Span;
use crate::syntax::ast::{self, Modifier, Name};

/// The length of an array, or of a string in bytes, as an `i64`.
pub fn length_of(value: Expr) -> Expr {
    value.then(Op::Length, Ty::I32).convert(Ty::I64)
}

impl<'a> Typer<'_, 'a> {
    pub(super) fn field(&mut self, object: Expr, name: &Name) -> Expr {
        self.try_field(object, name).unwrap_or_else(|object| {
            if self.cx.find_method(object.ty, name).is_some() {
                let message = format!("`{0}` is a method: call it as `{0}()`", name.text);
                return self.fail(codes::WRONG_KIND, name.span, message);
            }
            self.missing_member(&object, "field", name)
        })
    }

    /// Gives the object back if it has no such field.
    pub(super) fn try_field(&mut self, object: Expr, name: &Name) -> Result<Expr, Box<Expr>> {
        let (head, at) = (self.cx.types.head(object.ty), name.span);
        let (op, ty) = match (head, &**name) {
            (Head::Array | Head::FixedArray(_), "length") => (Op::Length, Ty::I32),
            (Head::Str, _) if self.rules.has_collections => return Err(object.into()),
            (Head::Str, "byteLength") => return Ok(length_of(object)),
            (Head::Str, "length") => {
                let count = self.cx.find_method(Ty::STR, "codePointCount");
                return Ok(self.cx.call_method(count.expect("the library has it"), [object], at));
            }
            (Head::Tuple(labels), _) => {
                let labelled = self.cx.types.labels(labels).iter().position(|it| *it == name.text);
                let parts = self.cx.types.args(object.ty);
                match labelled.or(name.parse().ok()).filter(|&index| index < parts.len()) {
                    Some(index) => (Op::Part(index), parts[index]),
                    None => return Err(object.into()),
                }
            }
            _ => match self.visible_field(object.ty, name) {
                Some(field) if self.cx.is_record(object.ty) => (Op::Part(field.slot), field.ty),
                Some(field) if field.decl.modifiers.has(Modifier::Weak) => {
                    let cell = Expr::new(Op::Field(field.slot), [object], self.cx.weak_cell(), at);
                    return Ok(self.cx.follow_weak(cell, field.ty));
                }
                Some(FoundField { slot, flag: Some(flag), ty, .. }) => {
                    let mut statements = Vec::new();
                    let object = self.builder.keep(object, &mut statements);
                    let message = format!("field '{}' is read before it is assigned", name.text);
                    let is_set = object.clone().then(Op::Field(flag), Ty::BOOL);
                    statements
                        .push(is_set.choose(Expr::void(at), Expr::panic(&message, Ty::VOID, at)));
                    return Ok(Expr::new(
                        Op::Field(slot),
                        [Expr::block(statements, object)],
                        ty,
                        at,
                    ));
                }
                Some(field) => (Op::Field(field.slot), field.ty),
                None => return Err(object.into()),
            },
        };
        Ok(Expr::new(op, [object], ty, at))
    }

    /// Finds a field, and reports it if it is hidden from here.
    pub(super) fn visible_field(&mut self, ty: Ty, name: &Name) -> Option<FoundField<'a>> {
        let field = self.cx.find_field(ty, name)?;
        let owner = self.cx.type_defs[field.owner].site.clone();
        let visibility = field.decl.modifiers.visibility;
        // An exception's fields are there for whoever catches it.
        let is_open = visibility == ast::Visibility::Unstated && self.cx.is_exception(ty);
        if !is_open && !self.cx.sees_member(&self.site, &owner, visibility) {
            self.cx.report_hidden_member(name, &owner, name.span);
        }
        Some(field)
    }

    pub(super) fn missing_member(&mut self, object: &Expr, noun: &str, name: &Name) -> Expr {
        if self.cx.types.is_nullable(object.ty) {
            let describe =
                |ty: &str| format!("`{ty}` may be null, so it has no {noun} `{}`", name.text);
            return self.reject(codes::MAY_BE_NULL, object, describe);
        }
        let error = self.no_member(object.ty, noun, name);
        if let Some(inner) = self.cx.types.inside(Head::Future, object.ty)
            && (self.cx.find_method(inner, name).is_some()
                || self.try_field(Expr { ty: inner, ..error.clone() }, name).is_ok())
        {
            self.help_to_unwrap(object, None);
        }
        error
    }

    pub(super) fn no_member(&mut self, ty: Ty, noun: &str, name: &Name) -> Expr {
        if self.rules.unsupported.contains(&&**name) {
            self.report_unknown(name, noun);
        } else if !self.cx.types.has_error(ty) {
            let message = format!("`{}` has no {noun} `{}`", self.cx.show(ty), name.text);
            self.cx.error(codes::UNKNOWN_MEMBER, name.span, message);
            self.cx.suggest_member(ty, name);
        }
        Expr::error(name.span)
    }

    pub(super) fn element(&mut self, array: &'a ast::Expr, index: &'a ast::Expr, at: Span) -> Expr {
        let array = self.expr(array, Ty::UNKNOWN);
        if let Some(key) = self.key_type(array.ty) {
            let key = self.expect(index, key);
            return self.cx.call_on("index", [array, key], at);
        }
        let index = self.expect(index, if array.ty == Ty::ERROR { array.ty } else { Ty::ANY_INT });
        match self.cx.types.element(array.ty) {
            Some(element) => Expr::new(Op::Element, [array, index], element, at),
            None => {
                self.reject(codes::BAD_OPERAND, &array, |ty| format!("`{ty}` cannot be indexed"))
            }
        }
    }

    /// If `place` is a late field, takes the test of its flag out of it. Gives the statement that
    /// must come before a first assignment, and the one that must come after.
    pub(super) fn first_assignment(&mut self, place: &mut Expr, name: &str) -> Option<[Expr; 2]> {
        let (Op::Field(_), [object]) = (&place.op, &mut place.args[..]) else { return None };
        let flag = self.cx.find_field(object.ty, name)?.flag?;
        let [keep, _test, kept] = std::mem::take(&mut object.args).try_into().ok()?;
        *object = kept.clone();
        Some([keep, kept.then(Op::Field(flag), Ty::BOOL).assign(Expr::bool(true, place.at))])
    }
}
