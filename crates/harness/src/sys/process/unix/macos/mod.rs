//! macOS: processes are found and measured through libproc.

mod family;

use std::path::PathBuf;
use std::{env, fs, io};

pub use family::Family;
use rustix::process::Pid;

pub const LARGEST_STACK: u64 = 65_520 << 10;
/// Only the linker can give more than that: on ARM, up to these 512 MiB.
pub const STACK_FLAG: &str = "-Wl,-stack_size,0x20000000";

pub fn own_executable() -> io::Result<PathBuf> {
    env::current_exe()
}

pub fn become_monitor(_name: &str) {}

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

pub fn descendants_await_input(_root: i32) -> bool {
    false
}
