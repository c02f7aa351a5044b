//! What comes of building a program.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, bail};

use super::warm::{Warm, WarmSlot};
use crate::model::{Limits, Outcome, preview};
use crate::sys::aliases::Aliases;
use crate::sys::process::Command;

#[derive(Clone, Default)]
pub struct Executable {
    pub command: Command,
    /// What its runtime prints as it dies of a full heap, and of an uncaught exception.
    pub out_of_memory: Option<String>,
    pub crashed: Option<String>,
    /// Whether an interpreter or a virtual machine has to start first.
    pub needs_runtime: bool,
    /// Its source, if that is one file, for a hint at the files that it opens.
    pub source: Option<PathBuf>,
    /// What its language multiplies the time limit by, and then adds.
    pub extra_time: Option<(f64, Duration)>,
    pub warm: WarmSlot,
}

#[derive(Clone)]
#[allow(clippy::large_enum_variant, reason = "there is one for each build, and it is mostly ready")]
pub enum Built {
    Ready(Executable),
    /// With the compiler's message.
    Failed(Vec<u8>),
    /// It cannot be built on this machine, for this reason.
    Unavailable(String),
}

impl Executable {
    pub fn warm(&self) -> Option<&Warm> {
        self.warm.get().map(|warm| &**warm).filter(|warm| !warm.is_given_up())
    }

    pub fn limits(&self, usual: Limits) -> Limits {
        self.extra_time
            .map_or(usual, |(factor, extra)| usual.with_cpu(usual.cpu.mul_f64(factor) + extra))
    }
}

impl Built {
    pub fn or_blame(self, who: &str) -> Result<Executable> {
        match self {
            Built::Ready(executable) => Ok(executable),
            Built::Failed(message) => bail!(does_not_compile(who, &message)),
            Built::Unavailable(reason) => bail!("cannot run {who}: {reason}"),
        }
    }

    /// With `name` in its messages, where they would have the path of a copy.
    pub(super) fn naming(self, copy: &Path, name: &str) -> Built {
        match self {
            Built::Ready(mut executable) => {
                executable.command.aliases.add(copy.display(), name);
                Built::Ready(executable)
            }
            Built::Failed(message) => {
                let mut aliases = Aliases::default();
                aliases.add(copy.display(), name);
                Built::Failed(aliases.apply(message))
            }
            unavailable => unavailable,
        }
    }

    /// A program of whose language nothing is known.
    pub(super) fn plain(command: Command) -> Built {
        Built::Ready(Executable { command, ..Executable::default() })
    }
}

pub fn does_not_compile(who: &str, message: &[u8]) -> String {
    let lines = Outcome::compile_error(message).evidence;
    preview::captioned(format!("{who} does not compile:"), &lines)
}
