//! Functions with more locals, states or cases than the compiler keeps in registers or inlines.

fn check(source: &str, expected: impl ToString) {
    for (mode, output) in crate::outputs(source) {
        assert_eq!(output.trim_end(), expected.to_string(), "{mode}");
    }
}

fn each(count: i64, text: impl Fn(i64) -> String) -> String {
    (0..count).map(text).collect()
}

#[test]
fn every_local_is_saved_in_every_later_state() {
    let count = 150;
    let waits = each(count, |i| {
        format!(
            "let n{i} = (await echo({i})) as i8; let x{i} = n{i} as f32; let s{i} = \"${{n{i}}}\";\n"
        )
    });
    let sums = each(count, |i| format!("total += n{i} + (x{i} as i32) + s{i}.length;\n"));
    let source = format!(
        "async fn echo(n : i32) : i32 {{ await Async::sleep(0); return n; }}
        async fn wide() : i32 {{ {waits} let total = 0; {sums} return total; }}
        async fn main() {{ let handle = wide(); println(await wide() + await handle); }}"
    );
    let one = |n: i8| 2 * i64::from(n) + n.to_string().len() as i64;
    check(&source, 2 * (0..count).map(|i| one(i as i8)).sum::<i64>());
}

#[test]
fn a_loop_carries_more_locals_than_there_are_variables() {
    let count = 800;
    let locals = each(count, |i| format!("let n{i} : i64 = {i};\n"));
    let steps = each(count, |i| format!("if (turn != {}) {{ n{i} += turn; }}\n", i % 5));
    let sums = each(count, |i| format!("total += n{i};\n"));
    let source = format!(
        "fn main() {{ {locals} for (turn of 0..5) {{ {steps} }} let total : i64 = 0; {sums} println(total); }}"
    );
    check(&source, (0..count).map(|i| i + 10 - i % 5).sum::<i64>());
}

#[test]
fn a_match_has_dense_sparse_and_negative_cases() {
    let case = |i: i64| if i % 100 < 90 { i - 250 } else { (i - 250) * 1000 + 7 };
    let arms = each(500, |i| format!("{} => {i},\n", case(i)));
    let probes = each(500, |i| format!("{}, ", case(i)));
    let source = format!(
        "fn find(n : i32) : i32 {{ return match n {{ {arms} _ => -1 }}; }}
        fn main() {{ for (n of [{probes} 250, -251]) {{ print(\"${{find(n)}} \"); }} }}"
    );
    check(&source, each(500, |i| format!("{i} ")) + "-1 -1");
}

#[test]
fn a_long_block_keeps_its_strings_objects_and_defers_for_as_long_as_it_should() {
    let count = 100;
    let steps = each(count, |i| {
        let between = match i % 4 {
            0 => format!("let last{i} = new Last(s{i});"),
            1 => "defer print(\"d\");".into(),
            2 => format!("let long{i} = s{i} + \"!\";"),
            _ => format!("let short{i} : string | null = s{i};"),
        };
        format!(
            "let s{i} = \"${{total * 0 + {i}}}\"; {between} await Async::sleep(0); total += s{i}.length;\n"
        )
    });
    let source = format!(
        "class Last {{ s : string; constructor(s : string) {{ self.s = s; }} drop() {{ print(self.s); }} }}
        fn main() {{ let total = 0; {steps} print(long2 + total + \" \"); }}"
    );
    check(&source, "2!190 ".to_owned() + &each(count / 4, |i| format!("d{}", count - 4 - 4 * i)));
}

#[test]
fn a_beans_defer_in_a_long_block_still_runs_last() {
    let steps = each(300, |i| format!("total += {i}\n"));
    let source = format!(
        "import std.io
        fn main() {{
            let word: string = \"bye\"
            defer io.println(word)
            var total: int = 0
            {steps} io.println(total)
        }}"
    );
    let output = crate::run_as("generated.b", &source, "--jit=off");
    assert_eq!(String::from_utf8_lossy(&output.stdout), "44850\nbye\n");
}

#[test]
fn a_function_that_keeps_too_much_across_its_waits_is_refused() {
    let count = 4600;
    let steps = each(count, |i| format!("let n{i} = nanoTime(); await Async::sleep(0);\n"));
    let uses = each(count, |i| format!("total += n{i};\n"));
    let source = format!("fn main() {{ let total : i64 = 0; {steps} {uses} println(total); }}");
    let output = crate::run(&source, "--jit=off");
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("E0900"));
}
