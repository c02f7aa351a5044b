//! How a solution is run on an input. Tests put functions in place of the processes.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::model::probes::Dialect;
use crate::model::{Limits, Run};
use crate::programs::Executable;
use crate::sys::Worker;
use crate::sys::process::{Command, Stdin, WarmRun};

/// A JVM that is warm may be so many times as fast as a new one.
const WARM_JVM_GAIN: u32 = 4;

pub struct Launch<'a> {
    pub program: &'a Executable,
    /// The program's own, perhaps with a folder that has been made ready for it.
    pub command: Command,
    pub limits: Limits,
    pub input: Option<Stdin<'a>>,
    /// The scratch file for what it prints.
    pub output: &'a Path,
}

pub trait Executor: Sync {
    fn run(&self, worker: &mut Worker, launch: Launch) -> Result<Run>;

    /// A quicker one, whose results only nominate.
    fn warm(&self) -> &dyn Executor;
}

/// Starts a new process for each run.
pub struct Ordinary;

/// Asks the program's server, where it has one.
struct Warm;

impl Executor for Ordinary {
    fn run(&self, worker: &mut Worker, launch: Launch) -> Result<Run> {
        let input = launch.input.map(|it| worker.input(it.path, it.is_literal)).transpose()?;
        worker.run(launch.command, launch.limits, input, launch.output)
    }

    fn warm(&self) -> &dyn Executor {
        &Warm
    }
}

impl Executor for Warm {
    fn run(&self, worker: &mut Worker, mut launch: Launch) -> Result<Run> {
        let Some(warm) = launch.program.warm() else { return Ordinary.run(worker, launch) };
        let prepared = launch.command.dir.clone();
        let dir = match &prepared {
            Some(dir) => PathBuf::from(dir),
            None => worker.move_to_a_clean_folder(&mut launch.command)?,
        };
        let Launch { limits, input, output, .. } = launch;
        let asked = WarmRun { limits, input, output, first_count: warm.edit };
        let ran = worker.run_warm(&warm.command, &dir, asked)?;
        let may_be_too_slow = |run: &Run| {
            warm.dialect == Dialect::Java
                && warm.edit == 0
                && run.succeeded()
                && run.usage.cpu * WARM_JVM_GAIN > limits.cpu
        };
        launch.command.dir = prepared;
        match ran {
            Some(run) if !may_be_too_slow(&run) => Ok(run),
            Some(Run { counts, .. }) => Ok(Run { counts, ..Ordinary.run(worker, launch)? }),
            None => {
                warm.note_a_loss();
                Ordinary.run(worker, launch)
            }
        }
    }

    fn warm(&self) -> &dyn Executor {
        self
    }
}
