//! Which names the cases of a subtask have.

use std::collections::HashSet;

use crate::model::names;

#[derive(Clone, Default)]
pub struct Patterns {
    whole_names: HashSet<String>,
    globs: Vec<String>,
}

impl Patterns {
    /// After a `/` comes a whole name, and no glob.
    pub fn new(all: &[String]) -> Patterns {
        Patterns {
            whole_names: all
                .iter()
                .map(|one| one.strip_prefix('/').unwrap_or(one).into())
                .collect(),
            globs: all.iter().filter(|glob| !glob.starts_with('/')).cloned().collect(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.whole_names.is_empty()
    }

    pub fn hold(&self, case: &str) -> bool {
        self.whole_names.contains(case)
            || self.globs.iter().any(|glob| names::glob_finds(glob, case))
    }

    /// What may stand before and after a word, to make a name that they hold. A glob with no `*` is
    /// taken for a folder, unless it `is_a_case`.
    pub fn frames(&self, is_a_case: impl Fn(&str) -> bool) -> Vec<(String, String)> {
        let frame = |glob: &String| match glob.split_once('*') {
            Some((before, after)) => Some((before.into(), after.trim_start_matches('*').into())),
            None => (!is_a_case(glob)).then(|| (format!("{glob}/"), String::new())),
        };
        let is_plain = |text: &String| !text.contains(['*', '?', '[', '{', '\\', '!']);
        self.globs
            .iter()
            .filter_map(frame)
            .filter(|(before, after)| is_plain(before) && is_plain(after))
            .collect()
    }
}
