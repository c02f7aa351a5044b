//! One solution's results on one problem. Whether it passed is decided here, and nowhere else.

use std::path::PathBuf;
use std::sync::Arc;

use super::score::{self, Score, Scoring};
use super::{Case, CaseResult, Limits, Outcome, Problem, Program, Verdict};

/// The exit code of a command that ran to its end. The worst of several is their maximum.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Passed = 0,
    Failed = 1,
    /// The judge could not do its job.
    Broken = 2,
}

#[derive(Clone)]
pub struct Sheet {
    pub problem: String,
    pub solution: String,
    pub limits: Limits,
    /// What decides whether an output is right.
    pub check: String,
    /// Whether the user asked for this solution in particular.
    pub is_named: bool,
    pub source: Option<PathBuf>,
    pub cases: Vec<Case>,
    /// Whether the problem has other cases too.
    pub is_partial: bool,
    /// Whether a case that was asked for had to be skipped.
    pub lacks_cases: bool,
    /// In the order of `cases`; or one compile error.
    pub results: Vec<CaseResult>,
    /// What was required of the solution and did not happen.
    pub unmet: Option<String>,
    scoring: Arc<Scoring>,
}

impl Status {
    pub fn passed_if(passed: bool) -> Status {
        if passed { Status::Passed } else { Status::Failed }
    }
}

impl CaseResult {
    pub fn new(
        problem: &Problem,
        solution: &Program,
        case: Option<&str>,
        outcome: Outcome,
    ) -> CaseResult {
        let is_excused = outcome.award.is_some() && solution.expectation.allows_partial_credit();
        let counts_as = if is_excused { Verdict::Accepted } else { outcome.verdict };
        let result = CaseResult {
            score: None,
            best: None,
            problem: problem.name.clone(),
            solution: solution.name.clone(),
            case: case.map(String::from),
            expected: solution.expectation.permits(case.unwrap_or_default(), counts_as),
            outcome,
            context: None,
        };
        CaseResult { score: problem.rules.scoring.of_case(&result), ..result }
    }

    /// Its share of the best score. A failure has none.
    pub fn relative(&self) -> f64 {
        self.score.zip(self.best).map_or(0.0, |(own, best)| score::relative(own, best))
    }
}

impl Sheet {
    /// With no results yet.
    pub fn new(problem: &Problem, solution: &Program, cases: &[Case], limits: Limits) -> Sheet {
        Sheet {
            problem: problem.name.clone(),
            solution: solution.name.clone(),
            limits,
            check: problem.rules.describe_check(),
            is_named: solution.is_named,
            source: solution.source().map(PathBuf::from),
            cases: cases.into(),
            is_partial: cases.len() < problem.cases.len()
                || !problem.findings.skipped_cases.is_empty(),
            lacks_cases: false,
            results: Vec::new(),
            unmet: None,
            scoring: problem.rules.scoring.clone(),
        }
    }

    pub fn score(&self) -> Option<Score> {
        self.scoring.total(&self.results, self.cases.len())
    }
    pub fn status(&self) -> Status {
        if self.results.iter().any(|result| result.verdict() == Verdict::JudgeError) {
            return Status::Broken;
        }
        match Status::passed_if(!self.has_failed() && self.not_run() == 0) {
            Status::Passed if self.lacks_cases => Status::Broken,
            status => status,
        }
    }

    pub fn is_as_expected(&self) -> bool {
        self.status() == Status::Passed
    }

    /// A sheet that was cut short may have neither passed nor failed.
    pub fn has_failed(&self) -> bool {
        self.unmet.is_some() || self.results.iter().any(|result| !result.expected)
    }

    pub fn not_run(&self) -> usize {
        (0..self.cases.len()).filter(|&index| self.result_at(index).is_none()).count()
    }

    pub fn failures(&self) -> impl Iterator<Item = &CaseResult> {
        self.results.iter().filter(|result| result.verdict() != Verdict::Accepted)
    }

    pub fn slowest(&self) -> Option<&CaseResult> {
        self.results
            .iter()
            .filter(|result| result.case.is_some())
            .max_by_key(|result| result.outcome.usage.cpu)
    }

    pub fn peak_memory(&self) -> u64 {
        self.results.iter().map(|result| result.outcome.usage.memory).max().unwrap_or(0)
    }

    /// A compile error stands for every case.
    pub fn result_at(&self, index: usize) -> Option<&CaseResult> {
        self.results.get(index).or(self.results.first().filter(|result| result.case.is_none()))
    }
}
