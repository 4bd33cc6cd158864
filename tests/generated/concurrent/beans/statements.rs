//! The statements of a thread or of an async child.

use super::super::Kind;
use super::super::builder::{choose_weighted, is_infrequent};
use super::Generator;

const MAX_DEPTH: u32 = 5;
/// How often to choose again after a statement that the context forbids.
const MAX_ATTEMPT_COUNT: u32 = 8;

#[derive(Clone, Copy)]
pub enum Statement {
    Sleep,
    Send,
    Close,
    Write,
    Access,
    Acquire,
    Loop,
    Call,
    Cleanup,
    Thread,
    Child,
}

/// The first `LEAF_STATEMENT_COUNT` contain no other statement.
pub const STATEMENTS: [(u32, Statement); 11] = [
    (3, Statement::Sleep),
    (8, Statement::Send),
    (1, Statement::Close),
    (8, Statement::Write),
    (4, Statement::Access),
    (5, Statement::Acquire),
    (4, Statement::Loop),
    (2, Statement::Call),
    (3, Statement::Cleanup),
    (2, Statement::Thread),
    (10, Statement::Child),
];
const LEAF_STATEMENT_COUNT: usize = 5;

#[derive(Clone, Copy, Default)]
pub struct Context {
    pub is_async: bool,
    /// `main` waits for a consumer without reading the connection, so a consumer does not write.
    pub is_consumer: bool,
    /// It may send to the channels from this index on.
    pub first_channel: usize,
    /// It may acquire the locks from this index on.
    pub first_lock: usize,
    /// The innermost lock that this thread holds.
    pub held_lock: Option<usize>,
    pub execution_count: u32,
    pub depth: u32,
}

impl Context {
    pub fn new(execution_count: u32) -> Self {
        Self { execution_count, ..Self::default() }
    }

    pub fn enter_loop(&self, iteration_count: u32) -> Self {
        Self {
            execution_count: self.execution_count * iteration_count,
            depth: self.depth + 1,
            ..*self
        }
    }

    fn enter_plain_function(&self) -> Self {
        Self { is_async: false, ..self.enter_loop(1) }
    }
}

impl Generator<'_> {
    pub fn generate_block(&mut self, context: &Context) -> String {
        let count = self.builder.choose(&[1, 1, 2, 3]).min(self.budget.max(1));
        (0..count).map(|_| self.generate_statement(context)).collect::<Vec<_>>().join("\n")
    }

    pub fn generate_statement(&mut self, context: &Context) -> String {
        self.budget = self.budget.saturating_sub(1);
        let is_leaf = self.budget == 0 || context.depth >= MAX_DEPTH;
        let option_count = if is_leaf { LEAF_STATEMENT_COUNT } else { STATEMENTS.len() };
        let statement = (0..MAX_ATTEMPT_COUNT).find_map(|_| {
            let statement =
                choose_weighted(&mut self.builder.rng, &self.statements[..option_count]);
            self.try_statement(statement, context)
        });
        let statement = statement.unwrap_or_default();
        if self.builder.kind != Kind::OneTask {
            return statement;
        }
        format!("{statement}\nactor.log({})", self.builder.allocate_id())
    }

    /// Returns `None` if `context` forbids `statement`.
    fn try_statement(&mut self, statement: Statement, context: &Context) -> Option<String> {
        let (id, channel) =
            (self.builder.allocate_id(), self.builder.rng.usize(..self.messages.len()));
        let plain = context.enter_plain_function();
        match statement {
            Statement::Sleep => Some(self.generate_sleep(context)),
            Statement::Send => (channel >= context.first_channel).then(|| {
                let message = self.messages[channel].encode(&format!("id{id}"));
                format!(
                    "let id{id}: int = actor.create_message_id({channel})
                    actor.world.pipe{channel}.send_message(id{id}, {message})"
                )
            }),
            Statement::Close => Some(format!("actor.world.pipe{channel}.close()")),
            Statement::Write => (self.has_connection && !context.is_consumer)
                .then(|| "actor.world.connection.write_line(actor.create_message_id(4))".into()),
            Statement::Access => self.generate_access(context),
            Statement::Acquire => self.generate_critical_section(&plain),
            Statement::Loop => {
                let count = self.builder.choose_iteration_count(context.execution_count);
                let body = self.generate_block(&context.enter_loop(count));
                Some(format!("for iteration{id}: int in 0..{count} {{\n{body}\n}}"))
            }
            Statement::Call => {
                let body = self.generate_block(&plain);
                Some(format!("let closure{id}: fn() = fn() {{\n{body}\n}}\nclosure{id}()"))
            }
            Statement::Cleanup => Some(self.generate_cleanup(context)),
            Statement::Thread => {
                let is_allowed =
                    self.builder.kind != Kind::OneTask && is_infrequent(context.execution_count);
                is_allowed.then(|| {
                    let body = self.generate_block(&Context { held_lock: None, ..plain });
                    let [start, join] = self.declare_thread(&body);
                    // No `await` comes between the two, so a cancellation cannot skip the join.
                    [start, self.generate_block(&plain), join].join("\n")
                })
            }
            Statement::Child => context.is_async.then(|| {
                let body = self.generate_block(&context.enter_loop(1));
                let name = self.declare_function("async", &body);
                let statements = self.generate_block(&context.enter_loop(1));
                // Leaving the block cancels a child that was not awaited.
                let end = if self.builder.is_one_in(3) {
                    format!("await child{id}")
                } else {
                    self.generate_sleep(context)
                };
                format!(
                    "if true {{\nasync let child{id}: int = {name}(actor)\n{statements}\n{end}\n}}"
                )
            }),
        }
    }

    fn generate_sleep(&mut self, context: &Context) -> String {
        let delay = self.builder.choose_delay(context.execution_count);
        let is_async = context.is_async && !self.builder.is_one_in(5);
        format!("{}({delay})", if is_async { "await time.after" } else { "time.sleep_millis" })
    }

    fn generate_access(&mut self, context: &Context) -> Option<String> {
        if self.builder.kind == Kind::Racing {
            return Some(self.builder.generate_race(&self.cells, context.execution_count));
        }
        Some(self.builder.generate_accesses(self.cells.get(context.held_lock?)?, 3))
    }

    fn generate_critical_section(&mut self, context: &Context) -> Option<String> {
        let index = self.builder.rng.choice(context.first_lock..self.lock_methods.len())?;
        let inner = Context {
            first_channel: usize::MAX,
            first_lock: index + 1,
            held_lock: Some(index),
            ..*context
        };
        let (access, body) =
            (self.generate_access(&inner).unwrap_or_default(), self.generate_block(&inner));
        Some(format!(
            "actor.world.lock{index}.{}(fn() {{\n{access}\n{body}\n}})",
            self.lock_methods[index]
        ))
    }

    /// Generates a call of a function that runs one block, and another in a `defer`.
    fn generate_cleanup(&mut self, context: &Context) -> String {
        let cleanup = self.generate_block(&context.enter_plain_function());
        let cleanup = self.declare_function("", &cleanup);
        let body = format!(
            "let cleanup: Cleanup = new Cleanup()\ndefer cleanup.finish()\ndefer {cleanup}(actor)\n{}",
            self.generate_block(&context.enter_loop(1))
        );
        let (modifier, operator) = if context.is_async { ("async", "await") } else { ("", "") };
        format!("{operator} {}(actor)", self.declare_function(modifier, &body))
    }
}
