use super::Status;
use crate::build::{Builder, Built};
use crate::cases::text;
use crate::event::Event;
use crate::judge::{Outcome, Verdict};
use crate::process::{Limits, Streams};
use crate::session::Session;
use crate::{cli, names, select, units};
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
    let limits =
        Limits { wall: units::DAY, ..problem.settings.limits(arguments.options.time_scale()) };
    let builder = Builder::new(session, arguments.options.debug)?;
    let program = match builder.solution(&recipe, &limits)? {
        Built::Failed(message) => {
            session.note(format!(
                "{} does not compile:\n{}",
                recipe.name,
                crate::styled::decode(&message)
            ));
            return Ok(Status::Failed);
        }
        built => built.or_blame(&recipe.name)?,
    };

    let mut worker = session.worker()?;
    let literal = problem.settings.is_literal();
    let input = match case {
        Some(case) => Some(text::open_tidy(&case.input, literal, || worker.file("input"))?.into()),
        None if literal || io::stdin().is_terminal() => None,
        None => {
            let (reader, mut writer) = io::pipe()?;
            std::thread::spawn(move || text::tidy(io::stdin(), &mut writer));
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
