//! A problem: its cases, its settings and its programs, wherever they come from.

mod expectation;
mod near_misses;
mod roster;
mod settings;

pub use expectation::{Expectation, Rule};
pub use roster::{Helper, Origin, Program, Roster};
pub use settings::{CheckKind, Protocol, SETTINGS_FILE, Settings, parse_tolerance};

use crate::cli::session::Session;
use crate::cli::value_name;
use crate::formats::cases::{self, Case};
use crate::formats::icpc::{self, Package};
use crate::model::names;
use crate::model::styled::shorten;
use crate::sys::files;
use anyhow::{Result, bail};
use std::path::{Path, PathBuf};

pub struct Problem {
    pub name: String,
    /// What to type to mean this problem.
    pub target: String,
    /// The folder of cases. It is absolute, and may not exist yet.
    pub dir: PathBuf,
    pub solver: Option<PathBuf>,
    pub package: Option<Package>,
    pub settings: Settings,
    pub roster: Roster,
    pub found: cases::Found,
}

impl Problem {
    /// `target` is a problem's name, or the path of any folder of cases.
    pub fn load(session: &Session, target: &Path) -> Result<Problem> {
        if let Some(workspace) = &session.workspace
            && let Some(name) = workspace.problem_meant_by(target)?
        {
            let solver = Some(workspace.solvers().join(&name)).filter(|solver| solver.is_dir());
            return Problem::read(
                session,
                name.clone(),
                name.clone(),
                workspace.cases().join(&name),
                solver,
            );
        }
        Problem::load_folder(session, target)
    }

    pub fn load_folder(session: &Session, target: &Path) -> Result<Problem> {
        let typed = target.to_string_lossy().into_owned();
        if target.is_file() {
            bail!(
                "{typed} is a file; name a problem or a folder of cases, and give a solution with -s"
            );
        }
        if !target.is_dir() {
            let known = session
                .workspace
                .as_ref()
                .map(|workspace| workspace.problems())
                .transpose()?
                .unwrap_or_default();
            bail!(
                "there is no problem or folder `{typed}`{}",
                names::suggest(&typed, known.iter().map(String::as_str))
            );
        }
        let dir = target.canonicalize()?;
        Problem::read(session, files::name(&dir), typed, dir, None)
    }

    fn read(
        session: &Session,
        name: String,
        target: String,
        dir: PathBuf,
        solver: Option<PathBuf>,
    ) -> Result<Problem> {
        let is_package = icpc::is_package(&dir);
        let (found, roster) = (cases::discover(&dir, is_package)?, Roster::default());
        let mut problem = Problem {
            name,
            target,
            dir,
            solver,
            package: None,
            settings: Settings::default(),
            roster,
            found,
        };
        if is_package {
            icpc::read(&mut problem)?;
        } else {
            problem.settings = Settings::read(&problem.dir)?;
            problem.roster = Roster::find(&problem, session.languages()?)?;
            let is_nested = |stray: &&String| {
                stray.ends_with("/problem.toml") || stray.ends_with("/problem.yaml")
            };
            for nested in problem.found.strays.iter().filter(is_nested) {
                problem.found.warnings.push(format!("{nested} has no effect here; judge its folder by itself to use its check and limits"));
            }
            for case in &mut problem.found.cases {
                case.flags = problem.settings.flags_for(&case.name);
            }
        }
        Ok(problem)
    }

    pub fn cases(&self) -> &[Case] {
        &self.found.cases
    }

    /// A solution or helper by its name, or else a file.
    pub fn program(&self, wanted: &Path) -> Result<Program> {
        if let Some(recipe) = self.roster.lookup(wanted) {
            return Ok(recipe);
        }
        let typed = wanted.to_string_lossy();
        let known = self.roster.solutions.iter().map(|solution| solution.name.as_str());
        bail!(
            "{} has no solution `{typed}`, and there is no such file{}",
            self.name,
            names::suggest(&typed, known)
        )
    }

    /// What runs when the user names no solution.
    pub fn default_solutions(&self) -> Vec<Program> {
        let is_default = |solution: &&Program| match self.package {
            Some(_) => solution.name.starts_with("accepted/"),
            None => solution.is_called("main"),
        };
        self.roster.solutions.iter().filter(is_default).cloned().collect()
    }

    /// The solution that the user named, or else the main one.
    pub fn one_solution(&self, wanted: Option<&Path>) -> Result<Program> {
        match (wanted, self.default_solutions().into_iter().next()) {
            (Some(wanted), _) => self.program(wanted),
            (None, Some(main)) => Ok(main),
            (None, None) => bail!("{} has no main solution; give one with -s FILE", self.name),
        }
    }

    /// What decides whether an output is right.
    pub fn describe_check(&self) -> String {
        let helper = |role: Helper| {
            Some(format!("{} {}", role.noun(), self.roster.helper(role).ok()??.name))
        };
        let comparison = || match self.settings.tolerance {
            Some(tolerance) => format!("tolerance {tolerance:e}"),
            None => value_name(self.settings.check_kind()),
        };
        helper(Helper::Interactor).or_else(|| helper(Helper::Checker)).unwrap_or_else(comparison)
    }

    /// Why no verdict on it could be trusted.
    pub fn unsupported(&self) -> Option<String> {
        let has_interactor =
            self.roster.helpers.get(&Helper::Interactor).is_some_and(|found| !found.is_empty());
        if self.settings.interactive == Some(true) && !has_interactor {
            return Some(format!(
                "{} is interactive; write a program called `interact` for it, or give --interactor FILE",
                self.name
            ));
        }
        self.package.as_ref()?.unsupported.clone()
    }

    /// Why there is nothing to judge, and what to do about it.
    pub fn explain_no_cases(&self, invocation: &str) -> String {
        if self.package.is_some() || self.found.strays.iter().any(|file| file != SETTINGS_FILE) {
            return self.explain_strays();
        }
        let (dir, target) = (files::shown(&self.dir), names::quote(&self.target));
        format!(
            "{} has no cases yet; put NAME.in and NAME.out in {dir}, or run `{invocation} add {target}`",
            self.name
        )
    }

    /// What was found where cases were looked for.
    pub fn explain_strays(&self) -> String {
        let dir = files::shown(&self.dir);
        if self.package.is_some() {
            return format!("{dir} has no cases in data/sample or data/secret");
        }
        let held = match &self.found.strays[..] {
            [] => "no files".into(),
            strays => shorten(&strays[..strays.len().min(100)].join(", "), 160),
        };
        format!(
            "{dir} has no cases. It holds {held}. Cases are pairs named like:\n{}",
            cases::describe_layouts()
        )
    }
}
