//! Copying a source's cases into a problem, with the rules that they are judged by.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, mem};

use anyhow::{Result, bail, ensure};

use super::case_batch::CaseBatch;
use crate::formats::scaffold::{Naming, Plot, Starter};
use crate::formats::{Home, Overrides, SETTINGS_FILE, Settings, Source, cases};
use crate::judge::Judge;
use crate::model::score::Scoring;
use crate::model::{Events, Helper, Problem, Program, Status, Workspace};
use crate::programs::Builder;
use crate::sys::{files, shell};

pub fn import(
    home: &Home,
    builder: &Builder,
    name: &str,
    path: &Path,
    starter: &Starter,
) -> Result<Status> {
    let events = builder.events;
    ensure!(
        path.exists() || !Path::new(name).exists(),
        "there is no {}; the problem comes first, as in `{}`",
        path.display(),
        shell::join(home.invocation, ["import", &path.to_string_lossy(), name])
    );
    let is_known = home.problems()?.iter().any(|known| known == name)
        || home.workspace.is_none() && Path::new(name).exists();
    let plot = match Plot::new(home, &Naming::of(name), starter) {
        Err(_) if is_known => None,
        plot => Some(plot?).filter(|plot| !is_known || plot.target == Path::new(name)),
    };
    let target = plot.as_ref().map_or(name.as_ref(), |plot| &*plot.target);
    let scratch = builder.machine.scratch_dir()?;
    let source = Source::open(home, path, scratch.path(), &builder.machine.cancel)?;
    source.problem.findings.warnings.iter().for_each(|warning| events.warn(warning));
    if source.binds_rules && !matches!(*source.problem.rules.scoring, Scoring::PassOrFail) {
        events.warn("the package's groups and points are not copied; write them as [subtasks] in problem.toml");
    }
    let mut settings = Settings { case_flags: BTreeMap::new(), ..source.settings.clone() };
    if source.binds_rules {
        settings.time_limit = Some(Judge::prepare(builder, &source.problem)?.limits.cpu);
    }

    // While it lies there, a second run knows that the first was cut short.
    if let Some(plot) = &plot {
        let marker = plot.dir.join(cases::IMPORTING);
        if !plot.exists() {
            files::create(&marker, b"")?;
        }
        if source.binds_rules || marker.exists() {
            plot.complete(home, &Settings::default(), events)?;
        }
    }
    let mut problem = home.load(target, &Overrides::default())?;
    super::add::check_addable(&problem, None, false)?;
    let marker = problem.dir.join(cases::IMPORTING);
    let adopts = problem.cases.is_empty() || source.binds_rules || marker.exists();
    if adopts {
        // These decide how the cases are stored, so they hold before they are written down.
        problem = home.load_with(target, &source.settings)?;
        files::create(&marker, b"")?;
    }

    let mut batch = CaseBatch::new(builder, &problem)?;
    source.rejected.iter().for_each(|reason| batch.reject(reason));
    let (mut took_any, mut by_case) = (false, Settings::default());
    for case in &source.problem.cases {
        let Some(name) =
            batch.take(&source.short_name(case), &case.input, case.answer.as_deref())?
        else {
            continue;
        };
        // From the first case on, the problem must never be judged by other rules.
        if !mem::replace(&mut took_any, true) && adopts {
            copy_helpers(home.workspace, &source.problem, &problem, events)?;
            adopt_settings(&settings, &problem, events)?;
            adopt_shape(&source.problem, &problem, events)?;
        }
        if case.flags != source.problem.rules.flags {
            by_case.case_flags.entry(name).or_insert(case.flags.clone());
        }
    }
    batch.commit()?;
    if adopts {
        adopt_settings(&by_case, &problem, events)?;
        fs::remove_file(marker)?;
    } else if took_any && source.is_judged_unlike(&problem) {
        let (theirs, ours) =
            (source.problem.rules.describe_check(), problem.rules.describe_check());
        events.warn(format!("the source is judged by {theirs}, and {name} stays with {ours}"));
    }
    events.note(format!("{name}: {}", batch.summary()));
    Ok(Status::passed_if(batch.rejected == 0))
}

/// Gives the problem whichever of these settings it lacks.
fn adopt_settings(settings: &Settings, problem: &Problem, events: &Events) -> Result<()> {
    let (added, differing) = settings.add_to_file(&problem.dir)?;
    if !added.is_empty() {
        events.note(format!("{SETTINGS_FILE} now sets {}", added.join(", ")));
    }
    for key in differing {
        events.warn(format!(
            "{SETTINGS_FILE} keeps its own `{key}`, which differs from the source's"
        ));
    }
    Ok(())
}

fn adopt_shape(source: &Problem, problem: &Problem, events: &Events) -> Result<()> {
    if let Some(shape) = &source.shape
        && files::create(&problem.dir.join(files::name(shape)), &files::read(shape)?)?
    {
        events.note(format!("copied {}", files::name(shape)));
    }
    Ok(())
}

/// The source's checker and interactor become the folders `check` and `interact`, in a solver's `alt`
/// or else beside the cases.
fn copy_helpers(
    workspace: Option<&Workspace>,
    source: &Problem,
    problem: &Problem,
    events: &Events,
) -> Result<()> {
    let (theirs, ours) = (&source.rules.task, &problem.rules.task);
    for (role, theirs, ours) in [
        (Helper::Checker, theirs.checker(), ours.checker()),
        (Helper::Interactor, theirs.interactor(), ours.interactor()),
    ] {
        if let Some(reason) = theirs.and_then(|helper| helper.unsupported.clone()) {
            bail!(reason);
        }
        let Some(original) = theirs.and_then(Program::source) else { continue };
        let solver = workspace
            .map(|workspace| workspace.solvers().join(&problem.name))
            .filter(|solver| solver.is_dir());
        let folder =
            solver.map_or(problem.dir.clone(), |solver| solver.join("alt")).join(role.name());
        let copies = files_of(original)?;
        let differs = |(path, contents): &(PathBuf, Vec<u8>)| {
            files::read(&folder.join(path)).ok().as_ref() != Some(contents)
        };
        if ours.is_none() {
            files::create_folder(
                &folder,
                &workspace.map_or(problem.dir.clone(), Workspace::staging),
                |staged| {
                    copies.iter().try_for_each(|(path, contents)| {
                        files::create(&staged.join(path), contents).map(drop)
                    })
                },
            )?;
            events.note(format!("copied the {} to {}", role.noun(), files::shown(&folder)));
        } else if copies.iter().any(differs) {
            events.warn(format!(
                "{} keeps its own {}, which differs from the source's",
                problem.name,
                role.noun()
            ));
        }
    }
    Ok(())
}

/// A program's files, each with its relative path. A lone source brings the headers beside it.
fn files_of(program: &Path) -> Result<Vec<(PathBuf, Vec<u8>)>> {
    let base = if program.is_dir() { program } else { files::parent(program) };
    let is_header =
        |path: &PathBuf| program.is_file() && matches!(files::extension(path), "h" | "hpp");
    let all = files::below(program)?
        .into_iter()
        .chain(files::children(base)?.into_iter().filter(is_header));
    all.map(|file| Ok((file.strip_prefix(base)?.into(), files::read(&file)?))).collect()
}
