//! Trying one input on a solution and its references.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail};
use tempfile::TempDir;

use crate::judge::verdict::Ran;
use crate::judge::{Judge, Validator};
use crate::model::{Case, Events, Outcome, Problem, Program, Verdict};
use crate::programs::{Builder, Executable};
use crate::sys::Worker;
use crate::sys::files::{self, Digest};
use crate::tools::inputs::Made;

/// The worker's scratch file.
pub const ANSWER: &str = "reference-output";

#[derive(Clone)]
pub struct Tester<'a> {
    pub judge: Judge<'a>,
    pub problem: &'a Problem,
    pub events: &'a Events,
    pub validator: Arc<Validator>,
    pub solution: Executable,
    /// With none, only an interactor can find a wrong answer.
    pub references: Vec<Executable>,
}

pub enum Attempt {
    /// With the digest of the answer, where there is one.
    Agreed(Option<u128>),
    Failed(Box<Failure>),
    ReferenceFailed(Box<Outcome>),
    ReferencesDisagree,
}

/// An input on which the solution is wrong, kept with the reference's answer.
pub struct Failure {
    pub outcome: Outcome,
    pub bytes: u64,
    pub digest: u128,
    dir: TempDir,
}

impl Failure {
    pub fn input(&self) -> PathBuf {
        self.dir.path().join("input")
    }

    pub fn answer(&self) -> Option<PathBuf> {
        Some(self.dir.path().join(ANSWER)).filter(|path| path.exists())
    }

    pub fn is_like(&self, other: &Failure) -> bool {
        let (ours, theirs) = (&self.outcome, &other.outcome);
        ours.verdict == theirs.verdict
            && (ours.verdict != Verdict::RuntimeError || ours.exit == theirs.exit)
    }
}

impl<'a> Tester<'a> {
    /// `None` once it has told that the solution does not compile.
    pub fn build(
        builder: &'a Builder,
        problem: &'a Problem,
        solution: &Program,
        references: &[Program],
    ) -> Result<Option<Tester<'a>>> {
        builder.prefetch([solution].into_iter().chain(references).chain(problem.helpers()))?;
        let judge = Judge::prepare(builder, problem)?;
        let mut built = builder
            .solutions(&Vec::from_iter([solution].into_iter().chain(references)), &judge.limits)?;
        let Some(solution) = builder.unless_it_failed(solution, built.remove(0))? else {
            return Ok(None);
        };
        let blamed = built
            .into_iter()
            .zip(references)
            .map(|(built, program)| built.or_blame(&format!("the reference {}", program.name)));
        let references = blamed.collect::<Result<_>>()?;
        Ok(Some(Tester {
            validator: Arc::new(Validator::build(builder, problem)?),
            judge,
            problem,
            events: builder.events,
            solution,
            references,
        }))
    }

    pub fn compares(&self) -> bool {
        !self.references.is_empty() || self.judge.task.is_interactive()
    }

    /// The input has to be valid.
    pub fn attempt(&self, worker: &mut Worker, input: &Made) -> Result<Attempt> {
        let mut case = self.problem.loose_case("", &input.path);
        let Some((first, others)) = self.references.split_first() else {
            return self.attempt_case(worker, input, &case);
        };
        let answer = worker.file(ANSWER);
        let outcome = self.judge.answer(worker, first, &case, &answer)?;
        if outcome.verdict != Verdict::Accepted {
            // A crash needs no answer to show it.
            if outcome.verdict == Verdict::TimeLimit
                && let Attempt::Failed(failure) = self.attempt_case(worker, input, &case)?
            {
                if failure.outcome.verdict != Verdict::TimeLimit {
                    return Ok(Attempt::Failed(failure));
                }
                files::move_over(&failure.input(), &input.path)?;
            }
            return Ok(Attempt::ReferenceFailed(Box::new(outcome)));
        }
        case.answer = Some(answer);
        for other in others {
            match self.judge.for_references().judge(worker, other, &case)? {
                Outcome { verdict: Verdict::Accepted, .. } => {}
                Outcome { verdict: Verdict::WrongAnswer, .. } => {
                    return Ok(Attempt::ReferencesDisagree);
                }
                outcome => return Ok(Attempt::ReferenceFailed(Box::new(outcome))),
            }
        }
        self.attempt_case(worker, input, &case)
    }

    /// Runs the solution alone. Its output is judged if the case has an answer. A failure takes the
    /// case's files, which must be scratch files.
    pub fn attempt_case(&self, worker: &mut Worker, input: &Made, case: &Case) -> Result<Attempt> {
        let digest = |path: Option<&Path>| path.map(Digest::of_file).transpose();
        let outcome = if case.answer.is_some() || self.judge.task.is_interactive() {
            self.judge.judge(worker, &self.solution, case)?
        } else {
            match self.judge.run(worker, &self.solution, case)? {
                Ran::Finished(run) => return digest(Some(&run.output)).map(Attempt::Agreed),
                Ran::Failed(outcome) => outcome,
            }
        };
        match outcome.verdict {
            Verdict::Accepted => return digest(case.answer.as_deref()).map(Attempt::Agreed),
            Verdict::JudgeError | Verdict::Unchecked => bail!(Unjudged(outcome.reason)),
            _ => {}
        }
        let failure = Failure {
            outcome,
            bytes: input.bytes,
            digest: input.digest,
            dir: self.judge.machine.scratch_dir()?,
        };
        files::move_over(&case.input, &failure.input())?;
        case.answer
            .iter()
            .try_for_each(|answer| files::move_over(answer, &failure.dir.path().join(ANSWER)))?;
        Ok(Attempt::Failed(Box::new(failure)))
    }
}

/// The error when a checker or an interactor gives no verdict on an input.
#[derive(Debug)]
pub struct Unjudged(String);

impl std::fmt::Display for Unjudged {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for Unjudged {}
