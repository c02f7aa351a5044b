//! Running a program under limits.

mod bounds;
mod command;
mod mishap;
#[cfg_attr(unix, path = "unix/mod.rs")]
#[cfg_attr(windows, path = "windows/mod.rs")]
mod os;
mod server;
mod streams;

pub use bounds::HeadAndTail;
pub use command::Command;
pub use mishap::Mishap;
pub use os::{CAN_FORK, LANGUAGES, Monitor, STACK_FLAG, largest_stack, linger_on, prepare};
pub use server::{Server, WarmCommand, WarmRun};
pub use streams::{Stdin, Streams};

use super::cancel::Cancel;
pub use super::disk::{NULL_DEVICE, folder_lock, is_executable, is_held_open, is_machine_code};

impl Cancel {
    pub fn on_signals() -> std::io::Result<Cancel> {
        let cancel = Cancel::default();
        os::raise_on_interrupt(&cancel.own)?;
        Ok(cancel)
    }
}
