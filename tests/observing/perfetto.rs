//! The rules that Perfetto holds a `.json` trace to.

use std::collections::{HashMap, HashSet};

use serde_json::Value;

use crate::scratch::Scratch;
use crate::trace::{number, text};

fn nanos(micros: &Value) -> u64 {
    (micros.as_f64().unwrap() * 1000.0).round() as u64
}

#[test]
fn slices_nest_waits_pair_up_and_arrows_start_in_slices() {
    let scratch = Scratch::of("stealing.axle");
    scratch.succeed("trace --carriers 3 --jit-after 50 -o t.json main.axle");
    let events = scratch.json("t.json");
    let phase = |phase| events.as_array().unwrap().iter().filter(move |it| it["ph"] == phase);

    let tracks = phase("M").filter(|it| it["name"] == "thread_name");
    let tracks: HashMap<_, _> =
        tracks.map(|it| (number(&it["tid"]), text(&it["args"]["name"]))).collect();
    assert!((1..=tracks.len() as u64).all(|tid| tracks.contains_key(&tid)));
    assert_eq!(tracks[&1], "main");

    let mut slices = HashMap::<u64, Vec<(u64, u64)>>::new();
    for slice in phase("X") {
        let (tid, start) = (number(&slice["tid"]), nanos(&slice["ts"]));
        assert_eq!(tracks[&tid] == "compiler", slice["cat"] == "compile");
        slices.entry(tid).or_default().push((start, start + nanos(&slice["dur"])));
    }
    let mut outermost = HashMap::<u64, Vec<(u64, u64)>>::new();
    for (tid, slices) in &mut slices {
        slices.sort_unstable();
        let mut ends = Vec::new();
        for &(start, end) in &*slices {
            ends.retain(|&outer| outer > start);
            match ends.last() {
                Some(&outer) => assert!(end < outer, "slices overlap at {start}"),
                None => outermost.entry(*tid).or_default().push((start, end)),
            }
            ends.push(end);
        }
    }
    let tiers: HashSet<_> = phase("X").filter_map(|it| it["args"]["tier"].as_str()).collect();
    assert_eq!(tiers, ["interp", "jit"].into());

    let ids = |name| {
        let mut ids: Vec<_> =
            phase(name).map(|it| (number(&it["id"]), text(&it["name"]))).collect();
        ids.sort_unstable();
        ids
    };
    assert!(!ids("b").is_empty() && ids("b") == ids("e"));
    assert!(!ids("s").is_empty() && ids("s") == ids("f") && ids("s").is_sorted_by(|a, b| a < b));
    for end in phase("s").chain(phase("f")) {
        let (slices, t) = (&outermost[&number(&end["tid"])], nanos(&end["ts"]));
        assert!(t < slices[slices.partition_point(|&(start, _)| start <= t) - 1].1, "{end}");
    }

    let counts = |name| {
        phase("C").filter(move |it| it["name"] == name).map(|it| number(&it["args"]["coroutines"]))
    };
    assert!(counts("live").max() > Some(12) && counts("ready").max() > Some(0));
    assert_eq!((counts("live").next_back(), counts("ready").next_back()), (Some(0), Some(0)));
}
