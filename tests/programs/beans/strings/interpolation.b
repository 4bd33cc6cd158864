// Escapes, nesting, formats and the text of each printable type.
// out: a/b {braces} "quoted" back\slash
// out: 6 in ner 2
// out: [   42] [42   ] [  é] [toolong] [  true]
// out: [3.14] [   2.500] [2      ] [0.5]
// out: off dim(3, true) [a, b] [[1, 2], [3]]
// out: some(4) none err(why) some(some(x)) [ some(1)]
// out: node([leaf, node([])])
// out: <1.5><off> yes
// out: ab true true true
import std.io

enum Light { off, dim(level: int, warm: bool) }
enum Tree { leaf, node(children: List<Tree>) }

fn shown<T>(value: T) -> string { return "<{value}>" }

fn main() {
    let tags: List<string> = ["a", "b"]
    io.println("{tags.join("/")} \{braces\} \"quoted\" back\\slash")
    io.println("{"a\tb\n\r\0".len()} {"in {"ner {1 + 1}"}"}")
    io.println("[{42:5}] [{42:-5}] [{"é":4}] [{"toolong":3}] [{true:6}]")
    let ratio: f32 = 0.5
    io.println("[{3.14159:.2}] [{2.5:8.3}] [{2.5:-7.0}] [{ratio:.1}]")
    io.println("{Light.off} {Light.dim(3, true)} {tags} {[[1, 2], [3]]}")
    let nothing: Option<int> = none
    let failed: Result<int, string> = err("why")
    io.println("{some(4)} {nothing} {failed} {some(some("x"))} [{some(1):8}]")
    io.println(Tree.node([Tree.leaf, Tree.node([])]))
    io.println("{shown(1.5)}{shown(Light.off)} {if tags.is_empty() { "no" } else { "yes" }}")
    io.println("{"a" + "b"} {"abc" < "abd"} {"b" > "abc"} {"" == ""}")
}
