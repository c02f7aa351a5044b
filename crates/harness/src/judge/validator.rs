//! Asking a problem's validators whether an input keeps to the statement.

use std::path::Path;

use anyhow::{Result, bail};

use super::checker;
use super::verdict::{self, Ran};
use crate::model::{Exit, Limits, Problem, preview};
use crate::programs::{Builder, Built, Executable};
use crate::sys::Worker;

/// With no programs, it accepts everything.
pub struct Validator {
    programs: Vec<Executable>,
    limits: Limits,
    success: Exit,
    literal: bool,
}

impl Validator {
    pub fn build(builder: &Builder, problem: &Problem) -> Result<Validator> {
        let (rules, limits) = (&problem.rules, problem.rules.helper_limits());
        let mut programs = Vec::new();
        for program in &problem.validators {
            let who = format!("the validator {}", program.name);
            match builder.build(program, &limits, false)? {
                Built::Unavailable(reason) if program.is_from_jury => {
                    builder.events.warn(format!("{who} is not asked: {reason}"))
                }
                built => programs.push(built.or_blame(&who)?),
            }
        }
        Ok(Validator {
            programs,
            limits,
            success: Exit::Code(rules.validator_success),
            literal: rules.is_literal(),
        })
    }

    /// What is wrong with the input, if anything.
    pub fn objection(&self, worker: &mut Worker, input: &Path) -> Result<Option<String>> {
        for program in &self.programs {
            let input = worker.input(input, self.literal)?;
            let run = worker.run(
                program.command.clone(),
                self.limits,
                Some(input),
                "validator-stdout",
            )?;
            if run.exceeded.is_some()
                && let Ran::Failed(outcome) = verdict::of_run(run.clone(), program, &self.limits)
            {
                bail!("the validator failed: {}", outcome.complaint());
            }
            if run.exit != self.success {
                let message =
                    preview::message(&[run.stderr, checker::start_of(&run.output)].concat());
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
