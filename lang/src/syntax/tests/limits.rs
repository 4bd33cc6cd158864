use super::parse;
use crate::limits::{MAX_CHAIN, MAX_NESTING};
use crate::source::Dialect::{self, Axle, Beans};

/// The errors of a function whose body is `start`, then `open` and `close` repeated around `middle`.
fn errors(dialect: Dialect, [start, open, middle, close]: [&str; 4], times: usize) -> Vec<String> {
    let text =
        format!("fn f() {{ {start}{}{middle}{}; }}", open.repeat(times), close.repeat(times));
    let thread = std::thread::Builder::new().stack_size(256 << 20);
    thread.spawn(move || parse(dialect, &text).err().unwrap_or_default()).unwrap().join().unwrap()
}

fn check_limit(table: &[(Dialect, [&str; 4])], fits: usize, message: &str) {
    for &(dialect, form) in table {
        assert_eq!(errors(dialect, form, fits), [""; 0], "{form:?}");
        let refused = errors(dialect, form, 20_000);
        assert!(matches!(&refused[..], [only] if only.contains(message)), "{form:?}: {refused:?}");
    }
}

#[test]
fn nesting_is_bounded() {
    let table = [
        (Axle, ["", "(", "1", ")"]),
        (Axle, ["", "f([", "1", "])"]),
        (Axle, ["", "{", "", "}"]),
        (Axle, ["", "\"${", "1", "}\""]),
        (Axle, ["", "a ? b : ", "c", ""]),
        (Axle, ["", "(x) => ", "x", ""]),
        (Axle, ["", "while (a) ", "b", ""]),
        (Axle, ["", "match ", "a", " {}"]),
        (Axle, ["let a : ", "A<B, ", "C", ">"]),
        (Axle, ["let ", "(a, ", "b", ")"]),
        (Beans, ["", "fn() { ", "a", " }"]),
        (Beans, ["a = ", "if a { ", "b", " } else { c }"]),
        (Beans, ["", "match a { _ => ", "b", " }"]),
        (Beans, ["", "defer ", "a", ""]),
    ];
    check_limit(&table, usize::from(MAX_NESTING) / 2 - 2, "nested more than");
}

#[test]
fn chains_are_bounded() {
    let table = [
        (Axle, ["", "!", "a", ""]),
        (Axle, ["", "a + ", "a", ""]),
        (Axle, ["", "a ?? ", "a", ""]),
        (Axle, ["", "a < ", "a", ""]),
        (Axle, ["", "", "a", ".b"]),
        (Axle, ["", "if (a) {} else ", "{}", ""]),
        (Axle, ["let a : ", "", "T", "[]"]),
        (Beans, ["", "", "a", " as int"]),
        (Beans, ["a = ", "if a { b } else ", "{ c }", ""]),
    ];
    check_limit(&table, MAX_CHAIN, "this chain has more than");
}

#[test]
fn chains_inside_chains_count_together() {
    let close = format!("){}", " + a".repeat(MAX_CHAIN / 4));
    assert_eq!(errors(Axle, ["", "f(", "a", &close], 3), [""; 0]);
    assert!(errors(Axle, ["", "f(", "a", &close], 5)[0].contains("this chain has more than"));
}

#[test]
fn long_lists_and_bodies_are_not_chains() {
    assert_eq!(errors(Axle, ["[", "-a.b + c, ", "]", ""], 2 * MAX_CHAIN), [""; 0]);
    assert_eq!(errors(Axle, ["", "if (a) {} else if (b) {} ", "", ""], 2 * MAX_CHAIN), [""; 0]);
}

#[test]
fn an_error_deep_inside_is_not_parsed_again_at_each_level() {
    let forms = [
        (Axle, ["", "x => a + (", "#", ")"]),
        (Axle, ["", "match a { _ => ", "#", " }"]),
        (Beans, ["", "if ", "#", " {}"]),
    ];
    for (dialect, form) in forms {
        assert_eq!(errors(dialect, form, 100).len(), 1, "{form:?}");
    }
}

/// Cuts a few characters out at each position, and cuts the text short there.
#[test]
fn damaged_programs_are_never_refused_in_silence() {
    let programs = [
        (
            Axle,
            "use a::{b}; class C<T> { fn f(self) { match g<T>(\"é${x.0}\\n\") { A::B(1..2) => { /* é */ y } } } }",
        ),
        (
            Beans,
            "import a.b\nenum E { v(n: int)\nasync fn f() { for k: [T; 1] in m {\nS { w: \"é{await x?:3}\" }\n.g() } } }",
        ),
    ];
    for (dialect, text) in programs {
        assert!(parse(dialect, text).is_ok());
        let cuts: Vec<usize> = text.char_indices().map(|(at, _)| at).chain([text.len()]).collect();
        for (index, &start) in cuts.iter().enumerate() {
            for &end in cuts[index..].iter().take(6).chain(cuts.last()) {
                let damaged = format!("{}{}", &text[..start], &text[end..]);
                assert!(
                    !parse(dialect, &damaged).is_err_and(|errors| errors.is_empty()),
                    "{damaged}"
                );
            }
        }
    }
}
