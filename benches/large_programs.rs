//! Times `check` and `run` on generated programs of many shapes, at 25,000 and 100,000 lines.
//! Linear time makes each ratio about 4.
//!
//! ```text
//! cargo bench --bench large_programs [-- SHAPE...]
//! ```

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

const SIZES: [usize; 2] = [25_000, 100_000];
const RUNS: usize = 3;

/// A program that grows by repeating a part. In a part, `#` is its number and `@` the next one's.
struct Shape {
    name: &'static str,
    /// Repeated at the top level.
    items: &'static str,
    /// Written once after them, with `#` as the number that follows the last.
    last: &'static str,
    /// Each of these is repeated in `main`, one after the other.
    steps: &'static [&'static str],
}

const SHAPES: &[Shape] = &[
    Shape {
        name: "functions",
        items: "fn g#(n : i32) : i32 {
            let total = 0;
            for (i of 0..n) {
                if (i % 2 == 0) { total += i * #; }
            }
            return total + \"n=${n}\".length;
        }\n",
        last: "",
        steps: &["total += g#(3);\n"],
    },
    Shape {
        name: "call_chain",
        items: "fn g#(n : i32) : i32 ! IOException { return g@(n) + 1; }\n",
        last: "fn g#(n : i32) : i32 ! IOException { await Async::sleep(0); return n; }",
        steps: &[],
    },
    Shape {
        name: "await_chain",
        items: "async fn g#(n : i32) : i32 {
            return await g@(n) + 1;
        }\n",
        last: "async fn g#(n : i32) : i32 { await Async::sleep(0); return n; }",
        steps: &[],
    },
    Shape {
        name: "classes",
        items: "class C# : Base, Sized {
            next : C@ | null = null;
            name : string = \"c#\";
            constructor(n : i32) { super(n); }
            fn size(self) : i32 { return self.n + self.name.length; }
            fn twice(self) : i32 { return 2 * self.size(); }
            drop() { Base::dropped++; }
        }\n",
        last: "class C# {}
        trait Sized { fn size(self) : i32; }
        class Base {
            static dropped : i32 = 0;
            n : i32;
            constructor(n : i32) { self.n = n; }
            fn twice(self) : i32 { return 0; }
        }
        fn measure(a : dyn Sized, b : Base) : i32 { return a.size() + b.twice(); }",
        steps: &["total += measure(new C#(1), new C#(2));\n"],
    },
    Shape {
        name: "generics",
        items: "struct S# { n : i32; }
        enum E# { Empty, Full(S#) }
        fn g#() : i32 {
            return match new Box<E#>(E#::Full(S# { n: # })).get() {
                E#::Full(s) => s.n,
                E#::Empty => 0,
            };
        }\n",
        last: "class Box<T> {
            value : T;
            constructor(value : T) { self.value = value; }
            fn get(self) : T { return self.value; }
        }",
        steps: &["total += g#();\n"],
    },
    Shape {
        name: "statics",
        items: "const K# : string = \"k\" + f(#);\n",
        last: "fn f(n : i32) : i32 { return n; }",
        steps: &["total += K#.length;\n"],
    },
    Shape {
        name: "numbers",
        items: "",
        last: "",
        steps: &["let n# = total + #;\nif (n# % 3 == 0) { total++; }\n", "total += n#;\n"],
    },
    Shape {
        name: "strings",
        items: "",
        last: "fn size(text : string) : i32 ! IOException { return text.length; }",
        steps: &["let s# = \"s${total}\";\ntotal += size(s#);\nif (total < 0) { return; }\n"],
    },
    Shape {
        name: "nullables",
        items: "",
        last: "fn find(n : i32) : i32 | null { return n; }",
        steps: &[
            "let n# = find(#);\nif (n# == null) { return; }\nfor (i of 0..2) { total += n#; }\n",
        ],
    },
    Shape {
        name: "string_waits",
        items: "",
        last: "",
        steps: &["let s# = \"s${total}\";\nawait Async::sleep(0);\ntotal += s#.length;\n"],
    },
    Shape {
        name: "closures",
        items: "",
        last: "",
        steps: &["let g# = (n : i32) => {\ntotal += n + #;\n};\ng#(1);\n"],
    },
    Shape {
        name: "awaits",
        items: "",
        last: "async fn echo(n : i32) : i32 ! IOException { await Async::sleep(0); return n; }",
        steps: &["let n# = await echo(#);\n{\nlet handle = echo(n#);\ntotal += await handle;\n}\n"],
    },
    Shape {
        name: "clean_ups",
        items: "",
        last: "fn risky(n : i32) ! IOException { if (n < 0) { throw IOException(); } }",
        steps: &[
            "defer total++;\ntry { risky(#); } catch e : IOException { total--; }\nrisky(#);\n",
        ],
    },
];

impl Shape {
    fn source(&self, lines: usize) -> String {
        let parts = || [self.items].into_iter().chain(self.steps.iter().copied());
        let count = lines / parts().map(|part| part.lines().count()).sum::<usize>();
        let numbered = |part: &str, n: usize| {
            part.replace('#', &n.to_string()).replace('@', &(n + 1).to_string())
        };
        let repeated = |part| (0..count).map(|n| numbered(part, n)).collect::<String>();
        let steps = match self.steps {
            [] if self.items.starts_with("async") => "total = await g0(0);".into(),
            [] => "total = g0(0);".into(),
            steps => steps.iter().copied().map(repeated).collect::<String>(),
        };
        format!(
            "{}{}\nfn main() ! IOException {{\nlet total = 0;\n{steps}println(total);\n}}\n",
            repeated(self.items),
            numbered(self.last, count),
        )
    }
}

/// The best of a few runs, in milliseconds.
fn time(command: &str, file: &Path) -> f64 {
    let once = |_| {
        let mut hotframe = Command::new(env!("CARGO_BIN_EXE_hotframe"));
        let started = Instant::now();
        let status = hotframe.arg(command).arg(file).stdout(Stdio::null()).status().unwrap();
        assert!(status.success(), "{command} ended with {status}");
        started.elapsed().as_secs_f64() * 1000.0
    };
    (0..RUNS).map(once).fold(f64::INFINITY, f64::min)
}

fn main() {
    let wanted: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let folder = tempfile::tempdir().unwrap();
    println!("| Shape | `check` | Ratio | `run` | Ratio |\n|---|---|---|---|---|");
    for shape in SHAPES.iter().filter(|it| wanted.is_empty() || wanted.contains(&it.name.into())) {
        let files = SIZES.map(|lines| {
            let file = folder.path().join(format!("{lines}.axle"));
            std::fs::write(&file, shape.source(lines)).unwrap();
            file
        });
        let [check, run] = ["check", "run"].map(|command| {
            let [small, large] = files.each_ref().map(|file| time(command, file));
            format!("{large:.0} ms | {:.1}", large / small)
        });
        println!("| {} | {check} | {run} |", shape.name);
    }
}
