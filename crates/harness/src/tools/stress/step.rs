//! What a worker does with one proposal: it makes the input, and tests the solution on it.

use anyhow::{Result, bail};

use super::guide::{Made, Maker, Proposal, Strategy};
use super::tester::{Passed, Patience, Tested, Tester};
use crate::sys::Worker;
use crate::tools::inputs::InputSource;

/// What became of one input.
pub enum Step {
    Invalid(String),
    Tested(Box<Made>, Tested),
}

impl Step {
    pub fn passed(&self) -> Option<&Passed> {
        if let Step::Tested(_, Tested::Passed(passed)) = self { Some(passed) } else { None }
    }
}

/// Only a bisection takes more than one step.
pub fn follow(
    tester: &Tester,
    maker: &Maker,
    worker: &mut Worker,
    proposal: &Proposal,
) -> Result<Vec<Step>> {
    let made = maker.make(worker, proposal)?;
    let mut steps = vec![test(tester, maker, worker, proposal.strategy, made)?];
    if proposal.strategy == Strategy::Bisect {
        bisect(tester, maker, worker, &mut steps)?;
    }
    Ok(steps)
}

fn test(
    tester: &Tester,
    maker: &Maker,
    worker: &mut Worker,
    strategy: Strategy,
    made: Result<Made, String>,
) -> Result<Step> {
    let made = match made {
        Ok(made) => made,
        Err(objection) => return Ok(Step::Invalid(objection)),
    };
    let patience = maker.schedule.patience(strategy, made.recipe);
    let mut tested = tester.screen(worker, &made.file, patience)?;
    let can_go_below = patience != Patience::Whole || maker.schedule.can_go_below(made.recipe);
    if fault_of_the_helpers(&tested, maker.source, can_go_below).is_some() {
        tested = tester.test(worker, &made.file)?;
    }
    if let Some(fault) = fault_of_the_helpers(&tested, maker.source, can_go_below) {
        bail!(maker.source.with_input(fault, &made.file, made.recipe));
    }
    Ok(match tested {
        // Only a random input can be made smaller for it.
        Tested::ReferenceTooSlow(_) if patience != Patience::Whole => {
            Step::Tested(made.into(), Tested::BothTooSlow)
        }
        tested => Step::Tested(made.into(), tested),
    })
}

/// On an input that is surely valid, the reference and the checker have to work.
fn fault_of_the_helpers(
    tested: &Tested,
    source: &InputSource,
    can_go_below: bool,
) -> Option<String> {
    let outcome = match tested {
        Tested::Passed(_) => return None,
        _ if source.may_be_invalid() || !source.is_written() => return None,
        Tested::Unjudged(reason) => return Some(reason.clone()),
        Tested::ReferenceFailed(outcome) => outcome,
        Tested::ReferenceTooSlow(outcome) if !can_go_below => outcome,
        _ => return None,
    };
    Some(format!("the reference is at fault: it got {}", outcome.complaint()))
}

/// Moves one number of the first step's input, and closes in on where the answer changes. A solution
/// that has the boundary elsewhere fails beside it.
fn bisect(
    tester: &Tester,
    maker: &Maker,
    worker: &mut Worker,
    steps: &mut Vec<Step>,
) -> Result<()> {
    let Step::Tested(made, Tested::Passed(first)) = &steps[0] else { return Ok(()) };
    let (Some(input), Some(shape)) = (made.input.clone(), maker.source.shape_at(made.recipe.index))
    else {
        return Ok(());
    };
    let recipe = made.recipe;
    let Some(axis) = shape.axis(&input, recipe.seed) else { return Ok(()) };
    // Where every value has an answer of its own, only the branches have boundaries.
    let goes_by_branches = recipe.index % 2 == 1 && !first.counts[0].is_empty();
    let side = |passed: &Passed| match goes_by_branches {
        true => (None, Vec::from_iter(passed.counts.iter().flatten().map(|count| *count > 0))),
        false => (passed.answer, Vec::new()),
    };
    let (own_side, mut near, mut far, mut value) = (side(first), axis.own, None, axis.far);
    let mut ends = [0; 2];
    while let Some(moved) = shape.moved(&input, &axis, value) {
        let made = maker.checked(worker, moved, recipe)?;
        steps.push(test(tester, maker, worker, Strategy::Bisect, made)?);
        let Some(passed) = steps[steps.len() - 1].passed().filter(|it| !it.has_waited) else {
            break;
        };
        if side(passed) == own_side {
            near = value
        } else {
            far = Some(value)
        }
        ends[usize::from(near != value)] = steps.len() - 1;
        match far {
            Some(far) if far.abs_diff(near) > 1 => value = between(axis.own, near, far),
            // Where the very first step changes the answer, so does every other.
            Some(_) if near != axis.own => {
                for end in ends {
                    if let Step::Tested(made, _) = &mut steps[end] {
                        made.is_at_a_boundary = true;
                    }
                }
                break;
            }
            _ => break,
        }
    }
    Ok(())
}

/// Most boundaries lie close to the `start`, so a vast distance is first halved in its digits.
fn between(start: i128, near: i128, far: i128) -> i128 {
    let [least, most] = [near, far].map(|end| end.abs_diff(start).max(1).ilog2());
    match most > least + 1 {
        true => start + (far - start).signum() * (1 << least.midpoint(most)),
        false => near.midpoint(far),
    }
}
