//! From arguments to what is to be judged. Every mistake in them shows here, before any work.

use crate::cli::session::Session;
use crate::cli::{Options, Selection};
use crate::formats::cases::Case;
use crate::formats::problem::{Expectation, Helper, Problem, Program, Protocol};
use crate::model::event::{Event, Skip};
use crate::model::names::{self, glob_finds};
use anyhow::{Result, bail, ensure};
use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

pub struct Plan {
    pub problem: Problem,
    pub cases: Vec<Case>,
    pub solutions: Vec<Program>,
}

/// With no targets, every problem; those that cannot be judged are then skipped.
pub fn plans(
    session: &Session,
    targets: &[PathBuf],
    selection: &Selection,
    options: &Options,
) -> Result<Vec<Plan>> {
    let everything = targets.is_empty();
    let targets = match &session.workspace {
        _ if !everything => targets.to_vec(),
        Some(workspace) => workspace.problems()?.into_iter().map(PathBuf::from).collect(),
        None => bail!("name a folder of cases, as in `{} judge . -s a.cpp`", session.invocation),
    };
    let mut problems =
        targets.iter().map(|target| load(session, target, options)).collect::<Result<Vec<_>>>()?;
    rename_namesakes(
        problems.iter_mut().map(|problem| (&mut problem.name, Some(&*problem.dir))).collect(),
    );
    for wanted in &selection.solutions {
        if everything && problems.iter().all(|problem| problem.roster.lookup(wanted).is_none()) {
            let known = problems
                .iter()
                .flat_map(|problem| &problem.roster.solutions)
                .map(|solution| solution.name.as_str());
            let typed = wanted.to_string_lossy();
            bail!(
                "no problem has a solution `{typed}`, and there is no such file{}",
                names::suggest(&typed, known)
            );
        }
    }

    let mut plans = Vec::new();
    for problem in problems {
        report_findings(session, &problem, selection.all)?;
        let solutions = solutions(&problem, selection, everything)?;
        let no_solution = || {
            format!(
                "{} has no solution to run; give one with -s FILE or --cmd 'COMMAND'",
                problem.name
            )
        };
        let obstacle =
            obstacle(session, &problem).or_else(|| solutions.is_empty().then(no_solution));
        if let Some(reason) = obstacle {
            if everything || problem.package.is_some() {
                session.emit(Event::Skipped(Skip {
                    problem: problem.name,
                    solution: None,
                    case: None,
                    reason: reason.clone(),
                }));
            }
            ensure!(everything, reason);
            continue;
        }
        plans.push(Plan { cases: matching(problem.cases(), &selection.cases), problem, solutions });
    }
    for glob in &selection.cases {
        let all = || plans.iter().flat_map(|plan| plan.problem.cases());
        let is_used = plans.is_empty()
            || all().any(|case| case.name == *glob || glob_finds(glob, &case.name));
        ensure!(
            is_used,
            "no case matches `{glob}`{}",
            names::suggest(glob, all().map(|case| case.name.as_str()))
        );
    }
    plans.retain(|plan| !plan.cases.is_empty());
    ensure!(!plans.is_empty(), "there is nothing to judge");
    Ok(plans)
}

/// Loads a problem, with the options laid over its own settings.
pub fn load(session: &Session, target: &Path, options: &Options) -> Result<Problem> {
    let mut problem = Problem::load(session, target)?;
    if options.check.is_some() || options.tolerance.is_some() {
        let keeps_tolerance = options.check == Some(problem.settings.check_kind());
        problem.settings.tolerance =
            options.tolerance.or(problem.settings.tolerance.filter(|_| keeps_tolerance));
        problem.settings.check = options.check;
        problem.settings.check_for(&[])?;
        problem.roster.helpers.remove(&Helper::Checker);
    }
    for (role, file) in
        [(Helper::Checker, &options.checker), (Helper::Interactor, &options.interactor)]
    {
        if let Some(file) = file {
            let Some(recipe) = problem.roster.lookup(file) else {
                bail!("there is no {} {}; check the path", role.noun(), file.display())
            };
            problem.roster.helpers.insert(role, vec![recipe]);
        }
    }
    let settings = &mut problem.settings;
    settings.protocol = options.protocol.or(settings.protocol);
    settings.time_limit = options.time_limit.or(settings.time_limit);
    settings.memory_limit = options.memory_limit.or(settings.memory_limit);
    settings.output_limit = options.output_limit.or(settings.output_limit);
    let is_interactive = problem.roster.helper(Helper::Interactor)?.is_some();
    ensure!(
        !is_interactive || settings.protocol != Some(Protocol::Cms),
        "an interactor needs --protocol testlib or kattis, not cms"
    );
    problem.doubts().into_iter().for_each(|doubt| session.warn_once(doubt));
    Ok(problem)
}

pub fn tell_apart(solutions: &mut [Program]) {
    let sources: Vec<_> = solutions
        .iter()
        .map(|recipe| recipe.source().map(|path| path.canonicalize().unwrap_or(path.into())))
        .collect();
    rename_namesakes(
        solutions
            .iter_mut()
            .zip(&sources)
            .map(|(recipe, path)| (&mut recipe.name, path.as_deref()))
            .collect(),
    );
}

/// Where names collide, each becomes an ending of its path; or is numbered, if that is no help.
fn rename_namesakes(named: Vec<(&mut String, Option<&Path>)>) {
    let mut namesakes: BTreeMap<String, Vec<_>> = BTreeMap::new();
    named.into_iter().for_each(|entry| namesakes.entry(entry.0.clone()).or_default().push(entry));
    let mut taken: HashSet<String> = namesakes
        .iter()
        .filter(|(_, group)| group.len() == 1)
        .map(|(name, _)| name.clone())
        .collect();
    for (shared, group) in namesakes.into_iter().filter(|(_, group)| group.len() > 1) {
        let paths: Vec<&Path> = group.iter().map(|(_, path)| path.unwrap_or("".as_ref())).collect();
        for ((name, _), ending) in group.into_iter().zip(names::shortest_endings(&paths)) {
            *name = names::first_free(if ending.is_empty() { &shared } else { &ending }, |name| {
                !taken.insert(name.into())
            });
        }
    }
}

/// A case's exact name means that case alone, even if it holds `*` or `[`.
pub fn matching(cases: &[Case], globs: &[String]) -> Vec<Case> {
    let loose: Vec<&String> =
        globs.iter().filter(|&glob| cases.iter().all(|case| case.name != *glob)).collect();
    let is_wanted = |case: &&Case| {
        globs.is_empty()
            || globs.contains(&case.name)
            || loose.iter().any(|glob| glob_finds(glob, &case.name))
    };
    cases.iter().filter(is_wanted).cloned().collect()
}

fn report_findings(session: &Session, problem: &Problem, takes_all: bool) -> Result<()> {
    problem.found.warnings.iter().for_each(|warning| session.warn(warning));
    ensure!(problem.found.faults.is_empty(), problem.found.faults.join("\n"));
    for (case, reason) in problem.package.iter().flat_map(|package| package.skipped_cases.clone()) {
        session.emit(Event::Skipped(Skip {
            problem: problem.name.clone(),
            solution: None,
            case: Some(case),
            reason,
        }));
    }
    let solutions = &problem.roster.solutions;
    for name in problem.settings.solutions.keys().filter(|_| problem.solver.is_some()) {
        if !solutions.iter().any(|solution| solution.name == *name) {
            let hint =
                names::suggest(name, solutions.iter().map(|solution| solution.name.as_str()));
            let message = format!(
                "{}: problem.toml expects a verdict of `{name}`, which is not a solution{hint}",
                problem.name
            );
            ensure!(!takes_all, message);
            session.warn(message);
        }
    }
    Ok(())
}

fn obstacle(session: &Session, problem: &Problem) -> Option<String> {
    let no_cases =
        || problem.cases().is_empty().then(|| problem.explain_no_cases(session.invocation));
    problem.unsupported().or_else(no_cases)
}

fn solutions(problem: &Problem, selection: &Selection, lenient: bool) -> Result<Vec<Program>> {
    let mut asked = Vec::new();
    for wanted in selection
        .solutions
        .iter()
        .filter(|wanted| !lenient || problem.roster.lookup(wanted).is_some())
    {
        asked.push(problem.program(wanted)?);
    }
    for line in &selection.commands {
        asked.push(Program::from_command(line)?);
    }
    let mut solutions = match selection.all {
        true => problem.roster.solutions.clone(),
        false if selection.solutions.is_empty() && asked.is_empty() => problem.default_solutions(),
        false => Vec::new(),
    };
    solutions.retain(|solution| asked.iter().all(|recipe| recipe.origin != solution.origin));
    for mut recipe in asked {
        if let Some((_, stated)) =
            problem.settings.solutions.iter().find(|(name, _)| recipe.is_called(name))
        {
            recipe.expectation = Expectation::at_least_once(stated.expect);
        }
        solutions.push(Program { is_named: true, ..recipe });
    }
    tell_apart(&mut solutions);
    Ok(solutions)
}
