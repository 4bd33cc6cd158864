//! Sleeps, and waits for channels, locks, semaphores and latches.

use super::Generator;
use super::context::Context;
use super::world::Lock;

impl Generator<'_> {
    /// Generates a call of `method`, or of its `Async` form under `await` or `.timeout`. Without
    /// `can_block` only `.timeout` is safe. The caller catches `TimeoutException`.
    pub fn generate_wait(
        &mut self,
        method: &str,
        argument: &str,
        can_block: bool,
        context: &Context,
    ) -> Option<String> {
        if context.can_time_out_call() && (!can_block || self.builder.is_one_in(3)) {
            let delay = self.builder.choose_delay(context.execution_count);
            return Some(format!("{method}Async({argument}).timeout({delay})"));
        }
        can_block.then(|| self.generate_blocking_call(method, argument, context))
    }

    fn generate_blocking_call(
        &mut self,
        method: &str,
        argument: &str,
        context: &Context,
    ) -> String {
        let is_async = self.choose_async_form(context);
        if is_async {
            format!("await {method}Async({argument})")
        } else {
            format!("{method}({argument})")
        }
    }

    fn choose_async_form(&mut self, context: &Context) -> bool {
        context.can_await && self.builder.rng.u32(..100) < self.async_percentage
    }

    pub fn generate_sleep(&mut self, context: &Context) -> String {
        let delay = self.builder.choose_delay(context.execution_count);
        let is_async = self.choose_async_form(context);
        format!("{}sleep({delay});", if is_async { "await Async::" } else { "" })
    }

    pub fn generate_send(&mut self, index: usize, context: &Context) -> Option<String> {
        if index < context.first_channel {
            return None;
        }
        let channel = &self.world.channels[index];
        let can_block = context.can_wait_for_owner(channel.owner)
            || channel.consumer_count > 0 && context.can_wait_for_consumer();
        let (method, message) =
            (format!("actor.world.channel{index}.send"), channel.message.encode("id"));
        let send = self.generate_wait(&method, &message, can_block, context)?;
        let body = format!(
            "let id = actor.createMessageId({index});\n{send};\nactor.world.log{index}.record(id, 1);"
        );
        Some(catch_channel_errors(index, &body, ""))
    }

    pub fn generate_receive(&mut self, index: usize, context: &Context) -> Option<String> {
        let can_block = context.can_wait_for_owner(self.world.channels[index].owner);
        Some(catch_channel_errors(
            index,
            &self.generate_checked_receive(index, can_block, context)?,
            "",
        ))
    }

    /// Generates a loop that receives until the channel is closed and empty.
    pub fn generate_consumer(&mut self, index: usize, context: &Context) -> String {
        // The number of messages is not known, so this is an estimate.
        let context = context.enter_loop(20);
        let method = format!("actor.world.channel{index}.receive");
        let receive = self.generate_unbounded_wait(&method, "", &context);
        let mut body = self.record_receive(index, &receive);
        if self.budget > 0 {
            body = body + "\n" + &self.generate_block(&context);
        }
        format!("while (true) {{\n{}\n}}", catch_channel_errors(index, &body, "break;"))
    }

    /// Generates a wait for a retry loop. Its timeout is not zero, or the loop would spin.
    pub fn generate_unbounded_wait(
        &mut self,
        method: &str,
        argument: &str,
        context: &Context,
    ) -> String {
        if self.has_retry_loops && self.builder.rng.bool() {
            return format!("{method}Async({argument}).timeout({})", self.builder.rng.u32(1..4));
        }
        self.generate_blocking_call(method, argument, context)
    }

    fn generate_checked_receive(
        &mut self,
        index: usize,
        can_block: bool,
        context: &Context,
    ) -> Option<String> {
        let receive = self.generate_wait(
            &format!("actor.world.channel{index}.receive"),
            "",
            can_block,
            context,
        )?;
        Some(self.record_receive(index, &receive))
    }

    fn record_receive(&self, index: usize, receive: &str) -> String {
        let id = self.world.channels[index].message.decode(receive);
        format!("actor.recordReceive(actor.world.log{index}, {id});")
    }

    pub fn generate_latch_wait(&mut self, context: &Context) -> Option<String> {
        let index = self.builder.rng.usize(..self.world.latch_owners.len());
        let owner = self.world.latch_owners[index];
        context.can_wait_for_owner(owner).then(|| {
            format!(
                "actor.world.latch{index}.waitFor();
                check(actor.world.arrivalCount{index}.get() > {owner}, \"a latch opens at zero\");"
            )
        })
    }

    pub fn generate_critical_section(&mut self, context: &Context) -> Option<String> {
        let index = self.builder.rng.usize(..self.world.locks.len());
        let (kind, lock) = (self.world.locks[index], format!("actor.world.lock{index}"));
        let is_reentry = context.held_locks.contains(&index) && !matches!(kind, Lock::Semaphore(_));
        if !is_reentry && (index < context.first_lock || !context.can_wait()) {
            return None;
        }
        let inner = context.enter_lock(index);
        let mut body = self.generate_block(&inner);
        if !is_reentry {
            let access = self.builder.rng.bool().then(|| self.generate_access(&inner)).flatten();
            body = format!(
                "actor.world.occupancy{index}.enter({});
                defer actor.world.occupancy{index}.leave();\n{}\n{body}",
                kind.get_permit_count(),
                access.unwrap_or_default()
            );
        }
        Some(match kind {
            Lock::Monitor => format!("synchronized ({lock}) {{\n{body}\n}}"),
            Lock::Reentrant => format!("{{\n{lock}.lock();\ndefer {lock}.unlock();\n{body}\n}}"),
            Lock::Semaphore(_) => {
                let acquire = self.generate_wait(&format!("{lock}.acquire"), "", true, context)?;
                catch_timeout(&format!("{acquire};\ndefer {lock}.release();\n{body}"))
            }
        })
    }
}

pub fn catch_timeout(body: &str) -> String {
    format!("try {{\n{body}\n}} catch e : TimeoutException {{}}")
}

fn catch_channel_errors(index: usize, body: &str, on_closed: &str) -> String {
    let handler = format!("actor.world.log{index}.checkClosing(); {on_closed}");
    format!(
        "actor.world.log{index}.attemptCount.incrementAndGet();\n{} catch e : InterruptedException {{ {handler} }}",
        catch_timeout(body)
    )
}
