//! Asking a problem's validators whether an input keeps to the statement.

use super::{Outcome, checker};
use crate::formats::problem::{Helper, Problem};
use crate::model::preview;
use crate::programs::{Builder, Built, Executable};
use crate::sys::process::{Exit, Limits};
use crate::sys::worker::Worker;
use anyhow::{Result, bail};
use std::path::Path;

/// With no programs, it accepts everything.
pub struct Validator {
    programs: Vec<Executable>,
    limits: Limits,
    success: Exit,
    literal: bool,
}

impl Validator {
    pub fn build(builder: &Builder, problem: &Problem, time_scale: f64) -> Result<Validator> {
        let limits = problem.settings.helper_limits(time_scale);
        let mut programs = Vec::new();
        for recipe in problem.roster.helpers.get(&Helper::Validator).into_iter().flatten() {
            match builder.build(recipe, &limits, false)? {
                Built::Unavailable(reason) if recipe.is_from_jury => builder
                    .session
                    .warn(format!("the validator {} is not asked: {reason}", recipe.name)),
                built => programs.push(built.or_blame(&format!("the validator {}", recipe.name))?),
            }
        }
        Ok(Validator {
            programs,
            limits,
            success: Exit::Code(if problem.package.is_some() { 42 } else { 0 }),
            literal: problem.settings.is_literal(),
        })
    }

    /// What is wrong with the input, if anything.
    pub fn objection(&self, worker: &mut Worker, input: &Path) -> Result<Option<String>> {
        for program in &self.programs {
            let input = worker.input(input, self.literal)?;
            let stdout = worker.file("validator-stdout");
            let run = worker.run(program.command.clone(), self.limits, Some(input), &stdout)?;
            if run.exceeded.is_some() {
                bail!(
                    "the validator failed: {}",
                    Outcome::of(run, program, &self.limits).complaint()
                );
            }
            if run.exit != self.success {
                let message = preview::message(&[run.stderr, checker::start_of(&stdout)].concat());
                let message = message.strip_prefix("error: ").unwrap_or(&message);
                return Ok(Some(if message.is_empty() {
                    run.exit.to_string()
                } else {
                    message.into()
                }));
            }
        }
        Ok(None)
    }
}
