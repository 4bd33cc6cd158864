//! Makes the step that ends each block.

use hotframe_lang::tree::{BlockId, Continuation, Exit, Expr, LocalId, Panic};
use hotframe_runtime::{Status, report};

use crate::activation::Scope;
use crate::node::{Flow, Step};
use crate::operands::{Argument, Read, with_kind};
use crate::uses::Branch;
use crate::{Interpreted, calls};

/// A switch whose cases are all below this looks its word up in a table.
const TABLE_CASES: u64 = 256;

impl Interpreted {
    pub fn exit(&'static self, from: BlockId) -> Step {
        let jump = |to| self.jump(Some(from), to);
        match self.function.blocks[from].exit {
            Exit::Jump(to) => jump(to),
            Exit::Branch(ref test, then, otherwise) => {
                self.branch(test, Branch(jump(then), jump(otherwise)))
            }
            Exit::Switch { ref value, ref cases, default } => {
                let cases = cases.iter().map(|&(word, to)| (word, jump(to)));
                self.switch(value, cases.collect(), jump(default))
            }
            Exit::Call(ref call) => self.call(call, self.sequel(Some(from), &call.then)),
            Exit::Yield(state) => Step::new(move |scope| {
                let frame = scope.suspend(state);
                scope.cx().yield_frame(frame);
                Flow::Done(Status::suspended(frame))
            }),
            Exit::Wait(state, native, ref args) => self.wait(state, native, args),
            Exit::Return { ref results, ref exception } => self.finish(results, exception.as_ref()),
            Exit::Panic(ref panic) => Refusal(panic).into_step(),
            Exit::Unreachable => {
                Step::new(|_| report::fatal(format_args!("unreachable code was reached")))
            }
        }
    }

    fn switch(&self, value: &Expr, cases: Box<[(u64, Step)]>, default: Step) -> Step {
        let (value, last) = (self.operand(value), cases.last().map_or(0, |&(word, _)| word));
        let is_small = cases.iter().all(|&(word, _)| word < TABLE_CASES);
        let search = move |word| {
            cases.binary_search_by_key(&word, |&(case, _)| case).map_or(default, |at| cases[at].1)
        };
        if !is_small {
            let value = value.into_argument();
            return Step::new(move |scope| search(value.read(scope)).run(scope));
        }
        let table: Box<[Step]> = (0..=last).map(search).collect();
        with_kind!(value in [Local, Class] => Step::new(move |scope| {
            table.get(value.read(scope) as usize).unwrap_or(&default).run(scope)
        }))
    }

    fn finish(&self, results: &[Expr], exception: Option<&Expr>) -> Step {
        if let ([only], None) = (results, exception) {
            let only = self.operand(only);
            return with_kind!(only in [Local, Const] => Step::new(move |scope| {
                scope.cx().results[0].set(only.read(scope));
                Flow::Done(Status::RETURNED)
            }));
        }
        let results = self.arguments(results);
        let status = exception.map_or(Argument::constant(0), |it| self.operand(it).into_argument());
        Step::new(move |scope| {
            results.iter().zip(&scope.cx().results).for_each(|(it, out)| out.set(it.read(scope)));
            Flow::Done(Status(status.read(scope)))
        })
    }

    pub fn sequel(&'static self, from: Option<BlockId>, then: &'static Continuation) -> Sequel {
        let spare = self.function.locals.next_key();
        let (&first, rest) = then.results.split_first().unwrap_or((&spare, &[]));
        Sequel {
            results: (first, &then.results[then.results.len() - rest.len()..]),
            returned: self.jump(from, then.returned),
            raised: then.raised.map(|(exception, to)| (exception, self.jump(from, to))),
        }
    }
}

/// The steps of a [`Continuation`].
pub struct Sequel {
    /// The first, or else the spare local, and the rest.
    results: (LocalId, &'static [LocalId]),
    returned: Step,
    raised: Option<(LocalId, Step)>,
}

impl Sequel {
    /// Takes the outcome of a call or wait, and picks the step that deals with it.
    #[inline(always)]
    pub fn after(&self, outcome: Status, scope: Scope) -> Step {
        let ((first, rest), words) = (self.results, &scope.cx().results);
        scope.set(first, words[0].get());
        rest.iter().zip(&words[1..]).for_each(|(&local, word)| scope.set(local, word.get()));
        if outcome != Status::RETURNED
            && let Some((exception, handler)) = self.raised
        {
            scope.set(exception, outcome.0);
            return handler;
        }
        self.returned
    }
}

/// A panic that may never happen, so that nothing is made for it until it does.
#[derive(Clone, Copy)]
pub struct Refusal(pub &'static Panic);

impl Refusal {
    #[inline(always)]
    pub fn unless(self, holds: bool, scope: Scope) {
        if !holds {
            calls::panic(self.0, scope);
        }
    }

    pub fn into_step(self) -> Step {
        Step::new(move |scope| calls::panic(self.0, scope))
    }
}
