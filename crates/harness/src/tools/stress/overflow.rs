//! Where no reference has answered the large inputs, the checked build looks for overflow on them.

use std::ops::ControlFlow;

use anyhow::Result;

use super::guide::Maker;
use super::tester::{Failure, Tested, Tester};
use crate::model::{Case, Verdict};
use crate::programs::{Builder, Built};
use crate::sys::{Worker, files};
use crate::tools::engine::SMALL_INPUT;
use crate::tools::inputs::Recipe;

const INPUTS: usize = 6;
const SAMPLES: usize = 3;
pub const HINT: &str = "this is the build with the compiler's checks; the judged one goes on, with a value that is likely to be wrong";

/// With the checked build as its solution. `None` if there is none, or it stops even on a case that the
/// solution passes, as it may where a hash is meant to overflow.
pub fn checked_tester<'a>(builder: &Builder, tester: &Tester<'a>) -> Result<Option<Tester<'a>>> {
    let Some(Built::Ready(checked)) = builder.checked(&tester.program, &tester.judge.limits)?
    else {
        return Ok(None);
    };
    let judge = tester.judge.for_checked_builds();
    let checked = Tester { judge, ..tester.for_programs(&tester.program, &checked, None) };
    let is_small = |case: &&Case| files::size(&case.input).is_ok_and(|bytes| bytes <= SMALL_INPUT);
    for case in tester.problem.cases.iter().filter(is_small).take(SAMPLES) {
        if matches!(checked.test_case(case)?, Tested::Failed(_)) {
            return Ok(None);
        }
    }
    Ok(Some(checked))
}

pub fn first_trap(checked: &Tester, maker: &Maker) -> Result<Option<(Failure, Recipe)>> {
    let task = |worker: &mut Worker, number| {
        let Ok(made) = maker.largest(worker, number)? else { return Ok(None) };
        Ok(match checked.test(worker, &made.file)? {
            Tested::Failed(failure) if failure.outcome.verdict == Verdict::RuntimeError => {
                Some((*failure, made.recipe))
            }
            _ => None,
        })
    };
    let mut first = None;
    checked.judge.machine.in_order(INPUTS, task, |_, trap| {
        first = trap;
        Ok(if first.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    })?;
    Ok(first)
}
