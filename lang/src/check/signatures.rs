//! The types that declarations state: of functions, fields, payloads and type parameters.

use std::rc::Rc;

use super::symbols::*;
use super::types::{Args, Head, Ty};
use super::{Checker, codes};
use crate::mono::ParamMode;
use crate::source::Span;
use crate::syntax::ast::{self, Mode, Modifier, TypeDeclKind};

impl<'a> Checker<'a> {
    pub(super) fn signature(&mut self, func: FuncId) -> Rc<Signature> {
        let Func { decl, ref site, has_receiver, ref signature, .. } = self.funcs[func];
        if let Some(signature) = signature {
            return signature.clone();
        }
        let site = site.clone();
        let mut typer = self.typer(&site);
        let params: Vec<_> =
            decl.params.iter().map(|param| typer.stated_type(&param.ty, &param.name)).collect();
        let result = decl.result.as_ref().map_or(Ty::VOID, |result| typer.resolve_type(result));
        let raises = decl.raises.iter().map(|ty| typer.resolve_exception(ty)).collect();
        let is_async = decl.modifiers.has(Modifier::Async);
        // A type parameter may turn out to be a struct: see `passing`.
        let mode_of = |mode, ty| match (mode, self.types.head(ty)) {
            (Mode::InOut, Head::Generic(..)) if !is_async => ParamMode::InOut,
            _ => (self.rules_in(site.module).param_mode)(self, mode, ty),
        };
        let modes = decl.params.iter().zip(&params).map(|(it, &ty)| mode_of(it.mode, ty)).collect();
        let receiver = site
            .this
            .filter(|_| has_receiver)
            .map(|this| (this, mode_of(decl.receiver_mode(), this)));
        let signature = Rc::new(Signature { receiver, params, modes, result, raises, is_async });
        self.funcs[func].signature.insert(signature).clone()
    }

    /// How a parameter that is declared with `mode` takes a `ty`, which a type argument may have set.
    pub(super) fn passing(&self, mode: ParamMode, ty: Ty) -> ParamMode {
        match (mode, self.types.head(ty)) {
            (_, Head::Generic(..)) => mode,
            (ParamMode::InOut, _) => (self.rules.param_mode)(self, Mode::InOut, ty),
            _ => mode,
        }
    }

    /// The modes of the receiver and parameters, under the type arguments `args`.
    pub(super) fn modes_of(&mut self, func: FuncId, args: &[Ty]) -> Vec<ParamMode> {
        let signature = self.signature(func);
        let params = signature.modes.iter().zip(&signature.params).map(|(&mode, &ty)| {
            let ty = if mode == ParamMode::InOut { self.types.substitute(ty, args) } else { ty };
            self.passing(mode, ty)
        });
        signature.receiver.map(|(_, mode)| mode).into_iter().chain(params).collect()
    }

    /// Whether a receiver of type `ty` is written to by `func`, which may be a trait's method.
    pub(super) fn lends_receiver(&self, func: FuncId, ty: Ty) -> bool {
        let Func { decl, ref site, .. } = self.funcs[func];
        (self.rules_in(site.module).param_mode)(self, decl.receiver_mode(), ty) == ParamMode::InOut
    }

    /// Whether `func` is a method of an instance, rather than of a struct or enum in place.
    pub(super) fn takes_object(&self, func: FuncId) -> bool {
        let func = &self.funcs[func];
        func.has_receiver && func.site.this.is_some_and(|this| self.is_object(this))
    }

    pub(super) fn lends_a_place(&mut self, func: FuncId, args: &[Ty]) -> bool {
        self.modes_of(func, args).contains(&ParamMode::InOut)
    }

    /// Refuses the call of an `async fn` whose type arguments make a `mut` parameter a struct.
    pub(super) fn refuse_lent_argument(&mut self, func: FuncId, args: &[Ty], at: Span) {
        let (signature, decl) = (self.signature(func), self.funcs[func].decl);
        if !signature.is_async || self.rules.async_is_effect {
            return;
        }
        let is_lent = decl.params.iter().zip(&signature.params).any(|(param, &ty)| {
            let ty = self.types.substitute(ty, args);
            (self.rules.param_mode)(self, param.mode, ty) == ParamMode::InOut
        });
        if is_lent {
            self.refuse_lending(func, at);
        }
    }

    pub(super) fn refuse_lending(&mut self, func: FuncId, at: Span) {
        let name = &self.funcs[func].decl.name.text;
        let message = format!("`{name}` is async, so it cannot take a `mut` struct");
        self.error(codes::LENT_TO_COROUTINE, at, message);
        self.help("it may outlive its caller's variable: return the new value instead");
    }

    pub(super) fn refuse_lending_to_task(&mut self, what: &str, at: Span) {
        let message = format!("a `mut` struct cannot be passed under {what}");
        self.error(codes::LENT_TO_COROUTINE, at, message);
        self.help("the task may outlive this variable: return the new value instead");
    }

    pub(super) fn kind_of(&self, ty: Ty) -> Option<TypeDeclKind> {
        self.types.definition(ty).map(|def| self.type_defs[def].decl.kind)
    }

    pub(super) fn is_class(&self, ty: Ty) -> bool {
        matches!(self.kind_of(ty), Some(TypeDeclKind::Class | TypeDeclKind::Exception))
    }

    /// Whether values of `ty` are instances of a class or trait.
    pub(super) fn is_object(&self, ty: Ty) -> bool {
        self.is_class(ty) || self.kind_of(ty) == Some(TypeDeclKind::Trait)
    }

    /// The types of the fields that `ty` declares itself, or of a tuple's parts.
    pub(super) fn fields_of(&mut self, ty: Ty) -> Args {
        let Some(def) = self.types.definition(ty) else { return self.types.args(ty) };
        let declared = self.type_defs[def].field_types.clone().unwrap_or_else(|| {
            let TypeDef { site, fields, .. } = &self.type_defs[def];
            let (site, fields) = (site.clone(), fields.clone());
            let mut typer = self.typer(&site);
            let types = fields.iter().map(|it| typer.stated_type(&it.ty, &it.name)).collect();
            self.type_defs[def].field_types.insert(types).clone()
        });
        self.applied(declared, ty)
    }

    /// The payload types of one variant of the enum `ty`.
    pub(super) fn payloads_of(&mut self, ty: Ty, variant: usize) -> Args {
        let def = self.types.definition(ty).expect("only an enum has variants");
        let declared = self.type_defs[def].payloads.clone().unwrap_or_else(|| {
            let (site, variants) = (self.type_defs[def].site.clone(), self.variants_of(ty));
            let mut typer = self.typer(&site);
            let mut resolve = |variant: &'a ast::Variant| {
                variant.payloads.iter().map(|it| typer.resolve_type(&it.value)).collect()
            };
            let payloads = variants.iter().map(&mut resolve).collect();
            self.type_defs[def].payloads.insert(payloads).clone()
        });
        self.applied(declared[variant].clone(), ty)
    }

    /// Types from the declaration of `ty`, for its arguments.
    pub(super) fn applied(&mut self, declared: Args, ty: Ty) -> Args {
        let args = self.types.args(ty);
        if args.is_empty() { declared } else { self.types.substitute_all(&declared, &args) }
    }

    /// Empty unless `ty` is an enum.
    pub(super) fn variants_of(&self, ty: Ty) -> &'a [ast::Variant] {
        self.types.definition(ty).map_or(&[], |def| &self.type_defs[def].decl.members.variants)
    }

    /// Whether `ty` is an enum without payloads.
    pub(super) fn is_plain_enum(&self, ty: Ty) -> bool {
        self.kind_of(ty) == Some(TypeDeclKind::Enum)
            && self.variants_of(ty).iter().all(|variant| variant.payloads.is_empty())
    }

    pub(super) fn generic_id(&self, generic: Ty) -> GenericId {
        let Head::Generic(id, _) = self.types.head(generic) else { unreachable!("not generic") };
        id
    }

    pub(super) fn bounds_of(&mut self, generic: Ty) -> Args {
        let id = self.generic_id(generic);
        let Generic { decl, ref site, ref bounds, .. } = self.generics[id];
        if let Some(bounds) = bounds {
            return bounds.clone();
        }
        let (site, mut bounds) = (site.clone(), Vec::new());
        for bound in &decl.bounds {
            let ty = self.typer(&site).resolve_type(bound);
            if self.is_object(ty) || ty == Ty::ERROR {
                bounds.push(ty);
            } else {
                let message = format!("a bound is a trait or a class, not `{}`", self.show(ty));
                self.error(codes::WRONG_KIND, bound.span, message);
            }
        }
        self.generics[id].bounds.insert(bounds.into()).clone()
    }

    pub(super) fn default_of(&mut self, generic: Ty) -> Option<Ty> {
        let id = self.generic_id(generic);
        let Generic { decl, ref site, ref default, .. } = self.generics[id];
        let written = decl.default.as_ref()?;
        let default = match default {
            Lazy::Done(default) => *default,
            Lazy::Working => {
                self.error(codes::CYCLE, written.span, "this default depends on itself");
                Some(Ty::ERROR)
            }
            Lazy::Unasked => {
                let site = Site::top_of(site.module);
                self.generics[id].default = Lazy::Working;
                let resolve = |this: &mut Self| this.typer(&site).resolve_type(written);
                self.on_demand(written.span, resolve).or(Some(Ty::ERROR))
            }
        };
        self.generics[id].default = Lazy::Done(default);
        default
    }

    /// Notes that `args` must meet the bounds of `generics`.
    pub(super) fn require_bounds(&mut self, generics: &Args, args: &Args, at: Span) {
        let is_bounded = |&generic| !self.generics[self.generic_id(generic)].decl.bounds.is_empty();
        if generics.iter().any(is_bounded) {
            self.pending_bounds.push((generics.clone(), args.clone(), at));
        }
    }

    pub(super) fn check_pending_bounds(&mut self) {
        while let Some((generics, args, at)) = self.pending_bounds.pop() {
            for (&generic, &arg) in generics.iter().zip(args.iter()) {
                let bounds = self.bounds_of(generic);
                for &bound in self.types.substitute_all(&bounds, &args).iter() {
                    let is_met = match self.automatic_bound(bound) {
                        Some(property) => {
                            self.loader.sources[at.file].is_library || self.has(arg, property)
                        }
                        None => self.is_subtype(arg, bound),
                    };
                    if !is_met {
                        let [arg, bound, generic] = [arg, bound, generic].map(|ty| self.show(ty));
                        let message =
                            format!("`{arg}` does not meet the bound `{bound}` of `{generic}`");
                        self.error(codes::UNMET_BOUND, at, message);
                    } else if self.automatic_bound(bound).is_none()
                        && let Some(unmet) = self.find_unmet_thread_bound(arg, bound)
                    {
                        let [arg, bound, generic, unmet] =
                            [arg, bound, generic, unmet].map(|ty| self.show(ty));
                        let message = format!(
                            "`{arg}` is not {unmet}, which the bound `{bound}` of `{generic}` requires"
                        );
                        self.error(codes::UNMET_BOUND, at, message);
                    }
                }
            }
        }
    }
}
