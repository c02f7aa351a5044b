//! Taking the extension's requests. It waits only 500 ms, so each is answered before any work.

use std::io::{BufRead, BufReader, ErrorKind, Read, Write};
use std::net::{Ipv4Addr, Ipv6Addr, TcpListener, TcpStream};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};

use crate::formats::companion::Payload;
use crate::model::units::{self, MIB};

/// The extension posts to each of these.
const PORTS: [u16; 7] = [1327, 4244, 6174, 10042, 10043, 10045, 27121];
const EXTENSION_SCHEMES: [&str; 3] =
    ["chrome-extension://", "moz-extension://", "safari-web-extension://"];
const LARGEST_HEAD: u64 = 16 << 10;
const LARGEST_BODY: u64 = 16 * MIB;
const MOST_CONNECTIONS: usize = 64;
const SILENCE: Duration = Duration::from_secs(5);

/// An HTTP status, and the reason for the user.
type Refusal = (&'static str, String);

/// On 127.0.0.1, and on ::1 where the machine has it: a browser may take either for `localhost`.
pub fn bind(port: Option<u16>) -> Result<Vec<TcpListener>> {
    let on_loopback = |port| {
        let first = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        match TcpListener::bind((Ipv6Addr::LOCALHOST, first.local_addr()?.port())) {
            Err(error) if error.kind() == ErrorKind::AddrInUse => Err(error),
            second => Ok([first].into_iter().chain(second).collect()),
        }
    };
    match port {
        Some(port) => on_loopback(port).with_context(|| format!("cannot listen on port {port}; stop what uses it, or leave out --port")),
        None => PORTS.into_iter().find_map(|port| on_loopback(port).ok()).with_context(|| {
            format!("the extension's ports {PORTS:?} are all in use; free one, or add another in its settings and give --port")
        }),
    }
}

/// Yields each problem received, or why a request was ignored.
pub fn serve(listeners: Vec<TcpListener>) -> mpsc::Receiver<Result<Payload, String>> {
    let (sender, receiver) = mpsc::channel();
    // Each connection holds a clone, so the count of them is the count of connections.
    let sender = Arc::new(sender);
    for listener in listeners {
        let sender = sender.clone();
        thread::spawn(move || {
            for mut stream in listener
                .incoming()
                .flatten()
                .filter(|_| Arc::strong_count(&sender) <= MOST_CONNECTIONS)
            {
                let sender = sender.clone();
                thread::spawn(move || {
                    let received = receive(&stream);
                    let status = received.as_ref().map_or_else(|(status, _)| *status, |_| "200 OK");
                    let _ = write!(
                        stream,
                        "HTTP/1.1 {status}\r\nContent-Length: 0\r\nConnection: close\r\n\r\n"
                    );
                    match received {
                        Ok(payloads) => {
                            payloads.into_iter().for_each(|payload| drop(sender.send(Ok(payload))))
                        }
                        Err((_, reason)) => drop(sender.send(Err(reason))),
                    }
                });
            }
        });
    }
    receiver
}

fn receive(mut stream: &TcpStream) -> Result<Vec<Payload>, Refusal> {
    fn malformed(why: impl std::fmt::Display) -> Refusal {
        ("400 Bad Request", format!("it is malformed: {why}"))
    }
    stream.set_read_timeout(Some(SILENCE)).map_err(malformed)?;
    let mut reader = BufReader::new(stream.take(LARGEST_HEAD));
    let mut head = Vec::new();
    while reader.read_until(b'\n', &mut head).map_err(malformed)? > "\r\n".len() {}
    // Browsers open spare connections, and close them unused.
    if head.is_empty() {
        return Ok(Vec::new());
    }
    let mut headers = [httparse::EMPTY_HEADER; 64];
    let mut request = httparse::Request::new(&mut headers);
    if request.parse(&head).map_err(malformed)?.is_partial() {
        return Err(malformed("its head does not end"));
    }
    let header = |name: &str| {
        request
            .headers
            .iter()
            .find(|header| header.name.eq_ignore_ascii_case(name))
            .map(|header| String::from_utf8_lossy(header.value))
    };

    // A browser names the origin of every POST that a page makes.
    if let Some(origin) = header("Origin")
        .filter(|origin| !EXTENSION_SCHEMES.iter().any(|scheme| origin.starts_with(scheme)))
    {
        return Err((
            "403 Forbidden",
            format!("it came from the web page {origin}, not from an extension"),
        ));
    }
    if request.method != Some("POST") {
        return Err(("405 Method Not Allowed", "it is not a POST".into()));
    }
    let length: u64 = header("Content-Length")
        .and_then(|length| length.parse().ok())
        .ok_or_else(|| malformed("it has no Content-Length"))?;
    if length > LARGEST_BODY {
        return Err((
            "413 Content Too Large",
            format!("it is larger than {}", units::size_limit(LARGEST_BODY)),
        ));
    }
    if header("Expect").is_some() {
        stream.write_all(b"HTTP/1.1 100 Continue\r\n\r\n").map_err(malformed)?;
    }
    reader.get_mut().set_limit(length);
    let mut body = Vec::new();
    reader.take(length).read_to_end(&mut body).map_err(malformed)?;
    match body.trim_ascii_start().first() {
        Some(b'[') => serde_json::from_slice(&body).map_err(malformed),
        _ => Ok(vec![serde_json::from_slice(&body).map_err(malformed)?]),
    }
}
