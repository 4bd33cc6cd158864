//! A loopback connection. Any actor writes lines to it, and one reads them until the shutdown.

use super::Generator;
use super::context::Context;
use super::waits::catch_timeout;

pub const SHUTDOWN: &str = "actor.world.connection.log.isClosing.set(true);
    actor.world.connection.client.shutdownWrite();";
/// Distinct from the index of every channel.
const STREAM_INDEX: usize = 4;
/// More than the kernel buffers, so that a write waits and can be cancelled part of the way.
const BLOCKING_WRITE_SIZE: u32 = 5_000_000;

impl Generator<'_> {
    pub fn generate_write(&mut self, context: &Context) -> Option<String> {
        // A write holds the socket's lock while it waits.
        if !self.world.has_connection || context.may_stall {
            return None;
        }
        let is_large = context.execution_count == 1 && self.builder.is_one_in(25);
        let size =
            if is_large { BLOCKING_WRITE_SIZE } else { self.builder.choose(&[0, 7, 300, 5000]) };
        // The reader waits for nothing else, so blocking is always safe.
        let line = format!("formatLine(id, {size})");
        let write =
            self.generate_wait("actor.world.connection.client.write", &line, true, context)?;
        let body = catch_timeout(&format!(
            "let id = actor.createMessageId({STREAM_INDEX});\n{write};\nactor.world.connection.log.record(id, 1);"
        ));
        Some(format!(
            "{body} catch e : IOException {{ actor.world.connection.checkWriteError(e); }}"
        ))
    }

    pub fn generate_reader(&mut self, context: &Context) -> String {
        let accept = self.generate_unbounded_wait("connection.server.accept", "", context);
        let mut reads = String::new();
        for _ in 0..self.builder.rng.u32(1..=3) {
            let (consume, read) = if self.builder.rng.bool() {
                ("consumeLine", self.generate_unbounded_wait("peer.readLine", "", context))
            } else {
                // The limit grows with the line, so that a long one takes few reads.
                let limit = format!(
                    "{} + connection.buffered.byteLength",
                    self.builder.choose(&[1, 16, 4096])
                );
                ("consumeBytes", self.generate_unbounded_wait("peer.read", &limit, context))
            };
            reads += &catch_timeout(&format!(
                "if (!connection.{consume}(actor, {read})) {{ return actor.getId(); }}"
            ));
            reads += "\n";
        }
        let session = catch_timeout(&format!("let peer = {accept};\nwhile (true) {{\n{reads}}}"));
        format!(
            "let connection = actor.world.connection;
            while (actor.getId() > 0) {{\n{session} catch e : IOException {{ check(false, e.message); }}\n}}"
        )
    }
}
