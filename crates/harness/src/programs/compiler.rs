//! Finding a compiler, and running it.

use std::time::Duration;

use anyhow::Result;

use crate::model::{Limits, units};
use crate::sys::Worker;
use crate::sys::process::Command;

pub const COMPILE_TIME: Duration = Duration::from_secs(120);

#[derive(Default)]
pub struct Compiled {
    pub succeeded: bool,
    /// The compiler's warnings; or all that it said, if it failed.
    pub message: Vec<u8>,
}

impl Compiled {
    pub const SILENTLY: Compiled = Compiled { succeeded: true, message: Vec::new() };
}

pub fn run(worker: &mut Worker, command: Command) -> Result<Compiled> {
    let aliases = command.aliases.clone();
    let (run, stdout) = worker.capture(command, Limits::for_compiler(COMPILE_TIME))?;
    if run.succeeded() {
        return Ok(Compiled { succeeded: true, message: run.stderr });
    }
    let mut message = [run.stderr, aliases.apply(stdout)].concat();
    if run.exceeded.is_some() {
        message.extend(
            format!("the compiler was stopped after {}", units::time(run.usage.wall)).bytes(),
        );
    }
    Ok(Compiled { succeeded: false, message })
}

/// Searches the PATH once, and not again for every run.
pub fn locate(mut command: Command) -> Result<Command, String> {
    let program = command.words.first_mut().ok_or("the command is empty")?;
    match which::which(&*program) {
        Ok(path) => *program = path.into(),
        Err(_) if program.as_encoded_bytes().contains(&b'/') => {
            return Err(format!("`{}` is not an executable file", program.display()));
        }
        Err(_) => {
            return Err(format!("`{}` is not installed, or not on the PATH", program.display()));
        }
    }
    Ok(command)
}
