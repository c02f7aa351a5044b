//! Linux and macOS.
//!
//! Programs are started by a *monitor*: this same executable, run again with a hidden argument.
//! A child inherits the peak memory of whatever started it, so that process has to stay small.
//! The monitor also outlives a harness that is killed, and ends what is still running.

mod child;
mod client;
pub mod disk;
mod drain;
mod monitor;
#[cfg_attr(target_os = "linux", path = "linux/mod.rs")]
#[cfg_attr(target_os = "macos", path = "macos/mod.rs")]
mod platform;
mod supervise;
mod wire;

pub use std::os::fd::OwnedFd as Handle;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};
use std::{io, thread};

pub use child::largest_stack;
pub use client::Monitor;
pub use monitor::prepare;
pub use platform::STACK_FLAG;
use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::Command;

/// Laid over the built-in table of languages.
pub const LANGUAGES: &str = "";

pub fn raise_on_interrupt(flag: &Arc<AtomicBool>) -> io::Result<()> {
    for signal in [libc::SIGINT, libc::SIGTERM, libc::SIGHUP] {
        signal_hook::flag::register(signal, flag.clone())?;
    }
    Ok(())
}

/// Watches an empty pipe or socket for a moment, before a read goes to sleep on it. Waking a core
/// that has gone idle is a large part of a short run, and most of a quick exchange.
pub fn linger_on(stream: &impl std::os::fd::AsFd, moment: Duration) {
    let deadline = Instant::now() + moment;
    // Asking for the number of bytes would take the lock that the writer needs. This does not.
    let mut watched = [PollFd::new(stream, PollFlags::IN)];
    while poll(&mut watched, Some(&Timespec::default())) == Ok(0) && Instant::now() < deadline {
        thread::yield_now();
    }
}

pub fn duplicate(stream: impl std::os::fd::AsFd) -> io::Result<Handle> {
    stream.as_fd().try_clone_to_owned()
}
