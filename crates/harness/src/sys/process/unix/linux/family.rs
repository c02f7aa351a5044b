//! A program with all that it starts. The monitor adopts orphans, so they are all below it.
//!
//! A process's time goes to whoever waits for it, and so reaches the monitor in the end. But a parent
//! can have its children vanish unwaited for, with their time. Once that is seen, the kernel is asked
//! to count. Where it will not, each process counts with what it had used when it was last seen.

use std::collections::HashMap;
use std::thread;
use std::time::Duration;

use rustix::process::{self, Pid, Signal};

use super::memory::Peak;
use super::task_clock::TaskClock;
use super::tree::{self, Stat};
use crate::model::Usage;
use crate::sys::process::os::reap::reap;

pub struct Family {
    first: Pid,
    /// Of each process at the last sample.
    own_times: HashMap<i32, Duration>,
    /// The sum of those, and of the ones that have gone.
    own_total: Duration,
    childrens_faults: u64,
    loses_children: bool,
    /// With the time that was used before it started.
    clock: Option<(Duration, TaskClock)>,
    memory: Peak,
}

impl Family {
    pub fn of(first: Pid) -> Family {
        Family {
            first,
            own_times: HashMap::new(),
            own_total: Duration::ZERO,
            childrens_faults: 0,
            loses_children: false,
            clock: None,
            memory: Peak::default(),
        }
    }

    /// What they have used so far, all together.
    pub fn sample(&mut self) -> Usage {
        let mut pids = members();
        if pids.is_empty() {
            pids.push(self.first.as_raw_pid());
        }
        let processes = Vec::from_iter(pids.iter().copied().filter_map(Stat::of));
        let is_losing = self.is_losing_children(&processes);
        self.add_own_times(&processes);
        let reported = processes.iter().map(|process| process.own_time + process.childrens_time);
        let cpu = self.own_total.max(reported.sum()).max(self.clocked());
        if is_losing && !self.loses_children {
            self.loses_children = true;
            self.clock = TaskClock::start(&pids).map(|clock| (cpu, clock));
        }
        Usage { cpu, memory: self.memory.update(&processes), ..Usage::default() }
    }

    /// Whether children come and go whose time only a sample can see.
    pub fn needs_close_watch(&self) -> bool {
        self.loses_children && self.clock.is_none()
    }

    /// Kills and reaps the orphans, and adds what they used to the `usage` of the first process.
    pub fn end(&mut self, usage: &mut Usage) {
        // Bounded, because a process that has changed its user cannot be killed.
        'rounds: for _ in 0..2000 {
            while let Some((_, used)) = match reap(-1, libc::WNOHANG) {
                Ok(reaped) => reaped,
                Err(_no_children) => break 'rounds,
            } {
                usage.cpu += used.cpu;
                usage.memory = usage.memory.max(used.memory);
            }
            for orphan in members().into_iter().filter_map(Pid::from_raw) {
                let _ = process::kill_process(orphan, Signal::KILL);
            }
            thread::sleep(Duration::from_micros(500));
        }
        usage.cpu = usage.cpu.max(self.clocked());
    }

    /// /proc does not show `SA_NOCLDWAIT`. Its sign is a process that has gone, and whose page
    /// faults no parent has taken over.
    fn is_losing_children(&mut self, processes: &[Stat]) -> bool {
        let known = processes.iter().filter(|process| self.own_times.contains_key(&process.pid));
        let one_has_gone = known.count() < self.own_times.len();
        let faults = processes.iter().map(|process| process.childrens_faults).sum();
        let before = std::mem::replace(&mut self.childrens_faults, faults);
        one_has_gone && faults <= before || processes.iter().any(|process| process.ignores_children)
    }

    fn add_own_times(&mut self, processes: &[Stat]) {
        let before = std::mem::take(&mut self.own_times);
        for process in processes {
            let finer = (processes.len() > 1).then(|| process.main_thread_time());
            let known = before.get(&process.pid).copied().unwrap_or_default();
            let time = process.own_time.max(finer.unwrap_or_default()).max(known);
            self.own_total += time - known;
            self.own_times.insert(process.pid, time);
        }
    }

    fn clocked(&self) -> Duration {
        self.clock.as_ref().map_or(Duration::ZERO, |(before, clock)| *before + clock.read())
    }
}

/// Each once, though one that is adopted meanwhile is listed under both of its parents.
fn members() -> Vec<i32> {
    let mut pids = tree::descendants(process::getpid().as_raw_pid());
    let mut seen = std::collections::HashSet::new();
    pids.retain(|&pid| seen.insert(pid));
    pids
}
