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

impl Case {
    pub fn is_sample(&self) -> bool {
        is_of_a_sample(&self.name)
    }
}

pub fn is_of_a_sample(name: &str) -> bool {
    let name = name.to_lowercase().replace("counterexample", "").replace("counter-example", "");
    ["sample", "example"].iter().any(|word| name.contains(word)) && !name.contains("secret/")
}
