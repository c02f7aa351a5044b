//! The cases of an export.

use std::path::Path;

use anyhow::{Result, bail, ensure};

use crate::formats::flat::copy_case;
use crate::judge::read_input;
use crate::model::{Case, Events, Problem, styled, units};
use crate::sys::{files, guess_mark, shell};
use crate::tools::inputs::KnownShape;

/// An export that lacks a case may pass a wrong solution.
pub fn check_complete(problem: &Problem) -> Result<()> {
    problem.findings.no_cases.iter().try_for_each(|explanation| bail!(explanation.clone()))?;
    problem.findings.ensure_no_faults()?;
    ensure!(!problem.is_partial, "{} is only a part of a problem; export the whole", problem.name);
    if let Some((case, reason)) = problem.findings.left_out().next() {
        bail!("{case} cannot be exported: {reason}");
    }
    for case in &problem.cases {
        if let Some(mark) = guess_mark::of(&case.input) {
            bail!(
                "{} may be invalid; check it against the statement, and delete {}",
                case.name,
                files::shown(&mark)
            );
        }
        ensure!(
            case.answer.is_some() || problem.rules.task.is_interactive(),
            "{} has no answer; {} gives it one",
            case.name,
            shell::hint("harden", problem, &[])
        );
    }
    Ok(())
}

/// In the problem's order, and spaced as a jury's validator wants them.
pub fn tidy_copies(
    problem: &Problem,
    shape: Option<&KnownShape>,
    dir: &Path,
    events: &Events,
) -> Result<Vec<Case>> {
    let (mut copies, mut respaced) = (Vec::new(), Vec::new());
    for (index, case) in problem.cases.iter().enumerate() {
        let [input, answer] =
            ["in", "ans"].map(|extension| dir.join(format!("{index}.{extension}")));
        copy_case(case, problem.rules.is_literal(), [&input, &answer])?;
        if let (Some(KnownShape { shape, .. }), Ok(text)) = (shape, read_input(&input))
            && shape.check_strictly(&text).is_err()
            && let Ok(plain) = shape.respaced(&text)
        {
            files::replace(&input, plain.as_bytes())?;
            respaced.push(&*case.name);
        }
        copies.push(Case { input, answer: case.answer.as_ref().map(|_| answer), ..case.clone() });
    }
    if !respaced.is_empty() {
        let names = styled::shorten(&respaced.join(", "), 80);
        events.note(format!(
            "the spacing is put right in the copies of {}: {names}",
            units::count(respaced.len(), "input")
        ));
    }
    Ok(copies)
}
