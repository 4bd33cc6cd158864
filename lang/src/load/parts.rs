//! Puts a Beans package's classes together: the parts of a `partial`, and a singleton's instance.

use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use crate::diagnostic::Diagnostic;
use crate::source::Span;
use crate::syntax::ast::*;
use crate::syntax::code;

pub(super) fn assemble(files: &mut [File], errors: &mut Vec<Diagnostic>) {
    // Each class takes the place of its first part.
    let (mut first_parts, mut later_parts) = (FxHashMap::default(), Vec::new());
    for (index, file) in files.iter_mut().enumerate() {
        for item in std::mem::take(&mut file.items) {
            let place = (index, file.items.len());
            match item {
                Item::Type(part)
                    if is_partial(&part)
                        && *first_parts.entry(part.name.text.clone()).or_insert(place) != place =>
                {
                    later_parts.push(part);
                }
                item => file.items.push(item),
            }
        }
    }
    for part in later_parts {
        let (file, item) = first_parts[&part.name.text];
        if let Item::Type(class) = &mut files[file].items[item] {
            errors.extend(merge(class, part));
        }
    }
    for item in files.iter_mut().flat_map(|file| &mut file.items) {
        if let Item::Type(class @ TypeDecl { kind: TypeDeclKind::Class, .. }) = item
            && let Some(at) = class.modifiers.find(Modifier::Singleton)
        {
            class.members.fields.push(instance_of(&class.name.text, at));
        }
    }
}

fn is_partial(decl: &TypeDecl) -> bool {
    decl.kind == TypeDeclKind::Class && decl.modifiers.has(Modifier::Partial)
}

fn has_heading(part: &TypeDecl) -> bool {
    part.modifiers.visibility != Visibility::Unstated
        || part.modifiers.words.len() > 1
        || !(part.generics.is_empty() && part.extends.is_empty() && part.implements.is_empty())
}

fn merge(class: &mut TypeDecl, mut part: TypeDecl) -> Option<Diagnostic> {
    class.members.fields.append(&mut part.members.fields);
    class.members.functions.append(&mut part.members.functions);
    if has_heading(&part) && has_heading(class) {
        let message = format!(
            "only one part of `{}` may have modifiers, type parameters or supertypes",
            part.name.text
        );
        let error = Diagnostic::new(code::PARTS, part.name.span, message);
        return Some(error.with_label(class.name.span, "this part has them too"));
    } else if has_heading(&part) {
        *class = TypeDecl { members: std::mem::take(&mut class.members), ..part };
    }
    None
}

/// The constant `instance`, as if the word `singleton` at `span` had declared it.
fn instance_of(class: &SmolStr, span: Span) -> Field {
    let path = Path { names: vec![Name { text: class.clone(), span }], args: Vec::new(), span };
    let ty = Type { kind: TypeKind::Named(path), span };
    let kind = ExprKind::New { ty: Some(ty.clone().into()), args: Vec::new() };
    let words = vec![(Modifier::Const, span), (Modifier::Singleton, span)];
    Field {
        modifiers: Modifiers { visibility: Visibility::Public, words },
        name: Name { text: "instance".into(), span },
        ty: Some(ty),
        value: Some(Expr { kind, span, at: span }),
    }
}
