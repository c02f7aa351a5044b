//! From what a format states to a finished problem: overrides and defaults are applied here, once.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::draft::Draft;
use super::{Home, Settings, lookup, near_misses};
use crate::model::score::Scoring;
use crate::model::units::MIB;
use crate::model::{Helper, Problem, Program, Protocol, Rules, Storage, Task, TimeLimit};
use crate::sys::{file_names, files};

/// What the user has asked for in place of a problem's own settings.
#[derive(Default)]
pub struct Overrides {
    pub settings: Settings,
    /// A statement's limits and check, for a problem that has none.
    pub stated: Settings,
    pub checker: Option<PathBuf>,
    pub interactor: Option<PathBuf>,
    pub time_scale: Option<f64>,
}

impl Draft {
    pub fn finish(mut self, home: &Home, overrides: &Overrides) -> Result<Problem> {
        self.lay_over(overrides)?;
        self.fall_back_on_cph();
        self.fall_back_on(&overrides.stated);
        let scoring = self.scoring()?;
        let rules = self.rules(scoring, overrides.time_scale.unwrap_or(1.0))?;
        if matches!(*rules.scoring, Scoring::Heuristic(_)) && rules.task.programs().next().is_none()
        {
            self.findings.unsupported = Some(format!(
                "{} has an objective, and nothing to give the score; write a program called `check`, or give --checker FILE",
                self.name
            ));
        }
        near_misses::note(&mut self, &rules);
        if matches!(rules.task, Task::InteractorMissing) {
            self.findings.unsupported = Some(format!(
                "{} is interactive; write a program called `interact` in {}, or give --interactor FILE",
                self.name,
                files::shown(&self.solver.as_ref().map_or(self.dir.clone(), |dir| dir.join("alt")))
            ));
        }
        if rules.task.checker().is_none() {
            self.findings.unsupported =
                self.findings.unsupported.take().or(self.needs_checker.take());
        }
        if let (Some(why), Some((case, reason))) =
            (&mut self.findings.no_cases, self.findings.skipped_cases.last())
        {
            *why = format!("{} has no case to judge\n{case} is left out: {reason}", self.name);
        }
        // The case on which a solution has to fail may lie elsewhere.
        for solution in self.solutions.iter_mut().filter(|_| self.is_partial) {
            solution.expectation.0.iter_mut().for_each(|rule| {
                (rule.required, rule.message, rule.time_margin, rule.earns) = Default::default()
            });
        }
        let stated = self.settings.solutions.iter();
        Ok(Problem {
            expectations: stated
                .map(|(name, stated)| (name.clone(), stated.expectation()))
                .collect(),
            generator: self.helper(Helper::Generator),
            shape: Some(self.dir.join(super::SHAPE_FILE))
                .filter(|path| path.symlink_metadata().is_ok()),
            validators: self.helpers.remove(&Helper::Validator).unwrap_or_default(),
            statement: None,
            narrowing: Vec::new(),
            is_read_only: self.is_read_only,
            is_partial: self.is_partial,
            other_cases: self.other_cases,
            storage: self.storage.unwrap_or(Storage::in_folder(self.dir.clone())),
            input_flags: self.input_flags,
            name: self.name,
            invocation: home.invocation,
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
        own.input_file = asked.input_file.clone().or(own.input_file.take());
        own.output_file = asked.output_file.clone().or(own.output_file.take());
        own.objective = asked.objective.or(own.objective);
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

    /// Any check that the user has stated wins over an editor's.
    fn fall_back_on_cph(&mut self) {
        let Settings { check, tolerance, protocol, .. } = &mut self.settings;
        if check.is_none()
            && tolerance.is_none()
            && !self.helpers.contains_key(&Helper::Checker)
            && let Some(checker) = self.cph_checker.take()
        {
            *protocol = Some(Protocol::Cph);
            self.helpers.insert(Helper::Checker, vec![checker]);
        }
    }

    fn fall_back_on(&mut self, stated: &Settings) {
        if self.is_package() {
            return;
        }
        let own = &mut self.settings;
        own.time_limit = own.time_limit.or(stated.time_limit);
        own.memory_limit = own.memory_limit.or(stated.memory_limit);
        if !own.has_a_check() && !self.helpers.contains_key(&Helper::Checker) {
            (own.check, own.tolerance) = (stated.check, stated.tolerance);
            own.flags = stated.flags.clone();
        }
    }

    fn scoring(&mut self) -> Result<Scoring> {
        let Settings { objective, subtasks, .. } = &self.settings;
        ensure!(
            objective.is_none() || subtasks.is_empty(),
            "a problem has an objective or subtasks, and not both; drop one"
        );
        Ok(match (*objective, self.groups.take()) {
            (Some(objective), _) => Scoring::Heuristic(objective),
            (None, Some(groups)) => Scoring::Points(groups),
            _ if subtasks.is_empty() || self.is_partial => Scoring::PassOrFail,
            _ => Scoring::Points(
                super::subtasks::resolve(subtasks, &self.cases, &mut self.findings.warnings)
                    .context(super::SETTINGS_FILE)?,
            ),
        })
    }

    fn rules(&self, scoring: Scoring, time_scale: f64) -> Result<Rules> {
        let settings = &self.settings;
        let task = match self.helper(Helper::Interactor) {
            None if settings.interactive == Some(true) => Task::InteractorMissing,
            interactor => Task::of(self.helper(Helper::Checker), interactor),
        };
        let protocol = settings.protocol.unwrap_or_default();
        ensure!(
            task.interactor().is_none() || matches!(protocol, Protocol::Testlib | Protocol::Kattis),
            "an interactor needs --protocol testlib or kattis, not {}",
            protocol.name()
        );
        for name in [&settings.input_file, &settings.output_file].into_iter().flatten() {
            ensure!(
                file_names::stays_inside(name) && !name.is_empty(),
                "`{name}` cannot be a solution's file; give a relative name with no `..`, such as cow.in"
            );
        }
        Ok(Rules {
            scoring: scoring.into(),
            passes: settings.passes.map_or(1, usize::from),
            input_file: settings.input_file.clone(),
            output_file: settings.output_file.clone(),
            task,
            check: settings.check_rule()?,
            protocol,
            checker_points: settings.checker_points,
            time_limit: match (settings.time_limit, self.timing) {
                (None, Some(timing)) => TimeLimit::Derived(timing),
                (stated, _) => TimeLimit::Fixed(stated.unwrap_or(Rules::DEFAULT_TIME)),
            },
            time_scale,
            memory_limit: settings.memory_limit.unwrap_or(512 * MIB),
            output_limit: settings.output_limit.unwrap_or(64 * MIB),
            helper_time_limit: settings.helper_time_limit.unwrap_or(Duration::from_secs(10)),
            counts_stderr: settings.counts_stderr == Some(true),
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
}
