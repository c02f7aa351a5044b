//! Watching one running program until it exits, passes a limit or is told to stop.

use std::fs::File;
use std::io::{self, Read};
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::process::Child;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::Pid;

use super::drain::{Drain, REST};
use super::{child, platform};
use crate::model::units::DAY;
use crate::model::{Limits, Run, Usage};
use crate::sys::process::bounds::{SAMPLE_EVERY, exceeded};

/// How often to sample while children come and go whose time only a sample can see.
const SAMPLE_CHILDREN_EVERY: Duration = Duration::from_millis(1);
/// How often to sample a compiler or a warm program, whose time nobody asks for.
const SAMPLE_MEMORY_EVERY: Duration = Duration::from_millis(50);

/// What a monitor keeps from one run to the next.
pub struct Channels {
    /// Readable when the harness says stop, or is gone.
    pub harness: UnixStream,
    pub child_exits: UnixStream,
    pub buffer: Vec<u8>,
}

/// `output` is where the child's stdout goes, if that is a pipe of ours. It is written from its
/// start, and cut to what was printed.
pub fn supervise(
    mut child: Child,
    started: Instant,
    limits: &Limits,
    output: Option<File>,
    channels: &mut Channels,
) -> io::Result<Run> {
    let mut process = child::Process::new(Pid::from_child(&child));
    platform::limit_cpu(process.pid(), limits.cpu.as_secs() + 2);
    let mut drains = [
        Drain::new(child.stdout.take().map(Into::into), output),
        Drain::new(child.stderr.take().map(Into::into), None),
    ];
    let mut sampled = Usage::default();
    let written = |[stdout, stderr]: &[Drain; 2]| {
        stdout.total + if limits.counts_stderr { stderr.total } else { 0 }
    };
    loop {
        let pause = match process.family.needs_close_watch() {
            _ if limits.cpu >= DAY => SAMPLE_MEMORY_EVERY,
            true => SAMPLE_CHILDREN_EVERY,
            false => SAMPLE_EVERY,
        };
        let until_sample = (sampled.wall + pause).saturating_sub(started.elapsed());
        let [stop, child_exited, ready @ ..] = wait(channels, &drains, until_sample)?;
        for (drain, _) in drains.iter_mut().zip(ready).filter(|(_, is_ready)| *is_ready) {
            drain.pour(&mut channels.buffer)?;
        }
        if child_exited {
            let _ = channels.child_exits.read(&mut channels.buffer);
        }
        if stop || (child_exited && process.has_exited()?) {
            break;
        }
        if started.elapsed() >= sampled.wall + pause {
            sampled = Usage { wall: started.elapsed(), ..sampled.larger(process.family.sample()) };
        }
        if exceeded(limits, sampled, written(&drains)).is_some() {
            break;
        }
    }
    let wall = started.elapsed();
    let (exit, measured) = process.end()?;
    drains.iter_mut().try_for_each(|drain| drain.finish(&mut channels.buffer))?;
    let usage = Usage { wall, ..sampled.larger(measured) };
    let (exceeded, [_, stderr]) = (exceeded(limits, usage, written(&drains)), drains);
    Ok(Run { exit, exceeded, usage, stderr: stderr.into_ends(), ..Run::default() })
}

/// Whether the harness, an exit, stdout and stderr each want attention.
fn wait(channels: &Channels, drains: &[Drain; 2], timeout: Duration) -> io::Result<[bool; 4]> {
    let timeout = if drains.iter().any(Drain::is_resting) { timeout.min(REST) } else { timeout };
    let [stdout, stderr] = drains.each_ref().map(|drain| drain.pipe().map(AsFd::as_fd));
    let watched =
        [Some(channels.harness.as_fd()), Some(channels.child_exits.as_fd()), stdout, stderr];
    let mut fds: Vec<PollFd> =
        watched.iter().flatten().map(|fd| PollFd::new(fd, PollFlags::IN)).collect();
    let timeout = Timespec::try_from(timeout).map_err(io::Error::other)?;
    rustix::io::retry_on_intr(|| poll(&mut fds, Some(&timeout)))?;
    let mut events = fds.iter().map(PollFd::revents);
    Ok(watched.map(|fd| fd.and_then(|_| events.next()).is_some_and(|events| !events.is_empty())))
}
