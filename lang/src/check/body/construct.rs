//! Makes instances, structs and enum values.

use super::Typer;
use super::calls::{Call, undispatched};
use super::infer::Inference;
use crate::check::codes;
use crate::check::constants::as_leaf;
use crate::check::display::{counted, kind_name};
use crate::check::hierarchy::Method;
use crate::check::symbols::TypeDefId;
use crate::check::typed::{Expr, Op, Target};
use crate::check::types::{Args, Head, Ty};
use crate::mono::ParamMode;
use crate::source::Span;
use crate::syntax::ast::{self, FunctionKind, Modifier, Name, TypeDeclKind, TypeKind};

impl<'a> Typer<'_, 'a> {
    /// Starts to infer the arguments that `ty` leaves unknown. Gives the type as it is declared.
    fn infer_type(&mut self, def: TypeDefId, ty: Ty, hint: Ty) -> (Inference, Ty) {
        let declared = self.cx.type_defs[def].ty;
        let mut inference = Inference::new(self.cx.types.args(declared), &self.cx.types.args(ty));
        self.wish(&mut inference, declared, hint);
        (inference, declared)
    }

    pub(super) fn new_instance(&mut self, written: Option<&'a ast::Type>, call: &Call<'a>) -> Expr {
        let ty = match written {
            Some(ast::Type { kind: TypeKind::Named(path), .. }) => self.open_type(path),
            Some(written) => self.resolve_type(written),
            None if call.hint != Ty::UNKNOWN => call.hint,
            None => {
                self.fail(codes::CANNOT_INFER, call.at, "nothing here shows which class is new").ty
            }
        };
        if let (Head::Array, [length], true) =
            (self.cx.types.head(ty), call.args, self.in_library())
        {
            return Expr::new(Op::NewArray, [self.expect(length, Ty::ANY_INT)], ty, call.at);
        }
        self.instance(ty, call)
    }

    /// `E("text")`: only an exception is made without `new`.
    pub(super) fn call_type(&mut self, ty: Ty, call: &Call<'a>) -> Expr {
        if self.cx.is_class(ty) && !self.cx.is_exception(ty) {
            let message = format!("a class is made with `new {}(..)`", self.cx.show(ty));
            return self.fail_call(codes::BAD_CONSTRUCTION, message, call);
        }
        let (given, head) = (self.resolve_types(call.type_args), self.cx.types.head(ty));
        if given.is_empty() {
            return self.instance(ty, call);
        }
        let ty = match self.cx.types.args(ty).len() {
            count if count == given.len() => self.cx.types.make(head, &given),
            count => self.wrong_type_count(count, given.len(), call.at),
        };
        self.instance(ty, call)
    }

    fn instance(&mut self, ty: Ty, call: &Call<'a>) -> Expr {
        let Some(def) = self.instantiable(ty, call) else { return Expr::error(call.at) };
        let (inference, declared) = self.infer_type(def, ty, call.hint);
        let Ok(constructor) = self.constructor_for(declared, call) else {
            return Expr::error(call.at);
        };
        let (mut args, mut modes) = (Vec::new(), Vec::new());
        if let Some((func, owner_args)) = &constructor {
            let signature = self.cx.signature(*func);
            let params = self.cx.types.substitute_all(&signature.params, owner_args);
            args = self.paired_arguments(*func, &params, call).unwrap_or_default();
            modes.clone_from(&signature.modes);
        }
        let (mut values, type_args) =
            self.arguments_by_mode(inference, &args, modes.clone(), call.at);
        self.lend_places(&mut values, &modes);
        let ty = self.cx.types.substitute(declared, &type_args);
        let constructor =
            constructor.map(|(func, args)| (func, self.cx.types.substitute_all(&args, &type_args)));
        Expr::new(Op::Call(Target::Construct(ty, constructor)), values, ty, call.at)
    }

    fn instantiable(&mut self, ty: Ty, call: &Call<'a>) -> Option<TypeDefId> {
        let def = self.cx.types.definition(ty);
        let decl = def.map(|def| self.cx.type_defs[def].decl);
        let why = match decl {
            _ if self.cx.types.has_error(ty) => {
                self.abandon(call.args, call.at);
                return None;
            }
            Some(decl) if decl.modifiers.has(Modifier::Abstract) => "is abstract".to_owned(),
            _ if let (Some(name @ ("List" | "Map" | "OrderedMap")), true) =
                (self.cx.library_name(ty), self.checks_ownership()) =>
            {
                format!(
                    "is made by a literal, such as `{}`",
                    if name == "List" { "[]" } else { "{}" }
                )
            }
            // Its one `new` stands where that word does.
            Some(decl)
                if decl.modifiers.find(Modifier::Singleton).is_some_and(|at| at != call.at) =>
            {
                format!("is a singleton: use `{}.instance`", decl.name.text)
            }
            _ if self.cx.is_class(ty) => return def,
            Some(decl) if decl.kind == TypeDeclKind::Struct => {
                format!("is a struct, which is written `{} {{ .. }}`", decl.name.text)
            }
            Some(decl) => format!("is {}, not a class", kind_name(decl.kind)),
            None => "is not a class".to_owned(),
        };
        self.fail_call(codes::BAD_CONSTRUCTION, format!("`{}` {why}", self.cx.show(ty)), call);
        None
    }

    /// The constructor of `ty` that takes `count` arguments, or else how many they do take.
    fn find_constructor(&mut self, ty: Ty, count: usize) -> Result<Option<Method>, Vec<usize>> {
        let Some((constructors, owner)) = self.cx.constructors_of(ty) else {
            return if count == 0 { Ok(None) } else { Err(vec![0]) };
        };
        let params = |func: &_| &self.cx.funcs[*func].decl.params;
        let takes_them = |func: &&_| {
            params(func).get(count..).is_some_and(|rest| rest.iter().all(|it| it.default.is_some()))
        };
        match constructors.iter().filter(takes_them).min_by_key(|func| params(func).len()) {
            Some(&func) => Ok(Some((func, self.cx.types.args(owner)))),
            None => Err(constructors.iter().map(|func| params(func).len()).collect()),
        }
    }

    fn constructor_for(&mut self, ty: Ty, call: &Call<'a>) -> Result<Option<Method>, ()> {
        let constructor = self.find_constructor(ty, call.args.len()).map_err(|mut counts| {
            counts.sort_unstable();
            let last = counts.pop().map(|count| counted(count, "argument"));
            let wanted: Vec<_> = counts.iter().map(usize::to_string).chain(last).collect();
            self.wrong_count(
                &format!("the constructor of `{}`", self.cx.show(ty)),
                &wanted.join(" or "),
                call,
            );
        })?;
        Ok(constructor.inspect(|&(func, _)| self.check_visible(func, call.at)))
    }

    fn super_call(&self) -> &'static str {
        if self.rules.has_implicit_construction { "super(..)" } else { "super.init(..)" }
    }

    pub(super) fn super_constructor(&mut self, call: &Call<'a>) -> Expr {
        let in_constructor =
            self.func.is_some_and(|it| self.cx.funcs[it].decl.kind == FunctionKind::Constructor);
        let base =
            self.site.this.filter(|_| in_constructor).and_then(|this| self.cx.base_class(this));
        let written = self.super_call();
        let Some(base) = base else {
            let message =
                format!("`{written}` belongs in the constructor of a class that has a base");
            return self.fail_call(codes::BAD_CONSTRUCTION, message, call);
        };
        if std::mem::replace(&mut self.calls_super, true) || !self.regions.is_empty() {
            return self.fail_call(
                codes::BAD_CONSTRUCTION,
                format!("`{written}` may run only once"),
                call,
            );
        }
        match self.constructor_for(base, call) {
            Ok(Some(constructor)) => self.run_constructor(constructor, call),
            _ => Expr::void(call.at),
        }
    }

    fn run_constructor(&mut self, constructor: Method, call: &Call<'a>) -> Expr {
        let Some(object) = self.receiver(call) else { return Expr::error(call.at) };
        undispatched(self.invoke(constructor, Some(object), call))
    }

    /// What a constructor that does not call `super` starts with.
    pub(super) fn implicit_super(&mut self, at: Span) -> Option<Expr> {
        let base = self.cx.base_class(self.site.this?)?;
        match self.find_constructor(base, 0) {
            Ok(constructor) if constructor.is_none() || self.rules.has_implicit_construction => {
                let flow = self.switch_flow(Default::default());
                let call =
                    constructor.map(|it| self.run_constructor(it, &Call::plain(&[], Ty::VOID, at)));
                self.flow = flow;
                call
            }
            // An exception may set its message itself, or go without.
            Err(_) if self.cx.slots(base).len() == 1 && self.cx.is_exception(base) => None,
            _ => {
                let message = format!(
                    "this must call `{}`, to construct `{}`",
                    self.super_call(),
                    self.cx.show(base)
                );
                Some(self.fail(codes::BAD_CONSTRUCTION, at, message))
            }
        }
    }

    pub(super) fn variant(&mut self, ty: Ty, index: usize, call: &Call<'a>) -> Expr {
        if let Some(failure) = self.error_result(ty, index, call) {
            return failure;
        }
        let def = self.cx.types.definition(ty).expect("only an enum has variants");
        let (inference, declared) = self.infer_type(def, ty, call.hint);
        let payloads = self.cx.payloads_of(declared, index);
        if payloads.len() != call.args.len() {
            let name = format!("`{}`", self.cx.variants_of(ty)[index].name.text);
            return self.wrong_count(&name, &counted(payloads.len(), "payload"), call);
        }
        let args: Vec<_> = call.args.iter().zip(payloads.iter().copied()).collect();
        let (values, type_args) =
            self.arguments_by_mode(inference, &args, std::iter::repeat(ParamMode::Moved), call.at);
        Expr::new(Op::Case(index), values, self.cx.types.substitute(declared, &type_args), call.at)
    }

    pub(super) fn struct_literal(
        &mut self,
        path: &'a ast::Path,
        fields: &'a [(Name, ast::Expr)],
        hint: Ty,
    ) -> Expr {
        let (ty, at) = (self.open_type(path), path.span);
        let Some(def) = self.cx.types.definition(ty).filter(|_| self.cx.is_record(ty)) else {
            if ty != Ty::ERROR {
                self.cx.error(
                    codes::BAD_CONSTRUCTION,
                    at,
                    format!("`{}` is not a struct", self.cx.show(ty)),
                );
            }
            return self.abandon(fields.iter().map(|(_, value)| value), at);
        };
        let (inference, declared) = self.infer_type(def, ty, hint);
        let (mut slots, mut args) = (Vec::new(), Vec::new());
        for (name, value) in fields {
            let field = self.visible_field(declared, name);
            let slot = field.as_ref().map(|field| field.slot);
            if slot.is_some() && slots.contains(&slot) {
                self.cx.error(
                    codes::DUPLICATE,
                    name.span,
                    format!("`{}` is given twice", name.text),
                );
            }
            slots.push(slot);
            args.push((
                value,
                field.map_or_else(|| self.no_member(declared, "field", name).ty, |it| it.ty),
            ));
        }
        let (values, type_args): (_, Args) =
            self.arguments_by_mode(inference, &args, std::iter::repeat(ParamMode::Moved), at);
        let ty = self.cx.types.substitute(declared, &type_args);
        match slots.into_iter().collect::<Option<Vec<_>>>() {
            Some(slots) => self.fill_struct(def, ty, &slots, values, at),
            None => Expr { ty, ..Expr::error(at) },
        }
    }

    /// Values are evaluated in the order in which they are written, whatever their slots.
    fn fill_struct(
        &mut self,
        def: TypeDefId,
        ty: Ty,
        slots: &[usize],
        values: Vec<Expr>,
        at: Span,
    ) -> Expr {
        let (mut statements, mut parts) =
            (Vec::new(), vec![None::<Expr>; self.cx.type_defs[def].fields.len()]);
        if !self.rules.has_zero_values {
            for (slot, part) in parts.iter_mut().enumerate() {
                let written = self.cx.type_defs[def].fields[slot].value.as_ref();
                if written.is_some_and(|it| !is_plain_literal(it)) {
                    let default = self.cx.field_default(ty, slot, at);
                    *part = default.map(|it| self.builder.keep(it, &mut statements));
                }
            }
        }
        let is_in_order = slots.is_sorted() && statements.is_empty();
        for (&slot, value) in slots.iter().zip(values) {
            match parts[slot].clone() {
                Some(default) => statements.push(default.assign(value)),
                None if is_in_order || as_leaf(&value).is_some() => parts[slot] = Some(value),
                None => parts[slot] = Some(self.builder.keep(value, &mut statements)),
            }
        }
        let mut missing = Vec::new();
        for (slot, part) in parts.iter_mut().enumerate().filter(|(_, part)| part.is_none()) {
            *part = self.cx.field_default(ty, slot, at);
            if part.is_none() {
                missing.push(format!("`{}`", self.cx.type_defs[def].fields[slot].name.text));
            }
        }
        if !missing.is_empty() {
            let message =
                format!("`{}` needs a value for {}", self.cx.show(ty), missing.join(", "));
            self.cx.error(codes::MISSING_FIELD, at, message);
        }
        Expr::block(
            statements,
            Expr::new(Op::Record, parts.into_iter().flatten().collect::<Vec<_>>(), ty, at),
        )
    }
}

/// Whether nobody could tell if it was evaluated.
fn is_plain_literal(value: &ast::Expr) -> bool {
    use ast::ExprKind::{Bool, Float, Int, Str};
    matches!(value.kind, Int(_) | Float(_) | Bool(_) | Str(_))
}
