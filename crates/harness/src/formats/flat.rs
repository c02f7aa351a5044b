//! Writing cases as numbered pairs, which most judges take.

use std::path::Path;

use anyhow::Result;

use crate::model::{Case, Problem, Sorting};
use crate::sys::{files, text};

/// Returns the cases in the order of their numbers: the samples, and then one subtask after another.
pub fn write<'a>(problem: &Problem, cases: &'a [Case], dir: &Path) -> Result<Vec<&'a Case>> {
    let (subtasks, mut cases) = (problem.rules.scoring.subtasks(), Vec::from_iter(cases));
    cases.order_by_key(|case| {
        (!case.is_sample(), subtasks.iter().position(|own| own.has(&case.name)))
    });
    for (case, number) in cases.iter().zip(1..) {
        copy_case(
            case,
            problem.rules.is_literal(),
            [&dir.join(format!("{number}.in")), &dir.join(format!("{number}.out"))],
        )?;
    }
    Ok(cases)
}

/// Into a scratch folder. A case with no answer gets an empty one.
pub fn copy_case(case: &Case, is_literal: bool, copies: [&Path; 2]) -> Result<()> {
    for (original, copy) in [Some(&case.input), case.answer.as_ref()].into_iter().zip(copies) {
        files::create_dir(files::parent(copy))?;
        let mut copy = files::recreate(copy)?;
        original.map_or(Ok(()), |original| text::copy(original, is_literal, &mut copy))?;
    }
    Ok(())
}
