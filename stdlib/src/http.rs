//! HTTP and HTTPS requests, each a job for the offload pool.

use std::io::{self, ErrorKind};
use std::net::IpAddr;
use std::sync::{Arc, LazyLock, Mutex};
use std::time::{Duration, Instant};

use hotframe_runtime::clock::nanos_from_millis;
use hotframe_runtime::heap::{NewResource, Resource, Str, Text};
use hotframe_runtime::native::Native;
use hotframe_runtime::sync::lock;
use hotframe_runtime::{Context, natives};
use ureq::http::{self, Uri};
use ureq::tls::{Certificate, TlsConfig};
use ureq::{Agent, AsSendBody};

use crate::failure::invalid;
use crate::job::Job;
use crate::limits::{HTTP_IDLE_CONNECTIONS, HTTP_SILENCE, MAX_WHOLE_BYTES};

pub fn natives() -> Vec<Native> {
    natives![
        http_request,
        http_add_header,
        http_set_timeout,
        http_exchange,
        http_status,
        http_header,
        http_take_body,
    ]
    .into()
}

/// Made by the first request, on its worker.
static AGENT: LazyLock<Agent> = LazyLock::new(|| {
    // This reads `SSL_CERT_FILE` and `SSL_CERT_DIR` where they are set. A root that cannot be read
    // is not trusted.
    let roots = rustls_native_certs::load_native_certs().certs;
    #[allow(deprecated, reason = "the other provider is a large C library with start-up code")]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let tls = TlsConfig::builder()
        .root_certs(roots.iter().map(|root| Certificate::from_der(root).to_owned()).into())
        .unversioned_rustls_crypto_provider(provider);
    Agent::config_builder()
        .tls_config(tls.build())
        .http_status_as_error(false)
        .user_agent(concat!("hotframe/", env!("CARGO_PKG_VERSION")))
        .max_idle_connections(HTTP_IDLE_CONNECTIONS)
        .max_idle_connections_per_host(HTTP_IDLE_CONNECTIONS)
        .build()
        .new_agent()
});

struct Draft(Mutex<Request>);

impl Resource for Draft {}

#[derive(Clone)]
struct Request {
    url: Vec<u8>,
    headers: Vec<(Vec<u8>, Vec<u8>)>,
    timeout: Option<Duration>,
}

type Response = http::Response<Mutex<Vec<u8>>>;

impl Request {
    fn send(
        self,
        method: http::Method,
        body: impl AsSendBody,
        made: Instant,
    ) -> io::Result<Response> {
        let mut request = http::Request::builder().method(method).uri(self.url);
        for (name, value) in self.headers {
            request = request.header(name, value);
        }
        // Refuses a line break, or any other byte that could end a header or the URL early.
        let request = request.body(body).map_err(|error| invalid(error.to_string()))?;

        let is_local = is_loopback(request.uri());
        let silence = self.timeout.is_none().then_some(HTTP_SILENCE);
        let mut config = AGENT
            .configure_request(request)
            .timeout_global(self.timeout.map(|timeout| timeout.saturating_sub(made.elapsed())))
            .timeout_connect(silence)
            .timeout_per_read(silence)
            .timeout_per_write(silence);
        if is_local {
            config = config.proxy(None);
        }
        let (head, body) = AGENT.run(config.build()).map_err(cause)?.into_parts();
        let body = body.into_with_config().limit(MAX_WHOLE_BYTES as u64).read_to_vec();
        Ok(Response::from_parts(head, body.map_err(cause)?.into()))
    }
}

/// A proxy cannot reach this machine's own servers.
fn is_loopback(url: &Uri) -> bool {
    let host = url.host().unwrap_or_default().trim_matches(['[', ']']);
    host == "localhost" || host.parse().is_ok_and(|address: IpAddr| address.is_loopback())
}

fn cause(error: ureq::Error) -> io::Error {
    match error {
        ureq::Error::Timeout(_) => ErrorKind::TimedOut.into(),
        other => other.into_io(),
    }
}

fn http_request(_: &Context, url: Str) -> NewResource<Draft> {
    NewResource(Draft(Mutex::new(Request { url: url.to_vec(), headers: vec![], timeout: None })))
}

fn http_add_header(_: &Context, draft: &Draft, name: Str, value: Str) {
    lock(&draft.0).headers.push((name.to_vec(), value.to_vec()));
}

fn http_set_timeout(_: &Context, draft: &Draft, millis: i64) {
    lock(&draft.0).timeout = Some(Duration::from_nanos(nanos_from_millis(millis)));
}

/// A job that sends the request and reads the whole response. Its timeout counts from now.
fn http_exchange(_: &Context, draft: &Draft, method: Str, body: Str) -> NewResource<Job> {
    let (request, made) = (lock(&draft.0).clone(), Instant::now());
    let (method, body) = (http::Method::from_bytes(&method), body.to_vec());
    Job::new(move || match method.map_err(io::Error::other)? {
        method @ (http::Method::GET | http::Method::DELETE) => request.send(method, (), made),
        method => request.send(method, body, made),
    })
}

fn http_status(_: &Context, exchange: &Job) -> i32 {
    exchange.result::<Response>().map_or(0, |response| response.status().as_u16().into())
}

/// The values of a header, whatever the case of its name, joined by commas.
fn http_header(cx: &Context, exchange: &Job, name: Str) -> Text {
    let name = str::from_utf8(&name).unwrap_or_default();
    let values =
        exchange.result::<Response>().into_iter().flat_map(|it| it.headers().get_all(name));
    Text::new(cx, &values.map(|value| value.as_bytes()).collect::<Vec<_>>().join(&b", "[..]))
}

fn http_take_body(cx: &Context, exchange: &Job) -> Text {
    let body = exchange.result::<Response>().map(|it| std::mem::take(&mut *lock(it.body())));
    Text::new(cx, &body.unwrap_or_default())
}
