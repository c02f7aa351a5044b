use std::io::{Read, Write};
use std::net::{Shutdown, TcpStream};

use serde_json::json;

use crate::sandbox::{Background, Sandbox};

fn start(sandbox: &Sandbox) -> (Background, String) {
    let listener = sandbox.spawn("listen --port 0");
    listener.await_text("\n", 1);
    let address = listener.log().split([' ', ';']).nth(2).unwrap().to_string();
    assert!(address.starts_with("127.0.0.1:"));
    (listener, address)
}

/// Returns the status code.
fn send(address: &str, request: &str) -> String {
    let mut stream = TcpStream::connect(address).unwrap();
    stream.write_all(request.as_bytes()).and_then(|()| stream.shutdown(Shutdown::Write)).unwrap();
    let mut status_line = [0; 12];
    stream.read_exact(&mut status_line).unwrap();
    String::from_utf8_lossy(&status_line[9..]).into()
}

fn post(address: &str, origin: &str, body: &str) -> String {
    send(
        address,
        &format!(
            "POST / HTTP/1.1\r\nOrigin: {origin}\r\nContent-Length: {}\r\n\r\n{body}",
            body.len()
        ),
    )
}

#[test]
fn a_click_makes_a_problem_and_a_second_adds_only_new_cases() {
    let sandbox = Sandbox::workspace();
    let (mut listener, address) = start(&sandbox);
    let mut payload = json!({
        "name": "\"A/B\"\n", "url": "https://www.acmicpc.net/problem/7", "timeLimit": 1500, "memoryLimit": 128,
        "tests": [{"input": "1\n", "output": ""}], "input": {"type": "file", "fileName": "in.txt"},
    });
    assert_eq!(post(&address, "chrome-extension://abc", &payload.to_string()), "200");
    listener.await_text("boj-7: 1 case added", 1);
    assert!(listener.log().contains("uses files for input and output (in.txt)"));
    sandbox.run("list").stdout(predicates::str::is_match("boj-7 +1 +1.5s +128MiB").unwrap());
    assert_eq!(sandbox.verdicts("judge boj-7", 1), "WA");

    sandbox.write("crates/solvers/boj-7/src/main.rs", "// mine");
    payload["tests"] = json!([{"input": "1\n", "output": ""}, {"input": "2\n", "output": "2\n"}]);
    post(&address, "moz-extension://abc", &payload.to_string());
    listener.await_text("boj-7: 1 case added, 1 skipped", 1);
    assert_eq!(sandbox.read("crates/solvers/boj-7/src/main.rs"), "// mine");
    assert_eq!(listener.interrupt(), Some(130));
}

#[test]
fn bad_requests_are_turned_away_and_it_goes_on() {
    let sandbox = Sandbox::workspace();
    let (listener, address) = start(&sandbox);
    let titled = |page: &str| {
        json!({"name": "Guess", "url": format!("https://judge.example/{page}"), "interactive": true, "tests": []}).to_string()
    };
    let _silent = TcpStream::connect(&address).unwrap();
    assert_eq!(post(&address, "https://page.example", &titled("0")), "403");
    assert_eq!(post(&address, "null", &titled("0")), "403");
    assert_eq!(post(&address, "chrome-extension://abc", "{\"name\": 1}"), "400");
    assert_eq!(send(&address, "\0garbage"), "400");
    assert_eq!(send(&address, "POST / HTTP/1.1\r\nContent-Length: 99999999999\r\n\r\n"), "413");
    sandbox.refuses(&format!("listen --port {}", &address[10..]), "cannot listen on port");

    for (page, times) in ["1", "2", "1"].into_iter().zip(1..) {
        post(&address, "chrome-extension://abc", &titled(page));
        listener.await_text("0 cases added", times);
    }
    assert_eq!(
        sandbox.files("cases"),
        ["example-guess/problem.toml", "example-guess-2/problem.toml"]
    );
    assert!(listener.log().contains("is interactive") && listener.log().contains("has no samples"));
}

#[test]
fn it_answers_on_both_loopbacks_and_warns_of_a_no_break_space() {
    let sandbox = Sandbox::workspace();
    let (listener, address) = start(&sandbox);
    let has_ipv6 = std::net::TcpListener::bind("[::1]:0").is_ok();
    let address = if has_ipv6 { address.replace("127.0.0.1", "[::1]") } else { address };
    let payload = json!({"name": "Sum", "tests": [{"input": "1\u{a0}2\n", "output": "3\n"}]});
    assert_eq!(post(&address, "chrome-extension://abc", &payload.to_string()), "200");
    listener.await_text("has a no-break space", 1);
}
