//! The temporaries that need no step, since their readers can read what they would have held.
//!
//! Inlining leaves many copies, and fields that are loaded only for the next statement. Machine
//! code loses those by itself, and here each would cost as much as any other statement.

use hotframe_lang::number::Number;
use hotframe_lang::tree::{Block, Exit, Expr, Function, LocalId, Statement};

/// How many statements on the readers of a copy are looked for.
const REACH: usize = 12;

pub struct StandIns(Box<[Temporary]>);

#[derive(Clone, Copy, Default)]
struct Temporary {
    /// In all of the function.
    reads: u32,
    stand_in: Option<&'static Expr>,
}

impl StandIns {
    pub fn new(function: &'static Function) -> Self {
        let mut this = Self(vec![Temporary::default(); function.locals.len()].into());
        let mut count = |expr: &Expr| expr.for_each_local(|it| this.0[index(it)].reads += 1);
        for Block { statements, exit, .. } in function.blocks.values() {
            statements.iter().for_each(|statement| statement.for_each_operand(&mut count));
            exit.for_each_operand(&mut count);
        }
        for Block { statements, exit, .. } in function.blocks.values() {
            for (at, statement) in statements.iter().enumerate() {
                if let Statement::Set(local, ref value) = *statement {
                    this.consider(local, value, &statements[at + 1..], exit);
                }
            }
        }
        this
    }

    fn consider(&mut self, local: LocalId, value: &'static Expr, rest: &[Statement], exit: &Exit) {
        let (value, reads) = (self.resolve(value), self.0[index(local)].reads);
        let (reach, source) = match *value {
            Expr::Const(..) | Expr::Literal(_) => (REACH, None),
            Expr::Local(source) if source != local => (REACH, Some(source)),
            Expr::Load(ty, ref address)
                if (ty.bits() == 64 || ty == Number::I32)
                    && address.index.is_none()
                    && reads == 1 =>
            {
                let Some(object) = self.local(&address.object) else { return };
                (1, Some(object))
            }
            _ => return,
        };
        // It must give the same word at every read.
        let changes =
            |it: &Statement| it.assigned().is_some_and(|it| it == local || Some(it) == source);
        let reach = rest.iter().take(reach).position(changes).map_or(reach, |last| last + 1);
        let mut found = 0;
        let mut count = |expr: &Expr| expr.for_each_local(|it| found += u32::from(it == local));
        rest.iter().take(reach).for_each(|statement| statement.for_each_operand(&mut count));
        if rest.len() < reach {
            exit.for_each_operand(count);
        }
        if found == reads {
            self.0[index(local)].stand_in = Some(value);
        }
    }

    pub fn makes_needless(&self, statement: &Statement) -> bool {
        let Statement::Set(local, _) = *statement else { return false };
        let Temporary { reads, stand_in } = self.0[index(local)];
        reads == 0 || stand_in.is_some()
    }

    /// What there is to evaluate for an expression, once all that keeps its word is taken off.
    pub fn resolve<'a>(&self, expr: &'a Expr) -> &'a Expr {
        match *expr {
            Expr::Local(local) => self.0[index(local)].stand_in.unwrap_or(expr),
            Expr::Reinterpret { ref value, .. } => self.resolve(value),
            Expr::Convert { from, to, ref value } if keeps_word(from, to) => self.resolve(value),
            // No length is too great for an `I32`.
            Expr::Convert { to: Number::I32, ref value, .. }
                if matches!(**value, Expr::ArrayLength(_) | Expr::StringLength(_)) =>
            {
                value
            }
            _ => expr,
        }
    }

    /// The local that holds an expression's word.
    pub fn local(&self, expr: &Expr) -> Option<LocalId> {
        if let Expr::Local(local) = *self.resolve(expr) { Some(local) } else { None }
    }
}

fn index(local: LocalId) -> usize {
    local.as_u32() as usize
}

/// Words are already extended, so widening an integer usually does nothing.
fn keeps_word(from: Number, to: Number) -> bool {
    let fits =
        to.bits() == 64 || (from.bits() < to.bits() && (to.is_signed() || !from.is_signed()));
    !from.is_float() && !to.is_float() && fits
}
