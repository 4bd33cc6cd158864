//! The HTTP client, against servers on loopback.

use crate::program::{Program, output};
use crate::servers;

/// Runs `statements` with the server's URL as `url`.
fn client(statements: &str) -> Program {
    Program::new(&format!(
        r#"
        use std::net::HttpClient;
        use std::sys::process::argAt;

        fn show(e : IOException, url : string) {{ println(e.message.replace(url, "URL")); }}

        fn main() ! Exception {{
            let url = argAt(1);
            {statements}
        }}"#
    ))
}

#[test]
fn each_verb_carries_its_headers_and_body() {
    let program = client(
        r#"
        println(await HttpClient::getAsync(url));
        println(await HttpClient::postAsync(url, "é"));
        println(HttpClient::request(url).header("X-Note", "n").put("p").body());
        println(HttpClient::request(url).timeoutMillis(60000).post("").body());
        println(HttpClient::request(url).delete().body());
        println(new HttpClient().post(url, "q").body());
        let moved = new HttpClient().get(url + "/moved");
        println("${moved.status()} [${moved.header("x-TWICE")}] [${moved.header("no such")}]");
        println(new HttpClient().get(url + "/missing").status());"#,
    );
    let expected = "GET||\nPOST||é\nPUT|n|p\nPOST||\nDELETE||\nPOST||q\n200 [a, b] []\n404\n";
    program.prints(&[&servers::http()], expected);
}

#[test]
fn failures_name_their_cause_and_url() {
    let program = client(
        r#"
        try { await HttpClient::getAsync(url + "/missing"); } catch e : IOException { show(e, url); }
        try { await HttpClient::getAsync(argAt(2)); } catch e : IOException { show(e, argAt(2)); }
        for (path of ["/silent", "/stalled"]) {
            try { HttpClient::request(url + path).timeoutMillis(50).get(); } catch e : IOException { show(e, url); }
        }
        for (bad of [url + "/cut", "http://no..host/", "", "no scheme", "ftp://127.0.0.1/", "http:///"]) {
            try { await HttpClient::getAsync(bad); } catch e : IOException {
                print(e.message.startsWith("cannot GET ${bad}: ") ? "." : e.message);
            }
        }"#,
    );
    let (refusing, _port) = servers::refusing();
    let expected = "cannot GET URL/missing: the server answered with status 404\n\
        cannot GET URL: Connection refused\n\
        cannot GET URL/silent: timed out\n\
        cannot GET URL/stalled: timed out\n\
        ......";
    for mut command in program.commands() {
        let command = command.args([&servers::http(), &refusing]).env("NO_PROXY", "*");
        assert_eq!(output(command), expected);
    }
}

#[test]
fn text_cannot_add_a_header() {
    let program = client(
        r#"
        let requests = [
            HttpClient::request(url).header("X-A", "a\r\nx-note: injected"),
            HttpClient::request(url).header("x-note: injected\r\nX-A", "a"),
            HttpClient::request(url + "/ HTTP/1.1\r\nx-note: injected\r\nX-A: "),
        ];
        for (request of requests) {
            try { println(request.get().body()); } catch e : IOException { println("refused"); }
        }"#,
    );
    program.prints(&[&servers::http()], &"refused\n".repeat(3));
}

#[test]
fn more_exchanges_overlap_than_the_pool_starts_with() {
    let count = servers::TOGETHER;
    let program = client(&format!(
        r#"
        let bodies : Future<string>[{count}];
        for (i of 0..{count}) {{ bodies[i] = HttpClient::getAsync(url + "/together"); }}
        for (body of await all bodies) {{ println(body); }}"#
    ));
    program.prints(&[&servers::http()], &"GET||\n".repeat(count));
}

#[test]
fn loopback_is_reached_without_the_proxy() {
    let program = client("println(await HttpClient::getAsync(url));");
    let (proxy, _port) = servers::refusing();
    let mut command = program.commands().next().unwrap();
    command.env("ALL_PROXY", proxy).env_remove("NO_PROXY").env_remove("no_proxy");
    assert_eq!(output(command.arg(servers::http())), "GET||\n");
}

#[test]
fn certificates_are_verified() {
    let program = client(
        "try { println(await HttpClient::getAsync(url)); } catch e : IOException { show(e, url); }",
    );
    let (right_url, right) = servers::https("127.0.0.1");
    let (misnamed_url, misnamed) = servers::https("elsewhere.test");
    program.add_file("right.pem", right);
    program.add_file("misnamed.pem", misnamed);

    let refusal = "cannot GET URL: invalid peer certificate: ";
    let cases = [
        (&right_url, Some("right.pem"), "GET||\n".to_owned()),
        (&right_url, None, format!("{refusal}UnknownIssuer")),
        (&right_url, Some("absent.pem"), format!("{refusal}UnknownIssuer")),
        (&misnamed_url, Some("misnamed.pem"), format!("{refusal}certificate not valid for name")),
    ];
    for (url, roots, expected) in cases {
        for mut command in program.commands() {
            command.env_remove("SSL_CERT_FILE").envs(roots.map(|roots| ("SSL_CERT_FILE", roots)));
            let printed = output(command.arg(url));
            assert!(printed.starts_with(&expected), "{roots:?}: {printed}");
        }
    }
}
