//! What Linux and macOS have in common.

use std::io::{self, Read};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::Path;
use std::time::{Duration, SystemTime};
use std::{fs, mem};

use rustix::process::{
    Pid, Signal, WaitId, WaitIdOptions, kill_process, kill_process_group, waitid,
};

use super::platform;
use crate::model::{Exit, Usage};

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
        let (exit, mut usage) = reap(self.0.as_raw_pid(), 0)?.ok_or(io::ErrorKind::WouldBlock)?;
        platform::end_orphans(&mut usage);
        Ok((exit, usage))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.kill_and_reap();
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

pub fn is_executable(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0)
}

pub fn make_executable(path: &Path) -> io::Result<()> {
    fs::set_permissions(path, fs::Permissions::from_mode(0o755))
}

/// Why a file that is marked as executable cannot be started all the same.
pub fn launch_obstacle(path: &Path) -> Option<String> {
    const MAGIC: [&[u8]; 3] = [b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe"];
    let mut start = Vec::new();
    let _ = fs::File::open(path).and_then(|file| file.take(256).read_to_end(&mut start));
    let Some(line) = start.strip_prefix(b"#!") else {
        let is_binary = MAGIC.iter().any(|magic| start.starts_with(magic));
        return (!is_binary).then(|| "it has no `#!` line".into());
    };
    let line = String::from_utf8_lossy(line);
    let words = line.split('\n').next()?.split([' ', '\t']);
    let mut words =
        words.filter(|word| !word.is_empty() && !word.starts_with('-') && !word.contains('='));
    let first = words.next().unwrap_or_default();
    let interpreter = if first.ends_with("/env") { words.next().unwrap_or(first) } else { first };
    which::which(interpreter)
        .err()
        .map(|_| format!("its `#!` line names `{interpreter}`, which is not installed"))
}

/// What changes whenever a file is written or replaced, even by an older one.
pub struct Revision {
    pub mark: String,
    /// No earlier than the change.
    pub changed: SystemTime,
}

impl Revision {
    pub fn of(file: &fs::Metadata) -> Revision {
        // Where times are whole seconds, or pairs of them, they have been rounded down.
        let rounding = if file.ctime_nsec() == 0 { 2 } else { 0 };
        let changed =
            Duration::new(file.ctime().max(0) as u64 + rounding, file.ctime_nsec() as u32);
        Revision {
            mark: format!("{}:{}:{}", file.ino(), file.len(), changed.as_nanos()),
            changed: SystemTime::UNIX_EPOCH + changed,
        }
    }
}
