use super::{check_errors, check_shapes, parse, shape};
use crate::source::Dialect::Axle;

#[test]
fn operators_group_by_precedence() {
    check_shapes(
        Axle,
        &[
            ("a - b - c * d;", "((a Subtract b) Subtract (c Multiply d))"),
            (
                "a || b && c | d ^ e & f == g;",
                "(a Or! (b And! (c Or (d Xor (e And (f Equal g))))))",
            ),
            ("a != b >= c >>> d;", "(a NotEqual (b GreaterOrEqual (c ShiftRightLogical d)))"),
            ("a << 0..n + 1;", "(a ShiftLeft (.. 0 (n Add 1)))"),
            ("a ?? b ?? c || d;", "(a Coalesce! (b Coalesce! (c Or! d)))"),
            ("a ? b : c ? d : e;", "(if a b (if c d e))"),
            ("-a as i64 * b;", "(((Negate a) As i64) Multiply b)"),
            ("a is B && c is null;", "((a Is B) And! (c Equal null))"),
            ("await a.b() + !~c[0];", "((Await a.b()) Add (Not (Complement c[0])))"),
            (
                "-5 - -2.5 + -7.abs() + -(1);",
                "(((-5 Subtract -2.5) Add (Negate 7.abs())) Add (Negate 1))",
            ),
            (
                "a >>= 1; b >>>= 2; c++; d.e--;",
                "a ShiftRight = 1; b ShiftRightLogical = 2; c Add = 1; d.e Subtract = 1",
            ),
        ],
    );
}

#[test]
fn like_starts_are_told_apart() {
    check_shapes(
        Axle,
        &[
            ("malloc<i32>(n); a.map<B<C>>(f);", "malloc<i32>(n); a.map<B<C>>(f)"),
            ("f(a < b, c > d);", "f((a Less b) (c Greater d))"),
            ("f(a < b) > (c);", "(f((a Less b)) Greater c)"),
            ("a < b >> (c);", "(a Less (b ShiftRight c))"),
            ("i as i64 < xs[k];", "((i As i64) Less xs[k])"),
            ("x as Box<i32>;", "(x As Box<i32>)"),
            ("D<i32>::make(); a::b::C;", "D/make<i32>(); a/b/C"),
            ("let a : B<C<D>>= e;", "Mutable $a B<C<D>> = e"),
            ("f()?.g()? + h(i?, j?);", "(f()?.g()? Add h(i? j?))"),
            ("a ? (b) : -c;", "(if a b (Negate c))"),
            (
                "await all xs; await all [a]; await all;",
                "(AwaitAll xs); (AwaitAll [a]); (Await all)",
            ),
            ("await all[0]; await all.x;", "(Await all[0]); (Await all.x)"),
            ("(a); (a, b); (lo: a, hi: b); t.0.1;", "a; (tuple a b); (tuple lo:a hi:b); t.0.1"),
            (
                "f((v : i32) => v + k, x => x, () : i32 => { return 1; });",
                "f((fn (v i32) (v Add k)) (fn (x) x) (fn () i32 {return 1}))",
            ),
            ("P { x: 1, y }; Q<T> {};", "P{x:1 y:y}; Q<T>{}"),
            (
                "new D<i32>(1).f(); new shared C(); new T[][n];",
                "(new D<i32> (1)).f(); (new C ()); (new [T] [n])",
            ),
            ("let of = own + mut(is); a.match;", "Mutable $of = (own Add mut(is)); a.match"),
        ],
    );
}

#[test]
fn literals_are_decoded() {
    check_shapes(
        Axle,
        &[
            (
                "[0xFF, 0b1_1, 0o17, 1_000, 1e3, 2.5E-1, 0x1e+1,];",
                "[255 3 15 1000 1000.0 0.25 (30 Add 1)]",
            ),
            (
                "-9223372036854775808; 18446744073709551615;",
                "-9223372036854775808; 18446744073709551615",
            ),
            (r#""{é}$ \${a}\u{1F600}\t\"";"#, r#""{é}$ ${a}😀\t\"""#),
            (r#""a${b ? "${c}" : P { x: 1 }}z";"#, r#"(text "a" (if b (text c) P{x:1}) "z")"#),
            ("a /* /* */ + b; // c", "(a Add b)"),
        ],
    );
}

#[test]
fn statements_and_types() {
    check_shapes(
        Axle,
        &[
            (
                "let mut (a, _) = t; const n : i32[N * 2];",
                "Mutable (tuple $a _) = t; Immutable $n [i32 (N Multiply 2)] =",
            ),
            (
                "let f : (A, dyn B) => (lo: C, hi: D)[] | null;",
                "Mutable $f (fn (A (dyn B)) [(tuple lo:C hi:D)]?) =",
            ),
            ("let a : (B | null)[];", "Mutable $a [B?] ="),
            ("if (a) b(); else if (c) {} else { d(); }", "if a {b()} {if c {} {d()}}"),
            (
                "while (a) { break; } do { continue; } while (b);",
                "while a {break}; do {continue} b",
            ),
            (
                "for (i of 0..=n) {} for ((k, v) of m) {}",
                "for $i in (..= 0 n) {}; for (tuple $k $v) in m {}",
            ),
            (
                r#"try { throw E("x"); } catch e : A {} finally { f(); }"#,
                r#"try {throw E("x")} e A {} {f()}"#,
            ),
            (
                "defer a.close(); synchronized (m) { spawn f(); }",
                "defer {a.close()}; lock m {(Spawn f())}",
            ),
            (
                "match e { -1..=9 | 11 => a, E::V(x, _) if (ok) => { f(); x } (y, null) => return, } -1;",
                "(match e [(| (..= -1 9) 11) => a] [E/V($x _) ok => {f()} x] [(tuple $y null) => {return}]); -1",
            ),
        ],
    );
}

#[test]
fn declarations() {
    let text = "#!/usr/bin/env hotframe
        use crate::a::{self, b::C as D, b::*};
        pub use std::io::stdin;
        pub(crate) const N = 3;
        pub async fn f<T : A + B, U = i32>(own a : T, mut b : U = 1,) : T ! E, F {}
        class D<T> : Base, Show {
            pub(derived) n : i32 = 0;
            static MAX : i32 = 9;
            constructor(k : i32) { super(k); }
            drop() {}
            static fn new() {}
            override fn get(mut self, at : i32) {}
        }
        struct P { x : f64, pub(file) drop : f64 }
        trait T : U { async fn m(self) : i32 ! E; }
        enum Dir : i8 { Up = 0, Num(f64), pub fn flip(self) {} }
        exception Late : Exception { by : i32; }";
    insta::assert_snapshot!(shape::file(&parse(Axle, text).unwrap()), @r#"
    import crate/a
    import crate/a/b/C D
    import crate/a/b/*
    Public import std/io/stdin
    Crate Const N 3
    Public Async Plain f[T<A B> U i32](Move a T, InOut b U 1) T<E F> {}
    Class D[T]<Base Show>
      Derived n i32 0
      Static MAX i32 9
      Constructor constructor[](Plain k i32) {super(k)}
      Destructor drop[]() {}
      Static Plain new[]() {}
      Override Plain get[](InOut self, Plain at i32) {}
    Struct P[]
      x f64
      File drop f64
    Trait T[]<U>
      Async Plain m[](Plain self) i32<E>
    Enum Dir[]<i8>
      Up (tuple ) 0
      Num (tuple f64)
      Public Plain flip[](Plain self) {}
    Exception Late[]<Exception>
      by i32
    "#);
}

#[test]
fn errors_say_what_was_expected() {
    check_errors(
        Axle,
        &[
            ("fn f() {\n  let a = 1\n  g();\n}", "2:12 expected `;`, found `g`"),
            ("fn f() { g(a b); }", "1:14 expected `,` or `)`, found `b`"),
            ("fn f() { a + ; }", "1:14 expected an expression, found `;`"),
            ("fn f() { let 5; }", "1:14 expected a name, found `5`"),
            ("fn f(a : ) {}", "1:10 expected a type, found `)`"),
            ("fn f() -> i32 {}", "1:8 expected `:` or `{`, found `->`"),
            ("fn f() { if a {} }", "1:13 expected `(`, found `a`"),
            ("fn f() { try {} }", "1:17 expected `catch` or `finally`, found `}`"),
            ("fn f() { match a { => 1 } }", "1:20 expected `}` or a pattern, found `=>`"),
            (
                "fn f() { for (let i = 0; i < 3; i++) {} }",
                "1:21 expected a name and `of` in this loop",
            ),
            ("fn f() {\n  if (a) {\n}\nfn g() {}", "4:1 expected `}` or a statement, found `fn`"),
            ("fn f() {", "1:9 expected `}` or a statement, found the end of the file"),
            ("fn f() {} }", "1:11 expected a declaration, found `}`"),
            ("let a = 1;", "1:1 a variable cannot be declared outside a function"),
            ("pub pub fn f() {}", "1:5 this repeats or contradicts an earlier modifier"),
            ("extend string {}", "1:1 expected a declaration, found `extend`"),
            ("fn f() {\r\n\t\"é${a +}\";\r\n}", "2:10 expected an expression, found `}`"),
            ("fn f() { é; }", "1:10 expected a statement, found `é`"),
        ],
    );
}

#[test]
fn bad_literals_are_named() {
    check_errors(
        Axle,
        &[
            (
                "fn f() { \"a\n\"${b\n}",
                "1:10 this string has no closing `\"`; 2:1 this string has no closing `\"`",
            ),
            ("fn f() { \"a\\", "1:10 this string has no closing `\"`"),
            ("/* a", "1:1 this comment has no closing `*/`"),
            (r#"const A = "\q";"#, r"1:12 unknown escape: write `\\` for a backslash itself"),
            (
                r#"const A = "\u{d800}";"#,
                r"1:12 `\u` needs a code point in hexadecimal, as in `\u{e9}`",
            ),
            (
                "const A = 10u8;",
                "1:11 malformed number: check its digits, and note that it takes no suffix",
            ),
            ("const A = 18446744073709551616;", "1:11 this number does not fit any integer type"),
            ("const A = 1e999;", "1:11 this number is too large for any float type"),
        ],
    );
}

#[test]
fn unsupported_features_are_refused_by_name() {
    check_errors(
        Axle,
        &[
            ("extern \"C\" fn f();", "1:1 `extern \"C\"` and C interop are not supported"),
            ("fn f() { unsafe { g(); } }", "1:10 `unsafe` is not supported"),
            ("fn f(p : ptr<i8>) {}", "1:10 `ptr` is not supported"),
            ("@inline\nfn f() {}", "1:1 annotations are not supported"),
        ],
    );
}

#[test]
fn independent_errors_are_all_reported() {
    let text = "fn f() {\n  let a = ;\n  if (a b) { c(); } else {}\n  g(1;\n  ok();\n}\n\
                class C {\n  x : ;\n  fn m( {}\n}\nfn 5() {}\nfn g() { h(() => { 1 + ; }); }";
    let errors = parse(Axle, text).unwrap_err();
    let lines: Vec<_> = errors.iter().map(|error| error.split(':').next().unwrap()).collect();
    assert_eq!(lines, ["2", "3", "4", "8", "9", "11", "12"], "{errors:?}");
}
