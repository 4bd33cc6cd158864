//! Questions about the tokens to come, for rules that start alike.

use crate::limits::MAX_TYPE_LOOKAHEAD;
use crate::syntax::token::Kind::{self, *};

pub fn starts_operand(kind: Kind) -> bool {
    matches!(kind, Name | SelfValue | Number | Quote | True | False | Null)
        || matches!(kind, OpenParen | OpenBracket | New | Match)
        || matches!(kind, Minus | Bang | Tilde | Await | Spawn)
}

/// What follows the bracket that closes the one that `kinds` starts with.
pub fn after_brackets(kinds: &[Kind]) -> &[Kind] {
    let mut depth = 0;
    let close = kinds.iter().position(|kind| {
        match kind {
            OpenParen | OpenBracket | OpenBrace | OpenHole => depth += 1,
            CloseParen | CloseBracket | CloseBrace => depth -= 1,
            _ => {}
        }
        depth <= 0
    });
    close.map_or(&[], |close| &kinds[close + 1..])
}

/// What follows the tokens at the start of `kinds` that may spell a type other than a function's.
pub fn after_type(mut kinds: &[Kind]) -> &[Kind] {
    if kinds.first() == Some(&OpenParen) {
        kinds = after_brackets(kinds);
    }
    loop {
        kinds = match kinds {
            [Name | ColonColon, rest @ ..] => after_type_arguments(rest).unwrap_or(rest),
            [Pipe, Null, rest @ ..]
            | [OpenBracket, CloseBracket, rest @ ..]
            | [OpenBracket, Number | Name, CloseBracket, rest @ ..] => rest,
            _ => return kinds,
        };
    }
}

/// What follows a list of type arguments, if `kinds` starts with one rather than a comparison.
pub fn after_type_arguments(kinds: &[Kind]) -> Option<&[Kind]> {
    if kinds.first() != Some(&Less) {
        return None;
    }
    let (mut angles, mut brackets) = (0, 0);
    for (index, kind) in kinds.iter().enumerate().take(MAX_TYPE_LOOKAHEAD) {
        let rest = &kinds[index + 1..];
        match kind {
            Less => angles += 1,
            Greater | JoinedGreater if angles > 1 => angles -= 1,
            Greater | JoinedGreater if brackets == 0 => return Some(rest),
            OpenParen | OpenBracket => brackets += 1,
            CloseParen | CloseBracket if brackets > 0 => brackets -= 1,
            Number | Colon | Semicolon if brackets > 0 => {}
            Pipe if rest.first() == Some(&Null) => {}
            Name | Null | Comma | ColonColon | Dot | FatArrow | Fn | Arrow => {}
            _ => return None,
        }
    }
    None
}
