//! What Beans refuses in a declaration, beyond what neither dialect allows.

use crate::check::display::kind_name;
use crate::check::symbols::{Code, Func, FuncId, Member, TypeDef, TypeDefId};
use crate::check::types::Ty;
use crate::check::{Checker, codes};
use crate::syntax::ast::{self, FunctionKind, Mode, Modifier, TypeDeclKind, Visibility};

const OF_CLASSES: [Modifier; 3] = [Modifier::Unique, Modifier::Singleton, Modifier::Partial];

pub(super) fn check(checker: &mut Checker, code: &[Code]) {
    for def in checker.type_defs.keys() {
        if !checker.loader[checker.type_defs[def].site.module].is_library {
            check_type(checker, def);
        }
    }
    for &code in code {
        if let Code::Function(func) = code {
            check_function(checker, func);
            check_async(checker, func);
            check_override(checker, func);
        }
    }
}

/// Reports, at a name, each fault that holds.
fn refuse<const N: usize>(checker: &mut Checker, name: &ast::Name, faults: [(bool, &str); N]) {
    for (_, fault) in faults.into_iter().filter(|&(holds, _)| holds) {
        checker.refuse_part(name.span, fault);
    }
}

fn check_type(checker: &mut Checker, def: TypeDefId) {
    let TypeDef { decl, ty, destructor, .. } = checker.type_defs[def];
    let kind = kind_name(decl.kind);
    checker.refuse_modifiers(&decl.modifiers, &[Modifier::Weak, Modifier::InOut], kind);
    if decl.kind != TypeDeclKind::Class {
        checker.refuse_modifiers(&decl.modifiers, &OF_CLASSES, kind);
        checker.refuse_modifiers(&decl.modifiers, &[Modifier::Abstract], kind);
    } else if decl.modifiers.has(Modifier::Singleton) {
        checker.refuse_modifiers(&decl.modifiers, &[Modifier::Unique], "a singleton");
        let faults = [
            (!decl.generics.is_empty(), "a singleton class cannot be generic"),
            (destructor.is_some(), "a singleton class cannot have a deinit"),
        ];
        refuse(checker, &decl.name, faults);
    }
    let has_second_init = checker.type_defs[def].constructors.len() > 1;
    refuse(checker, &decl.name, [(has_second_init, "a class has at most one `init`")]);
    for (written, extends) in [(&decl.extends, true), (&decl.implements, false)] {
        written.iter().for_each(|it| check_supertype(checker, def, it, extends));
    }
    for field in decl.members.fields.iter().filter(|it| !it.modifiers.has(Modifier::Const)) {
        check_field(checker, field, ty, !decl.generics.is_empty());
    }
}

fn check_supertype<'a>(
    cx: &mut Checker<'a>,
    def: TypeDefId,
    written: &'a ast::Type,
    extends: bool,
) {
    let (kind, site) = (cx.type_defs[def].decl.kind, cx.type_defs[def].site.clone());
    let ty = cx.typer(&site).resolve_type(written);
    let Some(parent) = cx.types.definition(ty).filter(|_| cx.is_object(ty)) else { return };
    let (parent, name) = (&cx.type_defs[parent], cx.show(ty));
    let why = match (kind, parent.decl.kind) {
        (TypeDeclKind::Struct | TypeDeclKind::Enum, TypeDeclKind::Trait) => {
            format!("{} cannot have supertypes", kind_name(kind))
        }
        (TypeDeclKind::Class, TypeDeclKind::Trait) if extends => {
            format!("`{name}` is an interface, so it goes after `implements`")
        }
        (TypeDeclKind::Class, TypeDeclKind::Class) if !extends => {
            format!("`{name}` is a class, so it goes after `extends`")
        }
        _ if parent.decl.modifiers.has(Modifier::Singleton) => {
            format!("`{name}` is a singleton, so it cannot be extended")
        }
        (_, TypeDeclKind::Class) if cx.is_built_in(parent) => {
            format!("`{name}` is built in, so it cannot be extended")
        }
        _ => return,
    };
    cx.error(codes::BAD_SUPERTYPE, written.span, why);
}

fn check_field(checker: &mut Checker, field: &ast::Field, owner: Ty, is_generic: bool) {
    checker.refuse_modifiers(&field.modifiers, &OF_CLASSES, "a field");
    checker.refuse_modifiers(&field.modifiers, &[Modifier::InOut], "a field");
    let is_static = field.modifiers.has(Modifier::Static);
    let is_bad_weak = field.modifiers.has(Modifier::Weak) && {
        let ty = checker.find_field(owner, &field.name).map(|found| found.ty);
        let target = ty.and_then(|ty| checker.held_by("Option", ty));
        let fits = target.is_some_and(|it| checker.is_object(it) && !checker.is_unique(it));
        ty != Some(Ty::ERROR) && !(fits && checker.is_class(owner))
    };
    let faults = [
        (is_static && field.value.is_none(), "a static field needs an initial value"),
        (is_static && is_generic, "a generic type cannot have static fields"),
        (
            is_bad_weak,
            "a weak field is a class's instance field of type `Option<C>`, with C a class that is not unique",
        ),
    ];
    refuse(checker, &field.name, faults);
}

fn check_function(checker: &mut Checker, func: FuncId) {
    let Func { decl, owner, has_receiver, .. } = checker.funcs[func];
    checker.refuse_modifiers(&decl.modifiers, &OF_CLASSES, "a function");
    checker.refuse_modifiers(&decl.modifiers, &[Modifier::Weak], "a function");
    let owner = owner.map(|owner| checker.type_defs[owner].decl);
    let is_in = |kind| owner.is_some_and(|owner| owner.kind == kind);
    let (is_abstract, is_private) =
        (decl.modifiers.has(Modifier::Abstract), decl.modifiers.visibility == Visibility::Private);
    let faults = [
        (
            decl.modifiers.has(Modifier::InOut) && !(is_in(TypeDeclKind::Struct) && has_receiver),
            "only an instance method of a struct can be `inout`",
        ),
        (
            is_abstract && owner.is_some_and(|it| !it.modifiers.has(Modifier::Abstract)),
            "an abstract method belongs in an abstract class",
        ),
        (is_abstract && decl.body.is_some(), "an abstract method cannot have a body"),
        (is_abstract && is_private, "an abstract method cannot be private"),
        (
            is_in(TypeDeclKind::Trait) && (is_private || !has_receiver),
            "an interface's methods can be neither private nor static",
        ),
        (
            owner.is_some() && !has_receiver && decl.modifiers.has(Modifier::Override),
            "a static method overrides nothing",
        ),
    ];
    refuse(checker, &decl.name, faults);
    let mut follows_default = false;
    for param in &decl.params {
        let has_default = param.default.is_some();
        let faults = [
            (has_default && param.mode != Mode::Plain, "only a plain parameter can have a default"),
            (follows_default && !has_default, "parameters with defaults come last"),
        ];
        refuse(checker, &param.name, faults);
        follows_default |= has_default;
    }
}

fn check_async(checker: &mut Checker, func: FuncId) {
    let Func { decl, has_receiver, ref site, .. } = checker.funcs[func];
    if !decl.modifiers.has(Modifier::Async) {
        return;
    }
    let is_unique = site.this.is_some_and(|this| has_receiver && checker.is_unique(this));
    let has = |modifier| decl.modifiers.has(modifier);
    let is_abstract = format!("abstract method `{}` cannot be async", decl.name.text);
    let faults = [
        (
            decl.params.iter().any(|param| param.mode == Mode::InOut),
            "async functions cannot take inout parameters",
            "the call may outlast the variable's loan: return the new value instead",
        ),
        (
            has(Modifier::Extern),
            "extern \"C\" functions cannot be async",
            "C knows nothing of suspension, and C interop is not supported",
        ),
        (
            has(Modifier::Feature),
            "feature-gated functions cannot be async yet",
            "remove the gate: CPU features are not supported",
        ),
        (
            is_unique && decl.kind == FunctionKind::Plain,
            "async instance methods are not available on a unique class",
            "the task would be a second owner of `self`: use a static method or a function",
        ),
        (
            checker.returns_self(func),
            "async methods cannot return Self yet",
            "name the class as the result",
        ),
        (has(Modifier::Abstract), &is_abstract, "declare it in an interface, or give it a body"),
        (
            has(Modifier::InOut),
            "inout struct method cannot be async",
            "return the changed struct instead",
        ),
    ];
    for (_, fault, help) in faults.into_iter().filter(|fault| fault.0) {
        checker.error(codes::BAD_ASYNC, decl.name.span, fault);
        checker.help(help);
    }
}

fn check_override(checker: &mut Checker, func: FuncId) {
    let Func { decl, has_receiver: true, owner: Some(owner), .. } = checker.funcs[func] else {
        return;
    };
    if checker.starts_anew(func) {
        return;
    }
    for (member, _) in checker.members_named(checker.type_defs[owner].ty, &decl.name) {
        let Member::Function(other) = member else { continue };
        let theirs = checker.funcs[other].decl;
        let is_optional = theirs.body.is_none() && !theirs.modifiers.has(Modifier::Abstract);
        let why = if other == func || checker.is_private(other) {
            continue;
        } else if checker.is_private(func) {
            "is private, so it cannot replace an inherited method"
        } else if !is_optional && !decl.modifiers.has(Modifier::Override) {
            "replaces an inherited method, so it must be marked `override`"
        } else if checker.returns_self(other) && !checker.returns_self(func) {
            "must return `Self` to match the parent declaration"
        } else {
            continue;
        };
        checker.error(codes::BAD_OVERRIDE, decl.name.span, format!("`{}` {why}", decl.name.text));
        return checker.label(theirs.name.span, "declared here");
    }
}
