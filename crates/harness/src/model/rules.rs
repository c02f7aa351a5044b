//! The rules by which a problem is judged, with its settings, overrides and defaults resolved.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::check::{Check, TokenRules};
use super::{Case, Limits, Program, units};

pub struct Rules {
    pub task: Task<Program>,
    /// The files that a solution uses in place of stdin and stdout.
    pub input_file: Option<String>,
    pub output_file: Option<String>,
    pub scoring: std::sync::Arc<super::score::Scoring>,
    /// How often a checker may have a solution run on one case.
    pub passes: usize,
    pub check: CheckRule,
    pub protocol: Protocol,
    pub checker_points: Option<super::score::Scale>,
    pub time_limit: TimeLimit,
    pub time_scale: f64,
    pub memory_limit: u64,
    pub output_limit: u64,
    pub helper_time_limit: Duration,
    /// Whether stderr counts as output.
    pub counts_stderr: bool,
    /// The exit code with which a validator accepts.
    pub validator_success: i32,
    /// For the cases that `case_flags` does not name.
    pub flags: Vec<String>,
    pub case_flags: BTreeMap<String, Vec<String>>,
}

/// Who says whether a run was right. `P` is a program, built or not.
#[derive(Clone)]
pub enum Task<P> {
    /// The built-in check compares the output with the answer.
    Compared,
    Checked(P),
    Interactive {
        interactor: P,
        checker: Option<P>,
    },
    InteractorMissing,
}

#[derive(Clone, Copy)]
pub enum TimeLimit {
    Fixed(Duration),
    Derived(Timing),
}

/// How a time limit follows from the jury's slowest run.
#[derive(Clone, Copy)]
pub struct Timing {
    pub multiplier: f64,
    /// The limit is rounded up to a multiple of this; without one, to the nearest second.
    pub resolution: Option<f64>,
}

#[derive(Clone, Copy)]
pub struct CheckRule {
    pub kind: CheckKind,
    pub tolerance: Option<f64>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum CheckKind {
    Lines,
    Exact,
    Tokens,
    Icpc,
    Strict,
}

/// How a checker or an interactor is called, and how it answers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Protocol {
    #[default]
    Testlib,
    Kattis,
    Cms,
    Cph,
    Atcoder,
}

impl Rules {
    pub const DEFAULT_TIME: Duration = Duration::from_secs(2);

    /// A time limit that is yet to be derived stands at the default.
    pub fn limits(&self) -> Limits {
        match self.time_limit {
            TimeLimit::Fixed(time) => self.limits_with(time),
            TimeLimit::Derived(_) => self.limits_with(Rules::DEFAULT_TIME),
        }
    }

    pub fn limits_with(&self, time: Duration) -> Limits {
        let cpu = time.mul_f64(self.time_scale);
        let limits = Limits::for_solution(cpu, self.memory_limit, self.output_limit);
        Limits { counts_stderr: self.counts_stderr, ..limits }
    }

    pub fn helper_limits(&self) -> Limits {
        Limits::for_helper(self.helper_time_limit.mul_f64(self.time_scale.max(1.0)))
    }

    pub fn flags_for(&self, case: &str) -> &[String] {
        self.case_flags.get(case).unwrap_or(&self.flags)
    }

    /// Where there is a checker or an interactor, a case's flags are meant for that.
    pub fn check_for(&self, case: &Case) -> Result<Check> {
        self.check.with_flags(if self.task.programs().count() > 0 { &[] } else { &case.flags })
    }

    /// Whether case files are stored byte for byte.
    pub fn is_literal(&self) -> bool {
        let mut all_flags = self.case_flags.values().chain([&self.flags]);
        all_flags.any(|flags| self.check.with_flags(flags).is_ok_and(|check| check.is_literal()))
    }

    /// What decides whether an output is right.
    pub fn describe_check(&self) -> String {
        match (&self.task, self.check.tolerance) {
            (Task::Interactive { interactor, .. }, _) => format!("interactor {}", interactor.name),
            (Task::Checked(checker), _) => format!("checker {}", checker.name),
            (_, Some(tolerance)) => format!("tolerance {tolerance:e}"),
            (_, None) => self.check.kind.name().into(),
        }
    }
}

impl<P> Task<P> {
    pub fn checker(&self) -> Option<&P> {
        match self {
            Task::Checked(checker) => Some(checker),
            Task::Interactive { checker, .. } => checker.as_ref(),
            _ => None,
        }
    }

    pub fn interactor(&self) -> Option<&P> {
        if let Task::Interactive { interactor, .. } = self { Some(interactor) } else { None }
    }

    pub fn programs(&self) -> impl Iterator<Item = &P> {
        self.checker().into_iter().chain(self.interactor())
    }

    pub fn is_interactive(&self) -> bool {
        matches!(self, Task::Interactive { .. } | Task::InteractorMissing)
    }

    pub fn of(checker: Option<P>, interactor: Option<P>) -> Task<P> {
        match (checker, interactor) {
            (checker, Some(interactor)) => Task::Interactive { interactor, checker },
            (checker, None) => checker.map_or(Task::Compared, Task::Checked),
        }
    }
}

impl Timing {
    pub fn limit(&self, slowest: Duration) -> Duration {
        let seconds = slowest.as_secs_f64() * self.multiplier;
        let rounded = match self.resolution {
            Some(step) => (seconds / step).ceil().max(1.0) * step,
            None => seconds.round().max(1.0),
        };
        Duration::from_millis((rounded * 1000.0).round() as u64).min(units::DAY)
    }
}

impl CheckRule {
    pub fn with_flags(&self, flags: &[String]) -> Result<Check> {
        Ok(match self.kind {
            CheckKind::Lines => Check::Lines,
            CheckKind::Exact => Check::Exact,
            CheckKind::Strict => Check::Strict,
            CheckKind::Tokens => Check::Tokens(TokenRules::with_tolerance(self.tolerance)),
            CheckKind::Icpc => Check::Tokens(TokenRules::from_icpc_flags(flags)?),
        })
    }
}

impl CheckKind {
    pub fn name(self) -> &'static str {
        ["lines", "exact", "tokens", "icpc", "strict"][self as usize]
    }
}

impl Protocol {
    pub fn name(self) -> &'static str {
        ["testlib", "kattis", "cms", "cph", "atcoder"][self as usize]
    }

    /// Whether any program at all says yes, unless it fails.
    pub fn accepts_by_exit_0(self) -> bool {
        matches!(self, Protocol::Testlib | Protocol::Cph)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_version_rounds_its_own_way() {
        let cases = [
            (5.0, None, 10, 1000),
            (5.0, None, 490, 2000),
            (5.0, None, 510, 3000),
            (2.0, Some(1.0), 510, 2000),
            (2.0, Some(0.1), 120, 300),
        ];
        for (multiplier, resolution, slowest, limit) in cases {
            let derived = Timing { multiplier, resolution }.limit(Duration::from_millis(slowest));
            assert_eq!(derived, Duration::from_millis(limit));
        }
    }
}
