pub fn monotonic_nanos() -> int { return native.monotonic_nanos() }
pub fn monotonic_millis() -> int { return monotonic_nanos() / 1_000_000 }
pub fn wall_nanos() -> int { return native.wall_nanos() }
pub fn wall_millis() -> int { return wall_nanos() / 1_000_000 }

pub fn sleep_nanos(nanos: int) { native.block_for(nanos) }

// The product saturates.
pub fn sleep_millis(millis: int) { sleep_nanos((millis as float * 1e6) as int) }

pub async fn after(millis: int) { native.sleep(millis, true) }
