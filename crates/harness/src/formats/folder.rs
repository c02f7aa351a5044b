//! Our own format: a folder of cases with a problem.toml, and programs that are found by where they
//! lie and what they are called.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::draft::Draft;
use super::{Home, SETTINGS_FILE, Settings, cases};
use crate::model::{Expectation, Helper, Manifest, Origin, Program, names};
use crate::sys::{files, text};

/// Files in `alt/` that nobody would take for a program.
const NOT_PROGRAMS: [&str; 8] = ["", "h", "hpp", "md", "txt", "class", "o", "bak"];

pub fn read(draft: &mut Draft, home: &Home) -> Result<()> {
    draft.find_cases(false)?;
    draft.settings = Settings::read(&draft.dir)?;
    for case in &mut draft.cases {
        case.flags = draft.settings.flags_for(&case.name);
    }
    find_programs(draft, home)?;
    let is_nested =
        |stray: &&String| stray.ends_with("/problem.toml") || stray.ends_with("/problem.yaml");
    draft.findings.warnings.extend(draft.strays.iter().filter(is_nested).map(|nested| {
        format!(
            "{nested} has no effect here; judge its folder by itself to use its check and limits"
        )
    }));
    let known = || draft.solutions.iter().map(|solution| solution.name.as_str());
    for name in draft.settings.solutions.keys().filter(|_| draft.solver.is_some()) {
        if known().all(|known| known != name) {
            let (problem, hint) = (&draft.name, names::suggest(name, known()));
            draft.findings.unknown_solutions.push(format!(
                "{problem}: problem.toml expects a verdict of `{name}`, which is not a solution{hint}"
            ));
        }
    }
    draft.findings.no_cases = draft.cases.is_empty().then(|| explain_no_cases(draft, home));
    Ok(())
}

fn explain_no_cases(draft: &Draft, home: &Home) -> String {
    if draft.strays.iter().any(|file| file != SETTINGS_FILE && file != super::SHAPE_FILE) {
        return draft.explain_strays();
    }
    let (dir, target) = (files::shown(&draft.dir), names::quote(&draft.target));
    format!(
        "{} has no cases yet; put NAME.in and NAME.out in {dir}, or run `{} add {target}`",
        draft.name, home.invocation
    )
}

/// A solver crate's binaries and `alt/`, then the sources that lie among the cases.
fn find_programs(draft: &mut Draft, home: &Home) -> Result<()> {
    let mut programs = Vec::new();
    if let Some(solver) = &draft.solver {
        programs = binaries(solver, &draft.name)?;
        let is_program = |path: &PathBuf| match path.is_dir() {
            true => files::name(path) != "__pycache__",
            false => {
                let extension = files::extension(path);
                !NOT_PROGRAMS.contains(&extension)
                    && !cases::is_case_extension(extension)
                    && !files::name(path).ends_with('~')
            }
        };
        for path in files::children(&solver.join("alt"))?.into_iter().filter(is_program) {
            let stem = files::stem(&path);
            let is_taken = programs.iter().any(|program| program.name == stem);
            let name = if is_taken { files::name(&path) } else { stem };
            programs.push(Program::new(&name, Origin::Source(path)));
        }
    }
    let from_solver = programs.len();
    let loose =
        draft.strays.iter().filter(|name| !name.contains('/') && (home.is_source)(name.as_ref()));
    programs.extend(loose.map(|name| Program::new(name, Origin::Source(draft.dir.join(name)))));
    for (index, mut program) in programs.into_iter().enumerate() {
        if let Some(role) = Helper::ALL.into_iter().find(|role| program.is_called(role.name())) {
            draft.helpers.entry(role).or_default().push(program);
        } else if index < from_solver || draft.solver.is_none() {
            let stated = &draft.settings.solutions;
            let by_stem =
                || stated.iter().find(|(name, _)| index >= from_solver && program.is_called(name));
            if let Some((_, stated)) = stated.get_key_value(&program.name).or_else(by_stem) {
                program.expectation = Expectation::at_least_once(stated.expect);
            }
            draft.solutions.push(Program { is_default: program.is_called("main"), ..program });
        }
    }
    Ok(())
}

/// Follows Cargo's own rules, since asking Cargo would cost as much as a build with nothing to do.
fn binaries(solver: &Path, problem: &str) -> Result<Vec<Program>> {
    let path = solver.join("Cargo.toml");
    if !path.exists() {
        return Ok(Vec::new());
    }
    let Manifest { package, bin, .. } = text::read_toml(&path)?;
    let main = solver.join("src/main.rs");
    let mut targets = vec![(package.name.clone(), main.clone())];
    for path in files::children(&solver.join("src/bin"))? {
        targets.push(if path.is_dir() {
            (files::name(&path), path.join("main.rs"))
        } else {
            (files::stem(&path), path)
        });
    }
    for (name, path) in
        bin.into_iter().filter_map(|target| Some((target.name, solver.join(target.path?))))
    {
        targets.retain(|(known_name, known_path)| *known_name != name && *known_path != path);
        targets.push((name, path));
    }
    targets.retain(|(_, source)| files::extension(source) == "rs" && source.is_file());

    let siblings: Vec<String> = targets.iter().map(|(name, _)| name.clone()).collect();
    let mut programs: Vec<Program> = Vec::new();
    for (binary, source) in targets {
        let short = [problem, &package.name]
            .iter()
            .find_map(|prefix| binary.strip_prefix(prefix)?.strip_prefix('-'));
        let is_free = |name: &&str| {
            programs.iter().all(|program| program.name != *name)
                && !solver.join(format!("src/bin/{name}.rs")).exists()
        };
        let name = if source == main { "main" } else { short.filter(is_free).unwrap_or(&binary) }
            .to_string();
        let (package, siblings) = (package.name.clone(), siblings.clone());
        programs.push(Program::new(&name, Origin::Cargo { package, binary, source, siblings }));
    }
    Ok(programs)
}
