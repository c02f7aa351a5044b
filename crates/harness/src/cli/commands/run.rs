use super::Status;
use crate::cli;
use crate::cli::select;
use crate::cli::session::Session;
use crate::formats::problem::Problem;
use crate::judge::{Judge, Outcome, Verdict};
use crate::model::event::Event;
use crate::model::{names, units};
use crate::programs::{Builder, Built};
use crate::sys::process::{Limits, Streams};
use crate::sys::text;
use anyhow::{Result, bail};
use std::io::{self, IsTerminal};

pub fn run(session: &Session, arguments: &cli::Run) -> Result<Status> {
    let problem = select::load(session, &arguments.problem, &arguments.options)?;
    let recipe = problem.one_solution(arguments.solution.as_deref())?;
    let mut case = None;
    if let Some(name) = &arguments.case {
        match &select::matching(problem.cases(), std::slice::from_ref(name))[..] {
            [only] => case = Some(only.clone()),
            [] => bail!(
                "{} has no case `{name}`{}",
                problem.name,
                names::suggest(name, problem.cases().iter().map(|case| &*case.name))
            ),
            several => bail!(
                "`{name}` matches {} cases; name one, such as `{}`",
                several.len(),
                several[0].name
            ),
        }
    }
    // Typing takes time, so there is no wall deadline.
    let builder = Builder::new(session, arguments.options.debug)?;
    let limits =
        Limits { wall: units::DAY, ..limits(session, &builder, &problem, &arguments.options)? };
    let program = match builder.solution(&recipe, &limits)? {
        Built::Failed(message) => {
            session.note(format!(
                "{} does not compile:\n{}",
                recipe.name,
                crate::model::styled::decode(&message)
            ));
            return Ok(Status::Failed);
        }
        built => built.or_blame(&recipe.name)?,
    };

    let mut worker = session.worker()?;
    let literal = problem.settings.is_literal();
    let input = match case {
        Some(case) => Some(worker.input(&case.input, literal)?.into()),
        None if io::stdin().is_terminal() => None,
        // Never our own stdin, which may be a stored case.
        None => {
            let (reader, mut writer) = io::pipe()?;
            std::thread::spawn(move || match literal {
                true => io::copy(&mut io::stdin(), &mut writer).map(drop),
                false => text::tidy(io::stdin(), &mut writer),
            });
            Some(reader.into())
        }
    };
    session.emit(match input.is_none() && io::stdin().is_terminal() {
        true => Event::Asked("type the input; Ctrl-D ends it".into()),
        false => Event::TerminalLent,
    });
    worker.start(program.command.clone(), limits, Streams::live(input)?)?;
    let outcome = Outcome::of(worker.finish()?, &program, &limits);
    let ended_well = outcome.verdict == Verdict::Unchecked;
    if !ended_well || io::stderr().is_terminal() {
        let ending = if ended_well { "done" } else { &outcome.reason };
        session.note(format!(
            "[{ending}: {}, {}]",
            units::time(outcome.usage.cpu),
            units::size(outcome.usage.memory)
        ));
    }
    Ok(if ended_well { Status::Passed } else { Status::Failed })
}

/// Those that `judge` would set, as far as it could judge the problem.
fn limits(
    session: &Session,
    builder: &Builder,
    problem: &Problem,
    options: &cli::Options,
) -> Result<Limits> {
    let stated = problem.settings.limits(options.time_scale());
    if problem.package.is_none() || problem.settings.time_limit.is_some() {
        return Ok(stated);
    }
    Judge::prepare(session, builder, problem, options).map(|judge| judge.limits).or_else(|error| {
        session.cancel().check()?;
        session.warn(format!(
            "running with a time limit of {}: {error:#}",
            units::time_limit(stated.cpu)
        ));
        Ok(stated)
    })
}
