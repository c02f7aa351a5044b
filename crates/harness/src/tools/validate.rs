//! Checking that every case keeps to the constraints.

use std::ops::ControlFlow;

use anyhow::{Result, bail, ensure};
use judge_shape::{Fault, Reach, check_line_ends};

use super::inputs::{KnownShape, shapes};
use crate::formats::SHAPE_FILE;
use crate::judge::{Objection, Validator, read_input, read_input_exactly};
use crate::model::event::Skip;
use crate::model::listing::{InvalidCase, Validation};
use crate::model::score::Group;
use crate::model::{Case, Event, Problem, Status};
use crate::programs::Builder;
use crate::sys::{Worker, files, text};

enum Checked {
    /// In a strict check, with what it reaches of the whole shape and of each subtask's.
    Valid(Vec<Reach>),
    Invalid(Objection),
    /// Only the reading of a statement objects, and that may be wrong.
    Doubtful(String),
}

/// All that a problem asks of its inputs.
pub struct Constraints<'a> {
    problem: &'a Problem,
    validator: Validator,
    pub known: Option<KnownShape>,
    /// Those that have constraints of their own.
    pub subtasks: Vec<(&'a Group, KnownShape)>,
    is_strict: bool,
}

pub fn validate(builder: &Builder, problem: &Problem, is_strict: bool) -> Result<Status> {
    let (constraints, events) = (Constraints::of(builder, problem, is_strict)?, builder.events);
    ensure!(
        constraints.known.is_some() || !constraints.validator.accepts_everything(),
        "{} has no {SHAPE_FILE}, no statement and no `validate` program, and a guess rejects nothing; {} starts a shape",
        problem.name,
        shapes::saving_command(problem)
    );
    ensure!(
        constraints.known.is_some() || problem.narrowing.is_empty(),
        "--where narrows a shape, and {} has none",
        problem.name
    );
    if let Some(explanation) = &problem.findings.no_cases {
        bail!(explanation.clone());
    }
    problem.findings.ensure_no_faults()?;
    constraints
        .known
        .iter()
        .for_each(|known| events.emit(Event::ShapeChosen(known.in_use(problem))));
    for (name, why) in &problem.findings.unasked_validators {
        events.warn(format!("the validator {name} {why}, so it is not asked"));
    }
    let validation = constraints.check_all(builder, &problem.cases)?;
    let mut status = Status::passed_if(validation.invalid == 0);
    for (case, reason) in problem.findings.left_out() {
        events.skip(Skip { case: Some(case.into()), ..Skip::of(problem, reason, true) });
        status = Status::Broken;
    }
    events.emit(Event::Validated(validation));
    Ok(status)
}

impl<'a> Constraints<'a> {
    pub fn of(builder: &Builder, problem: &'a Problem, is_strict: bool) -> Result<Constraints<'a>> {
        let validator = Validator::build(builder, problem)?;
        let known = shapes::as_it_is(problem, builder.events)?;
        let narrow =
            problem.rules.scoring.subtasks().iter().filter(|own| !own.constraints.is_empty());
        let subtasks =
            narrow.map(|own| Ok((own, shapes::of_subtask(problem, known.as_ref(), own)?)));
        let subtasks = subtasks.collect::<Result<_>>()?;
        let validator = if is_strict { validator.strict() } else { validator };
        Ok(Constraints { problem, validator, known, subtasks, is_strict })
    }

    /// Tells of each case that is invalid or in doubt.
    pub fn check_all(&self, builder: &Builder, cases: &[Case]) -> Result<Validation> {
        let (events, mut reaches) =
            (builder.events, vec![Reach::default(); self.subtasks.len() + 1]);
        let mut validation = Validation {
            problem: self.problem.name.clone(),
            cases: cases.len(),
            ..Validation::default()
        };
        let task = |worker: &mut Worker, index: usize| self.check(worker, &cases[index]);
        builder.machine.in_order(cases.len(), task, |index, checked| {
            events.progress("validating".into(), index as f64 / cases.len() as f64);
            // The one that was checked may be a copy.
            let own = self.problem.cases.get(index).filter(|own| own.name == cases[index].name);
            let case = own.unwrap_or(&cases[index]).clone();
            match checked {
                Checked::Valid(own) => {
                    reaches.iter_mut().zip(&own).for_each(|(all, own)| all.add(own))
                }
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
        Ok(Validation { unreached: self.is_strict.then(|| self.unreached(&reaches)), ..validation })
    }

    fn unreached(&self, reaches: &[Reach]) -> Vec<String> {
        let Some(KnownShape { shape: whole, .. }) = &self.known else { return Vec::new() };
        let mut all = whole.unreached(&reaches[0], 0);
        for ((subtask, known), reach) in self.subtasks.iter().zip(&reaches[1..]) {
            let first_own = known.shape.tree().constraints.len() - subtask.constraints.len();
            let own = known.shape.unreached(reach, first_own);
            all.extend(own.iter().map(|bound| format!("in `{}`, {bound}", subtask.name)));
        }
        all
    }

    fn check(&self, worker: &mut Worker, case: &Case) -> Result<Checked> {
        let exact = match self.is_strict.then(|| read_input_exactly(&case.input)).transpose()? {
            Some(Err(objection)) => return Ok(Checked::Invalid(objection)),
            exact => exact.and_then(Result::ok),
        };
        if let Some(Err(fault)) = exact.as_deref().map(check_line_ends) {
            return Ok(Checked::Invalid(fault.into()));
        } else if let Some(objection) = self.validator.objection(worker, &case.input)? {
            return Ok(Checked::Invalid(objection));
        }
        let is_in_a_subtask = self.subtasks.iter().any(|(subtask, _)| subtask.has(&case.name));
        let has_more_to_check =
            self.is_strict || is_in_a_subtask || !self.problem.narrowing.is_empty();
        let Some(known) = self.known.as_ref().filter(|own| !own.is_written || has_more_to_check)
        else {
            return Ok(Checked::Valid(Vec::new()));
        };
        match exact.map_or_else(|| read_input(&case.input), Ok) {
            Ok(text) => Ok(self.check_text(known, &text, &case.name)),
            Err(error) if is_in_a_subtask => Err(error),
            Err(error) => Ok(Checked::Doubtful(format!("{error:#}"))),
        }
    }

    /// What the validator does not know: the statement, the constraints that the user has added, and the spacing.
    fn check_text(&self, known: &KnownShape, text: &str, case: &str) -> Checked {
        let invalid = |fault: Fault, rule: &str| {
            Checked::Invalid(
                Fault { message: format!("{} ({rule})", fault.message), ..fault }.into(),
            )
        };
        if let Err(fault) = known.shape.check(text) {
            return match known.original.check(text) {
                Ok(()) => invalid(fault, "--where"),
                Err(fault) => Checked::Doubtful(fault.to_string()),
            };
        }
        for (subtask, narrow) in self.subtasks.iter().filter(|(subtask, _)| subtask.has(case)) {
            if let Err(fault) = narrow.shape.check(text) {
                return invalid(fault, &format!("subtask {}", subtask.name));
            }
        }
        if !self.is_strict {
            return Checked::Valid(Vec::new());
        } else if let Err(fault) = known.shape.check_strictly(text) {
            return Checked::Invalid(fault.into());
        }
        let of_subtask = |(subtask, narrow): &(&Group, KnownShape)| match subtask.has(case) {
            true => narrow.shape.reach(text),
            false => Reach::default(),
        };
        Checked::Valid(
            [known.shape.reach(text)]
                .into_iter()
                .chain(self.subtasks.iter().map(of_subtask))
                .collect(),
        )
    }
}
