//! What a program gains so that traces and profiles can name the user's functions.

use super::{Body, Flow};
use crate::source::Span;
use crate::tree::Statement;
use crate::{mono, tree};

impl Body<'_, '_> {
    /// Tells the profiler that control is in the user's code here. The library's time counts toward
    /// whichever function called it.
    pub(super) fn mark_function(&mut self) {
        if self.here().is_visible {
            self.mark_resumption();
        }
    }

    /// After a wait, even the library must replace the mark that another coroutine has left.
    pub(super) fn mark_resumption(&mut self) {
        if self.analysis.subject.profiled {
            self.emit(Statement::Mark(self.marked));
        }
    }

    /// Lowers the body of a function that is being inlined.
    pub(super) fn marking<T>(&mut self, lower: impl FnOnce(&mut Self) -> Flow<T>) -> Flow<T> {
        if !self.analysis.subject.profiled || self.source().hidden {
            return lower(self);
        }
        let site = self.site(self.source().span);
        let caller = std::mem::replace(&mut self.marked, site);
        self.mark_function();
        let result = lower(self);
        self.marked = caller;
        result.inspect(|_| self.mark_function())
    }

    /// A task that the library starts is known by the user's call, so each call has its own function.
    pub(super) fn task_callee(&mut self, callee: mono::Callee, at: Span) -> tree::Callee {
        match callee {
            mono::Callee::Function(id)
                if self.analysis.subject.observed && self.program().functions[id].hidden =>
            {
                let site = self.site(at);
                tree::Callee::Function(self.tables.function_for_call(id, site))
            }
            _ => self.callee(callee),
        }
    }

    /// A plain `main` is no coroutine, so the entry, which is declared where `main` is, is shown
    /// in its place.
    pub(super) fn stand_for_plain_main(&mut self, id: mono::FunctionId) {
        let program = self.program();
        if !self.analysis.subject.observed || id != program.entry {
            return;
        }
        let span = program.functions[id].span;
        let mut mains = program.functions.values().filter(|it| !it.hidden && it.span == span);
        if let Some(main) = mains.find(|main| !main.is_async) {
            (self.function.name, self.function.hidden) = (main.name.clone(), false);
            self.tables.sites[self.function.site].function = Some(main.name.as_str().into());
        }
    }
}
