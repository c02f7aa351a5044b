//! Testing a solution on one input, against its references.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use tempfile::TempDir;

use super::audit::Audit;
use crate::judge::verdict::Ran;
use crate::judge::{Judge, Validator};
use crate::model::{Case, Events, Outcome, Problem, Program, Verdict};
use crate::programs::{Builder, Executable};
use crate::sys::files::{self, Digest};
use crate::sys::{Worker, text};
use crate::tools::engine::{Consensus, Dissent, LARGE_INPUT, Reference, Round};
use crate::tools::inputs::InputFile;
use crate::tools::warming::Warming;

/// Names of scratch files.
const ANSWER: &str = "reference-output";
const OWN_ANSWER: &str = "own-answer";
const INPUT: &str = "input";
const OUTPUT: &str = "output";
/// A brief time is this share of the limit.
const BRIEF_SHARE: u32 = 8;
const LEAST_BRIEF_TIME: Duration = Duration::from_millis(200);

pub struct Tester<'a> {
    pub judge: Judge<'a>,
    pub problem: &'a Problem,
    pub events: &'a Events,
    pub validator: Arc<Validator>,
    pub program: Program,
    pub solution: Executable,
    /// With none, only a checker or an interactor can find a wrong answer.
    pub references: Vec<Reference>,
    pub audit: Audit,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Runs {
    Ordinary,
    Warm,
    /// Warm, and with only a brief time for the solution.
    Hasty,
}

/// How long the references are waited for.
#[derive(Clone, Copy, PartialEq)]
pub enum Patience {
    Whole,
    /// The whole limit, or a brief one, after which the solution is run alone.
    WholeOrAlone,
    BriefOrAlone,
    /// The solution is run alone.
    None,
}

pub struct Passed {
    /// Its digest, where there is one.
    pub answer: Option<u128>,
    /// Those of the solution's probes and of the first reference's, where they were warm.
    pub counts: [Vec<u64>; 2],
    /// Whether the references had no say, and whether they were waited for in vain.
    pub is_alone: bool,
    pub has_waited: bool,
}

pub enum Tested {
    Passed(Passed),
    Failed(Box<Failure>),
    ReferenceTooSlow(Box<Outcome>),
    /// On an input that is no reason to try smaller ones.
    BothTooSlow,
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
    /// Whether ordinary runs have shown it.
    pub is_confirmed: bool,
    dir: TempDir,
}

impl Tested {
    /// Whether a reference was waited for in vain.
    pub fn has_waited(&self) -> bool {
        matches!(
            self,
            Tested::ReferenceTooSlow(_)
                | Tested::BothTooSlow
                | Tested::Passed(Passed { has_waited: true, .. })
        )
    }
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
        let program = solution.clone();
        let Some(solution) = builder.unless_it_failed(solution, built.remove(0))? else {
            return Ok(None);
        };
        let references = references.iter().zip(built).map(|(program, built)| {
            let executable = built.or_blame(&format!("the reference {}", program.name))?;
            Ok(Reference::required(program, executable))
        });
        let references = references.collect::<Result<_>>()?;
        let validator = Arc::new(Validator::build(builder, problem)?);
        let (events, audit) = (builder.events, Audit::default());
        Ok(Some(Tester { judge, problem, events, validator, program, solution, references, audit }))
    }

    /// For other programs on the same problem. An interactor needs no reference.
    pub fn for_programs(
        &self,
        program: &Program,
        solution: &Executable,
        reference: Option<&Reference>,
    ) -> Tester<'a> {
        let reference = reference.filter(|_| !self.judge.task.is_interactive());
        Tester {
            judge: self.judge.clone(),
            validator: self.validator.clone(),
            program: program.clone(),
            solution: solution.clone(),
            audit: Audit::default(),
            references: Vec::from_iter(
                reference.map(|it| Reference::required(&it.program, it.executable.clone())),
            ),
            ..*self
        }
    }

    /// The same, which tells of what it does elsewhere.
    pub fn with_events<'e>(&self, events: &'e Events) -> Tester<'e>
    where
        'a: 'e,
    {
        let references = self
            .references
            .iter()
            .map(|it| Reference::required(&it.program, it.executable.clone()));
        Tester {
            events,
            references: references.collect(),
            ..self.for_programs(&self.program, &self.solution, None)
        }
    }

    pub fn compares(&self) -> bool {
        !self.references.is_empty() || self.judge.task.is_interactive()
    }

    pub fn while_warming<T>(&self, builder: &Builder, work: impl FnOnce(&Warming) -> T) -> T {
        let references = self.references.iter().map(|it| (&it.program, &it.executable));
        let programs =
            Vec::from_iter([(&self.program, &self.solution)].into_iter().chain(references));
        Warming::during(builder, &self.judge, self.problem, &programs, work)
    }

    pub(super) fn executables(&self) -> impl Iterator<Item = &Executable> {
        [&self.solution].into_iter().chain(self.references.iter().map(|it| &it.executable))
    }

    /// By ordinary runs. The input has to be valid. A failure takes its file.
    pub fn test(&self, worker: &mut Worker, input: &InputFile) -> Result<Tested> {
        self.test_by(worker, input, Runs::Ordinary, Patience::Whole)
    }

    pub(super) fn test_by(
        &self,
        worker: &mut Worker,
        input: &InputFile,
        runs: Runs,
        patience: Patience,
    ) -> Result<Tested> {
        let judge = |is_warm: bool, is_brief: bool| {
            let (judge, whole) = (
                if is_warm { self.judge.warm() } else { self.judge.clone() },
                self.judge.limits.cpu,
            );
            let brief = (whole / BRIEF_SHARE).max(LEAST_BRIEF_TIME).min(whole);
            if is_brief { judge.with_time_limit(brief) } else { judge }
        };
        let is_warm = runs != Runs::Ordinary;
        let for_references =
            judge(is_warm && input.bytes < LARGE_INPUT, patience == Patience::BriefOrAlone);
        let references = if patience == Patience::None { &[] } else { &self.references[..] };
        let mut round = Round::new(self.problem.loose_case("", &input.path), worker.file(ANSWER));
        let consensus = round.run_references(&for_references, worker, references)?;
        let mut run_solution = || {
            let mut tested = self.run_solution(
                &judge(is_warm, runs == Runs::Hasty),
                worker,
                input,
                &round.case,
            )?;
            if let Tested::Failed(failure) = &mut tested {
                failure.is_confirmed = !is_warm;
            }
            anyhow::Ok(tested)
        };
        let Dissent { reference, outcome } = match consensus {
            Consensus::Agreed(agreement) => {
                let mut tested = run_solution()?;
                if let Tested::Passed(passed) = &mut tested {
                    (passed.counts[1], passed.is_alone) =
                        (agreement.counts, patience == Patience::None);
                }
                return Ok(tested);
            }
            Consensus::Disputed(dissent) if dissent.is_another_answer() => {
                return Ok(Tested::ReferencesDisagree);
            }
            Consensus::Disputed(dissent) => dissent,
        };
        Ok(match outcome.verdict {
            Verdict::TimeLimit if reference > 0 && patience == Patience::Whole => {
                Tested::ReferenceTooSlow(outcome)
            }
            // A crash needs no answer to show it.
            Verdict::TimeLimit => match run_solution()? {
                Tested::Failed(failure) if failure.outcome.verdict == Verdict::TimeLimit => {
                    files::move_over(&failure.input(), &input.path)?;
                    Tested::ReferenceTooSlow(outcome)
                }
                failed @ Tested::Failed(_) => failed,
                Tested::Passed(passed) if patience != Patience::Whole => {
                    Tested::Passed(Passed { is_alone: true, has_waited: true, ..passed })
                }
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
        self.run_solution(&self.judge, worker, &input, &copy)
    }

    /// With no answer to compare it with, only a checker or an interactor can reject its output.
    fn run_solution(
        &self,
        judge: &Judge,
        worker: &mut Worker,
        input: &InputFile,
        case: &Case,
    ) -> Result<Tested> {
        let passed = |answer: Option<&Path>, counts| {
            let (answer, counts) = (answer.map(Digest::of_file).transpose()?, [counts, Vec::new()]);
            Ok(Tested::Passed(Passed { answer, counts, is_alone: false, has_waited: false }))
        };
        let (outcome, answer) = if case.answer.is_some() || judge.task.is_interactive() {
            (judge.judge(worker, &self.solution, case)?, case.answer.clone())
        } else if judge.task.checker().is_some() {
            let own_answer = worker.file(OWN_ANSWER);
            (judge.answer(worker, &self.solution, case, &own_answer)?, Some(own_answer))
        } else {
            match judge.run(worker, &self.solution, case)? {
                Ran::Finished(run) => return passed(Some(&run.output), run.counts),
                Ran::Failed(outcome) => (outcome, None),
            }
        };
        Ok(match outcome.verdict {
            Verdict::Accepted => return passed(answer.as_deref(), outcome.counts),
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
        Ok(Failure { outcome, bytes: input.bytes, digest: input.digest, is_confirmed: true, dir })
    }
}
