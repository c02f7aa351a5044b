//! Choosing how a program is built: by Cargo, by its own scripts, or by the table of languages.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::Result;

use super::builder::Builder;
use super::built::Built;
use super::compiler::locate;
use super::crates::Binary;
use super::mode::Mode;
use super::{cargo, compile, leftovers, projects, scripts};
use crate::model::{Limits, Origin, Program};
use crate::sys::files;
use crate::sys::process::Command;

impl Builder<'_> {
    /// Builds those of the programs that are Cargo's, in as few runs of Cargo as can be.
    pub fn prefetch<'p>(&self, programs: impl IntoIterator<Item = &'p Program>) -> Result<()> {
        let mut built = self.from_cargo.lock().unwrap();
        let binaries = programs.into_iter().filter_map(Binary::of);
        let wanted: BTreeSet<_> = binaries.filter(|binary| !built.contains_key(binary)).collect();
        if let Some(workspace) = self.workspace.filter(|_| !wanted.is_empty()) {
            built.extend(cargo::build(self, &workspace.root, Vec::from_iter(wanted))?);
        }
        Ok(())
    }

    pub(super) fn build(&self, program: &Program, limits: &Limits, mode: Mode) -> Result<Built> {
        if let Some(reason) = &program.unsupported {
            return Ok(Built::Unavailable(reason.clone()));
        }
        match &program.origin {
            Origin::Cargo { .. } => {
                self.prefetch([program])?;
                let binary = Binary::of(program).expect("the origin is Cargo");
                Ok(self.from_cargo.lock().unwrap()[&binary].clone())
            }
            Origin::Source(path) => self.build_source(program, path, limits, mode),
            Origin::Command(words) => {
                let command = locate(Command::new(words).in_dir(std::env::current_dir()?));
                Ok(command.map_or_else(Built::Unavailable, Built::plain))
            }
        }
    }

    fn build_source(
        &self,
        program: &Program,
        path: &Path,
        limits: &Limits,
        mode: Mode,
    ) -> Result<Built> {
        if files::extension(path) == "rs"
            && !program.is_from_jury
            && let Some(binary) = projects::binary(self, path)?
        {
            let dir = binary.dir.clone().unwrap_or_default();
            return Ok(cargo::build(self, &dir, vec![binary])?.remove(0).1);
        }
        let has_scripts = scripts::has_scripts(path);
        let mut built = match has_scripts {
            true => scripts::build(self, program, path)?,
            false => compile::build(self, program, path, limits, mode)?,
        };
        match (&mut built, &program.guess) {
            (Built::Unavailable(reason), Some(guess)) => {
                *reason = format!("it {guess}, and {reason}")
            }
            (_, Some(guess)) => {
                self.events.warn_once(&format!("{} {guess}, and is run so", program.name))
            }
            (_, None) => {}
        }
        if let Built::Ready(executable) = &mut built {
            executable.source = path.is_file().then(|| path.into());
            if (program.is_from_jury || path.is_dir()) && !has_scripts {
                let own_files = leftovers::own_files(path, program.is_from_jury)?;
                executable.command.own_files = Some(own_files.into());
            }
        }
        Ok(built)
    }
}
