//! Copying a source's checker and interactor.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::judge::Judge;
use crate::model::{Case, Events, Helper, Problem, Program, Run, Sorting, Verdict, Workspace};
use crate::sys::{files, text};

pub const ROLES: [Helper; 2] = [Helper::Checker, Helper::Interactor];

pub fn in_role(problem: &Problem, role: Helper) -> Option<&Program> {
    let task = &problem.rules.task;
    if role == Helper::Checker { task.checker() } else { task.interactor() }
}

/// Whether the problem has one that the source has not.
pub fn has_its_own(problem: &Problem, source: &Problem, role: Helper) -> Result<bool> {
    let contents = |problem| {
        let files = in_role(problem, role).and_then(Program::source).map(files_of).transpose()?;
        anyhow::Ok(files.map(|files| Vec::from_iter(files.into_iter().map(|(_, bytes)| bytes))))
    };
    Ok(in_role(problem, role).is_some() && contents(problem)? != contents(source)?)
}

/// It becomes the folder `check` or `interact`, in a solver's `alt` or else beside the cases.
pub fn copy(
    workspace: Option<&Workspace>,
    helper: &Program,
    role: Helper,
    problem: &Problem,
    events: &Events,
) -> Result<()> {
    let original = helper.source().context("a command cannot be copied")?;
    let solver = workspace
        .map(|workspace| workspace.solvers().join(&problem.name))
        .filter(|solver| solver.is_dir());
    let folder = solver.map_or(problem.dir.clone(), |solver| solver.join("alt")).join(role.name());
    let (copies, staging) =
        (files_of(original)?, workspace.map_or(problem.dir.clone(), Workspace::staging));
    files::create_folder(&folder, &staging, |staged| {
        copies
            .iter()
            .try_for_each(|(path, bytes)| files::create(&staged.join(path), bytes).map(drop))
    })?;
    events.note(format!("copied the {} to {}", role.noun(), files::shown(&folder)));
    Ok(())
}

/// A program's files, each with its relative path. A lone source brings the headers beside it.
fn files_of(program: &Path) -> Result<Vec<(PathBuf, Vec<u8>)>> {
    let base = if program.is_dir() { program } else { files::parent(program) };
    let is_header =
        |path: &PathBuf| program.is_file() && matches!(files::extension(path), "h" | "hpp");
    let mut all = files::below(program)?;
    all.extend(files::children(base)?.into_iter().filter(is_header));
    all.order_by(Ord::cmp);
    all.iter().map(|file| Ok((file.strip_prefix(base)?.into(), files::read(file)?))).collect()
}

/// The checker's verdict on a case's own answer, if it can be asked for one.
pub fn try_out(judge: &Judge, case: &Case) -> Result<Option<Verdict>> {
    let Some(answer) = case.answer.as_ref().filter(|_| !judge.task.is_interactive()) else {
        return Ok(None);
    };
    let mut worker = judge.machine.worker()?;
    let output = worker.file("answer-as-output");
    text::copy(answer, judge.rules.is_literal(), &mut files::recreate(&output)?)?;
    Ok(Some(judge.judge_output(&mut worker, Run { output, ..Run::default() }, case)?.verdict))
}
