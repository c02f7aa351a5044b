//! Finding an input on which a solution goes wrong, and making it small.
//!
//! The `guide` proposes inputs, of the sizes that the `schedule` gives, and in each `step` of the `search`
//! the `tester` tries one. The first failure goes to a `shrinker`, for which `minimise` proposes smaller
//! inputs. The smallest is the `finding`.

mod audit;
mod draws;
mod explore;
mod finding;
mod guide;
mod minimise;
mod overflow;
mod schedule;
mod search;
mod shrink;
mod shrinker;
mod step;
mod tally;
mod tester;
#[cfg(test)]
mod tests;
mod validity;

use std::cell::OnceCell;
use std::time::Duration;

use anyhow::{Result, bail};
pub use explore::{Exploration, Explored, explore};
pub use finding::Finding;
use search::FirstFailure;
pub use search::{Bounds, Searched, search};
pub use shrink::{shrink, shrink_valid};
use shrinker::Shrinker;
pub use tester::{Failure, Tester};

use super::author::{self, Author};
use super::engine::{LARGE_INPUT, SMALL_INPUT};
use super::inputs::{InputSource, Recipe};
use crate::judge::verdict::Ran;
use crate::model::{Case, Verdict};
use crate::programs::Builder;
use crate::sys::files;
use judge_shape::guess::Stages;

/// Before a search that stores nothing, the reference is tried on only so many small cases.
const QUICK_CASES: usize = 3;
/// A guess is taken to be misread if a program fails on half of so many inputs, of this size.
const INPUTS_TO_READ: u64 = 4;
const SIZE_TO_READ: u64 = 10;

/// Returns what was found, and after how many inputs.
pub fn stress(
    builder: &Builder,
    tester: &Tester,
    source: &InputSource,
    bounds: &Bounds,
    shrink_time: Duration,
) -> Result<Option<(Finding, usize)>> {
    tester.while_warming(builder, |warming| {
        let first = search::search(Some(builder), tester, warming, source, bounds)?.first;
        Ok(first.and_then(|first| shrunk(tester, source, first, shrink_time)))
    })
}

fn shrunk<'a>(
    tester: &Tester<'a>,
    source: &InputSource,
    FirstFailure { failure, recipe, inputs, checked, .. }: FirstFailure<'a>,
    shrink_time: Duration,
) -> Option<(Finding, usize)> {
    let (bytes, guess) = (failure.bytes, OnceCell::new());
    // The solution has got through smaller inputs, so this one is slow for its size.
    let is_just_large = failure.outcome.verdict == Verdict::TimeLimit && bytes > LARGE_INPUT;
    let mut shrinker =
        Shrinker::new(checked.as_ref().unwrap_or(tester), Some(failure), shrink_time);
    let ended = match source {
        InputSource::Known(known) if is_just_large => {
            shrinker.known = Some(known.clone());
            Ok(())
        }
        InputSource::Generator(_) if is_just_large => Ok(()),
        _ => shrinker.run(|shrinker| minimise::minimise(shrinker, source, recipe, Some(&guess))),
    };
    let mut finding = Finding::new(shrinker, bytes, ended);
    if let (Some(_), Some(finding)) = (&checked, &mut finding) {
        finding.failure.outcome.hints.push(overflow::HINT.into());
    }
    if let (InputSource::Mutated(_), Some(finding)) = (source, &mut finding) {
        let doubt =
            "this is a sample with some tokens changed, and may be invalid; check the statement";
        finding.validity.doubts.push(doubt.into());
    }
    finding.map(|finding| (finding, inputs))
}

/// Warns if the reference fails one of the first small cases.
pub fn check_reference(tester: &Tester) -> Result<()> {
    let is_small = |case: &&Case| files::size(&case.input).is_ok_and(|bytes| bytes <= SMALL_INPUT);
    let cases = tester.problem.cases.iter().filter(is_small).take(QUICK_CASES);
    if let Some(reference) = tester.references.first()
        && let Some(fault) = author::fault_on(&tester.judge, reference, cases)?
    {
        tester.events.warn(format!("its answers may be wrong, since the reference {fault}"));
    }
    Ok(())
}

/// The reference, as the author of an answer that is to be stored. It has to pass all the cases.
pub fn author<'a>(builder: &Builder, tester: &Tester<'a>) -> Result<Option<Author<'a>>> {
    let Some(reference) = tester.references.first() else { return Ok(None) };
    author::check_eligible(tester.problem, &reference.program)?;
    let cases = tester.problem.cases.iter().chain(&tester.problem.other_cases);
    if let Some(fault) = author::fault_on(&tester.judge, reference, cases)? {
        bail!(
            "nothing can be stored, because the reference {fault}\ncorrect it, or name a right solution with --against"
        );
    }
    Author::build(builder, &tester.judge, reference).map(Some)
}

/// Whether the reference gets through a few guessed inputs that differ from the samples in their sizes.
pub fn can_read(tester: &Tester, source: &InputSource) -> Result<bool> {
    if tester.judge.task.is_interactive() {
        return Ok(true);
    }
    let program =
        tester.references.first().map_or(&tester.solution, |reference| &reference.executable);
    let (worker, mut failures) = (&mut *tester.judge.machine.worker()?, 0);
    for seed in 0..INPUTS_TO_READ {
        let recipe = Recipe { index: Stages::FIRST_WIDENED, ..Recipe::new(seed, SIZE_TO_READ) };
        if let Some(input) = source.generate_unchecked(worker, recipe)? {
            let ran =
                tester.judge.run(worker, program, &tester.problem.loose_case("", &input.path))?;
            failures += u64::from(matches!(ran, Ran::Failed(_)));
        }
    }
    Ok(2 * failures < INPUTS_TO_READ)
}
