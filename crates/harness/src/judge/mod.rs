//! Judging one program on one case, and one solution on all. Every verdict comes through here.

mod checker;
mod executor;
mod interactive;
mod own_files;
mod score_line;
mod time_limit;
mod trial;
mod validator;
pub mod verdict;

use std::borrow::Cow;
use std::io;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use anyhow::{Context, Result, bail};
pub use executor::{Executor, Launch};
pub use trial::{Rerun, Trial};
pub use validator::{Objection, ShapeFile, Validator, read_input, read_input_exactly};
use verdict::Ran;

use crate::model::diff::{self, Diff};
use crate::model::styled::Line;
use crate::model::units::GIB;
use crate::model::{
    Case, Helper, Limits, Outcome, Problem, Program, Rules, Run, Task, TimeLimit, Verdict, preview,
};
use crate::programs::{Builder, Executable};
use crate::sys::process::{Mishap, Stdin};
use crate::sys::{Machine, Worker, files, text};

/// The worker's scratch file for what a solution prints.
const OUTPUT: &str = "output";
const CHECKED_SLOWDOWN: u32 = 10;
const SHOWN_LINES: usize = 20;

/// A problem's rules, with its checker and interactor built and its time limit known.
#[derive(Clone)]
pub struct Judge<'a> {
    pub machine: &'a Machine,
    pub rules: &'a Rules,
    pub task: Task<Executable>,
    pub limits: Limits,
    pub executor: &'a dyn Executor,
    /// Whether stdin and stdout will do where the problem has files, as for a reference.
    allows_streams: bool,
    is_debugging: bool,
    /// From 1.
    pass: usize,
    /// What some solution is expected to make the checker say.
    sought_messages: Vec<String>,
    /// Whether the checker is known to be able to say no.
    checker_has_rejected: Arc<AtomicBool>,
}

impl<'a> Judge<'a> {
    pub fn prepare(builder: &Builder<'a>, problem: &'a Problem) -> Result<Judge<'a>> {
        if let Some(reason) = &problem.findings.unsupported {
            bail!(reason.clone());
        }
        let rules = &problem.rules;
        let build = |role, program: Option<&Program>| {
            program.map(|program| builder.helper(role, program, &rules.helper_limits())).transpose()
        };
        let task = Task::of(
            build(Helper::Checker, rules.task.checker())?,
            build(Helper::Interactor, rules.task.interactor())?,
        );
        for case in &problem.cases {
            rules
                .check_for(case)
                .with_context(|| format!("{}, case {}", problem.name, case.name))?;
        }
        let requirements = problem.solutions.iter().flat_map(|solution| &solution.expectation.0);
        let sought_messages =
            requirements.filter_map(|required| required.message.clone()).collect();
        let mut judge = Judge {
            machine: builder.machine,
            rules,
            task,
            limits: rules.limits(),
            executor: &executor::Ordinary,
            allows_streams: false,
            is_debugging: builder.is_debugging(),
            pass: 1,
            sought_messages,
            checker_has_rejected: Arc::default(),
        };
        if let TimeLimit::Derived(timing) = rules.time_limit {
            judge.limits = rules.limits_with(time_limit::derive(&judge, builder, problem, timing)?);
        }
        Ok(judge)
    }

    pub fn with_time_limit(&self, cpu: Duration) -> Judge<'a> {
        Judge { limits: self.limits.with_cpu(cpu), ..self.clone() }
    }

    /// Quicker by far, but its verdicts only nominate: none may be shown or stored unconfirmed.
    pub fn warm(&self) -> Judge<'a> {
        Judge { executor: self.executor.warm(), ..self.clone() }
    }

    /// With room for a build that has the compiler's checks.
    pub fn for_checked_builds(&self) -> Judge<'a> {
        let mut judge = self.with_time_limit(self.limits.cpu * CHECKED_SLOWDOWN);
        let limits = &mut judge.limits;
        limits.memory = limits.memory.saturating_mul(4).max(GIB);
        limits.stack = limits.stack.map(|stack| stack.max(GIB));
        judge
    }

    /// For programs that are trusted, and need not have been written for the problem's own judge.
    pub fn for_references(&self) -> Judge<'a> {
        Judge { allows_streams: true, ..self.clone() }
    }

    fn for_program(&self, program: &Executable) -> Cow<'_, Judge<'a>> {
        match program.extra_time {
            Some(_) => Cow::Owned(Judge { limits: program.limits(self.limits), ..self.clone() }),
            None => Cow::Borrowed(self),
        }
    }

    /// A wrong solution is an `Ok`. An `Err` means that the judge could not do its job.
    pub fn judge(&self, worker: &mut Worker, program: &Executable, case: &Case) -> Result<Outcome> {
        let outcome = self.judge_one_pass(worker, program, case)?;
        if self.pass < self.rules.passes
            && outcome.verdict == Verdict::Accepted
            && let Some(input) = checker::next_pass(worker)?
        {
            let later = Judge { pass: self.pass + 1, ..self.clone() }.judge(
                worker,
                program,
                &Case { input, ..case.clone() },
            )?;
            return Ok(Outcome { usage: later.usage.larger(outcome.usage), ..later });
        }
        Ok(outcome)
    }

    fn judge_one_pass(
        &self,
        worker: &mut Worker,
        program: &Executable,
        case: &Case,
    ) -> Result<Outcome> {
        if let Some(interactor) = self.task.interactor() {
            return interactive::judge(
                &self.for_program(program),
                worker,
                program,
                interactor,
                case,
            );
        }
        let ran = self.run(worker, program, case)?;
        let had_a_clean_folder =
            program.command.own_files.is_none() && program.command.dir.is_none();
        // A checker's run clears the folder. With none, only a failure pays for the look.
        let written =
            |worker: &Worker| if had_a_clean_folder { worker.left_behind() } else { Vec::new() };
        let before_the_check = self.task.checker().map(|_| written(worker));
        let mut outcome = match ran {
            Ran::Finished(run) => self.judge_output(worker, run, case)?,
            Ran::Failed(outcome) => outcome,
        };
        if !matches!(outcome.verdict, Verdict::Accepted | Verdict::JudgeError) {
            let written = before_the_check.unwrap_or_else(|| written(worker));
            outcome.hints = own_files::hints(self, written, &outcome, program.source.as_deref());
        }
        Ok(outcome)
    }

    /// Runs a program, and leaves its output unjudged.
    pub fn run(&self, worker: &mut Worker, program: &Executable, case: &Case) -> Result<Ran> {
        self.run_into(&worker.file(OUTPUT), worker, program, case)
    }

    fn run_into(
        &self,
        output: &Path,
        worker: &mut Worker,
        program: &Executable,
        case: &Case,
    ) -> Result<Ran> {
        self.try_to_run(output, worker, program, case)
            .or_else(|error| after_a_mishap(error, output).map(Ran::Failed))
    }

    fn try_to_run(
        &self,
        output: &Path,
        worker: &mut Worker,
        program: &Executable,
        case: &Case,
    ) -> Result<Ran> {
        if self.rules.input_file.is_some() || self.rules.output_file.is_some() {
            return own_files::run(&self.for_program(program), output, worker, program, case);
        }
        let (command, limits) = (program.command.clone(), program.limits(self.limits));
        let input = Some(self.stdin(case)?);
        let run = self.executor.run(worker, Launch { program, command, limits, input, output })?;
        Ok(verdict::of_run(run, program, &limits))
    }

    fn stdin<'c>(&self, case: &'c Case) -> Result<Stdin<'c>> {
        Ok(Stdin { path: &case.input, is_literal: self.rules.check_for(case)?.is_literal() })
    }

    pub fn judge_output(&self, worker: &mut Worker, run: Run, case: &Case) -> Result<Outcome> {
        let mut outcome = match (self.task.checker(), &case.answer) {
            (Some(checker), _) => checker::check(self, worker, checker, case, &run.output)?.on(run),
            (None, None) => verdict::unchecked(run, "no expected output"),
            (None, Some(answer)) => {
                let difference = self.difference(case, answer, &run.output)?;
                return Ok(verdict::of_comparison(run, difference));
            }
        };
        if outcome.verdict != Verdict::Accepted {
            outcome.evidence = shown("output", &outcome.output)?;
            if let Some(answer) = &case.answer {
                outcome.evidence.extend(shown("the case's answer", answer)?);
            }
        }
        Ok(outcome)
    }

    /// Runs a trusted program with its output going to the scratch file `answer`. That is `AC` unless
    /// it failed or the checker rejects the output.
    pub fn answer(
        &self,
        worker: &mut Worker,
        program: &Executable,
        case: &Case,
        answer: &Path,
    ) -> Result<Outcome> {
        let mut run = match self.for_references().run_into(answer, worker, program, case)? {
            Ran::Finished(run) => run,
            Ran::Failed(outcome) => return Ok(outcome),
        };
        let Some(checker) = self.task.checker() else {
            return Ok(verdict::of_comparison(run, None));
        };
        run.output = worker.file(OUTPUT);
        io::copy(&mut files::open(answer)?, &mut files::recreate(&run.output)?)?;
        let answered = Case { answer: Some(answer.into()), ..case.clone() };
        let mut outcome = checker::check(self, worker, checker, &answered, &run.output)?.on(run);
        if outcome.verdict != Verdict::Accepted {
            outcome.reason.insert_str(0, "the checker does not accept its answer: ");
            outcome.evidence = shown("output", answer)?;
        }
        Ok(outcome)
    }

    /// How `output` differs from `answer` under the problem's check, if it does.
    pub fn difference(&self, case: &Case, answer: &Path, output: &Path) -> Result<Option<Diff>> {
        let check = self.rules.check_for(case)?;
        let (mut answer_file, mut output) = (files::open(answer)?, files::open(output)?);
        let compared = match check.is_literal() {
            true => check.compare(&mut answer_file, &mut output),
            false => check.compare(&mut text::decode(answer_file), &mut output),
        };
        let mismatch = compared.with_context(|| format!("cannot read {}", answer.display()))?;
        Ok(mismatch.map(|mismatch| diff::explain(&mismatch, &check)))
    }
}

/// An error in running a solution is a verdict if the solution brought it on itself.
fn after_a_mishap(error: anyhow::Error, output: &Path) -> Result<Outcome> {
    let Mishap(reason) = error.downcast()?;
    files::recreate(output)?;
    Ok(verdict::of_mishap(reason, output))
}

fn shown(title: &str, path: &Path) -> Result<Vec<Line>> {
    Ok(preview::section(title, &text::preview(path, SHOWN_LINES)?.lines))
}
