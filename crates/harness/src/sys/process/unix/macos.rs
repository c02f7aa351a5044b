//! macOS: only the child's memory is sampled. The wall deadline stops a busy loop, and a process
//! that leaves the group is not found.

use std::path::{Path, PathBuf};
use std::{env, fs, io, mem};

use rustix::process::Pid;

use crate::model::Usage;

pub const MAXRSS_UNIT: u64 = 1;
pub const LARGEST_STACK: u64 = 65_520 << 10;

pub fn own_executable() -> io::Result<PathBuf> {
    env::current_exe()
}

pub fn become_monitor() {}

pub fn sync_file_system(_file: &Path) -> Option<io::Result<()>> {
    None
}

pub fn widen_pipe(_: &io::PipeReader) {}

/// There is no quicker way from a pipe to a file.
pub enum Bypass {}

impl Bypass {
    pub fn new() -> Option<Bypass> {
        None
    }

    pub fn carry(&mut self, _: &io::PipeReader, _: &mut fs::File) -> io::Result<usize> {
        match *self {}
    }
}

pub fn limit_cpu(_: Pid, _seconds: u64) {}

pub fn memory_file(dir: &Path) -> io::Result<fs::File> {
    tempfile::tempfile_in(dir)
}

#[derive(Default)]
pub struct Sampler {}

impl Sampler {
    pub fn may_lose_children(&self) -> bool {
        false
    }

    #[allow(unsafe_code)]
    pub fn sample(&mut self, child: Pid) -> Usage {
        // SAFETY: `proc_taskinfo` holds only integers, for which zero is valid.
        let mut task: libc::proc_taskinfo = unsafe { mem::zeroed() };
        let size = mem::size_of_val(&task) as i32;
        // SAFETY: the buffer is a local of the size given. On failure it stays zeroed.
        unsafe {
            libc::proc_pidinfo(
                child.as_raw_pid(),
                libc::PROC_PIDTASKINFO,
                0,
                (&raw mut task).cast(),
                size,
            )
        };
        Usage { memory: task.pti_resident_size, ..Usage::default() }
    }
}

pub fn end_orphans(_: &mut Usage) {}

pub fn descendants_await_input(_root: i32) -> bool {
    false
}
