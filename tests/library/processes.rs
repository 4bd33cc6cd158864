//! Child processes.

use crate::program::Program;

/// Not a program test, since under valgrind a child cannot tell its parent that `exec` failed.
#[test]
fn a_missing_program_is_named() {
    let program = Program::new(
        r#"
        use std::sys::process::ProcessBuilder;

        fn main() {
            try { new ProcessBuilder("no-such-program").start(); } catch e : IOException { println(e.message); }
        }"#,
    );
    program.prints(&[], "cannot start no-such-program: No such file or directory\n");
}

#[test]
fn children_are_reaped_and_get_default_signal_handling() {
    let program = Program::new(
        r#"
        use std::sys::process::ProcessBuilder;

        fn shell(script : string) : ProcessBuilder {
            return new ProcessBuilder("sh").addArg("-c").addArg(script).captureOutput();
        }

        fn main() ! IOException {
            println(shell("kill -PIPE \$\$").start().waitFor());
            println(shell("kill -TERM \$\$").start().waitFor());
            // Nothing waits for this child. A zombie would take the signal for ever.
            let pid = shell("echo \$\$").start().output().trim();
            while (shell("kill -0 ${pid} 2>&1").start().waitFor() == 0) {}
            println("reaped");
        }"#,
    );
    program.prints(&[], "141\n143\nreaped\n");
}
