//! The commands. Each finds what its arguments name, calls a tool, and picks an exit code.

mod add;
mod bundle;
pub mod judge;
mod list;
mod new;
mod stress;

use std::slice;

use anyhow::Result;
use clap::CommandFactory;

use super::context::Context;
use super::{Cli, Command, select};
use crate::formats::lookup;
use crate::model::{Event, Status};
use crate::tools;

pub fn run(context: &Context, command: &Command) -> Result<Status> {
    let Context { home, builder, .. } = context;
    match command {
        Command::Judge(arguments) => judge::judge(context, arguments, &mut judge::Failing::new()),
        Command::List(arguments) => list::list(context, arguments),
        Command::New(arguments) => new::new(context, arguments),
        Command::Run(arguments) => {
            let problem = context.load(&arguments.problem)?;
            let solution = lookup::solution(&problem, arguments.solution.as_deref())?;
            let case =
                arguments.case.as_ref().map(|name| select::one_case(&problem, name)).transpose()?;
            tools::run::run(builder, &problem, &solution, case.as_ref())
        }
        Command::Add(arguments) => add::add(context, arguments),
        Command::Import(arguments) => {
            tools::import::import(home, builder, &arguments.problem, &arguments.source)
        }
        Command::Listen(arguments) => {
            tools::listen::listen(home, builder, arguments.port, |name| {
                context.command_line(["judge", name])
            })
        }
        Command::Compare(arguments) => {
            let mut selection = arguments.selection.clone();
            selection.all |= selection.solutions.is_empty() && selection.commands.is_empty();
            let plan = context.plans(slice::from_ref(&arguments.target), &selection)?.remove(0);
            tools::compare::compare(
                &context.trial(&plan.problem)?,
                &plan,
                arguments.runs.map(usize::from),
            )
        }
        Command::Stress(arguments) => stress::stress(context, arguments),
        Command::Bundle(arguments) => bundle::bundle(context, arguments),
        Command::Completions(arguments) => {
            let mut script = Vec::new();
            clap_complete::generate(
                arguments.shell,
                &mut Cli::command(),
                "judge-harness",
                &mut script,
            );
            context.events.emit(Event::Produced(script));
            Ok(Status::Passed)
        }
    }
}
