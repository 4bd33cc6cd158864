use super::{check_errors, check_shapes, parse, shape};
use crate::source::Dialect::Beans;

#[test]
fn operators_group_by_precedence() {
    check_shapes(
        Beans,
        &[
            (
                "a && b == c < d | e ^ f & g << h",
                "(a And! (b Equal (c Less (d Or (e Xor (f And (g ShiftLeft h)))))))",
            ),
            ("a || b..c + 1", "(.. (a Or! b) (c Add 1))"),
            ("a--b; c??", "(a Subtract (Negate b)); c??"),
            ("a as? B; i as int < n", "(a TryAs B); ((i As int) Less n)"),
            ("f(move a, inout b)", "f((Move a) (InOut b))"),
            ("await a + await b", "((Await a) Add (Await b))"),
            ("await get(k)? as int", "((Await get(k))? As int)"),
            ("await (get(k)?)", "(Await get(k)?)"),
            ("0..4; 7.abs(); 1e-3", "(.. 0 4); 7.abs(); 0.001"),
        ],
    );
}

#[test]
fn line_ends_end_statements() {
    check_shapes(
        Beans,
        &[
            ("a\n(b)\n-c", "a; b; (Negate c)"),
            ("a +\nb", "(a Add b)"),
            ("a\r\n  // why\r\n  .b()\r\n  .c", "a.b().c"),
            ("f(\na,\nb\n)\n[\n1,\n]", "f(a b); [1]"),
            ("f(fn() {\na\nb\n})", "f((fn () {a; b}))"),
            ("return\na", "return; a"),
            ("a, b; c /* /* x */\n*/ d", "a; b; c; d"),
            ("var a: B<C<D>>\ne", "Mutable $a B<C<D>> =; e"),
            ("if a {\n}\nelse if b {\n}\nelse { c }", "if a {} {if b {} {c}}"),
            ("p.S {\nw: 1\nh: 2,\n}", "p/S{w:1 h:2}"),
            ("m = {\n\"a\": 1,\n\"b\": {}\n}", "m = (map \"a\":1 \"b\":(map ))"),
        ],
    );
}

#[test]
fn strings_interpolate() {
    check_shapes(
        Beans,
        &[
            (r#""${a}\{b\}}""#, r#"(text "$" a "{b}}")"#),
            (r#""{tags.join("/{x}:")}""#, r#"(text tags.join((text "/" x ":")))"#),
            (
                r#""{a:-8.2}{b:.3}{c:5}""#,
                "(text a:true,8,Some(2) b:false,0,Some(3) c:false,5,None)",
            ),
            (r#""{S { w: 1 }.w}""#, "(text S{w:1}.w)"),
        ],
    );
}

#[test]
fn statements_and_types() {
    check_shapes(
        Beans,
        &[
            ("async let job: R = f(x)", "Async $job R = f(x)"),
            (
                "let f: send fn([int; 3]) -> a.B<C> = g",
                "Immutable $f (send fn ([int 3]) a/B<C>) = g",
            ),
            (
                "for {}\nfor a {}\nfor k: K, v: V in m {}",
                "while {}; while a {}; for $k K $v V in m {}",
            ),
            ("if a == (S { w: 1 }) { b }", "if (a Equal S{w:1}) {b}"),
            ("x = 1 + if a { b } else if c { d } else { e }", "x = (1 Add (if a b (if c d e)))"),
            (
                "x = match a { 1..5 | -1 => {}, _ => {1: 2} }",
                "x = (match a [(| (.. 1 5) -1) => (map )] [_ => (map 1:2)])",
            ),
            (
                "match a {\noff => {}\ndim(n: int, _) => f(n)\n}",
                "(match a [off => {}] [dim($n int _) => f(n)])",
            ),
            ("f = fn(x: int) move(log) -> int { return x }", "f = (fn (x int)log int {return x})"),
            ("defer new(1).a(); new p.Pile<int>()", "defer {(new (1)).a()}; (new p/Pile<int> ())"),
            ("async = spawn.await + while(null)", "async = (spawn.await Add while(null))"),
        ],
    );
}

#[test]
fn declarations() {
    let text = "package farm
        import std.io
        import farm.tools.saw as cutter
        pub async fn top<T implements Order & Clone>(move xs: List<T>, inout n: int, by: int = -2) -> T {}
        extern \"C\" async fn c() -> int
        feature \"x\" async fn gated() {}
        pub unique class Lamp extends Fixture implements Dimmable, Named {
            priv lit: bool = false
            weak up: Option<C> = none, weak: int
            static built: int = 0
            fn init() { super.init() }
            fn deinit() {}
            override async fn glow() {}
            abstract fn open()
        }
        struct Size { w: int; inout fn grow() {} }
        interface Named extends Base { fn name() -> string }
        enum Light {
            off, partial
            dim(level: int)
            fn await() { let await: int = async }
        }";
    insta::assert_snapshot!(shape::file(&parse(Beans, text).unwrap()), @r#"
    package farm
    import std/io
    import farm/tools/saw cutter
    Public Async Plain top[T<Order Clone>](Move xs List<T>, InOut n int, Plain by int -2) T {}
    Extern Async Plain c[]() int
    Feature Async Plain gated[]() {}
    Public Unique Class Lamp[]<Fixture><Dimmable Named>
      Private lit bool false
      Weak up Option<C> none
      weak int
      Static built int 0
      Constructor init[]() {super.init()}
      Destructor deinit[]() {}
      Override Async Plain glow[]() {}
      Abstract Plain open[]()
    Struct Size[]
      w int
      InOut Plain grow[]() {}
    Trait Named[]<Base>
      Plain name[]() string
    Enum Light[]
      off (tuple )
      partial (tuple )
      dim (tuple level:int)
      Plain await[]() {Immutable $await int = async}
    "#);
}

#[test]
fn errors_say_what_was_expected() {
    check_errors(
        Beans,
        &[
            ("fn f() { a b }", "1:12 expected end of statement, found `b`"),
            ("fn f() { a $ }", "1:12 expected end of statement, found `$`"),
            ("fn f() {\n$\n}", "2:1 expected end of statement, found `$`"),
            ("fn f() { await g() }", "1:16 expected end of statement, found `g`"),
            ("fn f() { async let a: int = g() }", "1:16 expected end of statement, found `let`"),
            ("async fn f() { g(async fn() {}) }", "1:24 expected end of statement, found `fn`"),
            ("class A : B {}", "1:9 ':' inheritance was removed"),
            ("class A { x: int y: int }", "1:18 expected end of statement, found `y`"),
            ("fn f() { let a = 1 }", "1:16 expected `:` and a type"),
            ("fn f() { for x in xs {} }", "1:16 expected `:` and a type"),
            ("fn f() { a = if b { c } }", "1:25 expected `else`, found `}`"),
            (
                "fn f() { a = match b { _ => { g() } } }",
                "1:29 a block arm is allowed only in a `match` that is a statement",
            ),
            ("fn f() { \"{a:x}\" }", "1:13 a format is `[-][width][.places]`, as in `{x:-8.2}`"),
            ("fn f() { \"{\" }", "1:10 this string has no closing `\"`"),
            (
                "fn f() {\na b\nc\nd e\n}",
                "2:3 expected end of statement, found `b`; 4:3 expected end of statement, found `e`",
            ),
        ],
    );
}

#[test]
fn unsupported_features_are_refused_by_name() {
    check_errors(
        Beans,
        &[
            ("extern \"C\" fn f() -> int", "1:1 `extern \"C\"` and C interop are not supported"),
            ("feature \"avx\" fn f() {}", "1:1 `feature` gates are not supported"),
            ("fn f() { unsafe { g() } }", "1:10 `unsafe` is not supported"),
            ("pub union U { a: int }", "1:5 `union` is not supported"),
            ("@hook\nfn f() {}", "1:1 annotations are not supported"),
            ("import example.org/a/b", "1:19 git imports are not supported"),
        ],
    );
}
