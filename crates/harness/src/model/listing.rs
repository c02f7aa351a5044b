//! What `list`, `validate` and the commands that store cases have to tell.

use std::path::PathBuf;
use std::time::Duration;

use super::{Case, Program};

pub struct ListedProblem {
    pub name: String,
    pub dir: PathBuf,
    /// `None` if it follows from the jury's solutions.
    pub time_limit: Option<Duration>,
    pub memory_limit: u64,
    /// What decides whether an output is right.
    pub check: String,
    pub solutions: Vec<Program>,
    pub cases: Vec<Case>,
}

/// The sizes are in bytes.
pub struct ListedCase {
    pub name: String,
    pub input_size: u64,
    pub answer_size: Option<u64>,
}

pub struct InvalidCase {
    pub case: Case,
    /// Of the input, if a shape has found the fault.
    pub line: Option<usize>,
    pub message: String,
}

#[derive(Default)]
pub struct Validation {
    pub problem: String,
    pub cases: usize,
    pub invalid: usize,
    /// Those that only the reading of a statement rejects.
    pub doubtful: usize,
    /// After a strict check, the bounds that no case reaches.
    pub unreached: Option<Vec<String>>,
}

pub struct StoredCase {
    pub case: Case,
    /// The name that it came with, if it is one of many from elsewhere.
    pub offered_as: Option<String>,
    /// The file which says that its input was made from a guess.
    pub guess_mark: Option<PathBuf>,
}
