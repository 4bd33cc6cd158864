//! Observing a program does not change its output.

use crate::scratch::{Scratch, TIERS};

/// Returns the output that `run`, `trace` and `profile` agree on in every tier.
#[track_caller]
fn get_common_output(program: &str) -> String {
    let scratch = Scratch::of(program);
    let get_output = |command: &str, tier: &str| {
        scratch.succeed(&format!("{command} {tier} --virtual-time main.axle")).out
    };
    let expected = get_output("run", TIERS[0]);
    for command in ["run", "trace -o t.jsonl", "profile"] {
        for tier in TIERS {
            assert_eq!(get_output(command, tier), expected, "{command} {tier}");
        }
    }
    expected
}

#[test]
fn a_deferred_cancellation_is_delivered_at_the_same_wait() {
    let expected = "cleaned\nlogged\n1\ntimeout\ncleaned\nlogged\n1000\ntimeout\n";
    assert_eq!(get_common_output("deferred_cancellation.axle"), expected);
}

#[test]
fn timers_fire_after_the_same_number_of_yields() {
    assert!(get_common_output("busy_virtual_time.axle").ends_with(" in 3000100 ns\n"));
}
