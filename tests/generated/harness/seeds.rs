//! The seed loop. `RANDOM_SEED` is the first seed. It ends after `RANDOM_COUNT` seeds,
//! `RANDOM_SECONDS` seconds or `RANDOM_MAX_FAILURES` failures.

use std::path::Path;
use std::time::Instant;

use super::get_setting;

const DEFAULT_MAX_FAILURES: usize = 10;

/// Calls `check_seed` with each seed and an empty directory, which is kept as `name-SEED` if the
/// check fails.
pub fn try_seeds(
    name: &str,
    default_count: usize,
    check_seed: impl Fn(u64, &Path) -> Result<(), String>,
) {
    let (seconds, started) = (get_setting("RANDOM_SECONDS"), Instant::now());
    let count =
        get_setting("RANDOM_COUNT").unwrap_or(seconds.map_or(default_count, |_| usize::MAX));
    let max_failures = get_setting("RANDOM_MAX_FAILURES").unwrap_or(DEFAULT_MAX_FAILURES);
    let output_directory = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let (mut program_count, mut failed_seeds) = (0, Vec::new());
    for seed in (get_setting("RANDOM_SEED").unwrap_or(0)..).take(count) {
        let directory = tempfile::tempdir_in(output_directory).unwrap();
        if let Err(failure) = check_seed(seed, directory.path()) {
            let kept_path = output_directory.join(format!("{name}-{seed}"));
            _ = std::fs::remove_dir_all(&kept_path);
            std::fs::rename(directory.keep(), &kept_path).unwrap();
            println!("seed {seed}, kept in {}: {failure}", kept_path.display());
            failed_seeds.push(seed);
        }
        program_count += 1;
        let is_expired = seconds.is_some_and(|seconds: u64| started.elapsed().as_secs() >= seconds);
        if is_expired || failed_seeds.len() == max_failures {
            break;
        }
    }
    println!("{name}: tried {program_count} programs in {:.1?}", started.elapsed());
    assert!(failed_seeds.is_empty(), "these seeds fail: {failed_seeds:?}");
}
