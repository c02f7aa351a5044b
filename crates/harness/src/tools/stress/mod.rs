//! Finding an input on which a solution goes wrong, and making one small.

mod coverage;
mod draws;
mod found;
mod minimise;
mod search;
mod smallest;
mod tester;

use std::path::Path;
use std::sync::OnceLock;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
pub use found::{Found, folder_of_finds};
use judge_shape::guess::Stages;
pub use search::Bounds;
use smallest::Smallest;
pub use tester::Tester;
use tester::{ANSWER, Attempt, Failure};

use super::author::{self, Author};
use super::inputs::{Inputs, Made, Seed, shapes};
use crate::judge;
use crate::judge::verdict::Ran;
use crate::model::{Case, Program, Verdict, units};
use crate::programs::Builder;
use crate::sys::cancel::Cancelled;
use crate::sys::{files, shell, text};

const QUICK_CASES: usize = 3;

/// Returns how many inputs were tried, and what was found.
pub fn stress(
    tester: &Tester,
    inputs: &Inputs,
    bounds: &Bounds,
    shrink_time: Duration,
) -> Result<(usize, Option<Found>)> {
    let search::Search { tried, failure } = search::search(tester, inputs, bounds)?;
    let tried = failure.as_ref().map_or(tried, |(_, seed)| seed.index + 1);
    let Some((failure, seed)) = failure else { return Ok((tried, None)) };
    tester
        .events
        .note(format!("found a failure after {}; shrinking it", units::count(tried, "input")));
    let (first_bytes, guessed) = (failure.bytes, OnceLock::new());
    let mut smallest = Smallest::new(tester, Some(failure), shrink_time);
    let ended = minimise::minimise(inputs, seed, &mut smallest, Some(&guessed));
    let mut found = Found::new(smallest, first_bytes, ended);
    if let (Inputs::Mutated(_), Some(found)) = (inputs, &mut found) {
        found.caveats.push(
            "this is a sample with some tokens changed, and may be invalid; check the statement"
                .into(),
        );
    }
    Ok((tried, found))
}

/// Tries the reference on the problem's cases. One whose answer is to be stored has to pass them.
pub fn vet_reference<'a>(
    builder: &Builder,
    tester: &Tester<'a>,
    reference: Option<&Program>,
    will_store: bool,
) -> Result<Option<Author<'a>>> {
    let Some((program, executable)) = reference.zip(tester.references.first()) else {
        return Ok(None);
    };
    // A mere search should not wait for a brute force on the large ones.
    let is_small =
        |case: &Case| files::size(&case.input).is_ok_and(|bytes| bytes <= author::SMALL_INPUT);
    let cases = tester.problem.cases.iter().filter(|case| will_store || is_small(case));
    let cases = cases.take(if will_store { usize::MAX } else { QUICK_CASES });
    match author::fault_on(&tester.judge, &program.name, executable, cases)? {
        Some(fault) if will_store => bail!(
            "nothing can be stored, because the reference {fault}\ncorrect it, or name a right solution with --against"
        ),
        Some(fault) => {
            tester.events.warn(format!("its answers may be wrong, since the reference {fault}"))
        }
        None => {}
    }
    will_store.then(|| Author::build(builder, &tester.judge, program, executable)).transpose()
}

/// Shrinks a valid input with no guess, so that the result is valid too. `origin` is what made it.
/// `None` if the solution does not fail on it.
pub fn shrink_to_keep(
    tester: &Tester,
    input: &Path,
    origin: Option<(&Inputs, Seed)>,
    budget: Duration,
) -> Result<Option<Found>> {
    let case = tester.problem.loose_case("", input);
    let failure = match first_attempt(tester, &case) {
        Ok(Attempt::Failed(failure)) => *failure,
        Err(error) if !error.is::<tester::Unjudged>() => return Err(error),
        _ => return Ok(None),
    };
    let first_bytes = failure.bytes;
    let mut smallest = Smallest::new(tester, Some(failure), budget);
    let ended = match (&tester.validator.shape, origin) {
        (Some(file), _) => judge::read_input(input)
            .and_then(|text| minimise::by_shape(&file.shape, &text, None, &mut smallest)),
        (None, Some((inputs, seed))) => minimise::minimise(inputs, seed, &mut smallest, None),
        (None, None) => Ok(()),
    };
    // Its caller has no --shrink-time to suggest.
    Ok(Found::new(smallest, first_bytes, ended.or(Err(Cancelled.into()))))
}

/// Whether the reference gets through a few inputs that differ from the samples in their sizes.
pub fn can_read(tester: &Tester, inputs: &Inputs) -> Result<bool> {
    let (worker, program) = (
        &mut *tester.judge.machine.worker()?,
        tester.references.first().unwrap_or(&tester.solution),
    );
    let mut failures = 0;
    for number in (0..4).filter(|_| !tester.judge.task.is_interactive()) {
        if let Some(made) = inputs.make_unchecked(
            worker,
            Seed { index: Stages::FIRST_WIDENED, ..Seed::new(number, 10) },
        )? {
            let ran =
                tester.judge.run(worker, program, &tester.problem.loose_case("", &made.path))?;
            failures += usize::from(matches!(ran, Ran::Failed(_)));
        }
    }
    Ok(failures < 2)
}

/// Shrinks an input from anywhere. `None` if the solution is right on it.
pub fn shrink(tester: &mut Tester, case: &Case, budget: Duration) -> Result<Option<Found>> {
    let (machine, name) = (tester.judge.machine, files::shown(&case.input));
    let input = judge::read_input(&case.input)?;
    if let Some(objection) = tester.validator.objection(&mut *machine.worker()?, &case.input)? {
        bail!("{name} is not valid, so a failure on it shows nothing: {objection}");
    }
    let failure = match first_attempt(tester, case)? {
        Attempt::Agreed(_) => return Ok(None),
        Attempt::Failed(failure) => Some(*failure),
        Attempt::ReferenceFailed(outcome) if outcome.verdict == Verdict::TimeLimit => None,
        Attempt::ReferenceFailed(outcome) => {
            bail!("the reference is at fault: on {name} it got {}", outcome.complaint())
        }
        Attempt::ReferencesDisagree => {
            bail!("the references disagree on {name}; shrink one against the other")
        }
    };
    match failure.as_ref().map(|failure| failure.outcome.verdict) {
        Some(Verdict::WrongAnswer) => ensure!(
            tester.compares(),
            "a smaller input has no stored answer; name a reference with --against"
        ),
        // The reference is likely to be slower still.
        Some(Verdict::TimeLimit) => tester.references.clear(),
        Some(_) => {}
        None => tester
            .events
            .note(format!("the reference is too slow for {name}; trying small pieces of it")),
    }
    let guess = match tester.validator.shape {
        Some(_) => None,
        None => Some(minimise::guess_for(&input, shapes::samples(tester.problem)?).with_context(
            || format!("no layout fits {name}; {}", shapes::how_to_write(tester.problem)),
        )?),
    };
    guess.iter().for_each(|stages| shapes::show(tester.events, tester.problem, &stages.guess));
    let focus = failure.as_ref().map(focus).transpose()?.flatten();
    let mut smallest = Smallest::new(tester, failure, budget);
    if smallest.failure.is_none() {
        smallest.trier().note_too_slow(input.len() as u64);
    }
    let ended = match (&guess, &tester.validator.shape) {
        (Some(stages), _) => minimise::by_guess(stages, &input, focus, &mut smallest),
        (None, file) => file
            .iter()
            .try_for_each(|file| minimise::by_shape(&file.shape, &input, focus, &mut smallest)),
    };
    let pieces = units::count(smallest.tries, "piece");
    let found = Found::new(smallest, input.len() as u64, ended);
    if found.is_none() {
        machine.cancel.check()?;
        bail!(
            "the reference is too slow for {name}, and the solution is right on {pieces} of it; raise --time-limit or --shrink-time, give a faster reference, or run {}",
            shell::hint("stress", tester.problem, &[])
        );
    }
    Ok(found)
}

/// A stored answer spares running the reference, which may be too slow for it.
fn first_attempt(tester: &Tester, case: &Case) -> Result<Attempt> {
    let worker = &mut *tester.judge.machine.worker()?;
    let made = Made::of_text(worker, "")?;
    text::copy(&case.input, tester.judge.rules.is_literal(), &mut files::recreate(&made.path)?)?;
    let made = Made::of_file(made.path)?;
    let mut copy = Case { input: made.path.clone(), answer: None, ..case.clone() };
    if let Some(answer) = &case.answer {
        text::copy(
            answer,
            tester.judge.rules.is_literal(),
            &mut files::recreate(copy.answer.insert(worker.file(ANSWER)))?,
        )?;
    }
    match copy.answer {
        Some(_) => tester.attempt_case(worker, &made, &copy),
        None => tester.attempt(worker, &made),
    }
}

/// How far into the answer the first wrong line is, from 0 to 1.
fn focus(failure: &Failure) -> Result<Option<f64>> {
    let (Some(place), Some(answer)) = (failure.outcome.mismatch, failure.answer()) else {
        return Ok(None);
    };
    let lines = bytecount::count(&files::read(&answer)?, b'\n');
    Ok((lines > 1).then(|| ((place.line as f64 - 0.5) / lines as f64).min(1.0)))
}
