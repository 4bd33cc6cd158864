//! The grammar of Axle. This file has its declarations.

mod expression;
mod statement;
mod types;

use chumsky::prelude::*;

use super::ast::*;
use super::code;
use super::failure::Reason;
use super::grammar::declaration::{self, Member, Qualifier};
use super::grammar::statement::block;
use super::grammar::*;
use super::token::Kind;
use crate::diagnostic::Diagnostic;
use crate::limits::{MAX_IMPORT_NESTING, MAX_MODULE_DEPTH};

pub fn grammar<'t>() -> Grammar<'t> {
    let expression = expression::expression();
    let ty = types::ty(&expression);
    let block = block(&statement::statement(&expression, &ty), Place::Ordinary);
    let body = declaration::body(&block);
    let modifiers = declaration::modifiers(qualifier);
    let generics = declaration::generics(&ty, Kind::Colon, joined(ty.clone(), Kind::Plus));

    let named = |kind, name| function(kind, name, &generics, &ty, &expression, &body);
    let special =
        |text| name_if(move |ahead| ahead.word(0) == text && ahead.kind(1) == Kind::OpenParen);
    let function = named(FunctionKind::Plain, just(Kind::Fn).ignore_then(any_name()).boxed());
    let method = choice((
        function.clone(),
        named(FunctionKind::Constructor, special("constructor").boxed()),
        named(FunctionKind::Destructor, special("drop").boxed()),
    ));

    let constant = constant(&ty, &expression);
    let variant = declaration::variant(&ty)
        .then(after(Kind::Equals, expression.clone()))
        .map(|(variant, value)| Member::Variant(Variant { value, ..variant }));
    let field = mode().ignore_then(declaration::field(&ty, &expression)).map(Member::Field);
    let members = |data: Rule<'t, Member>| {
        let end = just(Kind::Semicolon).or(just(Kind::Comma)).ignored();
        let data = data.then_ignore(end.or(quiet(Kind::CloseBrace).rewind().ignored()));
        declaration::members(&modifiers, method.clone().map(Member::Function).or(data).boxed())
    };
    let header = type_header(&ty, &generics);
    let declare = |is_enum, members: Rule<'t, Members>| {
        ahead(move |ahead| (ahead.kind(0) == Kind::Enum) == is_enum)
            .ignore_then(header.clone().then(members))
            .map(|(header, members)| Item::Type(TypeDecl { members, ..header }))
    };

    let item = choice((
        function.map(Item::Function),
        declare(false, members(field.clone().boxed())),
        declare(true, members(variant.or(field).boxed())),
        constant.map(Item::Const),
        declaration::extension(&ty, &generics, &modifiers, &method.clone().boxed()),
    ));
    Grammar {
        file: declaration::file(empty().to(None), &modifiers, imports(), item.boxed()),
        block,
    }
}

fn qualifier(ahead: Ahead) -> Option<(Qualifier, usize)> {
    let modifier = match (ahead.kind(0), ahead.word(0)) {
        (Kind::Pub, _) => {
            let is_limited = (ahead.kind(1), ahead.kind(3)) == (Kind::OpenParen, Kind::CloseParen);
            let (visibility, length) = match if is_limited { ahead.word(2) } else { "" } {
                "crate" => (Visibility::Crate, 4),
                "file" => (Visibility::File, 4),
                "derived" => (Visibility::Derived, 4),
                _ => (Visibility::Public, 1),
            };
            return Some((Qualifier::Visibility(visibility), length));
        }
        (Kind::Async, _) => Modifier::Async,
        (Kind::Static, _) => Modifier::Static,
        (Kind::Const, _) => Modifier::Const,
        (_, "override") if ahead.kind(1).is_word() => Modifier::Override,
        (_, "abstract") if ahead.kind(1).is_word() => Modifier::Abstract,
        _ => return None,
    };
    Some((Qualifier::Modifier(modifier), 1))
}

/// `use a::b as c;`, `use a::*;` or `use a::{self, b::c}`, with one import for each name.
fn imports<'t>() -> Rule<'t, Vec<Import>> {
    let path = any_name().separated_by(quiet(Kind::ColonColon)).at_least(1);
    let path = path.collect().map_with(within_limit).boxed();
    let glob = just([Kind::ColonColon, Kind::Star]).or_not().map(|glob| glob.is_some());
    let single = group((path.clone(), glob, after(Kind::As, name())))
        .map_with(|(path, is_glob, alias), matched| Import {
            path,
            alias,
            is_public: false,
            is_glob,
            span: span(matched),
        })
        .boxed();
    let single = single.map(|only| vec![only]).boxed();
    let too_deep = refuse(Reason::ImportTooDeep, |_| true).to(Vec::new()).boxed();
    let tree = (0..=MAX_IMPORT_NESTING).fold(too_deep, |inner, _| {
        let several = path
            .clone()
            .then_ignore(just(Kind::ColonColon))
            .then(list(Kind::OpenBrace, inner, Kind::CloseBrace))
            .map(|(prefix, trees): (_, Vec<Vec<Import>>)| {
                let mut imports = trees.concat();
                for Import { path, .. } in &mut imports {
                    path.pop_if(|last| &**last == "self");
                    path.splice(..0, prefix.iter().cloned());
                }
                imports
            });
        several.or(single.clone()).boxed()
    });
    tree.delimited_by(just(Kind::Use), just(Kind::Semicolon)).boxed()
}

fn within_limit(mut path: Vec<Name>, matched: &mut Matched) -> Vec<Name> {
    if let Some(excess) = path.get(MAX_MODULE_DEPTH) {
        let message = format!("this path has more than {MAX_MODULE_DEPTH} names");
        matched.state().errors.push(Diagnostic::new(code::LIMIT, excess.span, message));
        path.truncate(MAX_MODULE_DEPTH);
    }
    path
}

/// What follows `const`, which has been read as a modifier.
fn constant<'t>(ty: &Rule<'t, Type>, expression: &Rule<'t, Expr>) -> Rule<'t, Field> {
    let value = expression.clone().delimited_by(just(Kind::Equals), just(Kind::Semicolon));
    ahead(|ahead| ahead.at > 0 && ahead.tokens.kind(ahead.at - 1) == Kind::Const)
        .ignore_then(group((name(), after(Kind::Colon, ty.clone()), value.map(Some))))
        .map(|(name, ty, value)| Field { modifiers: Modifiers::default(), name, ty, value })
        .boxed()
}

/// A type's declaration up to its `{`.
fn type_header<'t>(ty: &Rule<'t, Type>, generics: &Rule<'t, Vec<Generic>>) -> Rule<'t, TypeDecl> {
    let kind = select! {
        Kind::Struct => TypeDeclKind::Struct,
        Kind::Class => TypeDeclKind::Class,
        Kind::Trait => TypeDeclKind::Trait,
        Kind::Enum => TypeDeclKind::Enum,
    };
    let kind = kind.or(word("exception").to(TypeDeclKind::Exception));
    let separator = quiet(Kind::Comma).or(quiet(Kind::Plus));
    let extends = after(
        Kind::Colon,
        ty.clone().separated_by(separator).allow_trailing().at_least(1).collect(),
    );
    group((kind, name(), generics.clone(), extends))
        .map(|(kind, name, generics, extends)| TypeDecl {
            kind,
            modifiers: Modifiers::default(),
            name,
            generics,
            extends: extends.unwrap_or_default(),
            implements: Vec::new(),
            members: Members::default(),
        })
        .boxed()
}

/// `mut` and `own` before what they qualify.
fn mode<'t>() -> impl Parses<'t, Mode> {
    scan(|ahead| {
        let is_mode = |distance: &usize| {
            matches!(ahead.word(*distance), "mut" | "own")
                && (ahead.word(distance + 1) != "of" || ahead.kind(distance + 2) == Kind::Colon)
                && matches!(
                    ahead.kind(distance + 1),
                    Kind::Name | Kind::SelfValue | Kind::OpenParen
                )
        };
        let length = (0..2).take_while(is_mode).count();
        let mode = match length {
            0 => Mode::Plain,
            _ if (0..length).any(|distance| ahead.word(distance) == "own") => Mode::Move,
            _ => Mode::InOut,
        };
        Some((mode, length))
    })
}

fn param<'t>(ty: &Rule<'t, Type>, expression: &Rule<'t, Expr>) -> Rule<'t, Param> {
    let ty = just(Kind::Colon).ignore_then(mode().then(ty.clone()));
    let default = quiet(Kind::Equals).ignore_then(expression.clone()).or_not();
    group((mode(), name(), ty, default))
        .map(|(mode, name, (later_mode, ty), default)| {
            let mode = if mode == Mode::Plain { later_mode } else { mode };
            Param { mode, name, ty: Some(ty), default }
        })
        .boxed()
}

fn function<'t>(
    kind: FunctionKind,
    name: Rule<'t, Name>,
    generics: &Rule<'t, Vec<Generic>>,
    ty: &Rule<'t, Type>,
    expression: &Rule<'t, Expr>,
    body: &Rule<'t, Body>,
) -> Rule<'t, Function> {
    let receiver = mode()
        .then(quiet(Kind::SelfValue))
        .then_ignore(just(Kind::Comma).or(just(Kind::CloseParen).rewind()));
    let params = param(ty, expression).separated_by(just(Kind::Comma)).allow_trailing().collect();
    let params =
        receiver.or_not().then(params).delimited_by(just(Kind::OpenParen), just(Kind::CloseParen));
    let result = after(Kind::Colon, ty.clone());
    let raises = ty.clone().separated_by(quiet(Kind::Comma)).allow_trailing().at_least(1).collect();
    let raises = after(Kind::Bang, raises).map(Option::unwrap_or_default);
    let body = body.clone().map(Some).or(quiet(Kind::Semicolon).to(None));
    group((name, generics.clone(), params.boxed(), result, raises, body))
        .map(move |(name, generics, (receiver, params), result, raises, body)| Function {
            kind,
            modifiers: Modifiers::default(),
            name,
            generics,
            receiver,
            params,
            result,
            raises,
            body,
        })
        .boxed()
}
