//! What a search for a counterexample used, tried and found.

use std::path::PathBuf;
use std::time::Duration;

use serde::Serialize;

use super::Outcome;
use super::preview::Excerpt;
use super::styled::Line;

/// A shape, as a command has used it.
#[derive(Clone, Serialize)]
pub struct ShapeInUse {
    /// Of the file or the page that it comes from.
    #[serde(skip)]
    pub name: String,
    pub text: String,
    pub origin: ShapeOrigin,
    /// The constraints that come from the samples alone.
    pub guessed: Vec<String>,
    /// The sentences of a statement that it does not enforce.
    pub unread: Vec<String>,
    /// The command that saves a guess.
    #[serde(skip)]
    pub saved_by: String,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum ShapeOrigin {
    Written,
    Statement,
    Guess,
}

/// Who is about to be tested, and against whom.
pub struct SearchStart {
    pub problem: String,
    pub solution: String,
    pub references: Vec<String>,
    pub is_interactive: bool,
    pub seed: u64,
}

#[derive(Default)]
pub struct SearchSummary {
    pub ending: Ending,
    pub seed: u64,
    pub time: Duration,
    /// Not counting those that were set aside.
    pub inputs: usize,
    /// How many more the solution was run on alone, since the reference is too slow for them.
    pub uncompared: usize,
    pub set_aside: SetAside,
    pub different_inputs: usize,
    pub different_answers: usize,
    pub largest_size: u64,
    /// The least and the most, of the inputs' bytes and of each of a shape's counts.
    pub bytes: Option<(u64, u64)>,
    pub counts: Vec<(String, (i128, i128))>,
    /// Whether a wrong answer would have been noticed.
    pub compares: bool,
    /// If the inputs were guessed, the command that saves the guess.
    pub guess_saved_by: Option<String>,
    /// A source that would be taken as the reference, if it were written.
    pub place_for_a_brute: Option<PathBuf>,
    pub solution: String,
    /// If nothing was found, the solution's lines that no input reached.
    pub unreached: Vec<usize>,
}

impl SearchSummary {
    /// Different inputs and answers are counted up to this, so that memory stays flat.
    pub const MOST_TOLD_APART: usize = 100_000;
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Ending {
    #[default]
    FoundNothing,
    FoundAFailure,
    Interrupted,
}

/// Counts of the inputs that showed nothing about the solution.
#[derive(Default, Serialize)]
pub struct SetAside {
    pub references_disagree: usize,
    pub reference_failed: usize,
    pub invalid: usize,
}

pub struct Counterexample {
    pub solution: String,
    pub outcome: Outcome,
    pub input: Excerpt,
    /// As much of the input as a screen takes.
    pub preview: Vec<Line>,
    pub expected: Option<Excerpt>,
    pub output: Option<Excerpt>,
    pub bytes: u64,
    pub bytes_before_shrinking: u64,
    /// Why the input may be invalid.
    pub doubts: Vec<String>,
    /// If there is no doubt, what has shown it to be valid.
    pub valid_by: Option<String>,
    /// A larger failing input, which is like the samples in every way.
    pub typical_input: Option<(PathBuf, Vec<Line>)>,
    pub graph: Option<judge_shape::Graph>,
    pub path: PathBuf,
    pub reproduce: String,
}
