//! How a solution is run on an input. Tests put functions in place of the processes.

use std::fs::File;
use std::path::Path;

use anyhow::Result;

use crate::model::{Limits, Run};
use crate::programs::Executable;
use crate::sys::Worker;

pub trait Executor: Sync {
    /// What the program prints goes to the scratch file `output`.
    fn run(
        &self,
        worker: &mut Worker,
        program: &Executable,
        limits: Limits,
        input: File,
        output: &Path,
    ) -> Result<Run>;
}

/// Starts a new process for each run.
pub struct Ordinary;

impl Executor for Ordinary {
    fn run(
        &self,
        worker: &mut Worker,
        program: &Executable,
        limits: Limits,
        input: File,
        output: &Path,
    ) -> Result<Run> {
        worker.run(program.command.clone(), limits, Some(input), output)
    }
}
