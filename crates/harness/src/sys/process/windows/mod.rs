//! Windows. Each program runs in a job object, which accounts for all that it starts and ends it
//! even if the harness is killed. So the monitor needs no process of its own.

#![allow(unsafe_code)]

pub mod disk;
mod job;
mod monitor;

use std::os::windows::io::BorrowedHandle;

use signal_hook::consts::{SIGBREAK, SIGINT, SIGTERM};
use windows_sys::Win32::System::Diagnostics::Debug::{
    SEM_FAILCRITICALERRORS, SEM_NOGPFAULTERRORBOX, SetErrorMode,
};
use windows_sys::Win32::System::Threading::GetCurrentProcess;

pub use monitor::{Monitor, Streams};

pub const STOP_SIGNALS: &[i32] = &[SIGINT, SIGTERM, SIGBREAK];
/// Laid over the built-in table of languages.
pub const LANGUAGES: &str = include_str!("../../../../templates/languages-windows.toml");
/// What [`disk::widen_stack`] gives a program. Each of its threads reserves as much by default.
const STACK: u32 = 256 << 20;

pub fn largest_stack() -> u64 {
    STACK.into()
}

/// Settings of this process that the programs inherit.
pub fn prepare() {
    // SAFETY: it takes only flags.
    unsafe { SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX) };
    anstyle_query::windows::enable_ansi_colors();
    // Covers a program between its start and its entry into a job of its own.
    if let Ok(job) = job::Job::new() {
        // SAFETY: a process's handle on itself is always valid.
        let _ = job.add(unsafe { BorrowedHandle::borrow_raw(GetCurrentProcess()) });
        std::mem::forget(job);
    }
}
