//! The tree of processes, as /proc shows it.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// One reading of a process.
pub struct Stat {
    pub pid: i32,
    pub parent: i32,
    pub own_time: Duration,
    /// Of the children that it has waited for, like `childrens_faults`.
    pub childrens_time: Duration,
    pub faults: u64,
    pub childrens_faults: u64,
    /// In bytes.
    pub resident: u64,
    pub ignores_children: bool,
}

impl Stat {
    /// `None` if it is gone.
    pub fn of(pid: i32) -> Option<Stat> {
        let fields = stat_fields(format!("/proc/{pid}").as_ref());
        // Numbered as in proc_pid_stat(5).
        let field = |number: usize| fields.get(number - 3)?.parse::<u64>().ok();
        let time =
            |ticks| Duration::from_millis(ticks * 1000 / rustix::param::clock_ticks_per_second());
        Some(Stat {
            pid,
            parent: field(4)? as i32,
            own_time: time(field(14)? + field(15)?),
            childrens_time: time(field(16)? + field(17)?),
            faults: field(10)? + field(12)?,
            childrens_faults: field(11)?,
            resident: field(24)? * rustix::param::page_size() as u64,
            ignores_children: field(33)? >> (libc::SIGCHLD - 1) & 1 == 1,
        })
    }

    /// In nanoseconds, where `own_time` counts only hundredths of a second.
    pub fn main_thread_time(&self) -> Duration {
        let line = fs::read_to_string(format!("/proc/{}/schedstat", self.pid)).unwrap_or_default();
        Duration::from_nanos(line.split(' ').next().and_then(|time| time.parse().ok()).unwrap_or(0))
    }
}

/// Whether every thread below `root` is asleep, and one of them in a read from a pipe.
pub fn descendants_await_input(root: i32) -> bool {
    let threads: Vec<PathBuf> = descendants(root).into_iter().flat_map(threads).collect();
    let reads_pipe = |thread: &PathBuf| {
        fs::read_to_string(thread.join("wchan")).is_ok_and(|call| call.contains("pipe_read"))
    };
    let sleeps = |thread: &PathBuf| stat_fields(thread).first().is_some_and(|state| state == "S");
    threads.iter().any(reads_pipe) && threads.iter().all(sleeps)
}

/// Each comes after its parent.
pub fn descendants(root: i32) -> Vec<i32> {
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

pub fn threads(pid: i32) -> impl Iterator<Item = PathBuf> {
    fs::read_dir(format!("/proc/{pid}/task"))
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path())
}

/// The fields from the third on. The second is the name, which may hold anything.
fn stat_fields(dir: &Path) -> Vec<String> {
    let line = fs::read(dir.join("stat")).unwrap_or_default();
    let after_name = line.rsplit(|&byte| byte == b')').next().unwrap_or_default();
    String::from_utf8_lossy(after_name).split_whitespace().map(String::from).collect()
}
