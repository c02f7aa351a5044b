//! Judging one solution on a problem's cases, into one sheet of results.

mod best;
mod follow_up;
#[cfg(test)]
mod tests;

use std::ops::ControlFlow;
use std::sync::RwLock;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Result, bail};

use super::Judge;
use crate::model::event::Skip;
use crate::model::{Case, CaseResult, Event, Outcome, Problem, Program, Sheet, Status, Verdict};
use crate::programs::{Builder, Built};
use crate::sys::{Worker, files};

/// The command line that judges a solution on one case again.
pub type Rerun = dyn Fn(&Problem, &Program, &Case) -> String + Sync;

/// Judges the solution on one case. A test gives one that starts no process.
type JudgeCase<'a> = &'a (dyn Fn(&Judge, &mut Worker, &Case) -> Result<Outcome> + Sync);

pub struct Trial<'a> {
    pub judge: Judge<'a>,
    pub builder: &'a Builder<'a>,
    pub problem: &'a Problem,
    pub fail_fast: bool,
    /// As in [`Sheet::lacks_cases`].
    pub lacks_cases: bool,
    rerun: &'a Rerun,
}

impl<'a> Trial<'a> {
    pub fn new(builder: &'a Builder, problem: &'a Problem, rerun: &'a Rerun) -> Result<Trial<'a>> {
        Ok(Trial {
            judge: Judge::prepare(builder, problem)?,
            builder,
            problem,
            fail_fast: false,
            lacks_cases: false,
            rerun,
        })
    }

    /// Builds the solutions side by side, and leaves out those that this machine cannot. The status
    /// says whether the run can pass without them.
    pub fn build<'p>(
        &self,
        solutions: &'p [Program],
    ) -> Result<(Vec<(&'p Program, Built)>, Status)> {
        let (mut entrants, mut status) = (Vec::new(), Status::Passed);
        let all = self.builder.solutions(&Vec::from_iter(solutions), &self.judge.limits)?;
        let has_none = all.iter().all(|built| matches!(built, Built::Unavailable(_)));
        for (solution, built) in solutions.iter().zip(all) {
            let Program { name, is_named, .. } = solution;
            match built {
                built if solution.is_entrant => entrants.push((solution, built)),
                Built::Unavailable(reason) if *is_named => bail!("cannot run {name}: {reason}"),
                Built::Unavailable(reason) => {
                    let is_needed = has_none || solution.is_default && !solution.is_from_jury;
                    let skip = Skip::of(self.problem, &reason, is_needed);
                    self.builder.events.skip(Skip { solution: Some(name.clone()), ..skip });
                    status = if is_needed { Status::Broken } else { status };
                }
                built => entrants.push((solution, built)),
            }
        }
        Ok((entrants, status))
    }

    /// The sheet is reported even if an error cuts it short.
    pub fn judge_and_report(
        &self,
        solution: &Program,
        built: &Built,
        cases: &[Case],
    ) -> Result<Sheet> {
        let mut sheet = Sheet::new(self.problem, solution, cases, self.judge.limits);
        let filled = self.fill(&mut sheet, solution, built, cases);
        self.builder.events.emit(Event::Concluded(sheet.clone()));
        filled.map(|()| sheet)
    }

    /// Tells of each result as it comes, and leaves it to the caller to report the whole.
    pub fn fill(
        &self,
        sheet: &mut Sheet,
        solution: &Program,
        built: &Built,
        cases: &[Case],
    ) -> Result<()> {
        sheet.lacks_cases = self.lacks_cases;
        if let Built::Ready(program) = built {
            sheet.limits = program.limits(self.judge.limits);
        }
        self.builder.events.emit(Event::Started(sheet.clone()));
        match built {
            Built::Ready(program) => {
                self.fill_by(sheet, solution, cases, &|judge, worker, case| {
                    judge.judge(worker, program, case)
                })
            }
            Built::Failed(message) => {
                self.record(
                    sheet,
                    CaseResult::new(self.problem, solution, None, Outcome::compile_error(message)),
                );
                sheet.unmet =
                    solution.expectation.unmet(&sheet.results).filter(|_| self.is_whole(sheet));
                Ok(())
            }
            Built::Unavailable(reason) if solution.is_entrant => {
                let outcome =
                    Outcome { reason: reason.clone(), ..Outcome::compile_error(reason.as_bytes()) };
                self.record(sheet, CaseResult::new(self.problem, solution, None, outcome));
                Ok(())
            }
            Built::Unavailable(reason) => bail!("cannot run {}: {reason}", solution.name),
        }
    }

    fn fill_by(
        &self,
        sheet: &mut Sheet,
        solution: &Program,
        cases: &[Case],
        judge_case: JudgeCase,
    ) -> Result<()> {
        self.run_cases(sheet, solution, cases, judge_case)?;
        if self.is_whole(sheet) {
            sheet.unmet = match solution.expectation.unmet(&sheet.results) {
                None => self.too_near_the_limit(sheet, solution, cases, judge_case)?,
                unmet => unmet,
            };
            let short =
                |score| solution.expectation.unmet_by(&score, sheet.failures().next().is_none());
            sheet.unmet = sheet.unmet.clone().or_else(|| sheet.score().and_then(short));
        }
        self.validate_failed_cases(sheet, cases)
    }

    /// Otherwise the case that should break the solution may be one that was left out.
    fn is_whole(&self, sheet: &Sheet) -> bool {
        sheet.not_run() == 0 && !sheet.is_partial
    }

    fn record(&self, sheet: &mut Sheet, result: CaseResult) {
        self.builder.events.emit(Event::Judged(Box::new(result.clone())));
        sheet.results.push(result);
    }

    fn run_cases(
        &self,
        sheet: &mut Sheet,
        solution: &Program,
        cases: &[Case],
        judge_case: JudgeCase,
    ) -> Result<()> {
        self.discard_saved_outputs(solution, cases)?;
        let is_crowded = self.judge.machine.jobs.min(cases.len()) > 1;
        let (cores, slow_even_alone) = (RwLock::new(()), AtomicBool::new(false));
        let task = |worker: &mut Worker, index: usize| {
            let shared = cores.read();
            let mut outcome = judge_case(&self.judge, worker, &cases[index])?;
            drop(shared);
            // Once a solution is known to be slow, only a run that had to share a core is tried
            // again. One that ran nearly all the time, or slept nearly all of it, did not.
            let shared_a_core =
                (0.05..0.8).contains(&outcome.usage.cpu.div_duration_f64(outcome.usage.wall));
            if outcome.verdict == Verdict::TimeLimit && is_crowded {
                let _alone = cores.write();
                if shared_a_core || !slow_even_alone.load(Ordering::Relaxed) {
                    outcome = judge_case(&self.judge, worker, &cases[index])?;
                    slow_even_alone
                        .fetch_or(outcome.verdict == Verdict::TimeLimit, Ordering::Relaxed);
                }
            }
            self.follow_up(solution, &cases[index], outcome)
        };
        let mut best = best::Best::of(&self.judge, self.problem)?;
        let judged = self.judge.machine.in_order(cases.len(), task, |index, mut result| {
            best.iter_mut().try_for_each(|best| best.compare(&cases[index], &mut result))?;
            let stops = self.fail_fast && !result.expected;
            self.record(sheet, result);
            Ok(if stops { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        });
        if let Some(best) = best {
            best.save()?;
            self.builder.events.note(format!(
                "the outputs of {} are in {}",
                solution.name,
                files::shown(&self.saved_outputs(solution)?)
            ));
        }
        judged
    }

    /// A solution that shows what is too slow must be so by a margin, or a faster judge passes it.
    fn too_near_the_limit(
        &self,
        sheet: &Sheet,
        solution: &Program,
        cases: &[Case],
        judge_case: JudgeCase,
    ) -> Result<Option<String>> {
        'requirements: for required in &solution.expectation.0 {
            let Some(margin) = required.time_margin else { continue };
            let lenient = self.judge.with_time_limit(self.judge.limits.cpu.mul_f64(margin));
            for (result, case) in sheet.results.iter().zip(cases) {
                if result.verdict() == Verdict::TimeLimit
                    && required.covers(&case.name)
                    && judge_case(&lenient, &mut *lenient.machine.worker()?, case)?.verdict
                        == Verdict::TimeLimit
                {
                    continue 'requirements;
                }
            }
            return Ok(Some(format!(
                "expected to need over {margin} times the time limit on some case, but it is only just too slow"
            )));
        }
        Ok(None)
    }
}
