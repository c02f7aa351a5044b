//! The limits on one run of a program, and how the run went.

use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

use super::text::units::{DAY, GIB, MIB};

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
#[derive(Clone, Debug, Default)]
pub struct Run {
    pub exit: Exit,
    pub exceeded: Option<Limit>,
    pub usage: Usage,
    /// Its head and its tail.
    pub stderr: Vec<u8>,
    /// The scratch file with its stdout, if that went to one. The next run there replaces it.
    pub output: PathBuf,
    /// Of a warm run, how often it passed each probe.
    pub counts: Vec<u64>,
}

impl Run {
    /// Of a longer one, so many bytes are kept, with `…` on a line between its two ends.
    pub const MOST_STDERR: usize = 16 << 10;

    pub fn succeeded(&self) -> bool {
        self.exceeded.is_none() && self.exit == Exit::Code(0)
    }

    pub fn stderr_has(&self, marker: Option<&str>) -> bool {
        marker.is_some_and(|marker| String::from_utf8_lossy(&self.stderr).contains(marker))
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Usage {
    pub cpu: Duration,
    pub wall: Duration,
    /// Peak resident bytes, of all its processes together.
    pub memory: u64,
}

impl Usage {
    pub fn larger(self, other: Usage) -> Usage {
        Usage {
            cpu: self.cpu.max(other.cpu),
            wall: self.wall.max(other.wall),
            memory: self.memory.max(other.memory),
        }
    }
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
    /// Its number, and its name on this system.
    Signal(i32, Option<&'static str>),
}

impl Default for Exit {
    fn default() -> Exit {
        Exit::Code(0)
    }
}

impl fmt::Display for Exit {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Exit::Code(code) => write!(formatter, "exit code {code}"),
            Exit::Signal(_, Some(name)) => write!(formatter, "killed by {name}"),
            Exit::Signal(number, None) => write!(formatter, "killed by signal {number}"),
        }
    }
}
