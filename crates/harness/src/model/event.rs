//! What commands tell the reporters. An event says what happened, not how to show it.

use crate::judge::{Outcome, Verdict};
use crate::model::styled::Line;
use crate::sys::process::Limits;
use std::path::PathBuf;
use std::time::Duration;

pub enum Event {
    Note(String),
    Warning(String),
    /// The user is about to be waited for.
    Asked(String),
    /// Something else is about to write to the terminal.
    TerminalLent,
    /// This run is one of many, each started by a save.
    Watching {
        is_first: bool,
    },
    Building(String),
    Progressed {
        label: String,
        done: u64,
        total: u64,
    },
    Started(Start),
    Judged(CaseResult),
    /// A case that had passed failed when it was run again.
    Flaked(CaseResult),
    /// The validator rejects the case of the current solution's result number `index`.
    Blamed {
        index: usize,
        objection: String,
    },
    /// The current solution is done with. `unmet` was required of it and did not happen.
    Concluded {
        not_run: usize,
        unmet: Option<String>,
    },
    Skipped(Skip),
    Compared(Comparison),
    Found(Counterexample),
    /// A table whose first row is its heading.
    Listed(Vec<Vec<String>>),
    Answered {
        solution: String,
        lines: Vec<Line>,
    },
    /// The command's product, for stdout and byte for byte.
    Produced(Vec<u8>),
}

/// A solution is about to be judged on a problem's cases.
pub struct Start {
    pub problem: String,
    pub solution: String,
    pub limits: Limits,
    /// What decides whether an output is right.
    pub check: String,
    pub cases: Vec<String>,
    /// Whether the user asked for this solution in particular.
    pub is_named: bool,
}

#[derive(Clone)]
pub struct CaseResult {
    pub problem: String,
    pub solution: String,
    /// A compile error has none.
    pub case: Option<String>,
    pub outcome: Outcome,
    /// Whether the solution is allowed this verdict here.
    pub expected: bool,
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
}

pub struct Skip {
    pub problem: String,
    pub solution: Option<String>,
    pub case: Option<String>,
    pub reason: String,
}

pub struct Comparison {
    /// Fastest first.
    pub ranking: Vec<Ranked>,
    pub answers: Vec<Answers>,
    pub time_limit: Duration,
}

pub struct Ranked {
    pub solution: String,
    pub rank: usize,
    /// Of the wall time for all the cases together.
    pub median: Duration,
    pub spread: Duration,
    pub ratio: f64,
    pub runs: usize,
    pub slowest_case: String,
    pub slowest_cpu: Duration,
    pub memory: u64,
}

/// Who answered alike, on a case with no expected output.
pub struct Answers {
    pub case: String,
    pub groups: Vec<Vec<String>>,
    /// Between the first two groups.
    pub diff: Vec<Line>,
}

pub struct Counterexample {
    pub solution: String,
    pub outcome: Outcome,
    pub input: Vec<Line>,
    /// The size of the first failing input, and of this one.
    pub bytes: (u64, u64),
    pub saved_input: PathBuf,
    pub reproduce: String,
}

impl Skip {
    pub fn subject(&self) -> String {
        let part = self.solution.as_ref().or(self.case.as_ref());
        part.map_or(self.problem.clone(), |part| format!("{} {part}", self.problem))
    }
}

impl CaseResult {
    pub fn verdict(&self) -> Verdict {
        self.outcome.verdict
    }
}
