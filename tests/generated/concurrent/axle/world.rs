//! The resources that the actors of a round share.

use super::super::Kind;
use super::super::builder::Builder;
use super::super::cells::Cell;
use super::super::payloads::Payload;

#[derive(Clone)]
pub struct Channel {
    pub message: Payload,
    /// The worker that closes it on exit. Any actor may close it earlier.
    pub owner: usize,
    pub consumer_count: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lock {
    Reentrant,
    Monitor,
    Semaphore(u32),
}

impl Lock {
    pub fn get_permit_count(self) -> u32 {
        if let Self::Semaphore(count) = self { count } else { 1 }
    }
}

pub struct World {
    pub worker_count: usize,
    /// The last worker is a plain call on the chain that starts the others.
    pub has_inline_worker: bool,
    pub channels: Vec<Channel>,
    pub locks: Vec<Lock>,
    /// For each latch, the highest index among the workers that count it down.
    pub latch_owners: Vec<usize>,
    /// Without races, lock `i` guards cell `i`.
    pub cells: Vec<Cell>,
    /// The last worker shuts it down.
    pub has_connection: bool,
}

impl World {
    pub fn generate(builder: &mut Builder, may_connect: bool) -> Self {
        let has_inline_worker = builder.is_one_in(4);
        let is_one_task = builder.kind == Kind::OneTask;
        let is_alone = has_inline_worker && is_one_task;
        let worker_count = if is_alone { 1 } else { builder.rng.usize(2..=4) };
        let generate_channel = |builder: &mut Builder| Channel {
            message: builder.generate_message(),
            owner: builder.rng.usize(..worker_count),
            consumer_count: if is_alone { 0 } else { builder.choose(&[0, 0, 1, 1, 3]) },
        };
        let lock_kinds = [Lock::Reentrant, Lock::Monitor, Lock::Semaphore(1), Lock::Semaphore(2)];
        let world = Self {
            worker_count,
            has_inline_worker,
            channels: (0..builder.choose(&[1, 1, 2, 3]))
                .map(|_| generate_channel(builder))
                .collect(),
            locks: (0..builder.rng.u32(1..=3)).map(|_| builder.choose(&lock_kinds)).collect(),
            latch_owners: (0..builder.rng.u32(1..=2))
                .map(|_| builder.rng.usize(..worker_count))
                .collect(),
            cells: (0..builder.choose(&[1, 1, 2])).map(|_| builder.generate_cell()).collect(),
            has_connection: may_connect && !is_one_task && builder.is_one_in(4),
        };
        world.declare_class(builder);
        world
    }

    fn declare_class(&self, builder: &mut Builder) {
        let mut fields: String = self.cells.iter().map(|cell| cell.field.as_str()).collect();
        let mut add_field = |name: &str, index: usize, class: &str, argument: &dyn ToString| {
            fields +=
                &format!("{name}{index} : {class} = new {class}({});\n", argument.to_string());
        };
        for (index, channel) in self.channels.iter().enumerate() {
            let class = format!("BoundedChannel<{}>", channel.message.type_name);
            add_field("channel", index, &class, &builder.choose(&[1, 1, 2, 7]));
            add_field("log", index, "MessageLog", &"");
        }
        for (index, lock) in self.locks.iter().enumerate() {
            match lock {
                Lock::Reentrant => add_field("lock", index, "ReentrantLock", &""),
                Lock::Monitor => add_field("lock", index, "Tracked", &0),
                Lock::Semaphore(count) => add_field("lock", index, "Semaphore", count),
            }
            add_field("occupancy", index, "Occupancy", &"");
        }
        for (index, owner) in self.latch_owners.iter().enumerate() {
            add_field("latch", index, "CountDownLatch", &(owner + 1));
            add_field("arrivalCount", index, "AtomicI64", &"");
        }
        if self.has_connection {
            builder.declare(include_str!("socket.axle.txt"));
            fields += "connection : Connection;
                constructor() ! IOException { self.connection = new Connection(); }\n";
        }
        builder.declare(&format!(
            "class World {{\nactors : ReferenceCount = new ReferenceCount();\n{fields}}}"
        ));
    }

    /// Generates the `defer`s by which `worker` ends the waits that depend on it.
    pub fn generate_owner_cleanups(&self, builder: &mut Builder, worker: usize) -> String {
        let mut cleanups = Vec::new();
        for (index, channel) in self.channels.iter().enumerate() {
            if channel.owner == worker {
                cleanups.push(generate_close(builder, index));
            }
        }
        for (index, &owner) in self.latch_owners.iter().enumerate() {
            if worker <= owner {
                cleanups.push(format!(
                    "actor.world.arrivalCount{index}.incrementAndGet();
                    actor.world.latch{index}.countDown();"
                ));
            }
        }
        if self.has_connection && worker + 1 == self.worker_count {
            cleanups.push(super::sockets::SHUTDOWN.into());
        }
        cleanups.iter().map(|cleanup| format!("defer {{\n{cleanup}\n}}\n")).collect()
    }

    /// Generates the checks that follow the last actor of a round. A lost permit deadlocks them.
    pub fn generate_final_checks(&self) -> String {
        let mut checks = String::new();
        for (index, channel) in self.channels.iter().enumerate() {
            let id = channel.message.decode(&format!("world.channel{index}.receive()"));
            checks += &format!(
                "try {{ while (true) {{ world.log{index}.record({id}, -1); }} }} catch e : InterruptedException {{}}
                world.log{index}.checkBalance();\n"
            );
        }
        for (index, lock) in self.locks.iter().enumerate() {
            checks += &match lock {
                Lock::Reentrant => {
                    format!("world.lock{index}.lock();\nworld.lock{index}.unlock();\n")
                }
                Lock::Monitor => format!("synchronized (world.lock{index}) {{}}\n"),
                Lock::Semaphore(count) => {
                    format!("world.lock{index}.acquire();\n").repeat(*count as usize)
                }
            };
        }
        if self.has_connection {
            checks += "world.connection.log.checkBalance();";
        }
        checks
    }
}

/// Generates a close, which may first let some sends and receives start.
pub fn generate_close(builder: &mut Builder, channel: usize) -> String {
    let count = builder.choose(&[0, 1, 3, 10, 30]);
    format!(
        "actor.world.log{channel}.spinUntilAttempts({count});\nactor.world.log{channel}.isClosing.set(true);\nactor.world.channel{channel}.close();"
    )
}
