//! Finding the program that the user means, and naming programs so that the user can tell which.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use crate::model::styled::shorten;
use crate::model::{Origin, Problem, Program, names};
use crate::sys::files::{self, RealPath};
use crate::sys::shell;

/// A solution or helper by its name, or else a file.
pub fn find(problem: &Problem, wanted: &Path) -> Option<Program> {
    among(&Vec::from_iter(problem.solutions.iter().chain(problem.helpers())), wanted)
}

pub fn program(problem: &Problem, wanted: &Path) -> Result<Program> {
    let typed = wanted.to_string_lossy();
    let namesakes = problem.solutions.iter().filter(|solution| solution.is_called(&typed));
    if let [first, second, ..] = Vec::from_iter(namesakes.map(|one| &one.name))[..]
        && problem.solutions.iter().all(|solution| solution.name != typed)
        && !wanted.exists()
    {
        bail!("`{typed}` could be {first} or {second}; give the whole name");
    }
    find(problem, wanted).with_context(|| {
        let hint = names::suggest(&typed, problem.solutions.iter().map(|known| &*known.name));
        format!("{} has no solution `{typed}`, and there is no such file{hint}", problem.name)
    })
}

/// Each file or subfolder, under its own name.
pub fn class(folder: &Path) -> Result<Vec<Program>> {
    let entrant = |path: &PathBuf| {
        let program = Program::new(&files::name(path), Origin::Source(std::path::absolute(path)?));
        Ok(Program { typed: path.display().to_string(), is_entrant: true, ..program })
    };
    ensure!(
        !folder.is_file(),
        "{} is a file, and --solutions takes a folder; if it is an archive, unpack it first",
        folder.display()
    );
    let mut paths = files::children(folder)?;
    paths.retain(|path| {
        !["__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini"].contains(&&*files::name(path))
    });
    ensure!(
        !paths.is_empty(),
        "{} is no folder of solutions, or is empty; check the path",
        folder.display()
    );
    paths.iter().map(entrant).collect()
}

/// The solution that the user named, or else the main one.
pub fn solution(problem: &Problem, wanted: Option<&Path>) -> Result<Program> {
    solution_besides(problem, wanted, &[])
}

/// One that is not among the `references`, unless the user has named it or it is the main one.
pub fn solution_besides(
    problem: &Problem,
    wanted: Option<&Path>,
    references: &[Program],
) -> Result<Program> {
    if let Some(wanted) = wanted {
        return program(problem, wanted);
    }
    let is_free =
        |one: &&Program| references.iter().all(|reference| reference.origin != one.origin);
    let others = problem.solutions.iter().filter(|one| is_free(one) && !one.is_called("brute"));
    let (mains, others) = (Vec::from_iter(problem.default_solutions()), Vec::from_iter(others));
    let free_mains = Vec::from_iter(mains.iter().copied().filter(is_free));
    match (&mains[..], &free_mains[..], &others[..]) {
        ([only], ..) | (_, [only], _) | ([], _, [only]) => Ok((*only).clone()),
        ([], ..) => bail!(choose_among(problem, &others, "-s")),
        _ => bail!(choose_among(problem, &free_mains, "-s")),
    }
}

/// Where a source in the solution's language would be taken for its brute force.
pub fn place_for_a_brute(problem: &Problem, solution: &Program) -> Option<PathBuf> {
    let source = solution.source().filter(|source| source.is_file() && !problem.is_read_only)?;
    let (folder, extension) = (files::parent(source), files::extension(source));
    let target = Path::new(&problem.target);
    Some(match solution.origin {
        Origin::Cargo { .. } if folder.ends_with("bin") => folder.join("brute.rs"),
        Origin::Cargo { .. } => folder.join("bin/brute.rs"),
        _ if target.is_file() => {
            target.with_file_name(format!("{}_brute.{extension}", files::stem(target)))
        }
        _ if problem.solutions.iter().all(|own| own.origin != solution.origin) => {
            problem.dir.join(format!("brute.{extension}"))
        }
        _ if problem.storage.is_shared => {
            folder.join(format!("{}_brute.{extension}", files::stem(source)))
        }
        _ => folder.join(format!("brute.{extension}")),
    })
}

/// `flag` is the one that names a solution.
pub fn no_main_solution(problem: &Problem, flag: &str) -> String {
    let candidates = problem.solutions.iter().filter(|one| !one.is_called("brute"));
    choose_among(problem, &Vec::from_iter(candidates), flag)
}

/// With the whole command, since a run of many problems takes no solution's name.
pub fn how_to_judge(problem: &Problem) -> String {
    let candidates = Vec::from_iter(problem.solutions.iter().filter(|one| !one.is_called("brute")));
    let example = likeliest(candidates.iter().copied()).and_then(Program::source);
    let placeholder = if candidates.is_empty() { "FILE" } else { "SOLUTION" };
    let example = example.map_or(placeholder.into(), files::shown);
    ask_for_one(problem, &candidates, &shell::hint("judge", problem, &["-s", &example]))
}

fn choose_among(problem: &Problem, candidates: &[&Program], flag: &str) -> String {
    // Being listed first makes no solution right.
    let example = likeliest(candidates.iter().copied()).filter(|_| flag != "--from");
    let placeholder = if candidates.is_empty() { "FILE" } else { "SOLUTION" };
    let example = example.map_or(placeholder.into(), |one| shell::quote(&one.name));
    ask_for_one(problem, candidates, &format!("`{flag} {example}`"))
}

fn ask_for_one(problem: &Problem, candidates: &[&Program], example: &str) -> String {
    let name = &problem.name;
    if candidates.is_empty() {
        return format!("{name} has no solution to run; name one, as in {example}");
    }
    let all = Vec::from_iter(candidates.iter().map(|solution| &*solution.name)).join(", ");
    let why = if candidates.iter().any(|one| one.is_default) {
        "any may be the main one"
    } else {
        "none is called `main`"
    };
    format!("{name} has {}, and {why}; name one, as in {example}", shorten(&all, 120))
}

/// The first that a hint may offer as the solution.
pub(super) fn likeliest<'a>(all: impl IntoIterator<Item = &'a Program>) -> Option<&'a Program> {
    all.into_iter().find(|one| {
        !names::suggests_a_brute_force(&one.name) && one.expectation.required().is_empty()
    })
}

/// By name, then as a file, then by name with or without an extension.
pub(super) fn among(known: &[&Program], wanted: &Path) -> Option<Program> {
    let typed = wanted.to_string_lossy();
    let first =
        |fits: &dyn Fn(&Program) -> bool| known.iter().copied().find(|one| fits(one)).cloned();
    let is_file_here = wanted.is_file() && wanted.extension().is_some();
    if let Some(named) = first(&|program| program.name == typed && !is_file_here) {
        return Some(named);
    }
    let Ok(real) = wanted.real_path() else {
        let is_its_file =
            |program: &Program| program.source().is_some_and(|path| files::name(path) == typed);
        return first(&|program| program.is_called(&typed) || is_its_file(program));
    };
    let path = std::path::absolute(wanted).unwrap_or(real.clone());
    let program = first(&|program| program.source() == Some(&real))
        .unwrap_or_else(|| Program::new("", Origin::Source(path)));
    // A package's submissions go by their paths below `submissions`.
    let name = if program.name.contains('/') { program.name.clone() } else { files::name(wanted) };
    Some(Program { name, typed: typed.into(), ..program })
}

pub fn tell_apart(programs: &mut [Program]) {
    let real = |path: &Path| path.real_path().unwrap_or(path.into());
    let sources: Vec<_> = programs.iter().map(|program| program.source().map(real)).collect();
    let named = programs.iter_mut().zip(&sources);
    names::rename_namesakes(named.map(|(one, path)| (&mut one.name, path.as_deref())).collect());
}
