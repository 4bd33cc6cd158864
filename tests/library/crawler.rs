//! The crawler example, against a small site on loopback.

use std::io::{self, BufReader, Write};
use std::net::TcpStream;
use std::process::Command;
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use crate::program::Program;
use crate::servers::{read_head, serve};

const HOME: &str = r#"<!-- <a href="/hidden"> --><script>"<a href='/hidden'>"</script>
    <A class=x HREF = 'docs/a#top'>é</A> <a href=/flaky>. <a href="/missing"> <a href="/logo">
    <a href="mailto:ann@example.invalid"> <a href="http://127.0.0.1:0/elsewhere"> <a href="/cut"#;

#[derive(Default)]
struct Log {
    paths: Vec<String>,
    in_flight: usize,
    most_in_flight: usize,
}

struct Site {
    url: String,
    log: Arc<Mutex<Log>>,
}

impl Site {
    fn start() -> Self {
        let log = Arc::<Mutex<Log>>::default();
        let servers_log = log.clone();
        let address = serve(move |stream| answer(&stream, &servers_log));
        Self { url: format!("http://{address}"), log }
    }

    /// The crawler's exit status and output.
    fn crawl(&self, mut command: Command, options: &str, path: &str) -> (i32, String) {
        let done = command.args(options.split(' ')).arg(self.url.clone() + path).output().unwrap();
        assert!(done.stderr.is_empty(), "{done:?}");
        (done.status.code().unwrap(), String::from_utf8(done.stdout).unwrap())
    }

    fn requests_for(&self, path: &str) -> usize {
        self.log.lock().unwrap().paths.iter().filter(|other| *other == path).count()
    }
}

fn answer(mut stream: &TcpStream, log: &Mutex<Log>) -> io::Result<()> {
    let head = read_head(BufReader::new(stream));
    let Some(path) = head.first().and_then(|line| line.split(' ').nth(1)) else { return Ok(()) };
    let tries = {
        let mut log = log.lock().unwrap();
        log.paths.push(path.into());
        log.in_flight += 1;
        log.most_in_flight = log.most_in_flight.max(log.in_flight);
        log.paths.iter().filter(|other| *other == path).count()
    };
    let (status, body) = match path {
        "/" => (200, HOME.into()),
        "/docs/a" => (200, r#"<a href="b?x=1&amp;y=2"><a href=".."><a href="../down">"#.into()),
        "/wide" => (200, (0..12).map(|n| format!("<a href=/wide/{n}>")).collect()),
        "/flaky" if tries < 3 => (503, String::new()),
        "/down" => (500, String::new()),
        "/missing" => (404, String::new()),
        "/silent" => return io::copy(&mut stream, &mut io::sink()).map(drop),
        _ => (200, String::new()),
    };
    thread::sleep(Duration::from_millis(10));
    log.lock().unwrap().in_flight -= 1;
    let kind = if path == "/logo" { "image/png" } else { "text/html" };
    let head =
        format!("Connection: close\r\nContent-Type: {kind}\r\nContent-Length: {}", body.len());
    stream.write_all(format!("HTTP/1.1 {status} X\r\n{head}\r\n\r\n{body}").as_bytes())
}

fn in_every_mode(test: impl Fn(Site, Command)) {
    let program = Program::example("crawler/src/main.axle");
    program.commands().for_each(|command| test(Site::start(), command));
}

#[test]
fn it_visits_each_page_once_and_retries_what_may_pass() {
    let expected = "/: ok
/docs/a: ok
/docs/b?x=1&y=2: ok
/down: status 500, linked from /docs/a
/flaky: ok
/logo: ok, not HTML
/missing: status 404, linked from /
7 pages, 2 broken, 0 unfinished
";
    in_every_mode(|site, command| {
        assert_eq!(site.crawl(command, "--timeout 50000", ""), (1, expected.into()));
        let requests = ["/", "/missing", "/flaky", "/down"].map(|path| site.requests_for(path));
        assert_eq!(requests, [1, 1, 3, 3]);
    });
}

#[test]
fn it_keeps_to_its_limits() {
    in_every_mode(|site, command| {
        let (status, report) = site.crawl(command, "--timeout 50000 --jobs 3 --pages 10", "/wide");
        assert!(status == 0 && report.ends_with("10 pages, 0 broken, 0 unfinished\n"), "{report}");
        assert!(site.log.lock().unwrap().most_in_flight <= 3);
    });
}

#[test]
fn a_silent_page_fails_at_its_timeout() {
    in_every_mode(|site, command| {
        let (status, report) = site.crawl(command, "--timeout 50 --attempts 2", "/silent");
        assert!(status == 1 && report.ends_with("1 pages, 1 broken, 0 unfinished\n"), "{report}");
    });
}

#[test]
fn the_crawl_stops_at_its_deadline() {
    let expected = "stopped after 50 ms\n/silent: unfinished\n1 pages, 0 broken, 1 unfinished\n";
    in_every_mode(|site, command| {
        let outcome = site.crawl(command, "--timeout 50000 --deadline 50", "/silent");
        assert_eq!(outcome, (1, expected.into()));
    });
}
