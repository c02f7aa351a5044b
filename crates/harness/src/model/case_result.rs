//! How one solution did on one case.

use std::path::PathBuf;

use super::text::styled::Line;
use super::{Outcome, Verdict};

#[derive(Clone)]
pub struct CaseResult {
    pub problem: String,
    pub solution: String,
    /// A compile error has none.
    pub case: Option<String>,
    pub outcome: Outcome,
    /// Whether the solution is allowed this verdict here.
    pub expected: bool,
    pub score: Option<f64>,
    /// In a heuristic problem, the best score that any run has reached on the case.
    pub best: Option<f64>,
    /// For any verdict but `AC`.
    pub context: Option<FailureContext>,
}

/// What helps to follow up a failure.
#[derive(Clone)]
pub struct FailureContext {
    pub input: PathBuf,
    /// The whole input, if it is short.
    pub short_input: Option<Vec<Line>>,
    /// A character of the input that is not what it seems.
    pub lookalike: Option<String>,
    pub saved_output: Option<PathBuf>,
    pub output_bytes: u64,
    pub rerun: String,
    pub objection: Option<String>,
    /// The file which says that the input was made from a guess.
    pub guess_mark: Option<PathBuf>,
}

impl CaseResult {
    pub fn verdict(&self) -> Verdict {
        self.outcome.verdict
    }
}
