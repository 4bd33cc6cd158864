//! The grammar of Beans. This file has its declarations and types.

mod expression;
mod statement;

use chumsky::prelude::*;

use super::ast::*;
use super::failure::Reason;
use super::grammar::declaration::{self, Member, Qualifier};
use super::grammar::depth::nested;
use super::grammar::expression::{type_node, type_path};
use super::grammar::statement::block;
use super::grammar::*;
use super::token::Kind;

pub fn grammar<'t>() -> Grammar<'t> {
    let expression = expression::expression();
    let ty = ty(&expression);
    let block = block(&statement::statement(&expression, &ty), Place::Ordinary);
    let body = declaration::body(&block);
    let modifiers = declaration::modifiers(qualifier);
    let generics = declaration::generics(&ty, Kind::Implements, joined(ty.clone(), Kind::Amp));

    let function = function(&generics, &ty, &expression, &body);
    let method = function.clone().map(|method| {
        let kind = match &*method.name {
            "init" => FunctionKind::Constructor,
            "deinit" => FunctionKind::Destructor,
            _ => FunctionKind::Plain,
        };
        Member::Function(Function { kind, ..method })
    });
    let members =
        |data: Rule<'t, Member>| declaration::members(&modifiers, method.clone().or(data).boxed());
    let variants = members(declaration::variant(&ty).map(Member::Variant).boxed());
    let field = declaration::field(&ty, &expression).then_ignore(end_of_statement());
    let fields = members(field.map(Member::Field).boxed());
    let kind = select! {
        Kind::Struct => TypeDeclKind::Struct,
        Kind::Class => TypeDeclKind::Class,
        Kind::Interface => TypeDeclKind::Trait,
    };

    let item = choice((
        function.clone().map(Item::Function).boxed(),
        type_declaration(kind.boxed(), &generics, &ty, fields),
        type_declaration(just(Kind::Enum).to(TypeDeclKind::Enum).boxed(), &generics, &ty, variants),
        declaration::extension(&ty, &generics, &modifiers, &function),
    ));
    let package = word("package").ignore_then(name()).then_ignore(end_of_statement());
    Grammar { file: declaration::file(package.or_not(), &modifiers, import(), item.boxed()), block }
}

/// Holds before whatever ends a statement, and after the `}` of one that ends in a block.
fn end_of_statement<'t>() -> impl Parses<'t, ()> {
    use Kind::*;
    scan(|ahead| match ahead.kind(0) {
        Comma => Some(((), 1)),
        LineEnd | Semicolon | CloseBrace | EndOfFile => Some(((), 0)),
        _ => None,
    })
    .labelled(LineEnd)
}

fn qualifier(ahead: Ahead) -> Option<(Qualifier, usize)> {
    let is_async_fn =
        |distance| ahead.word(distance) == "async" && ahead.kind(distance + 1) == Kind::Fn;
    // These two get past the grammar only to meet the refusals that async functions have for them.
    let gates_async_fn =
        matches!(ahead.kinds, [_, Kind::Quote, Kind::Text, Kind::Quote, ..]) && is_async_fn(4);
    let word = if ahead.kind(1).is_word() { ahead.word(0) } else { "" };
    let modifier = match (ahead.kind(0), word) {
        (Kind::Pub, _) => return Some((Qualifier::Visibility(Visibility::Public), 1)),
        (_, "priv") => return Some((Qualifier::Visibility(Visibility::Private), 1)),
        (Kind::Extern, _) if gates_async_fn => {
            return Some((Qualifier::Modifier(Modifier::Extern), 4));
        }
        _ if gates_async_fn && ahead.word(0) == "feature" => {
            return Some((Qualifier::Modifier(Modifier::Feature), 4));
        }
        (Kind::Static, _) => Modifier::Static,
        (Kind::Override, _) => Modifier::Override,
        (Kind::InOut, _) => Modifier::InOut,
        (_, "abstract") => Modifier::Abstract,
        (_, "unique") => Modifier::Unique,
        (_, "singleton") => Modifier::Singleton,
        (_, "partial") => Modifier::Partial,
        (_, "weak") => Modifier::Weak,
        _ if is_async_fn(0) => Modifier::Async,
        _ => return None,
    };
    Some((Qualifier::Modifier(modifier), 1))
}

fn import<'t>() -> Rule<'t, Vec<Import>> {
    let remote = refuse(Reason::Unsupported(&"git imports are"), |ahead| {
        matches!(ahead.kind(0), Kind::Slash | Kind::Quote)
    });
    joined(any_name(), Kind::Dot)
        .padded_by(remote)
        .then(after(Kind::As, name()))
        .map_with(|(path, alias), matched| {
            vec![Import { path, alias, is_public: false, is_glob: false, span: span(matched) }]
        })
        .delimited_by(just(Kind::Import), end_of_statement())
        .boxed()
}

fn type_declaration<'t>(
    kind: Rule<'t, TypeDeclKind>,
    generics: &Rule<'t, Vec<Generic>>,
    ty: &Rule<'t, Type>,
    members: Rule<'t, Members>,
) -> Rule<'t, Item> {
    let colon = Reason::Mistake(&(
        "':' inheritance was removed",
        "write `extends` before a base class, and `implements` before interfaces",
    ));
    let generics =
        generics.clone().then_ignore(refuse(colon, |ahead| ahead.kind(0) == Kind::Colon));
    let supertypes = |keyword| {
        let types = after(keyword, joined(ty.clone(), Kind::Comma)).map(Option::unwrap_or_default);
        types.then_ignore(skip(&[Kind::LineEnd]))
    };
    group((
        kind,
        name(),
        generics,
        supertypes(Kind::Extends),
        supertypes(Kind::Implements),
        members,
    ))
    .map(|(kind, name, generics, extends, implements, members)| {
        let modifiers = Modifiers::default();
        Item::Type(TypeDecl { kind, modifiers, name, generics, extends, implements, members })
    })
    .boxed()
}

fn params<'t>(ty: &Rule<'t, Type>, expression: &Rule<'t, Expr>) -> Rule<'t, Vec<Param>> {
    let mode = select! { Kind::Move => Mode::Move, Kind::InOut => Mode::InOut };
    let ty = just(Kind::Colon).ignore_then(ty.clone()).map(Some);
    let default = quiet(Kind::Equals).ignore_then(expression.clone()).or_not();
    let param = group((mode.or(empty().to(Mode::Plain)), name(), ty, default))
        .map(|(mode, name, ty, default)| Param { mode, name, ty, default });
    parenthesised(param.boxed())
}

fn function<'t>(
    generics: &Rule<'t, Vec<Generic>>,
    ty: &Rule<'t, Type>,
    expression: &Rule<'t, Expr>,
    body: &Rule<'t, Body>,
) -> Rule<'t, Function> {
    let body = skip(&[Kind::LineEnd]).ignore_then(body.clone()).map(Some);
    let body = body.or(end_of_statement().labelled(Kind::OpenBrace).to(None));
    let name = just(Kind::Fn).ignore_then(name());
    group((name, generics.clone(), params(ty, expression), after(Kind::Arrow, ty.clone()), body))
        .map(|(name, generics, params, result, body)| Function {
            kind: FunctionKind::Plain,
            modifiers: Modifiers::default(),
            name,
            generics,
            receiver: None,
            params,
            result,
            raises: Vec::new(),
            body,
        })
        .boxed()
}

fn ty<'t>(expression: &Rule<'t, Expr>) -> Rule<'t, Type> {
    recursive(|ty| {
        let ty = ty.boxed();
        let send = scan(|ahead| {
            let is_send = ahead.word(0) == "send" && ahead.kind(1) == Kind::Fn;
            Some((is_send, usize::from(is_send)))
        });
        let params = just(Kind::Fn).ignore_then(parenthesised(ty.clone()));
        let function = group((send, params, after(Kind::Arrow, ty.clone().map(Box::new))))
            .map(|(is_send, params, result)| TypeKind::Function { params, result, is_send });
        let array = ty
            .clone()
            .then(just(Kind::Semicolon).ignore_then(expression.clone()))
            .delimited_by(just(Kind::OpenBracket), just(Kind::CloseBracket))
            .map(|(element, length)| TypeKind::Array {
                element: Box::new(element),
                length: Some(Box::new(length)),
            });
        nested(type_node(choice((function, type_path(&ty, Kind::Dot).map(TypeKind::Named), array))))
    })
    .boxed()
}
