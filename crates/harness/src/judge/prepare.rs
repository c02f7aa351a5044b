//! Setting up a judge for a problem: its helpers, and a time limit where a package states none.

use super::{Judge, Verdict};
use crate::cli::Options;
use crate::cli::session::Session;
use crate::formats::icpc::Timing;
use crate::formats::problem::{Helper, Problem};
use crate::model::event::Event;
use crate::model::units;
use crate::programs::{Builder, Built};
use anyhow::{Context, Result, bail};
use std::time::Duration;

/// The limit while the jury's submissions are timed.
const JURY_TIME: Duration = Duration::from_secs(30);

impl<'a> Judge<'a> {
    pub fn prepare(
        session: &'a Session,
        builder: &Builder,
        problem: &Problem,
        options: &Options,
    ) -> Result<Judge<'a>> {
        if let Some(reason) = problem.unsupported() {
            bail!(reason);
        }
        let scale = options.time_scale();
        let settings = problem.settings.clone();
        let helper_limits = settings.helper_limits(scale);
        let helper = |role| {
            problem
                .roster
                .helper(role)?
                .map(|recipe| builder.helper(role, recipe, &helper_limits))
                .transpose()
        };
        let (checker, interactor) = (helper(Helper::Checker)?, helper(Helper::Interactor)?);
        let rules = problem.roster.solutions.iter().flat_map(|recipe| &recipe.expectation.0);
        let mut judge = Judge {
            sought_messages: rules.filter_map(|rule| rule.message.clone()).collect(),
            session,
            limits: settings.limits(scale),
            settings,
            helper_limits,
            checker,
            interactor,
        };
        for case in problem.cases() {
            judge.check(case).with_context(|| format!("{}, case {}", problem.name, case.name))?;
        }
        if let Some(package) =
            problem.package.as_ref().filter(|_| judge.settings.time_limit.is_none())
        {
            judge.settings.time_limit = Some(judge.derive_time_limit(problem, &package.timing)?);
            judge.limits = judge.settings.limits(scale);
        }
        judge.limits.counts_stderr = problem.package.is_some();
        Ok(judge)
    }

    fn derive_time_limit(&self, problem: &Problem, timing: &Timing) -> Result<Duration> {
        // A debug build's time would say nothing about the limit.
        let builder = Builder::new(self.session, false)?;
        let lenient = Judge { limits: self.limits.with_cpu(JURY_TIME), ..self.clone() };
        let mut slowest = None;
        for recipe in &problem.roster.solutions {
            let counts = |case: &str| {
                recipe.expectation.0.iter().any(|rule| rule.bounds_time && rule.covers(case))
            };
            let cases: Vec<_> = problem.cases().iter().filter(|case| counts(&case.name)).collect();
            if cases.is_empty() {
                continue;
            }
            let Built::Ready(program) = builder.solution(recipe, &self.limits)? else { continue };
            for (done, case) in cases.iter().enumerate() {
                let label = format!("timing {}", recipe.name);
                self.session.emit(Event::Progressed {
                    label,
                    done: done as u64,
                    total: cases.len() as u64,
                });
                let outcome = lenient.judge(&mut *self.session.worker()?, &program, case)?;
                // It will fail its own judging, and must not loosen everyone else's.
                if outcome.verdict == Verdict::TimeLimit {
                    break;
                }
                slowest = slowest.max(Some((outcome.usage.cpu, &recipe.name)));
            }
        }
        let Some((slowest, name)) = slowest else {
            bail!(
                "{} states no time limit, and has no accepted submission that runs here to derive one from; give --time-limit",
                problem.name
            );
        };
        let limit = timing.limit(slowest);
        let (shown, slowest) = (units::time_limit(limit), units::time(slowest));
        self.session.note(format!(
            "time limit {shown}, derived from {} × {slowest} of {name}, rounded",
            timing.multiplier
        ));
        Ok(limit)
    }
}
