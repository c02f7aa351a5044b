//! The programs that come with a problem, found by where they lie and what they are called.

use super::{Expectation, Problem};
use crate::programs::Languages;
use crate::sys::{files, text};
use anyhow::{Context, Result};
use serde::Deserialize;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

/// Files in `alt/` that nobody would take for a program.
const NOT_PROGRAMS: [&str; 10] = ["", "h", "hpp", "md", "txt", "in", "out", "class", "o", "bak"];

/// A program, before it is built.
#[derive(Clone, Debug)]
pub struct Program {
    pub name: String,
    pub origin: Origin,
    pub expectation: Expectation,
    /// Why it cannot be judged faithfully.
    pub unsupported: Option<String>,
    /// The entry of the table of languages, where the extension does not decide.
    pub language: Option<String>,
    /// What that rests on, if it is a guess: "looks like …".
    pub guess: Option<String>,
    /// Whether it came with the problem, and was written for a judge of its day.
    pub is_from_jury: bool,
    /// Whether the user asked for it in particular, so that it may not be skipped.
    pub is_named: bool,
    /// The arguments that pick it on a command line.
    pub selector: [String; 2],
}

#[derive(Clone, Debug, PartialEq)]
pub enum Origin {
    Cargo {
        package: String,
        binary: String,
        source: PathBuf,
        /// The names of all the package's binaries.
        siblings: Vec<String>,
    },
    /// A source file, a folder of them, or an executable. The path is absolute.
    Source(PathBuf),
    Command(Vec<String>),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Helper {
    Generator,
    Validator,
    Checker,
    Interactor,
}

#[derive(Default)]
pub struct Roster {
    pub solutions: Vec<Program>,
    pub helpers: HashMap<Helper, Vec<Program>>,
}

impl Helper {
    pub const ALL: [Helper; 4] =
        [Helper::Generator, Helper::Validator, Helper::Checker, Helper::Interactor];

    /// The name that gives a program this role.
    pub fn name(self) -> &'static str {
        ["gen", "validate", "check", "interact"][self as usize]
    }

    pub fn noun(self) -> &'static str {
        ["generator", "validator", "checker", "interactor"][self as usize]
    }
}

impl Program {
    pub fn new(name: &str, origin: Origin) -> Program {
        let selector = ["-s".into(), name.into()];
        Program {
            name: name.into(),
            origin,
            expectation: Expectation::default(),
            unsupported: None,
            language: None,
            guess: None,
            is_from_jury: false,
            is_named: false,
            selector,
        }
    }

    pub fn from_command(line: &str) -> Result<Program> {
        let words = shell_words::split(line)
            .with_context(|| format!("cannot split the command `{line}`"))?;
        anyhow::ensure!(!words.is_empty(), "--cmd needs a command, such as 'python3 a.py'");
        Ok(Program {
            selector: ["--cmd".into(), line.into()],
            ..Program::new(line, Origin::Command(words))
        })
    }

    pub fn source(&self) -> Option<&Path> {
        match &self.origin {
            Origin::Cargo { source, .. } | Origin::Source(source) => Some(source),
            Origin::Command(_) => None,
        }
    }

    /// A source file answers to its name with or without the extension.
    pub fn is_called(&self, name: &str) -> bool {
        self.name == name
            || matches!(&self.origin, Origin::Source(path) if files::stem(path) == name)
    }
}

impl Roster {
    /// A solver crate's binaries and `alt/`, then the sources that lie among the cases.
    pub fn find(problem: &Problem, languages: &Languages) -> Result<Roster> {
        let mut programs = Vec::new();
        if let Some(solver) = &problem.solver {
            programs = binaries(solver, &problem.name)?;
            let is_program = |path: &PathBuf| match path.is_dir() {
                true => files::name(path) != "__pycache__",
                false => {
                    !NOT_PROGRAMS.contains(&files::extension(path))
                        && !files::name(path).ends_with('~')
                }
            };
            for path in files::children(&solver.join("alt"))?.into_iter().filter(is_program) {
                let stem = files::stem(&path);
                let is_taken = programs.iter().any(|program| program.name == stem);
                programs.push(Program::new(
                    &if is_taken { files::name(&path) } else { stem },
                    Origin::Source(path),
                ));
            }
        }
        let from_solver = programs.len();
        let loose = problem
            .found
            .strays
            .iter()
            .filter(|name| !name.contains('/') && languages.of(name.as_ref()).is_some());
        programs
            .extend(loose.map(|name| Program::new(name, Origin::Source(problem.dir.join(name)))));

        let mut roster = Roster::default();
        for (index, mut program) in programs.into_iter().enumerate() {
            if let Some(helper) =
                Helper::ALL.into_iter().find(|helper| program.is_called(helper.name()))
            {
                roster.helpers.entry(helper).or_default().push(program);
            } else if index < from_solver || problem.solver.is_none() {
                let stated = &problem.settings.solutions;
                let by_stem = || {
                    stated.iter().find(|(name, _)| index >= from_solver && program.is_called(name))
                };
                if let Some((_, stated)) = stated.get_key_value(&program.name).or_else(by_stem) {
                    program.expectation = Expectation::at_least_once(stated.expect);
                }
                roster.solutions.push(program);
            }
        }
        Ok(roster)
    }

    pub fn helper(&self, helper: Helper) -> Result<Option<&Program>> {
        match self.helpers.get(&helper).map_or(&[][..], Vec::as_slice) {
            [first, second, ..] => {
                let [first, second] = [first, second]
                    .map(|recipe| recipe.source().map(files::shown).unwrap_or_default());
                anyhow::bail!(
                    "both {first} and {second} could be the {}; rename one",
                    helper.noun()
                )
            }
            one => Ok(one.first()),
        }
    }

    /// The helpers that every verdict needs.
    pub fn judges(&self) -> impl Iterator<Item = &Program> {
        [Helper::Checker, Helper::Interactor]
            .iter()
            .filter_map(|role| self.helpers.get(role))
            .flatten()
    }

    /// By name, then as a file, then by name with or without an extension.
    pub fn lookup(&self, wanted: &Path) -> Option<Program> {
        let typed = wanted.to_string_lossy();
        let all = || self.solutions.iter().chain(self.helpers.values().flatten());
        let is_file_here = wanted.is_file() && wanted.extension().is_some();
        if let Some(named) = all().find(|program| program.name == typed && !is_file_here) {
            return Some(named.clone());
        }
        let Ok(real) = wanted.canonicalize() else {
            let fits = |program: &&Program| {
                program.is_called(&typed)
                    || program.source().is_some_and(|path| files::name(path) == typed)
            };
            return all().find(fits).cloned();
        };
        let known = all().find(|program| program.source() == Some(&real)).cloned();
        let path = std::path::absolute(wanted).unwrap_or(real.clone());
        let recipe = known.unwrap_or_else(|| Program::new("", Origin::Source(path)));
        // A package's submissions go by their paths below `submissions`.
        let name =
            if recipe.name.contains('/') { recipe.name.clone() } else { files::name(wanted) };
        Some(Program { name, selector: ["-s".into(), typed.into()], ..recipe })
    }
}

#[derive(Deserialize)]
struct Manifest {
    package: Target,
    #[serde(default)]
    bin: Vec<Target>,
}

#[derive(Deserialize)]
struct Target {
    name: String,
    path: Option<PathBuf>,
}

/// Follows Cargo's own rules, since asking Cargo would cost as much as a build with nothing to do.
fn binaries(solver: &Path, problem: &str) -> Result<Vec<Program>> {
    let path = solver.join("Cargo.toml");
    if !path.exists() {
        return Ok(Vec::new());
    }
    let Manifest { package, bin } =
        text::parse_toml(&text::read_settings(&path)?).with_context(|| files::shown(&path))?;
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
    let mut recipes: Vec<Program> = Vec::new();
    for (binary, source) in targets {
        let short = [problem, &package.name]
            .iter()
            .find_map(|prefix| binary.strip_prefix(prefix)?.strip_prefix('-'));
        let is_free = |name: &&str| {
            recipes.iter().all(|recipe| recipe.name != *name)
                && !solver.join(format!("src/bin/{name}.rs")).exists()
        };
        let name = if source == main { "main" } else { short.filter(is_free).unwrap_or(&binary) }
            .to_string();
        recipes.push(Program::new(
            &name,
            Origin::Cargo {
                package: package.name.clone(),
                binary,
                source,
                siblings: siblings.clone(),
            },
        ));
    }
    Ok(recipes)
}
