//! Tasks and threads that change one collection without a lock. Each operation is atomic, so only
//! a sequence of operations can fail, and its panic names concurrent modification.

use crate::program::Program;

/// Every run prints `done`, or panics with a message that names concurrent modification.
fn assert_completes_or_reports_race(program: Program) {
    for mut command in program.scripts(r#"exec timeout 120 "$@""#) {
        let output = command.output().unwrap();
        let stderr = String::from_utf8_lossy(&output.stderr);
        let is_permitted = match output.status.code() {
            Some(0) => output.stdout == b"done\n" && stderr.is_empty(),
            Some(3) => stderr.contains("concurrent modification"),
            _ => false,
        };
        let is_internal = stderr.contains("array index") || stderr.contains("never assigned");
        assert!(is_permitted && !is_internal, "{command:?}: {output:?}");
    }
}

/// Two tasks each run `body` for many values of `i`.
fn create_axle_race(collection: &str, body: &str) -> Program {
    Program::new(&format!(
        r#"
        use std::collections::{{ArrayList, HashMap, HashSet}};

        fn change(shared : {collection}) {{
            for (i of 0..5_000) {{ let key = "key ${{i % 50}}"; {body} }}
        }}

        fn main() {{
            let shared = new {collection}();
            let other = spawn change(shared);
            change(shared);
            await other;
            println("done");
        }}"#
    ))
}

/// Two threads each run `body` for many values of `i`.
fn create_beans_race(collection: &str, initial: &str, body: &str) -> Program {
    let source = format!(
        r#"
        import std.io
        import std.thread

        class Global {{ static shared: {collection} = {initial} }}

        fn change() -> int {{
            for i: int in 0..5000 {{
                let key: string = "key {{i % 50}}"
                {}
            }}
            return 0
        }}

        fn main() {{
            let other: Thread<int> = thread.spawn(fn() -> int {{ return change() }})
            change()
            other.join()
            io.println("done")
        }}"#,
        body.replace("shared", "Global.shared")
    );
    Program::named("main.b", &source)
}

#[test]
fn single_operations_on_axle_collections_never_fail() {
    let list = "shared.add(key); shared.get(i % 7); shared.getOrDefault(3, key);
        shared.contains(key); if (i % 40 == 0) { shared.sort(); shared.toArray(); shared.clear(); }";
    create_axle_race("ArrayList<string>", list).prints(&[], "done\n");
    let map = r#"shared.put(key, key); shared.get(key); shared.remove("key ${i % 31}");
        if (i % 90 == 0) { shared.keys(); shared.values(); shared.clear(); }"#;
    create_axle_race("HashMap<string, string>", map).prints(&[], "done\n");
}

#[test]
fn single_operations_on_beans_collections_never_fail() {
    let list = "shared.push(key); shared.insert(0, key); shared.last(); shared.pop()
        if i % 40 == 0 { shared.sort(); shared.reverse(); shared.reserve(i); shared.clear() }";
    create_beans_race("List<string>", "[]", &list.replace("; ", "\n")).prints(&[], "done\n");
    let map = r#"shared[key] = key; shared.get(key); shared.remove("key {i % 31}")
        shared.insert("other", key)
        if i % 90 == 0 { shared.reserve(64); shared.clear() }"#;
    create_beans_race("OrderedMap<string, string>", "{}", &map.replace("; ", "\n"))
        .prints(&[], "done\n");
    let bytes = "shared.push(i); shared.append_i64(i); shared.append_string(key)
        if i % 900 == 0 { shared.to_string(); shared.resize(i) }";
    create_beans_race("Bytes", "new Bytes(0)", &bytes.replace("; ", "\n")).prints(&[], "done\n");
}

#[test]
fn axle_sequences_complete_or_report_the_race() {
    for (collection, body) in [
        ("ArrayList<string>", "shared.add(key); for (item of shared) {} shared.remove(0);"),
        (
            "ArrayList<string>",
            "shared.add(key); shared.set(shared.size() - 1, key); shared.clear();",
        ),
        ("HashSet<string>", "shared.add(key); for (member of shared) {} shared.remove(key);"),
    ] {
        assert_completes_or_reports_race(create_axle_race(collection, body));
    }
}

#[test]
fn beans_sequences_complete_or_report_the_race() {
    let sort = "shared.push(key)
        shared.sort_by(fn(a: string, b: string) -> bool { return a < b })
        shared.pop()";
    for (collection, initial, body) in [
        ("List<string>", "[]", "shared.push(key)\nshared.clone()\nshared.join(key)\nshared.pop()"),
        ("List<string>", r#"["a", "b"]"#, sort),
        ("Map<string, int>", "{}", "shared[key] = i\nshared.keys()\nshared.remove(key)"),
        ("Arena<string>", "new Arena(0)", "shared.at(shared.add(key))\nshared.clear()"),
    ] {
        assert_completes_or_reports_race(create_beans_race(collection, initial, body));
    }
}
