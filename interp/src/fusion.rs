//! Finds the runs of statements that can share a step.

use hotframe_lang::number::{Comparison, Number};
use hotframe_lang::tree::{Address, BlockId, Exit, Expr, Statement};

use crate::Interpreted;
use crate::effects::{AnyEffect, Bounds, Effect, Fetch, Set, Store};
use crate::exits::Refusal;
use crate::memory::{self, AnyPlace, Checked, Release, Retain};
use crate::node::Step;
use crate::operands::{Operand, Read, with_kind};
use crate::uses::Assign;

type Statements<'a> = &'a [&'static Statement];

/// The statements that are left, and what the last few have become.
type Taken<'a, T> = Option<(Statements<'a>, T)>;

impl Interpreted {
    pub fn fused<'a>(&self, all: Statements<'a>, next: Step) -> Taken<'a, Step> {
        self.guarded_access(all, next).or_else(|| {
            let (before, last) = self.effect(all)?;
            Some(match self.effect(before) {
                Some((left, first)) => (left, first.before(last, next)),
                None => (before, last.alone(next)),
            })
        })
    }

    /// The end of a turn of a counted loop, together with the test that starts the next.
    pub fn counted_turn<'a>(&'static self, block: BlockId, all: Statements<'a>) -> Taken<'a, Step> {
        let blocks = &self.function.blocks;
        let Exit::Jump(head) = blocks[block].exit else { return None };
        let Exit::Branch(Expr::Compare(Comparison::Less, ty, ref pair), body, _) =
            blocks[head].exit
        else {
            return None;
        };
        let is_bare_test = blocks[head].statements.is_empty() && blocks[body].heads.is_none();
        if head > block || !is_bare_test || !ty.is_signed() {
            return None;
        }
        let (left, AnyEffect::Sum(count)) = self.effect(all)? else { return None };
        let (counter, limit) = (self.stand_ins.local(&pair[0])?, self.leaf(&pair[1])?);
        let (head, body) = (self.gate(head), self.gate(body));
        let step = with_kind!(limit in [Local, Const, Field, Int] => Step::new(move |scope| {
            count.run(scope);
            head.pass_or(scope, || {
                let goes_on = (scope.get(counter) as i64) < limit.read(scope) as i64;
                if goes_on { body.open() } else { head.open() }
            })
        }));
        Some((left, step))
    }

    fn guarded_access<'a>(&self, all: Statements<'a>, next: Step) -> Taken<'a, Step> {
        let (last, before) = all.split_last()?;
        match **last {
            Statement::Set(local, Expr::Load(ty, ref address)) => {
                let (left, place) = self.guarded(before, address)?;
                Some((left, memory::load(ty, place, Assign(local, next))))
            }
            Statement::Store(ty, ref address, ref value) => {
                let (left, place) = self.guarded(before, address)?;
                Some((left, memory::store(ty, place, self.operand(value), next)))
            }
            _ => None,
        }
    }

    fn guarded<'a>(&self, all: Statements<'a>, address: &Address) -> Taken<'a, AnyPlace> {
        let element = self.element(address)?;
        let (before, AnyEffect::Bounds(bounds)) = self.effect(all)? else { return None };
        let checked = Checked::new(element, bounds)?;
        let fetched = self
            .fetch(before)
            .and_then(|(left, fetch)| Some((left, AnyPlace::Fetched(checked.after(fetch)?))));
        fetched.or(Some((before, AnyPlace::Checked(checked))))
    }

    fn effect<'a>(&self, all: Statements<'a>) -> Taken<'a, AnyEffect> {
        if let Some((left, fetch)) = self.fetch(all) {
            return Some((left, AnyEffect::Fetch(fetch)));
        }
        let (last, left) = all.split_last()?;
        let local = |expr| self.stand_ins.local(expr);
        let effect = match **last {
            Statement::Set(to, ref value) => match self.leaf(value)? {
                Operand::Local(value) => AnyEffect::Local(Set(to, value)),
                Operand::Const(value) => AnyEffect::Const(Set(to, value)),
                Operand::Sum(value) => AnyEffect::Sum(Set(to, value)),
                Operand::Field(value) => AnyEffect::Field(Set(to, value)),
                Operand::Int(value) => AnyEffect::Int(Set(to, value)),
                Operand::Element(value) => AnyEffect::Element(Set(to, value)),
                _ => return None,
            },
            Statement::Store(ty, ref address, ref value) if ty.bits() == 64 => {
                match (self.field(address), self.element(address), self.leaf(value)?) {
                    (Some(to), _, Operand::Local(it)) => AnyEffect::StoreField(Store(to, it)),
                    (_, Some(to), Operand::Local(it)) => AnyEffect::StoreElement(Store(to, it)),
                    (_, Some(to), Operand::Const(it)) => AnyEffect::FillElement(Store(to, it)),
                    _ => return None,
                }
            }
            Statement::Check(Expr::Compare(Comparison::Less, Number::U64, ref pair), ref panic) => {
                let Operand::Length(length) = self.leaf(&pair[1])? else { return None };
                let (array, index) = (length.0, local(&pair[0])?);
                AnyEffect::Bounds(Bounds { array, index, refusal: Refusal(panic) })
            }
            Statement::Retain { ref object, .. } => AnyEffect::Retain(Retain(local(object)?)),
            Statement::Release { ref object, .. } => AnyEffect::Release(Release(local(object)?)),
            _ => return None,
        };
        Some((left, effect))
    }

    fn fetch<'a>(&self, all: Statements<'a>) -> Taken<'a, Fetch> {
        let [left @ .., Statement::Set(local, value), Statement::Check(holds, panic)] = all else {
            return None;
        };
        let Expr::Compare(Comparison::NotEqual, Number::U64, pair) = holds else { return None };
        let [tested, Expr::Const(_, 0)] = &**pair else { return None };
        let Operand::Field(field) = self.leaf(value)? else { return None };
        let fetch = Fetch(Set(*local, field), Refusal(panic));
        (self.stand_ins.local(tested)? == *local).then_some((left, fetch))
    }
}
