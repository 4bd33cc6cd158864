//! Axle programs. `main` runs rounds, each with a new world of channels, locks, latches, cells and
//! perhaps a connection, and with random workers and consumers.

mod context;
mod launches;
mod sockets;
mod statements;
mod waits;
mod world;

use super::Kind;
use super::builder::Builder;
use context::Context;
use launches::{Executor, Launch};
use statements::{STATEMENTS, Statement};
use world::World;

/// The number of statements and of rounds. A small program repeats, so that its few operations
/// interleave in many ways.
const SIZES: [(u32, u32); 6] = [(32, 1), (24, 1), (20, 2), (16, 4), (10, 12), (10, 25)];
/// A connection's port stays in TIME_WAIT for a minute, so a run makes few.
const MAX_CONNECTION_COUNT: u32 = 2;

struct Generator<'a> {
    builder: &'a mut Builder,
    world: World,
    statements: Vec<(u32, Statement)>,
    executors: Vec<(u32, Executor)>,
    launches: Vec<(u32, Launch)>,
    /// How often a wait that has an `Async` form uses it.
    async_percentage: u32,
    /// Consumers may retry after timeouts. Not in every program, since that hides a deadlock as a hang.
    has_retry_loops: bool,
    /// The statements that the current worker or consumer may still have.
    budget: u32,
}

pub fn generate_program(builder: &mut Builder) {
    builder.declare(include_str!("support.axle.txt"));
    let (statement_count, round_count) = builder.choose(&SIZES);
    // A racing program spends its time in long loops instead.
    let (statement_count, round_count) = if builder.kind == Kind::Racing {
        (statement_count / 2, round_count.min(2))
    } else {
        (statement_count, round_count)
    };
    let world = World::generate(builder, round_count <= MAX_CONNECTION_COUNT);
    let statements = builder.randomize_weights(&STATEMENTS);
    let executors = builder.randomize_weights(&launches::EXECUTORS);
    let launches = builder.randomize_weights(&launches::LAUNCHES);
    let async_percentage = builder.choose(&[10, 50, 100, 100]);
    let has_retry_loops = builder.is_one_in(3);
    let mut generator = Generator {
        builder,
        world,
        statements,
        executors,
        launches,
        async_percentage,
        has_retry_loops,
        budget: 0,
    };
    let actors = generator.generate_actors(statement_count, round_count);
    let Generator { builder, world, .. } = generator;

    let in_task = builder.kind != Kind::OneTask && builder.rng.bool();
    let run_round = if in_task { "await spawn runRound();" } else { "runRound();" };
    let connect = if world.has_connection { "world.connection.client.connect();" } else { "" };
    // A leaked object shows as a deadlock.
    let wait_for_drops =
        if builder.has_static_cells { "" } else { "Tracked::instances.isZero.waitFor();" };
    builder.declare(&format!(
        "fn startActors(actor : Actor) {{\n{actors}\n}}
        fn runRound() ! Exception {{
            let world = new World();
            {connect}
            startActors(new Actor(world));
            world.actors.release();
            await waitForLatch(world.actors.isZero);
            {}
        }}
        fn main() ! Exception {{
            for (round of 0..{round_count}) {{ {run_round} }}
            Tracked::instances.release();
            {wait_for_drops}
            println(\"done\");
        }}",
        world.generate_final_checks()
    ));
}

impl Generator<'_> {
    /// Generates the statements that start the workers and consumers of a round.
    fn generate_actors(&mut self, statement_count: u32, round_count: u32) -> String {
        let World { worker_count, has_inline_worker, .. } = self.world;
        let worker_budget = statement_count / worker_count as u32;
        let mut starts = Vec::new();
        let mut inline_call = String::new();
        for index in 0..worker_count {
            self.budget = worker_budget;
            let context = Context::new(index, 0, round_count);
            if has_inline_worker && index + 1 == worker_count {
                let body =
                    self.generate_worker(index, &Context { has_plain_root: true, ..context });
                inline_call = format!("{}(actor);", self.declare_function("", &body));
            } else {
                starts.push(
                    self.start_actor(context, |this, context| this.generate_worker(index, context)),
                );
            }
        }
        for index in 0..self.world.channels.len() {
            for _ in 0..self.world.channels[index].consumer_count {
                self.budget = self.builder.rng.u32(..3);
                let context = Context::new(0, index + 1, round_count);
                starts.push(
                    self.start_actor(context, |this, context| {
                        this.generate_consumer(index, context)
                    }),
                );
            }
        }
        if self.world.has_connection {
            starts.push(self.start_actor(Context::new(0, 0, round_count), Self::generate_reader));
        }
        self.builder.rng.shuffle(&mut starts);
        starts.push(inline_call);
        starts.join("\n")
    }

    fn start_actor(
        &mut self,
        context: Context,
        generate_body: impl FnOnce(&mut Self, &Context) -> String,
    ) -> String {
        let executor = match self.choose_executor(&context) {
            // The inline worker would park a coroutine that others depend on.
            Executor::Coroutine if self.world.has_inline_worker => Executor::AsyncTask,
            executor => executor,
        };
        let body = generate_body(self, &Context { has_plain_root: executor.is_plain(), ..context });
        self.declare_child(executor, &body) + ";"
    }

    fn generate_worker(&mut self, index: usize, context: &Context) -> String {
        let mut statements = vec![self.world.generate_owner_cleanups(self.builder, index)];
        while self.budget > 0 {
            statements.push(self.generate_statement(context));
        }
        if self.builder.kind == Kind::Racing {
            let race =
                self.builder.generate_long_race(&self.world.cells, index, context.execution_count);
            statements.insert(1, race);
        }
        statements.join("\n")
    }
}
