//! The builds that commands ask for, and whose fault it is if one fails.

use std::ops::ControlFlow;

use anyhow::Result;

use super::builder::Builder;
use super::built::{Built, Executable};
use super::mode::Mode;
use super::{entrants, projects, scripts};
use crate::model::{Event, Helper, Limits, Origin, Program};
use crate::sys::files;

impl Builder<'_> {
    pub fn solution(&self, program: &Program, limits: &Limits) -> Result<Built> {
        let mut built = match entrants::is_one_of_many(program) {
            true => entrants::build(self, program, limits)?,
            false => self.build(program, limits, self.mode)?,
        };
        if let Some(bundle) = program.source().filter(|_| program.is_alone) {
            // Cargo gives only its name, which is that of the source too.
            let [own, shown] =
                [&files::name(bundle), &program.name].map(|name| format!(" {name}:"));
            built = built.naming(bundle, &program.name).naming(own.as_ref(), &shown);
        }
        match (&mut built, program.source()) {
            (Built::Ready(executable), _) if self.is_debugging() => {
                executable.command.env.push(("RUST_BACKTRACE".into(), "1".into()))
            }
            (Built::Failed(message), Some(source))
                if !program.is_entrant && !program.is_from_jury && !program.is_alone =>
            {
                let advice = projects::how_to_add_a_crate(self, source, message);
                message.splice(..0, advice.unwrap_or_default().into_bytes());
            }
            _ => {}
        }
        Ok(built)
    }

    /// A build that prints what the judged one does, or else traps on an overflow. It needs more time
    /// and memory. `None` if the program's language has no such build.
    pub fn checked(&self, program: &Program, limits: &Limits) -> Result<Option<Built>> {
        let language = match &program.origin {
            Origin::Cargo { .. } => self.languages()?.named("rust"),
            Origin::Source(path) if !scripts::has_scripts(path) => {
                self.languages()?.of_program(program, path)?
            }
            _ => None,
        };
        if !language.is_some_and(|language| language.can_be_checked()) {
            return Ok(None);
        }
        self.in_mode(Mode::Checked).solution(program, limits).map(Some)
    }

    /// Side by side, since a compiler may take seconds.
    pub fn solutions(&self, programs: &[&Program], limits: &Limits) -> Result<Vec<Built>> {
        let mut all = Vec::new();
        self.machine.in_order(
            programs.len(),
            |_, index| self.solution(programs[index], limits),
            |_, built| {
                all.push(built);
                Ok(ControlFlow::Continue(()))
            },
        )?;
        Ok(all)
    }

    /// For a command that gives no verdict on cases. `None` once it has told of a compile error.
    pub fn solution_if_it_compiles(
        &self,
        program: &Program,
        limits: &Limits,
    ) -> Result<Option<Executable>> {
        self.unless_it_failed(program, self.solution(program, limits)?)
    }

    pub fn unless_it_failed(&self, program: &Program, built: Built) -> Result<Option<Executable>> {
        match built {
            Built::Failed(message) => {
                self.events.emit(Event::NotCompiled { solution: program.name.clone(), message });
                Ok(None)
            }
            built => built.or_blame(&program.name).map(Some),
        }
    }

    /// Any failure is an error, since there is no verdict to give a helper.
    pub fn helper(&self, role: Helper, program: &Program, limits: &Limits) -> Result<Executable> {
        self.as_judged(program, limits)?.or_blame(&format!("the {} {}", role.noun(), program.name))
    }

    /// Even under `--debug`.
    pub fn as_judged(&self, program: &Program, limits: &Limits) -> Result<Built> {
        self.build(program, limits, Mode::Judged)
    }
}
