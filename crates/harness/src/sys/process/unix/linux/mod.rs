//! Linux: the monitor adopts orphans, and reads the whole process tree from /proc.

mod family;
mod memory;
mod task_clock;
mod tree;

use std::fs;
use std::io::{self, Read};
use std::path::PathBuf;

pub use family::Family;
use rustix::pipe::{SpliceFlags, splice};
use rustix::process::{self, Pid, Resource, Rlimit};
pub use tree::descendants_await_input;

pub const LARGEST_STACK: u64 = 4 << 30;
pub const STACK_FLAG: &str = "";

/// Still works after Cargo has replaced the file.
pub fn own_executable() -> io::Result<PathBuf> {
    Ok("/proc/self/exe".into())
}

pub fn become_monitor(name: &str) {
    let _ = process::set_child_subreaper(Some(process::getpid()));
    let _ = fs::write("/proc/self/comm", name);
    shed_memory();
}

/// A child's peak memory starts at the monitor's own, most of which is code that never runs: the
/// kernel maps 64 KiB or more around each page that is touched, though never across two mappings.
/// So the code is dropped and cut into single pages. `fork` would get the floor lower
/// still, but cost a third of a process start on every run.
#[allow(unsafe_code)]
fn shed_memory() {
    let page = rustix::param::page_size();
    let maps = fs::read_to_string("/proc/self/maps").unwrap_or_default();
    for (index, line) in maps.lines().enumerate() {
        // Code, and the tables at the start of the executable, hold nothing that the loader has changed.
        let (span, is_code) = match line.split_whitespace().collect::<Vec<_>>()[..] {
            [span, "r-xp", _, _, inode, ..] if inode != "0" => (span, true),
            [span, "r--p", "00000000", ..] if index == 0 => (span, false),
            _ => continue,
        };
        let address = |hex| usize::from_str_radix(hex, 16).ok();
        let Some((start, end)) =
            span.split_once('-').and_then(|(start, end)| address(start).zip(address(end)))
        else {
            continue;
        };
        let advise = |start: usize, length: usize, advice| {
            // SAFETY: the range is a read-only mapping of a file, so it is read back as it was.
            unsafe { libc::madvise(start as *mut libc::c_void, length, advice) };
        };
        for stripe in (start..end).step_by(2 * page).filter(|_| is_code) {
            advise(stripe, page, libc::MADV_RANDOM);
        }
        advise(start, end - start, libc::MADV_DONTNEED);
    }
    // This resets the peak to what is resident now.
    let _ = fs::write("/proc/self/clear_refs", "5");
}

pub fn widen_pipe(pipe: &io::PipeReader) {
    let _ = rustix::pipe::fcntl_setpipe_size(pipe, 1 << 20);
}

/// Moves a pipe's contents to a file with one copy less. It goes by a second pipe, since a splice
/// straight to the file would lock the program out of its own until the write was done.
pub struct Bypass(io::PipeReader, io::PipeWriter);

impl Bypass {
    pub fn new() -> Option<Bypass> {
        let (reader, writer) = io::pipe().ok()?;
        widen_pipe(&reader);
        Some(Bypass(reader, writer))
    }

    pub fn carry(&mut self, from: &io::PipeReader, to: &mut fs::File) -> io::Result<usize> {
        let count = splice(from, None, &self.1, None, 1 << 20, SpliceFlags::NONBLOCK)?;
        let mut left = count;
        while left > 0 {
            left -= match splice(&self.0, None, &*to, None, left, SpliceFlags::empty()) {
                Ok(moved @ 1..) => moved,
                // Not every file system takes a splice.
                _ => io::copy(&mut (&self.0).take(left as u64), to)? as usize,
            };
        }
        Ok(count)
    }
}

/// A backstop, for when the monitor itself is killed.
pub fn limit_cpu(pid: Pid, seconds: u64) {
    let _ = process::prlimit(
        Some(pid),
        Resource::Cpu,
        Rlimit { current: Some(seconds), maximum: Some(seconds) },
    );
}
