//! Testing a solution on one input, against its references.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use tempfile::TempDir;

use crate::judge::verdict::Ran;
use crate::judge::{Judge, Validator};
use crate::model::{Case, Events, Outcome, Problem, Program, Verdict};
use crate::programs::{Builder, Executable};
use crate::sys::files::{self, Digest};
use crate::sys::{Worker, text};
use crate::tools::engine::{Consensus, Dissent, Reference, Round};
use crate::tools::inputs::InputFile;

/// Names of scratch files.
const ANSWER: &str = "reference-output";
const OWN_ANSWER: &str = "own-answer";
const INPUT: &str = "input";
const OUTPUT: &str = "output";

pub struct Tester<'a> {
    pub judge: Judge<'a>,
    pub problem: &'a Problem,
    pub events: &'a Events,
    pub validator: Arc<Validator>,
    pub solution: Executable,
    /// With none, only a checker or an interactor can find a wrong answer.
    pub references: Vec<Reference>,
}

pub enum Tested {
    /// With the digest of the answer, where there is one.
    Passed(Option<u128>),
    Failed(Box<Failure>),
    ReferenceTooSlow(Box<Outcome>),
    ReferenceFailed(Box<Outcome>),
    ReferencesDisagree,
    /// Why the checker or the interactor gave no verdict.
    Unjudged(String),
}

/// An input on which the solution is wrong, kept with the answer and the solution's output.
pub struct Failure {
    pub outcome: Outcome,
    pub bytes: u64,
    pub digest: u128,
    dir: TempDir,
}

impl Failure {
    pub fn input(&self) -> PathBuf {
        self.dir.path().join(INPUT)
    }

    pub fn answer(&self) -> Option<PathBuf> {
        Some(self.dir.path().join(ANSWER)).filter(|path| path.exists())
    }

    pub fn output(&self) -> Option<PathBuf> {
        Some(self.dir.path().join(OUTPUT)).filter(|path| path.exists())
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
        let programs = Vec::from_iter([solution].into_iter().chain(references));
        builder.prefetch(programs.iter().copied().chain(problem.helpers()))?;
        let judge = Judge::prepare(builder, problem)?;
        let mut built = builder.solutions(&programs, &judge.limits)?;
        let Some(solution) = builder.unless_it_failed(solution, built.remove(0))? else {
            return Ok(None);
        };
        let references = references.iter().zip(built).map(|(program, built)| {
            let executable = built.or_blame(&format!("the reference {}", program.name))?;
            Ok(Reference::required(program, executable))
        });
        let references = references.collect::<Result<_>>()?;
        let validator = Arc::new(Validator::build(builder, problem)?);
        Ok(Some(Tester { judge, problem, events: builder.events, validator, solution, references }))
    }

    /// For other programs on the same problem. An interactor needs no reference.
    pub fn for_programs(&self, solution: &Executable, reference: Option<&Reference>) -> Tester<'a> {
        let reference = reference.filter(|_| !self.judge.task.is_interactive());
        Tester {
            judge: self.judge.clone(),
            validator: self.validator.clone(),
            solution: solution.clone(),
            references: Vec::from_iter(
                reference.map(|it| Reference::required(&it.program, it.executable.clone())),
            ),
            ..*self
        }
    }

    pub fn compares(&self) -> bool {
        !self.references.is_empty() || self.judge.task.is_interactive()
    }

    /// The input has to be valid. A failure takes its file.
    pub fn test(&self, worker: &mut Worker, input: &InputFile) -> Result<Tested> {
        let mut round = Round::new(self.problem.loose_case("", &input.path), worker.file(ANSWER));
        let Dissent { reference, outcome } =
            match round.run_references(&self.judge, worker, &self.references)? {
                Consensus::Agreed(_) => return self.run_solution(worker, input, &round.case),
                Consensus::Disputed(dissent) if dissent.is_another_answer() => {
                    return Ok(Tested::ReferencesDisagree);
                }
                Consensus::Disputed(dissent) => dissent,
            };
        Ok(match outcome.verdict {
            Verdict::TimeLimit if reference > 0 => Tested::ReferenceTooSlow(outcome),
            // A crash needs no answer to show it.
            Verdict::TimeLimit => match self.run_solution(worker, input, &round.case)? {
                Tested::Failed(failure) if failure.outcome.verdict == Verdict::TimeLimit => {
                    files::move_over(&failure.input(), &input.path)?;
                    Tested::ReferenceTooSlow(outcome)
                }
                failed @ Tested::Failed(_) => failed,
                _ => Tested::ReferenceTooSlow(outcome),
            },
            _ => Tested::ReferenceFailed(outcome),
        })
    }

    /// Works on copies. A stored answer spares running the reference, which may be too slow for it.
    pub fn test_case(&self, case: &Case) -> Result<Tested> {
        let worker = &mut *self.judge.machine.worker()?;
        let copy = |original: &Path, name: &str| {
            let path = worker.file(name);
            text::copy(original, self.judge.rules.is_literal(), &mut files::recreate(&path)?)
                .map(|()| path)
        };
        let input = InputFile::at(copy(&case.input, "stored-input")?)?;
        let Some(answer) = &case.answer else { return self.test(worker, &input) };
        let copy =
            Case { input: input.path.clone(), answer: Some(copy(answer, ANSWER)?), ..case.clone() };
        self.run_solution(worker, &input, &copy)
    }

    /// With no answer to compare it with, only a checker or an interactor can reject its output.
    fn run_solution(&self, worker: &mut Worker, input: &InputFile, case: &Case) -> Result<Tested> {
        let outcome = if case.answer.is_some() || self.judge.task.is_interactive() {
            self.judge.judge(worker, &self.solution, case)?
        } else if self.judge.task.checker().is_some() {
            let own_answer = worker.file(OWN_ANSWER);
            match self.judge.answer(worker, &self.solution, case, &own_answer)? {
                passed if passed.verdict == Verdict::Accepted => {
                    return Ok(Tested::Passed(Some(Digest::of_file(&own_answer)?)));
                }
                failed => failed,
            }
        } else {
            match self.judge.run(worker, &self.solution, case)? {
                Ran::Finished(run) => {
                    return Ok(Tested::Passed(Some(Digest::of_file(&run.output)?)));
                }
                Ran::Failed(outcome) => outcome,
            }
        };
        Ok(match outcome.verdict {
            Verdict::Accepted => {
                Tested::Passed(case.answer.as_deref().map(Digest::of_file).transpose()?)
            }
            Verdict::JudgeError | Verdict::Unchecked => Tested::Unjudged(outcome.reason),
            _ => Tested::Failed(Box::new(self.keep(outcome, input, case)?)),
        })
    }

    /// Moves a failure's files out of the way of the worker's next run.
    fn keep(&self, outcome: Outcome, input: &InputFile, case: &Case) -> Result<Failure> {
        let dir = self.judge.machine.scratch_dir()?;
        let output = Some(&outcome.output).filter(|output| output.is_file());
        for (file, name) in
            [(Some(&case.input), INPUT), (case.answer.as_ref(), ANSWER), (output, OUTPUT)]
        {
            if let Some(file) = file {
                files::move_over(file, &dir.path().join(name))?;
            }
        }
        Ok(Failure { outcome, bytes: input.bytes, digest: input.digest, dir })
    }
}
