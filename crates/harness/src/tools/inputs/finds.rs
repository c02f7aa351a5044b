//! Where an input that has broken a solution outlasts the run that made it.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::model::{Problem, names};
use crate::sys::files::{self, Digest};
use crate::sys::{Machine, guess_mark};

/// Returns the path of the copy.
pub fn keep(
    machine: &Machine,
    problem: &Problem,
    input: &Path,
    is_guessed: bool,
) -> Result<PathBuf> {
    let path = path_for(machine, problem, input)?;
    files::replace(&path, &files::read(input)?)?;
    guess_mark::set(&path, is_guessed).map(|()| path)
}

/// Keeps only the mark, for an input that leaves through a pipe.
pub fn remember_as_guessed(machine: &Machine, problem: &Problem, input: &Path) -> Result<()> {
    guess_mark::set(&path_for(machine, problem, input)?, true)
}

/// Whether we have made an input with this content from a guess.
pub fn was_guessed(machine: &Machine, problem: &Problem, input: &Path) -> Result<bool> {
    Ok(guess_mark::of(&path_for(machine, problem, input)?).is_some())
}

fn path_for(machine: &Machine, problem: &Problem, input: &Path) -> Result<PathBuf> {
    let dir = machine.state_dir()?.join("stress").join(names::as_file_name(&problem.name));
    files::create_dir(&dir)?;
    Ok(dir.join(format!("{:08x}.in", Digest::of_file(input)? as u32)))
}
