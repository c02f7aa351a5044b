//! Showing a problem's shape, generating an input, and validating the cases.

use std::ops::ControlFlow;

use anyhow::{Context, Result, bail, ensure};

use super::add::check_writable;
use super::inputs::{Generated, InputSource, Need, Recipe, finds, shapes};
use crate::formats::SHAPE_FILE;
use crate::judge::{Objection, Validator};
use crate::model::listing::{InvalidCase, Validation};
use crate::model::stress::ShapeOrigin;
use crate::model::{Event, Events, Problem, Status, units};
use crate::programs::Builder;
use crate::sys::{Worker, files, shell, text};
use judge_shape::guess::Guess;

/// How many inputs a `validate` program may reject before `generate` gives up.
const TRIES: u64 = 200;

/// The text of the shape that is in force.
pub fn show(problem: &Problem, events: &Events) -> Result<()> {
    let shape = match (shapes::written(problem)?, &problem.shape) {
        (Some(_), Some(path)) => shapes::in_use(problem, text::read(path)?, ShapeOrigin::Written),
        _ => shapes::in_use(problem, guess(problem)?, ShapeOrigin::Guess),
    };
    events.emit(Event::ShapeShown { shape, written_to: None });
    Ok(())
}

pub fn write_guess(problem: &Problem, events: &Events, replaces: bool) -> Result<()> {
    check_writable(problem)?;
    let (path, text) = (problem.dir.join(SHAPE_FILE), guess(problem)?);
    let is_written = if replaces {
        files::replace(&path, text.as_bytes()).map(|()| true)
    } else {
        files::create(&path, text.as_bytes())
    };
    ensure!(
        is_written?,
        "{} already exists; edit it, or add --force to replace it with a guess",
        files::shown(&path)
    );
    events.emit(Event::ShapeShown {
        shape: shapes::in_use(problem, text, ShapeOrigin::Guess),
        written_to: Some(path),
    });
    events.note(format!(
        "next, put the statement's constraints in that file; then {} makes the cases",
        shell::hint("harden", problem, &[])
    ));
    Ok(())
}

fn guess(problem: &Problem) -> Result<String> {
    let samples = shapes::samples(problem)?;
    let why = if samples.is_empty() {
        "has no case to guess a shape from; add a sample, or"
    } else {
        "has cases that no layout fits;"
    };
    let guess = Guess::new(&samples)
        .with_context(|| format!("{} {why} {}", problem.name, shapes::how_to_write(problem)))?;
    let unseen = problem.cases.len() - samples.len();
    Ok(guess.printed()
        + &if unseen > 0 {
            format!(
                "\n# Unsure: the guess leaves out {}, large, empty or guessed.\n",
                units::count(unseen, "case")
            )
        } else {
            String::new()
        })
}

pub fn generate(builder: &Builder, problem: &Problem, recipe: Recipe) -> Result<()> {
    let need = if recipe.is_largest { Need::ToMeasure } else { Need::Random };
    let inputs = InputSource::choose(builder, problem, need)?;
    if inputs.is_guess() {
        builder.events.note(format!(
            "this input rests on a guess from the samples; {} shows it",
            shell::hint("shape", problem, &[])
        ));
    }
    let worker = &mut *builder.machine.worker()?;
    match inputs.generate(worker, &Validator::build(builder, problem)?, recipe, TRIES)? {
        Generated::Valid(input) => {
            if inputs.is_guess() || !inputs.is_generator() && shapes::is_unsure(problem) {
                finds::remember_as_guessed(builder.machine, problem, &input.path)?;
            }
            builder.events.emit(Event::Produced(files::read(&input.path)?))
        }
        Generated::Invalid(why) => bail!(
            "{TRIES} inputs in a row were rejected, the last with: {why}\nput that constraint in {SHAPE_FILE}, or try a smaller --size"
        ),
    }
    Ok(())
}

pub fn validate(builder: &Builder, problem: &Problem) -> Result<Status> {
    let (validator, events) = (Validator::build(builder, problem)?, builder.events);
    ensure!(
        !validator.accepts_everything(),
        "{} has no {SHAPE_FILE} and no `validate` program, and a guess rejects nothing; {} starts one",
        problem.name,
        shapes::saving_command(problem)
    );
    if let Some(explanation) = &problem.findings.no_cases {
        bail!(explanation.clone());
    }
    problem.findings.ensure_no_faults()?;
    shapes::announce_written(events, problem)?;
    let mut invalid = 0;
    let check = |worker: &mut Worker, index: usize| {
        validator.objection(worker, &problem.cases[index].input)
    };
    builder.machine.in_order(problem.cases.len(), check, |index, objection| {
        events.progress("validating".into(), index as f64 / problem.cases.len() as f64);
        if let Some(Objection { line, message }) = objection {
            let case = problem.cases[index].clone();
            let message = message + &text::lookalike_as_cause(&case.input)?;
            events.emit(Event::Invalid(InvalidCase { case, line, message }));
            invalid += 1;
        }
        Ok(ControlFlow::Continue(()))
    })?;
    events.emit(Event::Validated(Validation {
        problem: problem.name.clone(),
        cases: problem.cases.len(),
        invalid,
    }));
    Ok(Status::passed_if(invalid == 0))
}
