//! Which verdicts a solution is supposed to get.

use super::score::{self, Score};
use super::{CaseResult, Verdict};
use crate::model::names::glob_covers;

/// Every requirement must hold.
#[derive(Clone, Debug)]
pub struct Expectation(pub Vec<Requirement>);

#[derive(Clone, Debug, Default)]
pub struct Requirement {
    /// A glob for the cases that the requirement is about. `None` means all.
    pub cases: Option<String>,
    /// Each case gets one of these. `None` allows any that a run can earn.
    pub permitted: Option<Vec<Verdict>>,
    /// Some case gets one of these.
    pub required: Option<Vec<Verdict>>,
    /// Some case's checker says this.
    pub message: Option<String>,
    /// Whether these runs count when a package's time limit is derived.
    pub bounds_time: bool,
    /// Some case is `TLE` even under this multiple of the time limit.
    pub time_margin: Option<f64>,
    /// The score of the group that `cases` names, or of the whole, lies between these.
    pub score: Option<(f64, f64)>,
    /// The score is above 0, and short of the most.
    pub is_partial: bool,
    /// The subtasks that it earns in full. It earns no other.
    pub earns: Option<Vec<String>>,
}

impl Requirement {
    pub fn covers(&self, case: &str) -> bool {
        self.cases.as_ref().is_none_or(|glob| glob_covers(glob, case))
    }
}

impl Default for Expectation {
    fn default() -> Expectation {
        Expectation(vec![Requirement {
            permitted: Some(vec![Verdict::Accepted]),
            ..Requirement::default()
        }])
    }
}

impl Expectation {
    /// What `expect` in problem.toml means.
    pub fn at_least_once(verdict: Verdict) -> Expectation {
        match verdict {
            Verdict::Accepted => Expectation::default(),
            _ => Expectation(vec![Requirement {
                required: Some(vec![verdict]),
                ..Requirement::default()
            }]),
        }
    }

    pub fn earned_subtasks(&self) -> Option<&[String]> {
        self.0.iter().find_map(|requirement| requirement.earns.as_deref())
    }

    /// How the subtasks that a solution has `earned` in full differ from those that it should.
    pub fn unmet_by_subtasks(&self, earned: &[&String]) -> Option<String> {
        let expected = self.earned_subtasks()?;
        let surplus = earned.iter().find(|name| !expected.contains(name));
        let missing = expected.iter().find(|name| !earned.contains(name));
        surplus
            .map(|name| {
                format!("it earns `{name}`, which is not expected of it: those cases are too weak")
            })
            .or(missing.map(|name| format!("it does not earn `{name}`, which is expected of it")))
    }

    pub fn permits(&self, case: &str, verdict: Verdict) -> bool {
        let mut requirements = self.0.iter().filter(|requirement| requirement.covers(case));
        match verdict {
            Verdict::JudgeError | Verdict::Unchecked => false,
            Verdict::CompileError => self.required().contains(&verdict),
            _ => requirements.all(|requirement| {
                requirement.permitted.as_ref().is_none_or(|permitted| permitted.contains(&verdict))
            }),
        }
    }

    /// Whether a case that earns less than full marks may count as accepted.
    pub fn allows_partial_credit(&self) -> bool {
        self.0.iter().any(|requirement| requirement.is_partial || requirement.score.is_some())
    }

    /// How a score falls short of what was required. With no word on it, one that is to pass every
    /// case is to earn every point.
    pub fn unmet_by(&self, score: &Score, passed_every_case: bool) -> Option<String> {
        let missed = self.0.iter().find_map(|requirement| {
            let group =
                requirement.cases.as_deref().and_then(|group| group.strip_prefix("data/secret/"));
            let own = group.map_or(Some(score.total), |group| {
                score.parts.iter().find(|part| part.0 == group).map(|part| part.1)
            })?;
            match requirement.score {
                Some((low, high)) if own < low - 1e-6 || own > high + 1e-6 => Some(format!(
                    "expected a score from {low} to {high}, but it got {}",
                    score::show(own)
                )),
                None if requirement.is_partial
                    && (own <= 0.0 || score.most.is_some() && !score.is_short()) =>
                {
                    Some(format!("expected some of the points, but it got {score}"))
                }
                _ => None,
            }
        });
        let is_to_earn_all =
            passed_every_case && !self.allows_partial_credit() && self.required().is_empty();
        let is_full = |(_, own, most): &&(String, f64, Option<f64>)| {
            most.is_some_and(|most| most > 0.0 && *own > most - 1e-6)
        };
        let earned = Vec::from_iter(score.parts.iter().filter(is_full).map(|(name, ..)| name));
        missed.or(self.unmet_by_subtasks(&earned)).or((is_to_earn_all && score.is_short())
            .then(|| format!("every case is accepted, but it has only {score}")))
    }

    pub fn required(&self) -> Vec<Verdict> {
        self.0
            .iter()
            .flat_map(|requirement| requirement.required.clone().unwrap_or_default())
            .collect()
    }

    /// What was required and never happened.
    pub fn unmet(&self, results: &[CaseResult]) -> Option<String> {
        self.0.iter().find_map(|requirement| {
            let mut covered = results
                .iter()
                .filter(|result| requirement.covers(result.case.as_deref().unwrap_or_default()));
            let scope = requirement
                .cases
                .as_ref()
                .map_or("some case".into(), |glob| format!("a case in {glob}"));
            if let Some(required) = &requirement.required
                && !covered.clone().any(|result| required.contains(&result.verdict()))
            {
                let wanted: Vec<&str> = required.iter().map(|verdict| verdict.code()).collect();
                let weak = covered.all(|result| result.verdict() == Verdict::Accepted);
                let why =
                    if weak { "it passed: the cases are too weak" } else { "it never got that" };
                return Some(format!("expected {} on {scope}, but {why}", wanted.join(" or ")));
            }
            let message = requirement.message.as_ref().filter(|message| {
                !covered.any(|result| result.outcome.matched_messages.contains(message))
            })?;
            Some(format!("expected the checker to say `{message}` on {scope}"))
        })
    }
}
