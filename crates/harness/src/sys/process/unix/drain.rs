//! Emptying a running program's pipes.
//!
//! Stdout is a pipe even though it ends up in a file. Given the file itself, a program that opens
//! /dev/stdout would erase what it had printed, and a wrong output could pass.

use std::fs::File;
use std::io::{self, ErrorKind, PipeReader, Read, Write};
use std::os::fd::OwnedFd;
use std::time::{Duration, Instant};

use super::platform;
use crate::sys::process::bounds::HeadAndTail;

/// After a trickle, the pipe is left alone this long. A program that flushes every line would
/// otherwise pay for waking us each time.
pub const REST: Duration = Duration::from_millis(1);
const TRICKLE: usize = 16 << 10;
/// From this size on, an output is moved by the kernel where it can be.
const FLOOD: u64 = 1 << 20;

pub struct Drain {
    pipe: Option<PipeReader>,
    /// Where it all goes. Without one, both ends of it are kept.
    file: Option<File>,
    bypass: Option<platform::Bypass>,
    kept: HeadAndTail,
    rests_until: Option<Instant>,
    is_widened: bool,
    pub total: u64,
}

impl Drain {
    pub fn new(pipe: Option<OwnedFd>, file: Option<File>) -> Drain {
        Drain {
            pipe: pipe.map(PipeReader::from),
            file,
            bypass: None,
            kept: HeadAndTail::default(),
            rests_until: None,
            is_widened: false,
            total: 0,
        }
    }

    pub fn is_resting(&self) -> bool {
        self.pipe.is_some() && self.rests_until.is_some_and(|until| Instant::now() < until)
    }

    /// What to wait on, if anything.
    pub fn pipe(&self) -> Option<&PipeReader> {
        self.pipe.as_ref().filter(|_| !self.is_resting())
    }

    /// Moves what one read gives.
    pub fn pour(&mut self, buffer: &mut [u8]) -> io::Result<()> {
        let Some(pipe) = &mut self.pipe else { return Ok(()) };
        let moved = match (&mut self.file, &mut self.bypass) {
            (Some(file), Some(bypass)) => bypass.carry(pipe, file),
            (Some(file), None) => {
                pipe.read(buffer).and_then(|count| file.write_all(&buffer[..count]).map(|()| count))
            }
            (None, _) => pipe.read(buffer).and_then(|count| self.kept.write(&buffer[..count])),
        };
        let count = match moved {
            Err(error) if error.kind() == ErrorKind::WouldBlock => 0,
            moved => moved?,
        };
        if count == 0 {
            self.pipe = None;
            return Ok(());
        }
        // Most outputs come in one piece, and need neither of these.
        if self.total > 0 {
            if !std::mem::replace(&mut self.is_widened, true) {
                platform::widen_pipe(pipe);
            }
            self.rests_until = (count < TRICKLE).then(|| Instant::now() + REST);
        }
        if self.total < FLOOD && self.total + count as u64 >= FLOOD {
            self.bypass = platform::Bypass::new();
        }
        self.total += count as u64;
        Ok(())
    }

    /// Takes what is left. End-of-file may never come, if a grandchild has escaped.
    pub fn finish(&mut self, buffer: &mut [u8]) -> io::Result<()> {
        let more_than_a_pipe_holds = self.total + (16 << 20);
        self.pipe.iter().try_for_each(|pipe| rustix::io::ioctl_fionbio(pipe, true))?;
        while self.pipe.is_some() && self.total < more_than_a_pipe_holds {
            self.pour(buffer)?;
        }
        self.file.iter().try_for_each(|file| file.set_len(self.total))
    }

    pub fn into_ends(self) -> Vec<u8> {
        self.kept.into_bytes()
    }
}
