//! A tree of groups of cases, and the points that it gives.

use std::collections::{BTreeMap, HashMap};

use super::{Award, Marks, Patterns, Score};
use crate::model::{CaseResult, Sorting, Verdict};

#[derive(Clone, Default)]
pub struct Group {
    pub name: String,
    /// Sorted.
    pub cases: Vec<String>,
    pub children: Vec<Group>,
    /// `None` if there is no most.
    pub points: Option<f64>,
    pub aggregation: Aggregation,
    /// The worth of the cases that do not share equally in its points.
    pub case_points: BTreeMap<String, f64>,
    /// The cases that have to be accepted before it earns anything.
    pub needs: Vec<String>,
    /// Whether a checker may give points on its cases as it likes, unlike in an ICPC package.
    pub is_subtask: bool,
    /// What a subtask's cases are picked by.
    pub patterns: Patterns,
    /// The names of the subtasks whose cases a subtask `needs`.
    pub needed: Vec<String>,
    /// What a subtask adds to the shape.
    pub constraints: Vec<String>,
    /// What a checker may give on a case in no group.
    pub marks_outside: Marks,
    pub legacy: Option<Legacy>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Aggregation {
    #[default]
    AllOrNothing,
    Sum,
    Min,
    Max,
    Mean,
}

/// The default grader of a legacy package.
#[derive(Clone)]
pub struct Legacy {
    pub accept_score: f64,
    pub reject_score: f64,
    pub stops_at_a_failure: bool,
    pub accepts_always: bool,
    pub accepts_if_any: bool,
}

type Results<'a> = HashMap<&'a str, &'a CaseResult>;

/// Of a case that is worth so much.
pub(super) fn earned(result: Option<&CaseResult>, worth: f64) -> f64 {
    match result.map(|result| (result.outcome.award, result.verdict())) {
        Some((Some(Award::Share(share)), _)) => share * worth,
        Some((Some(Award::Points(points)), _)) => points.min(worth),
        Some((None, Verdict::Accepted)) if worth.is_finite() => worth,
        _ => 0.0,
    }
}

impl Group {
    pub fn has(&self, case: &str) -> bool {
        self.cases.binary_search_by(|known| known.as_str().cmp(case)).is_ok()
    }

    /// Whether the other subtask is this one, or one that it needs.
    pub fn rests_on(&self, other: &Group) -> bool {
        self.name == other.name || self.needed.contains(&other.name)
    }

    fn worth_of(&self, case: &str) -> f64 {
        let Some(points) = self.points else { return f64::INFINITY };
        match self.case_points.get(case) {
            Some(&own) => own,
            None if self.aggregation != Aggregation::Sum => points,
            None => {
                let rest = points - self.case_points.values().sum::<f64>();
                rest / self.cases.len().saturating_sub(self.case_points.len()).max(1) as f64
            }
        }
    }

    /// A case in several subtasks has full marks only if it has them in each.
    pub(super) fn marks(&self, case: &str) -> Option<Marks> {
        let below = self.children.iter().filter_map(|child| child.marks(case));
        let below = below.reduce(|first, other| match (first, other) {
            (Marks::Worth(one), Marks::Worth(other)) => Marks::Worth(one.max(other)),
            _ => first,
        });
        let own = || match self.points {
            _ if self.legacy.is_some() => Marks::Any,
            _ if self.is_subtask => Marks::Worth(self.worth_of(case)),
            _ if self.aggregation == Aggregation::AllOrNothing => Marks::Nothing,
            Some(_) => Marks::UpTo(self.worth_of(case)),
            None => Marks::Unbounded,
        };
        below.or_else(|| self.has(case).then(own))
    }

    pub(super) fn score(&self, results: &[CaseResult]) -> Score {
        let results = Results::from_iter(
            results.iter().filter_map(|result| Some((result.case.as_deref()?, result))),
        );
        // A legacy package's subtasks lie one level further down.
        let holder = self
            .children
            .iter()
            .find(|child| child.legacy.is_some() && !child.children.is_empty())
            .unwrap_or(self);
        let parts = holder
            .children
            .iter()
            .map(|part| (part.name.clone(), part.grade(&results).0, part.points));
        Score {
            total: self.grade(&results).0,
            most: self.points,
            relative: None,
            parts: parts.collect(),
        }
    }

    /// Its points, and whether it is accepted.
    fn grade(&self, results: &Results) -> (f64, bool) {
        let passes = |case: &String| {
            results.get(&**case).is_some_and(|result| result.verdict() == Verdict::Accepted)
        };
        let of_case = |case: &String| {
            let result = results.get(&**case).copied();
            let points = match &self.legacy {
                Some(legacy) if passes(case) => result
                    .and_then(|result| result.outcome.award)
                    .map_or(legacy.accept_score, Award::number),
                Some(legacy) => legacy.reject_score,
                None => earned(result, self.worth_of(case)),
            };
            (points, passes(case))
        };
        let mut members =
            Vec::from_iter(self.cases.iter().map(|case| (case.rsplit('/').next(), of_case(case))));
        members.extend(
            self.children.iter().map(|child| (child.name.rsplit('/').next(), child.grade(results))),
        );
        members.order_by_key(|(name, _)| *name);
        if let Some(first) = members.iter().position(|(_, (_, passed))| !passed)
            && self.legacy.as_ref().is_some_and(|legacy| legacy.stops_at_a_failure)
        {
            members.truncate(first + 1);
        }
        let (points, mut passed) =
            (members.iter().map(|(_, grade)| grade.0), members.iter().map(|(_, grade)| grade.1));
        let is_accepted = match &self.legacy {
            Some(legacy) if legacy.accepts_always => true,
            Some(legacy) if legacy.accepts_if_any => passed.any(|passed| passed),
            _ => passed.all(|passed| passed),
        };
        let total = match self.aggregation {
            _ if members.is_empty() || !self.needs.iter().all(passes) => {
                return (0.0, members.is_empty());
            }
            Aggregation::AllOrNothing => self.points.filter(|_| is_accepted).unwrap_or(0.0),
            Aggregation::Sum => points.sum(),
            Aggregation::Mean => points.sum::<f64>() / members.len() as f64,
            Aggregation::Min => points.fold(f64::INFINITY, f64::min),
            Aggregation::Max => points.fold(f64::NEG_INFINITY, f64::max),
        };
        // Thirds of 100 add up to a little less.
        ((total * 1e9).round() / 1e9, is_accepted)
    }
}
