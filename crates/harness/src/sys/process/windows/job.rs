//! A job object: a program with all that it starts.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::os::windows::io::{AsHandle, AsRawHandle, BorrowedHandle, HandleOrNull, OwnedHandle};
use std::process::Child;
use std::time::{Duration, Instant};
use std::{io, ptr};

use windows_sys::Win32::Foundation::{HANDLE, NTSTATUS, STATUS_CONTROL_C_EXIT, WAIT_TIMEOUT};
use windows_sys::Win32::System::JobObjects::*;
use windows_sys::Win32::System::ProcessStatus::{K32GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS};
use windows_sys::Win32::System::Threading::{
    OpenProcess, PROCESS_QUERY_LIMITED_INFORMATION, PROCESS_SYNCHRONIZE, PROCESS_VM_READ,
    WaitForSingleObject,
};

use crate::model::Usage;

/// The exit code of what we end, which no checker gives as a ruling.
pub const STOPPED: NTSTATUS = STATUS_CONTROL_C_EXIT;
const MOST_LISTED: usize = 1024;
const TIME_TO_DIE: Duration = Duration::from_secs(2);

// `Child` hides the first thread, which `ResumeThread` would need.
#[link(name = "ntdll")]
unsafe extern "system" {
    fn NtResumeProcess(process: HANDLE) -> NTSTATUS;
}

/// Dropping it ends its processes.
pub struct Job {
    handle: OwnedHandle,
    /// By id. A handle keeps a process's peak memory readable after it has ended.
    seen: HashMap<u32, OwnedHandle>,
}

/// `JOBOBJECT_BASIC_PROCESS_ID_LIST`, with room for its list.
#[repr(C)]
struct Ids {
    assigned: u32,
    listed: u32,
    ids: [usize; MOST_LISTED],
}

impl Job {
    pub fn new() -> io::Result<Job> {
        // SAFETY: both arguments are optional.
        let handle = own(unsafe { CreateJobObjectW(ptr::null(), ptr::null()) })?;
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        limits.BasicLimitInformation.LimitFlags =
            JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
        let (class, size) = (JobObjectExtendedLimitInformation, size_of_val(&limits) as u32);
        // SAFETY: the structure is the one for that class, and the size is its own.
        check(unsafe {
            SetInformationJobObject(handle.as_raw_handle(), class, (&raw const limits).cast(), size)
        })?;
        Ok(Job { handle, seen: HashMap::new() })
    }

    pub fn add(&self, process: BorrowedHandle) -> io::Result<()> {
        // SAFETY: both handles are open.
        check(unsafe { AssignProcessToJobObject(self.raw(), process.as_raw_handle()) })
    }

    /// Takes a child that was started suspended, so that nothing which it starts can escape.
    pub fn run(&mut self, child: &Child) -> io::Result<()> {
        self.add(child.as_handle())?;
        self.seen.insert(child.id(), child.as_handle().try_clone_to_owned()?);
        // SAFETY: the handle is open.
        match unsafe { NtResumeProcess(child.as_raw_handle()) } {
            0.. => Ok(()),
            status => Err(io::Error::other(format!("it cannot be resumed: {status:#x}"))),
        }
    }

    /// CPU time so far; and the memory of all together now, or of one at its peak.
    pub fn sample(&mut self) -> io::Result<Usage> {
        let mut list = Ids { assigned: 0, listed: 0, ids: [0; MOST_LISTED] };
        // With more processes than fit, it fails and still lists some.
        let _ = self.query(JobObjectBasicProcessIdList, &mut list);
        for &id in list.ids.iter().take(list.listed as usize) {
            if let Entry::Vacant(entry) = self.seen.entry(id as u32) {
                let access =
                    PROCESS_QUERY_LIMITED_INFORMATION | PROCESS_VM_READ | PROCESS_SYNCHRONIZE;
                // SAFETY: it takes only numbers.
                let _ = own(unsafe { OpenProcess(access, 0, id as u32) })
                    .map(|process| entry.insert(process));
            }
        }
        let (together, peak) = self.seen.values().map(memory).fold((0, 0), |(sum, peak), used| {
            // A working set includes the libraries that they share, and the commit charge does not.
            let private = used.WorkingSetSize.min(used.PagefileUsage);
            (sum + private, used.PeakWorkingSetSize.max(peak))
        });
        let mut account = JOBOBJECT_BASIC_ACCOUNTING_INFORMATION::default();
        self.query(JobObjectBasicAccountingInformation, &mut account)?;
        let ticks = (account.TotalUserTime + account.TotalKernelTime) as u64;
        let (cpu, memory) = (Duration::from_nanos(ticks * 100), together.max(peak) as u64);
        Ok(Usage { cpu, memory, ..Usage::default() })
    }

    /// Returns once they are gone, since until then their files cannot be removed.
    pub fn end(&self) -> io::Result<()> {
        // SAFETY: the handle is open.
        check(unsafe { TerminateJobObject(self.raw(), STOPPED as u32) })?;
        let deadline = Instant::now() + TIME_TO_DIE;
        // The job's own count of processes is documented to fall only once no handle is left.
        for process in self.seen.values() {
            exits_within(process, deadline.saturating_duration_since(Instant::now()));
        }
        Ok(())
    }

    /// `T` holds only integers.
    fn query<T>(&self, class: JOBOBJECTINFOCLASS, into: &mut T) -> io::Result<()> {
        let (into, size) = (ptr::from_mut(into).cast(), size_of::<T>() as u32);
        // SAFETY: no more than `size` bytes are written, and any bytes are valid there.
        check(unsafe { QueryInformationJobObject(self.raw(), class, into, size, ptr::null_mut()) })
    }

    fn raw(&self) -> HANDLE {
        self.handle.as_raw_handle()
    }
}

pub fn exits_within(process: &impl AsRawHandle, time: Duration) -> bool {
    // SAFETY: the handle is open.
    unsafe { WaitForSingleObject(process.as_raw_handle(), time.as_millis() as u32) != WAIT_TIMEOUT }
}

/// All zero if it cannot be read.
fn memory(process: &OwnedHandle) -> PROCESS_MEMORY_COUNTERS {
    let mut used = PROCESS_MEMORY_COUNTERS::default();
    let size = size_of_val(&used) as u32;
    // SAFETY: the handle is open, and the size is the structure's own.
    unsafe { K32GetProcessMemoryInfo(process.as_raw_handle(), &mut used, size) };
    used
}

/// For what a call has just returned.
fn own(handle: HANDLE) -> io::Result<OwnedHandle> {
    // SAFETY: it is null, or open and nobody else's.
    let handle = unsafe { HandleOrNull::from_raw_handle(handle) };
    handle.try_into().map_err(|_| io::Error::last_os_error())
}

pub fn check(succeeded: i32) -> io::Result<()> {
    if succeeded == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}
