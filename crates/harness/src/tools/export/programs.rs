//! The solutions and the helpers of an export, as another judge will get them.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use crate::formats::cases::package_names::made_valid;
use crate::formats::package::{self, Helpers, Sources, Submission};
use crate::judge::Trial;
use crate::model::score::Scoring;
use crate::model::{Case, Helper, Origin, Program, Protocol, Run, Sheet, Sorting, Verdict};
use crate::programs::{Builder, Built, bundle};
use crate::sys::process::is_machine_code;
use crate::sys::{files, shell, text};

/// A file is bundled, and a folder is taken as it is.
fn sources_of(builder: &Builder, program: &Program) -> Result<Sources> {
    let source =
        program.source().filter(|path| !is_machine_code(path)).context("it has no source")?;
    if source.is_file() {
        let bundle = bundle::bundle(builder, source)?;
        let name = Path::new(&bundle.file_name);
        let name = format!("{}.{}", made_valid(&files::stem(name)), files::extension(name));
        return Ok(Sources(vec![(name.into(), bundle.without_last_line())]));
    }
    let mut all = Vec::new();
    for file in files::below(source)? {
        if !is_machine_code(&file) && !matches!(files::extension(&file), "pyc" | "class" | "o") {
            all.push((package::path_within(&file, source)?.into(), files::read(&file)?));
        }
    }
    Ok(Sources(all))
}

pub fn add_helpers(trial: &Trial, helpers: &mut Helpers) -> Result<()> {
    let Trial { builder, problem, .. } = trial;
    let sources = |role: Helper, program: &Program| {
        let own = program.source().map(files::below).transpose()?.unwrap_or_default();
        for file in own.iter().filter(|file| {
            role != Helper::Validator && !matches!(files::extension(file), "h" | "hpp")
        }) {
            Helpers::check_gives_no_points(role, &text::read(file)?)?;
        }
        sources_of(builder, program)
            .with_context(|| format!("the {} {} cannot be exported", role.noun(), program.name))
    };
    let task = &problem.rules.task;
    helpers.validators = problem
        .validators
        .iter()
        .map(|own| sources(Helper::Validator, own))
        .collect::<Result<_>>()?;
    helpers.checker = task.checker().map(|own| sources(Helper::Checker, own)).transpose()?;
    helpers.interactor =
        task.interactor().map(|own| sources(Helper::Interactor, own)).transpose()?;
    if task.checker().is_some()
        && problem.rules.protocol == Protocol::Cms
        && matches!(*problem.rules.scoring, Scoring::Points(_))
    {
        builder
            .events
            .warn("in the package, a case for which the checker gives less than 1 earns nothing");
    }
    check_can_reject(trial)
}

/// Here a checker that accepts anything is caught, and on another judge it would not be.
fn check_can_reject(Trial { judge, problem, .. }: &Trial) -> Result<()> {
    if judge.task.checker().is_none() || judge.task.is_interactive() {
        return Ok(());
    }
    let worker = &mut *judge.machine.worker()?;
    let output = worker.file("no-answer");
    files::replace(&output, b"-1 -1 -1\n-1\n")?;
    let outcome =
        judge.judge_output(worker, Run { output, ..Run::default() }, &problem.cases[0])?;
    ensure!(
        outcome.verdict != Verdict::JudgeError,
        "given a wrong output for {}, {}",
        problem.cases[0].name,
        outcome.reason
    );
    Ok(())
}

/// Judges each solution as it will be submitted. `None` if one does not do what is expected of it.
pub fn submissions(trial: &Trial, cases: &[Case], dir: &Path) -> Result<Option<Vec<Submission>>> {
    let Trial { builder, problem, .. } = trial;
    let leave_out =
        |name: &str, why: &str| builder.events.warn(format!("{name} is left out: {why}"));
    let (mut copies, mut all) = (Vec::new(), Vec::new());
    for (index, solution) in problem.solutions.iter().enumerate() {
        let sources = match &solution.unsupported {
            Some(why) => Err(anyhow::anyhow!(why.clone())),
            None => sources_of(builder, solution),
        };
        match sources {
            Ok(sources) => {
                copies.push((alone(solution, &sources, dir.join(index.to_string()))?, sources))
            }
            Err(why) => leave_out(&solution.name, &format!("{why:#}")),
        }
    }
    // The compilers' warnings would be about copies.
    let quiet = builder.events.only_traces();
    let built = builder
        .aside(builder.machine, &quiet)
        .solutions(&Vec::from_iter(copies.iter().map(|(copy, _)| copy)), &trial.judge.limits)?;
    for ((copy, sources), built) in copies.into_iter().zip(built) {
        match &built {
            Built::Failed(_) => leave_out(
                &copy.name,
                "it does not compile by itself, with no crate or library of yours",
            ),
            Built::Unavailable(why) => leave_out(&copy.name, why),
            Built::Ready(_) => {
                let Some(sheet) = judged(trial, &copy, &built, cases)? else { return Ok(None) };
                match package::folder_for(problem, &sheet) {
                    Some(folder) => all.push(Submission::new(sources, &sheet, folder)),
                    None => leave_out(&copy.name, "a package has no folder for its results"),
                }
            }
        }
    }
    if !all.iter().any(Submission::is_accepted) {
        bail!(
            "a package needs a solution that is right, and {} has none that can be exported",
            problem.name
        );
    }
    Ok(Some(all))
}

/// A copy that has nothing beside it.
fn alone(solution: &Program, sources: &Sources, dir: PathBuf) -> Result<Program> {
    sources.write(&dir)?;
    let is_a_file = solution.source().is_some_and(Path::is_file);
    let origin = Origin::Source(if is_a_file { dir.join(&sources.0[0].0) } else { dir });
    Ok(Program { origin, is_alone: true, ..solution.clone() })
}

pub fn main_passes(trial: &Trial) -> Result<bool> {
    let Some(main) = trial.problem.default_solutions().next() else { return Ok(true) };
    let built = trial.builder.solution(main, &trial.judge.limits)?;
    Ok(judged(trial, main, &built, &trial.problem.cases)?.is_some())
}

/// A sheet that is not as expected is shown, and not returned.
fn judged(
    trial: &Trial,
    solution: &Program,
    built: &Built,
    cases: &[Case],
) -> Result<Option<Sheet>> {
    let (problem, events) = (trial.problem, trial.builder.events);
    let mut sheet = Sheet::new(problem, solution, cases, trial.judge.limits);
    trial.fill(&mut sheet, solution, built, cases)?;
    if sheet.is_as_expected() {
        return Ok(Some(sheet));
    }
    let what = sheet.results.iter().find(|result| !result.expected).map(|result| {
        format!(
            "gets {} on {}",
            result.verdict().code(),
            result.case.as_deref().unwrap_or("every case")
        )
    });
    let what = what.unwrap_or_else(|| {
        format!("is not as expected: {}", sheet.unmet.as_deref().unwrap_or_default())
    });
    let judge = shell::hint("judge", problem, &["-s", &solution.typed]);
    events.note(format!(
        "{} {what}\n{judge} shows it; correct it, or its `expect` in problem.toml",
        solution.name
    ));
    Ok(None)
}

/// A line for each folder, with its solutions.
pub fn describe(submissions: &[Submission]) -> Vec<String> {
    let mut all = Vec::from_iter(submissions);
    all.order_by_key(|own| own.folder);
    let line = |alike: &[&Submission]| {
        format!(
            "{}: {}",
            alike[0].folder,
            Vec::from_iter(alike.iter().map(|own| &*own.name)).join(", ")
        )
    };
    all.chunk_by(|a, b| a.folder == b.folder).map(line).collect()
}
