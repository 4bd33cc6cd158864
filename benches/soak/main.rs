//! Loads the example HTTP server with clients that behave, stall, reset and send rubbish. It fails
//! if a good request does, or if the server's memory or descriptors grow.
//!
//! ```text
//! cargo bench --bench soak -- SECONDS
//! ```

mod clients;
#[path = "../server/mod.rs"]
mod server;

use std::collections::VecDeque;
use std::thread;
use std::time::{Duration, Instant};

use fastrand::Rng;

use server::{Outcome, Server};

const DEFAULT_SECONDS: u32 = 600;
/// The server drops a stalled client after a minute, so the load is steady only from then on.
const STALL: Duration = Duration::from_secs(65);
/// How far the last quarter's medians may be above the second's.
const TOLERATED_PERCENT: usize = 10;

#[derive(Clone, Copy)]
struct Usage {
    kilobytes: usize,
    descriptors: usize,
}

fn main() -> Outcome<()> {
    let argument = std::env::args().skip(1).find(|argument| argument != "--bench");
    let seconds = argument.map_or(Ok(DEFAULT_SECONDS), |seconds| seconds.parse())?;
    let server = &Server::start()?;
    clients::behave(server, &mut Rng::with_seed(0))?;
    let before = idle_usage(server)?;

    let samples = load(server, seconds)?;
    let quarters: Vec<_> = samples.chunks(samples.len().div_ceil(4).max(1)).map(median).collect();
    let after = idle_usage(server)?;
    let show = |when: &str, Usage { kilobytes, descriptors }| {
        println!("{when:10} {:5.1} MB, {descriptors:4} descriptors", kilobytes as f64 / 1000.0);
    };
    show("before", before);
    quarters.iter().zip(1..).for_each(|(&it, number)| show(&format!("quarter {number}"), it));
    show("after", after);

    if after.descriptors != before.descriptors {
        return Err("descriptors were left open".into());
    }
    let grew = |early: usize, late: usize| late > early + early * TOLERATED_PERCENT / 100;
    match quarters[..] {
        [_, early, _, late] if u64::from(seconds) >= 4 * STALL.as_secs() => {
            if grew(early.kilobytes, late.kilobytes) || grew(early.descriptors, late.descriptors) {
                return Err("the server grew under a steady load".into());
            }
        }
        _ => println!("this was too short to judge growth"),
    }
    Ok(())
}

/// Gives the server's usage at each second.
fn load(server: &Server, seconds: u32) -> Outcome<Vec<Usage>> {
    let (mut stalled, mut samples) = (VecDeque::new(), Vec::new());
    let stall = |server: &Server, rng: &mut Rng| {
        stalled.push_back((clients::stall(server, rng)?, Instant::now()));
        while let Some((stream, _)) = stalled.pop_front_if(|(_, since)| since.elapsed() > STALL) {
            clients::expect_hang_up(stream)?;
        }
        Ok(())
    };
    let sample = |server: &Server, _: &mut Rng| usage(server).map(|it| samples.push(it));
    let [good, also_good, stalls, resets, rubbish, _] = thread::scope(|scope| {
        [
            scope.spawn(|| repeat(server, seconds, 60, clients::behave)),
            scope.spawn(|| repeat(server, seconds, 40, clients::behave)),
            scope.spawn(|| repeat(server, seconds, 10, stall)),
            scope.spawn(|| repeat(server, seconds, 200, clients::reset)),
            scope.spawn(|| repeat(server, seconds, 100, clients::send_rubbish)),
            scope.spawn(|| repeat(server, seconds, 1, sample)),
        ]
        .map(|thread| thread.join().expect("no client panics"))
    });
    let requests = (good? + also_good?) as usize * clients::REQUESTS_PER_VISIT;
    println!("{} clients stalled, {} reset and {} sent rubbish", stalls?, resets?, rubbish?);
    println!("{requests} good requests were answered, and none failed");
    Ok(samples)
}

/// Visits at a steady rate, until the time is up or a visit fails. Gives the number of visits.
fn repeat(
    server: &Server,
    seconds: u32,
    per_second: u32,
    mut visit: impl FnMut(&Server, &mut Rng) -> Outcome<()>,
) -> Outcome<u32> {
    let (start, mut rng, mut visits) = (Instant::now(), Rng::with_seed(per_second.into()), 0);
    while start.elapsed().as_secs() < seconds.into() {
        visit(server, &mut rng).inspect_err(|it| eprintln!("at {:.1?}: {it}", start.elapsed()))?;
        visits += 1;
        thread::sleep(
            (Duration::from_secs(visits.into()) / per_second).saturating_sub(start.elapsed()),
        );
    }
    Ok(visits)
}

fn usage(server: &Server) -> Outcome<Usage> {
    let descriptors = std::fs::read_dir(format!("/proc/{}/fd", server.child.id()))?.count();
    Ok(Usage { kilobytes: server.kilobytes("VmRSS")?, descriptors })
}

/// Gives the server a moment to see that its clients have gone.
fn idle_usage(server: &Server) -> Outcome<Usage> {
    thread::sleep(Duration::from_secs(1));
    usage(server)
}

fn median(samples: &[Usage]) -> Usage {
    let of = |field: fn(&Usage) -> usize| {
        *samples.iter().map(field).collect::<Vec<_>>().select_nth_unstable(samples.len() / 2).1
    };
    Usage { kilobytes: of(|it| it.kilobytes), descriptors: of(|it| it.descriptors) }
}
