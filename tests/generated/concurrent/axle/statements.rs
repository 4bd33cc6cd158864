//! Chooses statements, and generates those that only nest others: loops, calls and clean-ups.

use super::super::Kind;
use super::super::builder::choose_weighted;
use super::context::Context;
use super::{Generator, world};

const MAX_DEPTH: u32 = 6;
/// How often to choose again after a statement that the context forbids.
const MAX_ATTEMPT_COUNT: u32 = 8;

#[derive(Clone, Copy)]
pub enum Statement {
    Sleep,
    Spin,
    Send,
    Receive,
    Close,
    WaitForLatch,
    Write,
    Access,
    Acquire,
    Loop,
    Call,
    Cleanup,
    Throw,
    Launch,
}

/// The first `LEAF_STATEMENT_COUNT` contain no other statement.
pub const STATEMENTS: [(u32, Statement); 14] = [
    (3, Statement::Sleep),
    (1, Statement::Spin),
    (8, Statement::Send),
    (8, Statement::Receive),
    (1, Statement::Close),
    (2, Statement::WaitForLatch),
    (8, Statement::Write),
    (4, Statement::Access),
    (5, Statement::Acquire),
    (4, Statement::Loop),
    (3, Statement::Call),
    (3, Statement::Cleanup),
    (1, Statement::Throw),
    (10, Statement::Launch),
];
const LEAF_STATEMENT_COUNT: usize = 8;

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
        let statement = statement.unwrap_or_else(|| "actor.getId();".into());
        if self.builder.kind != Kind::OneTask {
            return statement;
        }
        format!("{statement}\nactor.log({});", self.builder.allocate_id())
    }

    /// Returns `None` if `context` forbids `statement`.
    fn try_statement(&mut self, statement: Statement, context: &Context) -> Option<String> {
        let channel = self.builder.rng.usize(..self.world.channels.len());
        match statement {
            Statement::Spin => Some(format!("spin({});", self.builder.rng.u32(..1000))),
            Statement::Close => Some(world::generate_close(self.builder, channel)),
            Statement::Access => self.generate_access(context),
            Statement::Loop => {
                let count = self.builder.choose_iteration_count(context.execution_count);
                let body = self.generate_block(&context.enter_loop(count));
                Some(format!("for (iteration of 0..{count}) {{\n{body}\n}}"))
            }
            Statement::Call => Some(self.generate_call(context)),
            Statement::Cleanup => Some(self.generate_cleanup(context, "")),
            Statement::Throw => {
                let throw = "if (actor.getId() % 3 != 0) { throw Abort(\"planned\"); }";
                let body = self.generate_cleanup(context, throw);
                Some(format!("try {{\n{body}\n}} catch e : Abort {{}}"))
            }
            Statement::Acquire => self.generate_critical_section(context),
            _ if !context.can_wait() => None,
            Statement::Sleep => Some(self.generate_sleep(context)),
            Statement::Send => self.generate_send(channel, context),
            Statement::Receive => self.generate_receive(channel, context),
            Statement::WaitForLatch => self.generate_latch_wait(context),
            Statement::Write => self.generate_write(context),
            Statement::Launch => context.can_await.then(|| self.generate_launch(context)),
        }
    }

    pub fn generate_access(&mut self, context: &Context) -> Option<String> {
        if self.builder.kind == Kind::Racing {
            return Some(self.builder.generate_race(&self.world.cells, context.execution_count));
        }
        let is_exclusive = |&&index: &&usize| self.world.locks[index].get_permit_count() == 1;
        let cell = context
            .held_locks
            .iter()
            .filter(is_exclusive)
            .find_map(|&index| self.world.cells.get(index))?;
        Some(self.builder.generate_accesses(cell, 3))
    }

    /// Declares a function of `actor`, and returns its name.
    pub fn declare_function(&mut self, modifier: &str, body: &str) -> String {
        let name = format!("run{}", self.builder.allocate_id());
        self.builder.declare(&format!(
            "{modifier} fn {name}(actor : Actor) : i64 {{\n{body}\nreturn actor.getId();\n}}"
        ));
        name
    }

    /// Reaches a block through a function, closure, virtual method or recursion.
    fn generate_call(&mut self, context: &Context) -> String {
        let (id, form) = (self.builder.allocate_id(), self.builder.rng.u32(..4));
        let inner = if form == 0 { context.enter_block() } else { context.enter_function() };
        let body = self.generate_block(&inner);
        match form {
            0 => format!("let closure{id} = () => {{\n{body}\n}};\nclosure{id}();"),
            1 => format!("{}(actor);", self.declare_function("", &body)),
            2 => {
                self.builder.declare(&format!(
                    "class Step{id} : Step {{\npub fn run(self, actor : Actor) {{\n{body}\n}}\n}}"
                ));
                format!("let step{id} : dyn Step = new Step{id}();\nstep{id}.run(actor);")
            }
            _ => {
                self.builder.declare(&format!(
                    "fn recurse{id}(actor : Actor, depth : i32) {{
                        let local = new Tracked(depth);
                        if (depth > 0) {{\nrecurse{id}(actor, depth - 1);\n}} else {{\n{body}\n}}
                        local.getId();
                    }}"
                ));
                format!("recurse{id}(actor, {});", self.builder.rng.u32(1..6))
            }
        }
    }

    /// Generates a block that ends with `last_statement`, and has a `defer` or `finally`.
    fn generate_cleanup(&mut self, context: &Context, last_statement: &str) -> String {
        let name = format!("cleanup{}", self.builder.allocate_id());
        let body = self.generate_block(&context.enter_block()) + "\n" + last_statement;
        let cleanup =
            self.generate_block(&context.enter_cleanup()) + &format!("\n{name}.runCount++;");
        let statements = if self.builder.rng.bool() {
            format!("defer {{\n{cleanup}\n}}\n{body}")
        } else {
            format!("try {{\n{body}\n}} finally {{\n{cleanup}\n}}")
        };
        format!("{{\nlet {name} = new Cleanup();\n{statements}\n}}")
    }
}
