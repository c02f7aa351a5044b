//! `stress` and `shrink`, which both end in a counterexample.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context as _, Result, ensure};

use crate::cli::context::Context;
use crate::cli::{self, select};
use crate::formats::lookup;
use crate::model::{Problem, Program, Status};
use crate::sys::{files, shell};
use crate::tools;
use crate::tools::author::Author;
use crate::tools::inputs::{Generator, Inputs};
use crate::tools::stress::{self, Bounds, Found, Tester};

const SEARCH_TIME: Duration = Duration::from_secs(10);

struct Sides<'a> {
    solution: &'a Program,
    reference: Option<&'a Program>,
    /// The reference, if its answer is to be stored.
    author: Option<Author<'a>>,
}

pub fn stress(context: &Context, arguments: &cli::Stress) -> Result<Status> {
    let suspect = &arguments.suspect;
    let problem = context.load_for(&arguments.target, suspect.solution.as_deref())?;
    let (solution, references) = programs(&problem, suspect)?;
    let generator = generator(&problem, arguments.generator.as_deref())?;
    let Some(tester) = Tester::build(context.builder, &problem, &solution, &references)? else {
        return Ok(Status::Failed);
    };
    let author = stress::vet_reference(
        context.builder,
        &tester,
        references.first(),
        suspect.save.is_some(),
    )?;
    let sides = Sides { solution: &solution, reference: references.first(), author };
    let inputs = match generator {
        Some((program, words)) => {
            Inputs::Program(Generator::build(context.builder, &problem, &program, &words)?)
        }
        None => {
            Inputs::of_shape(&problem, context.events, &|inputs| stress::can_read(&tester, inputs))?
        }
    };
    let (first_seed, iterations) =
        (super::seed_or_new(arguments.seed), arguments.iterations.map(usize::from));
    let bounds = Bounds {
        first_seed,
        iterations,
        time: arguments.time.or(iterations.is_none().then_some(SEARCH_TIME)),
    };
    let against =
        match Vec::from_iter(references.iter().map(|reference| &*reference.name)).join(" and ") {
            _ if problem.rules.task.is_interactive() => "against the interactor".into(),
            names if names.is_empty() => {
                "with no reference, looking only for crashes and exceeded limits".into()
            }
            names => format!("against {names}"),
        };
    context.events.note(format!("{} {} {against}, seed {first_seed}", problem.name, solution.name));
    let (tried, Some(found)) = stress::stress(&tester, &inputs, &bounds, suspect.shrink_time)?
    else {
        return Ok(Status::Passed);
    };

    let mut flags = Vec::from_iter(
        arguments.generator.iter().map(|typed| ("--gen", typed.display().to_string())),
    );
    flags.push(("--seed", first_seed.to_string()));
    flags.extend(
        iterations
            .or(arguments.time.map(|_| tried))
            .map(|count| ("--iterations", count.to_string())),
    );
    let rerun = rerun_words(context, "stress", &problem, suspect, flags);
    let name = format!("stress-{first_seed}");
    conclude(context, &tester, &sides, &found, rerun, suspect.save.as_deref().ok_or(name))
}

pub fn shrink(context: &Context, arguments: &cli::Shrink) -> Result<Status> {
    let suspect = &arguments.suspect;
    let problem = context.load_for(&arguments.target, suspect.solution.as_deref())?;
    let (solution, references) = programs(&problem, suspect)?;
    let (case, flag) = match (&arguments.case, &arguments.input) {
        (Some(name), _) => (select::one_case(&problem, name)?, ("--case", name.clone())),
        (None, path) => {
            let path = path.clone().unwrap_or_default();
            (
                problem.loose_case(&files::stem(&path), &path),
                ("--input", path.display().to_string()),
            )
        }
    };
    let Some(mut tester) = Tester::build(context.builder, &problem, &solution, &references)? else {
        return Ok(Status::Failed);
    };
    let author = stress::vet_reference(
        context.builder,
        &tester,
        references.first(),
        suspect.save.is_some(),
    )?;
    let sides = Sides { solution: &solution, reference: references.first(), author };
    let Some(found) = stress::shrink(&mut tester, &case, suspect.shrink_time)? else {
        let caveat = if tester.compares() || case.answer.is_some() {
            ""
        } else {
            "; its output was compared with nothing, so name a reference with --against"
        };
        context.events.note(format!(
            "{} does not fail on {}, so there is nothing to shrink{caveat}",
            solution.name,
            files::shown(&case.input)
        ));
        return Ok(Status::Passed);
    };
    let rerun = rerun_words(context, "shrink", &problem, suspect, vec![flag]);
    let name = format!("{}-shrunk", files::name(case.name.as_ref()));
    conclude(context, &tester, &sides, &found, rerun, suspect.save.as_deref().ok_or(name))
}

/// The solution and its references. Refuses a name to save under before any work is done.
fn programs(problem: &Problem, suspect: &cli::Suspect) -> Result<(Program, Vec<Program>)> {
    if let Some(name) = &suspect.save {
        tools::add::check_addable(problem, Some(name), false)?;
    }
    let named = suspect.against.iter().map(|wanted| lookup::program(problem, wanted));
    let mut all = named.collect::<Result<Vec<_>>>()?;
    let solution = lookup::solution_besides(problem, suspect.solution.as_deref(), &all)?;
    let is_itself = |reference: &Program| reference.origin == solution.origin;
    ensure!(
        !all.iter().any(is_itself),
        "{} cannot be its own reference; name another with --against, or another solution with -s",
        solution.name
    );
    if all.is_empty() {
        let brutes =
            problem.solutions.iter().filter(|one| one.is_called("brute") && !is_itself(one));
        all.extend(brutes.cloned());
    }
    all.retain(|_| !problem.rules.task.is_interactive());
    all.insert(0, solution);
    lookup::tell_apart(&mut all);
    Ok((all.remove(0), all))
}

/// With its arguments. `typed` is a program, or else a command line that starts with one.
fn generator(problem: &Problem, typed: Option<&Path>) -> Result<Option<(Program, Vec<String>)>> {
    let Some(typed) = typed else {
        return Ok(problem.generator.clone().map(|own| (own, Vec::new())));
    };
    if let Some(program) = lookup::find(problem, typed) {
        return Ok(Some((program, Vec::new())));
    }
    let line = typed.to_string_lossy();
    let mut words = shell::split(&line).with_context(|| format!("cannot split --gen `{line}`"))?;
    ensure!(!words.is_empty(), "--gen needs a program, such as 'gen.cpp {{size}} {{seed}}'");
    let unknown =
        words.iter().find(|word| word.replace("{seed}", "").replace("{size}", "").contains('{'));
    ensure!(
        unknown.is_none(),
        "--gen knows only {{seed}} and {{size}}, not `{}`",
        unknown.map_or("", |word| word)
    );
    Ok(Some((lookup::program(problem, words.remove(0).as_ref())?, words)))
}

fn rerun_words(
    context: &Context,
    command: &str,
    problem: &Problem,
    suspect: &cli::Suspect,
    own: Vec<(&str, String)>,
) -> Vec<String> {
    let programs = suspect
        .solution
        .iter()
        .map(|path| ("-s", path))
        .chain(suspect.against.iter().map(|path| ("--against", path)));
    let flags = programs
        .map(|(flag, path)| (flag, path.display().to_string()))
        .chain(own)
        .flat_map(|(flag, value)| [flag.into(), value]);
    [command.into(), problem.target.clone()]
        .into_iter()
        .chain(flags)
        .chain(context.options.words())
        .collect()
}

/// `name` is the one to save the input under; or, as an error, the one to suggest.
fn conclude(
    context: &Context,
    tester: &Tester,
    sides: &Sides,
    found: &Found,
    rerun: Vec<String>,
    name: Result<&str, String>,
) -> Result<Status> {
    let (input, answer) = found.show(tester, &sides.solution.name, context.command_line(&rerun))?;
    match name {
        Ok(name) => found.save(tester, sides.author.as_ref(), name)?,
        Err(_) if tester.problem.is_read_only => {}
        Err(name) => {
            let words = match found.is_repeatable {
                true => [rerun, vec!["--save".into(), name]].concat(),
                false => {
                    let output = match (answer, sides.reference) {
                        (Some(_), Some(reference)) => {
                            vec!["--from".into(), reference.typed.clone()]
                        }
                        _ if tester.problem.rules.task.programs().next().is_some() => vec![],
                        _ => vec!["--from".into(), "SOLUTION".into()],
                    };
                    [
                        "add".into(),
                        tester.problem.target.clone(),
                        name,
                        "--input".into(),
                        files::shown(&input),
                    ]
                    .into_iter()
                    .chain(output)
                    .collect()
                }
            };
            context.events.note(format!("  store it: {}", context.command_line(words)));
        }
    }
    context.builder.machine.cancel.check()?;
    Ok(Status::Failed)
}
