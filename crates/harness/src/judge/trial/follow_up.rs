//! What helps the user with a failure: the saved output, the input, and the validator's opinion.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::{fs, thread};

use anyhow::Result;

use super::Trial;
use crate::judge::Validator;
use crate::model::score::Scoring;
use crate::model::{
    Case, CaseResult, Exit, FailureContext, Outcome, Program, Sheet, Verdict, names,
};
use crate::sys::{Worker, files, guess_mark, shell, text};

/// The most lines that an input shown in full has.
const SHORT_INPUT: usize = 16;

impl Trial<'_> {
    /// Keeps what a failure needs, before the worker's next run overwrites it.
    pub fn follow_up(
        &self,
        solution: &Program,
        case: &Case,
        outcome: Outcome,
    ) -> Result<CaseResult> {
        let mut result = CaseResult::new(self.problem, solution, Some(&case.name), outcome);
        let saved_output = match result.verdict() {
            // A heuristic's output is kept for a visualiser.
            Verdict::Accepted if matches!(*self.problem.rules.scoring, Scoring::Heuristic(_)) => {
                files::move_over(
                    &result.outcome.output,
                    &self.saved_outputs(solution)?.join(output_name(case)),
                )?;
                return Ok(result);
            }
            Verdict::Accepted => return Ok(result),
            Verdict::WrongAnswer | Verdict::Unchecked | Verdict::RuntimeError => {
                let path = self.saved_outputs(solution)?.join(output_name(case));
                files::move_over(&result.outcome.output, &path)?;
                Some(path)
            }
            _ => None,
        };
        let Outcome { verdict, exit, stderr, hints, .. } = &mut result.outcome;
        if *verdict == Verdict::Unchecked
            && case.answer.is_none()
            && !self.judge.task.is_interactive()
            && !self.problem.is_read_only
            && case.input.starts_with(&self.problem.storage.dir)
        {
            hints.push(format!("{} gives it one", shell::how_to_answer(self.problem, case)));
        }
        if matches!(exit, Some(Exit::Signal(_, Some("SIGSEGV" | "SIGBUS" | "an access violation"))))
            && stderr.is_empty()
            && !self.builder.is_debugging()
        {
            hints.push("rerun with --debug, which may name the line".into());
        }
        let guess_mark = guess_mark::of(&case.input);
        let preview = text::preview(&case.input, SHORT_INPUT)?;
        result.context = Some(FailureContext {
            input: case.input.clone(),
            short_input: preview.whole.then_some(preview.lines),
            lookalike: text::lookalike(&case.input)?,
            output_bytes: saved_output.as_deref().map_or(Ok(0), files::size)?,
            saved_output,
            rerun: (self.rerun)(self.problem, solution, case),
            objection: None,
            guess_mark,
        });
        Ok(result)
    }

    /// They are about to be out of date, and freeing a large one need not hold up the next run.
    pub(super) fn discard_saved_outputs(&self, solution: &Program, cases: &[Case]) -> Result<()> {
        let dir = self.saved_outputs(solution)?;
        if dir.exists() {
            let trash = self.judge.machine.scratch_dir()?;
            for name in cases.iter().map(output_name) {
                let _ = fs::rename(dir.join(&name), trash.path().join(name));
            }
            thread::spawn(|| drop(trash));
        }
        Ok(())
    }

    /// The validator is built only now, so a run with no failure never pays for it.
    pub(super) fn validate_failed_cases(&self, sheet: &mut Sheet, cases: &[Case]) -> Result<()> {
        let has_failed =
            |result: &CaseResult| !result.expected && result.verdict() != Verdict::Unchecked;
        let (mut suspects, cases): (Vec<_>, Vec<_>) =
            sheet.results.iter_mut().zip(cases).filter(|(result, _)| has_failed(result)).unzip();
        if suspects.is_empty() {
            return Ok(());
        }
        let validated = Validator::build(self.builder, self.problem).and_then(|validator| {
            let task = |worker: &mut Worker, index: usize| {
                validator.objection(worker, &cases[index].input)
            };
            self.judge.machine.in_order(cases.len(), task, |index, objection| {
                if let Some(context) = &mut suspects[index].context {
                    context.objection = objection.map(|objection| objection.to_string());
                }
                Ok(ControlFlow::Continue(()))
            })
        });
        self.judge.machine.cancel.check()?;
        if let Err(error) = validated {
            self.builder.events.warn(format!("the failing cases were not validated: {error:#}"));
        }
        Ok(())
    }

    pub(super) fn saved_outputs(&self, solution: &Program) -> Result<PathBuf> {
        let [problem, solution] =
            [&self.problem.name, &solution.name].map(|name| names::as_file_name(name));
        Ok(self.judge.machine.state_dir()?.join("outputs").join(problem).join(solution))
    }
}

fn output_name(case: &Case) -> String {
    names::as_file_name(&case.name) + ".out"
}
