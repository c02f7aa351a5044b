//! Storing a statement, with its samples, limits and tolerance.

use std::path::Path;

use anyhow::Result;

use crate::formats::cases::archive;
use crate::formats::scaffold::Plot;
use crate::formats::{Home, Overrides, SETTINGS_FILE, Settings, statement};
use crate::model::{Event, Page, Problem, Status};
use crate::programs::Builder;
use crate::sys::{files, shell, text, web};
use crate::tools::add;
use crate::tools::case_batch::CaseBatch;

/// Whether the source of an import is meant as a statement, and not as a zip or a program.
pub fn is_one(home: &Home, source: &Path) -> bool {
    let may_be_a_zip =
        || files::extension(source).eq_ignore_ascii_case("zip") || archive::is_one(source);
    source == "-"
        || web::as_url(source).is_some()
        || source.exists() && !source.is_dir() && !(home.is_source)(source) && !may_be_a_zip()
}

/// `plot` is where the problem is to be made, with a source that reads its input.
pub fn import(
    home: &Home,
    builder: &Builder,
    target: &Path,
    plot: Option<&Plot>,
    source: &Path,
) -> Result<Status> {
    let (events, page) =
        (builder.events, statement::read(source, builder.machine, builder.events)?);
    let settings =
        Settings { url: web::as_url(source).map(String::from), ..statement::settings(&page) };
    if let Some(plot) = plot {
        plot.complete(home, &settings, Some(&page), events)?;
    }
    let problem = home.load(target, &Overrides::default())?;
    add::check_addable(&problem, None, false)?;
    let mut left_out = adopt(builder, &problem, settings)?;
    left_out.extend(store(builder, &problem, &page)?);

    let (problem, inbox) =
        (home.load(target, &Overrides::default())?, builder.machine.scratch_dir()?);
    let mut batch = CaseBatch::new(builder, &problem)?;
    let samples = statement::samples_as_cases(&page, inbox.path())?;
    for case in &samples {
        batch.take(&case.name, &case.input, case.answer.as_deref())?;
    }
    batch.commit()?;
    left_out.iter().for_each(|what| events.warn(format!("left out {what}")));
    if plot.is_none() || batch.rejected > 0 {
        events.note(format!("{}: {}", problem.name, batch.summary()));
    }
    if page.statement.allows_several_answers && problem.rules.task.programs().next().is_none() {
        events.warn("the statement allows several answers, and only the samples' own will pass; write a program called `check`");
    }
    events.note(match problem.cases.len() + samples.len() {
        0 => format!(
            "the statement has no samples; next, add one with {}",
            shell::hint("add", &problem, &[])
        ),
        _ if plot.is_some() => format!(
            "next, write the solution, and try it with {}",
            shell::hint("judge", &problem, &[])
        ),
        _ => format!("next, {} shows how its input was read", shell::hint("shape", &problem, &[])),
    });
    Ok(Status::passed_if(batch.rejected == 0 && left_out.is_empty()))
}

/// Gives the problem the settings that it lacks, and returns those that it cannot take.
fn adopt(builder: &Builder, problem: &Problem, mut settings: Settings) -> Result<Vec<String>> {
    let mut left_out = Vec::new();
    let has_its_own =
        Settings::read(&problem.dir)?.has_a_check() || problem.rules.task.checker().is_some();
    if has_its_own && settings.has_a_check() {
        let stated =
            settings.check_rule()?.with_flags(settings.flags.as_deref().unwrap_or_default())?;
        if problem.rules.task.checker().is_none()
            && problem.rules.check.with_flags(&problem.rules.flags)? != stated
        {
            left_out.push(format!("the tolerance: {SETTINGS_FILE} keeps its own check"));
        }
        (settings.check, settings.tolerance, settings.flags) = (None, None, None);
    }
    left_out.extend(super::add_settings(builder.events, &settings, problem)?);
    Ok(left_out)
}

/// Returns why it was not stored, if it was not.
pub fn store(builder: &Builder, problem: &Problem, page: &Page) -> Result<Option<String>> {
    let extension = match web::as_url(page.name.as_ref()) {
        Some(_) => "html",
        None => statement::extension_of(page.name.as_ref()).unwrap_or("txt"),
    };
    let path = problem.dir.join(format!("{}.{extension}", statement::STEM));
    let is_this_one = |other: &Path| text::read(other).is_ok_and(|text| text == page.text);
    let mut stored = statement::candidates(&problem.dir)
        .into_iter()
        .filter(|other| files::stem(other) == statement::STEM);
    match stored.next() {
        Some(other) if is_this_one(&other) => Ok(None),
        None if files::create(&path, page.text.as_bytes())? => {
            builder.events.emit(Event::Created(vec![path]));
            Ok(None)
        }
        other => Ok(Some(format!(
            "the statement: {} is another; remove it to store this one",
            files::shown(&other.unwrap_or(path))
        ))),
    }
}
