//! Asking a problem's validators whether an input keeps to the statement.

use super::{Outcome, checker};
use crate::build::{Builder, Program};
use crate::cases::text;
use crate::preview;
use crate::problem::{Helper, Problem};
use crate::process::{Exit, Limits};
use crate::worker::Worker;
use anyhow::{Result, bail};
use std::path::Path;

/// With no programs, it accepts everything.
pub struct Validator {
    programs: Vec<Program>,
    limits: Limits,
    success: Exit,
    literal: bool,
}

impl Validator {
    pub fn build(builder: &Builder, problem: &Problem) -> Result<Validator> {
        let limits = problem.settings.helper_limits(1.0);
        let recipes = problem.roster.helpers.get(&Helper::Validator).into_iter().flatten();
        Ok(Validator {
            programs: recipes
                .map(|recipe| builder.helper(Helper::Validator, recipe, &limits))
                .collect::<Result<_>>()?,
            limits,
            success: Exit::Code(if problem.package.is_some() { 42 } else { 0 }),
            literal: problem.settings.is_literal(),
        })
    }

    /// What is wrong with the input, if anything.
    pub fn objection(&self, worker: &mut Worker, input: &Path) -> Result<Option<String>> {
        for program in &self.programs {
            let input = text::open_tidy(input, self.literal, || worker.file("input"))?;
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
