//! Running a program under limits.
//!
//! Programs are started by a *monitor*: this same executable, run again with a hidden argument.
//! A child inherits the peak memory of whatever started it, so that process has to stay small.
//! The monitor also outlives a harness that is killed, and ends what is still running.

mod client;
mod drain;
mod monitor;
#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(target_os = "macos", path = "macos.rs")]
mod platform;
mod supervise;
mod unix;
mod wire;

use std::ffi::OsString;
use std::fmt;

use crate::model::names;

pub use client::{Monitor, Streams};
pub use monitor::serve_if_asked;
pub use platform::memory_file;
pub use std::os::unix::fs::symlink;
pub use unix::{Revision, is_executable, largest_stack, launch_obstacle, make_executable};

pub const NULL_DEVICE: &str = "/dev/null";

#[derive(Clone, Debug, Default)]
pub struct Command {
    /// The program, then its arguments.
    pub words: Vec<OsString>,
    pub env: Vec<(String, OsString)>,
    /// Where it runs, if not in a clean folder.
    pub dir: Option<OsString>,
    /// A file, or a folder of them, to be copied into that clean folder.
    pub own_files: Option<std::path::PathBuf>,
}

impl Command {
    pub fn new<W: Into<OsString>>(words: impl IntoIterator<Item = W>) -> Command {
        Command::default().args(words)
    }

    pub fn args<W: Into<OsString>>(mut self, words: impl IntoIterator<Item = W>) -> Command {
        self.words.extend(words.into_iter().map(Into::into));
        self
    }

    pub fn env(mut self, name: &str, value: impl Into<OsString>) -> Command {
        self.env.push((name.into(), value.into()));
        self
    }

    pub fn in_dir(mut self, dir: impl Into<OsString>) -> Command {
        self.dir = Some(dir.into());
        self
    }
}

/// As it could be typed in a shell.
impl fmt::Display for Command {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let quote = |word: &OsString| names::quote(&word.to_string_lossy());
        let env = self.env.iter().map(|(name, value)| format!("{name}={}", quote(value)));
        formatter.write_str(&Vec::from_iter(env.chain(self.words.iter().map(quote))).join(" "))
    }
}
