//! From what a format states to a finished problem: overrides and defaults are applied here, once.

use std::collections::HashMap;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::cases::{self, Found};
use super::{Settings, lookup, near_misses};
use crate::model::styled::shorten;
use crate::model::units::MIB;
use crate::model::{
    Case, Findings, Helper, Problem, Program, Protocol, Rules, Task, TimeLimit, Timing,
};
use crate::sys::files;

/// A problem while a format fills it in.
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
    pub settings: Settings,
    pub solutions: Vec<Program>,
    pub helpers: HashMap<Helper, Vec<Program>>,
    /// An ICPC package has this, and nothing else does.
    pub timing: Option<Timing>,
    pub findings: Findings,
}

/// What the user has asked for in place of a problem's own settings.
#[derive(Default)]
pub struct Overrides {
    pub settings: Settings,
    pub checker: Option<PathBuf>,
    pub interactor: Option<PathBuf>,
    pub time_scale: Option<f64>,
}

impl Draft {
    pub fn is_package(&self) -> bool {
        self.timing.is_some()
    }

    pub fn find_cases(&mut self, in_package: bool) -> Result<()> {
        let Found { cases, faults, warnings, strays } = cases::discover(&self.dir, in_package)?;
        (self.cases, self.strays) = (cases, strays);
        self.findings = Findings { faults, warnings, ..Findings::default() };
        Ok(())
    }

    pub fn finish(mut self, overrides: &Overrides) -> Result<Problem> {
        self.lay_over(overrides)?;
        let rules = self.rules(overrides.time_scale.unwrap_or(1.0))?;
        self.findings.near_misses = near_misses::find(&self, &rules);
        if matches!(rules.task, Task::InteractorMissing) {
            self.findings.unsupported = Some(format!(
                "{} is interactive; write a program called `interact` for it, or give --interactor FILE",
                self.name
            ));
        }
        let stated = self.settings.solutions.iter();
        Ok(Problem {
            expected_verdicts: stated.map(|(name, stated)| (name.clone(), stated.expect)).collect(),
            generator: self.helper(Helper::Generator),
            shape: Some(self.dir.join(super::SHAPE_FILE))
                .filter(|path| path.symlink_metadata().is_ok()),
            validators: self.helpers.remove(&Helper::Validator).unwrap_or_default(),
            read_only: self.is_package().then_some(
                "nothing is written into a problem package; `import` it, and add to that",
            ),
            name: self.name,
            target: self.target,
            dir: self.dir,
            cases: self.cases,
            rules,
            solutions: self.solutions,
            findings: self.findings,
        })
    }

    fn lay_over(&mut self, overrides: &Overrides) -> Result<()> {
        let (asked, own) = (&overrides.settings, &mut self.settings);
        own.protocol = asked.protocol.or(own.protocol);
        own.time_limit = asked.time_limit.or(own.time_limit);
        own.memory_limit = asked.memory_limit.or(own.memory_limit);
        own.output_limit = asked.output_limit.or(own.output_limit);
        if asked.check.is_some() || asked.tolerance.is_some() {
            let keeps_tolerance = asked.check == Some(own.check_rule()?.kind);
            own.tolerance = asked.tolerance.or(own.tolerance.filter(|_| keeps_tolerance));
            own.check = asked.check;
            self.helpers.remove(&Helper::Checker);
        }
        for (role, file) in
            [(Helper::Checker, &overrides.checker), (Helper::Interactor, &overrides.interactor)]
        {
            let Some(file) = file else { continue };
            let known = self.solutions.iter().chain(self.helpers.values().flatten());
            let program = lookup::among(&Vec::from_iter(known), file).with_context(|| {
                format!("there is no {} {}; check the path", role.noun(), file.display())
            })?;
            self.helpers.insert(role, vec![program]);
        }
        Ok(())
    }

    fn rules(&self, time_scale: f64) -> Result<Rules> {
        let settings = &self.settings;
        let task = match self.helper(Helper::Interactor) {
            None if settings.interactive == Some(true) => Task::InteractorMissing,
            interactor => Task::of(self.helper(Helper::Checker), interactor),
        };
        ensure!(
            task.interactor().is_none() || settings.protocol != Some(Protocol::Cms),
            "an interactor needs --protocol testlib or kattis, not cms"
        );
        Ok(Rules {
            task,
            check: settings.check_rule()?,
            protocol: settings.protocol.unwrap_or_default(),
            time_limit: match (settings.time_limit, self.timing) {
                (None, Some(timing)) => TimeLimit::Derived(timing),
                (stated, _) => TimeLimit::Fixed(stated.unwrap_or(Rules::DEFAULT_TIME)),
            },
            time_scale,
            memory_limit: settings.memory_limit.unwrap_or(512 * MIB),
            output_limit: settings.output_limit.unwrap_or(64 * MIB),
            helper_time_limit: settings.helper_time_limit.unwrap_or(Duration::from_secs(10)),
            counts_stderr: self.is_package(),
            validator_success: if self.is_package() { 42 } else { 0 },
            flags: settings.flags.clone().unwrap_or_default(),
            case_flags: settings.case_flags.clone(),
        })
    }

    /// Where two programs claim a role, the one returned refuses to be built.
    fn helper(&self, role: Helper) -> Option<Program> {
        let claimants = self.helpers.get(&role)?;
        let mut helper = claimants.first()?.clone();
        if let [first, second, ..] = &claimants[..] {
            let [first, second] =
                [first, second].map(|one| one.source().map(files::shown).unwrap_or_default());
            helper.unsupported =
                Some(format!("both {first} and {second} could be the {}; rename one", role.noun()));
        }
        Some(helper)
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
