//! What a name or path in a body stands for.

use super::Typer;
use crate::check::codes;
use crate::check::hierarchy::Method;
use crate::check::symbols::{FuncId, Member, Symbol};
use crate::check::typed::Expr;
use crate::check::types::{Args, Head, NUMBERS, Ty, range_of};
use crate::source::{Dialect, Span};
use crate::syntax::ast::{self, ExprKind, Name};

/// What the leading names of a path stand for, down to the first that is not a module.
#[derive(Clone, Copy)]
pub enum Root {
    Symbol(Symbol),
    Type(Ty),
    /// A built-in type of one argument.
    Applied(Head),
    /// `Shared<C>`, which is `C`.
    Shared,
}

pub enum Meaning {
    Value(Expr),
    /// The type arguments of its owner may be unknown, as may those of the other two.
    Function(Method),
    Variant(Ty, usize),
    Type(Ty),
    /// `Thread::run`, whose signature no declaration could state.
    ThreadRun(Ty),
}

impl<'a> Typer<'_, 'a> {
    /// The root of a path, and the names after it. `noun` is what the path should be.
    pub(super) fn root_of(&mut self, names: &'a [Name], noun: &str) -> (Root, &'a [Name]) {
        let (first, rest, from) = (&names[0], &names[1..], self.site.module);
        let root =
            if rest.is_empty() { self.root_named(first) } else { self.qualifying_root(first) };
        let (symbol, rest) = match root {
            Some(Root::Symbol(symbol)) => self.cx.follow(from, symbol, rest),
            Some(root) => return (root, rest),
            None if matches!(&**first, "std" | "crate") && !self.rules.has_packages => {
                self.cx.follow_absolute(from, names)
            }
            None => {
                self.report_unknown(first, noun);
                (Symbol::Error, rest)
            }
        };
        (Root::Symbol(symbol), rest)
    }

    pub(super) fn root_named(&mut self, name: &str) -> Option<Root> {
        let is_named =
            |&&generic: &&Ty| *self.cx.generics[self.cx.generic_id(generic)].decl.name == *name;
        let number =
            || NUMBERS.iter().find(|number| number.0 == name).map(|number| Ty::of(number.1));
        let ty = match name {
            "bool" => Some(Ty::BOOL),
            "string" => Some(Ty::STR),
            _ if let Some(named) = self.rules.type_names.iter().find(|it| it.0 == name) => {
                Some(named.1)
            }
            // A static sees no type parameter, so there `Self` is the bare name of its type.
            "Self"
                if self.site.generics.is_empty()
                    && let Some(def) =
                        self.site.this.and_then(|this| self.cx.types.definition(this)) =>
            {
                return Some(Root::Symbol(Symbol::Type(def)));
            }
            "Self" => self.site.this,
            "anyint" if self.in_library() => Some(Ty::ANY_INT),
            "never" if self.in_library() => Some(Ty::NEVER),
            "Resource" if self.in_library() => Some(Ty::RESOURCE),
            _ => self.site.generics.iter().rfind(is_named).copied().or_else(number),
        };
        let symbol = || self.cx.lookup(self.site.module, name).map(Root::Symbol);
        ty.map(Root::Type).or_else(symbol).or(match name {
            "Array" if self.in_library() => Some(Root::Applied(Head::Array)),
            _ if self.rules.async_is_effect && !self.in_library() => None,
            "Future" => Some(Root::Applied(Head::Future)),
            "Shared" => Some(Root::Shared),
            _ => None,
        })
    }

    /// Whether a lone name is a constant, rather than free to be bound by a pattern.
    pub(super) fn names_constant(&mut self, name: &str) -> bool {
        match self.names.get(name) {
            Some(&local) => self.builder.locals[local].known.is_some(),
            None => matches!(self.root_named(name), Some(Root::Symbol(Symbol::Global(_)))),
        }
    }

    pub(super) fn report_unknown(&mut self, name: &Name, noun: &str) {
        let lanes = name.split_once('x').filter(|(_, lanes)| lanes.parse::<u8>().is_ok());
        if name.starts_with("Simd")
            || lanes.is_some_and(|(lane, _)| NUMBERS.iter().any(|number| number.0 == lane))
        {
            let message = format!("SIMD types such as `{}` are not supported", name.text);
            return self.cx.error(codes::UNSUPPORTED, name.span, message);
        }
        if self.rules.unsupported.contains(&&**name) {
            let message = format!("`{}` is not supported", name.text);
            return self.cx.error(codes::UNSUPPORTED, name.span, message);
        }
        self.cx.error(codes::UNKNOWN_NAME, name.span, format!("unknown {noun} `{}`", name.text));
        if self.rules.has_packages
            && (self.cx.library.module)(self.cx.dialect, &format!("std/{}", name.text)).is_some()
        {
            return self.cx.help(format!("add `import std.{}` to this file", name.text));
        }
        if let Some(this) = self.site.this {
            if **name == *"self" && !self.rules.has_packages {
                return self.cx.help("a method declares it first, as in `fn size(self)`");
            }
            let chain = self.cx.class_chain(this);
            let member = self.cx.member_of_type(this, name).map(|(member, _)| member);
            let is_method =
                matches!(member, Some(Member::Function(it)) if self.cx.funcs[it].has_receiver);
            // Only names are looked at, since this may be the very type of a field.
            let has_field =
                |&(def, _): &_| self.cx.type_defs[def].field_names.contains_key(&**name);
            if is_method || chain.iter().any(has_field) {
                return self.cx.help(format!("write `self.{}`", name.text));
            } else if member.is_some() {
                return self.cx.help(format!("write `{}`", self.cx.show_member(this, name)));
            }
        }
        if self.cx.suggestions_left > 0 && !self.cx.suggest_variant(self.site.module, name) {
            let mut known = self.cx.names_in(self.site.module);
            known.extend(self.names.keys());
            known.extend(["bool", "string"]);
            known.extend((!self.rules.async_is_effect).then_some("Future"));
            known.extend(self.rules.type_names.iter().map(|named| named.0));
            known.extend(self.rules.library_types.iter().flat_map(|home| home.1));
            known.extend(NUMBERS.iter().map(|number| number.0).filter(|_| noun == "type"));
            self.cx.suggest_item(name, known);
        }
    }

    /// `None` if `expr` is neither a name nor a path, however the dialect writes one.
    pub(super) fn meaning_of(&mut self, expr: &'a ast::Expr) -> Option<Meaning> {
        match &expr.kind {
            ExprKind::Name(name) => Some(self.meaning(std::slice::from_ref(name), &[], expr.span)),
            ExprKind::Path(path) => Some(self.meaning(&path.names, &path.args, expr.span)),
            ExprKind::Field(object, name) if self.rules.has_packages => {
                self.qualified(object, name)
            }
            _ => None,
        }
    }

    pub(super) fn meaning(
        &mut self,
        names: &'a [Name],
        args: &'a [ast::Type],
        at: Span,
    ) -> Meaning {
        if let [name] = names
            && let Some(&local) = self.names.get(&**name)
        {
            return Meaning::Value(self.read_local(local, at));
        }
        // A type's name is free for a function to take, as in `fn f32()`.
        if let [name] = names
            && let Some(Root::Type(_)) = self.root_named(name)
            && let Some(Symbol::Function(func)) = self.cx.lookup(self.site.module, name)
        {
            return Meaning::Function((func, Args::default()));
        }
        if let [name] = names
            && let Some(variant) = self.predefined_variant(name)
        {
            return variant;
        }
        let (root, rest) = self.root_of(names, "name");
        match (root, self.apply_root(root, args, at), rest) {
            (_, Some(ty), rest) if rest.is_empty() || ty == Ty::ERROR => self.type_meaning(ty, at),
            (_, Some(ty), [member]) => self.static_member(ty, member, at),
            (Root::Symbol(Symbol::Function(func)), _, []) => {
                Meaning::Function((func, Args::default()))
            }
            (Root::Symbol(Symbol::Global(global)), _, []) => {
                Meaning::Value(self.cx.read_global(global, at))
            }
            _ => {
                let message = format!("`{}` is not a value", self.cx.loader.sources.text(at));
                Meaning::Value(self.fail(codes::WRONG_KIND, at, message))
            }
        }
    }

    pub(super) fn type_meaning(&self, ty: Ty, at: Span) -> Meaning {
        if self.cx.types.has_error(ty) {
            Meaning::Value(Expr::error(at))
        } else {
            Meaning::Type(ty)
        }
    }

    pub(super) fn static_member(&mut self, ty: Ty, name: &Name, at: Span) -> Meaning {
        let def = self.cx.types.definition(ty);
        let own = def.and_then(|_| self.cx.member_of_type(ty, name));
        match (own, ty.integer().filter(|_| !self.rules.has_packages).map(range_of), &**name) {
            (Some((Member::Variant(index), _)), ..) => Meaning::Variant(ty, index),
            (Some((Member::Global(global), _)), ..) => {
                let (decl, site) =
                    (self.cx.globals[global].decl, self.cx.globals[global].site.clone());
                if !self.cx.sees_member(&self.site, &site, decl.modifiers.visibility) {
                    self.cx.report_hidden_member(name, &site, name.span);
                }
                Meaning::Value(self.cx.read_global(global, at))
            }
            (Some((Member::Function(func), owner)), ..) => self.static_function(func, owner, name),
            (_, Some((least, _)), "MIN") => Meaning::Value(Expr::word(least as u64, ty, at)),
            (_, Some((_, greatest)), "MAX") => Meaning::Value(Expr::word(greatest as u64, ty, at)),
            (.., "run")
                if !self.rules.async_is_effect && self.cx.is_library_type(def, "Thread") =>
            {
                Meaning::ThreadRun(ty)
            }
            _ => {
                let noun =
                    if self.cx.variants_of(ty).is_empty() { "static member" } else { "variant" };
                Meaning::Value(self.no_member(ty, noun, name))
            }
        }
    }

    fn static_function(&mut self, func: FuncId, owner: Ty, name: &Name) -> Meaning {
        if self.cx.funcs[func].has_receiver {
            let message = format!("`{0}` takes `self`: call it as `value.{0}(..)`", name.text);
            return Meaning::Value(self.fail(codes::WRONG_KIND, name.span, message));
        }
        self.check_visible(func, name.span);
        // A type argument that no call could show, and Beans cannot write, is `int`.
        let (signature, generics) =
            (self.cx.signature(func), self.cx.funcs[func].site.generics.clone());
        let ty = self.cx.types.function(signature.params.iter().copied(), signature.result);
        let args = self.cx.types.args(owner);
        let args = args.iter().zip(generics.iter()).map(|(&arg, &generic)| {
            let is_moot = self.rules.has_packages && !self.cx.types.mentions(ty, generic);
            if arg == Ty::UNKNOWN && is_moot { Ty::I64 } else { arg }
        });
        Meaning::Function((func, args.collect()))
    }

    /// What a meaning is when it is not called.
    pub(super) fn value_of(&mut self, meaning: Meaning, hint: Ty, at: Span) -> Expr {
        match meaning {
            Meaning::Value(value) => value,
            Meaning::Function(function) => self.function_value(function, hint, at),
            Meaning::Variant(ty, index) => {
                self.variant(ty, index, &super::calls::Call::plain(&[], hint, at))
            }
            Meaning::Type(ty) => {
                let name = self.cx.show(ty);
                self.cx.error(codes::WRONG_KIND, at, format!("`{name}` is a type, not a value"));
                if self.cx.dialect == Dialect::Axle {
                    self.cx.help(format!("its variants and statics are written `{name}::name`"));
                }
                Expr::error(at)
            }
            Meaning::ThreadRun(_) => {
                self.fail(codes::WRONG_KIND, at, "`Thread::run` can only be called")
            }
        }
    }

    /// What a called name means if it is also a local, which cannot be called: `err(err)`.
    pub(super) fn hidden_callee(&mut self, name: &Name) -> Option<Meaning> {
        let ty = self.builder.locals[*self.names.get(&**name)?].ty;
        if !self.rules.has_outcomes || ty == Ty::ERROR || self.cx.types.signature(ty).is_some() {
            return None;
        }
        match self.cx.lookup(self.site.module, name) {
            Some(Symbol::Function(func)) => Some(Meaning::Function((func, Args::default()))),
            _ => self.predefined_variant(name),
        }
    }
}
