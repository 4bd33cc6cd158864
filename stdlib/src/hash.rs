//! Hashes for maps and sets. They are seeded anew in each process, so that keys from outside cannot
//! be picked beforehand to collide.

use std::hash::BuildHasher;
use std::sync::LazyLock;

use foldhash::quality::RandomState;
use hotframe_runtime::heap::Str;
use hotframe_runtime::native::Native;
use hotframe_runtime::{Context, natives};

pub fn natives() -> Vec<Native> {
    natives![string_hash, word_hash].into()
}

static HASHER: LazyLock<RandomState> = LazyLock::new(RandomState::default);

fn string_hash(_: &Context, text: Str) -> i64 {
    HASHER.hash_one(text.bytes()) as i64
}

fn word_hash(_: &Context, word: i64) -> i64 {
    HASHER.hash_one(word) as i64
}
