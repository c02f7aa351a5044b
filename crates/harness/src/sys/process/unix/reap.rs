//! Collecting a process that has ended, with what it used.

use std::time::Duration;
use std::{io, mem};

use crate::model::{Exit, Usage};

const MAXRSS_UNIT: u64 = if cfg!(target_os = "macos") { 1 } else { 1024 };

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
    let memory = used.ru_maxrss as u64 * MAXRSS_UNIT;
    Ok(Some((exit, Usage { cpu, memory, ..Usage::default() })))
}
