//! Windows. Each program runs in a job object, which accounts for all that it starts and ends it
//! even if the harness is killed. So the monitor needs no process of its own.

#![allow(unsafe_code)]

mod job;
mod monitor;

use std::io;
use std::os::windows::io::{AsRawHandle, BorrowedHandle};
use std::ptr::null_mut;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

pub use monitor::Monitor;
use windows_sys::Win32::System::Console::{
    CTRL_CLOSE_EVENT, ENABLE_VIRTUAL_TERMINAL_PROCESSING, GetConsoleMode, SetConsoleCtrlHandler,
    SetConsoleMode,
};
use windows_sys::Win32::System::Diagnostics::Debug::{
    SEM_FAILCRITICALERRORS, SEM_NOGPFAULTERRORBOX, SetErrorMode,
};
use windows_sys::Win32::System::Pipes::PeekNamedPipe;
use windows_sys::Win32::System::Threading::GetCurrentProcess;

use crate::model::Exit;
use crate::sys::disk;

/// Laid over the built-in table of languages.
pub const LANGUAGES: &str = include_str!("../../../../templates/languages-windows.toml");
/// No linker is asked, since [`disk::widen_stack`] does it.
pub const STACK_FLAG: &str = "";

pub fn largest_stack() -> u64 {
    disk::STACK.into()
}

/// Settings of this process that the programs inherit.
pub fn prepare() {
    // SAFETY: it takes only flags.
    unsafe { SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX) };
    for console in [io::stdout().as_raw_handle(), io::stderr().as_raw_handle()] {
        let mut mode = 0;
        // SAFETY: `mode` outlives the call, and both calls refuse a handle that is no console's.
        unsafe {
            if GetConsoleMode(console, &mut mode) != 0 {
                SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
            }
        }
    }
    // Covers a program between its start and its entry into a job of its own.
    if let Ok(job) = job::Job::new() {
        // SAFETY: a process's handle on itself is always valid.
        let _ = job.add(unsafe { BorrowedHandle::borrow_raw(GetCurrentProcess()) });
        std::mem::forget(job);
    }
}

pub fn raise_on_interrupt(flag: &Arc<AtomicBool>) -> io::Result<()> {
    static FLAGS: Mutex<Vec<Arc<AtomicBool>>> = Mutex::new(Vec::new());
    // Windows calls it on a thread of its own, so it may lock.
    extern "system" fn handle(event: u32) -> i32 {
        FLAGS.lock().unwrap().iter().for_each(|flag| flag.store(true, Ordering::Relaxed));
        // When the window is closed, returning ends the process before it has cleaned up.
        if event == CTRL_CLOSE_EVENT {
            std::thread::sleep(std::time::Duration::from_secs(5));
        }
        true.into()
    }
    FLAGS.lock().unwrap().push(flag.clone());
    // SAFETY: the handler is a function, so it lasts as long as the process.
    job::check(unsafe { SetConsoleCtrlHandler(Some(handle), true.into()) })
}

/// Nothing is gained here that has been measured.
pub fn linger_on(_pipe: &io::PipeReader, _moment: Duration) {}

pub const CAN_FORK: bool = false;

pub fn killed_by(signal: i32) -> Exit {
    Exit::Signal(signal, None)
}

/// Whether a read would not block, as it would not at the end either.
pub fn has_bytes_within(pipe: &io::PipeReader, time: Duration) -> bool {
    let (started, mut bytes) = (Instant::now(), 0);
    while started.elapsed() < time {
        // SAFETY: `bytes` outlives the call, which takes null for all that is not wanted.
        let is_open = unsafe {
            PeekNamedPipe(pipe.as_raw_handle(), null_mut(), 0, null_mut(), &mut bytes, null_mut())
        };
        if is_open == 0 || bytes > 0 {
            return true;
        }
        std::thread::sleep(Duration::from_micros(100));
    }
    false
}
