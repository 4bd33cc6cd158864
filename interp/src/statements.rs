//! Makes the step for each statement.

use hotframe_lang::tree::{BlockId, Statement};
use hotframe_runtime::Site;
use hotframe_runtime::heap::Object;

use crate::effects::Effect;
use crate::exits::Refusal;
use crate::memory::{Release, Retain};
use crate::node::Step;
use crate::operands::Read;
use crate::uses::{Assign, Branch, Use};
use crate::{Interpreted, memory};

/// How many steps of one block may run with no pause.
const LONGEST_RUN: usize = 24;

impl Interpreted {
    /// Each step holds the next, so the last is made first.
    pub fn steps(&'static self, block: BlockId) -> Step {
        let is_needed = |statement: &&Statement| !self.stand_ins.makes_needless(statement);
        let needed: Vec<_> =
            self.function.blocks[block].statements.iter().filter(is_needed).collect();
        let (mut left, mut next) =
            self.counted_turn(block, &needed).unwrap_or_else(|| (&needed, self.exit(block)));
        let mut made = 0;
        while let Some((last, before)) = left.split_last() {
            made += 1;
            if made % LONGEST_RUN == 0 {
                next = next.after_pause();
            }
            (left, next) =
                self.fused(left, next).unwrap_or_else(|| (before, self.single(last, next)));
        }
        next
    }

    fn single(&'static self, statement: &'static Statement, next: Step) -> Step {
        let of = |expr| self.operand(expr);
        match *statement {
            Statement::Set(local, ref value) => self.expression(value, Assign(local, next)),
            Statement::Store(ty, ref address, ref value) => {
                memory::store(ty, self.place(address), of(value), next)
            }
            Statement::Check(ref holds, ref otherwise) => {
                self.branch(holds, Branch(next, Refusal(otherwise).into_step()))
            }
            Statement::Retain { ref object, .. } => Retain(of(object).into_argument()).then(next),
            Statement::Release { ref object, .. } => Release(of(object).into_argument()).then(next),
            Statement::Mark(site) => {
                Step::then(next, move |scope| scope.cx().mark(Site(site.as_u32())))
            }
            Statement::New(local, shape) => {
                let shape = &self.image.shapes[shape.as_u32() as usize];
                Assign(local, next).of(move |scope| Object::instance(scope.cx(), shape).word())
            }
            Statement::NewArray(local, shape, ref length) => {
                let shape = &self.image.shapes[shape.as_u32() as usize];
                let length = of(length).into_argument();
                Assign(local, next).of(move |scope| {
                    let array = Object::array(scope.cx(), shape, length.read(scope) as usize);
                    array.map_or(0, Object::word)
                })
            }
            Statement::Start(local, callee, ref args) => {
                self.start(callee, args, Assign(local, next))
            }
            Statement::Native(local, id, ref args) => {
                let spare = self.function.locals.next_key();
                self.native(id, args, Assign(local.unwrap_or(spare), next))
            }
        }
    }
}
