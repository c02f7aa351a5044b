//! What the reporters are told. An event is complete when it is sent, and says what happened, not
//! how to show it.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::listing::{InvalidCase, ListedCase, ListedProblem, StoredCase, Validation};
use super::stress::{Counterexample, SearchStart, SearchSummary, ShapeInUse};
use super::{CaseResult, Problem, Sheet};
use crate::model::styled::Line;

pub enum Event {
    Note(String),
    Warning(String),
    /// A detail for a bug report.
    Traced(String),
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
    /// A solution is about to be judged. Its sheet has no results yet.
    Started(Sheet),
    Judged(Box<CaseResult>),
    Concluded(Sheet),
    Skipped(Skip),
    /// The user has asked for only a part of the run, which this describes.
    Narrowed(String),
    Compared(Comparison),
    Grown(super::growth::Growth),
    /// New inputs will come from this shape, or be checked by it.
    ShapeChosen(ShapeInUse),
    SearchStarted(SearchStart),
    SearchEnded(SearchSummary),
    Found(Box<Counterexample>),
    /// It follows the failure that it is about.
    Diagnosed(super::diagnosis::Diagnosis),
    Hardened(super::hardening::Hardening),
    /// The shape that the user has asked to see, or to have written.
    ShapeShown {
        shape: ShapeInUse,
        written_to: Option<PathBuf>,
    },
    ProblemsListed(Vec<ListedProblem>),
    CasesListed(Vec<ListedCase>),
    Invalid(InvalidCase),
    Validated(Validation),
    Stored(StoredCase),
    /// A new problem's source, and its folder if that lies elsewhere.
    Created(Vec<PathBuf>),
    Bundled {
        text: Vec<u8>,
        written_to: Option<PathBuf>,
    },
    /// A solution does not compile, in a command that gives no verdicts on cases.
    NotCompiled {
        solution: String,
        message: Vec<u8>,
    },
    /// A text under a title.
    Shown {
        title: String,
        lines: Vec<Line>,
    },
    /// The command's product, for stdout and byte for byte.
    Produced(Vec<u8>),
}

/// Where events are sent. Its clones lead to the same place.
#[derive(Clone)]
pub struct Events {
    sink: Arc<dyn Fn(Event) + Send + Sync>,
    warned: Arc<Mutex<HashSet<String>>>,
    traces: bool,
}

pub struct Skip {
    pub problem: String,
    pub solution: Option<String>,
    pub case: Option<String>,
    pub reason: String,
    /// Whether cases go unjudged for it, so that the run cannot pass.
    pub spoils_the_run: bool,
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
    /// In a heuristic problem, that decides the rank.
    pub merit: Option<Merit>,
}

#[derive(serde::Serialize)]
pub struct Merit {
    pub score: f64,
    pub relative: f64,
    /// The cases on which it beats all the others.
    pub wins: Vec<String>,
}

/// Who answered alike, on a case with no expected output.
pub struct Answers {
    pub case: String,
    pub groups: Vec<Vec<String>>,
    /// Between the first two groups.
    pub diff: Vec<Line>,
}

impl Events {
    pub fn new(traces: bool, sink: impl Fn(Event) + Send + Sync + 'static) -> Events {
        Events { sink: Arc::new(sink), warned: Arc::default(), traces }
    }

    /// For work that the user need not hear of, apart from `-v`.
    pub fn only_traces(&self) -> Events {
        let sink = self.sink.clone();
        let pass_on = move |event| matches!(event, Event::Traced(_)).then(|| sink(event));
        Events::new(self.traces, move |event| pass_on(event).unwrap_or_default())
    }

    pub fn emit(&self, event: Event) {
        (self.sink)(event);
    }

    pub fn note(&self, message: impl Into<String>) {
        self.emit(Event::Note(message.into()));
    }

    pub fn warn(&self, message: impl Into<String>) {
        self.emit(Event::Warning(message.into()));
    }

    pub fn warn_once(&self, message: &str) {
        if self.warned.lock().unwrap().insert(message.into()) {
            self.warn(message);
        }
    }

    pub fn trace(&self, message: impl FnOnce() -> String) {
        if self.traces {
            self.emit(Event::Traced(message()));
        }
    }

    pub fn progress(&self, label: String, share_done: f64) {
        self.emit(Event::Progressed { label, done: (1000.0 * share_done) as u64, total: 1000 });
    }

    pub fn skip(&self, skip: Skip) {
        self.emit(Event::Skipped(skip));
    }
}

impl Skip {
    pub fn of(problem: &Problem, reason: &str, spoils_the_run: bool) -> Skip {
        let (problem, reason) = (problem.name.clone(), reason.into());
        Skip { problem, solution: None, case: None, reason, spoils_the_run }
    }

    pub fn subject(&self) -> String {
        let part = self.solution.as_ref().or(self.case.as_ref());
        part.map_or(self.problem.clone(), |part| format!("{} {part}", self.problem))
    }
}
