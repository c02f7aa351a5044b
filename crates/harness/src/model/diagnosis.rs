//! Why a solution fails, as far as something that was run can show.

use std::path::PathBuf;
use std::sync::Arc;

use serde::Serialize;

/// In the order of their worth.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Fix,
    Overflow,
    Memory,
    Crash,
    Slow,
    State,
    Suspect,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    pub kind: Kind,
    pub line: Option<usize>,
    /// The claim, and what it rests on.
    pub message: String,
    /// For a fix, the line before and after.
    pub edit: Option<[String; 2]>,
}

/// A finding, with what it is about.
#[derive(Clone)]
pub struct Diagnosis {
    pub finding: Finding,
    pub problem: String,
    pub solution: String,
    /// `None` for a counterexample.
    pub case: Option<String>,
    pub file: PathBuf,
    pub source: Arc<str>,
}

impl Finding {
    pub fn new(kind: Kind, line: Option<usize>, message: String) -> Finding {
        Finding { kind, line, message, edit: None }
    }
}
