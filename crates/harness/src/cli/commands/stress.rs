use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context as _, Result};

use crate::cli;
use crate::cli::context::Context;
use crate::formats::cases::{Refusal, Store};
use crate::formats::lookup;
use crate::judge::{Judge, Validator};
use crate::model::event::{Counterexample, Event};
use crate::model::{Helper, Problem, Program, Status, Verdict, names, units};
use crate::sys::cancel::Cancel;
use crate::sys::{files, text};
use crate::tools;
use crate::tools::stress::{self, Bounds, Failure, Stress};

const SEARCH_TIME: Duration = Duration::from_secs(10);
const SHOWN_LINES: usize = 40;

struct Cast {
    solution: Program,
    reference: Option<Program>,
    generator: Program,
}

pub fn stress(context: &Context, arguments: &cli::Stress) -> Result<Status> {
    let problem = context.load(&arguments.target)?;
    if let Some(name) = &arguments.save {
        tools::add::check_addable(&problem, Some(name), false)?;
    }
    let cast = cast(context, &problem, arguments)?;
    let builder = context.builder;
    builder
        .prefetch([&cast.solution].into_iter().chain(&cast.reference).chain(problem.helpers()))?;
    let judge = Judge::prepare(builder, &problem)?;
    let Some(solution) = builder.solution_if_it_compiles(&cast.solution, &judge.limits)? else {
        return Ok(Status::Failed);
    };
    let reference = |recipe: &Program| {
        builder.solution(recipe, &judge.limits)?.or_blame(&format!("the reference {}", recipe.name))
    };
    let stress = Stress {
        events: context.events,
        generator: builder.helper(
            Helper::Generator,
            &cast.generator,
            &problem.rules.helper_limits(),
        )?,
        validator: Validator::build(builder, &problem)?,
        solution,
        reference: cast.reference.as_ref().map(reference).transpose()?,
        flags: problem.rules.flags.clone(),
        judge,
    };

    // Small enough for a generator that parses it as an `int`.
    let first_seed = arguments.seed.unwrap_or_else(|| RandomState::new().hash_one(()) % 1_000_000);
    let iterations = arguments.iterations.map(usize::from);
    let bounds = Bounds {
        first_seed,
        iterations,
        time: arguments.time.or(iterations.is_none().then_some(SEARCH_TIME)),
    };
    let against = cast.reference.as_ref().map_or("the interactor", |reference| &reference.name);
    context.events.note(format!(
        "{} {} against {against}, seed {first_seed}",
        problem.name, cast.solution.name
    ));
    let search = stress::search(&stress, &bounds)?;
    let tried = units::count(search.tried, "input");
    let Some(mut failure) = search.failure else {
        context
            .events
            .note(format!("no difference in {tried}, of sizes up to {}", search.largest_size));
        return Ok(Status::Passed);
    };
    context.events.note(format!("found a failure after {tried}; shrinking it"));
    let first_bytes = failure.bytes;
    let finished = stress::minimise(&stress, &mut failure, arguments.shrink_time)?;

    let mut rerun = rerun_words(&problem, arguments, first_seed);
    rerun.extend(
        iterations
            .or(arguments.time.map(|_| search.tried))
            .into_iter()
            .flat_map(|count| ["--iterations".into(), count.to_string()]),
    );
    let [input, answer] = keep(context, &problem, &failure)?;
    context.events.emit(Event::Found(Counterexample {
        solution: cast.solution.name.clone(),
        outcome: failure.outcome.clone(),
        input: text::preview(&failure.input(), SHOWN_LINES)?.lines,
        bytes: (first_bytes, failure.bytes),
        saved_input: input.clone(),
        reproduce: context.command_line(&rerun),
    }));
    if let Some(name) = &arguments.save {
        save(context, &problem, name, &failure)?;
    } else if problem.read_only.is_none() {
        let name = format!("stress-{first_seed}");
        // Running again finds the same input only if no clock had a say.
        let words = if finished && failure.outcome.verdict != Verdict::TimeLimit {
            [rerun, vec!["--save".into(), name]].concat()
        } else {
            let output = failure.answer().map(|_| ["--output".into(), files::shown(&answer)]);
            ["add".into(), problem.target.clone(), name, "--input".into(), files::shown(&input)]
                .into_iter()
                .chain(output.into_iter().flatten())
                .collect()
        };
        context.events.note(format!("  store it: {}", context.command_line(words)));
    }
    context.builder.machine.cancel.check()?;
    Ok(Status::Failed)
}

fn cast(context: &Context, problem: &Problem, arguments: &cli::Stress) -> Result<Cast> {
    let solution = lookup::solution(problem, arguments.solution.as_deref())?;
    let reference = match &arguments.against {
        _ if problem.rules.task.interactor().is_some() => None,
        Some(wanted) => Some(lookup::program(problem, wanted)?),
        None => {
            let brute =
                problem.solutions.iter().find(|solution| solution.is_called("brute")).cloned();
            Some(brute.with_context(|| format!("{} has no solution called `brute`; write one, or name the reference with --against", problem.name))?)
        }
    };
    let generator = match &arguments.generator {
        Some(wanted) => lookup::program(problem, wanted)?,
        None => {
            let own = problem.generator.clone();
            own.with_context(|| {
                format!(
                    "{} has no generator; write a program called `gen`, or name one with --gen",
                    problem.name
                )
            })?
        }
    };
    if reference.as_ref().is_some_and(|reference| reference.origin == solution.origin) {
        context.events.warn(format!("{} is its own reference, so this can find no wrong answer; name another with --against", solution.name));
    }
    let mut both: Vec<Program> = [solution].into_iter().chain(reference).collect();
    if both.first().map(|recipe| &recipe.origin) != both.last().map(|recipe| &recipe.origin) {
        lookup::tell_apart(&mut both);
    }
    Ok(Cast { solution: both.remove(0), reference: both.pop(), generator })
}

fn rerun_words(problem: &Problem, arguments: &cli::Stress, seed: u64) -> Vec<String> {
    let mut words = vec!["stress".into(), problem.target.clone()];
    for (flag, program) in [
        ("-s", &arguments.solution),
        ("--against", &arguments.against),
        ("--gen", &arguments.generator),
    ] {
        words.extend(
            program.iter().flat_map(|program| [flag.into(), program.display().to_string()]),
        );
    }
    words.extend(["--seed".into(), seed.to_string()]);
    words.extend(arguments.options.words());
    words
}

/// Copies the input and the answer to where they outlast this run.
fn keep(context: &Context, problem: &Problem, failure: &Failure) -> Result<[PathBuf; 2]> {
    let dir = context
        .builder
        .machine
        .state_dir()?
        .join("stress")
        .join(names::as_file_name(&problem.name));
    files::create_dir(&dir)?;
    let kept = ["in", "out"].map(|extension| dir.join(format!("{}.{extension}", failure.id())));
    for (source, copy) in [Some(failure.input()), failure.answer()].into_iter().flatten().zip(&kept)
    {
        files::replace(copy, &files::read(&source)?)?;
    }
    Ok(kept)
}

fn save(context: &Context, problem: &Problem, name: &str, failure: &Failure) -> Result<()> {
    // Ctrl-C may have ended the shrinking, and what it found is still to be saved.
    let mut store = Store::open(&problem.dir, problem.rules.is_literal(), &Cancel::default())?;
    match store.add(name, &failure.input(), failure.answer().as_deref(), false) {
        Ok(case) => tools::add::announce(context.events, &case),
        Err(error) if matches!(error.downcast_ref(), Some(Refusal::SameInput(_))) => {
            context.events.note(error.to_string())
        }
        Err(error) => return Err(error),
    }
    Ok(())
}
