//! A problem while a format fills it in.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::cases::{self, Found};
use super::{Home, Settings};
use crate::model::score::Group;
use crate::model::styled::shorten;
use crate::model::{Case, Findings, Helper, InputFlags, Origin, Program, Storage, Timing};
use crate::sys::files;

#[derive(Default)]
pub struct Draft {
    pub name: String,
    pub target: String,
    pub dir: PathBuf,
    /// Its solver crate.
    pub solver: Option<PathBuf>,
    pub cases: Vec<Case>,
    /// Files that belong to no case.
    pub strays: Vec<String>,
    /// Files outside `dir` that look like its settings.
    pub lookalikes: Vec<PathBuf>,
    pub settings: Settings,
    pub solutions: Vec<Program>,
    pub helpers: HashMap<Helper, Vec<Program>>,
    pub input_flags: InputFlags,
    /// An ICPC package has this, and nothing else does.
    pub timing: Option<Timing>,
    /// A package's own groups.
    pub groups: Option<Group>,
    pub is_read_only: bool,
    /// Where new cases go, if not into `dir`.
    pub storage: Option<Storage>,
    /// Why it cannot be judged, unless the user brings a checker.
    pub needs_checker: Option<String>,
    /// The checker that a record of cph names.
    pub cph_checker: Option<Program>,
    /// Whether it has only some of the problem's cases.
    pub is_partial: bool,
    pub other_cases: Vec<Case>,
    pub findings: Findings,
}

impl Draft {
    pub fn is_package(&self) -> bool {
        self.timing.is_some()
    }

    pub fn find_cases(&mut self, home: &Home) -> Result<()> {
        ensure!(
            home.class.as_ref() != Some(&self.dir),
            "{} is the problem's own folder; keep the solutions for --solutions in another",
            files::shown(&self.dir)
        );
        self.take(cases::discover_where(&self.dir, &|folder| home.may_search(folder))?);
        Ok(home.cancel.check()?)
    }

    pub fn take(&mut self, found: Found) {
        let Found { cases, faults, left_out, warnings, strays } = found;
        (self.cases, self.strays) = (cases, strays);
        let faults = faults.into_iter().map(|(_, message)| message).collect();
        self.findings =
            Findings { faults, warnings, skipped_cases: left_out, ..Findings::default() };
    }

    /// As a helper if it has a role's name, and otherwise as a solution.
    pub fn add_program(&mut self, mut program: Program) {
        if let Some(role) = Helper::ALL.into_iter().find(|role| program.is_called(role.name())) {
            return self.helpers.entry(role).or_default().push(program);
        }
        let stated = &self.settings.solutions;
        let by_stem =
            || stated.iter().find(|(name, _)| self.solver.is_none() && program.is_called(name));
        if let Some((_, stated)) = stated.get_key_value(&program.name).or_else(by_stem) {
            program.expectation = stated.expectation();
        }
        let is_main = program.is_called("main")
            || self.solver.is_none()
                && files::stem(program.name.as_ref()).eq_ignore_ascii_case("main");
        self.solutions.push(Program { is_default: is_main, ..program });
    }

    /// Makes a source the solution that runs when none is named.
    pub fn choose(&mut self, source: &Path) {
        if self.solutions.iter().all(|solution| solution.source() != Some(source)) {
            let program = Program::new(&files::name(source), Origin::Source(source.into()));
            self.solutions.push(Program { typed: files::shown(source), ..program });
        }
        self.solutions
            .iter_mut()
            .for_each(|solution| solution.is_default = solution.source() == Some(source));
    }

    /// What was found where cases were looked for.
    pub fn explain_strays(&self) -> String {
        let dir = files::shown(&self.dir);
        if self.is_package() {
            return format!("{dir} has no cases in data/sample or data/secret");
        }
        let held = match &self.strays[..] {
            [] => "no files".into(),
            strays => shorten(&strays[..strays.len().min(100)].join(", "), 160),
        };
        let layouts = cases::describe_layouts();
        format!("{dir} has no cases. It holds {held}. Cases are pairs named like:\n{layouts}")
    }
}
