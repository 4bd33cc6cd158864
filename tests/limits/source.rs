//! The limits on a program's text.

use hotframe_lang::limits::*;

use crate::{Cap, address_space, each, prints, run};

const CAP: Cap = address_space(1024);

#[track_caller]
fn refused(file: &str, source: &str, message: &str) {
    let ending = run(CAP, &["run", file], source);
    assert!(ending.status == Some(1) && ending.stderr.contains(message), "{ending:?}");
}

fn printing(open: &str, middle: &str, close: &str, times: usize) -> String {
    format!("fn main() {{ println({}{middle}{}); }}", open.repeat(times), close.repeat(times))
}

#[test]
fn size() {
    refused("main.axle", &" ".repeat(MAX_SOURCE_BYTES as usize + 1), "the limit of 64 MiB");
}

#[test]
fn nesting() {
    let (fits, message) = (usize::from(MAX_NESTING) - 4, "nested more than 500 levels");
    prints(CAP, "main.axle", &printing("(1 + ", "0", ")", fits), &format!("{fits}\n"));
    refused("main.axle", &printing("(", "1", ")", 100_000), message);
    refused("main.b", &format!("fn main() {{ {} }}", "if true { ".repeat(100_000)), message);
}

#[test]
fn expression_length() {
    let sum =
        |terms| format!("fn main() {{ let one = [1][0]; println(0{}); }}", " + one".repeat(terms));
    prints(CAP, "main.axle", &sum(MAX_CHAIN - 4), &format!("{}\n", MAX_CHAIN - 4));
    refused("main.axle", &sum(100_000), "more than 3000 operators");
}

#[test]
fn imports() {
    let path = |names: usize| format!("use crate{};", "::a".repeat(names - 1));
    refused("main.axle", &path(MAX_MODULE_DEPTH), "no module");
    refused("main.axle", &path(MAX_MODULE_DEPTH + 1), "more than 64 names");
    let braces = |levels| format!("use crate{}{};", "::{a".repeat(levels), "}".repeat(levels));
    refused("main.axle", &braces(MAX_IMPORT_NESTING), "no module");
    refused("main.axle", &braces(MAX_IMPORT_NESTING + 1), "more than 8 levels of braces");
}

#[test]
fn size_of_a_generic_type() {
    let source = "fn grow<T>(x : T[]) { grow<T[]>([x]); } fn main() { grow<i32>([1]); }";
    refused("main.axle", source, "a type of more than 512 parts");
}

#[test]
fn instances_of_generic_code() {
    let doubling = each(30, |i| format!("fn f{i}<T>() {{ f{0}<A<T>>(); f{0}<B<T>>(); }}\n", i + 1));
    let source = format!(
        "class A<T> {{}} class B<T> {{}} {doubling} fn f30<T>() {{}} fn main() {{ f0<i32>(); }}"
    );
    refused("main.axle", &source, "more than 200000 instances");
}

#[test]
fn size_of_a_value() {
    let doubling = each(60, |i| format!("struct S{} {{ a : S{i}; b : S{i}; }}\n", i + 1));
    let source =
        format!("struct S0 {{ n : i32; }} {doubling} fn main() {{ let all = new S60[1]; }}");
    refused("main.axle", &source, "the limit is 256");
}

#[test]
fn supertypes() {
    let classes = each(10_000, |i| format!("class C{} : C{i} {{}}\n", i + 1));
    refused(
        "main.axle",
        &format!("class C0 {{}} {classes} fn main() {{}}"),
        "at most 256 supertypes",
    );
}

#[test]
fn chain_of_declarations() {
    let constants = each(10_000, |i| format!("const C{i} : i32 = C{};\n", i + 1));
    refused("main.axle", &format!("{constants} const C10000 : i32 = 0; fn main() {{}}"), "1024");
}

#[test]
fn clean_ups() {
    let source = format!("fn main() {{ {}{} }}", "try {} finally { ".repeat(50), "}".repeat(50));
    refused("main.axle", &source, "nest at most 5 deep");
}

#[test]
fn length_of_a_value_array() {
    refused("main.b", "fn f(all: [int; 4097]) {}\nfn main() {}", "from 1 to 4096 elements");
}
