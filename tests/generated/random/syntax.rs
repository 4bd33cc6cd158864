//! The model of a program, which is a tree of forms, and how each dialect writes a form.

use std::fmt::Display;

pub use crate::harness::Dialect;
use crate::harness::indent_source;

/// A way to write a program that changes how it is lowered, but not what it computes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Obfuscation {
    None,
    /// Every function has a loop, so none is inlined. Indices go through a call, so all are checked.
    Outlined,
    /// Every operand also goes through a call, so none is lazy. Objects may die at other times.
    Strict,
}

#[derive(Clone)]
pub enum Node {
    Word(String),
    /// With a separator.
    List(&'static str, Vec<Node>),
    Form(Form, Vec<Node>),
}

impl<T: Display> From<T> for Node {
    fn from(word: T) -> Self {
        Self::Word(word.to_string())
    }
}

pub fn commas(nodes: impl IntoIterator<Item = Node>) -> Node {
    Node::List(", ", nodes.into_iter().collect())
}

pub fn lines(nodes: impl IntoIterator<Item = Node>) -> Node {
    Node::List("\n", nodes.into_iter().collect())
}

macro_rules! node {
    ($form:ident $(, $part:expr)*) => { Node::Form(Form::$form, vec![$(Node::from($part)),*]) };
}
pub(super) use node;

/// Stands for the template of a form that a dialect lacks.
const NONE: &str = "#";

macro_rules! forms {
    ($($form:ident: $axle:expr, $beans:expr;)*) => {
        #[derive(Clone, Copy, PartialEq, Eq)]
        pub enum Form { $($form),* }

        impl Form {
            /// `#0` to `#9` stand for the parts.
            fn template(self, dialect: Dialect) -> &'static str {
                match self { $(Self::$form => [$axle, $beans][dialect as usize]),* }
            }
        }
    };
}

forms! {
    Program: include_str!("frame.axle.txt"), include_str!("frame.b.txt");
    Episode: "try { println(await #0()); } catch e : Exception { println(e.message); }",
        "io.println(match await #0() { ok(n) => \"{n}\", err(e) => e.msg })";
    // Only a program that may start a task marks what it relays as shared.
    Crossing: "if (World::born < 0) { await spawn clip(\"\"); }", NONE;

    NullableType: "#0 | null", "Option<#0>";
    ArrayType: "#0[]", "Row#1";
    ClosureType: "(i32) => #0", "fn(i32) -> #0";
    Typed: "#0 : #1", "#0: #1";
    Member: "#0;", "#0";
    StaticMember: "static g#0 : #1 = #2;", "static g#0: #1 = #2";
    Class: "class C#0 {\nid : i32;\n#1\nconstructor(#2) {\nself.id = World::enter();\n#3\n}\n\
        drop() {\nWorld::leave(self.id);\nself.id = 0;\n#4\n}\n#5\n}\n\
        class D#0 : C#0 {\nlabel : string = \"d\" + World::born;\n#6\n}",
        "class C#0 {\nid: i32\n#1\nfn init(#2) {\nself.id = World.enter()\n#3\n}\n\
        fn deinit() {\nWorld.leave(self.id)\nself.id = 0\n#4\n}\n#5\n}\n\
        class D#0 extends C#0 {\nlabel: string = \"d{World.born}\"\n#6\n}";
    Struct: "struct S#0 {\n#1\n}", "struct S#0 {\n#1\n}";
    Enum: "enum E#0 { #1 }", "enum E#0 { #1 }";
    // A list cannot be copied, so it goes in a class.
    Row: NONE, "class Row#0 {\nitems: List<#1>\n\
        fn init(a: #1, b: #1, c: #1) { self.items = [a, b, c] }\n}";
    Function: "#0fn #1(#2)#3 {\n#4\n}", "#0fn #1(#2)#3 {\n#4\n}";
    Override: "#0", "override #0";
    Receiver: "self", NONE;
    InOutParameter: "mut #0", "inout #0";
    MovedParameter: "own #0", "move #0";
    Gives: " : #0", " -> #0";
    GivesOrRaises: " : #0 ! Exception", " -> Result<#0>";
    RaisesOnly: " ! Exception", NONE;
    Outliner: "for (never of 0..0) {}", "for never: int in 0..0 {}";

    Operand: "keep#0(#1)", "keep#0(#1)";
    Static: "World::g#0", "World.g#0";
    Field: "#0.f#1", "#0.f#1";
    Element: "#0[#1]", "#0.items[#1 as int]";
    Identity: "World::check(#0.id)", "World.check(#0.id)";
    Text: "\"${#0}\"", "\"{#0}\"";
    Length: "#0.length", "(#0.len() as i32)";
    Link: "#0.link", "#0.link";
    LinkMember: "link : #1 = null;", "#0link: #1 = none";
    Relay: "relay<#0>(#1)", NONE;
    Move: NONE, "(move #0)";
    Prefix: "(#0#1)", "(#0#1)";
    Infix: "(#0 #1 #2)", "(#0 #1 #2)";
    Cast: "(#0 as #1)", "(#0 as #1)";
    Choose: "(#0 ? #1 : #2)", "(if #0 { #1 } else { #2 })";
    New: "(new #0(#1) as #2)", "(new #0(#1) as #2)";
    IsSubclass: "(#0 is D#1)", "((#0 as C#1) as? D#1).is_some()";
    Record: "(#0 { #1 })", "(#0 { #1 })";
    Initialiser: "f#0: #1", "f#0: #1";
    Case: "#0::#1", "#0.#1";
    Pattern: "#0::#1", "#1";
    Array: "([#1] as #0)", "new #0(#1)";
    Null: "(null as #1)", "none#0()";
    NullableMakers: NONE, "fn none#0() -> #1 { return none }\nfn some#0(x: #2) -> #1 { return some(x) }";
    Present: "(#0 as #1)", "some#2(#0)";
    IsNull: "(#0 == null)", "#0.is_none()";
    OrElse: "(#0 ?? #1)", "#0.or(#1)";
    Match: "(match #0 { #1 })", "(match #0 { #1 })";
    Arm: "#0 => #1", "#0 => #1";
    Sequence: "(match 0 { _ => {\n#0\n#1\n} })", NONE;
    Lambda: "((#0 : i32) : #1 => {\n#2\n})", "(fn(#0: i32) -> #1 {\n#2\n})";
    Call: "#0(#1)", "#0(#1)";
    Method: "#0.#1", "#0.#1";
    InOutArgument: "#0", "inout #0";
    Propagate: "#0", "#0?";
    Rescue: NONE, "(match #0 { ok(rescued) => rescued, err(_) => #1 })";
    Await: "(await #0)", "(await #0)";
    Timeout: "#0.timeout(#1)", NONE;
    AwaitAll: "(await all [#0])[#1]", NONE;
    AllWithin: "Async::all([#0]).timeout(#2)[#1]", NONE;
    AwaitAny: "(await Async::any([#0])).value", NONE;

    Let: "let #0 : #1 = #2;", "var #0: #1 = #2";
    Assign: "#0 #1= #2;", "#0 #1= #2";
    Rotate: NONE, "let #0: #1 = #2\n#0.items.insert(0, #3)\n#0.items.pop()";
    Discard: "#0;", "#0";
    Print: "println(#0)", "io.println(#0)";
    If: "if (#0) {\n#1\n} else {\n#2\n}", "if #0 {\n#1\n} else {\n#2\n}";
    When: "if (#0) { #1 }", "if #0 { #1 }";
    IfPresent: "let #0 = #1;\nif (#0 != null) {\n#2\n}",
        "match #1 {\nsome(#0) => {\n#2\n}\nnone => {}\n}";
    Switch: "match #0 {\n#1\n}", "match #0 {\n#1\n}";
    BlockArm: "#0 => {\n#1\n}", "#0 => {\n#1\n}";
    Count: "for (#0 of 0..#1) {\n#2\n}", "for #0: i32 in (0 as i32)..(#1 as i32) {\n#2\n}";
    Each: "for (#0 of #2) {\n#3\n}", "for #0: #1 in #2.items {\n#3\n}";
    Break: "break;", "break";
    Continue: "continue;", "continue";
    Return: "return #0;", "return #0";
    Succeed: "return #0;", "return ok(#0)";
    Throw: "throw Oops(#0);", "return err(#0)";
    Try: "try {\n#0\n}#1#2", NONE;
    Catch: " catch #0 : #1 {\nprintln(#0.message);\n#2\n}", NONE;
    Rethrow: "throw #0;", NONE;
    Finally: " finally {\n#0\n}", NONE;
    Defer: "defer #0;", "defer #0";
    DeferBlock: "defer {\n#0\n}", NONE;
    Sleep: "await Async::sleep(#0);", "await time.after(#0)";
    Start: "let #0 = #2;", "async let #0: #1 = #2";
    OutcomeType: "#0", "Result<#0>";
    Cancel: "#0.cancel();", NONE;

    UseLists: "use std::collections::ArrayList;", NONE;
    LetItems: "let #0 : #1[] = [#2];", "var #0: List<#1> = [#2]";
    LetPile: "let #0 = new Pile<#1>([#2]);", "let #0: Pile<#1> = new Pile<#1>([#2])";
    LetList: "let #0 = new ArrayList<#1>();\nfor (item of ([#2] as #1[])) { #0.add(item); }", NONE;
    LetFixed: "let #0 : #1[#3] = [#2];", "var #0: [#1; #3] = [#2]";
    LetIndex: "let #0 : #1 = #2;", "var #0: int = #2";
    Literal: "[#0]", "[#0]";
    Items: "#0.items", "#0.items";
    Size: "#0.length", "#0.len()";
    ListSize: "#0.size()", NONE;
    Index: "hide(#0)", "hide(#0)";
    At: "#0[#1]", "#0[#1]";
    ListAt: "#0.getOrDefault(#1, #2)", NONE;
    ListSet: "#0.set(#1, #2);", NONE;
    Shrink: "if (!#0.isEmpty()) { #0.remove(0); }", "#0.pop()";
    Grow: "if (#0.size() < 9) { #0.add(#1); }", "if #0.len() < 9 { #0.push(#1) }";
    Refill: "#0.refill(#1);", "#0.refill(#1)";
    RefillLater: "#0.later(#1)", "#0.later(#1)";
    Range: "for (#0 of #1#2#3) {\n#4\n}", "for #0: int in #1#2#3 {\n#4\n}";
    While: "while (#0) {\n#1\n}", "for #0 {\n#1\n}";
    EachItem: "for (#0 of #2) {\n#3\n}", "for #0: #1 in #2 {\n#3\n}";

    LetHandles: "let #0 : Future<#1>[] = [#2];", NONE;
    LetSlots: "let #0 = new Future<#1>[#2];", NONE;
    LetFixedSlots: "let #0 : Future<#1>[#2];", NONE;
    Join: "let #0 = Async::all(#1);", NONE;
    AwaitEach: "(await all #0)", NONE;
    Winner: "(await Async::any(#0)).value", NONE;
    IsDone: "#0.isDone()", NONE;
}

impl Dialect {
    pub fn has(self, form: Form) -> bool {
        form.template(self) != NONE
    }

    pub fn print(self, program: &Node, obfuscation: Obfuscation) -> String {
        let mut source = String::new();
        self.write(program, obfuscation, &mut source);
        indent_source(&source)
    }

    fn write(self, node: &Node, obfuscation: Obfuscation, out: &mut String) {
        match node {
            Node::Word(word) => out.push_str(word),
            Node::List(separator, nodes) => {
                for (index, node) in nodes.iter().enumerate() {
                    out.push_str(if index > 0 { separator } else { "" });
                    self.write(node, obfuscation, out);
                }
            }
            Node::Form(Form::Outliner, _) if obfuscation == Obfuscation::None => {}
            Node::Form(Form::Index, parts) if obfuscation == Obfuscation::None => {
                self.write(&parts[0], obfuscation, out);
            }
            Node::Form(Form::Operand, parts) if obfuscation != Obfuscation::Strict => {
                self.write(&parts[1], obfuscation, out);
            }
            Node::Form(form, parts) => {
                let mut pieces = form.template(self).split('#');
                out.extend(pieces.next());
                for (digit, text) in pieces.map(|piece| piece.split_at(1)) {
                    self.write(&parts[digit.parse::<usize>().unwrap()], obfuscation, out);
                    out.push_str(text);
                }
            }
        }
    }
}
