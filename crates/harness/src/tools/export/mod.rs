//! Handing a problem on to another judge. It is checked, put together in a scratch folder, tried
//! there, and only then put in place.

mod cases;
mod destination;
mod programs;
mod proof;

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use destination::Destination;

use super::inputs::{KnownShape, shapes};
use super::validate::Constraints;
use crate::formats::package::{self, Helpers, Package};
use crate::formats::{Home, SHAPE_FILE, Settings, flat, statement};
use crate::judge::Trial;
use crate::model::score::Scoring;
use crate::model::{Case, CheckKind, Event, Events, Problem, Status, units};
use crate::sys::files;

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Icpc,
    Flat,
}

pub fn export(home: &Home, trial: &Trial, format: Format, path: &Path) -> Result<Status> {
    let Trial { builder, problem, .. } = trial;
    let destination = Destination::new(path, problem)?;
    cases::check_complete(problem)?;
    let scratch = builder.machine.scratch_dir()?;
    let dir = scratch.path().join("package");
    let is_sound = match format {
        Format::Icpc => as_a_package(home, trial, scratch.path(), &dir)?,
        Format::Flat => as_pairs(trial, scratch.path(), &dir)?,
    };
    if !is_sound {
        builder.events.note("nothing was exported");
        return Ok(Status::Failed);
    }
    destination.fill_from(&dir, &builder.machine.cancel)?;
    builder.events.emit(Event::Created(vec![path.into()]));
    package::objection_to_name(path)
        .filter(|_| format == Format::Icpc)
        .iter()
        .for_each(|why| builder.events.note(why));
    Ok(Status::Passed)
}

fn as_a_package(home: &Home, trial: &Trial, scratch: &Path, dir: &Path) -> Result<bool> {
    let (builder, problem, events) = (trial.builder, trial.problem, trial.builder.events);
    package::check_rules(problem)?;
    let mut constraints = Constraints::of(builder, problem, true)?;
    let shape = shape_to_export(problem, &mut constraints, events)?;
    let mut helpers = shape.as_ref().map_or_else(Helpers::default, |known| {
        let subtasks =
            constraints.subtasks.iter().map(|(subtask, own)| (&*subtask.name, &*own.shape));
        Helpers::of_shape(problem, &known.shape, &Vec::from_iter(subtasks))
    });
    programs::add_helpers(trial, &mut helpers)?;
    let (page, settings) =
        (statement::find(problem, &events.only_traces()), Settings::read(&problem.dir)?);
    let title = settings
        .title
        .or(page.and_then(|page| page.statement.title))
        .unwrap_or(problem.name.clone());
    let shape_text = shape.as_ref().map(|known| known.in_use(problem).text).unwrap_or_default();
    package::write_statement(problem, &title, &shape_text, dir, events)?;
    shape.iter().try_for_each(|_| files::replace(&dir.join(SHAPE_FILE), shape_text.as_bytes()))?;

    let cases = cases::tidy_copies(problem, shape.as_ref(), &scratch.join("cases"), events)?;
    let validation = constraints.check_all(builder, &cases)?;
    let is_valid = validation.invalid + validation.doubtful == 0;
    events.emit(Event::Validated(validation));
    let submissions =
        is_valid.then(|| programs::submissions(trial, &cases, &scratch.join("solutions")));
    let Some(submissions) = submissions.transpose()?.flatten() else { return Ok(false) };
    let (time_limit, url) = (trial.judge.limits.cpu, settings.url.as_deref());
    let package =
        Package { problem, title: &title, url, time_limit, cases: &cases, helpers, submissions };
    package.write(dir)?;
    if !cases.iter().any(Case::is_sample) {
        events.warn("the package has no samples; a case with `sample` in its name becomes one");
    }
    proof::try_out(home, builder, dir)
        .context("the package does not judge as the problem does, so nothing was exported")?;
    programs::describe(&package.submissions).into_iter().for_each(|line| events.note(line));
    Ok(true)
}

/// A reading of the statement that may be wrong cannot reject a jury's inputs.
fn shape_to_export(
    problem: &Problem,
    constraints: &mut Constraints,
    events: &Events,
) -> Result<Option<KnownShape>> {
    let unsure = constraints.known.take_if(|known| !known.is_written && known.shape.is_unsure());
    ensure!(
        constraints.known.is_some()
            || !problem.validators.is_empty() && constraints.subtasks.is_empty(),
        "a package's input validator is made from the shape, and {}\nrun {}, and check that file against the statement",
        if unsure.is_some() {
            "a part of the statement is unread or guessed"
        } else {
            "there is none"
        },
        shapes::saving_command(problem)
    );
    if let Some(known) = constraints.known.as_ref().filter(|known| known.shape.is_unsure()) {
        bail!(
            "{} still has `# Unsure` or `# Unread` lines; check each against the statement, and delete it",
            known.name
        );
    }
    constraints
        .known
        .iter()
        .for_each(|known| events.emit(Event::ShapeChosen(known.in_use(problem))));
    Ok(constraints.known.clone())
}

fn as_pairs(trial: &Trial, scratch: &Path, dir: &Path) -> Result<bool> {
    let (builder, problem, events) = (trial.builder, trial.problem, trial.builder.events);
    let constraints = Constraints::of(builder, problem, false)?;
    let validation = constraints.check_all(builder, &problem.cases)?;
    if validation.invalid > 0 {
        events.emit(Event::Validated(validation));
        return Ok(false);
    } else if !programs::main_passes(trial)? {
        return Ok(false);
    }
    let sure = constraints.known.as_ref().filter(|known| !known.shape.is_unsure());
    let copies = cases::tidy_copies(problem, sure, &scratch.join("cases"), events)?;
    let cases = flat::write(problem, &copies, dir)?;
    let samples = numbers(&cases, Case::is_sample)
        .map(|numbers| format!(", of which the samples are {numbers}"));
    events.note(format!(
        "{}: {}{}",
        problem.name,
        units::count(cases.len(), "case"),
        samples.unwrap_or_default()
    ));
    if let Scoring::Points(root) = &*problem.rules.scoring {
        for subtask in &root.children {
            let numbers = numbers(&cases, |case| {
                subtask.has(&case.name) || subtask.needs.contains(&case.name)
            });
            events.note(format!("subtask {}: {}", subtask.name, numbers.unwrap_or("none".into())));
        }
    }
    let rules = &problem.rules;
    let is_plain = rules.task.programs().next().is_none() && rules.check.kind == CheckKind::Lines;
    let lacks = [
        (!is_plain).then(|| format!("its check ({})", rules.describe_check())),
        (!matches!(*rules.scoring, Scoring::PassOrFail)).then(|| "its points".into()),
        rules
            .input_file
            .as_ref()
            .or(rules.output_file.as_ref())
            .map(|_| "the names of its files".into()),
    ];
    for what in lacks.into_iter().flatten() {
        events.warn(format!("pairs of files do not hold {what}; set that up on the judge"));
    }
    Ok(true)
}

/// Such as "1-3, 7", from 1.
fn numbers(cases: &[&Case], is_wanted: impl Fn(&Case) -> bool) -> Option<String> {
    let all = Vec::from_iter((1..=cases.len()).filter(|number| is_wanted(cases[number - 1])));
    let runs = all.chunk_by(|a, b| a + 1 == *b).map(|run| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    });
    Some(Vec::from_iter(runs).join(", ")).filter(|text| !text.is_empty())
}
