use anyhow::{Result, bail};

use crate::cli;
use crate::cli::context::Context;
use crate::formats::lookup;
use crate::model::{Program, Status};
use crate::sys::files;
use crate::tools::harden::{self, Request};

pub fn harden(context: &Context, arguments: &cli::Harden) -> Result<Status> {
    let problem = context.load_with_statement(&arguments.target, None, &arguments.constraints)?;
    let trusted = match &arguments.from {
        Some(wanted) => lookup::program(&problem, wanted)?,
        None => match Vec::from_iter(problem.default_solutions())[..] {
            [only] => only.clone(),
            ref accepted if accepted.iter().any(|own| own.is_from_jury) => {
                likely_quickest(accepted).clone()
            }
            _ => bail!(lookup::no_main_solution(&problem, "--from")),
        },
    };
    let from = arguments.from.iter().flat_map(|path| ["--from".into(), path.display().to_string()]);
    let words = ["harden".into(), problem.target.clone()]
        .into_iter()
        .chain(from)
        .chain(arguments.constraints.words());
    let flags = ["--seed".into(), arguments.seed.to_string(), "--dry-run".into()];
    context
        .events
        .note(format!("{}: answers from {}, seed {}", problem.name, trusted.name, arguments.seed));
    let request = Request {
        trusted,
        seed: arguments.seed,
        time: arguments.time,
        most_cases: arguments.max_cases.get(),
        is_dry_run: arguments.dry_run,
        reproduce: context.command_line(words.chain(flags).chain(context.options.words())),
    };
    harden::harden(context.builder, &problem, &request)
}

/// A jury's solutions are all trusted, and all have to agree.
fn likely_quickest<'a>(solutions: &[&'a Program]) -> &'a Program {
    let pace = |solution: &&&Program| {
        let extension = solution.source().map_or("", files::extension);
        let rank = ["cpp", "cc", "c", "rs", "java"].iter().position(|own| *own == extension);
        (solution.unsupported.is_some(), rank.unwrap_or(usize::MAX))
    };
    solutions.iter().min_by_key(pace).expect("there is one")
}
