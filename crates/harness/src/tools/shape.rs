//! Showing and saving a problem's shape, and generating an input.

use anyhow::{Context, Result, bail, ensure};

use super::add::check_hardenable;
use super::inputs::{Generated, InputSource, Need, Recipe, finds, shapes};
use crate::formats::{SETTINGS_FILE, SHAPE_FILE};
use crate::judge::Validator;
use crate::model::stress::{ShapeInUse, ShapeOrigin};
use crate::model::{Event, Events, Problem, units};
use crate::programs::Builder;
use crate::sys::{files, shell};

/// How many inputs a `validate` program may reject before `generate` gives up.
const TRIES: u64 = 200;

pub fn show(problem: &Problem, events: &Events) -> Result<()> {
    events.emit(Event::ShapeShown { shape: best(problem, events)?, written_to: None });
    Ok(())
}

/// The problem has to be without the shape that is to be replaced.
pub fn write(problem: &Problem, events: &Events, replaces: bool) -> Result<()> {
    check_hardenable(problem)?;
    let (path, shape) = (problem.dir.join(SHAPE_FILE), best(problem, events)?);
    let is_written = match replaces {
        true => files::replace(&path, shape.text.as_bytes()).map(|()| true)?,
        false => files::create(&path, shape.text.as_bytes())?,
    };
    ensure!(
        is_written,
        "{} already exists; edit it, or add --force to replace it",
        files::shown(&path)
    );
    let first = match shape.origin {
        ShapeOrigin::Guess => "put the statement's constraints in that file; then ",
        _ if shape.guessed.len() + shape.unread.len() > 0 => {
            "settle that file's `# Unsure` and `# Unread` lines; then "
        }
        _ => "",
    };
    events.emit(Event::ShapeShown { shape, written_to: Some(path) });
    events.note(format!("next, {first}{} makes the cases", shell::hint("harden", problem, &[])));
    Ok(())
}

fn best(problem: &Problem, events: &Events) -> Result<ShapeInUse> {
    if let Some(known) = shapes::known(problem, events)? {
        known.warn_of_a_rejected_case(problem, events)?;
        return Ok(known.in_use(problem));
    }
    let samples = shapes::samples(problem)?;
    let why = if samples.is_empty() {
        "has no case to guess a shape from; add a sample,"
    } else {
        "has cases that no layout fits;"
    };
    let guess = shapes::guesses(problem, &samples).next();
    let guess = guess
        .with_context(|| format!("{} {why} {}", problem.name, shapes::how_to_write(problem)))??;
    let mut shape = shapes::guess_in_use(problem, &guess);
    if let unseen @ 1.. = problem.cases.len() - samples.len() {
        let cases = units::count(unseen, "case");
        shape.text +=
            &format!("\n# Unsure: the guess leaves out {cases}, large, empty or guessed.\n");
    }
    Ok(shape)
}

pub fn generate(builder: &Builder, problem: &Problem, recipe: Recipe) -> Result<()> {
    let need = if recipe.is_largest { Need::ToMeasure } else { Need::Random };
    let source = InputSource::choose(builder, problem, need)?;
    builder.events.note(provenance(&source));
    let worker = &mut *builder.machine.worker()?;
    let input = match source.generate(
        worker,
        &Validator::build(builder, problem)?,
        recipe,
        TRIES,
    )? {
        Generated::Valid(input) => input,
        Generated::Invalid(why) => bail!(
            "{TRIES} inputs in a row were rejected, the last with: {why}\nput that constraint in {SHAPE_FILE}, or try another --size"
        ),
    };
    if source.may_be_invalid() {
        finds::remember_as_guessed(builder.machine, problem, &input.path)?;
    }
    builder.events.emit(Event::Produced(files::read(&input.path)?));
    Ok(())
}

/// The problem, with a subtask's constraints added to its shape.
pub fn within_subtask(mut problem: Problem, name: &str, events: &Events) -> Result<Problem> {
    let subtasks = problem.rules.scoring.subtasks();
    let known = || subtasks.iter().map(|own| own.name.as_str());
    let subtask = subtasks.iter().find(|own| own.name == name).with_context(|| match subtasks {
        [] => format!("{} has no subtasks in {SETTINGS_FILE}", problem.name),
        _ => format!(
            "there is no subtask `{name}`; there are {}",
            Vec::from_iter(known()).join(", ")
        ),
    })?;
    if !subtask.constraints.is_empty() {
        shapes::of_subtask(&problem, shapes::known(&problem, events)?.as_ref(), subtask)?
            .check_bounds()?;
    }
    problem.narrowing.extend(subtask.constraints.clone());
    Ok(problem)
}

fn provenance(source: &InputSource) -> String {
    match source {
        InputSource::Generator(generator) => {
            format!("this input comes from the generator {}", generator.name)
        }
        InputSource::Known(known) => {
            let kind = if known.is_written { "the written shape" } else { "the statement in" };
            let caveat = if known.shape.is_unsure() {
                ", of which a part is unread or guessed; `shape` shows it"
            } else {
                ""
            };
            format!("this input comes from {kind} {}{caveat}", known.name)
        }
        InputSource::Guessed(_) | InputSource::Mutated(_) => {
            "this input rests on a guess from the samples; `shape` shows it".into()
        }
    }
}
