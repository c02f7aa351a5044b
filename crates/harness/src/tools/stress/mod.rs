//! Finding an input on which a solution goes wrong, and making it small.
//!
//! The `search` makes inputs of the sizes that the `schedule` gives, and the `tester` tries each. The
//! first failure goes to a `shrinker`, for which `minimise` proposes smaller inputs. The smallest is
//! the `finding`.

mod draws;
mod finding;
mod minimise;
mod schedule;
mod search;
mod shrink;
mod shrinker;
mod tally;
mod tester;
#[cfg(test)]
mod tests;
mod validity;

use std::cell::OnceCell;
use std::time::Duration;

use anyhow::{Result, bail};
pub use finding::Finding;
pub use search::Bounds;
use search::FirstFailure;
pub use shrink::{shrink, shrink_valid};
use shrinker::Shrinker;
pub use tester::Tester;

use super::author::{self, Author};
use super::engine::SMALL_INPUT;
use super::inputs::{InputSource, Recipe};
use crate::judge::verdict::Ran;
use crate::model::Case;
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
    tester: &Tester,
    source: &InputSource,
    bounds: &Bounds,
    shrink_time: Duration,
) -> Result<Option<(Finding, usize)>> {
    let Some(FirstFailure { failure, recipe, .. }) = search::search(tester, source, bounds)? else {
        return Ok(None);
    };
    let (bytes, guess) = (failure.bytes, OnceCell::new());
    let mut shrinker = Shrinker::new(tester, Some(failure), shrink_time);
    let ended = minimise::minimise(&mut shrinker, source, recipe, Some(&guess));
    let mut finding = Finding::new(shrinker, bytes, ended);
    if let (InputSource::Mutated(_), Some(finding)) = (source, &mut finding) {
        let doubt =
            "this is a sample with some tokens changed, and may be invalid; check the statement";
        finding.validity.doubts.push(doubt.into());
    }
    Ok(finding.map(|finding| (finding, recipe.index + 1)))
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
