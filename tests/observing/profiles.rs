//! What a profile says, of a run or of a recorded trace.

use std::fs;

use serde_json::Value;

use crate::scratch::{Scratch, TIERS, fixture, row};
use crate::trace::number;

fn counts(profile: &Value, function: &str) -> [u64; 2] {
    ["instances", "resumes"].map(|field| number(&row(profile, function)[field]))
}

fn recorded() -> String {
    fs::read_to_string(fixture("version-1.jsonl")).unwrap()
}

#[test]
fn counts_are_exact_live_and_from_a_trace() {
    let scratch = Scratch::of("counted.axle");
    for (tier, compiled) in TIERS.into_iter().zip([0..1, 18..19, 1..18]) {
        scratch.trace(tier);
        for profile in [scratch.profile(&format!("{tier} main.axle")), scratch.profile("t.jsonl")] {
            assert_eq!(
                ["step", "worker", "main"].map(|it| counts(&profile, it)),
                [[12, 18], [3, 12], [1, 2]]
            );
            let step = row(&profile, "step");
            assert!(compiled.contains(&number(&step["resumes_jit"])), "{tier}: {step}");
            assert_eq!(number(&step["resumes_interp"]) + number(&step["resumes_jit"]), 18);
            assert_eq!(step["compiled"].is_null(), tier == "--jit off");
            assert!(number(&step["run_ns"]) > 0 && number(&step["frame_bytes"]) > 0);

            let mut sites = profile["await_sites"].as_array().unwrap().iter();
            let sleep = sites.find(|site| site["reason"] == "timer").unwrap();
            assert_eq!(
                (sleep["at"].as_str(), number(&sleep["count"])),
                (Some("main.axle:10:5"), 3)
            );
            assert!(number(&sleep["wait_ns"]) > 3 * 19_000_000);
        }
    }
}

#[test]
fn counts_stay_exact_when_steps_are_too_quick_to_time() {
    let scratch = Scratch::new(
        "async fn spin() { for (i of 0..100000) { await Async::sleep(0); } }
         async fn pair() { await all [spin(), spin()]; }
         async fn main() { await all [spawn pair(), spawn pair(), spawn pair()]; }",
    );
    let profile = scratch.profile("--carriers 2 main.axle");
    assert_eq!(counts(&profile, "spin"), [6, 600_006]);
    assert!(number(&row(&profile, "spin")["wait_ns"]) <= 6 * number(&profile["duration_ns"]));
}

#[test]
fn a_known_split_of_work_is_found() {
    let scratch = Scratch::of("split.axle");
    // Steps that are timed one by one, and steps so short that they are sampled.
    for arguments in
        ["--jit off main.axle 500", "--jit-after 0 main.axle 5000", "--jit-after 0 main.axle 100"]
    {
        // A busy machine adds noise, which more runs average out.
        let mut times = [0.0; 4];
        let is_found = (0..12).any(|_| {
            let profile = scratch.profile(arguments);
            for (time, function) in times.iter_mut().zip(["heavy", "light", "large", "small"]) {
                *time += number(&row(&profile, function)["run_ns"]) as f64;
            }
            let [heavy, light, large, small] = times;
            let is_split = [heavy / light, large / small].iter().all(|it| (2.4..3.8).contains(it));
            is_split && large + small > 0.7 * (heavy + light)
        });
        assert!(is_found, "{arguments}: {times:?}");
    }
}

#[test]
fn a_slow_step_is_blamed_on_the_coroutine_that_took_it() {
    let scratch = Scratch::new(
        "fn burn(ms : i64) { let end = nanoTime() + ms * 1000000; while (nanoTime() < end) {} }
async fn hog() { await Async::sleep(0); burn(80);
await Async::sleep(0); }
async fn early() { burn(80); }
async fn brief() { burn(1); }
async fn many() { for (i of 0..200) { await brief(); } }
async fn main() { await all [hog(), early()]; await many(); }",
    );
    scratch.trace("");
    for file in ["main.axle", "t.jsonl"] {
        let table = scratch.succeed(&format!("profile --json p.json {file}")).err;
        let profile = scratch.json("p.json");
        let steps = profile["slow_steps"].as_array().unwrap().iter();
        // A loaded machine can hold up any one step.
        let blamed: Vec<_> =
            steps.map(|step| &step["fn"]).filter(|&name| name != "brief").collect();
        assert_eq!(blamed, ["early", "hog", "many"], "{table}");
        assert!(number(&row(&profile, "hog")["longest_step_ns"]) >= 80_000_000);
        assert!(table.contains("from main.axle:2:18 to main.axle:3:1"), "{table}");
    }
}

#[test]
fn the_flame_graph_shows_chains_and_plain_functions() {
    let scratch = Scratch::new(
        "fn burn() { let end = nanoTime() + 100000000; while (nanoTime() < end) {} }
         async fn inner() { burn(); }
         async fn main() { await inner(); }",
    );
    scratch.succeed("profile --flame f.svg main.axle");
    let svg = scratch.read("f.svg");
    let height_of = |name: &str| -> u32 {
        let (_, frame) = svg.split_once(&format!("<title>{name} (")).unwrap();
        frame.split_once(" y=\"").unwrap().1.split('"').next().unwrap().parse().unwrap()
    };
    assert!(height_of("main") > height_of("inner") && height_of("inner") > height_of("burn"));
}

/// The file was written by version 0.1.0. Never record it again.
#[test]
fn a_trace_of_version_1_still_opens() {
    let scratch = Scratch::new("");
    let as_saved = format!("\u{feff}{}", recorded().trim_end().replace('\n', "\r\n"));
    for text in [recorded(), as_saved] {
        scratch.write("t.jsonl", text);
        let table =
            scratch.succeed("profile --json p.json --html p.html --flame f.svg t.jsonl").err;
        assert!(!table.contains("warning: t.jsonl"), "{table}");
        assert_eq!(counts(&scratch.json("p.json"), "worker"), [3, 12]);
    }
}

#[test]
fn what_is_whole_in_a_torn_trace_is_read() {
    let (scratch, whole) = (Scratch::new(""), recorded());
    for length in (whole.find('\n').unwrap()..whole.len() - 1).step_by(997) {
        scratch.write("t.jsonl", &whole[..length]);
        let table = scratch.succeed("profile --json p.json --flame f.svg t.jsonl").err;
        assert!(table.contains("t.jsonl is truncated"), "{table}");
        let lines = whole[..length].lines().filter(|line| line.ends_with('}'));
        let profile = scratch.json("p.json");
        let resumes =
            profile["functions"].as_array().unwrap().iter().map(|it| number(&it["resumes"]));
        assert_eq!(
            resumes.sum::<u64>(),
            lines.filter(|it| it.contains("\"resume\"")).count() as u64
        );
    }
    scratch.write("t.jsonl", whole.replacen("\"suspend\"", "\"resume\"", 1));
    assert!(scratch.succeed("profile t.jsonl").err.contains("t.jsonl is damaged"));
}

#[test]
fn other_files_are_refused() {
    let scratch = Scratch::new("");
    let newer = recorded().replacen("\"version\":1", "\"version\":2", 1);
    let files = [
        (&*newer, "version 2, newer"),
        ("", "not a hotframe trace"),
        ("{}\n", "not a hotframe trace"),
    ];
    for (text, message) in files {
        scratch.write("t.jsonl", text);
        let ended = scratch.run("profile t.jsonl");
        assert!(ended.status == 1 && ended.err.contains(message), "{}", ended.err);
    }
    assert!(scratch.run("profile absent.jsonl").err.contains("cannot read absent.jsonl"));
}

#[test]
fn names_stay_text() {
    let scratch = Scratch::new("");
    scratch.write("t.jsonl", recorded().replace("worker", r"</script><b>&\u001b\uffff;"));
    assert!(!scratch.succeed("profile --html p.html --flame f.svg t.jsonl").err.contains('\x1b'));
    assert!(!scratch.read("p.html").contains("<b>") && !scratch.read("f.svg").contains("<b>"));
    assert!(!scratch.read("f.svg").contains('\u{ffff}'));

    scratch.write("a\x1b.axle", "fn main() {}");
    assert!(!scratch.succeed("trace a\x1b.axle").err.contains('\x1b'));
}

#[test]
fn any_name_in_a_trace_is_drawn_in_the_flame_graph() {
    let scratch = Scratch::new("");
    for name in ["", " ", "# note", "take 0"] {
        let lines = [
            serde_json::json!({"event": "header", "version": 1}),
            serde_json::json!({"event": "function", "fn": name, "at": "a.axle:1:1"}),
            serde_json::json!({"event": "create", "fn": name, "id": 1}),
        ];
        scratch.write("t.jsonl", lines.map(|line| format!("{line}\n")).concat());
        scratch.succeed("profile --flame f.svg t.jsonl");
        assert!(scratch.read("f.svg").contains(&format!("{name}&apos; (1 ns")), "{name:?}");
    }
}
