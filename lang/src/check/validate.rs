//! Checks that declarations are well formed, and keep the promises of their supertypes.

use std::path::Path;

use super::display::kind_name;
use super::hierarchy::{FoundField, Method};
use super::symbols::*;
use super::types::{Args, Head, Ty};
use super::{Checker, codes};
use crate::diagnostic::Diagnostic;
use crate::load::ModuleId;
use crate::mono::ParamMode;
use crate::source::Span;
use crate::syntax::ast::{ExprKind, FunctionKind, Modifier, Modifiers, TypeDeclKind, Visibility};

impl Checker<'_> {
    pub(super) fn find_main(&mut self, module: ModuleId) -> Option<FuncId> {
        let Some(Symbol::Function(main)) = self.lookup(module, "main") else { return None };
        let (decl, result) = (self.funcs[main].decl, self.signature(main).result);
        let (results, message) = self.rules.main;
        let has_status = result == Ty::ERROR || results.contains(&result);
        if !has_status || !decl.params.is_empty() || !decl.generics.is_empty() {
            self.error(codes::BAD_MAIN, decl.name.span, message);
        }
        Some(main)
    }

    pub(super) fn report_missing_main(&mut self, entry: &Path) -> Option<FuncId> {
        let message = format!("{} has no `main` function to run", entry.display());
        self.loader.diagnostics.push(Diagnostic::new(codes::BAD_MAIN, None, message));
        None
    }

    fn validate_generics(&mut self, generics: &[Ty]) {
        for &generic in generics {
            self.bounds_of(generic);
            self.default_of(generic);
        }
    }

    pub(super) fn refuse_part(&mut self, at: Span, message: impl Into<String>) {
        self.error(codes::BAD_DECLARATION, at, message);
    }

    /// The grammars take any modifier before any declaration.
    pub(super) fn refuse_modifiers(
        &mut self,
        modifiers: &Modifiers,
        refused: &[Modifier],
        what: &str,
    ) {
        for &(_, at) in modifiers.words.iter().filter(|(word, _)| refused.contains(word)) {
            self.refuse_part(at, format!("{what} cannot be `{}`", self.loader.sources.text(at)));
        }
    }

    pub(super) fn validate_function(&mut self, func: FuncId) {
        let Func { decl, owner, has_receiver, .. } = self.funcs[func];
        if self.funcs[func].site.this.is_none() {
            let refused = [Modifier::Static, Modifier::Override, Modifier::Abstract];
            self.refuse_modifiers(&decl.modifiers, &refused, "a function outside a type");
        }
        self.validate_generics(&self.funcs[func].site.generics.clone());
        let (name, signature) = (&decl.name.text, self.signature(func));
        let at = decl.name.span;
        let in_trait = owner.is_some_and(|it| self.type_defs[it].decl.kind == TypeDeclKind::Trait);
        let is_abstract = in_trait || decl.modifiers.has(Modifier::Abstract);
        if decl.body.is_none()
            && !(is_abstract && has_receiver)
            && !decl.modifiers.has(Modifier::Extern)
        {
            self.refuse_part(at, format!("`{name}` needs a body"));
        }
        if let Some((_, receiver)) = decl.receiver.filter(|_| !has_receiver) {
            self.refuse_part(receiver, format!("`{name}` is not a method, so it has no `self`"));
        }
        if decl.kind != FunctionKind::Plain {
            let is_destructor = decl.kind == FunctionKind::Destructor;
            let faults = [
                (signature.is_async, "be async"),
                (!has_receiver, "be static"),
                (!decl.generics.is_empty(), "have type parameters"),
                (signature.result != Ty::VOID, "have a result"),
                (is_destructor && !decl.params.is_empty(), "have parameters"),
                (is_destructor && !decl.raises.is_empty(), "raise"),
            ];
            for (_, fault) in faults.into_iter().filter(|&(holds, _)| holds) {
                self.refuse_part(at, format!("{name} cannot {fault}"));
            }
        }
        if signature.is_async
            && !self.rules.async_is_effect
            && signature.all_modes().any(|mode| mode == ParamMode::InOut)
        {
            self.refuse_lending(func, at);
        }
        let site = self.funcs[func].site.clone();
        for (param, &ty) in decl.params.iter().zip(&signature.params) {
            use ExprKind::{Bool, Float, Int, Null, Str};
            match &param.default {
                Some(value)
                    if matches!(value.kind, Int(_) | Float(_) | Bool(_) | Str(_) | Null)
                        || (self.rules.has_outcomes && value.is_name("none")) =>
                {
                    // It may be a value of the type parameter's own default.
                    let is_generic = matches!(self.types.head(ty), Head::Generic(..));
                    let ty = is_generic.then(|| self.default_of(ty)).flatten().unwrap_or(ty);
                    self.typer(&site).expect(value, ty);
                }
                Some(value) => {
                    self.error(codes::NOT_CONSTANT, value.span, "a default is a literal")
                }
                None => {}
            }
        }
    }

    pub(super) fn validate_type(&mut self, def: TypeDefId) {
        let TypeDef { decl, ty, .. } = self.type_defs[def];
        self.validate_generics(&self.types.args(ty));
        self.fields_of(ty);
        let (kind, fields) = (kind_name(decl.kind), self.type_defs[def].fields.clone());
        let refused = [Modifier::Async, Modifier::Static, Modifier::Override];
        self.refuse_modifiers(&decl.modifiers, &refused, kind);
        for field in &decl.members.fields {
            let refused = [Modifier::Async, Modifier::Override, Modifier::Abstract];
            self.refuse_modifiers(&field.modifiers, &refused, "a field");
        }
        if let (TypeDeclKind::Trait | TypeDeclKind::Enum, Some(field)) = (decl.kind, fields.first())
        {
            self.refuse_part(field.name.span, format!("{kind} cannot have fields"));
        }
        for special in decl.members.functions.iter().filter(|it| it.kind != FunctionKind::Plain) {
            if !self.is_class(ty) {
                let message = format!("{kind} cannot have a `{}`", special.name.text);
                self.refuse_part(special.name.span, message);
            }
        }
        if decl.kind == TypeDeclKind::Enum {
            if decl.members.variants.is_empty() {
                self.refuse_part(decl.name.span, "an enum needs at least one variant");
            }
            self.enum_values(def);
        }
        self.check_layout(ty, decl.name.span);
        if let Some(base) = self.base_class(ty) {
            for field in fields {
                if let Some(first) = self.find_field(base, &field.name)
                    && self.has_taken_name(def, &first)
                {
                    self.report_duplicate(&field.name, Some(first.decl.name.span));
                }
            }
        }
        self.validate_inherited_methods(def);
    }

    /// Whether an inherited field keeps `def` from declaring one of the same name.
    fn has_taken_name(&mut self, def: TypeDefId, field: &FoundField) -> bool {
        let [heir, owner] = [def, field.owner].map(|it| self.type_defs[it].site.clone());
        let visibility = field.decl.modifiers.visibility;
        match self.rules.has_packages {
            true => self.sees_member(&heir, &owner, visibility),
            false => visibility != Visibility::Private && !self.loader[owner.module].is_library,
        }
    }

    fn validate_inherited_methods(&mut self, def: TypeDefId) {
        let TypeDef { decl, ty, .. } = self.type_defs[def];
        let is_open = decl.kind == TypeDeclKind::Trait || decl.modifiers.has(Modifier::Abstract);
        let mut overriders = Vec::new();
        for &ancestor in self.ancestors(ty).iter() {
            let Some(owner) = self.types.definition(ancestor) else { continue };
            for promised in self.type_defs[owner].methods.clone() {
                let name = &self.funcs[promised].decl.name;
                let Some(found) = self.overrider(ty, promised) else { continue };
                if !self.funcs[promised].has_receiver || self.is_private(promised) {
                    continue;
                }
                let is_own = self.funcs[found.0].owner == Some(def);
                if self.funcs[found.0].decl.body.is_none() && !is_open && !is_own {
                    let (ty, ancestor) = (self.show(ty), self.show(ancestor));
                    let message =
                        format!("`{ty}` lacks the method `{}` of `{ancestor}`", name.text);
                    self.error(codes::MISSING_METHOD, decl.name.span, message);
                    self.label(name.span, "declared here");
                } else if !is_open && self.are_rival_defaults(found.0, promised) {
                    let message = format!(
                        "`{}` gets a `{}` from each of two traits",
                        self.show(ty),
                        name.text
                    );
                    self.error(codes::BAD_OVERRIDE, decl.name.span, message);
                    self.label(self.funcs[found.0].decl.name.span, "one is here");
                    self.label(name.span, "and one here");
                    self.help("give it a method of that name to settle which runs");
                } else if ancestor != ty || found.0 != promised {
                    overriders.push(found.0);
                    let at = if is_own { &self.funcs[found.0].decl.name } else { &decl.name }.span;
                    self.validate_override(found, (promised, self.types.args(ancestor)), at);
                }
            }
        }
        for func in self.type_defs[def].methods.clone() {
            let decl = self.funcs[func].decl;
            if decl.modifiers.has(Modifier::Override) && !overriders.contains(&func) {
                let message = format!("`{}` overrides nothing", decl.name.text);
                self.error(codes::BAD_OVERRIDE, decl.name.span, message);
            }
        }
    }

    /// Whether both are default bodies, and the trait of `chosen` does not refine that of `other`.
    fn are_rival_defaults(&mut self, chosen: FuncId, other: FuncId) -> bool {
        let default_in = |func: FuncId| {
            let Func { decl, owner, .. } = self.funcs[func];
            let is_trait = |&def: &TypeDefId| self.type_defs[def].decl.kind == TypeDeclKind::Trait;
            decl.body.as_ref().and(owner).filter(is_trait)
        };
        let Some((chosen, other)) = default_in(chosen).zip(default_in(other)) else { return false };
        let refined = self.ancestors(self.type_defs[chosen].ty);
        !refined.iter().any(|&ty| self.types.definition(ty) == Some(other))
    }

    fn validate_override(&mut self, method: Method, promised: Method, at: Span) {
        if method == promised {
            return;
        }
        let theirs = self.funcs[promised.0].decl;
        if let Some((code, why)) = self.disagreement(method, promised) {
            let message = format!("`{}` {why} to match the parent declaration", theirs.name.text);
            self.error(code, at, message);
            self.label(theirs.name.span, "declared here");
        }
    }

    fn disagreement(&mut self, method: Method, promised: Method) -> Option<(&'static str, String)> {
        let fault = |why: String| Some((codes::BAD_OVERRIDE, why));
        let count = self.funcs[promised.0].decl.generics.len();
        if self.funcs[method.0].decl.generics.len() != count {
            return fault(format!(
                "must have {}",
                super::display::counted(count, "type parameter")
            ));
        }
        // Both are seen with the type parameters of the promise.
        let generics = self.funcs[promised.0].site.generics.clone();
        let shared = &generics[generics.len() - count..];
        let [(ours, our_args), (theirs, their_args)] = [&method, &promised]
            .map(|(func, args)| (self.signature(*func), Args::from([args, shared].concat())));
        let params = self.types.substitute_all(&theirs.params, &their_args);
        let our_params = self.types.substitute_all(&ours.params, &our_args);
        let result = self.types.substitute(theirs.result, &their_args);
        let our_result = self.types.substitute(ours.result, &our_args);
        let [wanted, written] = [(&params, result), (&our_params, our_result)]
            .map(|(params, result)| self.types.function(params.iter().copied(), result));
        if self.types.has_error(wanted) || self.types.has_error(written) {
            return None;
        }
        let results_agree = our_result == result
            || (self.is_object(our_result) && self.is_subtype(our_result, result));
        if ours.receiver.is_none() {
            return fault("must take `self`".into());
        } else if ours.is_async != theirs.is_async {
            return fault(if theirs.is_async { "must be async" } else { "cannot be async" }.into());
        } else if our_params != params || !results_agree {
            return fault(format!("must have the type `{}`", self.show(wanted)));
        } else if self.modes_of(method.0, &our_args)[1..]
            != self.modes_of(promised.0, &their_args)[1..]
        {
            return fault("must have the same parameter modes".into());
        }
        let our_generics = self.funcs[method.0].site.generics.clone();
        for (&ours, &theirs) in our_generics.iter().rev().zip(shared.iter().rev()) {
            let [ours, theirs] = [(ours, &our_args), (theirs, &their_args)].map(|(ty, args)| {
                let bounds = self.bounds_of(ty);
                self.types.substitute_all(&bounds, args)
            });
            if ours.iter().any(|bound| !theirs.contains(bound)) {
                return fault("must have the same bounds".into());
            }
        }
        let allowed = self.types.substitute_all(&theirs.raises, &their_args);
        let raised = self.types.substitute_all(&ours.raises, &our_args);
        let extra =
            raised.iter().find(|&&ty| !allowed.iter().any(|&it| self.is_subtype(ty, it)))?;
        Some((codes::UNHANDLED, format!("must not raise `{}`", self.show(*extra))))
    }
}
