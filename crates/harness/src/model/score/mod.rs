//! What a solution's points on its cases add up to.

mod group;
mod patterns;

pub use group::{Aggregation, Group, Legacy};
pub use patterns::Patterns;
use serde::{Deserialize, Serialize};

pub use super::award::{Award, Marks, Scale};
use super::{CaseResult, Verdict};

#[derive(Clone, Default)]
#[allow(clippy::large_enum_variant, reason = "a problem has one")]
pub enum Scoring {
    #[default]
    PassOrFail,
    /// Subtasks are the children of the one group.
    Points(Group),
    /// There is no right answer, only better ones.
    Heuristic(Objective),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Objective {
    Max,
    Min,
}

pub struct Score {
    pub total: f64,
    pub most: Option<f64>,
    /// In a heuristic problem, the mean share of the best scores.
    pub relative: Option<f64>,
    /// Each subtask's name, its points, and the most that it has.
    pub parts: Vec<(String, f64, Option<f64>)>,
}

impl Objective {
    pub fn name(self) -> &'static str {
        ["max", "min"][self as usize]
    }

    pub fn better(self, a: f64, b: f64) -> f64 {
        if self == Objective::Max { a.max(b) } else { a.min(b) }
    }
}

/// From 0 to 1, whichever way is better.
pub fn relative(score: f64, best: f64) -> f64 {
    if score == best { 1.0 } else { (score / best).min(best / score).max(0.0) }
}

impl Scoring {
    /// Those of problem.toml.
    pub fn subtasks(&self) -> &[Group] {
        match self {
            Scoring::Points(root) if root.children.iter().all(|own| !own.patterns.is_empty()) => {
                &root.children
            }
            _ => &[],
        }
    }

    pub fn marks(&self, case: &str) -> Marks {
        match self {
            Scoring::PassOrFail => Marks::Unstated,
            Scoring::Points(root) => root.marks(case).unwrap_or(root.marks_outside),
            Scoring::Heuristic(_) => Marks::Heuristic,
        }
    }

    /// The `score` that reports show for a case.
    pub fn of_case(&self, result: &CaseResult) -> Option<f64> {
        let (award, is_accepted) = (result.outcome.award, result.verdict() == Verdict::Accepted);
        match (self, self.marks(result.case.as_deref()?)) {
            (_, Marks::UpTo(most)) => Some(group::earned(Some(result), most)),
            (Scoring::Points(_), _) => {
                Some(award.map_or(f64::from(u8::from(is_accepted)), Award::number))
            }
            _ => award.map(Award::number),
        }
    }

    /// A case that was not run earns nothing.
    pub fn total(&self, results: &[CaseResult], cases: usize) -> Option<Score> {
        match self {
            Scoring::PassOrFail => None,
            Scoring::Points(root) => Some(root.score(results)),
            Scoring::Heuristic(_) => Some(Score {
                total: results
                    .iter()
                    .filter_map(|result| result.score)
                    .fold(0.0, |sum, score| sum + score),
                most: None,
                relative: Some(
                    results.iter().map(CaseResult::relative).fold(0.0, |sum, share| sum + share)
                        / cases.max(1) as f64,
                ),
                parts: Vec::new(),
            }),
        }
    }
}

impl Score {
    pub fn is_short(&self) -> bool {
        self.most.is_some_and(|most| self.total < most - 1e-6)
    }
}

impl std::fmt::Display for Score {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        match (self.most, self.relative) {
            (Some(most), _) => write!(formatter, "{} of {} points", show(self.total), show(most)),
            (_, Some(share)) => {
                write!(formatter, "score {}, {} of the best", show(self.total), percent(share))
            }
            _ => write!(formatter, "{} points", show(self.total)),
        }
    }
}

/// Without the digits that only rounding has put there.
pub fn show(points: f64) -> String {
    let text = format!("{points:.*}", if points.abs() < 1.0 { 6 } else { 3 });
    text.trim_end_matches('0').trim_end_matches('.').into()
}

/// Never 100% for less.
pub fn percent(share: f64) -> String {
    format!("{:.2}%", (share * 1e4 + 1e-6).floor() / 100.0)
}
