//! Running a solution on the user's own terminal, with no verdict on its output.

use std::io::IsTerminal;
use std::{io, thread};

use anyhow::Result;

use crate::judge::Judge;
use crate::judge::verdict::{self, Ran};
use crate::model::{Case, Event, Limits, Problem, Program, Status, TimeLimit, units};
use crate::programs::{Builder, Executable};
use crate::sys::process::Streams;
use crate::sys::{files, shell, text};

/// With no case, the input is ours.
pub fn run(
    builder: &Builder,
    problem: &Problem,
    solution: &Program,
    case: Option<&Case>,
) -> Result<Status> {
    // Typing takes time, so there is no wall deadline.
    let limits = Limits { wall: units::DAY, ..limits(builder, problem)? };
    let Some(program) = builder.solution_if_it_compiles(solution, &limits)? else {
        return Ok(Status::Failed);
    };
    if problem.rules.input_file.is_some() || problem.rules.output_file.is_some() {
        return run_on_files(builder, problem, &program, case);
    }
    let limits = Limits { wall: units::DAY, ..program.limits(limits) };
    let (mut worker, literal) = (builder.machine.worker()?, problem.rules.is_literal());
    let input = match case {
        Some(case) => Some(worker.input(&case.input, literal)?.into()),
        None if io::stdin().is_terminal() => None,
        // Never our own stdin, which may be a stored case.
        None => {
            let (reader, mut writer) = io::pipe()?;
            thread::spawn(move || match literal {
                true => io::copy(&mut io::stdin(), &mut writer).map(drop),
                false => text::tidy(io::stdin(), &mut writer),
            });
            Some(reader.into())
        }
    };
    builder.events.emit(match input {
        None => Event::Asked(format!("type the input; {} ends it", shell::END_OF_INPUT)),
        Some(_) => Event::TerminalLent,
    });
    worker.start(program.command.clone(), limits, Streams::live(input)?)?;
    let (status, ending, usage) = match verdict::of_run(worker.finish()?, &program, &limits) {
        Ran::Finished(run) => (Status::Passed, "done".into(), run.usage),
        Ran::Failed(outcome) => (Status::Failed, outcome.reason, outcome.usage),
    };
    if status == Status::Failed || io::stderr().is_terminal() {
        builder.events.note(format!(
            "[{ending}: {}, {}]",
            units::time(usage.cpu),
            units::size(usage.memory)
        ));
    }
    Ok(status)
}

/// A file has to be whole before the run, and can be shown only after it.
fn run_on_files(
    builder: &Builder,
    problem: &Problem,
    program: &Executable,
    case: Option<&Case>,
) -> Result<Status> {
    let (judge, inbox) = (Judge::prepare(builder, problem)?, builder.machine.scratch_dir()?);
    let typed = || {
        super::add::receive(builder, Some("-".as_ref()), "input", inbox.path())
            .map(|input| problem.loose_case("", &input))
    };
    let case = case.cloned().map_or_else(typed, Ok)?;
    match judge.run(&mut *builder.machine.worker()?, program, &case)? {
        Ran::Finished(run) => builder.events.emit(Event::Produced(files::read(&run.output)?)),
        Ran::Failed(outcome) => {
            builder.events.note(outcome.complaint());
            return Ok(Status::Failed);
        }
    }
    Ok(Status::Passed)
}

/// Those that `judge` would set, as far as it could judge the problem.
fn limits(builder: &Builder, problem: &Problem) -> Result<Limits> {
    let stated = problem.rules.limits();
    if let TimeLimit::Fixed(_) = problem.rules.time_limit {
        return Ok(stated);
    }
    Judge::prepare(builder, problem).map(|judge| judge.limits).or_else(|error| {
        builder.machine.cancel.check()?;
        builder.events.warn(format!(
            "running with a time limit of {}: {error:#}",
            units::time_limit(stated.cpu)
        ));
        Ok(stated)
    })
}
