//! Judging one program on one case. Every command that gives a verdict comes through here.

mod checker;
mod interactive;
mod outcome;
mod prepare;
pub mod trial;
mod validator;

pub use outcome::{Outcome, Verdict};
pub use validator::Validator;

use crate::cli::session::Session;
use crate::formats::cases::Case;
use crate::formats::problem::Settings;
use crate::model::check::Check;
use crate::model::{diff, preview};
use crate::programs::Executable;
use crate::sys::process::Limits;
use crate::sys::worker::Worker;
use crate::sys::{files, text};
use anyhow::{Context, Result};
use std::path::Path;

/// The worker's scratch file that holds what the program printed, until the next run.
pub const OUTPUT: &str = "output";
const SHOWN_LINES: usize = 20;

/// A problem's rules, with its helpers built.
#[derive(Clone)]
pub struct Judge<'a> {
    pub session: &'a Session,
    pub settings: Settings,
    pub limits: Limits,
    pub helper_limits: Limits,
    pub checker: Option<Executable>,
    pub interactor: Option<Executable>,
    /// What some solution is expected to make the checker say.
    pub sought_messages: Vec<String>,
}

impl Judge<'_> {
    /// A wrong solution is an `Ok`. An `Err` means that the judge could not do its job.
    pub fn judge(&self, worker: &mut Worker, program: &Executable, case: &Case) -> Result<Outcome> {
        if let Some(interactor) = &self.interactor {
            return interactive::judge(self, worker, program, interactor, case);
        }
        let outcome = self.run(worker, program, case)?;
        if outcome.verdict != Verdict::Unchecked {
            return Ok(outcome);
        }
        let output = worker.file(OUTPUT);
        let shown = |path: &Path, title| {
            anyhow::Ok(preview::section(title, &preview::file(path, SHOWN_LINES)?.lines))
        };
        match (&self.checker, &case.answer) {
            (Some(checker), _) => {
                let mut outcome = outcome.ruled(checker::check(self, worker, checker, case)?);
                if outcome.verdict != Verdict::Accepted {
                    outcome.evidence = shown(&output, "output")?;
                    outcome.evidence.extend(
                        case.answer
                            .as_ref()
                            .map_or(Ok(Vec::new()), |answer| shown(answer, "the case's answer"))?,
                    );
                }
                Ok(outcome)
            }
            (None, Some(answer)) => Ok(match self.difference(case, answer, &output)? {
                None => Outcome { verdict: Verdict::Accepted, ..outcome },
                Some(diff) => Outcome {
                    verdict: Verdict::WrongAnswer,
                    reason: diff.summary,
                    mismatch: Some(diff.place),
                    evidence: diff.lines,
                    ..outcome
                },
            }),
            (None, None) => Ok(Outcome {
                reason: "no expected output".into(),
                evidence: shown(&output, "output")?,
                ..outcome
            }),
        }
    }

    /// Runs a program for its answer alone. The verdict is `UNCHECKED` if it ended well.
    pub fn run(&self, worker: &mut Worker, program: &Executable, case: &Case) -> Result<Outcome> {
        let input = worker.input(&case.input, self.check(case)?.is_literal())?;
        let output = worker.file(OUTPUT);
        let run = worker.run(program.command.clone(), self.limits, Some(input), &output)?;
        Ok(Outcome::of(run, program, &self.limits))
    }

    /// Runs a trusted program and moves its output to `answer`. Returns what went wrong, if it
    /// failed or the checker rejects that output.
    pub fn take_answer(
        &self,
        worker: &mut Worker,
        program: &Executable,
        case: &Case,
        answer: &Path,
    ) -> Result<Option<Outcome>> {
        let outcome = self.run(worker, program, case)?;
        if outcome.verdict != Verdict::Unchecked {
            return Ok(Some(outcome));
        }
        let output = worker.file(OUTPUT);
        files::move_over(&output, answer)?;
        let Some(checker) = &self.checker else { return Ok(None) };
        std::fs::copy(answer, &output)?;
        let answered = Case { answer: Some(answer.into()), ..case.clone() };
        let mut outcome = outcome.ruled(checker::check(self, worker, checker, &answered)?);
        if outcome.verdict == Verdict::Accepted {
            return Ok(None);
        }
        outcome.reason.insert_str(0, "the checker does not accept its answer: ");
        outcome.evidence = preview::section("output", &preview::file(answer, SHOWN_LINES)?.lines);
        Ok(Some(outcome))
    }

    /// How `output` differs from `answer` under the problem's check, if it does.
    pub fn difference(
        &self,
        case: &Case,
        answer: &Path,
        output: &Path,
    ) -> Result<Option<diff::Diff>> {
        let check = self.check(case)?;
        let (mut answer_file, mut output) = (files::open(answer)?, files::open(output)?);
        let compared = match check.is_literal() {
            true => check.compare(&mut answer_file, &mut output),
            false => check.compare(&mut text::decode(answer_file), &mut output),
        };
        let mismatch = compared.with_context(|| format!("cannot read {}", answer.display()))?;
        Ok(mismatch.map(|mismatch| diff::explain(&mismatch, &check)))
    }

    fn check(&self, case: &Case) -> Result<Check> {
        let flags_are_helpers = self.checker.is_some() || self.interactor.is_some();
        self.settings.check_for(if flags_are_helpers { &[] } else { &case.flags })
    }
}
