//! What the harness and a monitor say to each other: lines of JSON, with descriptors attached.

use super::{Command, Limits, Run};
use rustix::io::{FdFlags, fcntl_setfd, retry_on_intr};
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags, recvmsg, sendmsg,
};
use serde::{Deserialize, Serialize};
use std::io::{self, IoSlice, IoSliceMut, Write};
use std::mem::MaybeUninit;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;

/// Ends the running program. It is only whitespace, so one that comes too late does no harm.
pub const STOP: &[u8] = b" ";

const SPACE: usize = rustix::cmsg_space!(ScmRights(3));

/// Comes with the program's stdin and stdout, and its stderr unless that is to be captured.
#[derive(Serialize, Deserialize)]
pub struct Request {
    pub command: Command,
    pub limits: Limits,
    /// A process group to join, in place of a new one. Only the terminal's group may read from it.
    pub group: Option<i32>,
}

pub type Reply = Result<Run, String>;

pub fn send(
    mut socket: &UnixStream,
    message: &impl Serialize,
    fds: &[BorrowedFd],
) -> io::Result<()> {
    let mut line = serde_json::to_vec(message)?;
    line.push(b'\n');
    let mut space = [MaybeUninit::uninit(); SPACE];
    let mut attached = SendAncillaryBuffer::new(&mut space);
    if !fds.is_empty() {
        attached.push(SendAncillaryMessage::ScmRights(fds));
    }
    let parts = [IoSlice::new(&line)];
    let sent = retry_on_intr(|| sendmsg(socket, &parts, &mut attached, SendFlags::empty()))?;
    socket.write_all(&line[sent..])
}

/// Fails once the harness is gone.
pub fn receive(socket: &UnixStream) -> io::Result<(Request, Vec<OwnedFd>)> {
    let (mut line, mut fds) = (Vec::new(), Vec::new());
    while !line.ends_with(b"\n") {
        let mut chunk = [0; 4096];
        let mut space = [MaybeUninit::uninit(); SPACE];
        let mut attached = RecvAncillaryBuffer::new(&mut space);
        let mut parts = [IoSliceMut::new(&mut chunk)];
        let count =
            retry_on_intr(|| recvmsg(socket, &mut parts, &mut attached, RecvFlags::empty()))?.bytes;
        if count == 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        line.extend_from_slice(&chunk[..count]);
        for message in attached.drain() {
            if let RecvAncillaryMessage::ScmRights(received) = message {
                fds.extend(received);
            }
        }
    }
    for fd in &fds {
        fcntl_setfd(fd, FdFlags::CLOEXEC)?;
    }
    Ok((serde_json::from_slice(&line)?, fds))
}
