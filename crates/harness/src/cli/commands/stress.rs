use super::{Status, add};
use crate::cli;
use crate::cli::select;
use crate::cli::session::Session;
use crate::formats::cases::{Refusal, Store};
use crate::formats::problem::{Helper, Problem, Program};
use crate::judge::{Judge, Validator, Verdict};
use crate::model::event::{Counterexample, Event};
use crate::model::{names, preview, styled, units};
use crate::programs::{Builder, Built};
use crate::sys::cancel::Cancel;
use crate::sys::files;
use crate::tools::stress::{self, Bounds, Failure, Stress};
use anyhow::{Context, Result};
use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;
use std::time::Duration;

const SEARCH_TIME: Duration = Duration::from_secs(10);
const SHOWN_LINES: usize = 40;

struct Cast {
    solution: Program,
    reference: Option<Program>,
    generator: Program,
}

pub fn stress(session: &Session, arguments: &cli::Stress) -> Result<Status> {
    let options = &arguments.options;
    let problem = select::load(session, &arguments.target, options)?;
    if let Some(name) = &arguments.save {
        add::check_addable(&problem, Some(name), false)?;
    }
    let cast = cast(session, &problem, arguments)?;
    let builder = Builder::new(session, options.debug)?;
    builder.prefetch(
        [&cast.solution]
            .into_iter()
            .chain(&cast.reference)
            .chain(problem.roster.helpers.values().flatten()),
    )?;
    let judge = Judge::prepare(session, &builder, &problem, options)?;
    let solution = match builder.solution(&cast.solution, &judge.limits)? {
        Built::Failed(message) => {
            session.note(format!(
                "CE {} does not compile:\n{}",
                cast.solution.name,
                styled::decode(&message)
            ));
            return Ok(Status::Failed);
        }
        built => built.or_blame(&cast.solution.name)?,
    };
    let reference = |recipe: &Program| {
        builder.solution(recipe, &judge.limits)?.or_blame(&format!("the reference {}", recipe.name))
    };
    let stress = Stress {
        jobs: options.jobs(),
        generator: builder.helper(Helper::Generator, &cast.generator, &judge.helper_limits)?,
        validator: Validator::build(&builder, &problem, options.time_scale())?,
        solution,
        reference: cast.reference.as_ref().map(reference).transpose()?,
        flags: problem.settings.flags_for(""),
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
    session.note(format!(
        "{} {} against {against}, seed {first_seed}",
        problem.name, cast.solution.name
    ));
    let search = stress::search(&stress, &bounds)?;
    let tried = units::count(search.tried, "input");
    let Some(mut failure) = search.failure else {
        session.note(format!("no difference in {tried}, of sizes up to {}", search.largest_size));
        return Ok(Status::Passed);
    };
    session.note(format!("found a failure after {tried}; shrinking it"));
    let first_bytes = failure.bytes;
    let finished = stress::minimise(&stress, &mut failure, arguments.shrink_time)?;

    let mut rerun = rerun_words(&problem, arguments, first_seed);
    rerun.extend(
        iterations
            .or(arguments.time.map(|_| search.tried))
            .into_iter()
            .flat_map(|count| ["--iterations".into(), count.to_string()]),
    );
    let [input, answer] = keep(session, &problem, &failure)?;
    session.emit(Event::Found(Counterexample {
        solution: cast.solution.name.clone(),
        outcome: failure.outcome.clone(),
        input: preview::file(&failure.input(), SHOWN_LINES)?.lines,
        bytes: (first_bytes, failure.bytes),
        saved_input: input.clone(),
        reproduce: session.command_line(&rerun),
    }));
    if let Some(name) = &arguments.save {
        save(session, &problem, name, &failure)?;
    } else if problem.package.is_none() {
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
        session.note(format!("  store it: {}", session.command_line(words)));
    }
    session.cancel().check()?;
    Ok(Status::Failed)
}

fn cast(session: &Session, problem: &Problem, arguments: &cli::Stress) -> Result<Cast> {
    let solution = problem.one_solution(arguments.solution.as_deref())?;
    let reference = match &arguments.against {
        _ if problem.roster.helper(Helper::Interactor)?.is_some() => None,
        Some(wanted) => Some(problem.program(wanted)?),
        None => {
            let brute = problem
                .roster
                .solutions
                .iter()
                .find(|solution| solution.is_called("brute"))
                .cloned();
            Some(brute.with_context(|| format!("{} has no solution called `brute`; write one, or name the reference with --against", problem.name))?)
        }
    };
    let generator = match &arguments.generator {
        Some(wanted) => problem.program(wanted)?,
        None => {
            let own = problem.roster.helper(Helper::Generator)?.cloned();
            own.with_context(|| {
                format!(
                    "{} has no generator; write a program called `gen`, or name one with --gen",
                    problem.name
                )
            })?
        }
    };
    if reference.as_ref().is_some_and(|reference| reference.origin == solution.origin) {
        session.warn(format!("{} is its own reference, so this can find no wrong answer; name another with --against", solution.name));
    }
    let mut both: Vec<Program> = [solution].into_iter().chain(reference).collect();
    if both.first().map(|recipe| &recipe.origin) != both.last().map(|recipe| &recipe.origin) {
        select::tell_apart(&mut both);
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
fn keep(session: &Session, problem: &Problem, failure: &Failure) -> Result<[PathBuf; 2]> {
    let dir = session.state_dir()?.join("stress").join(names::as_file_name(&problem.name));
    files::create_dir(&dir)?;
    let kept = ["in", "out"].map(|extension| dir.join(format!("{}.{extension}", failure.id())));
    for (source, copy) in [Some(failure.input()), failure.answer()].into_iter().flatten().zip(&kept)
    {
        files::replace(copy, &files::read(&source)?)?;
    }
    Ok(kept)
}

fn save(session: &Session, problem: &Problem, name: &str, failure: &Failure) -> Result<()> {
    // Ctrl-C may have ended the shrinking, and what it found is still to be saved.
    let mut store = Store::open(&problem.dir, problem.settings.is_literal(), &Cancel::default())?;
    match store.add(name, &failure.input(), failure.answer().as_deref(), false) {
        Ok(case) => add::announce(session, &case),
        Err(error) if matches!(error.downcast_ref(), Some(Refusal::SameInput(_))) => {
            session.note(error.to_string())
        }
        Err(error) => return Err(error),
    }
    Ok(())
}
