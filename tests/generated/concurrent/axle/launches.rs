//! Starts coroutines, tasks and threads, and awaits, cancels, times out or detaches them.

use super::super::Kind;
use super::super::builder::{choose_weighted, is_infrequent};
use super::Generator;
use super::context::{Context, Progress};
use super::waits::catch_timeout;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Executor {
    Task,
    AsyncTask,
    Coroutine,
    Thread,
}

pub const EXECUTORS: [(u32, Executor); 4] = [
    (3, Executor::Task),
    (3, Executor::AsyncTask),
    (5, Executor::Coroutine),
    (1, Executor::Thread),
];

impl Executor {
    pub fn is_plain(self) -> bool {
        matches!(self, Self::Task | Self::Thread)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Launch {
    Timeout,
    Await,
    /// Awaited after other statements.
    AwaitLater,
    Cancel,
    Detach,
    All,
    Any,
}

pub const LAUNCHES: [(u32, Launch); 7] = [
    (3, Launch::Timeout),
    (1, Launch::Await),
    (1, Launch::AwaitLater),
    (3, Launch::Cancel),
    (3, Launch::Detach),
    (1, Launch::All),
    (2, Launch::Any),
];

/// Returns the context of a child that `parent` starts on `executor`.
fn enter_child(parent: &Context, executor: Executor, launch: Launch) -> Context {
    let is_coroutine = executor == Executor::Coroutine;
    // Otherwise the parent runs on, and if it is cancelled the child outlives it.
    let is_structured = !matches!(launch, Launch::AwaitLater | Launch::Cancel | Launch::Detach);
    let progress = match (launch, parent.progress) {
        (Launch::Timeout, _) if is_coroutine => Progress::TimeLimited,
        (Launch::Timeout | Launch::Cancel | Launch::Detach, _) => Progress::Optional,
        (_, Progress::TimeLimited) if !(is_coroutine && is_structured) => Progress::Optional,
        (_, inherited) => inherited,
    };
    let child = Context { progress, held_locks: Vec::new(), ..parent.enter_function() };
    if !is_coroutine {
        let has_plain_root = executor.is_plain();
        return Context { has_plain_root, may_stall: false, may_be_cancelled: false, ..child };
    }
    Context {
        may_stall: parent.may_stall || parent.has_plain_root && !is_structured,
        may_be_cancelled: parent.may_be_cancelled || !matches!(launch, Launch::Await | Launch::All),
        ..child
    }
}

impl Generator<'_> {
    pub fn choose_executor(&mut self, context: &Context) -> Executor {
        match choose_weighted(&mut self.builder.rng, &self.executors) {
            _ if self.builder.kind == Kind::OneTask => Executor::Coroutine,
            Executor::Thread if !is_infrequent(context.execution_count) => Executor::Task,
            executor => executor,
        }
    }

    /// Declares a function with `body`, and returns the expression that starts it.
    pub fn declare_child(&mut self, executor: Executor, body: &str) -> String {
        let name = self.declare_function(if executor.is_plain() { "" } else { "async" }, body);
        match executor {
            Executor::Coroutine => format!("{name}(actor.fork())"),
            Executor::Task | Executor::AsyncTask => format!("spawn {name}(actor.fork())"),
            Executor::Thread => format!("Thread::run({name}, actor.fork())"),
        }
    }

    fn generate_child(&mut self, executor: Executor, context: &Context) -> String {
        let body = self.generate_block(context);
        self.declare_child(executor, &body)
    }

    pub fn generate_launch(&mut self, parent: &Context) -> String {
        let launch = choose_weighted(&mut self.builder.rng, &self.launches);
        let is_group =
            matches!(launch, Launch::Cancel | Launch::Detach | Launch::All | Launch::Any);
        let count = if is_group && self.builder.rng.bool() {
            self.builder.choose_iteration_count(parent.execution_count)
        } else {
            1
        };
        let repeated = Context { depth: parent.depth, ..parent.enter_loop(count) };
        let executor = match self.choose_executor(&repeated) {
            // A thread has no `Future`.
            Executor::Thread
                if !matches!(launch, Launch::Await | Launch::AwaitLater | Launch::Detach) =>
            {
                Executor::Task
            }
            executor => executor,
        };
        let context = enter_child(&repeated, executor, launch);
        let start = self.generate_child(executor, &context);
        let handle = format!("handle{}", self.builder.allocate_id());
        let join = |handle: &str| {
            let result = if executor == Executor::Thread {
                format!("{handle}.join()")
            } else {
                format!("await {handle}")
            };
            format!("check(({result}) > actor.getId(), \"a child returns its id\");")
        };
        let start_group = format!(
            "let {handle} = new Future<i64>[{count}];\nfor (i of 0..{count}) {{ {handle}[i] = {start}; }}"
        );
        match launch {
            Launch::Await => join(&start),
            Launch::Timeout => {
                let delay = self.builder.choose_delay(parent.execution_count);
                catch_timeout(&format!("({start}).timeout({delay});"))
            }
            Launch::AwaitLater => {
                let statements = self.generate_block(&parent.enter_block());
                format!("let {handle} = {start};\n{statements}\n{}", join(&handle))
            }
            Launch::Cancel => {
                let (sleep, statements) =
                    (self.generate_start_delay(parent), self.generate_block(&parent.enter_block()));
                format!(
                    "{start_group}\n{sleep}\n{statements}\nfor (member of {handle}) {{ member.cancel(); }}"
                )
            }
            Launch::Detach => {
                format!(
                    "for (i of 0..{count}) {{ {start}; }}\n{}",
                    self.generate_start_delay(parent)
                )
            }
            Launch::All => format!("{start_group}\nawait all {handle};"),
            Launch::Any if count > 1 => format!("{start_group}\nawait Async::any({handle});"),
            Launch::Any => {
                // The first member finishes by itself, so the second need not.
                let second = self
                    .generate_child(executor, &Context { progress: Progress::Optional, ..context });
                format!("await Async::any([{start}, {second}]);")
            }
        }
    }

    /// Usually lets new coroutines reach their first wait.
    fn generate_start_delay(&mut self, context: &Context) -> String {
        let delay = self.builder.choose_delay(context.execution_count);
        if self.builder.is_one_in(5) {
            String::new()
        } else {
            format!("await Async::sleep({delay});")
        }
    }
}
