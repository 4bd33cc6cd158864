//! Ordinary programs run under a cap on memory, and one that outgrows it panics.

use crate::{Cap, address_space, axle_panics, beans_panics, prints, run};

const CAPS: [Cap; 2] = [address_space(256), Cap("-d", 256)];
const MESSAGE: &str = "out of memory";

#[test]
fn tasks_threads_and_compiled_code_fit() {
    let source = "use std::concurrent::Thread;
        fn fib(n : i32) : i32 { return n < 2 ? n : await spawn fib(n - 1) + fib(n - 2); }
        fn main() {
            let threads = new Thread<i32>[8];
            for (i of 0..8) { threads[i] = Thread::run(fib, 18); }
            let large = new i8[40_000_000];
            for (thread of threads) { print(thread.join() + large[0]); }
        }";
    // Just over 1 GiB, the allocator's usual first reservation would leave nothing.
    for cap in CAPS.into_iter().chain([address_space(1120)]) {
        prints(cap, "main.axle", source, &"2584".repeat(8));
    }
}

#[test]
fn a_large_array_says_where() {
    for cap in CAPS {
        let body = "println((new i64[1_000_000_000]).length);";
        axle_panics(cap, "", body, "main.axle:2:48: out of memory: cannot make an array");
    }
}

#[test]
fn whatever_axle_allocates() {
    let items = "use std::collections::{ArrayList, HashMap};
        class Node { pub next : Node | null = null; pub bytes : i8[] | null = null; }
        async fn rest() { await Async::sleep(3_600_000); }
        fn nap() { sleep(3_600_000); }";
    let bodies = [
        "let text = \"x\"; while (true) { text = text + text; }",
        "let text = \"x\".repeat(70_000_000); let copy = text + 1; print(text);",
        "let list = new ArrayList<i64>(); while (true) { list.add(1); }",
        "let map = new HashMap<i64, string>(); for (i of 0..1_000_000_000) { map.put(i, \"${i}\"); }",
        "let last = new Node(); while (true) { let node = new Node(); node.next = last; last = node; }",
        "let last = new Node(); while (true) { let node = new Node(); node.next = last; node.bytes = new i8[200]; last = node; }",
        "let all = new Future<void>[4_000_000]; for (i of 0..all.length) { all[i] = rest(); }",
        "while (true) { spawn nap(); }",
    ];
    for (body, cap) in bodies.into_iter().zip(CAPS.into_iter().cycle()) {
        axle_panics(cap, items, body, MESSAGE);
    }
}

#[test]
fn whatever_beans_allocates() {
    let bodies = [
        "io.println(\"ab\".repeat(500000000))",
        "var all: List<int> = []\nfor true { all.push(1) }",
        "io.println(\"{new Bytes(1000000000).len()}\")",
    ];
    for body in bodies {
        beans_panics(CAPS[0], "", body, MESSAGE);
    }
}

#[test]
fn a_profile_survives() {
    let source = "async fn down() : i64 { await Async::sleep(0); return await down() + 1; }
        async fn main() { await down(); }";
    let ending = run(CAPS[0], &["profile", "main.axle"], source);
    let report = ending.stderr.split_once(MESSAGE).map_or("", |(_, report)| report);
    assert!(ending.status == Some(3) && report.contains("down"), "{ending:?}");
}
