//! Beans programs. Each round has worker threads, consumer threads and an async `main` with children.
//!
//! They terminate because every channel has a consumer, which sends only to higher-numbered
//! channels, and because locks are acquired in ascending order, by holders that use no channel.

mod statements;

use super::Kind;
use super::builder::Builder;
use super::cells::Cell;
use super::payloads::Payload;
use statements::{Context, STATEMENTS, Statement};

/// More than a one-task program sends in a round, since it has no consumer.
const UNBOUNDED_CAPACITY: u32 = 100_000;

struct Generator<'a> {
    builder: &'a mut Builder,
    /// The message type of each channel.
    messages: Vec<Payload>,
    /// The method that acquires each lock.
    lock_methods: Vec<&'static str>,
    /// Without races, lock `i` guards cell `i`.
    cells: Vec<Cell>,
    has_connection: bool,
    statements: Vec<(u32, Statement)>,
    /// The statements that the current function may still have.
    budget: u32,
}

pub fn generate_program(builder: &mut Builder) {
    builder.declare(include_str!("support.b.txt"));
    let round_count = builder.choose(&[1, 1, 2]);
    let mut generator = Generator {
        messages: (0..builder.rng.u32(1..=2)).map(|_| builder.generate_message()).collect(),
        lock_methods: (0..2)
            .map(|_| builder.choose(&["with_mutex", "with_mutex", "with_futex"]))
            .collect(),
        cells: (0..builder.rng.u32(1..=2)).map(|_| builder.generate_cell()).collect(),
        has_connection: builder.kind != Kind::OneTask && builder.is_one_in(4),
        statements: builder.randomize_weights(&STATEMENTS),
        budget: 0,
        builder,
    };
    generator.declare_world();
    let round = generator.generate_round(round_count);
    let leak_check = "check(Tracked.live_count.load() == 0, \"each object is dropped\")";
    let leak_check = if builder.has_static_cells { "" } else { leak_check };
    builder.declare(&format!(
        "async fn run_round() {{\nlet actor: Actor = new Actor()\n{round}\n}}
        async fn main() {{
            for round: int in 0..{round_count} {{
                Actor.current_world = some(new World())
                await run_round()
                Actor.current_world = none
            }}
            {leak_check}
            io.println(\"done\")
        }}"
    ));
}

impl Generator<'_> {
    fn declare_world(&mut self) {
        let mut fields: String = self.cells.iter().map(|cell| cell.field.as_str()).collect();
        for (index, Payload { type_name, .. }) in self.messages.iter().enumerate() {
            let is_one_task = self.builder.kind == Kind::OneTask;
            let capacity =
                if is_one_task { UNBOUNDED_CAPACITY } else { self.builder.choose(&[1, 2, 7]) };
            fields +=
                &format!("pipe{index}: Pipe<{type_name}> = new Pipe<{type_name}>({capacity})\n");
        }
        for index in 0..self.lock_methods.len() {
            fields += &format!("lock{index}: Lock = new Lock()\n");
        }
        if self.has_connection {
            self.builder.declare(include_str!("socket.b.txt"));
            fields += "connection: Connection = new Connection()\n";
        }
        self.builder.declare(&format!("class World {{\n{fields}}}"));
    }

    fn generate_round(&mut self, round_count: u32) -> String {
        let context = Context::new(round_count);
        let is_one_task = self.builder.kind == Kind::OneTask;
        // `shutdown` follows the workers' joins, and ends the consumers.
        let (mut starts, mut joins, mut shutdown) = (Vec::new(), Vec::new(), Vec::new());
        for index in 0..self.messages.len() {
            shutdown.push(format!("actor.world.pipe{index}.close()"));
            for _ in 0..self.builder.choose(&[1, 1, 2]) {
                let consumer = self.generate_consumer(index, &context);
                if is_one_task {
                    shutdown.push(format!("{}(actor)", self.declare_function("", &consumer)));
                } else {
                    let [start, join] = self.declare_thread(&consumer);
                    starts.push(start);
                    shutdown.push(join);
                }
            }
            shutdown.push(format!("actor.world.pipe{index}.log.check_balance()"));
        }
        if self.has_connection {
            let [start, join] = self.generate_reader();
            starts.push(start);
            shutdown.push(format!(
                "actor.world.connection.close()\n{join}\nactor.world.connection.log.check_balance()"
            ));
        }
        for index in 1..=if is_one_task { 0 } else { self.builder.rng.usize(1..=3) } {
            let body = self.generate_worker(index, &context);
            let [start, join] = self.declare_thread(&body);
            starts.push(start);
            joins.push(join);
        }
        let body = self.generate_worker(0, &Context { is_async: true, ..context });
        starts.push(format!("await {}(actor)", self.declare_function("async", &body)));
        [starts, joins, shutdown].concat().join("\n")
    }

    fn generate_worker(&mut self, index: usize, context: &Context) -> String {
        let scale = if self.builder.kind == Kind::OneTask { 4 } else { 1 };
        self.budget = scale * self.builder.rng.u32(2..7);
        let mut statements = Vec::new();
        if self.builder.kind == Kind::Racing {
            statements.push(self.builder.generate_long_race(
                &self.cells,
                index,
                context.execution_count,
            ));
        }
        while self.budget > 0 {
            statements.push(self.generate_statement(context));
        }
        statements.join("\n")
    }

    fn generate_consumer(&mut self, index: usize, context: &Context) -> String {
        self.budget = self.builder.rng.u32(..3);
        // The number of messages is not known, so this is an estimate.
        let context =
            Context { first_channel: index + 1, is_consumer: true, ..context.enter_loop(20) };
        let body = if self.budget > 0 { self.generate_block(&context) } else { String::new() };
        format!(
            "for true {{
                match actor.world.pipe{index}.channel.receive() {{
                    some(message) => {{ actor.record_receive(actor.world.pipe{index}.log, {}) }}
                    none => {{ break }}
                }}
                {body}
            }}",
            self.messages[index].decode("message")
        )
    }

    /// Returns the statements that start and join the connection's reader: a thread or a child.
    fn generate_reader(&mut self) -> [String; 2] {
        let read = format!(
            "actor.world.connection.read_bytes(actor, {})",
            self.builder.choose(&[9, 100, 4096])
        );
        if self.builder.rng.bool() {
            return self.declare_thread(&format!("for {read} {{}}"));
        }
        // `main` may block before this child runs, but all the lines fit in the kernel's buffers.
        let body = format!(
            "for true {{\nawait actor.world.connection.wait_readable()\nif !{read} {{ break }}\n}}"
        );
        let name = self.declare_function("async", &body);
        [format!("async let reader: int = {name}(actor)"), "await reader".into()]
    }

    /// Declares a function of `actor`, and returns its name.
    fn declare_function(&mut self, modifier: &str, body: &str) -> String {
        let name = format!("run{}", self.builder.allocate_id());
        self.builder.declare(&format!(
            "{modifier} fn {name}(actor: Actor) -> int {{\n{body}\nreturn actor.id\n}}"
        ));
        name
    }

    /// Returns the statements that start and join a thread that runs `body`.
    fn declare_thread(&mut self, body: &str) -> [String; 2] {
        let name = self.declare_function("", body);
        [
            format!(
                "let {name}_thread: Thread<int> = thread.spawn(fn() -> int {{ return {name}(new Actor()) }})"
            ),
            format!("check({name}_thread.join() > actor.id, \"a thread returns its id\")"),
        ]
    }
}
