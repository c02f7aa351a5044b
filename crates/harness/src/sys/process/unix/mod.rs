//! Linux and macOS.
//!
//! Programs are started by a *monitor*: this same executable, run again with a hidden argument.
//! A child inherits the peak memory of whatever started it, so that process has to stay small.
//! The monitor also outlives a harness that is killed, and ends what is still running.

mod child;
mod client;
mod drain;
mod linger;
mod monitor;
#[cfg_attr(target_os = "linux", path = "linux/mod.rs")]
#[cfg_attr(target_os = "macos", path = "macos/mod.rs")]
mod platform;
mod reap;
mod supervise;
mod wire;

use std::io;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

pub use child::largest_stack;
pub use client::Monitor;
pub use linger::{has_bytes_within, linger_on};
pub use monitor::prepare;
pub use platform::STACK_FLAG;

use crate::model::Exit;

/// Laid over the built-in table of languages.
pub const LANGUAGES: &str = "";

pub const CAN_FORK: bool = true;

pub fn killed_by(signal: i32) -> Exit {
    Exit::Signal(signal, signal_hook::low_level::signal_name(signal))
}

pub fn raise_on_interrupt(flag: &Arc<AtomicBool>) -> io::Result<()> {
    for signal in [libc::SIGINT, libc::SIGTERM, libc::SIGHUP] {
        signal_hook::flag::register(signal, flag.clone())?;
    }
    Ok(())
}
