//! The kernel's own count of CPU time, for some processes and all that they go on to start.

use std::fs::File;
use std::io::Read;
use std::os::fd::FromRawFd;
use std::time::Duration;

use super::tree;

/// A counter for each thread that there was at the start.
pub struct TaskClock(Vec<File>);

/// The first version of `perf_event_attr`, from perf_event_open(2).
#[repr(C)]
#[derive(Default)]
struct Attributes {
    kind: u32,
    size: u32,
    config: u64,
    sampling: [u64; 3],
    flags: u64,
    unused: [u64; 2],
}

impl TaskClock {
    /// `None` where the system forbids it, as containers and some distributions do.
    pub fn start(pids: &[i32]) -> Option<TaskClock> {
        let threads = pids.iter().flat_map(|&pid| tree::threads(pid));
        // All are listed first, since one that starts later inherits a counter.
        let ids: Vec<i32> =
            threads.filter_map(|thread| thread.file_name()?.to_str()?.parse().ok()).collect();
        let counters = Vec::from_iter(ids.into_iter().filter_map(counter));
        (!counters.is_empty()).then_some(TaskClock(counters))
    }

    pub fn read(&self) -> Duration {
        let count = |mut counter: &File| {
            let mut nanoseconds = [0; 8];
            let _ = counter.read_exact(&mut nanoseconds);
            Duration::from_nanos(u64::from_ne_bytes(nanoseconds))
        };
        self.0.iter().map(count).sum()
    }
}

#[allow(unsafe_code)]
fn counter(thread: i32) -> Option<File> {
    const SOFTWARE: u32 = 1;
    const TASK_CLOCK: u64 = 1;
    const INHERIT: u64 = 1 << 1;
    // It takes no privilege with this, and this clock runs in the kernel all the same.
    const EXCLUDE_KERNEL: u64 = 1 << 5;
    const CLOSE_ON_EXEC: libc::c_ulong = 1 << 3;
    let attributes = Attributes {
        kind: SOFTWARE,
        size: size_of::<Attributes>() as u32,
        config: TASK_CLOCK,
        flags: INHERIT | EXCLUDE_KERNEL,
        ..Attributes::default()
    };
    let (any_core, no_group, call) = (-1, -1, libc::SYS_perf_event_open);
    // SAFETY: the structure outlives the call, and states its own size.
    let fd = unsafe {
        libc::syscall(call, &raw const attributes, thread, any_core, no_group, CLOSE_ON_EXEC)
    };
    // SAFETY: the descriptor is new, and nobody else's.
    (fd >= 0).then(|| unsafe { File::from_raw_fd(fd as i32) })
}
