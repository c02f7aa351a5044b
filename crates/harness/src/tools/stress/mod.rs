//! Trying generated inputs on a solution and a reference.

mod cut;
mod draws;
mod minimise;
mod search;
mod shrink;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use tempfile::TempDir;

use crate::judge::verdict::{self, Ran};
use crate::judge::{Judge, Validator};
use crate::model::{Case, Events, Outcome, Verdict};
use crate::programs::Executable;
use crate::sys::Worker;
use crate::sys::files::{self, Digest};
use crate::sys::process::Command;

pub use minimise::minimise;
pub use search::{Bounds, search};

/// The worker's scratch files.
const INPUT: &str = "generated";
const ANSWER: &str = "reference-output";

pub struct Stress<'a> {
    pub judge: Judge<'a>,
    pub events: &'a Events,
    pub generator: Executable,
    pub validator: Validator,
    pub solution: Executable,
    /// An interactor needs none.
    pub reference: Option<Executable>,
    pub flags: Vec<String>,
}

/// A generator's two arguments.
#[derive(Clone, Copy)]
pub struct Seed {
    pub number: u64,
    pub size: u64,
}

pub struct Input {
    seed: Seed,
    path: PathBuf,
    bytes: u64,
    digest: u128,
}

enum Attempt {
    Agreed,
    Failed(Box<Failure>),
    Invalid(String),
    ReferenceFailed(Box<Outcome>),
}

/// An input on which the solution is wrong, kept with the reference's answer.
pub struct Failure {
    pub seed: Seed,
    pub outcome: Outcome,
    pub bytes: u64,
    digest: u128,
    dir: TempDir,
}

impl Failure {
    /// Short, and the same for the same input.
    pub fn id(&self) -> String {
        format!("{:08x}", self.digest as u32)
    }

    pub fn input(&self) -> PathBuf {
        self.dir.path().join(INPUT)
    }

    pub fn answer(&self) -> Option<PathBuf> {
        Some(self.dir.path().join(ANSWER)).filter(|path| path.exists())
    }

    fn is_like(&self, other: &Failure) -> bool {
        let (ours, theirs) = (&self.outcome, &other.outcome);
        ours.verdict == theirs.verdict
            && (ours.verdict != Verdict::RuntimeError || ours.exit == theirs.exit)
    }
}

impl Stress<'_> {
    /// The inner error is the generator's own failure.
    fn generate(
        &self,
        worker: &mut Worker,
        seed: Seed,
        env: &[(&str, &Path)],
    ) -> Result<Result<Input, Box<Outcome>>> {
        let command = self
            .generator
            .command
            .clone()
            .args([seed.number, seed.size].map(|number| number.to_string()));
        let command =
            env.iter().fold(command, |command: Command, (name, path)| command.env(name, path));
        let limits = self.judge.rules.helper_limits();
        let path = match verdict::of_run(
            worker.run(command, limits, None, INPUT)?,
            &self.generator,
            &limits,
        ) {
            Ran::Finished(run) => run.output,
            Ran::Failed(outcome) => return Ok(Err(Box::new(outcome))),
        };
        Ok(Ok(Input { seed, bytes: path.metadata()?.len(), digest: Digest::of_file(&path)?, path }))
    }

    fn attempt(&self, worker: &mut Worker, input: &Input) -> Result<Attempt> {
        if let Some(objection) = self.validator.objection(worker, &input.path)? {
            return Ok(Attempt::Invalid(objection));
        }
        let mut case =
            Case { input: input.path.clone(), flags: self.flags.clone(), ..Case::default() };
        if let Some(reference) = &self.reference {
            let answer = worker.file(ANSWER);
            if let Some(outcome) = self.judge.take_answer(worker, reference, &case, &answer)? {
                return Ok(Attempt::ReferenceFailed(Box::new(outcome)));
            }
            case.answer = Some(answer);
        }
        let outcome = self.judge.judge(worker, &self.solution, &case)?;
        match outcome.verdict {
            Verdict::Accepted => return Ok(Attempt::Agreed),
            Verdict::JudgeError | Verdict::Unchecked => {
                bail!("on `gen {} {}`, {}", input.seed.number, input.seed.size, outcome.reason)
            }
            _ => {}
        }
        let dir = self.judge.machine.scratch_dir()?;
        for file in [Some(&case.input), case.answer.as_ref()].into_iter().flatten() {
            files::move_over(file, &dir.path().join(files::name(file)))?;
        }
        let Input { seed, bytes, digest, .. } = *input;
        Ok(Attempt::Failed(Box::new(Failure { seed, outcome, bytes, digest, dir })))
    }
}
