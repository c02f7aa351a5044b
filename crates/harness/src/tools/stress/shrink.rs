//! Shrinking an input that no search of ours has found.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use super::finding::Finding;
use super::minimise;
use super::shrinker::Shrinker;
use super::tester::{Failure, Tested, Tester};
use crate::judge::read_input;
use crate::model::{Case, Event, Verdict, units};
use crate::programs::Builder;
use crate::sys::{files, shell};
use crate::tools::inputs::{InputSource, KnownShape, Recipe, shapes};

/// By the problem's shape, or else by a guess. `None` if the solution is right on the input.
pub fn shrink(
    builder: &Builder,
    tester: &mut Tester,
    case: &Case,
    budget: Duration,
) -> Result<Option<Finding>> {
    let (name, input) = (files::shown(&case.input), read_input(&case.input)?);
    if let Some(objection) =
        tester.validator.objection(&mut *tester.judge.machine.worker()?, &case.input)?
    {
        bail!("{name} is not valid, so a failure on it shows nothing: {objection}");
    }
    let failure = match tester.test_case(case)? {
        Tested::Passed(_) => return Ok(None),
        Tested::Failed(failure) => Some(*failure),
        Tested::ReferenceTooSlow(_) | Tested::BothTooSlow => None,
        Tested::ReferenceFailed(outcome) => {
            bail!("the reference is at fault: on {name} it got {}", outcome.complaint())
        }
        Tested::ReferencesDisagree => {
            bail!("the references disagree on {name}; shrink one against the other")
        }
        Tested::Unjudged(reason) => bail!(reason),
    };
    match failure.as_ref().map(|failure| failure.outcome.verdict) {
        Some(Verdict::WrongAnswer) => {
            ensure!(
                tester.compares(),
                "a smaller input has no stored answer; name a reference with --against"
            )
        }
        // The reference is likely to be slower still.
        Some(Verdict::TimeLimit) => tester.references.clear(),
        Some(_) => {}
        None => tester
            .events
            .note(format!("the reference is too slow for {name}; trying small pieces of it")),
    }
    tester.while_warming(builder, |_| shrink_text(tester, &name, &input, failure, budget).map(Some))
}

/// With no `failure`, the reference was too slow to show one on the whole input.
fn shrink_text(
    tester: &Tester,
    name: &str,
    input: &str,
    failure: Option<Failure>,
    budget: Duration,
) -> Result<Finding> {
    let (problem, bytes) = (tester.problem, input.len() as u64);
    let focus = failure.as_ref().map_or(Ok(None), place_of_the_first_difference)?;
    let guess;
    let mut shrinker = Shrinker::new(tester, failure, budget);
    if shrinker.smallest.is_none() {
        shrinker.filter.note_too_slow(bytes);
    }
    let ended = if let Some(known) = shape_that_reads(tester, name, input)? {
        known.announce(problem, tester.events)?;
        shrinker.run(|shrinker| minimise::by_known_shape(shrinker, &known, input, focus))
    } else {
        let remedy = if problem.narrowing.is_empty() {
            shapes::how_to_write(problem)
        } else {
            "it may break what --where says".into()
        };
        guess = minimise::guess_for(problem, input, shapes::samples(problem)?)?
            .with_context(|| format!("no layout fits {name}; {remedy}"))?;
        tester.events.emit(Event::ShapeChosen(shapes::guess_in_use(problem, &guess)));
        shrinker.run(|shrinker| minimise::by_guess(shrinker, &guess, input, focus))
    };
    let pieces = units::count(shrinker.tries, "piece");
    if let Some(finding) = Finding::new(shrinker, bytes, ended) {
        return Ok(finding);
    }
    tester.judge.machine.cancel.check()?;
    bail!(
        "the reference is too slow for {name}, and the solution is right on {pieces} of it; raise --time-limit or --shrink-time, give a faster reference, or run {}",
        shell::hint("stress", problem, &[])
    )
}

/// A statement's reading may be wrong, so an input that it rejects is shrunk by a guess.
fn shape_that_reads(tester: &Tester, name: &str, input: &str) -> Result<Option<KnownShape>> {
    let Some(known) = shapes::known(tester.problem, tester.events)? else { return Ok(None) };
    let Err(fault) = known.shape.check(input) else { return Ok(Some(known)) };
    ensure!(known.original.check(input).is_err(), "{name} breaks what --where says: {fault}");
    tester.events.warn(format!(
        "{name} does not keep to the statement as it was read, and may be invalid: {fault}"
    ));
    Ok(None)
}

/// Makes no guess, so that a valid input stays valid. `origin` is what can shrink it. `None` if the
/// solution does not fail on it.
pub fn shrink_valid(
    tester: &Tester,
    input: &Path,
    origin: Option<(&InputSource, Recipe)>,
    budget: Duration,
) -> Result<Option<Finding>> {
    let Tested::Failed(failure) = tester.test_case(&tester.problem.loose_case("", input))? else {
        return Ok(None);
    };
    let bytes = failure.bytes;
    let mut shrinker = Shrinker::new(tester, Some(*failure), budget);
    let ended = origin.map_or(Ok(()), |(source, recipe)| {
        shrinker.run(|shrinker| minimise::minimise(shrinker, source, recipe, None))
    });
    Ok(Finding::new(shrinker, bytes, ended))
}

/// How far into the answer the first wrong line is, from 0 to 1.
fn place_of_the_first_difference(failure: &Failure) -> Result<Option<f64>> {
    let (Some(place), Some(answer)) = (failure.outcome.mismatch, failure.answer()) else {
        return Ok(None);
    };
    let lines = bytecount::count(&files::read(&answer)?, b'\n');
    Ok((lines > 1).then(|| ((place.line as f64 - 0.5) / lines as f64).min(1.0)))
}
