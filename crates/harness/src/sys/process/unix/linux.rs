//! Linux: the monitor adopts orphans, and reads the whole process tree from /proc.

use std::collections::HashMap;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, thread};

use rustix::fs::{MemfdFlags, memfd_create};
use rustix::pipe::{SpliceFlags, splice};
use rustix::process::{self, Pid, Resource, Rlimit, Signal};

use crate::model::Usage;

pub const MAXRSS_UNIT: u64 = 1024;
pub const LARGEST_STACK: u64 = 4 << 30;

/// Still works after Cargo has replaced the file.
pub fn own_executable() -> io::Result<PathBuf> {
    Ok("/proc/self/exe".into())
}

pub fn become_monitor() {
    let _ = process::set_child_subreaper(Some(process::getpid()));
    let _ = fs::write("/proc/self/comm", super::monitor::NAME);
    shed_memory();
}

/// A child's peak memory starts at the monitor's own, most of which is code that never runs: the
/// kernel maps 64 KiB or more around each page that is touched, though never across two mappings.
/// So the code is dropped and cut into stripes. That takes the floor from 8 MiB to under 3, where
/// `fork` would get it lower still, but cost a third of a process start on every run.
#[allow(unsafe_code)]
fn shed_memory() {
    const STRIPE: usize = 16 << 10;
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
        for stripe in (start..end).step_by(2 * STRIPE).filter(|_| is_code) {
            advise(stripe, STRIPE.min(end - stripe), libc::MADV_RANDOM);
        }
        advise(start, end - start, libc::MADV_DONTNEED);
    }
    // This resets the peak to what is resident now.
    let _ = fs::write("/proc/self/clear_refs", "5");
}

/// A nameless file that costs no entry in the file system's journal.
pub fn memory_file(dir: &Path) -> io::Result<fs::File> {
    memfd_create("input", MemfdFlags::CLOEXEC)
        .map_or_else(|_| tempfile::tempfile_in(dir), |file| Ok(file.into()))
}

/// `None` on a system that cannot do it in one call.
pub fn sync_file_system(file: &Path) -> Option<io::Result<()>> {
    Some(fs::File::open(file).and_then(|file| Ok(rustix::fs::syncfs(file)?)))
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

/// Watches the processes of one run.
///
/// A parent that ignores SIGCHLD is never told what its children used, and so nor are we. What
/// each process had used when it was last seen is therefore kept here.
#[derive(Default)]
pub struct Sampler {
    own_time: HashMap<i32, Duration>,
    may_lose_children: bool,
    own_total: Duration,
}

impl Sampler {
    /// The CPU time of everything below the monitor, and the memory of the largest process there.
    pub fn sample(&mut self, child: Pid) -> Usage {
        let mut pids = descendants(process::getpid().as_raw_pid());
        if pids.is_empty() {
            pids.push(child.as_raw_pid());
        }
        let time =
            |ticks| Duration::from_millis(ticks * 1000 / rustix::param::clock_ticks_per_second());
        let (mut ticks, mut pages) = (0, 0);
        for &pid in &pids {
            let fields = stat(format!("/proc/{pid}").as_ref());
            let field = |number: usize| {
                fields.get(number - 3).and_then(|field| field.parse().ok()).unwrap_or(0u64)
            };
            // Numbered as in proc_pid_stat(5): utime, stime, cutime and cstime; rss; sigignore.
            ticks += (14..=17).map(field).sum::<u64>();
            pages = pages.max(field(24));
            self.may_lose_children |= field(33) >> (libc::SIGCHLD - 1) & 1 == 1;

            let finer = if pids.len() > 1 { main_thread_time(pid) } else { Duration::ZERO };
            let known = self.own_time.entry(pid).or_default();
            let gain = time(field(14) + field(15)).max(finer).saturating_sub(*known);
            *known += gain;
            self.own_total += gain;
        }
        Usage {
            cpu: time(ticks).max(self.own_total),
            memory: pages * rustix::param::page_size() as u64,
            ..Usage::default()
        }
    }

    pub fn may_lose_children(&self) -> bool {
        self.may_lose_children
    }
}

/// In nanoseconds, where `stat` counts only hundredths of a second.
fn main_thread_time(pid: i32) -> Duration {
    let line = fs::read_to_string(format!("/proc/{pid}/schedstat")).unwrap_or_default();
    Duration::from_nanos(line.split(' ').next().and_then(|time| time.parse().ok()).unwrap_or(0))
}

/// Kills and reaps the processes that the monitor has adopted, and adds what they used.
pub fn end_orphans(usage: &mut Usage) {
    // Bounded, because a process that has changed its user cannot be killed.
    for _ in 0..2000 {
        while let Some((_, used)) = match super::child::reap(-1, libc::WNOHANG) {
            Ok(reaped) => reaped,
            Err(_no_children) => return,
        } {
            usage.cpu += used.cpu;
            usage.memory = usage.memory.max(used.memory);
        }
        for orphan in
            descendants(process::getpid().as_raw_pid()).into_iter().filter_map(Pid::from_raw)
        {
            let _ = process::kill_process(orphan, Signal::KILL);
        }
        thread::sleep(Duration::from_micros(500));
    }
}

/// Whether every thread below `root` is asleep, and one of them in a read from a pipe.
pub fn descendants_await_input(root: i32) -> bool {
    let threads: Vec<PathBuf> = descendants(root).into_iter().flat_map(threads).collect();
    let reads_pipe = |thread: &PathBuf| {
        fs::read_to_string(thread.join("wchan")).is_ok_and(|call| call.contains("pipe_read"))
    };
    let sleeps = |thread: &PathBuf| stat(thread).first().is_some_and(|state| state == "S");
    threads.iter().any(reads_pipe) && threads.iter().all(sleeps)
}

fn descendants(root: i32) -> Vec<i32> {
    let mut found = vec![root];
    let mut next = 0;
    while let Some(&pid) = found.get(next) {
        for thread in threads(pid) {
            let children = fs::read_to_string(thread.join("children")).unwrap_or_default();
            found.extend(children.split_whitespace().filter_map(|child| child.parse::<i32>().ok()));
        }
        next += 1;
    }
    found.split_off(1)
}

fn threads(pid: i32) -> impl Iterator<Item = PathBuf> {
    fs::read_dir(format!("/proc/{pid}/task"))
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path())
}

/// The fields from the third on. The second is the name, which may hold anything.
fn stat(dir: &Path) -> Vec<String> {
    let line = fs::read(dir.join("stat")).unwrap_or_default();
    let after_name = line.rsplit(|&byte| byte == b')').next().unwrap_or_default();
    String::from_utf8_lossy(after_name).split_whitespace().map(String::from).collect()
}
