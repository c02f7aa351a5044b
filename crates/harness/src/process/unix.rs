//! What Linux and macOS have in common.

use super::{Exit, Usage, platform};
use rustix::process::{
    Pid, Signal, WaitId, WaitIdOptions, kill_process, kill_process_group, waitid,
};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::time::Duration;
use std::{fs, io, mem};

/// A child that has not been reaped, so its id and its group's still mean what they did.
pub struct Process(Pid);

impl Process {
    pub fn new(pid: Pid) -> Process {
        Process(pid)
    }

    pub fn pid(&self) -> Pid {
        self.0
    }

    pub fn has_exited(&self) -> io::Result<bool> {
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        Ok(waitid(WaitId::Pid(self.0), options)?.is_some())
    }

    /// Kills it if need be, with all that it started, and returns what it used.
    pub fn end(self) -> io::Result<(Exit, Usage)> {
        mem::ManuallyDrop::new(self).kill_and_reap()
    }

    fn kill_and_reap(&self) -> io::Result<(Exit, Usage)> {
        // Either may fail harmlessly: macOS refuses to signal a group of zombies.
        let _ = kill_process_group(self.0, Signal::KILL);
        let _ = kill_process(self.0, Signal::KILL);
        let ending = reap(self.0);
        platform::end_orphans();
        ending
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.kill_and_reap();
    }
}

#[allow(unsafe_code)]
fn reap(pid: Pid) -> io::Result<(Exit, Usage)> {
    let mut status = 0;
    // SAFETY: `rusage` holds only integers, for which zero is valid.
    let mut used: libc::rusage = unsafe { mem::zeroed() };
    // SAFETY: both pointers are to locals that outlive the call.
    while unsafe { libc::wait4(pid.as_raw_pid(), &mut status, 0, &mut used) } < 0 {
        let error = io::Error::last_os_error();
        if error.kind() != io::ErrorKind::Interrupted {
            return Err(error);
        }
    }
    let exit = match libc::WIFSIGNALED(status) {
        true => Exit::Signal(libc::WTERMSIG(status)),
        false => Exit::Code(libc::WEXITSTATUS(status)),
    };
    let duration =
        |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    let cpu = duration(used.ru_utime) + duration(used.ru_stime);
    let memory = used.ru_maxrss as u64 * platform::MAXRSS_UNIT;
    Ok((exit, Usage { cpu, memory, ..Usage::default() }))
}

/// The most stack that a program can be given here.
pub fn largest_stack() -> u64 {
    let hard = rustix::process::getrlimit(rustix::process::Resource::Stack).maximum;
    hard.unwrap_or(u64::MAX).min(platform::LARGEST_STACK)
}

pub fn is_executable(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0)
}

pub fn make_executable(path: &Path) -> io::Result<()> {
    fs::set_permissions(path, fs::Permissions::from_mode(0o755))
}
