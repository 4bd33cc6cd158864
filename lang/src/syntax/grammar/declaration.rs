//! The parts of declarations that both dialects write alike.

use chumsky::prelude::*;

use super::statement::sequence;
use super::*;
use crate::syntax::ast::*;

#[derive(Clone, Copy)]
pub enum Qualifier {
    Visibility(Visibility),
    Modifier(Modifier),
}

/// The words before a declaration, as `read` knows them.
pub fn modifiers<'t>(read: fn(Ahead) -> Option<(Qualifier, usize)>) -> Rule<'t, Modifiers> {
    scan(read)
        .map_with(|qualifier, matched| (qualifier, span(matched)))
        .repeated()
        .collect::<Vec<_>>()
        .map_with(|qualifiers, matched| {
            let (mut modifiers, state) = (Modifiers::default(), matched.state());
            for (qualifier, span) in qualifiers {
                match qualifier {
                    Qualifier::Visibility(stated)
                        if modifiers.visibility == Visibility::Unstated =>
                    {
                        modifiers.visibility = stated;
                    }
                    Qualifier::Modifier(word) if !modifiers.has(word) => {
                        modifiers.words.push((word, span));
                    }
                    _ => {
                        let message = "this repeats or contradicts an earlier modifier";
                        state.errors.push(Diagnostic::new(code::SYNTAX, span, message));
                    }
                }
            }
            state.in_async = modifiers.has(Modifier::Async);
            modifiers
        })
        .boxed()
}

/// A function's body. In library source it is only measured.
pub fn body<'t>(block: &Rule<'t, Block>) -> Rule<'t, Body> {
    let skipped = scan(|Ahead { kinds, tokens, at, in_async, .. }| {
        if !tokens.source.is_library || kinds.first() != Some(&Kind::OpenBrace) {
            return None;
        }
        let mut depth = 0;
        let last = kinds.iter().position(|kind| {
            depth += i32::from(matches!(kind, Kind::OpenBrace | Kind::OpenHole));
            depth -= i32::from(*kind == Kind::CloseBrace);
            depth == 0
        })?;
        let (file, tokens) = (tokens.file, at..at + last + 1);
        Some((Body::Skipped { file, tokens, is_async: in_async }, last + 1))
    });
    skipped.or(block.clone().map(Body::Parsed)).boxed()
}

/// `<T, U>` if it is there. Each name may be followed by `introducer` and its `bounds`.
pub fn generics<'t>(
    ty: &Rule<'t, Type>,
    introducer: Kind,
    bounds: Rule<'t, Vec<Type>>,
) -> Rule<'t, Vec<Generic>> {
    let generic = group((name(), after(introducer, bounds), after(Kind::Equals, ty.clone()))).map(
        |(name, bounds, default)| Generic { name, bounds: bounds.unwrap_or_default(), default },
    );
    angled(generic.boxed()).or_not().map(Option::unwrap_or_default).boxed()
}

/// What a type's braces hold. The grammars leave its modifiers to [`members`].
pub enum Member {
    Variant(Variant),
    Field(Field),
    Function(Function),
}

pub fn members<'t>(modifiers: &Rule<'t, Modifiers>, member: Rule<'t, Member>) -> Rule<'t, Members> {
    let member = modifiers.clone().then(member.labelled(Kind::Member));
    sequence(member.then_ignore(skip(&[Kind::Comma])).boxed())
        .delimited_by(just(Kind::OpenBrace), just(Kind::CloseBrace))
        .map_with(|written, matched| {
            let mut members = Members::default();
            for (modifiers, member) in written {
                match member {
                    Member::Field(field) => members.fields.push(Field { modifiers, ..field }),
                    Member::Function(function) => {
                        members.functions.push(Function { modifiers, ..function });
                    }
                    Member::Variant(variant) => {
                        refuse_modifiers(&modifiers, "a variant", matched.state());
                        members.variants.push(variant);
                    }
                }
            }
            members
        })
        .boxed()
}

fn refuse_modifiers(modifiers: &Modifiers, what: &str, state: &mut State) {
    if let Some(&(_, span)) = modifiers.words.first() {
        state.errors.push(Diagnostic::new(
            code::SYNTAX,
            span,
            format!("{what} takes no modifiers"),
        ));
    }
}

/// A variant's name and payloads. A name before a `:` is a field's.
pub fn variant<'t>(ty: &Rule<'t, Type>) -> Rule<'t, Variant> {
    name_if(|ahead| ahead.kind(0) == Kind::Name && ahead.kind(1) != Kind::Colon)
        .then(parenthesised(labelled(ty.clone())).or_not())
        .map(|(name, payloads)| Variant {
            name,
            payloads: payloads.unwrap_or_default(),
            value: None,
        })
        .boxed()
}

/// `name: T = value`, without its modifiers.
pub fn field<'t>(ty: &Rule<'t, Type>, expression: &Rule<'t, Expr>) -> Rule<'t, Field> {
    let ty = just(Kind::Colon).ignore_then(ty.clone()).map(Some);
    group((name(), ty, after(Kind::Equals, expression.clone())))
        .map(|(name, ty, value)| Field { modifiers: Modifiers::default(), name, ty, value })
        .boxed()
}

/// `extend<T> A, B { .. }`, which only library source may write.
pub fn extension<'t>(
    ty: &Rule<'t, Type>,
    generics: &Rule<'t, Vec<Generic>>,
    modifiers: &Rule<'t, Modifiers>,
    function: &Rule<'t, Function>,
) -> Rule<'t, Item> {
    let members = members(modifiers, function.clone().map(Member::Function).boxed());
    ahead(|ahead| ahead.tokens.source.is_library)
        .ignore_then(word("extend"))
        .ignore_then(group((generics.clone(), joined(ty.clone(), Kind::Comma), members)))
        .map(|(generics, targets, members)| {
            Item::Extension(Extension { generics, targets, functions: members.functions })
        })
        .boxed()
}

/// What a file holds. The grammars leave its modifiers to [`file`].
pub enum TopLevel {
    Imports(Vec<Import>),
    Item(Box<Item>),
}

pub fn file<'t>(
    package: impl Parses<'t, Option<Name>>,
    modifiers: &Rule<'t, Modifiers>,
    imports: Rule<'t, Vec<Import>>,
    item: Rule<'t, Item>,
) -> Rule<'t, File> {
    let outside = Reason::Mistake(&(
        "a variable cannot be declared outside a function",
        "move it into a function, or make it a static field of a class",
    ));
    let top_level = refuse(outside, |ahead| matches!(ahead.kind(0), Kind::Let | Kind::Var))
        .ignore_then(imports.map(TopLevel::Imports).or(item.map(Box::new).map(TopLevel::Item)))
        .labelled(Kind::Declaration);
    package
        .then(sequence(modifiers.clone().then(top_level).boxed()))
        .map_with(|(package, written), matched| {
            let state = matched.state();
            let mut file = File { id: state.tokens.file, package, imports: vec![], items: vec![] };
            for (modifiers, top_level) in written {
                match top_level {
                    TopLevel::Imports(imports) => {
                        refuse_modifiers(&modifiers, "an import", state);
                        let is_public = modifiers.visibility != Visibility::Unstated;
                        file.imports.extend(imports.into_iter().map(|i| Import { is_public, ..i }));
                    }
                    TopLevel::Item(item) => file.items.push(match *item {
                        Item::Function(function) => {
                            Item::Function(Function { modifiers, ..function })
                        }
                        Item::Type(ty) => Item::Type(TypeDecl { modifiers, ..ty }),
                        Item::Const(constant) => Item::Const(Field { modifiers, ..constant }),
                        extension @ Item::Extension(_) => extension,
                    }),
                }
            }
            file
        })
        .boxed()
}
