//! One input, and its answer.

use std::path::PathBuf;

#[derive(Clone, Debug, Default)]
pub struct Case {
    /// The input's path below the problem's folder, without its extension.
    pub name: String,
    pub input: PathBuf,
    pub answer: Option<PathBuf>,
    /// For a Kattis checker, or the `icpc` check.
    pub flags: Vec<String>,
}
