//! Watching one running program until it exits, passes a limit or is told to stop.

use super::{Limit, Limits, Run, Usage, platform, unix};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use std::fs::File;
use std::io::{self, Read};
use std::os::unix::net::UnixStream;
use std::process::ChildStderr;
use std::time::{Duration, Instant};

/// How often a runaway is looked for. An exit is noticed at once.
const SAMPLE_EVERY: Duration = Duration::from_millis(10);
const STDERR_HEAD: usize = 8 << 10;
const STDERR_TAIL: usize = 8 << 10;

pub struct Wakers<'a> {
    /// Readable when the harness says stop, or is gone.
    pub harness: &'a UnixStream,
    pub child_exits: &'a UnixStream,
}

pub fn supervise(
    process: unix::Process,
    started: Instant,
    limits: &Limits,
    stderr: Option<ChildStderr>,
    output: Option<File>,
    wakers: &Wakers,
) -> io::Result<Run> {
    platform::limit_cpu(process.pid(), limits.cpu.as_secs() + 2);
    let output_size =
        || output.as_ref().and_then(|file| file.metadata().ok()).map_or(0, |file| file.len());
    let mut stderr = Capture { pipe: stderr, kept: Vec::new(), cut: false };
    let mut sampled = Usage::default();
    let mut next_sample = SAMPLE_EVERY;
    loop {
        let [stop, child_exited, has_stderr] =
            wait(wakers, &stderr, next_sample.saturating_sub(started.elapsed()))?;
        if has_stderr {
            stderr.read();
        }
        if child_exited {
            let _ = (&mut &*wakers.child_exits).read(&mut [0; 64]);
        }
        if stop || (child_exited && process.has_exited()?) {
            break;
        }
        if started.elapsed() >= next_sample {
            let now = platform::sample(process.pid());
            sampled = Usage { wall: started.elapsed(), ..larger(sampled, now) };
            if exceeded(limits, sampled, output_size()).is_some() {
                break;
            }
            next_sample = sampled.wall + SAMPLE_EVERY;
        }
    }
    let wall = started.elapsed();
    let (exit, measured) = process.end()?;
    stderr.drain();
    let usage = Usage { wall, ..larger(sampled, measured) };
    let exceeded = exceeded(limits, usage, output_size());
    Ok(Run { exit, exceeded, usage, stderr: stderr.finish() })
}

fn wait(wakers: &Wakers, stderr: &Capture, timeout: Duration) -> io::Result<[bool; 3]> {
    let mut fds = vec![
        PollFd::new(wakers.harness, PollFlags::IN),
        PollFd::new(wakers.child_exits, PollFlags::IN),
    ];
    fds.extend(stderr.pipe.as_ref().map(|pipe| PollFd::new(pipe, PollFlags::IN)));
    let timeout = Timespec::try_from(timeout).map_err(io::Error::other)?;
    rustix::io::retry_on_intr(|| poll(&mut fds, Some(&timeout)))?;
    Ok([0, 1, 2].map(|index| fds.get(index).is_some_and(|fd| !fd.revents().is_empty())))
}

fn larger(a: Usage, b: Usage) -> Usage {
    Usage { cpu: a.cpu.max(b.cpu), wall: a.wall.max(b.wall), memory: a.memory.max(b.memory) }
}

fn exceeded(limits: &Limits, usage: Usage, output: u64) -> Option<Limit> {
    let passed = [
        (Limit::Memory, usage.memory > limits.memory),
        (Limit::Output, output > limits.output),
        (Limit::Cpu, usage.cpu > limits.cpu),
        (Limit::Wall, usage.wall > limits.wall),
    ];
    passed.into_iter().find_map(|(limit, passed)| passed.then_some(limit))
}

/// The head and the tail of a stream.
struct Capture {
    pipe: Option<ChildStderr>,
    kept: Vec<u8>,
    cut: bool,
}

impl Capture {
    fn read(&mut self) {
        let mut chunk = [0; 16 << 10];
        match self.pipe.as_mut().map(|pipe| pipe.read(&mut chunk)) {
            Some(Ok(count @ 1..)) => self.kept.extend_from_slice(&chunk[..count]),
            _ => self.pipe = None,
        }
        if self.kept.len() > STDERR_HEAD + STDERR_TAIL {
            self.kept.drain(STDERR_HEAD..self.kept.len() - STDERR_TAIL);
            self.cut = true;
        }
    }

    /// Takes what a full pipe can hold. End-of-file may never come, if a grandchild escaped.
    fn drain(&mut self) {
        if let Some(pipe) = &self.pipe
            && rustix::io::ioctl_fionbio(pipe, true).is_ok()
        {
            for _ in 0..64 {
                if self.pipe.is_some() {
                    self.read();
                }
            }
        }
    }

    fn finish(mut self) -> Vec<u8> {
        if self.cut {
            self.kept.splice(STDERR_HEAD..STDERR_HEAD, "\n…\n".bytes());
        }
        self.kept
    }
}
