use super::{Status, new};
use crate::build::Builder;
use crate::cases::{Intake, archive};
use crate::cli::{self, Options};
use crate::judge::Judge;
use crate::problem::{Helper, Problem, SETTINGS_FILE, Settings};
use crate::session::Session;
use crate::{files, scaffold};
use anyhow::{Result, ensure};
use std::path::Path;

pub fn import(session: &Session, arguments: &cli::Import) -> Result<Status> {
    let is_known = session.workspace()?.problems()?.contains(&arguments.problem);
    if !is_known {
        scaffold::check_name(&arguments.problem)?;
    }
    let scratch = session.scratch_dir()?;
    let unpacked = match arguments.source.is_dir() {
        true => archive::Unpacked { root: arguments.source.clone(), rejected: Vec::new() },
        false => archive::unpack(&arguments.source, scratch.path(), session.cancel())?,
    };
    let source = Problem::load_folder(session, &unpacked.root)?;
    // A scratch path would mean nothing to the user.
    let in_users_terms = |text: &str| {
        text.replace(&files::shown(&source.dir), &arguments.source.display().to_string())
    };
    source.found.warnings.iter().for_each(|warning| session.warn(in_users_terms(warning)));
    let mut rejections: Vec<String> = source
        .found
        .faults
        .iter()
        .map(|fault| in_users_terms(fault))
        .chain(unpacked.rejected)
        .collect();
    rejections.extend(
        source
            .package
            .iter()
            .flat_map(|package| &package.skipped_cases)
            .map(|(case, why)| format!("{case}: {why}")),
    );
    let nothing = in_users_terms(&source.explain_strays());
    ensure!(!source.cases().is_empty(), [rejections, vec![nothing]].concat().join("\n"));

    let builder = Builder::new(session, false)?;
    let mut settings = source.settings.clone();
    if source.package.is_some() {
        settings = Judge::prepare(session, &builder, &source, &Options::default())?.settings;
    }
    if !is_known || source.package.is_some() {
        new::create(session, &arguments.problem, &Settings::default())?;
    }
    let mut problem = Problem::load(session, arguments.problem.as_ref())?;
    if source.package.is_some() || !is_known {
        // These decide how the cases are stored, so they hold before they are written down.
        problem.settings = settings.clone();
    }

    let mut intake = Intake::new(session, &builder, &problem)?;
    rejections.iter().for_each(|reason| intake.reject(reason));
    settings.case_flags.clear();
    for case in source.cases() {
        let taken = intake.take(
            &short_name(&case.name, source.package.is_some()),
            &case.input,
            case.answer.as_deref(),
        )?;
        if let Some(name) =
            taken.filter(|_| case.flags != settings.flags.clone().unwrap_or_default())
        {
            settings.case_flags.entry(name).or_insert(case.flags.clone());
        }
    }
    if source.package.is_some() || !is_known {
        copy_helpers(session, &source, &problem)?;
        for key in settings.add_to_file(&problem.dir)? {
            session.warn(format!(
                "{SETTINGS_FILE} keeps its own `{key}`, which differs from the source's"
            ));
        }
    }
    session.note(format!("{}: {}", problem.name, intake.summary()));
    Ok(if intake.rejected > 0 { Status::Failed } else { Status::Passed })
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

/// A package's output validator becomes the problem's `check` or `interact`.
fn copy_helpers(session: &Session, source: &Problem, problem: &Problem) -> Result<()> {
    for role in
        [Helper::Checker, Helper::Interactor].into_iter().filter(|_| source.package.is_some())
    {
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
            copies.push((folder.join(file.strip_prefix(base)?), files::read(&file)?));
        }
        if problem.roster.helper(role)?.is_none() {
            copies
                .iter()
                .try_for_each(|(path, contents)| files::create(path, contents).map(drop))?;
            session.note(format!("copied the {} to {}", role.noun(), files::shown(&folder)));
        } else if copies
            .iter()
            .any(|(path, contents)| files::read(path).ok().as_ref() != Some(contents))
        {
            session.warn(format!(
                "{} keeps its own {}, which differs from the package's",
                problem.name,
                role.noun()
            ));
        }
    }
    Ok(())
}
