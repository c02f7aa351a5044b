use super::{Status, new};
use crate::cli;
use crate::cli::Options;
use crate::cli::session::Session;
use crate::formats::cases::archive::{self, Unpacked};
use crate::formats::cases::{self};
use crate::formats::problem::{Helper, Problem, SETTINGS_FILE, Settings};
use crate::formats::scaffold;
use crate::judge::Judge;
use crate::programs::Builder;
use crate::sys::files;
use crate::tools::case_batch::CaseBatch;
use anyhow::{Result, bail};
use std::path::Path;

pub fn import(session: &Session, arguments: &cli::Import) -> Result<Status> {
    let is_known = session.workspace()?.problems()?.contains(&arguments.problem);
    if !is_known {
        scaffold::check_name(&arguments.problem)?;
    }
    let scratch = session.scratch_dir()?;
    let (source, rejections) = open_source(session, &arguments.source, scratch.path())?;
    let builder = Builder::new(session, false)?;
    let mut rules = match source.package {
        Some(_) => Judge::prepare(session, &builder, &source, &Options::default())?.settings,
        None => source.settings.clone(),
    };
    let workspace = session.workspace()?;
    let dir = workspace.cases().join(&arguments.problem);
    let marker = dir.join(cases::IMPORTING);
    if !is_known {
        files::create(&marker, b"")?;
    }
    if source.package.is_some()
        || marker.exists() && scaffold::check_name(&arguments.problem).is_ok()
    {
        new::create(session, &arguments.problem, &Settings::default())?;
    }
    let mut problem = Problem::load(session, arguments.problem.as_ref())?;
    let adopts = problem.cases().is_empty() || source.package.is_some() || marker.exists();
    if adopts {
        // These decide how the cases are stored, so they hold before they are written down.
        problem.settings = rules.beneath_file(&problem.dir)?;
        files::create(&marker, b"")?;
    }

    let mut batch = CaseBatch::new(session, &builder, &problem)?;
    rejections.iter().for_each(|reason| batch.reject(reason));
    rules.case_flags.clear();
    let mut took_any = false;
    for case in source.cases() {
        let name = short_name(&case.name, source.package.is_some());
        let Some(name) = batch.take(&name, &case.input, case.answer.as_deref())? else { continue };
        // From the first case on, the problem must never be judged by other rules.
        if !std::mem::replace(&mut took_any, true) && adopts {
            copy_helpers(session, &source, &problem)?;
            adopt_settings(session, &rules, &problem)?;
        }
        if case.flags != rules.flags.clone().unwrap_or_default() {
            rules.case_flags.entry(name).or_insert(case.flags.clone());
        }
    }
    if adopts {
        let by_case = Settings { case_flags: rules.case_flags, ..Settings::default() };
        adopt_settings(session, &by_case, &problem)?;
        std::fs::remove_file(marker)?;
    } else if took_any && is_judged_differently(&source, &problem) {
        let (theirs, ours) = (source.describe_check(), problem.describe_check());
        session.warn(format!(
            "the source is judged by {theirs}, and {} stays with {ours}",
            problem.name
        ));
    }
    session.note(format!("{}: {}", problem.name, batch.summary()));
    Ok(if batch.rejected > 0 { Status::Failed } else { Status::Passed })
}

/// The source as a problem with at least one case, and what had to be left out of it.
fn open_source(session: &Session, path: &Path, scratch: &Path) -> Result<(Problem, Vec<String>)> {
    let Unpacked { root, mut rejected, guessed_encoding } = match path.is_dir() {
        true => Unpacked { root: path.into(), rejected: Vec::new(), guessed_encoding: None },
        false => archive::unpack(path, scratch, session.cancel())?,
    };
    if let Some(encoding) = guessed_encoding {
        session.warn(format!("{} does not say how its names are encoded; they are read as {encoding}, which is a guess", path.display()));
    }
    let source = Problem::load_folder(session, &root)?;
    // A scratch path would mean nothing to the user.
    let in_users_terms =
        |text: &str| text.replace(&files::shown(&source.dir), &path.display().to_string());
    source.found.warnings.iter().for_each(|warning| session.warn(in_users_terms(warning)));
    rejected.extend(source.found.faults.iter().map(|fault| in_users_terms(fault)));
    for (case, reason) in source.package.iter().flat_map(|package| &package.skipped_cases) {
        rejected.push(format!("{case}: {reason}"));
    }
    if source.cases().is_empty() {
        rejected.push(in_users_terms(&source.explain_strays()));
        bail!(rejected.join("\n"));
    }
    Ok((source, rejected))
}

fn is_judged_differently(source: &Problem, problem: &Problem) -> bool {
    match source.roster.judges().next() {
        Some(_) => problem.roster.judges().next().is_none(),
        None => {
            source.dir.join(SETTINGS_FILE).exists()
                && source.describe_check() != problem.describe_check()
        }
    }
}

/// Gives the problem whichever of these settings it lacks.
fn adopt_settings(session: &Session, rules: &Settings, problem: &Problem) -> Result<()> {
    let (added, differing) = rules.add_to_file(&problem.dir)?;
    if !added.is_empty() {
        session.note(format!("{SETTINGS_FILE} now sets {}", added.join(", ")));
    }
    for key in differing {
        session.warn(format!(
            "{SETTINGS_FILE} keeps its own `{key}`, which differs from the source's"
        ));
    }
    Ok(())
}

/// Without the folders that only said which file was the input.
fn short_name(name: &str, from_package: bool) -> String {
    let mut parts: Vec<&str> = name.split('/').skip(usize::from(from_package)).collect();
    if let [.., folder, _] = parts[..]
        && ["in", "input"].iter().any(|marker| folder.eq_ignore_ascii_case(marker))
        && !from_package
    {
        parts.remove(parts.len() - 2);
    }
    parts.join("/")
}

/// The source's checker and interactor become the folders `alt/check` and `alt/interact`.
fn copy_helpers(session: &Session, source: &Problem, problem: &Problem) -> Result<()> {
    for role in [Helper::Checker, Helper::Interactor] {
        let Some(original) = source.roster.helper(role)?.and_then(|recipe| recipe.source()) else {
            continue;
        };
        let folder =
            session.workspace()?.solvers().join(&problem.name).join("alt").join(role.name());
        let mut copies = Vec::new();
        // A lone source may include a header that lies beside it.
        let is_header = |path: &std::path::PathBuf| {
            original.is_file() && matches!(files::extension(path), "h" | "hpp")
        };
        for file in files::below(original)?
            .into_iter()
            .chain(files::children(files::parent(original))?.into_iter().filter(is_header))
        {
            let base: &Path = if original.is_dir() { original } else { files::parent(original) };
            copies.push((file.strip_prefix(base)?.to_path_buf(), files::read(&file)?));
        }
        if problem.roster.helper(role)?.is_none() {
            files::create_folder(&folder, &session.workspace()?.staging(), |staged| {
                copies.iter().try_for_each(|(path, contents)| {
                    files::create(&staged.join(path), contents).map(drop)
                })
            })?;
            session.note(format!("copied the {} to {}", role.noun(), files::shown(&folder)));
        } else if copies
            .iter()
            .any(|(path, contents)| files::read(&folder.join(path)).ok().as_ref() != Some(contents))
        {
            session.warn(format!(
                "{} keeps its own {}, which differs from the source's",
                problem.name,
                role.noun()
            ));
        }
    }
    Ok(())
}
