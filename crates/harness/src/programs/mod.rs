//! Turning recipes into programs that can be run.

pub mod bundle;
mod cache;
mod cargo;
mod cargo_freshness;
mod compile;
mod dependencies;
mod java;
mod languages;
mod scripts;
mod staging;
mod stamp;

pub use languages::Languages;

use crate::cli::session::Session;
use crate::formats::problem::{Helper, Origin, Program};
use crate::model::preview;
use crate::sys::process::{Command, Limits};
use anyhow::{Result, bail};
use std::collections::HashMap;
use std::ffi::OsString;
use std::sync::Mutex;
use tempfile::TempDir;

/// The variable by which a program can tell that it is being judged.
const ONLINE_JUDGE: &str = "ONLINE_JUDGE";

#[derive(Clone, Default)]
pub struct Executable {
    pub command: Command,
    /// What its runtime prints as it dies of a full heap, and of an uncaught exception.
    pub out_of_memory: Option<String>,
    pub crashed: Option<String>,
    /// Whether an interpreter or a virtual machine has to start first.
    pub needs_runtime: bool,
}

#[derive(Clone)]
pub enum Built {
    Ready(Executable),
    /// With the compiler's message.
    Failed(Vec<u8>),
    /// It cannot be built on this machine, for this reason.
    Unavailable(String),
}

/// The programs that it makes last as long as it does.
pub struct Builder<'a> {
    pub session: &'a Session,
    debug: bool,
    /// Cargo may overwrite its own binaries at any time, so they are linked in here.
    dir: TempDir,
    from_cargo: Mutex<HashMap<cargo::Binary, Built>>,
}

impl<'a> Builder<'a> {
    pub fn new(session: &'a Session, debug: bool) -> Result<Builder<'a>> {
        Ok(Builder { session, debug, dir: session.scratch_dir()?, from_cargo: Mutex::default() })
    }

    /// Builds those of the recipes that are Cargo's, in as few runs of Cargo as can be.
    pub fn prefetch<'r>(&self, recipes: impl IntoIterator<Item = &'r Program>) -> Result<()> {
        let mut built = self.from_cargo.lock().unwrap();
        let mut wanted: Vec<_> = recipes
            .into_iter()
            .filter_map(cargo::Binary::of)
            .filter(|binary| !built.contains_key(binary))
            .collect();
        wanted.sort();
        wanted.dedup();
        if !wanted.is_empty() {
            built.extend(cargo::build(self.session, wanted, self.debug, self.dir.path())?);
        }
        Ok(())
    }

    pub fn solution(&self, recipe: &Program, limits: &Limits) -> Result<Built> {
        let mut built = self.build(recipe, limits, self.debug)?;
        if let (Built::Ready(program), true) = (&mut built, self.debug) {
            program.command.env.push(("RUST_BACKTRACE".into(), "1".into()));
        }
        Ok(built)
    }

    /// Any failure is an error, since there is no verdict to give a helper.
    pub fn helper(&self, role: Helper, recipe: &Program, limits: &Limits) -> Result<Executable> {
        self.build(recipe, limits, false)?.or_blame(&format!("the {} {}", role.noun(), recipe.name))
    }

    pub fn build(&self, recipe: &Program, limits: &Limits, debug: bool) -> Result<Built> {
        if let Some(reason) = &recipe.unsupported {
            return Ok(Built::Unavailable(reason.clone()));
        }
        match &recipe.origin {
            Origin::Cargo { .. } => {
                self.prefetch([recipe])?;
                let binary = cargo::Binary::of(recipe).expect("the origin is Cargo");
                Ok(self.from_cargo.lock().unwrap()[&binary].clone())
            }
            Origin::Source(path) => {
                let mut built = compile::build(self.session, recipe, path, limits, debug)?;
                match (&mut built, &recipe.guess) {
                    (Built::Unavailable(reason), Some(guess)) => {
                        *reason = format!("it {guess}, and {reason}")
                    }
                    (_, Some(guess)) => {
                        self.session.warn_once(format!("{} {guess}, and is run so", recipe.name))
                    }
                    (_, None) => {}
                }
                if let Built::Ready(program) = &mut built {
                    program.command.own_files =
                        (recipe.is_from_jury || path.is_dir()).then(|| path.clone());
                }
                Ok(built)
            }
            Origin::Command(words) => {
                let here = std::env::current_dir()?;
                Ok(match locate(Command::new(words).in_dir(here)) {
                    Ok(command) => Built::Ready(Executable { command, ..Executable::default() }),
                    Err(missing) => Built::Unavailable(missing),
                })
            }
        }
    }
}

impl Built {
    pub fn or_blame(self, who: &str) -> Result<Executable> {
        match self {
            Built::Ready(program) => Ok(program),
            Built::Failed(message) => {
                bail!("{who} does not compile:\n{}", preview::message(&message))
            }
            Built::Unavailable(reason) => bail!("cannot run {who}: {reason}"),
        }
    }

    fn executable(path: impl Into<OsString>) -> Built {
        Built::Ready(Executable { command: Command::new([path]), ..Executable::default() })
    }
}

/// Searches the PATH once, and not again for every run.
fn locate(mut command: Command) -> Result<Command, String> {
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
