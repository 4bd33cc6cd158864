//! Reads a `.jsonl` trace, and holds it to every rule of the format.

use std::collections::{HashMap, HashSet};

use serde_json::Value;

pub struct Trace {
    /// Without the first line and the last.
    pub events: Vec<Value>,
    pub status: i64,
    functions: HashMap<u64, String>,
}

pub fn number(value: &Value) -> u64 {
    value.as_u64().unwrap_or_else(|| panic!("{value} is not a count"))
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("{value} is not a string"))
}

fn fields_of(event: &str) -> &'static [&'static str] {
    match event {
        "function" => &["fn", "at", "frame_bytes"],
        "create" => &["id", "fn", "parent", "kind", "at"],
        "resume" => &["id", "state", "tier", "frame"],
        "suspend" => &["id", "state", "at", "reason"],
        "wake" => &["id", "by"],
        "finish" => &["id", "outcome"],
        "compile" => &["fn", "trigger", "count", "ns", "bytes"],
        "park" => &["ns"],
        other => panic!("unknown event {other}"),
    }
}

impl Trace {
    pub fn checked(lines: &str) -> Self {
        let mut events: Vec<Value> =
            lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        let (end, header) = (events.pop().unwrap(), events.remove(0));
        assert_eq!((text(&header["event"]), number(&header["version"])), ("header", 1));
        assert_eq!(end["event"], "end");
        assert!(events.is_sorted_by_key(|event| number(&event["t"])));

        let (mut declared, mut functions, mut suspended) =
            (HashSet::new(), HashMap::new(), HashSet::new());
        let mut open = HashMap::<u64, Vec<u64>>::new();
        for event in &events {
            let (kind, id) = (text(&event["event"]), event["id"].as_u64().unwrap_or(0));
            assert!(
                fields_of(kind).iter().chain(&["task"]).all(|key| event.get(key).is_some()),
                "{event}"
            );
            let steps = open.entry(number(&event["thread"])).or_default();
            let is_in_order = match kind {
                "function" => declared.insert(text(&event["fn"])),
                "compile" => declared.contains(text(&event["fn"])),
                "create" => {
                    declared.contains(text(&event["fn"]))
                        && functions.insert(id, text(&event["fn"]).to_owned()).is_none()
                        && suspended.insert(id)
                }
                "resume" => {
                    steps.push(id);
                    suspended.remove(&id)
                }
                "suspend" => steps.pop() == Some(id) && suspended.insert(id),
                "finish" => steps.pop() == Some(id),
                "wake" => suspended.contains(&id),
                _ => true,
            };
            assert!(is_in_order, "{event}");
        }
        assert!(open.values().all(Vec::is_empty), "unclosed: {open:?}");
        Self { status: end["status"].as_i64().unwrap(), events, functions }
    }

    pub fn function(&self, id: &Value) -> &str {
        &self.functions[&number(id)]
    }

    pub fn all(&self, kind: &str, function: &str) -> Vec<&Value> {
        let events = self.events.iter().filter(|event| event["event"] == kind);
        events.filter(|event| self.function(&event["id"]) == function).collect()
    }

    /// One field of each event of a kind.
    pub fn each(&self, kind: &str, function: &str, field: &str) -> Vec<&str> {
        self.all(kind, function).into_iter().map(|event| text(&event[field])).collect()
    }

    /// What must not depend on the tier.
    pub fn sequence(&self) -> Vec<String> {
        let kinds = ["create", "resume", "suspend", "finish"];
        let events = self.events.iter().filter(|event| kinds.contains(&text(&event["event"])));
        let fields = ["event", "id", "fn", "parent", "state", "at", "reason", "outcome"];
        events.map(|event| fields.map(|field| event[field].to_string()).join(" ")).collect()
    }
}
