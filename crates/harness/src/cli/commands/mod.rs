//! The commands. Each finds what its arguments name, calls a tool, and picks an exit code.

mod add;
mod bundle;
mod harden;
pub mod judge;
mod list;
mod new;
mod stress;

use std::hash::{BuildHasher, RandomState};

use anyhow::Result;
use clap::CommandFactory;

use super::context::Context;
use super::options::Constraints;
use super::{Cli, Command, select};
use crate::formats::lookup;
use crate::model::{Event, Problem, Status};
use crate::tools;
use crate::tools::export::Format;
use crate::tools::inputs::Recipe;

pub fn run(context: &Context, command: &Command) -> Result<Status> {
    let Context { home, builder, .. } = context;
    match command {
        Command::Judge(arguments) => judge::judge(context, arguments, &mut judge::Failing::new()),
        Command::List(arguments) => list::list(context, arguments),
        Command::New(arguments) => new::new(context, arguments),
        Command::Run(arguments) => {
            let problem = context.load_for(&arguments.problem, arguments.solution.as_deref())?;
            let solution = lookup::solution(&problem, arguments.solution.as_deref())?;
            let case =
                arguments.case.as_ref().map(|name| select::one_case(&problem, name)).transpose()?;
            tools::run::run(builder, &problem, &solution, case.as_ref())
        }
        Command::Add(arguments) => add::add(context, arguments),
        Command::Import(arguments) => tools::import::import(
            home,
            builder,
            &arguments.problem,
            &arguments.source,
            &context.starter(&arguments.language)?,
        ),
        Command::Listen(arguments) => tools::listen::listen(
            home,
            builder,
            arguments.port,
            &context.starter(&arguments.language)?,
            |name| context.command_line(["judge", name]),
        ),
        Command::Compare(arguments) => {
            let mut selection = arguments.selection.clone();
            selection.all |= !selection.names_a_program();
            let problem = context
                .load_for(&arguments.target, selection.solutions.first().map(AsRef::as_ref))?;
            if arguments.growth {
                let named = selection.solutions.first().map(AsRef::as_ref);
                let problem = context.with_statement(problem, named, &Constraints::default())?;
                let solutions = select::solutions(&problem, &selection, false)?;
                anyhow::ensure!(!solutions.is_empty(), lookup::no_main_solution(&problem, "-s"));
                builder.prefetch(solutions.iter().chain(problem.helpers()))?;
                return tools::compare::growth::growth(&context.trial(&problem)?, &solutions);
            }
            let plan = context.plans_of(vec![problem], &selection, false)?.0.remove(0);
            tools::compare::compare(
                &context.trial_of(&plan)?,
                &plan,
                arguments.runs.map(usize::from),
            )
        }
        Command::Stress(arguments) => stress::stress(context, arguments),
        Command::Shrink(arguments) => stress::shrink(context, arguments),
        Command::Harden(arguments) => harden::harden(context, arguments),
        Command::Shape(arguments) if arguments.write => {
            let problem = Problem { shape: None, ..context.load(&arguments.target)? };
            let problem = context.with_statement(problem, None, &arguments.constraints)?;
            tools::shape::write(&problem, context.events, arguments.force).map(|()| Status::Passed)
        }
        Command::Shape(arguments) => {
            let problem =
                context.load_with_statement(&arguments.target, None, &arguments.constraints)?;
            tools::shape::show(&problem, context.events).map(|()| Status::Passed)
        }
        Command::Generate(arguments) => {
            let problem =
                context.load_with_statement(&arguments.target, None, &arguments.constraints)?;
            let problem = match &arguments.subtask {
                Some(name) => tools::shape::within_subtask(problem, name, context.events)?,
                None => problem,
            };
            let seed = seed_or_new(arguments.seed);
            let recipe = if arguments.largest {
                Recipe::largest(seed)
            } else {
                Recipe::new(seed, arguments.size)
            };
            tools::shape::generate(builder, &problem, recipe).map(|()| Status::Passed)
        }
        Command::Validate(arguments) => {
            let problem =
                context.load_with_statement(&arguments.target, None, &arguments.constraints)?;
            tools::validate::validate(builder, &problem, arguments.strict)
        }
        Command::Bundle(arguments) => bundle::bundle(context, arguments),
        Command::Export(arguments) => {
            let problem =
                context.load_with_statement(&arguments.target, None, &Constraints::default())?;
            let format = if arguments.format == "flat" { Format::Flat } else { Format::Icpc };
            builder.prefetch(problem.helpers())?;
            tools::export::export(home, &context.trial(&problem)?, format, &arguments.output)
        }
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

/// A new one is small enough for a generator that parses it as an `int`.
fn seed_or_new(seed: Option<u64>) -> u64 {
    seed.unwrap_or_else(|| RandomState::new().hash_one(()) % 1_000_000)
}
