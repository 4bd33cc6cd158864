//! The limits on depth, length and threads.

use crate::{Cap, address_space, axle_panics, beans_panics, each, panics, prints};

/// Leaves the stack of `main` its full size.
const ROOMY: Cap = address_space(4096);
const TIGHT: Cap = address_space(256);

const ENDLESS: &str = "fn down(n : i64) : i64 { return down(n + 1) * 3 + down(n + 2); }";

#[test]
fn depth_of_calls() {
    for cap in [ROOMY, TIGHT] {
        axle_panics(cap, ENDLESS, "println(down(0));", "in down at");
        axle_panics(cap, ENDLESS, "println(await spawn down(0));", "stack overflow");
        let down = "fn down(n: int) -> int { return down(n + 1) * 3 + down(n + 2) }";
        beans_panics(cap, down, "io.println(\"{down(0)}\")", "stack overflow");
    }
}

#[test]
fn depth_of_calls_with_no_recursion() {
    let terms = " + n".repeat(2);
    let chain = each(30_000, |i| {
        format!("fn f{i}(n : i64) : i64 {{ return f{}(n + 1){terms}; }}\n", i + 1)
    });
    let source = format!(
        "use std::concurrent::Thread; {chain} fn f30000(n : i64) : i64 {{ return n; }}
        fn within(threads : i32) : i64 {{ return threads == 0 ? f0(0) : Thread::run(within, threads - 1).join(); }}
        fn main() {{ println(\"before\"); println(within(16)); }}"
    );
    let ending = crate::run(address_space(512), &["run", "--jit=off", "main.axle"], &source);
    assert_eq!(
        (ending.status, &*ending.stdout, &*ending.stderr),
        (Some(3), "before\n", "panic: stack overflow\n")
    );
}

#[test]
fn depth_of_awaits() {
    for body in ["return await down() + 1;", "let next = down(); return await next + 1;"] {
        let down = format!("async fn down() : i64 {{ await Async::sleep(0); {body} }}");
        axle_panics(ROOMY, &down, "println(await down());", "stack overflow");
    }
}

#[test]
fn depth_of_calls_that_lock_or_cancel() {
    let locks = "fn down(on : i32[]) { synchronized (on) { down(on); } }";
    axle_panics(ROOMY, locks, "down([0]);", "stack overflow");
    let source = "async fn linger() { defer sleep(0); await Async::sleep(60_000); }
        fn down(left : i32) {
            let handle = linger();
            await Async::sleep(0);
            handle.cancel();
            if (left > 0) { down(left - 1); }
        }
        fn main() { down(300_000); println(\"done\"); }";
    prints(ROOMY, "main.axle", source, "done\n");
}

#[test]
fn a_string_grows_in_place_where_tasks_can_reach_it() {
    let source = "class Log { pub text : string = \"\"; static all : string = \"\"; }
        fn fill(log : Log) {
            for (i of 0..1_000_000) { log.text += \"0123456789\"; Log::all += \"0123456789\"; }
        }
        fn main() {
            let (kept, given) = (new Log(), new Log());
            fill(kept);
            await spawn fill(given);
            println(kept.text.length + given.text.length + Log::all.length);
        }";
    prints(ROOMY, "main.axle", source, "40000000\n");
}

#[test]
fn depth_of_children() {
    let source = "import std.io\nasync fn down() -> int {\nasync let next: int = down()\nreturn await next\n}
        async fn main() {\nio.println(\"before\")\nlet depth: int = await down()\n}";
    panics(ROOMY, "main.b", source, "stack overflow");
}

#[test]
fn depth_of_tasks() {
    let down = "fn down() : i64 { return await spawn down() + 1; }";
    axle_panics(ROOMY, down, "println(down());", "stack overflow: tasks nest over 2000000 deep");
}

#[test]
fn a_relay_of_tasks_has_no_depth() {
    let source = "use std::concurrent::CountDownLatch;
        fn relay(left : i32, done : CountDownLatch) {
            if (left == 0) { done.countDown(); } else { spawn relay(left - 1, done); }
        }
        fn main() { let done = new CountDownLatch(1); relay(2_100_000, done); done.waitFor(); println(\"done\"); }";
    prints(TIGHT, "main.axle", source, "done\n");
}

#[test]
fn length_of_arrays_and_strings() {
    let array = "let n : i64 = 1 << 31; println((new i8[n]).length);";
    axle_panics(TIGHT, "", array, "an array of 2147483648 elements");
    beans_panics(TIGHT, "", "io.println(\"ab\".repeat(1 << 30))", "at most 2147483647 bytes");
}

const SLEEPERS: &str = "for true { thread.spawn(fn() { time.sleep_millis(3600000) }).detach() }";

#[test]
fn threads() {
    // Stacks count against a cap, though no more than a few of their pages are used.
    let (cap, imports) = (address_space(128 << 10), "import std.thread\nimport std.time");
    beans_panics(cap, imports, SLEEPERS, "at most 10000 can run at once");
    beans_panics(TIGHT, imports, SLEEPERS, "cannot start a thread");
}

#[test]
fn carriers() {
    let ending = crate::run(TIGHT, &["run", "--carriers=0", "main.axle"], "fn main() {}");
    assert!(ending.status == Some(2) && ending.stderr.contains("1 or more"), "{ending:?}");
}
