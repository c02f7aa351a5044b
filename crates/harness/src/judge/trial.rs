//! Judging solutions on all of one problem's cases, and telling the reporters.

use crate::cli::Options;
use crate::cli::commands::Status;
use crate::cli::select::Plan;
use crate::cli::session::Session;
use crate::formats::cases::Case;
use crate::formats::problem::{Problem, Program};
use crate::judge;
use crate::judge::{Judge, Outcome, Validator, Verdict};
use crate::model::event::{CaseResult, Event, FailureContext, Skip, Start};
use crate::model::{names, preview};
use crate::programs::{Builder, Built, Executable};
use crate::sys::worker::Worker;
use crate::sys::{files, pool};
use anyhow::{Result, bail};
use std::ops::ControlFlow;
use std::sync::RwLock;
use std::sync::atomic::{AtomicBool, Ordering};

/// The most lines that an input shown in full has.
const SHORT_INPUT: usize = 16;

pub struct Trial<'a> {
    pub judge: Judge<'a>,
    pub fail_fast: bool,
    builder: &'a Builder<'a>,
    problem: &'a Problem,
    options: &'a Options,
}

/// How one solution fared.
pub struct Tally {
    pub status: Status,
    pub results: Vec<CaseResult>,
}

impl<'a> Trial<'a> {
    pub fn new(
        session: &'a Session,
        builder: &'a Builder,
        problem: &'a Problem,
        options: &'a Options,
    ) -> Result<Trial<'a>> {
        Ok(Trial {
            judge: Judge::prepare(session, builder, problem, options)?,
            fail_fast: false,
            builder,
            problem,
            options,
        })
    }

    /// Builds the plan's solutions, and leaves out those that this machine cannot.
    pub fn build<'p>(&self, plan: &'p Plan) -> Result<Vec<(&'p Program, Built)>> {
        let mut entrants = Vec::new();
        let build = |_: &mut Worker, index: usize| {
            self.builder.solution(&plan.solutions[index], &self.judge.limits)
        };
        pool::in_order(
            self.judge.session,
            self.options.jobs(),
            plan.solutions.len(),
            build,
            |index, built| {
                let recipe = &plan.solutions[index];
                match built {
                    Built::Unavailable(reason) if recipe.is_named => {
                        bail!("cannot run {}: {reason}", recipe.name)
                    }
                    Built::Unavailable(reason) => {
                        let (problem, solution) =
                            (self.problem.name.clone(), Some(recipe.name.clone()));
                        self.judge.session.emit(Event::Skipped(Skip {
                            problem,
                            solution,
                            case: None,
                            reason,
                        }));
                    }
                    built => entrants.push((recipe, built)),
                }
                Ok(ControlFlow::Continue(()))
            },
        )?;
        Ok(entrants)
    }

    pub fn judge_solution(&self, recipe: &Program, built: &Built, cases: &[Case]) -> Result<Tally> {
        self.judge.session.emit(Event::Started(Start {
            problem: self.problem.name.clone(),
            solution: recipe.name.clone(),
            limits: self.judge.limits,
            check: self.problem.describe_check(),
            is_named: recipe.is_named,
            cases: cases.iter().map(|case| case.name.clone()).collect(),
        }));
        let mut results = Vec::new();
        let mut record = |result: CaseResult| {
            self.judge.session.emit(Event::Judged(result.clone()));
            let stop = self.fail_fast && !result.expected;
            results.push(result);
            if stop { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let ran = match built {
            Built::Ready(program) => self.run_cases(recipe, program, cases, record),
            Built::Failed(message) => {
                let _ = record(self.result(recipe, None, Outcome::compile_error(message), None));
                Ok(())
            }
            Built::Unavailable(reason) => bail!("cannot run {}: {reason}", recipe.name),
        };
        let mut ran = ran.and_then(|()| self.blame_cases(&results, cases));

        let not_run =
            if matches!(built, Built::Ready(_)) { cases.len() - results.len() } else { 0 };
        // The case that should break it may be one that was filtered out.
        let is_whole = not_run == 0 && cases.len() == self.problem.cases().len();
        let mut unmet = if is_whole { recipe.expectation.unmet(&results) } else { None };
        if let (Built::Ready(program), true) = (built, is_whole && unmet.is_none() && ran.is_ok()) {
            ran = self
                .too_near_the_limit(recipe, program, &results, cases)
                .map(|found| unmet = found);
        }
        let status = match results.iter().filter(|result| !result.expected).map(Status::of).max() {
            None if unmet.is_none() => Status::Passed,
            worst => worst.unwrap_or(Status::Failed),
        };
        self.judge.session.emit(Event::Concluded { not_run, unmet });
        ran.map(|()| Tally { status, results })
    }

    fn run_cases(
        &self,
        recipe: &Program,
        program: &Executable,
        cases: &[Case],
        mut record: impl FnMut(CaseResult) -> ControlFlow<()>,
    ) -> Result<()> {
        self.discard_saved_outputs(recipe, cases)?;
        let jobs = self.options.jobs().min(cases.len());
        let (machine, slow_even_alone) = (RwLock::new(()), AtomicBool::new(false));
        let task = |worker: &mut Worker, index: usize| {
            let shared = machine.read();
            let mut outcome = self.judge.judge(worker, program, &cases[index])?;
            drop(shared);
            // Once a solution is known to be slow, only a run that had to share a core is tried
            // again. One that ran nearly all the time, or slept nearly all of it, did not.
            let shared_a_core =
                (0.05..0.8).contains(&outcome.usage.cpu.div_duration_f64(outcome.usage.wall));
            if outcome.verdict == Verdict::TimeLimit && jobs > 1 {
                let _alone = machine.write();
                if shared_a_core || !slow_even_alone.load(Ordering::Relaxed) {
                    outcome = self.judge.judge(worker, program, &cases[index])?;
                    slow_even_alone
                        .fetch_or(outcome.verdict == Verdict::TimeLimit, Ordering::Relaxed);
                }
            }
            self.follow_up(worker, recipe, &cases[index], outcome)
        };
        pool::in_order(self.judge.session, jobs, cases.len(), task, |_, result| Ok(record(result)))
    }

    fn saved_outputs(&self, recipe: &Program) -> Result<std::path::PathBuf> {
        let [problem, solution] =
            [&self.problem.name, &recipe.name].map(|name| names::as_file_name(name));
        Ok(self.judge.session.state_dir()?.join("outputs").join(problem).join(solution))
    }

    /// They are about to be out of date, and freeing a large one need not hold up the next run.
    fn discard_saved_outputs(&self, recipe: &Program, cases: &[Case]) -> Result<()> {
        let dir = self.saved_outputs(recipe)?;
        if dir.exists() {
            let paths = cases.iter().map(|case| dir.join(names::as_file_name(&case.name) + ".out"));
            let trash = self.judge.session.scratch_dir()?;
            paths.for_each(|path| {
                drop(std::fs::rename(&path, trash.path().join(files::name(&path))))
            });
            std::thread::spawn(|| drop(trash));
        }
        Ok(())
    }

    /// A solution that shows what is too slow must be so by a margin, or a faster judge passes it.
    fn too_near_the_limit(
        &self,
        recipe: &Program,
        program: &Executable,
        results: &[CaseResult],
        cases: &[Case],
    ) -> Result<Option<String>> {
        'rules: for rule in &recipe.expectation.0 {
            let Some(margin) = rule.time_margin else { continue };
            let limits = self.judge.limits.with_cpu(self.judge.limits.cpu.mul_f64(margin));
            let lenient = Judge { limits, ..self.judge.clone() };
            for (_, case) in results.iter().zip(cases).filter(|(result, case)| {
                result.verdict() == Verdict::TimeLimit && rule.covers(&case.name)
            }) {
                if lenient.judge(&mut *self.judge.session.worker()?, program, case)?.verdict
                    == Verdict::TimeLimit
                {
                    continue 'rules;
                }
            }
            return Ok(Some(format!(
                "expected to need over {margin} times the time limit on some case, but it is only just too slow"
            )));
        }
        Ok(None)
    }

    /// Keeps what a failure needs, before the worker's next run overwrites it.
    pub fn follow_up(
        &self,
        worker: &Worker,
        recipe: &Program,
        case: &Case,
        outcome: Outcome,
    ) -> Result<CaseResult> {
        if outcome.verdict == Verdict::Accepted {
            return Ok(self.result(recipe, Some(case), outcome, None));
        }
        let mut saved_output = None;
        if matches!(
            outcome.verdict,
            Verdict::WrongAnswer | Verdict::Unchecked | Verdict::RuntimeError
        ) {
            let path = self.saved_outputs(recipe)?.join(names::as_file_name(&case.name) + ".out");
            files::move_over(&worker.file(judge::OUTPUT), &path)?;
            saved_output = Some(path);
        }
        let preview = preview::file(&case.input, SHORT_INPUT)?;
        let [flag, solution] = recipe.selector.clone();
        let mut words = vec!["judge".into(), self.problem.target.clone()];
        words.extend((solution != "main").then_some([flag, solution]).into_iter().flatten());
        words.extend(if case.name.starts_with('-') {
            vec![format!("--case={}", case.name)]
        } else {
            vec!["--case".into(), case.name.clone()]
        });
        let context = FailureContext {
            input: case.input.clone(),
            short_input: preview.whole.then_some(preview.lines),
            lookalike: crate::sys::text::lookalike(&case.input)?,
            output_bytes: saved_output
                .as_ref()
                .map_or(Ok(0), |path| path.metadata().map(|file| file.len()))?,
            saved_output,
            rerun: self.judge.session.command_line(words.into_iter().chain(self.options.words())),
            objection: None,
        };
        Ok(self.result(recipe, Some(case), outcome, Some(context)))
    }

    fn result(
        &self,
        recipe: &Program,
        case: Option<&Case>,
        outcome: Outcome,
        context: Option<FailureContext>,
    ) -> CaseResult {
        let case = case.map(|case| case.name.clone());
        let expected =
            recipe.expectation.permits(case.as_deref().unwrap_or_default(), outcome.verdict);
        CaseResult {
            problem: self.problem.name.clone(),
            solution: recipe.name.clone(),
            case,
            outcome,
            expected,
            context,
        }
    }

    /// The validator is built only now, so a run with no failure never pays for it.
    fn blame_cases(&self, results: &[CaseResult], cases: &[Case]) -> Result<()> {
        let has_failed = |result: &CaseResult| {
            !result.expected && result.case.is_some() && result.verdict() != Verdict::Unchecked
        };
        let suspects: Vec<usize> =
            (0..results.len()).filter(|&index| has_failed(&results[index])).collect();
        if suspects.is_empty() {
            return Ok(());
        }
        let checked = Validator::build(self.builder, self.problem, self.options.time_scale())
            .and_then(|validator| {
                let task = |worker: &mut Worker, index: usize| {
                    validator.objection(worker, &cases[suspects[index]].input)
                };
                pool::in_order(
                    self.judge.session,
                    self.options.jobs(),
                    suspects.len(),
                    task,
                    |index, objection| {
                        if let Some(objection) = objection {
                            self.judge
                                .session
                                .emit(Event::Blamed { index: suspects[index], objection });
                        }
                        Ok(ControlFlow::Continue(()))
                    },
                )
            });
        self.judge.session.cancel().check()?;
        if let Err(error) = checked {
            self.judge.session.warn(format!("the failing cases were not validated: {error:#}"));
        }
        Ok(())
    }
}
