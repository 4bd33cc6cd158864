//! What a trace says.

use std::collections::HashSet;
use std::fs;

use crate::scratch::{Scratch, TIERS, fixture, row};
use crate::trace::{Trace, number, text};

#[test]
fn counts_are_exact_in_every_tier() {
    let scratch = Scratch::of("counted.axle");
    for tier in TIERS {
        let trace = scratch.trace(tier);
        let counts = |name| {
            ["create", "resume", "suspend", "finish"].map(|kind| trace.all(kind, name).len())
        };
        assert_eq!(counts("step"), [12, 18, 6, 12], "{tier}");
        assert_eq!(counts("worker"), [3, 12, 9, 3], "{tier}");
        assert_eq!(counts("main"), [1, 2, 1, 1], "{tier}");
        assert_eq!(trace.each("create", "main", "kind"), ["task"]);
        assert_eq!(trace.each("suspend", "step", "at"), ["main.axle:3:23"; 6]);
        assert!(
            trace.all("create", "step").iter().all(|it| trace.function(&it["parent"]) == "worker")
        );
    }
}

#[test]
fn a_coroutine_moves_from_the_interpreter_to_compiled_code_on_the_same_frame() {
    let trace = Scratch::new(
        "async fn count() : i32 { let n = 0; for (i of 0..20) { await Async::sleep(0); n += i; } return n; }
         async fn main() { assert(await count() == 190); }",
    )
    .trace("--jit-after 8");
    let mut tiers = trace.each("resume", "count", "tier");
    assert_eq!(tiers.len(), 21);
    tiers.dedup();
    assert_eq!(tiers, ["interp", "jit"]);
    assert_eq!(HashSet::<&str>::from_iter(trace.each("resume", "count", "frame")).len(), 1);

    let position = |key: &str, value: &str| trace.events.iter().position(|it| it[key] == value);
    assert!(position("event", "compile").unwrap() < position("tier", "jit").unwrap());
}

#[test]
fn the_sequence_is_the_same_with_the_compiler_on_and_off() {
    let folders = ["coroutines", "cancelling"].map(|topic| fixture("../programs").join(topic));
    let mut compared = 0;
    for path in folders.iter().flat_map(|folder| fs::read_dir(folder).unwrap()) {
        let source = fs::read_to_string(path.unwrap().path()).unwrap();
        // These use several threads, do not compile, or are too long to trace in a test.
        if ["spawn", "Thread", "// refuse:", "00000", "_000"].iter().any(|it| source.contains(it)) {
            continue;
        }
        let scratch = Scratch::new(&source);
        let unobserved = scratch.run("run --virtual-time main.axle");
        let [interpreted, compiled] = ["--jit off", "--jit-after 1"].map(|tier| {
            let ended = scratch.run(&format!("trace --virtual-time {tier} -o t.jsonl main.axle"));
            assert_eq!(
                (ended.status, &ended.out),
                (unobserved.status, &unobserved.out),
                "{source}"
            );
            Trace::checked(&scratch.read("t.jsonl")).sequence()
        });
        assert_eq!(interpreted, compiled, "{source}");
        compared += 1;
    }
    assert!(compared > 10);
}

#[test]
fn waits_have_reasons_wakers_and_outcomes() {
    let trace = Scratch::of("outcomes.axle").trace("--virtual-time");
    assert_eq!(trace.each("finish", "fails", "outcome"), ["error"]);
    assert_eq!(trace.each("finish", "dozes", "outcome"), ["cancelled"]);
    assert_eq!(trace.each("create", "sender", "kind"), ["task"]);
    assert_eq!(trace.each("suspend", "receiver", "reason"), ["channel"]);
    assert_eq!(trace.each("suspend", "receiver", "at")[0].split(':').nth(1), Some("10"));
    assert_eq!(trace.function(&trace.all("wake", "receiver")[0]["by"]), "sender");
    assert_eq!(trace.function(&trace.all("wake", "dozes")[0]["by"]), "main");

    // The plain function's wait is its task's, at its own line.
    assert_eq!(trace.each("suspend", "main", "reason"), ["await", "timer", "await"]);
    assert_eq!(trace.each("suspend", "main", "at")[1], "main.axle:5:12");
    assert!(trace.all("wake", "main")[1]["by"].is_null());

    let functions = trace.events.iter().filter(|event| event["event"] == "function");
    let names: Vec<_> = functions.map(|event| text(&event["fn"])).collect();
    assert_eq!(names, ["main", "fails", "dozes", "sender", "receiver"]);
}

#[test]
fn a_task_resumes_in_the_tier_of_the_plain_function_that_waits() {
    let trace = Scratch::new(
        "fn naps() { for (i of 0..20) { sleep(1); } }
         fn main() { await spawn naps(); }",
    )
    .trace("--virtual-time --jit-after 8");
    let mut tiers = trace.each("resume", "naps", "tier");
    tiers.dedup();
    assert_eq!(tiers, ["interp", "jit"]);
}

#[test]
fn the_children_of_beans_are_coroutines() {
    let scratch = Scratch::of("children.b");
    let traces = TIERS.map(|tier| scratch.trace(&format!("--virtual-time {tier}")));
    for trace in &traces {
        assert_eq!(trace.each("finish", "leaf", "outcome"), ["value", "value", "cancelled"]);
        assert!(
            trace.all("create", "leaf").iter().all(|it| trace.function(&it["parent"]) == "parent")
        );
        assert_eq!(trace.sequence(), traces[0].sequence());
    }
    assert_eq!(row(&scratch.profile("main.b"), "leaf")["resumes"], 6);
}

#[test]
fn steps_stay_balanced_under_work_stealing() {
    let scratch = Scratch::of("stealing.axle");
    for tier in TIERS {
        let trace = scratch.trace(&format!("--carriers 4 {tier}"));
        assert_eq!(trace.all("finish", "leaf").len(), 12 * 300 * 2);
        let resumes = trace.all("resume", "job").into_iter();
        let seats: HashSet<_> =
            resumes.map(|it| (number(&it["id"]), number(&it["thread"]))).collect();
        assert!(seats.len() > 12, "no task changed its thread");
        let unstolen = scratch.trace(&format!("--carriers 1 {tier}"));
        assert_eq!(unstolen.all("finish", "leaf").len(), 12 * 300 * 2);
    }
}

#[test]
fn a_time_slice_that_ends_is_not_a_suspension() {
    let trace = Scratch::new(
        "async fn quick(i : i32) : i32 { return i; }
         async fn busy() { for (i of 0..5000) { await quick(i); } }
         async fn main() { let task = spawn busy(); await busy(); await task; }",
    )
    .trace("");
    assert_eq!(trace.all("resume", "quick").len(), 10_000);
    assert_eq!(trace.all("resume", "busy").len(), 2);
}

#[test]
fn a_coroutine_may_cancel_the_one_that_it_is_nested_in() {
    let trace = Scratch::new(
        "async fn inner(slot : Future<void>[]) { slot[0].cancel(); await Async::sleep(0); }
         async fn outer(slot : Future<void>[]) { inner(slot); await Async::sleep(50); }
         async fn main() { let slot = new Future<void>[1]; slot[0] = outer(slot); await Async::sleep(9); }",
    )
    .trace("--virtual-time");
    assert_eq!(trace.each("finish", "outer", "outcome"), ["cancelled"]);
    assert_eq!(trace.each("finish", "inner", "outcome"), ["value"]);
}

#[test]
fn a_deep_chain_is_traced_and_profiled() {
    let scratch = Scratch::new(
        "async fn down(n : i32) { if (n == 0) { await Async::sleep(0); } else { await down(n - 1); } }
         async fn main() { await down(100000); }",
    );
    scratch.succeed("trace --last 3 -o t.jsonl main.axle");
    assert_eq!(
        Trace::checked(&scratch.read("t.jsonl")).each("finish", "main", "outcome"),
        ["value"]
    );
    let profile = scratch.profile("--flame f.svg main.axle");
    assert_eq!(row(&profile, "down")["resumes"], 200_002);
}

#[test]
fn each_thread_is_known_by_the_call_that_started_it() {
    let axle = "use std::concurrent::Thread; fn nap() { sleep(1); }
fn main() { let a = Thread::run(nap);
let b = Thread::run(nap); a.join(); b.join(); }";
    let beans = "import std.thread
fn main() { let a: Thread<int> = thread.spawn(fn() -> int { return 1 })
let b: Thread<int> = thread.spawn(fn() -> int { return 2 })
a.join()
b.join()
}";
    for (file, source, column) in [("t.axle", axle, 9), ("t.b", beans, 34)] {
        let scratch = Scratch::new("");
        scratch.write(file, source);
        scratch.succeed(&format!("trace -o t.jsonl {file}"));
        let lines = scratch.read("t.jsonl");
        assert!(!lines.contains("<library>") && lines.contains(r#""thread 2""#), "{lines}");
        let (trace, profile) = (Trace::checked(&lines), scratch.profile(file));
        for name in ["<task of main>".into(), format!("<task of main> ({file}:3:{column})")] {
            assert_eq!(trace.each("finish", &name, "outcome"), ["value"], "{lines}");
            assert_eq!(row(&profile, &name)["instances"], 1);
        }
    }
}

#[test]
fn a_wait_that_is_already_over_is_no_suspend() {
    let scratch = Scratch::new(
        "use std::concurrent::CountDownLatch;
         fn main() ! Exception {
             let open = new CountDownLatch(0);
             for (i of 0..3) { await Async::sleep(0); open.waitFor(); }
         }",
    );
    for tier in TIERS {
        assert_eq!(scratch.trace(tier).each("suspend", "main", "reason"), ["yield"; 3]);
        let profile = scratch.profile(&format!("{tier} main.axle"));
        assert_eq!(row(&profile, "main")["resumes"], 4);
    }
}

#[test]
fn a_coroutine_that_parks_the_task_wakes_the_one_that_it_was_nested_in() {
    let trace = Scratch::new(
        "async fn nap() { sleep(5); }
         async fn main() { let started = nap(); await started; }",
    )
    .trace("--virtual-time");
    assert_eq!(trace.function(&trace.all("wake", "main")[0]["by"]), "nap");
}

#[test]
fn a_defer_does_not_change_how_a_beans_await_is_seen() {
    let seen = |first_line: &str, tier: &str| {
        let scratch = Scratch::new("");
        let source = format!(
            "import std.io\nimport std.time
             async fn quick() {{}}
             async fn nap() {{ await time.after(1) }}
             async fn main() {{
                 {first_line}
                 await quick()
                 await time.after(1)
                 await nap()
             }}"
        );
        scratch.write("t.b", source);
        scratch.succeed(&format!("trace -o t.jsonl {tier} t.b"));
        Trace::checked(&scratch.read("t.jsonl")).each("suspend", "main", "reason").join(" ")
    };
    for tier in TIERS {
        assert_eq!([seen("", tier), seen("defer io.println(1)", tier)], ["timer await"; 2]);
    }
}

#[test]
fn a_task_that_winds_down_is_the_waker() {
    let trace = Scratch::new(
        "async fn doze() { await Async::sleep(3600000); }
         async fn brief() { doze(); doze(); await Async::sleep(5); }
         async fn main() { await spawn brief(); }",
    )
    .trace("--virtual-time");
    let wakes = [trace.all("wake", "doze"), trace.all("wake", "main")].concat();
    let wakers: Vec<_> = wakes.iter().map(|wake| trace.function(&wake["by"])).collect();
    assert_eq!(wakers, ["brief"; 3]);
}

#[test]
fn only_keeps_the_chosen_functions() {
    let scratch = Scratch::of("counted.axle");
    let trace = scratch.trace("--only step --only main");
    let resumes = ["step", "worker", "main"].map(|name| trace.all("resume", name).len());
    assert_eq!(resumes, [18, 0, 2]);

    let refused = scratch.run("trace --only stpe main.axle");
    assert_eq!((refused.status, &*refused.out), (1, ""));
    assert!(refused.err.contains("`stpe`") && refused.err.contains("worker"), "{}", refused.err);
}

#[test]
fn last_keeps_a_well_formed_tail_of_any_length() {
    let scratch = Scratch::of("counted.axle");
    let whole = scratch.trace("--virtual-time").sequence();
    for count in [1, 2, 7, 30, 61, 1000] {
        let tail = scratch.trace(&format!("--virtual-time --last {count}"));
        // Before them come the functions, and at most one create and one resume a live coroutine.
        assert!(tail.events.len() <= count + 3 + 2 * 7);
        let kept = (count / 2).max(1).min(whole.len());
        assert!(tail.sequence().ends_with(&whole[whole.len() - kept..]), "{count}");
        assert!(!scratch.succeed("profile t.jsonl").err.contains("warning: t.jsonl"));
    }
}

#[test]
fn the_log_indents_nested_steps() {
    let scratch = Scratch::new(
        "async fn nap() { await Async::sleep(0); }\nasync fn main() { await nap(); println(1); }",
    );
    let ended = scratch.succeed("trace --jit off main.axle");
    let lines = ended.err.lines().map(|line| line[26..].split(", frame").next().unwrap());
    let expected = [
        "create main#1, a task, at main.axle:2:10",
        "resume main#1 [interp] in state 0",
        "  create nap#2 at main.axle:2:19",
        "  resume nap#2 [interp] in state 0",
        "  suspend nap#2 for yield at main.axle:1:18",
        "suspend main#1 for await at main.axle:2:19",
        "resume nap#2 [interp] in state 1",
        "  wake main#1 by nap#2",
        "finish nap#2: value",
        "resume main#1 [interp] in state 1",
        "finish main#1: value",
    ];
    assert_eq!((lines.collect::<Vec<_>>(), &*ended.out), (expected.into(), "1\n"));
}

#[test]
fn a_cancelled_coroutine_may_await_in_its_clean_up() {
    let scratch = Scratch::of("awaiting_clean_up.axle");
    for tier in TIERS {
        let trace = scratch.trace(tier);
        assert_eq!(trace.each("finish", "victim", "outcome"), ["cancelled"; 2], "{tier}");
        assert_eq!(trace.each("create", "quick", "kind"), ["coroutine"; 3], "{tier}");
        assert_eq!(trace.each("finish", "main", "outcome"), ["value"], "{tier}");
    }
}
