//! What the harness and a monitor say to each other, once for every run.
//!
//! A message is a mark, a length, and that many bytes of numbers and strings. Both ends are the
//! same executable. JSON here shows in the cost of judging a tiny case.

use std::ffi::OsString;
use std::io::{self, IoSlice, IoSliceMut, Write};
use std::mem::MaybeUninit;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::os::unix::ffi::OsStringExt;
use std::os::unix::net::UnixStream;
use std::time::Duration;

use rustix::io::{FdFlags, fcntl_setfd, retry_on_intr};
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags, recvmsg, sendmsg,
};

use crate::model::{Exit, Limit, Limits, Run, Usage};
use crate::sys::process::command::Command;
use crate::sys::process::mishap::Mishap;

/// Ends the running program. One that comes too late is skipped as whitespace.
pub const STOP: &[u8] = b" ";
const MARK: u8 = b'M';
const HEAD: usize = 9;
/// A reply with nothing on stderr.
const SHORTEST_BODY: u64 = 7 * 8;
const SPACE: usize = rustix::cmsg_space!(ScmRights(3));
const LIMITS: [Limit; 4] = [Limit::Cpu, Limit::Wall, Limit::Memory, Limit::Output];

/// Comes with the program's stdin and stdout, and its stderr unless that is to be captured.
pub struct Request {
    pub command: Command,
    pub limits: Limits,
    /// A process group to join, in place of a new one. Only the terminal's group may read from it.
    pub group: Option<i32>,
}

pub type Reply = anyhow::Result<Run>;

pub fn encode_request(Request { command, limits, group }: &Request) -> Vec<u8> {
    let times = [limits.cpu, limits.wall].map(|time| time.as_micros() as u64);
    let numbers = [
        times[0],
        times[1],
        limits.memory,
        limits.stack.unwrap_or(0),
        limits.output,
        limits.counts_stderr.into(),
        group.unwrap_or(0) as u64,
        command.env.len() as u64,
    ];
    let mut strings = vec![command.dir.as_deref().unwrap_or_default().as_encoded_bytes()];
    for (name, value) in &command.env {
        strings.extend([name.as_bytes(), value.as_encoded_bytes()]);
    }
    strings.extend(command.words.iter().map(|word| word.as_encoded_bytes()));
    encode(&numbers, &strings)
}

pub fn decode_request(message: &[u8]) -> Option<Request> {
    let ([cpu, wall, memory, stack, output, stderr, group, variables], strings) = decode(message)?;
    let mut strings = strings.into_iter().map(OsString::from_vec);
    let dir = strings.next().filter(|dir| !dir.is_empty());
    let env = (0..variables)
        .map(|_| Some((strings.next()?.into_string().ok()?, strings.next()?)))
        .collect::<Option<_>>()?;
    let [cpu, wall] = [cpu, wall].map(Duration::from_micros);
    Some(Request {
        command: Command { words: strings.collect(), env, dir, ..Command::default() },
        limits: Limits {
            cpu,
            wall,
            memory,
            stack: (stack > 0).then_some(stack),
            output,
            counts_stderr: stderr > 0,
        },
        group: (group > 0).then_some(group as i32),
    })
}

pub fn encode_reply(reply: &Reply) -> Vec<u8> {
    let Run { exit, exceeded, usage, stderr, .. } = match reply {
        Ok(run) => run,
        Err(error) => {
            let is_mishap = error.is::<Mishap>().into();
            return encode(&[0, is_mishap, 0, 0, 0, 0], &[error.to_string().as_bytes()]);
        }
    };
    let (kind, number) = match *exit {
        Exit::Code(code) => (1, code),
        Exit::Signal(signal, _) => (2, signal),
    };
    let limit = LIMITS.iter().position(|limit| Some(*limit) == *exceeded).unwrap_or(LIMITS.len());
    let [cpu, wall] = [usage.cpu, usage.wall].map(|time| time.as_micros() as u64);
    encode(&[kind, number as u64, limit as u64, cpu, wall, usage.memory], &[stderr])
}

pub fn decode_reply(message: &[u8]) -> Option<Reply> {
    let ([kind, number, limit, cpu, wall, memory], mut strings) = decode(message)?;
    let text = strings.pop()?;
    let exit = match kind {
        1 => Exit::Code(number as i32),
        2 => super::killed_by(number as i32),
        _ => {
            let reason = String::from_utf8_lossy(&text).into_owned();
            return Some(Err(if number > 0 {
                Mishap(reason).into()
            } else {
                anyhow::anyhow!(reason)
            }));
        }
    };
    let [cpu, wall] = [cpu, wall].map(Duration::from_micros);
    Some(Ok(Run {
        exit,
        exceeded: LIMITS.get(limit as usize).copied(),
        usage: Usage { cpu, wall, memory },
        stderr: text,
        ..Run::default()
    }))
}

fn encode(numbers: &[u64], strings: &[&[u8]]) -> Vec<u8> {
    let length = 8 * numbers.len() + strings.iter().map(|string| 8 + string.len()).sum::<usize>();
    let mut message = Vec::with_capacity(HEAD + length);
    message.push(MARK);
    for number in [length as u64].iter().chain(numbers) {
        message.extend_from_slice(&number.to_ne_bytes());
    }
    for string in strings {
        message.extend_from_slice(&(string.len() as u64).to_ne_bytes());
        message.extend_from_slice(string);
    }
    message
}

fn decode<const N: usize>(message: &[u8]) -> Option<([u64; N], Vec<Vec<u8>>)> {
    let mut rest = body(message)?;
    let (mut numbers, mut strings) = ([0; N], Vec::new());
    for number in &mut numbers {
        *number = take_number(&mut rest)?;
    }
    while let Some(length) = take_number(&mut rest) {
        strings.push(rest.split_off(..length as usize)?.to_vec());
    }
    Some((numbers, strings))
}

/// `None` until all of it has come.
fn body(message: &[u8]) -> Option<&[u8]> {
    let mut rest = message.trim_ascii_start().strip_prefix(&[MARK])?;
    let length = take_number(&mut rest)?;
    rest.get(..length as usize)
}

fn take_number(bytes: &mut &[u8]) -> Option<u64> {
    Some(u64::from_ne_bytes(bytes.split_off(..8)?.try_into().ok()?))
}

pub fn send(mut socket: &UnixStream, message: &[u8], fds: &[BorrowedFd]) -> io::Result<()> {
    let mut space = [MaybeUninit::uninit(); SPACE];
    let mut attached = SendAncillaryBuffer::new(&mut space);
    if !fds.is_empty() {
        attached.push(SendAncillaryMessage::ScmRights(fds));
    }
    let parts = [IoSlice::new(message)];
    let sent = retry_on_intr(|| sendmsg(socket, &parts, &mut attached, SendFlags::empty()))?;
    socket.write_all(&message[sent..])
}

/// Adds to `message` until it is whole. After a time-out, it can be called again.
pub fn receive(socket: &UnixStream, message: &mut Vec<u8>) -> io::Result<Vec<OwnedFd>> {
    let mut fds = Vec::new();
    while body(message).is_none() {
        // Never past this message's end: a `STOP` that follows it must stay to be noticed.
        let unread = message.trim_ascii_start();
        let length =
            unread.get(1..).and_then(|mut rest| take_number(&mut rest)).unwrap_or(SHORTEST_BODY);
        let mut chunk = vec![0; HEAD + length as usize - unread.len()];
        let mut space = [MaybeUninit::uninit(); SPACE];
        let mut attached = RecvAncillaryBuffer::new(&mut space);
        let mut parts = [IoSliceMut::new(&mut chunk)];
        let count =
            retry_on_intr(|| recvmsg(socket, &mut parts, &mut attached, RecvFlags::empty()))?.bytes;
        if count == 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        message.extend_from_slice(&chunk[..count]);
        for control in attached.drain() {
            if let RecvAncillaryMessage::ScmRights(received) = control {
                fds.extend(received);
            }
        }
    }
    fds.iter().try_for_each(|fd| fcntl_setfd(fd, FdFlags::CLOEXEC))?;
    Ok(fds)
}
