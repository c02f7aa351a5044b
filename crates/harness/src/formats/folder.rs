//! Our own format: a folder of cases with a problem.toml, and programs that are found by where they
//! lie and what they are called.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::draft::Draft;
use super::{Home, SETTINGS_FILE, Settings, cases, lookup, naming};
use crate::model::{Helper, Manifest, Nested, Origin, Program, names};
use crate::sys::{file_names, files, manifest, shell, text};

/// Files in `alt/` that nobody would take for a program.
const NOT_PROGRAMS: [&str; 8] = ["", "h", "hpp", "md", "txt", "class", "o", "bak"];
/// Files that nobody would take for a case.
const NOT_DATA: [&str; 8] = ["md", "toml", "shape", "lock", "h", "hpp", "pdf", "png"];

pub fn read(draft: &mut Draft, home: &Home) -> Result<()> {
    draft.find_cases(home)?;
    draft.settings = Settings::read(&draft.dir)?;
    for case in &mut draft.cases {
        case.flags = draft.settings.flags_for(&case.name);
    }
    find_programs(draft, home)?;
    leave_out_other_problems(draft, home);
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
    let (dir, target) = (files::shown(&draft.dir), shell::quote(&draft.target));
    if let Some(nested) = draft.findings.nested.first() {
        return format!(
            "{} has no cases of its own, and those in {} may be another problem's",
            draft.name, nested.name
        );
    }
    let is_no_data = |file: &String| {
        (home.is_source)(file.as_ref()) || NOT_DATA.contains(&files::extension(file.as_ref()))
    };
    if !draft.strays.iter().all(is_no_data) {
        return format!("{}\n`{} add {target}` makes one", draft.explain_strays(), home.invocation);
    }
    if draft.solver.is_none()
        && !super::is_marked(&draft.dir)
        && draft.solutions.iter().all(|solution| !solution.is_default)
        && let Some(source) = lookup::likeliest(&draft.solutions).and_then(Program::source)
    {
        let add = shell::join(home.invocation, ["add", &files::shown(source)]);
        return format!("{dir} has sources and no cases yet; `{add}` gives that one a case");
    }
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
    programs.into_iter().for_each(|program| draft.add_program(program));
    let mut loose = loose_programs(home, &draft.dir)?;
    loose.retain(|program| {
        draft.solver.is_none() || Helper::ALL.iter().any(|role| program.is_called(role.name()))
    });
    loose.into_iter().for_each(|program| draft.add_program(program));
    // One solution may be there in several languages.
    let stem = |solution: &Program| solution.source().map(naming::name_of);
    let mut stems = HashSet::<_>::from_iter(draft.solutions.iter().filter_map(stem));
    let has_only_a_brute = stems.iter().all(|stem| stem == "brute");
    // Beside `Main.hs`, which cannot be run, or `src/main.py`, `make.py` is not the only solution.
    let strays = draft.strays.iter().map(Path::new);
    let sources = strays.filter(|it| (home.is_source)(it) || file_names::is_in_some_language(it));
    let is_a_rival = |source: &&Path| match source.parent().and_then(Path::to_str) {
        Some("") => !(home.is_source)(source),
        Some("src") if naming::name_of(source) == "main" => true,
        folder => has_only_a_brute && !folder.is_some_and(naming::is_case_folder),
    };
    stems.extend(sources.filter(is_a_rival).map(naming::name_of));
    if stems.len() > 1 {
        stems.remove("brute");
    }
    if stems.len() == 1 && draft.solver.is_none() {
        for solution in &mut draft.solutions {
            solution.is_default = stem(solution).is_some_and(|stem| stems.contains(&stem));
        }
    }
    Ok(())
}

/// The sources at the top of a folder, and the subfolders that have a role's name and sources.
pub fn loose_programs(home: &Home, dir: &Path) -> Result<Vec<Program>> {
    let folders = Helper::ALL.into_iter().map(|role| dir.join(role.name()));
    let folders = folders.filter(|folder| {
        folder.join("run").is_file()
            || home.sources_in(folder).is_ok_and(|sources| !sources.is_empty())
    });
    let paths = home.own_sources_in(dir)?.into_iter().chain(folders);
    Ok(paths.map(|path| Program::new(&files::name(&path), Origin::Source(path))).collect())
}

/// A subfolder may be another problem if it has settings of its own, or a second main solution.
fn leave_out_other_problems(draft: &mut Draft, home: &Home) {
    let has_main = draft.solver.is_none() && draft.solutions.iter().any(|one| one.is_default);
    let is_a_sign = |(folder, file): &(&str, &str)| {
        [SETTINGS_FILE, "problem.yaml", "problem.xml"].contains(file)
            || has_main
                && naming::name_of(file.as_ref()) == "main"
                && (home.is_source)(file.as_ref())
                && !naming::is_case_folder(folder)
    };
    let signs = draft.strays.iter().filter_map(|stray| stray.rsplit_once('/')).filter(is_a_sign);
    let signs = HashMap::<_, _>::from_iter(signs);
    let mut others = BTreeSet::new();
    let mut is_its_own = |case: &str| {
        let mut folders = case.match_indices('/').map(|(end, _)| &case[..end]);
        let other = folders.find_map(|folder| signs.get_key_value(folder));
        others.extend(other);
        other.is_none()
    };
    draft.cases.retain(|case| is_its_own(&case.name));
    draft.findings.skipped_cases.retain(|(case, _)| is_its_own(case));
    draft.findings.nested.extend(others.into_iter().map(|(folder, sign)| {
        let dir = draft.dir.join(folder);
        let mut judge = shell::join(home.invocation, ["judge", &files::shown(&dir)]);
        if home.sources_in(&dir).is_ok_and(|sources| sources.is_empty()) && *sign == SETTINGS_FILE {
            let main = draft.solutions.iter().find(|one| one.is_default).and_then(Program::source);
            judge = shell::join(&judge, ["-s", &main.map_or("SOLUTION".into(), files::shown)]);
        }
        let reason = format!(
            "with a {sign} of its own, it may be another problem, which `{judge}` judges; move the folder away, or that file if the cases are this problem's"
        );
        Nested { name: format!("{folder}/"), dir, reason }
    }));
}

fn binaries(solver: &Path, problem: &str) -> Result<Vec<Program>> {
    let path = solver.join(manifest::FILE);
    if !path.exists() {
        return Ok(Vec::new());
    }
    let stated: Manifest = text::read_toml(&path)?;
    let (targets, package, main) =
        (manifest::binaries(solver, &stated)?, stated.package, solver.join("src/main.rs"));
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
