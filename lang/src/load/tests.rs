use super::*;
use crate::diagnostic::render;

/// Writes `files`, loads the first and all that it imports, and gives a line for each import as
/// `module leftover-names`, and then the errors.
fn load(files: &[(&str, &str)]) -> String {
    let folder = tempfile::tempdir().unwrap();
    for (path, text) in files {
        let path = folder.path().join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    load_entry(&folder.path().join(files[0].0))
}

fn load_entry(path: &Path) -> String {
    let module = |dialect, path: &str| match (dialect, path) {
        (Dialect::Axle, "std/net") => Some("extend<T> T[], string { pub fn f(self) {} }"),
        (Dialect::Beans, "std/io") => Some("extend string {\n fn f() {}\n}"),
        _ => None,
    };
    let library = Library { module, suggested: &[], natives: PrimaryMap::new() };
    let trees = Trees::default();
    let mut loader = Loader::new(&library, &trees);
    let (mut modules, mut lines) = (Vec::from_iter(loader.entry(path)), String::new());
    let mut next = 0;
    while let Some(&from) = modules.get(next) {
        for import in loader[from].files.iter().flat_map(|file| &file.imports) {
            let Ok((module, rest)) = loader.import(from, &import.path) else { continue };
            let Module { path, name, files, .. } = &loader[module];
            lines += &format!("{path} ({name}, {}) {:?}\n", files.len(), texts(rest));
            modules.extend((!modules.contains(&module)).then_some(module));
        }
        next += 1;
    }
    lines + &render(&loader.diagnostics, &loader.sources, false)
}

#[track_caller]
fn assert_says(output: String, parts: &[&str]) {
    for part in parts {
        assert!(output.contains(part), "no {part:?} in:\n{output}");
    }
}

#[test]
fn axle_modules_are_files_under_the_crate() {
    let output = load(&[
        ("app/src/bin/tool.axle", "use crate::a::b::{X, self}; use std::net::Socket; use x::Y;"),
        ("app/axle.toml", "\u{feff}[dependencies]\r\nx = { path = \"../x\" }"),
        ("app/src/a/b.axle", "use crate::bin::tool::main;"),
        ("app/src/unused.axle", "not parsed"),
        ("x/axle.toml", ""),
        ("x/src/lib.axle", "use crate::c;"),
        ("x/src/c.axle", ""),
    ]);
    insta::assert_snapshot!(output, @r#"
    crate::a::b (b, 1) ["X"]
    crate::a::b (b, 1) []
    std::net (net, 1) ["Socket"]
    x::lib (lib, 1) ["Y"]
    crate::bin::tool (tool, 1) ["main"]
    x::c (c, 1) []
    "#);
}

#[test]
fn without_a_manifest_the_crate_is_the_folder() {
    let output = load(&[("p.AXLE", "use crate::a::f;"), ("a.axle", "use crate::g;")]);
    assert_eq!(output, "crate::a (a, 1) [\"f\"]\ncrate::p (p, 1) [\"g\"]\n");
}

#[test]
fn bad_axle_imports_name_the_cause() {
    assert_says(
        load(&[("p.axle", "use crate::a::b::C;\nuse std::nope::D;\nuse z::E;")]),
        &[
            "no module `crate::a::b`",
            "a/b.axle",
            "no module `std::nope`",
            "p.axle:3:5",
            "no crate `z`",
        ],
    );
    let manifest = |text| load(&[("src/p.axle", ""), ("axle.toml", text)]);
    assert_says(
        manifest("[dependencies]\nx = \"1\""),
        &["only path dependencies", "axle.toml:2:5"],
    );
    assert_says(manifest("[dependencies]\nx.path = \"gone\""), &["dependency at `gone`"]);
    assert_says(manifest("[dependencies"), &["invalid manifest"]);
}

#[test]
fn a_broken_module_is_reported_once() {
    let output = load(&[("p.axle", "use crate::a::{f, g};"), ("a.axle", "\u{feff}fn 1() {}")]);
    assert_eq!(output.matches("Error").count(), 1);
    assert_says(output, &["a.axle:1:4"]);
}

#[test]
fn beans_packages_are_folders_under_the_module() {
    let output = load(&[
        ("farm/main.b", "package main\nimport farm.tools.saw\nimport shed\nimport std.io"),
        ("farm/more.b", "package main\nimport farm.tools.saw"),
        (
            "farm/beans.pot",
            "module farm # ours\r\nkind application\r\n// theirs\r\nrequire path \"../a b\"",
        ),
        ("farm/tools/saw/a.b", "package cutting"),
        ("farm/tools/saw/b.b", "package cutting"),
        ("farm/tools/saw/._a.b", "not source"),
        ("a b/beans.pot", "module shed\nkind library"),
        ("a b/shed.b", "package shed"),
    ]);
    insta::assert_snapshot!(output, @r#"
    farm.tools.saw (cutting, 2) []
    shed (shed, 1) []
    std.io (io, 1) []
    farm.tools.saw (cutting, 2) []
    "#);
}

#[test]
fn bad_beans_imports_name_the_cause() {
    assert_says(
        load(&[("p.b", "import std.nope\nimport std.http\nimport farm.a"), ("q.b", "not loaded")]),
        &[
            "no module 'std.nope'",
            "'std.http': this package is not supported",
            "no module 'farm.a'",
        ],
    );
    let farm = |a, b| {
        let main = ("main.b", "package main\nimport farm.a");
        load(&[
            main,
            ("beans.pot", "module farm"),
            ("a/a.b", a),
            ("b/b.b", b),
            ("b/c.b", "package b"),
        ])
    };
    assert_says(
        farm("package a\nimport farm.b", "package b\nimport farm.a"),
        &["package import cycle: farm.a -> farm.b -> farm.a"],
    );
    assert_says(farm("package a\nimport farm.a", ""), &["package import cycle: farm.a -> farm.a"]);
    assert_says(
        farm("package a\nimport farm.b", "package x"),
        &["must open with `package x`", "c.b:1:9"],
    );
    assert_says(farm("package a\nimport farm.c", ""), &["no module 'farm.c'"]);

    let manifest = |text| load(&[("main.b", "package app"), ("beans.pot", text)]);
    assert_says(manifest("module m\nkind application"), &["must open with `package main`"]);
    assert_says(manifest("module m"), &["must open with `package main`"]);
    assert_says(
        manifest("module m\nlink all \"z\""),
        &["`link` is not supported", "beans.pot:2:1"],
    );
    assert_says(manifest(""), &["needs a line `module NAME`"]);
}

#[test]
fn unreadable_files_name_the_cause() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name);
    std::fs::write(path("latin.axle"), b"\n// caf\xe9").unwrap();
    std::fs::write(path("notes.txt"), "").unwrap();
    let huge = std::fs::File::create(path("huge.b")).unwrap();
    huge.set_len(crate::limits::MAX_SOURCE_BYTES + 1).unwrap();

    assert_says(load_entry(&path("latin.axle")), &["latin.axle", "line 2 is not UTF-8"]);
    assert_says(load_entry(&path("notes.txt")), &["`.axle` or `.b`"]);
    assert_says(load_entry(&path("huge.b")), &["larger than the limit of 64 MiB"]);
    assert_says(load_entry(&path("gone.b")), &["gone.b", "no such file"]);
    assert_says(load_entry(folder.path()), &["it is a folder"]);
}
