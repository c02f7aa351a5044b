//! A child process, on Linux and macOS.

use std::io;

use rustix::process::{
    Pid, Signal, WaitId, WaitIdOptions, kill_process, kill_process_group, waitid,
};

use super::platform;
use super::reap::reap;
use crate::model::{Exit, Usage};

/// A child that has not been reaped, so its id and its group's still mean what they did.
pub struct Process {
    pid: Pid,
    pub family: platform::Family,
    is_reaped: bool,
}

impl Process {
    pub fn new(pid: Pid) -> Process {
        Process { pid, family: platform::Family::of(pid), is_reaped: false }
    }

    pub fn pid(&self) -> Pid {
        self.pid
    }

    pub fn has_exited(&self) -> io::Result<bool> {
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        Ok(waitid(WaitId::Pid(self.pid), options)?.is_some())
    }

    /// Kills it if need be, with all that it started, and returns what they used.
    pub fn end(mut self) -> io::Result<(Exit, Usage)> {
        self.kill_and_reap()
    }

    fn kill_and_reap(&mut self) -> io::Result<(Exit, Usage)> {
        self.is_reaped = true;
        // Either may fail harmlessly: macOS refuses to signal a group of zombies.
        let _ = kill_process_group(self.pid, Signal::KILL);
        let _ = kill_process(self.pid, Signal::KILL);
        let (exit, mut usage) = reap(self.pid.as_raw_pid(), 0)?.ok_or(io::ErrorKind::WouldBlock)?;
        self.family.end(&mut usage);
        Ok((exit, usage))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if !self.is_reaped {
            let _ = self.kill_and_reap();
        }
    }
}

/// The most stack that a program can be given here.
pub fn largest_stack() -> u64 {
    let hard = rustix::process::getrlimit(rustix::process::Resource::Stack).maximum;
    hard.unwrap_or(u64::MAX).min(platform::LARGEST_STACK)
}
