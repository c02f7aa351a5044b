//! A program with all that it starts.
//!
//! An orphan goes to launchd here. It is known by its group, or by the serial number of its first
//! parent, which it keeps. So one is missed only if it leaves the group, and its parent came and
//! went between two samples.

#![allow(unsafe_code)]

use std::collections::HashMap;
use std::time::Duration;
use std::{mem, thread};

use rustix::process::{self, Pid, Signal};

use crate::model::Usage;

pub struct Family {
    first: Pid,
    /// The CPU time of each when it was last seen, by its serial number.
    own_times: HashMap<u64, Duration>,
}

/// XNU's `proc_uniqidentifierinfo`. Unlike a process id, a serial number is never used again.
#[repr(C)]
#[derive(Default)]
struct Lineage {
    executable: [u8; 16],
    serial: u64,
    parents_serial: u64,
    unused: [u64; 3],
}

unsafe extern "C" {
    /// The numerator and the denominator of a tick's nanoseconds.
    fn mach_timebase_info(ratio: &mut [u32; 2]) -> i32;
}

impl Family {
    pub fn of(first: Pid) -> Family {
        let own_times = lineage(first).map(|first| (first.serial, Duration::ZERO));
        Family { first, own_times: own_times.into_iter().collect() }
    }

    /// What they have used so far, all together.
    pub fn sample(&mut self) -> Usage {
        let (mut reported, mut memory) = (Duration::ZERO, 0);
        for (pid, serial) in self.members() {
            let Some(used) = resources(pid) else { continue };
            let own_time = duration(used.ri_user_time + used.ri_system_time);
            self.own_times.insert(serial, own_time);
            reported += own_time + duration(used.ri_child_user_time + used.ri_child_system_time);
            // Unlike the resident size, it leaves out the libraries that they all share.
            memory += used.ri_phys_footprint;
        }
        Usage { cpu: reported.max(self.own_times.values().sum()), memory, ..Usage::default() }
    }

    pub fn needs_close_watch(&self) -> bool {
        false
    }

    /// Kills the orphans. What they used is known only from the samples.
    pub fn end(&mut self, _: &mut Usage) {
        // Bounded, because a process that has changed its user cannot be killed.
        for _ in 0..2000 {
            let orphans = self.members();
            if orphans.is_empty() {
                return;
            }
            for (orphan, _) in orphans {
                let _ = process::kill_process(orphan, Signal::KILL);
            }
            thread::sleep(Duration::from_micros(500));
        }
    }

    /// Those that are alive, with their serial numbers.
    fn members(&mut self) -> Vec<(Pid, u64)> {
        let mut members = Vec::new();
        for pid in younger_than_the_monitor().into_iter().rev() {
            let Some(Lineage { serial, parents_serial, .. }) = lineage(pid) else { continue };
            if [serial, parents_serial].iter().any(|known| self.own_times.contains_key(known))
                || process::getpgid(Some(pid)) == Ok(self.first)
            {
                self.own_times.entry(serial).or_default();
                members.push((pid, serial));
            }
        }
        members
    }
}

/// The kernel lists the living from the youngest on.
fn younger_than_the_monitor() -> Vec<Pid> {
    let mut pids = vec![0; 4096];
    // SAFETY: the size is the buffer's own. What is not filled stays zero.
    unsafe { libc::proc_listallpids(pids.as_mut_ptr().cast(), size_of_val(&pids[..]) as i32) };
    let monitor = process::getpid();
    pids.into_iter().map_while(Pid::from_raw).take_while(|&pid| pid != monitor).collect()
}

fn lineage(pid: Pid) -> Option<Lineage> {
    const PROC_PIDUNIQIDENTIFIERINFO: i32 = 17;
    const EVEN_IF_ENDED: u64 = 1;
    let (mut lineage, size) = (Lineage::default(), size_of::<Lineage>() as i32);
    let (pid, into) = (pid.as_raw_pid(), (&raw mut lineage).cast());
    // SAFETY: the structure is the one for that flavour, and the size is its own.
    let filled =
        unsafe { libc::proc_pidinfo(pid, PROC_PIDUNIQIDENTIFIERINFO, EVEN_IF_ENDED, into, size) };
    (filled == size).then_some(lineage)
}

fn resources(pid: Pid) -> Option<libc::rusage_info_v2> {
    // SAFETY: it holds only integers, for which zero is valid.
    let mut used: libc::rusage_info_v2 = unsafe { mem::zeroed() };
    let into = (&raw mut used).cast();
    // SAFETY: the structure is the one for that flavour.
    let failed = unsafe { libc::proc_pid_rusage(pid.as_raw_pid(), libc::RUSAGE_INFO_V2, into) };
    (failed == 0).then_some(used)
}

fn duration(ticks: u64) -> Duration {
    let mut ratio = [1, 1];
    // SAFETY: the array is laid out as `mach_timebase_info_data_t` is.
    unsafe { mach_timebase_info(&mut ratio) };
    Duration::from_nanos(ticks) * ratio[0] / ratio[1]
}
