//! A child process, on Linux and macOS.

use std::time::Duration;
use std::{io, mem};

use rustix::process::{
    Pid, Signal, WaitId, WaitIdOptions, kill_process, kill_process_group, waitid,
};

use super::platform;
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

/// `wait4`. `None` means that it was told not to wait, and nothing had ended.
#[allow(unsafe_code)]
pub fn reap(pid: i32, options: i32) -> io::Result<Option<(Exit, Usage)>> {
    let mut status = 0;
    // SAFETY: `rusage` holds only integers, for which zero is valid.
    let mut used: libc::rusage = unsafe { mem::zeroed() };
    // SAFETY: both pointers are to locals that outlive the call.
    while let failed @ ..=0 = unsafe { libc::wait4(pid, &mut status, options, &mut used) } {
        let error = io::Error::last_os_error();
        if failed == 0 {
            return Ok(None);
        } else if error.kind() != io::ErrorKind::Interrupted {
            return Err(error);
        }
    }
    let exit = match libc::WIFSIGNALED(status) {
        true => Exit::Signal(libc::WTERMSIG(status), None),
        false => Exit::Code(libc::WEXITSTATUS(status)),
    };
    let duration =
        |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    let cpu = duration(used.ru_utime) + duration(used.ru_stime);
    let memory = used.ru_maxrss as u64 * platform::MAXRSS_UNIT;
    Ok(Some((exit, Usage { cpu, memory, ..Usage::default() })))
}

/// The most stack that a program can be given here.
pub fn largest_stack() -> u64 {
    let hard = rustix::process::getrlimit(rustix::process::Resource::Stack).maximum;
    hard.unwrap_or(u64::MAX).min(platform::LARGEST_STACK)
}
