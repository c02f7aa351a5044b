//! The memory of several processes together, in which a page that they share counts once.

use std::fs;
use std::time::Instant;

use super::tree::Stat;

#[derive(Default)]
pub struct Peak {
    bytes: u64,
    /// Memory grows only by page faults. This is their number when the shares were last added up.
    faults: u64,
    rests_until: Option<Instant>,
}

impl Peak {
    /// The most bytes that the processes have been seen to hold at once.
    pub fn update(&mut self, processes: &[Stat]) -> u64 {
        let resident = || processes.iter().map(|process| process.resident);
        self.bytes = resident().fold(self.bytes, u64::max);
        let faults = processes.iter().map(|process| process.faults).sum();
        let started = Instant::now();
        if resident().sum::<u64>() > self.bytes
            && faults != self.faults
            && self.rests_until < Some(started)
        {
            self.add_up(processes);
            // The kernel walks every page for this, which must not take a core from the program.
            (self.faults, self.rests_until) = (faults, Some(started + 4 * started.elapsed()));
        }
        self.bytes
    }

    fn add_up(&mut self, processes: &[Stat]) {
        let shares = Vec::from_iter(processes.iter().map(share));
        if shares.iter().sum::<u64>() > self.bytes {
            // One that ends meanwhile hands its share to the others, and would be counted twice.
            let confirmed = processes.iter().zip(shares).map(|(one, first)| share(one).min(first));
            self.bytes = self.bytes.max(confirmed.sum());
        }
    }
}

/// Its own pages, and its part of those that it shares: the proportional set size.
fn share(process: &Stat) -> u64 {
    if process.resident == 0 || borrows_its_parents_memory(process) {
        return 0;
    }
    let sizes = fs::read_to_string(format!("/proc/{}/smaps_rollup", process.pid));
    let kib = sizes.ok().and_then(|sizes| {
        sizes.split_once("\nPss:")?.1.split_whitespace().next()?.parse::<u64>().ok()
    });
    // A process can forbid that reading, and is then charged in full.
    kib.map_or_else(|| Stat::of(process.pid).map_or(0, |now| now.resident), |kib| kib << 10)
}

/// As a child of `vfork` or `posix_spawn` does until it starts its program. All its sizes are then
/// its parent's, whereas a child of `fork` starts without its parent's pages of code.
fn borrows_its_parents_memory(process: &Stat) -> bool {
    let sizes = |pid: i32| -> Vec<u64> {
        let line = fs::read_to_string(format!("/proc/{pid}/statm")).unwrap_or_default();
        line.split_whitespace().filter_map(|pages| pages.parse().ok()).collect()
    };
    // The parent's other threads run on.
    let [before, own, after] = [process.parent, process.pid, process.parent].map(sizes);
    let is_between = |((a, b), own): ((&u64, &u64), &u64)| (a.min(b)..=a.max(b)).contains(&own);
    !after.is_empty() && before.iter().zip(&after).zip(&own).all(is_between)
}
