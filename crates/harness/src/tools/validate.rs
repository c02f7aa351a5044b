//! Checking that every case keeps to the constraints.

use std::ops::ControlFlow;

use anyhow::{Result, bail, ensure};

use super::inputs::{KnownShape, shapes};
use crate::formats::SHAPE_FILE;
use crate::judge::{Objection, Validator, read_input};
use crate::model::event::Skip;
use crate::model::listing::{InvalidCase, Validation};
use crate::model::{Case, Event, Problem, Status};
use crate::programs::Builder;
use crate::sys::{Worker, files, text};

enum Checked {
    Valid,
    Invalid(Objection),
    /// Only the reading of a statement objects, and that may be wrong.
    Doubtful(String),
}

pub fn validate(builder: &Builder, problem: &Problem) -> Result<Status> {
    let (validator, events) = (Validator::build(builder, problem)?, builder.events);
    let known = shapes::as_it_is(problem, events)?;
    ensure!(
        known.is_some() || !validator.accepts_everything(),
        "{} has no {SHAPE_FILE}, no statement and no `validate` program, and a guess rejects nothing; {} starts a shape",
        problem.name,
        shapes::saving_command(problem)
    );
    ensure!(
        known.is_some() || problem.narrowing.is_empty(),
        "--where narrows a shape, and {} has none",
        problem.name
    );
    if let Some(explanation) = &problem.findings.no_cases {
        bail!(explanation.clone());
    }
    problem.findings.ensure_no_faults()?;
    known.iter().for_each(|known| events.emit(Event::ShapeChosen(known.in_use(problem))));
    let cases = &problem.cases;
    let mut validation =
        Validation { problem: problem.name.clone(), cases: cases.len(), invalid: 0, doubtful: 0 };
    let task = |worker: &mut Worker, index: usize| match validator
        .objection(worker, &cases[index].input)?
    {
        Some(objection) => Ok(Checked::Invalid(objection)),
        None => {
            Ok(known.as_ref().map_or(Checked::Valid, |known| check(known, problem, &cases[index])))
        }
    };
    builder.machine.in_order(cases.len(), task, |index, checked| {
        events.progress("validating".into(), index as f64 / cases.len() as f64);
        let case = cases[index].clone();
        match checked {
            Checked::Valid => {}
            Checked::Doubtful(why) => {
                events.warn(format!(
                    "{} does not keep to the statement as it was read: {why}",
                    files::shown(&case.input)
                ));
                validation.doubtful += 1;
            }
            Checked::Invalid(Objection { line, message }) => {
                let message = message + &text::lookalike_as_cause(&case.input)?;
                events.emit(Event::Invalid(InvalidCase { case, line, message }));
                validation.invalid += 1;
            }
        }
        Ok(ControlFlow::Continue(()))
    })?;
    let mut status = Status::passed_if(validation.invalid == 0);
    for (case, reason) in problem.findings.left_out() {
        events.skip(Skip { case: Some(case.into()), ..Skip::of(problem, reason, true) });
        status = Status::Broken;
    }
    events.emit(Event::Validated(validation));
    Ok(status)
}

/// What the validator does not know: the statement, and the constraints that the user has added.
fn check(known: &KnownShape, problem: &Problem, case: &Case) -> Checked {
    if known.is_written && problem.narrowing.is_empty() {
        return Checked::Valid;
    }
    let text = match read_input(&case.input) {
        Ok(text) => text,
        Err(error) => return Checked::Doubtful(format!("{error:#}")),
    };
    match known.shape.check(&text) {
        Ok(()) => Checked::Valid,
        Err(fault) => match known.original.check(&text) {
            Ok(()) => Checked::Invalid(Objection {
                line: Some(fault.line),
                message: fault.message + " (--where)",
            }),
            Err(fault) => Checked::Doubtful(fault.to_string()),
        },
    }
}
