//! Running a program under limits. All unsafe and OS-specific code is here.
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

pub use client::{Monitor, Streams};
pub use monitor::serve_if_asked;
pub use platform::memory_file;
pub use std::os::unix::fs::symlink;
pub use unix::{Revision, is_executable, largest_stack, launch_obstacle, make_executable};

use crate::model::units::{DAY, GIB, MIB};
use std::ffi::OsString;
use std::fmt;
use std::time::Duration;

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

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Limits {
    pub cpu: Duration,
    pub wall: Duration,
    pub memory: u64,
    /// `None` leaves the stack limit as the user's shell has it.
    pub stack: Option<u64>,
    pub output: u64,
    /// Whether stderr counts as output.
    pub counts_stderr: bool,
}

impl Limits {
    pub fn for_solution(cpu: Duration, memory: u64, output: u64) -> Limits {
        Limits { memory, stack: Some(memory), output, ..Limits::for_helper(cpu) }.with_cpu(cpu)
    }

    /// The same limits on a solution, with another time.
    pub fn with_cpu(self, cpu: Duration) -> Limits {
        Limits { cpu, wall: 2 * cpu + Duration::from_secs(1), ..self }
    }

    /// For checkers, interactors, validators and generators.
    pub fn for_helper(time: Duration) -> Limits {
        Limits { cpu: time, memory: 2 * GIB, stack: Some(512 * MIB), ..Limits::for_compiler(time) }
    }

    pub fn for_compiler(wall: Duration) -> Limits {
        Limits { cpu: DAY, wall, memory: 16 * GIB, stack: None, output: GIB, counts_stderr: false }
    }
}

/// How one run went.
#[derive(Clone, Debug)]
pub struct Run {
    pub exit: Exit,
    pub exceeded: Option<Limit>,
    pub usage: Usage,
    /// Its head and its tail.
    pub stderr: Vec<u8>,
}

impl Run {
    pub fn succeeded(&self) -> bool {
        self.exceeded.is_none() && self.exit == Exit::Code(0)
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Usage {
    pub cpu: Duration,
    pub wall: Duration,
    /// Peak resident bytes.
    pub memory: u64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Limit {
    Cpu,
    Wall,
    Memory,
    Output,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Exit {
    Code(i32),
    Signal(i32),
}

impl fmt::Display for Exit {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Exit::Code(code) => write!(formatter, "exit code {code}"),
            Exit::Signal(number) => match signal_hook::low_level::signal_name(number) {
                Some(name) => write!(formatter, "killed by {name}"),
                None => write!(formatter, "killed by signal {number}"),
            },
        }
    }
}
